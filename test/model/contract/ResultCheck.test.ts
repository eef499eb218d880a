import * as fc from "fast-check"
import { expect, test } from "vitest"
import type { BlockJson } from "../../../scripts/conformance/SchemaJson.ts"
import { checkKnown, checkResult } from "../../../src/model/contract/ResultCheck.ts"
import * as SetCounterparts from "../../../src/model/contract/SetCounterparts.ts"
import * as Wire from "../../../src/model/schema/Wire.ts"
import * as Type from "../../../src/model/value/Type.ts"
import { Dynamic, type Refinements, Unknown, unknown, type Value } from "../../../src/model/value/Value.ts"
import { attribute, blocks, computed, nested, o, paths, text, toBlock } from "./Blocks.ts"

const attributes = { a: text, c: computed }
const x = o({ a: "x" })
const y = o({ a: "y" })
const of = (type: unknown) => attribute({ type, computed: true })
const open = (refinements: Refinements) => new Unknown(refinements)
const check = (schema: BlockJson, planned: Value, result: Value) =>
  checkResult(toBlock(schema), o({ v: planned }), o({ v: result }))

// The recorded verdicts, which test/conformance.test.ts runs, hold the plainer cases.
test.each<[string, BlockJson, planned: Value, result: Value, errors: Array<string>]>([
  ["an unknown may stay unknown in a final plan", of("string"), open({ prefix: "a" }), unknown, []],
  ["a known value may not become unknown", of("string"), "a", unknown, ["v"]],
  ["not null is a promise", of("string"), open({ isNull: false }), null, ["v"]],
  ["so is null", of("string"), open({ isNull: true }), "a", ["v"]],
  ["so is a least length", of(["map", "string"]), open({ minLength: 1 }), o({}), ["v"]],
  ["a set with unknowns may yet shrink", of(["set", "string"]), open({ maxLength: 1 }), ["a", unknown], []],
  ["a path leads into a map", of(["map", ["list", "number"]]), o({ k: [1, 2] }), o({ k: [1, 3] }), ['v["k"][1]']],
  ["each lost element is a violation", of(["list", "number"]), [1, 2, 3], [1], ["v", "v"]],
  [
    "the elements of a dynamic list keep their type",
    of(["list", "dynamic"]),
    [new Dynamic(Type.string, unknown)],
    [new Dynamic(Type.number, 1)],
    ["v"]
  ],
  ["a set of blocks may be reordered", blocks("set", { attributes }), [o({ a: "x", c: unknown }), y], [y, x], []],
  ["a set element may not appear", blocks("set", { attributes }), [x, o({ a: "x", c: unknown })], [x, y], ["v"]],
  [
    "a secret that is in neither value hides nothing",
    attribute(nested("list", { a: { ...text, sensitive: true } })),
    [unknown, unknown],
    [],
    ["v", "v"]
  ],
  ["a map of blocks keeps its size", blocks("map", { attributes }), o({ k: x }), o({ k: y, j: x }), ["v"]],
  [
    "a path stops outside a secret",
    attribute(nested("map", { a: { ...text, sensitive: true } })),
    o({ k: x }),
    o({ k: y }),
    ["v"]
  ]
])("%s", (_, schema, planned, result, errors) => {
  expect(paths(check(schema, planned, result))).toEqual(errors)
})

test("every unknown in a state is named", () => {
  const block = toBlock(blocks("map", { attributes }))
  expect(paths(checkKnown(block, o({ v: o({ k: o({ a: "x", c: unknown }), j: unknown }) })))).toEqual([
    'v["k"].c',
    'v["j"]'
  ])
  expect(checkKnown(block, o({ v: o({ k: x }) }))).toEqual([])
})

const element = toBlock({
  attributes: { a: text, s: { type: ["set", "string"], optional: true }, d: { type: "dynamic", optional: true } },
  block_types: { m: { nesting_mode: "map", block: { attributes } }, l: { nesting_mode: "list", block: { attributes } } }
})
const elementType = Wire.impliedType(element)
const fits = (planned: Value, result: Value) => checkResult(element, planned, result).length === 0

test("the index finds the same counterparts as trying every pair", () => {
  const leaf = fc.constantFrom<Value>("x", "x", "xy", null, unknown, open({ prefix: "x" }))
  const member = fc
    .record({
      a: leaf,
      s: fc.oneof(fc.constant(unknown), fc.array(leaf, { maxLength: 1 })),
      d: fc.constantFrom<Value>(null, new Dynamic(Type.string, "x")),
      m: fc.constantFrom<Value>(null, o({ k: x }), o({ j: y })),
      l: fc.constantFrom<Value>(null, [x], [y])
    })
    .map(o)
  const set = fc.array(fc.oneof({ arbitrary: member, weight: 20 }, fc.constantFrom(null, unknown)), { maxLength: 8 })
  fc.assert(
    fc.property(set, set, (planned, results) => {
      expect(SetCounterparts.unmatched(elementType, planned, results, fits)).toEqual({
        planned: planned.filter((before) => !results.some((after) => fits(before, after))),
        results: results.filter((after) => !planned.some((before) => fits(before, after)))
      })
    }),
    { seed: 2, numRuns: 500 }
  )
})

test.each<[string, (n: number) => Value, (n: number) => Value, number]>([
  ["a known attribute", (n) => o({ a: `${n}`, s: unknown }), (n) => o({ a: `${n}`, s: [] }), 0],
  ["a prefix", (n) => o({ a: open({ prefix: `${n}-` }) }), (n) => o({ a: `${n}-x` }), 0],
  ["an inner set", (n) => o({ s: [unknown, `${n}`] }), (n) => o({ s: [`${n}`, "x"] }), 0],
  ["an inner block", (n) => o({ l: [o({ a: `${n}`, c: unknown })] }), (n) => o({ l: [o({ a: `${n}` })] }), 0],
  ["nothing", () => o({ a: unknown }), (n) => o({ a: `${n}` }), 0],
  ["an attribute that changed", (n) => o({ a: `${n}`, s: unknown }), (n) => o({ a: `other ${n}` }), 1000]
])("elements told apart by %s are tried about once each", (_, plan, result, lost) => {
  const numbers = Array.from({ length: 1000 }, (_, n) => n)
  let tries = 0
  const left = SetCounterparts.unmatched(
    elementType,
    numbers.map(plan),
    numbers.map(result).reverse(),
    (before, after) => {
      tries++
      return fits(before, after)
    }
  )
  expect(left.planned).toHaveLength(lost)
  expect(tries).toBeLessThan(2000)
})
