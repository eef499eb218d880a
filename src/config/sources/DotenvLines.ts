/** What dotenv does not say about a `.env` file: the line of each name, and whether it was read as it was meant. */
import * as Raw from "../Raw.ts"
import * as Syntax from "./Syntax.ts"

type Values = Readonly<Record<string, string>>

export interface Line {
  readonly key: string
  readonly number: number
  /** As typed, after the equals sign. Undefined if the line is no assignment. */
  readonly typed: string | undefined
  /** The line of the quoted value that this one is a part of. */
  readonly within: number | undefined
}

/** The first group matches another shell's way to set a variable, such as `set` or `$env:`, which dotenv does not read. */
const assignment =
  /^(?:export\s+|((?:setx?|setenv|declare|typeset|readonly|local|env|-|ex[a-z]{3,5})\s+(?:-\w+\s+)*["']?|\$env:|["']))?([\w.-]+)(\s*=|:\s)?/i

/** Every line that tries to set a name. dotenv gives no lines, and says nothing of those that it skips. */
export const linesOf = (text: string, values: Values): ReadonlyArray<Line> => {
  const lines: Array<Line> = []
  let open: { readonly quote: string; readonly number: number } | undefined
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const within = open?.number
    if (open && line.replaceAll(`\\${open.quote}`, "").includes(open.quote)) open = undefined
    const match = assignment.exec(line.trim())
    if (match === null) continue
    const [whole, foreign, name = "", sign] = match
    const typed = sign && !foreign && within === undefined ? line.trim().slice(whole.length) : undefined
    lines.push({ key: name, number: index + 1, typed, within })
    const quote = typed && /^\s*(["'`])(?!.*\1)/.exec(typed)?.[1]
    if (quote && Object.hasOwn(values, name) && values[name]?.includes("\n")) open = { quote, number: index + 1 }
  }
  return lines
}

/** Why dotenv does not read a line. */
export const skipped = ({ key, within }: Line): string =>
  within === undefined
    ? `is on a line that is not read: write it as ${key}=value`
    : `is not read, because it is inside the quotes that open on line ${within}`

/** Where a shell, or the operator, would read the value otherwise than dotenv does. */
export const doubt = (typed: string, value: string): string | undefined => {
  const [quote = ""] = /^["'`]/.exec(typed.trimStart()) ?? []
  const requote = `write it in ${value.includes("'") ? "backticks" : "single quotes"}, with no escapes`
  if (quote && value.includes(quote) && !/^[[{]/.test(value))
    return `has quotes of its own, which are kept as typed: ${requote}`
  if (quote === "'" || quote === "`") return Syntax.encrypted(value)
  if (!quote && /^([^#]*[^#\s])?#|^\s+#\S*[^\s#]/.test(typed)) return Syntax.cutShort
  if (/^[\u201c\u201e\u2018].*[\u201d\u201c\u2019]$/.test(value))
    return "is in curly quotes, which count as a part of it: use straight ones"
  if (/^\s*"([a-zA-Z]:\\|\.{1,2}\\|[A-Z][A-Z\d.-]*\\[nr][a-z])/.test(typed) && /[\r\n]/.test(value))
    return "is in double quotes, where \\n and \\r are line breaks: use single quotes"
  if ((quote ? /\\[\\$"`]/ : /\\[\\$"'` #!&]/).test(value)) return `keeps the backslash of each escape: ${requote}`
  return Syntax.encrypted(value) ?? Syntax.unexpanded(value)
}

/** A connection string such as `HOST=db;PASSWORD=x` holds names of its own, as may anything in quotes on one line. */
const runsInto = (name: string, typed: string, value: string): boolean => {
  const at = value.indexOf(`${name}=`)
  if (at < 0 || /^\s*(["'`])(?:(?!\1).)*\1\s*(#.*)?$/.test(typed)) return false
  const before = value.slice(0, at)
  return !(/^[\w ]+=|^[\w:+]+:\/\//.test(before) && /[;&?,]$/.test(before))
}

/** Why a value cannot be what the operator meant. It is then never shown, since it may hold a secret. */
export const flaw = ({ typed }: Line, value: string, names: ReadonlyArray<string>): string | undefined => {
  if (/^["'`]/.test(value) && typed?.trimStart().startsWith(value))
    return "opens a quote that does not close at the end of the value"
  if (/^-----BEGIN [A-Z\d ]+-----$/.test(value)) return "has only the first line of a PEM text: put all of it in quotes"
  const joined = value.includes("=") ? names.find((other) => runsInto(other, typed ?? "", value)) : undefined
  return joined && `runs on into ${joined}: close its quotes, and give each variable a line of its own`
}

export type Parse = (text: string) => Values

/** The value on one line by itself. A line that is no assignment counts as true, in case it names a kill switch. */
export const valueOn = ({ typed }: Line, parse: Parse): string =>
  typed === undefined ? "true" : (parse(`A=${typed}`).A ?? "")

/**
 * The line that keeps a kill switch on, although a later one says false or dotenv cannot read it.
 * Appending to the file, or a stray quote, must not open a gate.
 */
export const killing = (
  lines: ReadonlyArray<Line>,
  parse: Parse
): { readonly line: Line; readonly text: string } | undefined =>
  lines
    .map((line) => ({ line, text: valueOn(line, parse) }))
    .find(({ text }) => text.trim() !== "" && !Raw.isFalse(text))
