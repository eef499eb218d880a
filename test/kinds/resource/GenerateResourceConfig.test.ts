import * as Schema from "effect/Schema"
import { Attribute, Block, Resource, Rule } from "plansafe"
import { expect, test } from "vitest"
import { generate } from "../../../src/kinds/resource/GenerateResourceConfig.ts"
import * as Plain from "../../../src/model/schema/Plain.ts"

const handlers = { create: () => ({}), read: () => ({}), update: () => {}, delete: () => {} }
const [optional, either] = [Attribute.optional(Schema.String), Attribute.optionalComputed(Schema.String)]
const usual = Attribute.optional(Schema.String, { default: "usual" })
const pair = { rules: [Rule.conflicts(["a", "b"])] }

test.each([
  [
    "what only the service sets, and SDKv2's id",
    { id: either, at: Attribute.computed(Schema.String), a: optional },
    {},
    { id: "1", at: "x", a: "a" },
    { a: "a" }
  ],
  [
    "a default",
    { a: Attribute.optional(Schema.String, { default: "a" }), b: Attribute.optional(Schema.String, { default: "a" }) },
    {},
    { a: "a", b: "b" },
    { b: "b" }
  ],
  [
    "no default that another attribute needs",
    { a: optional, b: usual, c: optional, d: usual },
    { rules: [Rule.requiredWith("a", ["b"]), Rule.requiredWith("c", ["d"])] },
    { a: "a", b: "usual", d: "usual" },
    { a: "a", b: "usual" }
  ],
  [
    "all but one of the defaults of which one must be set",
    { a: optional, b: usual, c: usual },
    { rules: [Rule.atLeastOne(["a", "b", "c"])] },
    { b: "usual", c: "usual" },
    { b: "usual" }
  ],
  [
    "the second of two alternatives",
    { a: either, b: either },
    { rules: [Rule.exactlyOne(["a", "b"])] },
    { a: "a", b: "b" },
    { a: "a" }
  ],
  ["the computed one of two that conflict", { a: either, b: optional }, pair, { a: "a", b: "b" }, { b: "b" }],
  [
    "the same in a block",
    { in: Block.list({ a: either, b: either }, { rules: [Rule.each(Rule.conflicts(["a", "b"]))] }) },
    {},
    { in: [{ a: "a", b: "b" }] },
    { in: [{ a: "a" }] }
  ],
  [
    "a computed value whose companion is unset",
    { a: either, b: optional },
    { rules: [Rule.requiredWith("a", ["b"])] },
    { a: "a" },
    {}
  ],
  [
    "a computed value that could not be written",
    {
      a: Attribute.optionalComputed(Schema.Literals(["x"])),
      b: Attribute.optionalComputed(Schema.String, { deprecated: "No." })
    },
    {},
    { a: "y", b: "b" },
    {}
  ],
  ["the library's own", { a: optional }, {}, { a: "a", ignore_validation: ["a"], timeouts: { read: "1s" } }, { a: "a" }]
])("generated configuration leaves out %s", (_, fields, options, state, expected) => {
  const { definition } = Resource.make("thing", fields, { ...handlers, ...options })
  const value = (plain: object) => Plain.fromPlain(definition.root.shape, plain, { problems: [] })
  expect(generate(definition, value(state))).toEqual(value(expected))
})

test.each([
  [{ a: Attribute.required(Schema.String, { sensitive: true }) }, ["a"], "a is secret, unread or gated"],
  [
    { a: Attribute.required(Attribute.set(Schema.String)) },
    ["a"],
    "it must be a string, a number, a boolean or a list"
  ],
  [{ in: Block.list({ a: optional }) }, { attributes: { a: "in.a" } }, "is in a repeated block"],
  [{ a: optional }, { attributes: { kind: { value: "Thing" } } }, "needs at least one of its attributes"]
])("an identity that the CLI could not keep is refused: %#", (fields, identity, why) => {
  expect(() => Resource.make("thing", fields, { ...handlers, identity })).toThrow(why)
})
