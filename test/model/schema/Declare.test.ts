import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, Block, type Fields, Provider, ProviderConfig } from "plansafe"
import { expect, test } from "vitest"
import { type BlockJson, toBlock } from "../../../scripts/conformance/SchemaJson.ts"
import * as Declare from "../../support/Declare.ts"
import * as Memory from "../../support/Memory.ts"
import { schemasOf } from "../../support/Schemas.ts"
import { withShared } from "../../support/Shared.ts"

import { lowered, plain, released } from "./Lowered.ts"

test("every type, mode, nesting and bound reaches the wire", () => {
  const types = [
    "string",
    "number",
    "bool",
    "dynamic",
    ["list", "bool"],
    ["map", ["set", "number"]],
    ["object", { A: ["set", "string"] }],
    ["tuple", ["string", ["set", "bool"]]]
  ]
  const modes = [
    { required: true },
    { optional: true, sensitive: true },
    { computed: true },
    { optional: true, computed: true }
  ]
  const attributes = { a: { type: "string", required: true }, b: { type: "number", computed: true } }
  const named = <A>(prefix: string, all: ReadonlyArray<A>) =>
    Object.fromEntries(all.map((one, index) => [prefix + index, one]))
  const holders = [
    ...types.map((type) => ({ type })),
    ...(["single", "list", "set", "map"] as const).map((nesting_mode) => ({
      nested_type: { nesting_mode, attributes }
    }))
  ]
  const blocks = [
    ...(["single", "group", "list", "set", "map"] as const).map((nesting_mode) => ({ nesting_mode })),
    ...(["single", "list", "set"] as const).map((nesting_mode) => ({ nesting_mode, min_items: 1, max_items: 1 })),
    ...(["list", "set"] as const).flatMap((nesting_mode) => [
      { nesting_mode, max_items: 1 },
      { nesting_mode, min_items: 2, max_items: 5 }
    ])
  ]
  const json: BlockJson = {
    attributes: {
      ...named(
        "a",
        holders.flatMap((holder) => modes.map((mode) => ({ ...holder, ...mode })))
      ),
      secret: { type: "string", optional: true, write_only: true }
    },
    block_types: named(
      "b",
      blocks.map((one) => ({ ...one, block: { attributes } }))
    )
  }
  expect(plain(lowered(json))).toEqual(plain(toBlock(json)))
})

test("a tuple with a set in it resolves as a setting", async () => {
  const pair = Attribute.required(Attribute.tuple([Schema.String, Attribute.set(Schema.Number)]))
  const { values } = await Effect.runPromise(ProviderConfig.make({ pair }).configure({ pair: ["a", [1, 2]] }))
  expect(await Effect.runPromise(values("pair"))).toEqual({ pair: ["a", [1, 2]] })
})

withShared("released schemas", (shared) => {
  test.each(["aws", "helm", "azuread", "kubernetes", "postgresql"])(
    "the %s provider block is served as released",
    async (name) => {
      const { block } = released(shared, `blocks/${name}.json`).provider
      const [served] = await schemasOf(Provider.make(name, { config: ProviderConfig.make(Declare.fields(block)) }))
      expect(served?.attributes.size).toBeGreaterThan(5)
      expect(plain(served)).toEqual(plain(toBlock(block)))
    }
  )
})

test("a type that repeats one declaration a billion times is declared without being unfolded, and is still checked", () => {
  const doubled = (leaf: Fields[string]) =>
    Array.from({ length: 30 }).reduce((inner: Fields[string]) => Block.list({ and: inner, or: inner }), leaf)
  const declare = (leaf: Fields[string]) =>
    Provider.make("lab", { resources: [Memory.resource("acl", { rule: doubled(leaf) }).resource] })
  expect(declare(Attribute.optional(Schema.String)).name).toBe("lab")
  expect(() => declare(Attribute.optional(Schema.Boolean, { compare: "json" }))).toThrow("does nothing")
})
