/** Faults that the generated cases found, each at its smallest. */
import * as Schema from "effect/Schema"
import { Attribute, Block, Provider, ProviderConfig, unknown } from "plansafe"
import { later, Scenario } from "plansafe/testing"
import { expect, test } from "vitest"
import * as Memory from "../support/Memory.ts"

const address = "demo_thing.a"
const required = Attribute.required(Schema.String)

test("an element whose key is partly unknown is promised no prior element's token", async () => {
  const token = Attribute.computed(Schema.String, { unread: true })
  const rule = Block.set({ zone: required, name: required, token }, { key: ["zone", "name"] })
  const write = (input: { rule: Array<{ name: string }> }) => ({
    id: "1",
    rule: input.rule.map((one) => ({ ...one, token: `of ${one.name}` }))
  })
  const { resource } = Memory.resource(
    "thing",
    { rule },
    { create: write, update: write, read: (state: object) => state }
  )
  await Scenario.run(Provider.make("demo", { resources: [resource] }), [
    { resources: { [address]: { rule: [{ zone: "z", name: "a" }] } } },
    {
      resources: { [address]: { rule: [{ zone: "z", name: later("b") }] } },
      expect: {
        planned: { [address]: { rule: [{ token: unknown }] } },
        state: { [address]: { rule: [{ token: "of b" }] } }
      }
    }
  ])
})

test.each([{ web: null }, {}])(
  "a block that the service drops leaves nothing of itself in state: %j",
  async (shown) => {
    const web = Block.single({ url: required, password: Attribute.optional(Schema.String, { unread: true }) })
    const object = { id: "1", name: "a", ...shown }
    const { resource } = Memory.resource("thing", { name: required, web }, { create: () => object, read: () => object })
    await Scenario.run(Provider.make("demo", { resources: [resource] }), [
      {
        resources: { [address]: { name: "a", web: { url: "u", password: "p" } } },
        expect: { errors: ["did not keep"], state: { [address]: { web: null } } }
      }
    ])
  }
)

test("a failed update claims no default for what the service leaves out of a new element", async () => {
  const rule = Block.list({ name: required, weight: Attribute.optional(Schema.Number, { default: 7 }) })
  const update = () => ({ id: "thing-1", note: "meddled", rule: [{ name: "a" }] })
  const { resource } = Memory.resource("thing", { note: required, rule }, { update })
  await Scenario.run(Provider.make("demo", { resources: [resource] }), [
    { resources: { [address]: { note: "n" } } },
    {
      resources: { [address]: { note: "n", rule: [{ name: "a", weight: 0 }] } },
      expect: { errors: ["changed meanwhile"], state: { [address]: { rule: [{ name: "a", weight: null }] } } }
    }
  ])
})

test("a new block keeps its token, though the service dropped all that was configured in it", async () => {
  const web = Block.single({ url: required, token: Attribute.computed(Schema.String, { unread: true }) })
  let shown = {}
  const update = () => {
    shown = { web: { url: null } }
    return { web: { url: null, token: "once" } }
  }
  const { resource } = Memory.resource("thing", { web }, { update, read: () => ({ id: "thing-1", ...shown }) })
  await Scenario.run(Provider.make("demo", { resources: [resource] }), [
    { resources: { [address]: {} } },
    {
      resources: { [address]: { web: { url: "u" } } },
      expect: { errors: ["did not keep"], state: { [address]: { web: { token: "once" } } } }
    }
  ])
})

test("a gate's write that was ignored is repeated with the changes that no read can check", async () => {
  const config = ProviderConfig.make({ use_beta: Attribute.optional(Schema.Boolean) })
  const gate = config.gate("beta", { enable: "use_beta", default: "open" })
  const fields = {
    note: required,
    risk: Attribute.optional(Schema.String, { gate }),
    audit: Attribute.optional(Schema.Boolean, { gate }),
    pin: Attribute.optional(Schema.String, { gate, unread: true })
  }
  const held = {}
  let writes = 0
  const beta = { read: () => held, write: (changes: object) => void (++writes !== 2 && Object.assign(held, changes)) }
  const { resource } = Memory.resource("thing", fields, { beta })
  await Scenario.run(Provider.make("demo", { config, resources: [resource] }), [
    { resources: { [address]: { note: "a", risk: "low", audit: false, pin: "1" } } },
    { resources: { [address]: { note: "b", risk: "high", pin: "2" } } }
  ])
  expect(held).toEqual({ risk: "high", audit: null, pin: "2" })
})

test("an import that only adopts a value keeps the plan's promise about provider_gates", async () => {
  const config = ProviderConfig.make({ use_beta: Attribute.optional(Schema.Boolean) })
  const gate = config.gate("beta", { enable: "use_beta", default: "open" })
  const fields = {
    note: required,
    image: Attribute.optional(Schema.String, { unread: true, replace: true }),
    grade: Attribute.optional(Schema.String, { gate, default: "standard" })
  }
  const beta = { read: () => ({ grade: "standard" }), write: () => {} }
  const { resource, objects } = Memory.resource("thing", fields, { beta })
  objects.set("1", { note: "n" })
  await Scenario.run(Provider.make("demo", { config, resources: [resource] }), [
    { import: { [address]: "1" }, resources: { [address]: { note: later("n"), image: "i", grade: "standard" } } }
  ])
})

test("an unknown from the plan hook leaves provider_gates known in the final plan, and in state", async () => {
  const config = ProviderConfig.make({ use_beta: Attribute.optional(Schema.Boolean) })
  const gate = config.gate("beta", { enable: "use_beta", default: "open" })
  const fields = {
    digest: Attribute.computed(Schema.String),
    risk: Attribute.optional(Schema.String, { gate }),
    grade: Attribute.optional(Schema.String, { gate, default: "standard" })
  }
  let [file, digest] = ["v1", "v1"]
  const { resource } = Memory.resource("thing", fields, {
    plan: () => ({ digest: file === digest ? digest : unknown }),
    read: () => ({ id: "thing-1", digest }),
    update: () => {
      digest = file
    },
    beta: { read: () => ({ risk: "low", grade: "standard" }), write: () => {} }
  })
  await Scenario.run(Provider.make("demo", { config, resources: [resource] }), [
    { resources: { [address]: { risk: "low" } } },
    {
      before: () => (file = "v2"),
      resources: { [address]: { risk: "low", grade: later("standard") } },
      expect: { state: { [address]: { provider_gates: { beta: ["grade", "risk"] } } } }
    }
  ])
})

test.each([0, 2])(
  "after an update that the plan hook asked for, a gate is read until it is current: %i lag",
  async (lag) => {
    const config = ProviderConfig.make({ use_beta: Attribute.optional(Schema.Boolean) })
    const gate = config.gate("beta", { enable: "use_beta", default: "open" })
    const fields = { digest: Attribute.computed(Schema.String), risk: Attribute.optional(Schema.String, { gate }) }
    let [file, reads] = ["v1", 0]
    const { resource } = Memory.resource("thing", fields, {
      plan: () => ({ digest: file }),
      read: () => ({ id: "thing-1", digest: file }),
      beta: { read: () => ({ risk: "low", digest: reads++ < lag ? "v1" : file }), write: () => {} }
    })
    await Scenario.run(Provider.make("demo", { config, resources: [resource] }), [
      { resources: { [address]: { risk: "low" } } },
      {
        before: () => ([file, reads] = ["v2", 0]),
        refresh: false,
        resources: { [address]: { risk: "low" } },
        after: () => expect(reads).toBe(lag + 1)
      }
    ])
  }
)
