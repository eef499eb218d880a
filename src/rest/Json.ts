/** JSON as services send it. No digit is lost, since a 64-bit id that is rounded names another object. */
import * as BigDecimal from "effect/BigDecimal"
import * as Predicate from "effect/Predicate"
import * as Redacted from "effect/Redacted"
import * as Lossless from "lossless-json"
import * as ExactJson from "../model/value/json/ExactJson.ts"
import * as Num from "../model/value/Num.ts"
import type { Json } from "./Api.ts"

/** 17 digits are what some libraries print for any double. */
const exact = (digits: string, double: number): unknown => {
  if (Lossless.isInteger(digits)) return Number.isSafeInteger(double) ? double : BigInt(digits)
  return digits.replace(/[eE].*|\D/g, "").replace(/^0+/, "").length > 17 ? Num.parse(digits) : double
}

/** Undefined if the text is not JSON. The parser's own message would quote it. */
export const parse = (text: string): unknown => {
  try {
    return ExactJson.parse(text, exact)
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
