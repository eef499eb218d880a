import { expect, test } from "vitest"
import type { BlockJson } from "../../../scripts/conformance/SchemaJson.ts"
import { checkPlan } from "../../../src/model/contract/PlanCheck.ts"
import { Unknown, unknown, type Value } from "../../../src/model/value/Value.ts"
import { attribute, blocks, computed, nested, o, paths, text, toBlock } from "./Blocks.ts"

const attributes = { a: text, c: computed }
const x = o({ a: "x" })
const y = o({ a: "y" })
const writeOnly = { ...text, write_only: true }

const check = (schema: BlockJson, prior: Value, config: Value, planned: Value) =>
  checkPlan(toBlock(schema), o({ v: prior }), o({ v: config }), o({ v: planned }))

// The recorded verdicts, which test/conformance.test.ts runs, hold the plainer cases.
test.each<[string, BlockJson, prior: Value, config: Value, planned: Value, errors: Array<string>]>([
  [
    "a block's attribute may keep its prior value",
    blocks("map", { attributes }),
    o({ k: y }),
    o({ k: x }),
    o({ k: y }),
    []
  ],
  ["but not another block's", blocks("list", { attributes }), [x, y], [x, x], [y, x], ["v[0].a"]],
  ["a renamed block is refused twice", blocks("map", { attributes }), null, o({ k: x }), o({ j: x }), ['v["j"]', "v"]],
  ["a renamed map element too", attribute(nested("map", attributes)), null, o({ k: x }), o({ j: x }), ["v", "v"]],
  ["a group is never null", blocks("group", { attributes }), null, o({}), null, ["v"]],
  ["an absent block is not invented", blocks("single", { attributes }), x, null, x, ["v"]],
  ["a null element stays null", attribute(nested("list", attributes)), null, [null], [x], ["v[0].a"]],
  [
    "refinements do not count inside a value",
    attribute({ ...text, type: ["set", "string"] }),
    null,
    [new Unknown({ prefix: "a" }), "x"],
    ["x", unknown],
    []
  ],
  [
    "an unknown of one length is a list of that length",
    attribute(nested("list", attributes)),
    null,
    unknown,
    new Unknown({ isNull: false, minLength: 2, maxLength: 2 }),
    ["v"]
  ],
  ["an unknown may lose its refinements", attribute(text), null, new Unknown({ prefix: "a" }), unknown, []],
  [
    "a computed attribute is free inside an unknown object",
    attribute(nested("single", attributes)),
    null,
    unknown,
    o({ a: unknown, c: "x" }),
    []
  ],
  [
    "set elements with unknowns may turn out to be fewer",
    attribute(nested("set", attributes)),
    null,
    [x],
    [o({ a: "x", c: unknown }), o({ a: "y", c: unknown })],
    []
  ],
  ["a nested write-only value is dropped", blocks("list", { attributes: { a: writeOnly } }), null, [x], [o({})], []],
  ["and never kept", blocks("list", { attributes: { a: writeOnly } }), null, [x], [x], ["v[0].a"]]
])("%s", (_, schema, prior, config, planned, errors) => {
  expect(paths(check(schema, prior, config, planned))).toEqual(errors)
})

test("the plan of a delete is null", () => {
  const block = toBlock({ attributes })
  expect(checkPlan(block, x, null, null)).toEqual([])
  expect(paths(checkPlan(block, x, null, x))).toEqual([""])
})

test("a violation holds both values, and its reason quotes neither", () => {
  expect(check(attribute(text), null, "one", "two")).toEqual([
    {
      path: ["v"],
      reason: "is planned with another value than is configured",
      expected: "one",
      actual: "two",
      sensitive: false
    }
  ])
})

const secret = { ...text, sensitive: true }

test.each<[string, BlockJson, Value, Value, boolean]>([
  ["the attribute", attribute(secret), "x", "y", true],
  ["a write-only attribute", attribute(writeOnly), "x", "x", true],
  ["a parent", attribute({ ...nested("list", attributes), sensitive: true }), [x], [y], true],
  ["something inside an attribute", attribute(nested("list", { a: secret })), [x], [], true],
  ["something inside a block", blocks("list", blocks("single", { attributes: { a: writeOnly } })), [o({})], [], true],
  ["a sibling alone", blocks("map", { attributes: { a: text, s: secret } }), o({ s: x }), o({ s: y }), false]
])("a secret in %s decides whether a violation is sensitive", (_, schema, config, planned, sensitive) => {
  expect(check(schema, null, config, planned)).toMatchObject([{ sensitive }])
})
