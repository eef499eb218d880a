/**
 * Generated cases whose judge is the service. A seed makes a schema and the service's manners (`Design.ts`), and four
 * steps (`Case.ts`). `Oracle.ts` holds each apply to this:
 *
 * - After one that passes, the service equals the configuration and state equals the service.
 * - After one that fails, state claims nothing unwritten, and the next apply converges.
 * - No element ever holds another's value.
 * - Nothing is deleted by an apply that a gate, waiver or target then refuses.
 * - A plan made under a closed gate sends nothing to beta. The others cannot see this: such a write only clears values.
 *   A gated computed value may be read if the gate has opened, as docs/operating.md says.
 *
 * TRUTH_SEED reruns one case. TRUTH_FROM and TRUTH_CASES choose a range.
 *
 * Left out, because no provider could get it right:
 * - A create whose reply is lost: nobody learns the id. The reply of any other request may be lost.
 * - Drift in an unread value, and a configuration that differs from an imported object in one: nothing shows it.
 *   That holds for a create-only one until it is first configured, since that value is adopted.
 * - Drift that sets a gated value which was empty, and gated values that a closed gate gave up: beta is not asked.
 * - An element that is removed and made again between two refreshes: it looks the same, but has another token.
 * - A service that leaves out empty fields, without `strict`; one that reorders a list that has no key.
 * - The order of a keyed list, where the service reorders it or someone does by hand: that is no drift.
 * - A token that no reply carried, and a gated computed value: state may have null, but no other value.
 *
 * Left out, because the manual says that it is not handled:
 * - A null that someone leaves by hand where the attribute has a default: a null in a result means the default.
 * - A default on a gated attribute, whose drift is not checked.
 *
 * Not generated: single blocks, whole blocks behind a gate, gated enum values, unmixed resources, `compare`, sensitive
 * attributes, unknown settings, and a failure in the same apply as a changed gate, waiver or target.
 */
import { expect, test } from "vitest"
import * as Batch from "./Batch.ts"

test("the service, the configuration and state agree in generated cases", async () => {
  const seeds = Batch.seeds(50, 100)
  const { failures, events } = await Batch.run(seeds)
  expect(failures.length, failures.slice(0, 3).join("\n\n")).toBe(0)
  if (seeds.length < 100) return
  const actions = ["create", "update", "replace", "delete", "import", "no change"]
  const troubles = ["drift", "failed refresh", "failed apply", "refused apply", "refused move"]
  expect([...events].sort()).toEqual([...actions, ...troubles].sort())
})
