/**
 * Between JSON text and values with no type. `JSON.parse` would round a long number to a double, so this keeps every
 * digit. `ValueJson.ts` adds the types.
 */
import * as LosslessJson from "lossless-json"
import * as Limits from "../Limits.ts"
import * as Num from "../Num.ts"
import * as Text from "../Text.ts"
import { bare, isArray, isEntries, type Value } from "../Value.ts"
import { tooDeep, ValueError } from "../ValueError.ts"

/** A level of a value may take one level of JSON for a dynamic wrapper, and a level of its type takes two. */
const jsonDepth = 3 * Limits.depth + 2
const longString = 256

const [openArray, closeArray, openObject, closeObject, quote, backslash] = Buffer.from('[]{}"\\')

/**
 * Refuses deep nesting before the parser recurses into it, and sets long strings aside: lossless-json builds a string
 * a character at a time, at some 30 bytes each. Each is replaced by its index, padded to a length that no string left
 * in the text has.
 */
const setAside = (text: string): { readonly rest: string; readonly literals: ReadonlyArray<string> } => {
  const literals: Array<string> = []
  let rest = ""
  let copied = 0
  let depth = 0
  for (let index = 0; index < text.length; index++) {
    const char = text.charCodeAt(index)
    if (char === closeArray || char === closeObject) depth--
    else if ((char === openArray || char === openObject) && ++depth > jsonDepth) throw tooDeep()
    else if (char === quote) {
      const start = index++
      while (index < text.length && text.charCodeAt(index) !== quote)
        index += text.charCodeAt(index) === backslash ? 2 : 1
      if (index - start <= longString) continue
      rest += `${text.slice(copied, start)}"${String(literals.length).padStart(longString)}"`
      copied = index + 1
      literals.push(text.slice(start, copied))
    }
  }
  return { rest: rest + text.slice(copied), literals }
}

/** JSON with no type: objects are `Entries`, and numbers are exact. A BOM before it is skipped. Throws `ValueError`. */
export const parse = (text: string): Value => {
  const { rest, literals } = setAside(text.startsWith("\ufeff") ? text.slice(1) : text)
  const string = (json: string): string =>
    Text.normalize(json.length < longString ? json : JSON.parse(literals[Number(json)] ?? ""))
  const convert = (json: unknown): Value => {
    if (typeof json === "string") return string(json)
    if (json === null || typeof json === "boolean") return json
    if (json instanceof LosslessJson.LosslessNumber) return Num.parse(json.value) ?? null
    if (Array.isArray(json)) return json.map(convert)
    return new Map(Object.entries(json as object).map(([key, member]) => [string(key), convert(member)]))
  }
  try {
    return convert(LosslessJson.parse(rest, null, { onDuplicateKey: ({ newValue }) => newValue }))
  } catch (error) {
    // The parsers' own messages quote the input.
    throw error instanceof SyntaxError ? new ValueError("it is not valid JSON") : error
  }
}

/** A known value as JSON with no type, no spaces and sorted keys. */
export const format = (given: Value): string => {
  const value = bare(given)
  if (isArray(value)) return `[${value.map(format).join()}]`
  if (!isEntries(value)) return Num.is(value) ? Num.format(value) : JSON.stringify(value)
  const members = Text.sortedEntries(value).map(([key, member]) => `${JSON.stringify(key)}:${format(member)}`)
  return `{${members.join()}}`
}
