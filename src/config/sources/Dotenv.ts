/** `Source.dotenv`: the settings' variables from a `.env` file, with warnings for lines that may be misread. */
import { existsSync } from "node:fs"
import * as Effect from "effect/Effect"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import { undecodable } from "../Files.ts"
import * as Raw from "../Raw.ts"
import * as Tier from "../Tier.ts"
import * as KillSwitches from "./KillSwitches.ts"
import type { Loading, Source } from "./Loader.ts"
import * as Misspellings from "./Misspellings.ts"
import * as Syntax from "./Syntax.ts"
import * as Variables from "./Variables.ts"

type Values = Readonly<Record<string, string>>

interface Line {
  readonly key: string
  readonly number: number
  /** As typed, after the equals sign. Undefined if the line is no assignment. */
  readonly typed: string | undefined
  /** The line of the quoted value that this one is a part of. */
  readonly within: number | undefined
}

/** Every line that tries to set a name. dotenv gives no lines, and says nothing of those that it skips. */
const linesOf = (text: string, values: Values): ReadonlyArray<Line> => {
  const lines: Array<Line> = []
  let open: { readonly quote: string; readonly number: number } | undefined
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const within = open?.number
    if (open && line.replaceAll(`\\${open.quote}`, "").includes(open.quote)) open = undefined
    const match = /^(?:export\s+|(setx?\s+"?|declare\s+-x\s+|\$env:|["']))?([\w.-]+)(\s*=|:\s)?/i.exec(line.trim())
    if (match === null) continue
    const [whole, foreign, name = "", sign] = match
    const typed = sign && !foreign && within === undefined ? line.trim().slice(whole.length) : undefined
    lines.push({ key: name, number: index + 1, typed, within })
    const quote = typed && /^\s*(["'`])(?!.*\1)/.exec(typed)?.[1]
    if (quote && Object.hasOwn(values, name) && values[name]?.includes("\n")) open = { quote, number: index + 1 }
  }
  return lines
}

/** Where dotenv's reading is probably not what the operator meant. */
const doubt = (name: string, { typed, within }: Line, value: string): string | undefined => {
  if (within !== undefined) return `is not read, because it is inside the quotes that open on line ${within}.`
  if (typed === undefined) return `is not read. Write it as ${name}=value.`
  if (typed.trimStart().startsWith("'")) return undefined
  if (/^(?!\s*["`])([^#]*[^#\s])?#/.test(typed))
    return "is cut short by a #, which starts a comment. Put the value in quotes."
  if (/^[“„‘].*[”“’]$/.test(value)) return "is in curly quotes, which count as a part of it. Use straight ones."
  if (/^\s*"[a-z]:\\/i.test(typed) && /[\r\n]/.test(value))
    return "is a path in double quotes, where \\n and \\r are line breaks. Use single quotes."
  if (/^\s*"/.test(typed) && value.includes('\\"')) return 'keeps the backslash of each \\". Use single quotes.'
  return Syntax.isReference(value) ? Syntax.notExpanded : undefined
}

/** A connection string such as `HOST=db;PASSWORD=x` holds names of its own, as may anything in quotes on one line. */
const runsInto = (name: string, typed: string, value: string): boolean => {
  const at = value.indexOf(`${name}=`)
  if (at < 0 || /^\s*(["'`])(?:(?!\1).)*\1\s*(#.*)?$/.test(typed)) return false
  const before = value.slice(0, at)
  return !(/^[\w ]+=|^[\w:+]+:\/\//.test(before) && /[;&?,]$/.test(before))
}

/** Why a value cannot be what the operator meant. It is then never shown, since it may hold a secret. */
const flaw = ({ typed }: Line, value: string, names: ReadonlyArray<string>): string | undefined => {
  if (/^["'`]/.test(value) && typed?.trimStart().startsWith(value))
    return "opens a quote that does not close at the end of the value"
  if (/^-----BEGIN [A-Z\d ]+-----$/.test(value)) return "has only the first line of a PEM text: put all of it in quotes"
  const joined = names.find((other) => runsInto(other, typed ?? "", value))
  return joined && `runs on into ${joined}: close its quotes, and give each variable a line of its own`
}

type Parse = (text: string) => Values

/**
 * The line that keeps a kill switch on, although a later one says false or dotenv cannot read it.
 * Appending to the file, or a stray quote, must not open a gate.
 */
const killing = (
  lines: ReadonlyArray<Line>,
  parse: Parse
): { readonly line: Line; readonly text: string } | undefined =>
  lines
    .map((line) => ({ line, text: line.typed === undefined ? "true" : (parse(`A=${line.typed}`).A ?? "") }))
    .find(({ text }) => text.trim() !== "" && !Raw.isFalse(text))

const variablesIn = (
  path: string,
  text: string,
  parse: Parse,
  loading: Loading
): ReadonlyMap<string, Variables.Variable> => {
  const { files, vocabulary, ignoreVariable, report } = loading
  const values = parse(text)
  const all = linesOf(text, values)
  const lines = new Map<string, Line>()
  for (const line of all) if (line.typed !== undefined || !lines.has(line.key)) lines.set(line.key, line)
  const folded = new Map(Array.from(lines.keys(), (key) => [key.toUpperCase(), key]))
  const names = [...vocabulary.names]
  const fromCheckout = files.inCheckout(path)
  const variables = new Map<string, Variables.Variable>()
  for (const name of names) {
    const last = lines.get(name) ?? lines.get(folded.get(name.toUpperCase()) ?? name)
    if (last === undefined) continue
    const own = vocabulary.killSwitches.has(name)
      ? all.filter(({ key }) => key.toUpperCase() === name.toUpperCase())
      : []
    const { line, text } = killing(own, parse) ?? { line: last, text: values[last.key] ?? "" }
    const label = `${path}:${line.number}`
    const warn = (why: string | undefined): void => {
      if (why) report(Diagnostic.warning(`${name} in ${path} may be misread`, `${name} at ${label} ${why}`))
    }
    if (name === ignoreVariable) {
      warn("has no effect in a file. Set it in the environment.")
      continue
    }
    if (own.length > 0 && line.typed === undefined)
      warn(`${doubt(name, line, text)} As a kill switch, it counts as true.`)
    else if (line !== last && Raw.isFalse(values[last.key] ?? ""))
      warn(`is a kill switch, so line ${last.number} does not undo it. Keep one of the two.`)
    else warn(doubt(name, line, text))
    variables.set(name, {
      text,
      origin: { source: "dotenv", label, description: `${name} at ${label}`, fromCheckout },
      problem: flaw(line, text, names) ?? undecodable(text)
    })
  }
  const read = new Set(names.map((name) => name.toUpperCase()))
  for (const [key, { number, typed }] of lines) {
    if (!typed?.trim() || read.has(key.toUpperCase())) continue
    const where = `${key} at ${path}:${number}`
    for (const warning of Misspellings.check(key, where, (name) => variables.has(name), vocabulary)) report(warning)
  }
  return variables
}

/** Reads the settings' variables from a `.env` file in the working directory, if there is one. */
export const dotenv = (path = ".env"): Source => ({
  kind: "dotenv",
  names: [path],
  needs: [],
  load: (loading) =>
    Effect.promise(async (signal) => {
      const { files, sought, report, vocabulary } = loading
      const tier = (variables: ReadonlyMap<string, Variables.Variable>): ReadonlyArray<Tier.Tier> => [
        Variables.tier(
          (name) => variables.get(name),
          (name) => `${name} in ${path}`,
          vocabulary.killSwitches
        )
      ]
      if (files.ignoreLocal && files.inCheckout(path)) {
        sought(path, existsSync(files.locate(path)) ? "ignored" : "not found")
        return []
      }
      const content = await files.readPatiently(path, signal)
      sought(path, "text" in content ? "read" : content.absent ? "not found" : "unreadable")
      if ("text" in content) {
        const { parse } = (await import("dotenv")).default
        // The default parser takes quadratic time on blank lines.
        return tier(variablesIn(path, content.text, (text) => parse(text, { fast: true }), loading))
      }
      if (content.absent) return tier(new Map())
      if (content.encrypted) return [KillSwitches.assumed("dotenv", path, `it ${content.problem}`, loading)]
      report(Diagnostic.error(`Cannot read ${path}`, `${path} ${content.problem}. Correct or remove it.`))
      return [KillSwitches.only(Tier.waiting({ source: "dotenv", label: path, description: path }, [], true), loading)]
    })
})
