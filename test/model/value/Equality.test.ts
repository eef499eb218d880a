import * as fc from "fast-check"
import { expect, test } from "vitest"
import * as Equality from "../../../src/model/value/Equality.ts"
import * as Type from "../../../src/model/value/Type.ts"
import { Dynamic, isArray, isEntries, Unknown, unknown, type Value } from "../../../src/model/value/Value.ts"
import { entries, num, seeded, typed, types, valueFor } from "./Arbitraries.ts"

const strings = Type.set(Type.string)
const texts = Type.list(Type.string)

test.each<[string, Type.Type, Value, Value, boolean]>([
  ["a set has no order", strings, ["a", "b"], ["b", "a"], true],
  ["a list has one", texts, ["a", "b"], ["b", "a"], false],
  ["a set counts its unknowns", strings, [unknown, unknown, "a"], [unknown, "a", "a"], false],
  ["empty is not null", texts, [], null, false],
  ["strings do not run together", Type.set(texts), [["a", "b"], []], [[], ['a1"b']], false],
  ["a null element is not a missing one", Type.map(Type.string), entries({ a: null }), entries({ b: null }), false],
  ["a missing attribute is null", Type.object([["a", Type.string]]), entries({ a: null }), entries({}), true],
  ["numbers are exact", Type.number, num("9007199254740993"), 9007199254740992, false],
  ["zero has no sign", Type.number, 0, -0, true],
  ["refinements count", Type.string, new Unknown({ prefix: "a" }), unknown, false],
  ["refinements that say nothing do not", strings, new Unknown({ minLength: 0 }), unknown, true],
  ["a typed null is not an untyped one", Type.dynamic, new Dynamic(Type.string, null), null, false],
  ["a dynamic list is not a set", Type.dynamic, new Dynamic(texts, ["a"]), new Dynamic(strings, ["a"]), false],
  ["a wrapper that repeats the type adds nothing", Type.string, new Dynamic(Type.string, "a"), "a", true]
])("%s", (_, type, a, b, same) => {
  expect(Equality.equals(type, a, b)).toBe(same)
  expect(Equality.equals(type, b, a)).toBe(same)
  expect(Equality.key(type, a) === Equality.key(type, b)).toBe(same)
})

const reordered = (type: Type.Type, value: Value): Value => {
  if (value instanceof Dynamic) return new Dynamic(value.type, reordered(value.type, value.value))
  const member = (inner: Value, key: string | number) => reordered(Type.member(type, key), inner)
  if (isEntries(value)) return new Map([...value].reverse().map(([key, inner]) => [key, member(inner, key)]))
  if (!isArray(value)) return value
  return type.kind === "set" ? value.map(member).reverse() : value.map(member)
}

test("the order of sets and keys never counts", () => {
  fc.assert(
    fc.property(typed(true), ([type, value]) => {
      expect(Equality.equals(type, value, reordered(type, value))).toBe(true)
      expect(Equality.key(type, reordered(type, value))).toBe(Equality.key(type, value))
    }),
    seeded
  )
})

test("two values share a key exactly when they are equal", () => {
  const pairs = types.chain((type) => fc.tuple(fc.constant(type), valueFor(type, true), valueFor(type, true)))
  fc.assert(
    fc.property(
      pairs,
      ([type, a, b]) => Equality.equals(type, a, b) === (Equality.key(type, a) === Equality.key(type, b))
    ),
    seeded
  )
})

test("a set drops known repeats and keeps whatever holds an unknown", () => {
  expect(Equality.distinct(texts, [["a"], [unknown], ["a"], null, [unknown], null])).toEqual([
    ["a"],
    [unknown],
    null,
    [unknown]
  ])
})
