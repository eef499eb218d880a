/** `plansafe stages`: what a service's beta API has that its stable one lacks, and whether a provider's gates agree. */

import { printable } from "../model/diagnostic/Prose.ts"
import type { Misused } from "../server/command/CommandLine.ts"
import * as Exceptions from "../stages/check/Exceptions.ts"
import * as GateCheck from "../stages/check/GateCheck.ts"
import type { Pair } from "../stages/Description.ts"
import * as DescriptionFiles from "../stages/DescriptionFiles.ts"
import * as Differences from "../stages/Differences.ts"
import * as Report from "../stages/Report.ts"

export interface Options {
  readonly json?: boolean
  readonly type?: string
  readonly check?: string
  readonly except?: string
}

const shown = (names: ReadonlyArray<string>): string =>
  printable(names.slice(0, 5).join(", ")) + (names.length > 5 ? ` and ${names.length - 5} more` : "")

/** The qualified name of the one type that `given` means. Letter case counts only where it tells types apart. */
const typeNamed = ({ v1, beta }: Pair, given: string): string => {
  const names = [...new Set([...beta.types.keys(), ...v1.types.keys()])]
  const qualified = [given, beta.qualify?.(given), v1.qualify?.(given)]
  const lower = given.toLowerCase()
  const [first, ...others] =
    [
      names.filter((name) => qualified.includes(name)),
      names.filter((name) => name.endsWith(`.${given}`)),
      names.filter((name) => `.${name.toLowerCase()}`.endsWith(`.${lower}`)),
      // A Kubernetes kind comes before its group.
      names.filter((name) => v1.format === "Kubernetes" && name.toLowerCase().startsWith(`${lower}.`))
    ].find((matches) => matches.length > 0) ?? []
  if (first === undefined) {
    const similar = names.filter((name) => name.toLowerCase().includes(lower)).sort((a, b) => a.length - b.length)
    const hint = similar.length > 0 ? `Similar names: ${shown(similar)}.` : "Give the name of an object or an enum."
    throw new Error(`neither file has a type named "${given}". ${hint}`)
  }
  if (others.length > 0) throw new Error(`"${given}" could be ${shown([first, ...others])}. Give --type the full name.`)
  return first
}

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`

const compare = (pair: Pair, options: Options): string => {
  const type = options.type === undefined ? undefined : typeNamed(pair, options.type)
  const found = type === undefined ? Differences.all(pair) : Differences.from(pair, type)
  if (!options.json) return Report.format(found, type)
  return json({ totals: Differences.totals(pair, type === undefined ? found : Differences.all(pair)), type, ...found })
}

const check = async (pair: Pair, entry: string, options: Options, misused: Misused): Promise<string> => {
  const exceptions = options.except === undefined ? new Map() : await Exceptions.read(options.except)
  const { provider, internals } = await (await import("./Entry.ts")).load(entry)
  const types = internals.kitTypes(provider)
  const wanted = options.type === undefined ? undefined : [options.type, `${provider.name}_${options.type}`]
  const isWanted = (subject: string) => wanted?.includes(subject.replace(/^data\./, "").replace(/\..*/s, "")) ?? true
  const kit = types.kit.filter(({ address }) => isWanted(address))
  if (wanted && kit.length === 0) misused("With --check, --type names one of the provider's kit types.")
  const findings = GateCheck.of(pair, types, exceptions).filter(({ subject }) => isWanted(subject))
  const passed = !findings.some(GateCheck.isFailure)
  if (!passed) process.exitCode = 1
  return options.json ? json({ passed, findings }) : Report.findings(findings, kit.length)
}

export const run = async (
  stable: string,
  beta: string | undefined,
  options: Options,
  misused: Misused
): Promise<void> => {
  if (options.except !== undefined && options.check === undefined) misused("--except needs --check.")
  const pair = await DescriptionFiles.read(stable, beta)
  if (beta === undefined && options.check === undefined && ["CSDL", "Discovery"].includes(pair.v1.format))
    misused(`${pair.v1.format} marks no previews. Give the beta API's description too.`)
  const output =
    options.check === undefined ? compare(pair, options) : await check(pair, options.check, options, misused)
  for (const warning of Report.warnings(pair)) process.stderr.write(`warning: ${warning}\n`)
  // A reader such as `head` may leave early.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error
  })
  process.stdout.write(output)
}
