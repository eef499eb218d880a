import * as fc from "fast-check"
import { expect, test } from "vitest"
import * as TypeJson from "../../../../src/model/value/json/TypeJson.ts"
import * as ValueJson from "../../../../src/model/value/json/ValueJson.ts"
import * as Type from "../../../../src/model/value/Type.ts"
import { Dynamic, unknown, type Value } from "../../../../src/model/value/Value.ts"
import { ValueError } from "../../../../src/model/value/ValueError.ts"
import { entries, num, seeded, typed, types } from "../Arbitraries.ts"

const numbers = Type.list(Type.number)
const thing = Type.object(Object.entries({ a: Type.string, b: numbers }))
const proto = (value: Value) => new Map([["__proto__", value]])

test.each<[string, Type.Type, Value, string]>([
  ["numbers are exact", numbers, [num("9007199254740993"), 1e21], "[9007199254740993,1000000000000000000000]"],
  ["__proto__ holds a string", Type.map(Type.string), proto("a"), '{"__proto__":"a"}'],
  ["__proto__ holds null", Type.map(Type.string), proto(null), '{"__proto__":null}'],
  ["__proto__ holds a number", Type.map(Type.number), proto(1), '{"__proto__":1}'],
  ["__proto__ holds a map", Type.map(Type.map(Type.bool)), proto(proto(true)), '{"__proto__":{"__proto__":true}}'],
  ["a BOM in a string is data", Type.string, "\ufeffa", '"\ufeffa"'],
  ["markup is escaped", Type.string, "<&>\u2028", '"\\u003c\\u0026\\u003e\\u2028"'],
  [
    "keys sort by UTF-8",
    Type.map(Type.number),
    entries({ "😀": 1, "～": 2, 9: 3, 10: 4 }),
    '{"10":4,"9":3,"～":2,"😀":1}'
  ],
  ["a dynamic value keeps its type", Type.dynamic, new Dynamic(Type.bool, null), '{"value":null,"type":"bool"}']
])("%s", (_, type, value, text) => {
  expect(ValueJson.encode(type, value)).toBe(text)
  expect(ValueJson.decode(type, text)).toEqual(value)
})

test.each<[string, Type.Type, string, Value]>([
  ["a BOM and CRLF around the text are skipped", numbers, "\ufeff[1,\r\n2]\r\n", [1, 2]],
  ["an escaped __proto__ is a key", Type.map(Type.number), '{"\\u005f_proto__":1}', proto(1)],
  ["a missing attribute is null", thing, '{"a":"x"}', entries({ a: "x", b: null })],
  ["old state is converted", thing, '{"a":1.50,"b":["1e3"]}', entries({ a: "1.5", b: [1000] })],
  ["a set loses what is the same in NFC", Type.set(Type.string), '["e\\u0301","é"]', ["é"]],
  ["the last of two keys wins", Type.map(numbers), '{"a":[1],"a":[2]}', entries({ a: [2] })],
  ["brackets in a string are text", Type.string, `"${"[".repeat(1000)}"`, "[".repeat(1000)]
])("reading: %s", (_, type, text, value) => {
  expect(ValueJson.decode(type, text)).toEqual(value)
})

test.each([253, 254, 255, 256, 257, 258])("a string and a key of %d characters survive", (length) => {
  const text = "7".repeat(length)
  expect(ValueJson.parse(`{"${text}":"${text}"}`)).toEqual(entries({ [text]: text }))
})

test.each<[string, Type.Type, string, RegExp]>([
  ["1e1000000000", Type.number, "1e1000000000", /exponent beyond/],
  ["100,000 arrays", Type.dynamic, `${"[".repeat(100_000)}${"]".repeat(100_000)}`, /256 levels/],
  ["100,000 open objects", Type.dynamic, '{"a":'.repeat(100_000), /256 levels/],
  ["a value without its type", Type.dynamic, '{"value":1}', /a type with a value/],
  ["a type that does not exist", Type.dynamic, '{"value":1,"type":"int"}', /not a Terraform type/],
  ["a type with more after it", Type.dynamic, '{"value":[],"type":["list","bool","bool"]}', /not a Terraform type/],
  ["a word for a number", Type.number, '"many"', /a number is required/]
])("%s is refused", (_, type, text, message) => {
  expect(() => ValueJson.decode(type, text)).toThrow(message)
})

test.each(["", "{", "[1,]", "01", ".5", "-", "1.", "e5", "1 2", '"hunter2', '"\\x"', `"${"a".repeat(300)}`, '{"a"}'])(
  "malformed text is refused without being quoted (%#)",
  (text) => expect(() => ValueJson.parse(text)).toThrow(new ValueError("it is not valid JSON"))
)

test("an attribute that the type lacks is an error, unless the state is an older schema's", () => {
  expect(() => ValueJson.decode(thing, '{"c":1}')).toThrow(expect.objectContaining({ path: ["c"] }))
  expect(ValueJson.decode(thing, '{"c":1}', { dropUnknownAttributes: true })).toEqual(entries({ a: null, b: null }))
})

test.each([unknown, Infinity])("what has no JSON form is refused with its path (%#)", (value) => {
  expect(() => ValueJson.encode(thing, entries({ b: [1, value] }))).toThrow(expect.objectContaining({ path: ["b", 1] }))
})

test("every known value survives a round trip", () => {
  fc.assert(
    fc.property(typed(false), ([type, value]) => {
      expect(ValueJson.decode(type, ValueJson.encode(type, value))).toEqual(value)
    }),
    seeded
  )
})

test("every type survives a round trip", () => {
  fc.assert(
    fc.property(types, (type) => {
      expect(TypeJson.decode(ValueJson.parse(TypeJson.encode(type)))).toEqual(type)
    }),
    seeded
  )
})
