import * as fc from "fast-check"
import { expect, test } from "vitest"
import * as Equality from "../../../../src/model/value/Equality.ts"
import * as MsgPack from "../../../../src/model/value/msgpack/MsgPack.ts"
import * as Type from "../../../../src/model/value/Type.ts"
import { Dynamic, type Refinements, Unknown, unknown, type Value } from "../../../../src/model/value/Value.ts"
import { ValueError } from "../../../../src/model/value/ValueError.ts"
import { entries, num, seeded, typed, types } from "../Arbitraries.ts"

const decode = (type: Type.Type, hex: string) => MsgPack.decode(type, Buffer.from(hex, "hex"))
const encode = (type: Type.Type, value: Value) => Buffer.from(MsgPack.encode(type, value)).toString("hex")
const str32 = (text: string) => `db${text.length.toString(16).padStart(8, "0")}${Buffer.from(text).toString("hex")}`
const texts = Type.list(Type.string)
const pair = Type.object(Object.entries({ a: Type.string, b: texts }))
const refined = (refinements: Refinements) => new Unknown(refinements)

test.each<[string, Type.Type, Value, string]>([
  ["a leading BOM is data", Type.string, "\ufeffa", "a4efbbbf61"],
  ["__proto__ is a key", Type.map(Type.bool), new Map([["__proto__", true]]), "81a95f5f70726f746f5f5fc3"],
  ["the least int64 is an integer", Type.number, num("-9223372036854775808"), "d38000000000000000"],
  ["-129 takes two bytes", Type.number, -129, "d1ff7f"],
  ["a half is a float", Type.number, 0.5, "cb3fe0000000000000"],
  ["a tenth is text", Type.number, 0.1, "a3302e31"],
  ["a typed null keeps its type", Type.dynamic, new Dynamic(Type.bool, null), "92c40622626f6f6c22c0"],
  ["a prefix is kept", Type.string, refined({ isNull: false, prefix: "id-" }), "d70c8201c202a369642d"],
  ["an exclusive bound is kept", Type.number, refined({ max: { value: 5, inclusive: false } }), "c7050c81049205c2"],
  ["a length of zero is a bound", texts, refined({ maxLength: 0 }), "c7030c810600"]
])("%s", (_, type, value, hex) => {
  expect(encode(type, value)).toBe(hex)
  expect(decode(type, hex)).toEqual(value)
})

test.each<[string, Type.Type, string, Value]>([
  ["any extension is unknown", Type.string, "d5630102", unknown],
  ["a refinement of a later CLI is skipped", Type.string, "c70a0c826392a16181a0c001c2", refined({ isNull: false })],
  ["a string is normalised", Type.string, "a365cc81", "é"],
  ["a set loses its repeats", Type.set(Type.number), "9301a131cb3ff0000000000000", [1]],
  ["a uint64 is exact", Type.number, "cfffffffffffffffff", num("18446744073709551615")],
  ["a float32 is a number", Type.number, "ca3fc00000", 1.5],
  ["a float has no negative zero", Type.number, "cb8000000000000000", 0],
  ["attributes come in any order", pair, "82a16290a161c0", entries({ a: null, b: [] })]
])("reading: %s", (_, type, hex, value) => {
  expect(decode(type, hex)).toEqual(value)
})

test.each<[Type.Type, Refinements]>([
  [Type.number, { prefix: "a" }],
  [Type.dynamic, { isNull: false }],
  [Type.string, { prefix: "a".repeat(1024) }]
])("refinements that the CLI would refuse are left out (%#)", (type, refinements) => {
  expect(encode(type, refined(refinements))).toBe("d40000")
})

const deepType = `${'["list",'.repeat(100_000)}"string"${"]".repeat(100_000)}`

test.each<[string, Type.Type, string, RegExp]>([
  ["no bytes", Type.string, "", /ends before/],
  ["a string longer than its message", Type.string, "dbffffffff61", /ends before/],
  ["a list longer than its message", texts, "ddffffffffc0", /ends before/],
  ["a map longer than its message", Type.map(Type.bool), "dfffffffffa0c0", /ends before/],
  ["an extension longer than its message", Type.string, "c9ffffffff0c", /ends before/],
  ["bytes after the value", Type.bool, "c3c3", /goes on after/],
  ["1e1000000000", Type.number, str32("1e1000000000"), /exponent beyond/],
  ["NaN", Type.number, "cb7ff8000000000000", /NaN/],
  ["a type of 100,000 levels", Type.dynamic, `92${str32(deepType)}c0`, /256 levels/],
  [
    "a value of 100,000 levels",
    Type.dynamic,
    `${`92${str32('["list","dynamic"]')}91`.repeat(100_000)}c0`,
    /256 levels/
  ],
  ["100,000 wrappers", Type.dynamic, `${`92${str32('"dynamic"')}`.repeat(100_000)}c0`, /a type with a value/],
  ["a type that is not JSON", Type.dynamic, "92a17bc0", /not valid JSON/],
  ["an attribute given twice for another", pair, "82a161c0a161c0", /2 attributes/],
  ["a short tuple", Type.tuple([Type.bool, Type.bool]), "91c3", /tuple of 2/]
])("%s is refused", (_, type, hex, message) => {
  expect(() => decode(type, hex)).toThrow(ValueError)
  expect(() => decode(type, hex)).toThrow(message)
})

test("an error says where, in both directions", () => {
  const error = expect.objectContaining({ message: "a string is required", path: ["b", 1] })
  expect(() => decode(pair, "82a161c0a16292a001")).toThrow(error)
  expect(() => encode(pair, entries({ b: ["", 1] }))).toThrow(error)
})

test("a value of 100,000 levels is not written", () => {
  let value: Value = null
  for (let level = 0; level < 100_000; level++) value = new Dynamic(Type.list(Type.dynamic), [value])
  expect(() => encode(Type.dynamic, value)).toThrow(/256 levels/)
})

test.each([15, 16, 255, 256, 65_535, 65_536])("a length of %d survives", (length) => {
  const value = entries({ a: "x".repeat(length), b: Array(length).fill("") })
  expect(Equality.equals(pair, decode(pair, encode(pair, value)), value)).toBe(true)
})

test("every value survives a round trip, and no part of its bytes passes for a value", () => {
  fc.assert(
    fc.property(typed(true), fc.nat(), ([type, value], cut) => {
      const bytes = MsgPack.encode(type, value)
      expect(MsgPack.decode(type, bytes)).toEqual(value)
      expect(() => MsgPack.decode(type, bytes.subarray(0, cut % bytes.length))).toThrow(ValueError)
    }),
    seeded
  )
})

test("damaged bytes give a ValueError or a value that can be written", () => {
  fc.assert(
    fc.property(typed(true), types, fc.nat(), fc.nat(255), ([type, value], other, at, byte) => {
      const bytes = MsgPack.encode(type, value)
      bytes[at % bytes.length] = byte
      for (const as of [type, other]) {
        let read: Value
        try {
          read = MsgPack.decode(as, bytes)
        } catch (error) {
          expect(error).toBeInstanceOf(ValueError)
          continue
        }
        expect(MsgPack.encode(as, read).length).toBeGreaterThan(0)
      }
    }),
    seeded
  )
})
