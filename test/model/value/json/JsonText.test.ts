import { expect, test } from "vitest"
import * as JsonText from "../../../../src/model/value/json/JsonText.ts"

const again = (text: string) => JsonText.format(JsonText.parse(text))

test.each([
  ["9007199254740993", "9007199254740993"],
  ['{"a" : [ -9007199254740993 ,\n0.1000000000000000000001\n]}', '{"a":[-9007199254740993,0.1000000000000000000001]}'],
  ["[1e400,1e-400]", `[1${"0".repeat(400)},0.${"0".repeat(399)}1]`],
  ["[1E2,1.5e0,-0,-0e1]", "[100,1.5,0,0]"],
  ['["a\\":9007199254740993,",9007199254740993]', '["a\\":9007199254740993,",9007199254740993]'],
  ['["\\\\",9007199254740993,",1e99999,"]', '["\\\\",9007199254740993,",1e99999,"]'],
  ['{"__proto__":9007199254740993,"~effect/BigDecimal":1}', '{"__proto__":9007199254740993,"~effect/BigDecimal":1}'],
  ['\ufeff{"a":1,"a":2}', '{"a":2}']
])("%s keeps its meaning", (text, expected) => {
  expect(again(text)).toBe(expected)
})

test("a negative zero is zero", () => {
  expect(JsonText.parse("-0")).toBe(0)
})

test.each(["09007199254740993", '{"a":1,9007199254740993:2}', "[9007199254740993.]", "[1e]", "[9007199254740993"])(
  "%s is not JSON",
  (text) => {
    expect(() => JsonText.parse(text)).toThrow("it is not valid JSON")
  }
)

test("brackets count towards the limit on nesting, unless they are in a string", () => {
  expect(() => JsonText.parse("[".repeat(100_000))).toThrow("256")
  expect(JsonText.parse(`"\\"${"[".repeat(100_000)}"`)).toHaveLength(100_001)
})
