/** A gate that a list opens, and a gate with no second API. */
import * as Schema from "effect/Schema"
import * as fc from "fast-check"
import { Attribute, Provider, ProviderConfig, Resource } from "plansafe"
import { type Body, Harness, later } from "plansafe/testing"
import { expect, test } from "vitest"
import { decide } from "../../src/config/Decision.ts"
import * as Phases from "../../src/config/Phases.ts"
import * as Value from "../../src/model/value/Value.ts"
import { on } from "../config/Fixture.ts"

const config = ProviderConfig.make({
  preview_features: Attribute.optional(Schema.Array(Schema.String), { env: "SHOP_PREVIEW" }),
  stable_only: Attribute.optional(Schema.Boolean)
})
const options = { enable: "preview_features", disable: "stable_only", default: "closed" } as const
const [chat, coupons] = [config.feature("chat", options), config.feature("coupons", options)]

const open = async () => {
  const held: { store?: Body } = {}
  const handlers = {
    create: (input: Body) => {
      held.store = input
      return {}
    },
    read: () => held.store ?? null,
    update: (input: Body) => void Object.assign(held, { store: input }),
    delete: () => {}
  }
  const fields = {
    chat: Attribute.optional(Schema.Boolean, { gate: chat }),
    tier: Attribute.optional(Schema.String, { gate: coupons, gatedValues: ["trial"] })
  }
  const resources = [
    Resource.make("store", fields, handlers),
    Resource.make("coupon", {}, { ...handlers, gate: coupons })
  ]
  const harness = await Harness.open(Provider.make("shop", { config, resources }))
  const apply = async (provider: Body, body: Body, env = {}, address = "shop_store.it") => {
    const { diagnostics, planned } = await harness.apply({ provider, resources: { [address]: body }, env })
    const said = diagnostics.map(({ summary, detail }) => `${summary}: ${detail}`).join("\n")
    return { said, record: planned[address]?.provider_gates }
  }
  return { held, apply, [Symbol.asyncDispose]: harness.close }
}

test("a feature needs its name in the list, and its refusal speaks of no API", async () => {
  await using shop = await open()
  expect((await shop.apply({ preview_features: ["coupons"] }, { chat: true })).said).toBe(
    'chat needs chat features: The property chat is one of the chat features, and chat features are off: preview_features, from the provider block, does not name "chat". Remove the property, or add "chat" to preview_features in the provider block.'
  )
  for (const refused of [await shop.apply({}, { tier: "trial" }), await shop.apply({}, {}, {}, "shop_coupon.it")]) {
    expect(refused.said).toContain('add "coupons" to preview_features in the provider block (or SHOP_PREVIEW)')
    expect(refused.said).not.toContain("API")
  }
  expect((await shop.apply({ preview_features: ["chat"], stable_only: true }, { chat: true })).said).toContain(
    "stable_only is true"
  )
  expect((await shop.apply({ preview_features: [later("coupons")] }, { chat: true })).said).toContain(
    "chat needs chat features"
  )
  expect(shop.held).toEqual({})
})

test("an open feature's values go to the ordinary handlers, which also clear them once it is closed", async () => {
  await using shop = await open()
  const body = { chat: true, tier: "trial" }
  expect(await shop.apply({}, body, { SHOP_PREVIEW: "Chat, coupons" })).toEqual({
    said: "",
    record: { chat: ["chat"], coupons: ["tier"] }
  })
  expect(shop.held.store).toEqual(body)
  expect(await shop.apply({}, { tier: "free" })).toEqual({ said: "", record: {} })
  expect(shop.held.store).toEqual({ chat: null, tier: "free" })
})

test("a name that opens nothing is a warning with the nearest one", async () => {
  await using shop = await open()
  expect((await shop.apply({ preview_features: ["cupons"] }, {})).said).toContain('Did you mean "coupons"?')
})

test("an author's own provider_gates wins", async () => {
  const fields = {
    chat: Attribute.optional(Schema.Boolean, { gate: chat }),
    provider_gates: Attribute.optional(Schema.String)
  }
  const store = Resource.make("store", fields, {
    create: () => ({}),
    read: () => ({}),
    update: () => {},
    delete: () => {}
  })
  await using harness = await Harness.open(Provider.make("shop", { config, resources: [store] }))
  const resources = { "shop_store.it": { provider_gates: "mine" } }
  await harness.apply({ resources })
  await harness.apply({ resources })
  expect(harness.state()["shop_store.it"]?.attributes.provider_gates).toBe("mine")
})

test("a list gate that is decided stays so however the unknowns are filled", async () => {
  const maybe = <A>(value: fc.Arbitrary<A>) => fc.record({ value, hidden: fc.boolean() })
  const entries = fc.array(maybe(fc.constantFrom("chat", "coupons", "other")), { maxLength: 3 })
  const cases = fc.tuple(maybe(fc.option(entries)), maybe(fc.option(fc.boolean())), fc.constantFrom("", "chat"))
  const seen = new Set<string>()
  const property = fc.asyncProperty(cases, async ([list, kill, SHOP_PREVIEW]) => {
    const state = async (hiding: boolean) => {
      const or = (hidden: boolean, value: Value.Value) => (hiding && hidden ? Value.unknown : value)
      const block = new Map([
        ["preview_features", or(list.hidden, list.value?.map(({ value, hidden }) => or(hidden, value)) ?? null)],
        ["stable_only", or(kill.hidden, kill.value)]
      ])
      return decide(chat, (await on({ env: { SHOP_PREVIEW } })(Phases.resolve(config.declaration, block))).setting)
        .state
    }
    const [early, late] = [await state(true), await state(false)]
    seen.add(`${early} ${late}`)
  })
  await fc.assert(property, { seed: 12, numRuns: 300 })
  expect([...seen].sort()).toEqual(["closed closed", "open open", "undecided closed", "undecided open"])
})
