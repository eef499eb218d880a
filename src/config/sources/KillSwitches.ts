/** Tiers for files whose settings go unused, so that a kill switch which one of them may hold still closes its gate. */
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Tier from "../Tier.ts"
import type { Loading } from "./Loader.ts"

/** The tier's kill switches alone, without its diagnostics. False is left out, and a malformed value counts as true. */
export const only = (tier: Tier.Tier, { killSwitches }: Loading): Tier.Tier => ({
  ambient: false,
  whole: tier,
  lookup: (path, field) => {
    const answer = path.length === 1 && killSwitches.has(String(path[0])) ? tier.lookup(path, field) : undefined
    if (answer?.problem) return Tier.answer(answer.origin, true)
    return answer && Tier.read(answer) !== false ? answer : undefined
  },
  places: () => []
})

type Kind = "dotenv" | "file"

const heldBy = (source: Kind, { killSwitches }: Loading): ReadonlyArray<string> =>
  [...killSwitches].filter(([, field]) => source === "file" || Field.variables(field).length > 0).map(([name]) => name)

/** Takes each kill switch that a file could hold as true. */
export const assumed = (source: Kind, path: string, loading: Loading): Tier.Tier => ({
  ambient: false,
  lookup: ([name, ...rest]) => {
    if (rest.length > 0 || !heldBy(source, loading).includes(String(name))) return undefined
    const note = `${path} (assumed, because it cannot be read)`
    const description = source === "file" ? note : `${name} in ${note}`
    return Tier.answer({ source, label: path, description, assumed: true }, true)
  },
  places: () => []
})

/** The same, with a warning that says why the file was not read. */
export const notRead = (source: Kind, path: string, why: string, loading: Loading): Tier.Tier => {
  const names = heldBy(source, loading)
  const closed = names.length > 0 ? ` It may set ${Prose.list(names)}, which counts as true until it can be read.` : ""
  const warning = Diagnostic.warning(`${path} was not read`, `${path} was not read, because ${why}.${closed}`)
  return { ...assumed(source, path, loading), diagnostics: [warning] }
}
