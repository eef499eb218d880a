/** Between JSON text and values with no type, keeping every digit. `ValueJson.ts` adds the types. */
import * as Limits from "../Limits.ts"
import * as Num from "../Num.ts"
import * as Text from "../Text.ts"
import { bare, isArray, isEntries, type Value } from "../Value.ts"
import { tooDeep, ValueError } from "../ValueError.ts"
import * as ExactJson from "./ExactJson.ts"

/** A level of a value may take one level of JSON for a dynamic wrapper, and a level of its type takes two. */
const jsonDepth = 3 * Limits.depth + 2

const [openArray, closeArray, openObject, closeObject, quote, backslash] = Buffer.from('[]{}"\\')

/** Before the parser, which would build every level first. */
const refuseDeep = (text: string): void => {
  for (let index = 0, depth = 0; index < text.length; index++) {
    const char = text.charCodeAt(index)
    if (char === closeArray || char === closeObject) depth--
    else if ((char === openArray || char === openObject) && ++depth > jsonDepth) throw tooDeep()
    else if (char === quote) {
      for (index++; index < text.length && text.charCodeAt(index) !== quote; index++)
        if (text.charCodeAt(index) === backslash) index++
    }
  }
}

/** Sets a decimal apart from a JSON object that has the same keys. */
class Decimal {
  readonly value: Num.Num
  constructor(value: Num.Num) {
    this.value = value
  }
}

const exact = (digits: string, double: number): Decimal | number => {
  const value = Num.parse(digits) ?? double
  return typeof value === "number" ? value : new Decimal(value)
}

const toValue = (json: unknown): Value => {
  if (typeof json === "string") return Text.normalize(json)
  // A number has no negative zero.
  if (typeof json === "number") return json + 0
  if (json === null || typeof json === "boolean") return json
  if (json instanceof Decimal) return json.value
  if (Array.isArray(json)) return json.map(toValue)
  const entries = new Map<string, Value>()
  for (const [key, member] of Object.entries(json as object)) entries.set(Text.normalize(key), toValue(member))
  return entries
}

/** JSON with no type: objects are `Entries`, and numbers are exact. A BOM before it is skipped. Throws `ValueError`. */
export const parse = (text: string): Value => {
  refuseDeep(text)
  try {
    return toValue(ExactJson.parse(text.startsWith("\ufeff") ? text.slice(1) : text, exact))
  } catch (error) {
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
