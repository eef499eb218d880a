/**
 * Keeps a create from a saved plan on the target that was reviewed. Our own types show it in an attribute, which the CLI
 * compares. The child's have none, and the CLI hands a create nothing of its first plan. It does store that plan's private
 * bytes in the plan file, so our marks are read from the file that it was told to apply.
 */
import { readFile } from "node:fs/promises"
import * as Effect from "effect/Effect"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Marks from "./Marks.ts"

export type Create = NonNullable<Marks.Marks["create"]>

/** None if no file is applied, if it is encrypted, or on a system other than Linux. */
export const creates: Effect.Effect<ReadonlyArray<Create>> = Effect.tryPromise(async () => {
  const args = (await readFile(`/proc/${process.ppid}/cmdline`, "utf8")).split("\0").slice(1, -1)
  const file = args.includes("apply") && args.at(-1)
  if (!file) return []
  const zip = await readFile(file)
  const { tfplan } = (await import("fflate")).unzipSync(zip, { filter: ({ name }) => name === "tfplan" })
  return Marks.allIn(tfplan ?? new Uint8Array()).flatMap(({ create }) => create ?? [])
}).pipe(Effect.orElseSucceed(() => []))

/**
 * An error if each create of the plan that this one could be was planned for another target. A plan does not tell the
 * provider which alias it was for, so creates are told apart by their type and configuration.
 */
export const check = (
  planned: ReadonlyArray<Create>,
  { type, config }: Pick<Create, "type" | "config">,
  differs: (target: Create["target"]) => boolean
): ReadonlyArray<Diagnostic.Diagnostic> => {
  const alike = planned.filter((one) => one.type === type && (one.config ?? config) === config)
  if (alike.length === 0 || alike.some(({ target }) => !differs(target))) return []
  const reviewed = Object.entries(alike[0]?.target ?? {}).map(([name, value]) => `${name} ${JSON.stringify(value)}`)
  const detail = `The saved plan creates it with ${reviewed.join(", ")}, and the provider now points elsewhere, so nothing was created. Set the provider back, or make a new plan. If the address is a tunnel's and differs in each run, set target_name for both.`
  return [Diagnostic.error(`This ${type} was planned for another target`, detail)]
}
