/** What the commands and the harness do with a wrapper, as far as that needs no child. */
import { readdirSync } from "node:fs"
import { join } from "node:path"
import * as Schema from "effect/Schema"
import { Attribute, Block, Provider, ProviderConfig, Resource } from "plansafe"
import { Harness } from "plansafe/testing"
import { expect, test, vi } from "vitest"
import * as Docs from "../../src/cli/Docs.ts"
import * as internals from "../../src/cli/Internals.ts"
import * as DeclarationText from "../../src/cli/init/DeclarationText.ts"
import * as Declaration from "../../src/config/Declaration.ts"
import * as Wire from "../../src/model/schema/Wire.ts"
import * as Type from "../../src/model/value/Type.ts"
import * as Explain from "../../src/server/command/Explain.ts"
import * as Gates from "../../src/server/command/Gates.ts"
import { scratch } from "../support/Build.ts"

const config = ProviderConfig.make({ use_beta: Attribute.optional(Schema.Boolean) })
const gate = config.feature("beta", { enable: "use_beta", default: "closed" })
const till = Resource.make("till", {}, { create: () => ({}), read: () => ({}), delete: () => {} })
const wrapper = Provider.wrap("shop", {
  config,
  resources: [till],
  gated: [
    { gate, only: ["shop_store.rule.risk", "data.shop_coupon", "shop_till"] },
    { gate, allExcept: ["shop_store", "data.shop_coupon", "data.shop_store", "shop_shelf"] },
    { gate, allExcept: ["shop_store", "data.shop_coupon", "data.shop_store"] }
  ]
})

test("gates lists the child's types and paths, and as exceptions only the types that nothing gates as a whole", () => {
  using log = vi.spyOn(console, "log").mockImplementation(() => {})
  Gates.run(wrapper, {})
  expect(log.mock.calls.join().split("\n").slice(2)).toEqual([
    "  shop_store        rule.risk",
    "  data.shop_coupon  (the whole type)",
    "  every type except:",
    "    shop_store",
    "    data.shop_store",
    "    shop_till"
  ])
  expect(Gates.list(wrapper)[0]?.allExcept?.[1]).toEqual({ mode: "data", type: "shop_store" })
  expect(Gates.list(Provider.wrap("shop", { config }))[0]).not.toHaveProperty("allExcept")
})

test("explain, docs and the harness refuse what a wrapper cannot do", async () => {
  const refuse = (problem: string): never => {
    throw new Error(problem)
  }
  await expect(Explain.run(wrapper, { set: ["ignore_validation=a"] }, refuse)).rejects.toThrow(
    "has no ignore_validation"
  )
  await expect(Harness.open(wrapper)).rejects.toThrow("the harness does not launch the released provider")
  const out = scratch()
  await expect(Docs.update({ provider: wrapper, internals }, join(out, "p.ts"), { out })).rejects.toThrow("own pages")
  expect(readdirSync(out)).toEqual([])
})

const block = (attributes: Record<string, Wire.Attribute>, blocks: Record<string, Wire.NestedBlock> = {}) => ({
  attributes: new Map(Object.entries(attributes)),
  blocks: new Map(Object.entries(blocks))
})

const declared = (child: Wire.Block): Wire.Block => {
  const fields = new Function("Schema", "Attribute", "Block", `return ${DeclarationText.write(child).code}`)
  return Declaration.wire(ProviderConfig.make(fields(Schema, Attribute, Block)).declaration)
}

test("init declares every kind of setting with the child's type, and its descriptions stay text", () => {
  const description = `"}) + \`\${1}\` */ \\ $& \n\u2028\u202e end`
  const inner = block({ key: { type: Type.string, required: true, sensitive: true } })
  const object = Wire.impliedType(inner)
  const child = block(
    {
      host: { type: Type.string, required: true, description },
      any: { type: Type.dynamic },
      deep: { type: Type.map(Type.set(Type.object([["pair", Type.tuple([Type.number, Type.list(Type.bool)])]]))) },
      login: { type: object, nested: { nesting: "single", attributes: inner.attributes } },
      logins: { type: Type.list(object), nested: { nesting: "list", attributes: inner.attributes } }
    },
    {
      ...Object.fromEntries(
        (["single", "group", "list", "set", "map"] as const).map((nesting) => [nesting, { nesting, block: inner }])
      ),
      features: {
        nesting: "list",
        maxItems: 1,
        block: block({}, { key: { nesting: "set", maxItems: 1, block: block({}) } })
      }
    }
  )
  const ours = declared(child)
  expect(Wire.impliedType(ours)).toEqual(Wire.impliedType(child))
  expect(ours.attributes.get("host")).toMatchObject({
    description: expect.stringContaining(description),
    optional: true
  })
  expect(ours.blocks.get("list")?.block.attributes.get("key")).toMatchObject({ sensitive: true, required: true })
  expect(DeclarationText.write(child).code).not.toMatch(/[\u2028\u202e]/)
})

test("init leaves out a setting that cannot be declared", () => {
  const text = { type: Type.string }
  const child = block(
    { "a: 1, b": text, ignore_validation: text, odd: { type: Type.object([["__proto__", Type.string]]) }, host: text },
    { mixed: { nesting: "list", block: block({ value: { type: Type.dynamic } }) } }
  )
  expect(DeclarationText.write(child).leftOut).toEqual(["a: 1, b", "ignore_validation", "odd", "mixed"])
  expect([...declared(child).attributes.keys()]).toEqual(["host"])
})
