/** JSON as services send it. No digit is lost, since a 64-bit id that is rounded names another object. */
import * as BigDecimal from "effect/BigDecimal"
import * as Predicate from "effect/Predicate"
import * as Redacted from "effect/Redacted"
import * as Lossless from "lossless-json"
import * as Num from "../model/value/Num.ts"
import type { Json } from "./Api.ts"

/** 17 digits are what some libraries print for any double. */
const parseNumber = (text: string): unknown => {
  if (!Lossless.isNumber(text)) throw new SyntaxError("Not a number")
  if (Lossless.isInteger(text)) return Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text)
  return text.replace(/[eE].*|\D/g, "").replace(/^0+/, "").length > 17 ? Num.parse(text) : Number(text)
}

/** A number that a double may not hold. Most replies have none. */
const longNumber = /(?:^|[:,[])\s*-?\d[\d.]{15}/

/** Takes long numbers through the platform's parser as marked strings: one in JavaScript is ten times as slow. */
const parseExactly = (text: string): unknown => {
  const mark = crypto.randomUUID()
  let inString = false
  const marked = text.replace(/\\.|"|-?\d[\d.]{15}[\d.eE+-]*/g, (token) => {
    if (token === '"') inString = !inString
    return inString || token.length <= 2 || typeof parseNumber(token) === "number" ? token : `"${mark}${token}"`
  })
  const restored = (value: unknown): unknown => {
    if (typeof value === "string") return value.startsWith(mark) ? parseNumber(value.slice(mark.length)) : value
    if (typeof value !== "object" || value === null) return value
    const tree = value as Record<string, unknown>
    for (const key of Object.keys(tree)) tree[key] = restored(tree[key])
    return tree
  }
  return restored(JSON.parse(marked))
}

/** Undefined if the text is not JSON. The parser's own message would quote it. */
export const parse = (text: string): unknown => {
  try {
    return longNumber.test(text) ? parseExactly(text) : JSON.parse(text)
  } catch {
    return undefined
  }
}

const decimals = [{ test: BigDecimal.isBigDecimal, stringify: (value: unknown) => Num.format(value as Num.Num) }]

export const reveal = (value: unknown): unknown => (Redacted.isRedacted(value) ? reveal(Redacted.value(value)) : value)

/** The one place where the secrets of a body are unwrapped. */
export const stringify = (body: object): string =>
  Lossless.stringify(body, (_, value) => reveal(value), undefined, decimals) ?? ""

export const isObject = (value: unknown): value is Json => Predicate.isObject(value) && !BigDecimal.isBigDecimal(value)

/** Null, empty text, or a collection of nothing but those. */
export const isBlank = (value: unknown): boolean =>
  value === null || value === "" || (typeof value === "object" && Object.values(value).every(isBlank))

/** What lies at these keys: null if a null is in the way, and undefined if a key is not there. */
export const at = (value: unknown, keys: string | ReadonlyArray<string>): unknown =>
  [keys].flat().reduce((outer, key) => {
    if (outer === null) return null
    return isObject(outer) && Object.hasOwn(outer, key) ? outer[key] : undefined
  }, value)

/** A string or a number as text, as an id or a cursor may be either. */
export const text = (value: unknown): string | undefined => {
  if (typeof value === "string") return value
  if (typeof value === "bigint") return String(value)
  return Num.is(value) ? Num.format(value) : undefined
}
