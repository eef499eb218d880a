/**
 * How large a value may be. Past these limits the codecs and `model/schema/Plain.ts` report an error, where a huge or deeply
 * nested value would otherwise exhaust the stack or the memory.
 */

/** The largest message that the CLIs exchange with a provider. */
export const messageBytes: number = 256 * 1024 * 1024

/** How many levels a value or a type may have. */
export const depth: number = 256

/** How many significant digits a number may have. The CLIs keep about 155, and a double written out needs 767. */
export const digits: number = 4096

/** How far a number's first digit may be from the decimal point, either way. The wire has no exponents. */
export const exponent: number = 10_000
