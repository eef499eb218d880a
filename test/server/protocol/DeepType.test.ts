/** A type whose declarations hold one another, as those of a firewall's rules do. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, Block, DataSource, Provider } from "plansafe"
import { expect, test } from "vitest"
import * as Wire from "../../../src/model/schema/Wire.ts"
import * as Type from "../../../src/model/value/Type.ts"
import { launch } from "../../../src/provider/Launch.ts"
import { toSchema } from "../../../src/server/protocol/Convert.ts"
import * as Messages from "../../../src/server/protocol/Messages.ts"
import { protocols } from "../../../src/server/protocol/Protocol.ts"

const statement = (depth: number): Parameters<typeof Block.one>[0] => {
  const text = Attribute.optional(Schema.String)
  if (depth === 0) return { text }
  const inner = statement(depth - 1)
  return { text, all: Block.list(inner, { description: "Each." }), not: Block.one(inner, { description: "None." }) }
}

const described = (depth: number) => {
  const rule = DataSource.make("rule", statement(depth), { read: () => ({}) })
  const found = Effect.runSync(launch(Provider.make("deep", { dataSources: [rule] }))).dataSources.get("deep_rule")
  if (found === undefined) throw new Error("The type is not served.")
  return found
}

test("is declared and described without a visit to each of its billions of places", () => {
  const rule = described(40)
  expect(toSchema(rule).block?.blocks?.map(({ name }) => name)).toEqual(["all", "not"])
  expect(Type.hasDynamic(Wire.impliedType(rule.block))).toBe(false)
})

test.each(protocols)("has every place in the schema of protocol $version, each with its own options", (protocol) => {
  const expected = (depth: number): object => ({
    attributes: [{ name: "text", type: '"string"', optional: true }],
    ...(depth > 0 && {
      blocks: [
        { name: "all", nesting: 2, block: { ...expected(depth - 1), description: "Each." } },
        { name: "not", nesting: 2, maxItems: 1, block: { ...expected(depth - 1), description: "None." } }
      ]
    })
  })
  const schema = Messages.schema(protocol)
  expect(schema.decode(schema.encode(toSchema(described(4))))).toEqual({ version: 0, block: expected(4) })
})
