/** Tiers for files whose settings go unused, so that a kill switch which one of them may hold still closes its gate. */
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Tier from "../Tier.ts"
import type { Loading } from "./Loader.ts"

/** What the tier says about kill switches, and nothing else. False is left out, since it could undo a default. */
export const only = (tier: Tier.Tier, { killSwitches }: Loading): Tier.Tier => ({
  ambient: false,
  lookup: (path, field) => {
    const answer = path.length === 1 && killSwitches.has(String(path[0])) ? tier.lookup(path, field) : undefined
    return answer && Tier.read(answer) !== false ? answer : undefined
  },
  places: () => []
})

/** Warns that a file was passed over, and takes each kill switch that it could hold as true. */
export const assumed = (source: "dotenv" | "file", path: string, why: string, loading: Loading): Tier.Tier => {
  const names = [...loading.killSwitches]
    .filter(([, field]) => source === "file" || Field.variables(field).length > 0)
    .map(([name]) => name)
  const closed = names.length > 0 ? ` It may set ${Prose.list(names)}, which counts as true until it can be read.` : ""
  loading.report(Diagnostic.warning(`${path} was not read`, `${path} was not read, because ${why}.${closed}`))
  return {
    ambient: false,
    lookup: ([name, ...rest]) => {
      if (rest.length > 0 || !names.includes(String(name))) return undefined
      const note = `${path} (assumed, because it cannot be read)`
      const description = source === "file" ? note : `${name} in ${note}`
      return Tier.answer({ source, label: path, description, assumed: true }, true)
    },
    places: () => []
  }
}
