import * as Schema from "effect/Schema"
import { Attribute } from "plansafe"
import { type Body, Harness, later, Scenario } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import { said, text } from "./Records.ts"
import { it, service } from "./Shapes.ts"

const choice = Attribute.oneOf({
  http: Attribute.optional(Attribute.object({ url: Attribute.required(Schema.String) })),
  ping: Attribute.optional(Attribute.object({ host: text })),
  idle: Attribute.optional(Attribute.object({ note: text })),
  port: Attribute.optional(Schema.Int)
})

describe.each([
  ["an attribute", Attribute.optional(choice), (one: Body): unknown => one],
  ["a list", Attribute.optional(Attribute.list(choice)), (one: Body): unknown => [one]],
  ["a set", Attribute.optional(Attribute.set(choice)), (one: Body): unknown => [one]]
])("one of several shapes in %s", (_, check, wrap) => {
  const step = (one: Body) => ({ resources: { [it]: { check: wrap(one) } } })
  const open = () => service((_, value) => value ?? undefined)

  test.each<[Body, string]>([
    [{}, "needs exactly one of http, ping, idle or port, and has none"],
    [{ ping: {}, port: 1 }, "and has ping and port"],
    [{ port: later(null) }, "and has none"]
  ])("%j is refused before any request", async (one, message) => {
    const api = open()
    await using harness = await Harness.open(api.provider({ check }))
    expect([said(await harness.apply(step(one))), api.calls]).toEqual([expect.stringContaining(message), []])
  })

  test("changes its shape, is imported, and drifts even between shapes that hold nothing", () => {
    const api = open()
    const before = () => {
      api.held = { check: wrap({ idle: {} }) }
    }
    return Scenario.run(api.provider({ check }), [
      step({ http: { url: "u" }, port: later(null) }),
      { ...step({ ping: {} }), verifyImport: { [it]: "1" } },
      {
        ...step({ ping: {} }),
        before,
        expect: { changes: { [it]: "update" } },
        after: () => expect(api.held).toMatchObject({ check: wrap({ ping: {}, idle: null }) })
      }
    ])
  })
})

test("a shape that is required, computed or has a default is refused", () => {
  for (const port of [
    Attribute.required(Schema.Int),
    Attribute.computed(Schema.Int),
    Attribute.optional(Schema.Int, { default: 1 })
  ])
    expect(() => Attribute.oneOf({ port })).toThrow("port is one of several shapes")
})
