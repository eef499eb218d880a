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

/** A number that a double may not hold, or the look of one inside a string. Most replies have none. */
const longNumbers = /(?:^|[:,[])\s*(-?\d[\d.]{15}[\d.eE+-]*)/g

const [quote, backslash] = [0x22, 0x5c]

/** Takes long numbers through the platform's parser as marked strings: one in JavaScript is ten times as slow. */
const parseExactly = (text: string): unknown => {
  let mark = ""
  const numbers: Array<unknown> = []
  let [scanned, inString] = [0, false]
  const marked = text.replace(longNumbers, (match, digits: string, start: number) => {
    for (; scanned < start; scanned++) {
      const unit = text.charCodeAt(scanned)
      if (unit === quote) inString = !inString
      else if (unit === backslash) scanned++
    }
    const number = inString ? 0 : parseNumber(digits)
    if (typeof number === "number") return match
    mark ||= crypto.randomUUID()
    return `${match.slice(0, -digits.length)}"${mark}${numbers.push(number) - 1}"`
  })
  const restored = (value: unknown): unknown => {
    if (typeof value === "string") return value.startsWith(mark) ? numbers[Number(value.slice(mark.length))] : value
    if (typeof value !== "object" || value === null) return value
    if (Array.isArray(value)) for (let at = 0; at < value.length; at++) value[at] = restored(value[at])
    else for (const key in value) (value as Record<string, unknown>)[key] = restored((value as Json)[key])
    return value
  }
  return numbers.length === 0 ? JSON.parse(text) : restored(JSON.parse(marked))
}

/** Undefined if the text is not JSON. The parser's own message would quote it. */
export const parse = (text: string): unknown => {
  try {
    return parseExactly(text)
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

const member = (outer: unknown, key: string): unknown => {
  if (outer === null) return null
  return isObject(outer) && Object.hasOwn(outer, key) ? outer[key] : undefined
}

/** What lies at these keys: null if a null is in the way, and undefined if a key is not there. */
export const at = (value: unknown, keys: string | ReadonlyArray<string>): unknown =>
  typeof keys === "string" ? member(value, keys) : keys.reduce(member, value)

/** A string or a number as text, as an id or a cursor may be either. */
export const text = (value: unknown): string | undefined => {
  if (typeof value === "string") return value
  if (typeof value === "bigint") return String(value)
  return Num.is(value) ? Num.format(value) : undefined
}
