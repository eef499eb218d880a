import * as fc from "fast-check"
import { expect, test } from "vitest"
import * as Float from "../../../src/model/value/msgpack/Float.ts"
import * as Num from "../../../src/model/value/Num.ts"
import { finite, num, seeded } from "./Arbitraries.ts"

test.each([
  ["-0", "0"],
  ["0e999999999999", "0"],
  ["+007.50", "7.5"],
  [".5", "0.5"],
  ["5.", "5"],
  ["1E21", "1000000000000000000000"],
  ["-1.5e-7", "-0.00000015"],
  ["9007199254740993", "9007199254740993"],
  ["0.10000000000000000001", "0.10000000000000000001"],
  ["1e400", `1${"0".repeat(400)}`],
  ["1e-400", `0.${"0".repeat(399)}1`]
])("%s is written with every digit and no exponent", (text, written) => {
  expect(Num.format(num(text))).toBe(written)
})

test.each(["", ".", "-", "e1", "1e", " 1", "1\n", "0x10", "1_000", "1,5", "NaN", "Infinity", "١"])(
  "%j is not a number",
  (text) => expect(Num.parse(text)).toBeUndefined()
)

test.each([
  ["1e1000000000", /exponent beyond/],
  ["1e-1000000000", /exponent beyond/],
  ["1e10001", /exponent beyond/],
  [`1e${"9".repeat(400)}`, /exponent beyond/],
  ["7".repeat(4097), /more than 4096 digits/],
  [`1.${"0".repeat(1_000_000)}1`, /more than 4096 digits/]
])("a number past a limit is refused (%#)", (text, message) => {
  expect(() => Num.parse(text)).toThrow(message)
})

test("a number at a limit is kept", () => {
  expect(Num.format(num("1e10000"))).toHaveLength(10_001)
  expect(Num.format(num("7".repeat(4096)))).toBe("7".repeat(4096))
})

test("order is exact where doubles are not", () => {
  const texts = ["-1e400", "-1", "0", "1e-400", "0.1", "0.10000000000000000001", "9007199254740992", "9007199254740993"]
  const ascending = [-Infinity, ...texts.map(num), num("1e400"), Infinity]
  for (const [i, a] of ascending.entries()) {
    for (const [j, b] of ascending.entries()) expect(Num.compare(a, b)).toBe(Math.sign(i - j))
  }
})

test("a number has one form, however it was made", () => {
  fc.assert(
    fc.property(finite, (n) => {
      expect(num(Num.format(n))).toEqual(n)
      expect(Num.fromBigDecimal(Num.toBigDecimal(n))).toEqual(n)
      expect(Num.isInteger(n)).toBe(!Num.format(n).includes("."))
      expect(Num.toNumber(n)).toBe(Number(Num.format(n)))
    }),
    seeded
  )
})

test("whole numbers keep their digits and order", () => {
  fc.assert(
    fc.property(fc.bigInt(), fc.bigInt(-1n, 1n), (whole, step) => {
      expect(Num.format(Num.fromBigInt(whole))).toBe(String(whole))
      expect(Num.compare(Num.fromBigInt(whole + step), Num.fromBigInt(whole))).toBe(Number(step))
    }),
    seeded
  )
})

test.each([
  [0.5, "0.5"],
  [0.1, "0.1"],
  [2 ** -30, "0.000000000931322574615478515625"],
  [1e30, "1000000000000000019884624838656"]
])("the float64 %d in a request means %s", (double, meant) => {
  expect(Num.format(Float.fromRequest(double))).toBe(meant)
})
