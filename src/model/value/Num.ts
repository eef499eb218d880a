/**
 * Terraform's numbers, which are decimals with far more digits than a double holds. They are parsed, compared and
 * written here without rounding, because the CLI refuses a plan in which a configured number has changed, and a 64-bit
 * id would.
 */
import * as BigDecimal from "effect/BigDecimal"
import * as Limits from "./Limits.ts"
import { ValueError } from "./ValueError.ts"

/**
 * An exact decimal, in one form only. A JS number stands for the shortest decimal that reads as that double, so 0.1
 * is one tenth, or for an infinity. Every other decimal is a normalised `BigDecimal`.
 */
export type Num = number | BigDecimal.BigDecimal

export const is = (u: unknown): u is Num => (typeof u === "number" ? !Number.isNaN(u) : BigDecimal.isBigDecimal(u))

/** `sign digits × 10^exponent`, where `digits` has no zero at either end and is empty for zero. */
interface Decimal {
  readonly sign: "" | "-"
  readonly digits: string
  readonly exponent: number
}

const syntax = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/

const split = (text: string): Decimal | undefined => {
  const match = syntax.exec(text)
  if (match === null) return undefined
  const [, sign, whole = "", fraction = "", exponent = "0"] = match
  const all = whole + fraction
  let start = 0
  let end = all.length
  while (all[start] === "0") start++
  while (end > start && all[end - 1] === "0") end--
  return {
    sign: sign === "-" ? "-" : "",
    digits: all.slice(start, end),
    exponent: Number(exponent) + whole.length - end
  }
}

const decimalOf = (n: Num): Decimal => {
  const decimal = split(typeof n === "number" ? String(n) : `${n.value}e${-n.scale}`)
  if (decimal === undefined) throw new ValueError("a finite number is required")
  return decimal
}

const canonical = ({ sign, digits, exponent }: Decimal): Num => {
  if (digits === "") return 0
  if (digits.length > Limits.digits) throw new ValueError(`a number has more than ${Limits.digits} digits`)
  if (Math.abs(exponent + digits.length - 1) > Limits.exponent) {
    throw new ValueError(`a number has an exponent beyond ±${Limits.exponent}`)
  }
  const double = Number(`${sign}${digits}e${exponent}`)
  const shortest = split(String(double))
  if (shortest?.digits === digits && shortest.exponent === exponent) return double
  return BigDecimal.normalize(BigDecimal.make(BigInt(sign + digits), 0 - exponent))
}

/** Decimal digits with an optional sign, point and exponent, or else undefined. Throws `ValueError` past the limits. */
export const parse = (text: string): Num | undefined => {
  const decimal = split(text)
  return decimal && canonical(decimal)
}

/** Every digit, with no exponent. */
export const format = (n: Num): string => {
  if (typeof n === "number" && (Number.isSafeInteger(n) || !Number.isFinite(n))) return String(n)
  const { sign, digits, exponent } = decimalOf(n)
  if (exponent >= 0) return sign + digits + "0".repeat(exponent)
  const padded = digits.padStart(1 - exponent, "0")
  return `${sign}${padded.slice(0, exponent)}.${padded.slice(exponent)}`
}

export const fromBigDecimal = (n: BigDecimal.BigDecimal): Num => canonical(decimalOf(n))

export const fromBigInt = (n: bigint): Num => fromBigDecimal(BigDecimal.fromBigInt(n))

/** Throws `ValueError` for an infinity. */
export const toBigDecimal = (n: Num): BigDecimal.BigDecimal => {
  if (typeof n !== "number") return n
  const { sign, digits, exponent } = decimalOf(n)
  return digits === "" ? BigDecimal.fromBigInt(0n) : BigDecimal.make(BigInt(sign + digits), 0 - exponent)
}

/** The nearest double. */
export const toNumber = (n: Num): number => (typeof n === "number" ? n : Number(`${n.value}e${-n.scale}`))

export const isInteger = (n: Num): boolean => (typeof n === "number" ? Number.isInteger(n) : BigDecimal.isInteger(n))

export const compare = (a: Num, b: Num): -1 | 0 | 1 => {
  if (typeof a === "number" && typeof b === "number") return a < b ? -1 : a > b ? 1 : 0
  if (a === Infinity || b === -Infinity) return 1
  if (a === -Infinity || b === Infinity) return -1
  return BigDecimal.Order(toBigDecimal(a), toBigDecimal(b))
}
