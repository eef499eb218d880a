/** Parses a JSON config file into untyped text with line numbers. */
import * as Momoa from "@humanwhocodes/momoa"
import type { Raw } from "../Raw.ts"
import * as Syntax from "./Syntax.ts"

/** JSON has no single quotes, so an escape is the way to say that a `$` is meant. */
const doubtIn = (value: string, typed: string): string | undefined =>
  Syntax.encrypted(value) ??
  (/\$\{\w+[:}-]/.test(typed)
    ? "refers to a variable, which is not expanded: write the value out, or the $ as \\u0024"
    : undefined)

/** Advice for a value with no quotes, such as JavaScript's `NaN` or Python's `None`, at the place where the parser stopped. */
const bareWord = (rest: string): string | undefined => {
  if (/^[+-]?(nan|inf|infinity)\b/i.test(rest)) return "it has no NaN or Infinity, so write a finite number"
  if (/^(true|false|null|none|nil|undefined)\b/i.test(rest)) return "write true, false or null, in small letters"
  return /^[a-z_']/i.test(rest) ? "put each key and each text in double quotes" : undefined
}

/** JSON as people write it, with comments and trailing commas. Numbers keep their text. Throws `Malformed`. */
export const parse = (text: string): Raw => {
  const convert = (node: Momoa.ValueNode, line: number, depth: number): Raw => {
    if (node.type === "Null") return { content: null, line }
    const typed = (): string => text.slice(node.loc.start.offset, node.loc.end.offset)
    if (node.type === "String") return { content: node.value, line, doubt: doubtIn(node.value, typed()) }
    if (node.type !== "Object" && node.type !== "Array") {
      return { content: typed(), line, unquoted: true }
    }
    if (depth > Syntax.maxDepth) throw Syntax.tooDeep(line)
    if (node.type === "Array") {
      return { content: node.elements.map(({ value }) => convert(value, value.loc.start.line, depth + 1)), line }
    }
    const content = new Map<string, Raw>()
    for (const { name, value, loc } of node.members) {
      const key = name.type === "String" ? name.value : name.name
      if (content.has(key)) throw Syntax.repeatedKey(loc.start.line)
      content.set(key, convert(value, loc.start.line, depth + 1))
    }
    return { content, line }
  }
  try {
    return convert(Momoa.parse(text, { mode: "jsonc", allowTrailingCommas: true }).body, 1, 1)
  } catch (error) {
    if (error instanceof Syntax.Malformed) throw error
    if (error instanceof RangeError) throw Syntax.tooDeep(1)
    const { line = 1, offset = 0 } = error as { readonly line?: number; readonly offset?: number }
    const why =
      Syntax.pasted(text, line) ??
      bareWord(text.slice(offset)) ??
      "check its commas, brackets, double quotes and backslashes"
    throw Syntax.malformed(`is not valid JSON: ${why}`, line)
  }
}
