/**
 * What a float64 on the wire means.
 *
 * The CLI compares fractions by their shortest decimal at their own precision. A literal or a quotient has 512 bits,
 * and the result of `pow` or `log` has 53, but either is sent as a float64 if it fits one. So `1 / 1073741824` must go
 * back with all 21 digits, and `pow(10, -1)` as 0.1. The bytes do not say which was meant; the number of bits in use
 * nearly does, because a rounded result fills its mantissa and a quotient by a power of two does not.
 *
 * What is still read wrongly, so that the CLI refuses the plan: a short binary fraction with a long decimal that came
 * from `pow`, such as `pow(2, -30)`; about one rounded result in 8,000, whose last 13 bits happen to be zero; and a
 * literal that spells out a double of more than 40 bits. A whole result of `pow` beyond int64 is rounded before it is
 * sent, so no provider can echo it. `parseint(format("%.0f", n), 10)` or `tonumber(tostring(n))` avoids each.
 */
import * as BigDecimal from "effect/BigDecimal"
import * as Num from "../Num.ts"
import { ValueError } from "../ValueError.ts"

const shortMantissa = 2 ** 40

/** A finite double as `mantissa / 2^halvings`, in lowest terms. */
const fraction = (double: number): { readonly mantissa: number; readonly halvings: number } => {
  let mantissa = double
  let halvings = 0
  for (; !Number.isInteger(mantissa); halvings++) mantissa *= 2
  return { mantissa, halvings }
}

/** The very value of a finite double, with all its digits. */
export const exact = (double: number): Num.Num => {
  const { mantissa, halvings } = fraction(double)
  return Num.fromBigDecimal(BigDecimal.make(BigInt(mantissa) * 5n ** BigInt(halvings), halvings))
}

/** The number that the CLI most likely meant. */
export const fromRequest = (double: number): Num.Num => {
  if (Number.isNaN(double)) throw new ValueError("a number is required, and NaN is not one")
  if (!Number.isFinite(double)) return double
  return Number.isInteger(double) || Math.abs(fraction(double).mantissa) < shortMantissa ? exact(double) : double
}

/** Whether every reading of this fraction's float64 gives the same number. Any other is sent as decimal text. */
export const isUnambiguous = (double: number): boolean =>
  // A decimal of 17 digits has at most 24 halvings in it.
  Number.isInteger(double * 2 ** 24) && exact(double) === double
