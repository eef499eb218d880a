/**
 * Generated cases whose judge is the service. A seed makes a schema and the service's manners (`Design.ts`), and four
 * steps (`Steps.ts`), in which any request may meet a fault (`Faults.ts`). The handlers are written by hand
 * (`Handlers.ts`), or made by the REST kit (`Kit.ts`). `Oracle.ts` holds each apply to this:
 *
 * - After one that passes, the service equals the configuration and state equals the service.
 * - After one that fails, state claims nothing unwritten, and the next apply converges.
 * - No object is duplicated, orphaned or deleted without a reason in the configuration. No undeclared value is lost.
 * - No element ever holds another's value.
 * - Nothing is deleted by an apply that a gate, waiver or target then refuses.
 * - A plan made under a closed gate sends nothing to beta, but may read a gated computed value if the gate has opened.
 * - No error shows a secret, blames the provider for someone's edit, or advises what would hide a loss.
 *
 * TRUTH_SEED reruns one case. TRUTH_FROM and TRUTH_CASES choose a range.
 *
 * Left out, because no provider could get it right:
 * - The object of a create whose reply is lost: nobody learns the id. The apply must fail, and the operator deletes it.
 * - A create that is accepted and not carried out, if its object has an address: that stays in state, as tainted.
 * - An update whose reply shows what the service did not keep.
 * - An ignored update that changes only unread values, the order of a keyed list, or what the plan left unknown.
 * - Keeping a write-only value from a PUT while its version is the same: a PUT may erase what it leaves out.
 * - Drift in an unread value, and a configuration that differs from an imported object in one: nothing shows it.
 * - Drift that sets a gated value which was empty, and drift while a setting is unknown: the service is not asked.
 * - An element that is removed and made again between two refreshes: it looks the same, but has another token.
 * - A service that reorders a list that has no key, and the order of a keyed list that it or someone reorders.
 * - A single block that is unknown as a whole: the CLI takes it to be there, with every argument set.
 * - A token that no reply carried, and a gated computed value: state may have null, but no other value.
 *
 * Not generated: `compare`, a fault in the same apply as a changed gate, waiver or target, and under a CLI, unknown
 * settings.
 */
import { expect, test } from "vitest"
import * as Batch from "./Batch.ts"

test("the service, the configuration and state agree in generated cases", async () => {
  const seeds = Batch.seeds(0, 100)
  const { failures, events } = await Batch.run(seeds)
  expect(failures.length, failures.slice(0, 3).join("\n\n")).toBe(0)
  if (seeds.length < 100) return
  const actions = ["create", "update", "replace", "delete", "import", "no change"]
  const troubles = ["drift", "failed refresh", "failed apply", "refused apply", "refused plan"]
  const unknowns = ["unknown host", "unknown gate"]
  expect([...events]).toEqual(expect.arrayContaining([...actions, ...troubles, ...unknowns]))
})
