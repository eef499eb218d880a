/** `plansafe stages`: what a service's beta API has that its stable one lacks. */
import * as Csdl from "../stages/Csdl.ts"
import * as Differences from "../stages/Differences.ts"
import * as Report from "../stages/Report.ts"

export interface Options {
  readonly json?: boolean
  readonly type?: string
}

const shown = (names: ReadonlyArray<string>): string =>
  Report.printable(names.slice(0, 5).join(", ")) + (names.length > 5 ? ` and ${names.length - 5} more` : "")

/** The qualified name of the one type that `given` means. Letter case counts only where it tells types apart. */
const typeNamed = ({ v1, beta }: Differences.Pair, given: string): string => {
  const names = [...new Set([...beta.types.keys(), ...v1.types.keys()])]
  const qualified = [given, Csdl.qualify(beta.aliases, given), Csdl.qualify(v1.aliases, given)]
  const lower = given.toLowerCase()
  const [first, ...others] =
    [
      names.filter((name) => qualified.includes(name)),
      names.filter((name) => name.endsWith(`.${given}`)),
      names.filter((name) => `.${name.toLowerCase()}`.endsWith(`.${lower}`))
    ].find((matches) => matches.length > 0) ?? []
  if (first === undefined) {
    const similar = names.filter((name) => name.toLowerCase().includes(lower)).sort((a, b) => a.length - b.length)
    const hint = similar.length > 0 ? `Similar names: ${shown(similar)}.` : "Give an entity, complex or enum type."
    throw new Error(`neither file has a type named "${given}". ${hint}`)
  }
  if (others.length > 0) throw new Error(`"${given}" could be ${shown([first, ...others])}. Give --type the full name.`)
  return first
}

export const run = async (v1: string, beta: string, options: Options): Promise<void> => {
  const pair = { v1: await Csdl.read(v1), beta: await Csdl.read(beta) }
  for (const warning of new Set([...pair.v1.warnings, ...pair.beta.warnings]))
    process.stderr.write(`warning: ${Report.printable(warning)}\n`)
  const type = options.type === undefined ? undefined : typeNamed(pair, options.type)
  const all = Differences.all(pair)
  const found = type === undefined ? all : Differences.from(pair, type)
  // A reader such as `head` may leave early.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error
  })
  process.stdout.write(
    options.json
      ? `${JSON.stringify({ totals: Differences.totals(pair, all), type, ...found }, null, 2)}\n`
      : Report.format(found, type)
  )
}
