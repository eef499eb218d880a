/** Services that round numbers and add keys to maps, and the errors that name the option for each manner. */
import * as Schema from "effect/Schema"
import { Attribute, Block, type Fields } from "plansafe"
import { type Body, Harness, later, Scenario } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import { said, text } from "./Records.ts"
import { it, type Manner, service, shapes } from "./Shapes.ts"

const Tags = Schema.Record(Schema.String, Schema.String)
const rounds: Manner = (_, value) =>
  typeof value === "number" ? Math.fround(value) : Array.isArray(value) ? value.map((one) => rounds("", one)) : value
const addsKey: Manner = (name, value) => (name === "tags" ? { ...(value as object), "sys:owner": "x" } : value)

export const cases = (cli: string | undefined): void => {
  describe.each(cli ? shapes.filter(([name]) => /resource|set of blocks/.test(name)) : shapes)("in %s", (_, shape) => {
    const { declare, wrap, unwrap } = shape
    const step = (members: Body) => ({ resources: { [it]: wrap(members) } })
    const updates = { expect: { changes: { [it]: "update" as const } } }

    test("a number that comes back as a 32-bit float is no change, and another number is", async () => {
      const api = service(rounds)
      const fields = {
        rate: Attribute.optional(Schema.Number, { compare: Math.fround }),
        rates: Attribute.optional(Schema.Array(Schema.Number), { compare: (rate) => Math.fround(rate) })
      }
      const body = { rate: 0.001, rates: [0.1, 0.2] }
      const before = () => {
        api.held = wrap({ ...body, rate: 0.002 })
      }
      await Scenario.run(
        api.provider(declare(fields)),
        [
          { ...step(body), expect: { state: { [it]: wrap(body) } } },
          { ...step(body), before, ...updates, after: () => expect(unwrap(api.held ?? {}).rate).toBe(0.001) },
          step({ ...body, rate: later(Math.fround(0.001)) })
        ],
        { cli }
      )
    })

    test("an imported 32-bit float equals the configured number", () => {
      const rate = Attribute.optional(Schema.Number, { compare: Math.fround, replace: true })
      return Scenario.run(
        service(rounds, wrap({ rate: 0.001 })).provider(declare({ rate })),
        [{ ...step({ rate: 0.001 }), import: { [it]: "1" }, expect: { changes: { [it]: "import" } } }],
        { cli }
      )
    })

    test.each([
      ["every extra key", true, {}],
      ["the keys that a function picks", (key: string) => key.startsWith("sys:"), updates.expect.changes]
    ])("a map ignores %s, and still sees its own change", async (_, ignoreExtraKeys, changes) => {
      const api = service(addsKey)
      const console = (tags: Body) => () => {
        api.held = wrap({ tags })
      }
      const tagged = step({ tags: { a: "1" } })
      await Scenario.run(
        api.provider(declare({ tags: Attribute.optional(Tags, { ignoreExtraKeys }) })),
        [
          step({}),
          tagged,
          { ...tagged, before: console({ a: "2" }), ...updates },
          { ...tagged, before: console({ a: "1", b: "2" }), expect: { changes } }
        ],
        { cli }
      )
    })
  })

  if (cli) return
  const options = /`(unread|compare|ignoreExtraKeys|key|optionalComputed|volatile|refine)\b/g
  const number = Attribute.optional(Schema.Number)
  const secret = Attribute.optional(Schema.String, { sensitive: true })
  const list = Attribute.optional(Schema.Array(Schema.String))
  describe.each(shapes)("in %s, the error about a result names its cure", (_, { declare, wrap }) => {
    test.each<[string, Fields[string], unknown, unknown, string]>([
      ["a mask", text, "hunter22", "****", "`unread: true`"],
      ["a missing secret", secret, "hunter22", null, "`unread: true`"],
      ["a hashed secret", secret, "hunter22", "5f4dcc3b", "`unread: true`"],
      ["a 32-bit float", number, 0.001, Math.fround(0.001), "`compare: Math.fround`"],
      ["a rounded number", number, 1.234, 1.23, "`compare`"],
      ["another case", text, "Web", "web", '`compare: "ignore-case"`'],
      ["other JSON", text, '{"a":1,"b":2}', '{ "b": 2, "a": 1 }', '`compare: "json"`'],
      ["another case in a list", list, ["a", "B"], ["a", "b"], '`compare: "ignore-case"`'],
      ["an extra key", Attribute.optional(Tags), { a: "1" }, { a: "1", b: "2" }, "`ignoreExtraKeys"],
      ["another order", list, ["a", "b"], ["b", "a"], "`Attribute.set`"],
      ["a value for null", text, null, "x", "`optionalComputed`"]
    ])("for %s", async (_, value, sent, got, cure) => {
      const create = () => ({ id: "1", ...wrap({ value: got }) })
      await using harness = await Harness.open(service().provider(declare({ value }), { create }))
      const message = said(await harness.apply({ resources: { [it]: wrap({ value: sent }) } }))
      expect(message).toContain(cure)
      expect(message.match(options)?.filter((option) => !cure.startsWith(option)) ?? []).toEqual([])
    })

    test("for a computed value that changes", async () => {
      const etag = Attribute.computed(Schema.String)
      const reply = (etag: string) => () => ({ id: "1", ...wrap({ etag }) })
      const handlers = { create: reply("1"), read: reply("1"), update: reply("2") }
      await using harness = await Harness.open(service().provider({ ...declare({ etag }), text }, handlers))
      await harness.apply({ resources: { [it]: wrap({}) } })
      const message = said(await harness.apply({ resources: { [it]: { ...wrap({}), text: "t" } } }))
      expect([...new Set(message.match(options))]).toEqual(["`volatile"])
    })
  })

  test("blocks that come back in another order suggest a set or a key", async () => {
    const part = [{ text: "a" }, { text: "b" }]
    const create = () => ({ id: "1", part: part.toReversed().map((one, at) => ({ ...one, id: `${at}` })) })
    const fields = { part: Block.list({ text, id: Attribute.computed(Schema.String) }) }
    await using harness = await Harness.open(service().provider(fields, { create }))
    expect(said(await harness.apply({ resources: { [it]: { part } } }))).toMatch(/`Block\.set`.*`key`/)
  })
}
