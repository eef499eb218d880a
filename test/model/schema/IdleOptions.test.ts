import * as Schema from "effect/Schema"
import { Attribute, Block, DataSource, type Fields, ProviderConfig } from "plansafe"
import { expect, test } from "vitest"
import * as Memory from "../../support/Memory.ts"

const { optional, computed } = Attribute
const Tags = Schema.Record(Schema.String, Schema.String)
const resource = (fields: Fields) => Memory.resource("disk", fields)
const data = (fields: Fields) => DataSource.make("disk", fields as never, { read: () => null } as never)
const settings = (fields: Fields) => ProviderConfig.make(fields as never)

test.each<[string, () => unknown]>([
  ["unread", () => data({ a: optional(Schema.String, { unread: true }) })],
  ["unread", () => data({ a: Block.list({ b: computed(Schema.String, { unread: true }) }) })],
  ["unread", () => settings({ a: optional(Schema.String, { unread: true }) })],
  ["unread", () => optional(Schema.String, { unread: true, writeOnly: true })],
  ["implied", () => optional(Schema.String, { implied: "a", default: "a" })],
  ["implied", () => computed(Schema.String, { implied: "a" })],
  ["implied", () => settings({ a: optional(Schema.String, { implied: "a" }) })],
  ["compare", () => computed(Schema.String, { unread: true, compare: "json" })],
  ["ignoreExtraKeys", () => optional(Schema.String, { ignoreExtraKeys: true })],
  ["ignoreExtraKeys", () => optional(Tags, { ignoreExtraKeys: true, unread: true })],
  ["ignoreExtraKeys", () => settings({ a: optional(Tags, { ignoreExtraKeys: true }) })]
])("%s is refused where it can do nothing (%#)", (option, declare) => {
  expect(declare).toThrow(
    expect.objectContaining({ name: "DeclarationError", message: expect.stringContaining(option) })
  )
})

test.each<[string, (fields: Fields) => unknown, Fields[string]]>([
  ["compare", resource, optional(Schema.Boolean, { compare: (text) => text })],
  ["compare", resource, optional(Schema.Number, { compare: "ignore-case" })],
  ["compare", resource, optional(Schema.Array(Schema.Int), { compare: "json" })],
  ["compare", resource, optional(Schema.String, { compare: "json", writeOnly: true })],
  ["volatile", resource, optional(Schema.String, { volatile: false })],
  ["refine.prefix", resource, computed(Schema.Int, { refine: { prefix: "a" } })],
  ["refine.minLength", resource, computed(Schema.String, { refine: { minLength: 1 } })],
  ["replace", resource, computed(Attribute.object({ b: optional(Schema.String, { replace: true }) }))],
  ["replace", data, optional(Schema.String, { replace: true })],
  ["volatile", data, computed(Schema.String, { volatile: true })],
  ["refine", data, computed(Schema.String, { refine: { isNull: false } })],
  ["separator", settings, optional(Schema.String, { env: "A", separator: ":" })]
])("%s is refused, by its path, where it does nothing (%#)", (option, declare, a) => {
  expect(() => declare({ part: Block.single({ a }) })).toThrow(
    new RegExp(`option ${option} of part\\.a\\b.* does nothing`)
  )
})

test("an option that has an effect is accepted", () => {
  const fields = {
    a: optional(Schema.Array(Schema.Number), { compare: Math.fround }),
    b: optional(Schema.NumberFromString, { compare: (text) => text.trim() }),
    c: optional(Schema.Unknown, { compare: "ignore-case" }),
    d: computed(Tags, { refine: { minLength: 1 }, volatile: false })
  }
  expect(() => resource(fields)).not.toThrow()
})
