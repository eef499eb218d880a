import { readFileSync } from "node:fs"
import * as Schema from "effect/Schema"
import {
  Action,
  Attribute,
  Block,
  DataSource,
  EphemeralResource,
  ListResource,
  Provider,
  ProviderConfig,
  Resource
} from "plansafe"
import { expect, test, vi } from "vitest"
import * as Gates from "../../../src/server/command/Gates.ts"
import { root } from "../../support/Build.ts"

const config = ProviderConfig.make({
  use_beta: Attribute.optional(Schema.Boolean, { env: ["SHOP_BETA", "BETA"] }),
  previews: Attribute.optional(Schema.Array(Schema.String)),
  stable_only: Attribute.optional(Schema.Boolean, { env: "SHOP_STABLE" })
})
const beta = config.gate("beta", { enable: "use_beta", disable: "stable_only", default: "closed" })
const chat = config.feature("chat", { enable: "previews", default: "closed" })
const none = () => ({})
const handlers = { create: none, read: none, update: none, delete: () => {} }
const risk = Attribute.optional(Schema.String, { gate: beta })
const tier = Attribute.optional(Schema.String, { gate: chat, gatedValues: ["trial", "free"] })
const provider = Provider.make("shop", {
  config,
  resources: [
    Resource.make("store", { rule: Block.list({ risk }), tier }, { ...handlers, beta: { read: none, write: none } }),
    Resource.unmixed("policy", { risk }, { ...handlers, beta: handlers })
  ],
  dataSources: [DataSource.make("coupon", {}, { gate: beta, read: none })]
})

const printed = (of: Provider.Provider, options: Gates.Options): string => {
  using log = vi.spyOn(console, "log").mockImplementation(() => {})
  Gates.run(of, options)
  return log.mock.calls.join("\n")
}

test("the JSON has every gated type, path and value, with the flags of its gate", () => {
  const any = { mode: "managed", values: null, moves: false }
  expect(JSON.parse(printed(provider, { json: true }))).toEqual({
    provider: "shop",
    gates: [
      {
        name: "beta",
        api: true,
        default: "closed",
        enable: { setting: "use_beta", variables: ["SHOP_BETA", "BETA"], list: false },
        disable: { setting: "stable_only", variables: ["SHOP_STABLE"] },
        gated: [
          { ...any, type: "shop_store", path: "rule.risk" },
          { ...any, type: "shop_policy", path: "risk", moves: true },
          { ...any, type: "shop_coupon", path: null, mode: "data" }
        ]
      },
      {
        name: "chat",
        api: false,
        default: "closed",
        enable: { setting: "previews", variables: [], list: true },
        disable: null,
        gated: [{ ...any, type: "shop_store", path: "tier", values: ["trial", "free"] }]
      }
    ]
  })
})

test("the table is the one in the manual", () => {
  const manual = readFileSync(`${root}docs/cli.md`, "utf8")
  expect(printed(provider, {})).toBe(/^\$ terraform-provider-shop gates\n(.*?)\n```/ms.exec(manual)?.[1])
  expect(printed(Provider.make("plain", {}), {})).toBe("The provider plain has no gates.")
})

test("each kind has its own mode and address, only an object moves, and a list is behind its resource's gate", () => {
  const name = { name: Attribute.required(Schema.String) }
  const kinds = Provider.make("shop", {
    config,
    resources: [Resource.make("till", name, { ...handlers, gate: beta, identity: ["name"] })],
    ephemeralResources: [EphemeralResource.make("pass", { risk }, { open: none, beta: { open: none } })],
    listResources: [ListResource.make("till", {}, { of: name, list: () => [] })],
    actions: [Action.make("count", {}, { gate: beta, invoke: none, typeName: "till_count" })]
  })
  expect(Gates.list(kinds)[0]?.gated.map(({ mode, moves }) => [mode, moves])).toEqual(
    ["managed", "ephemeral", "list", "action"].map((mode) => [mode, false])
  )
  expect(printed(kinds, {})).toContain(`
  shop_till            (the whole type)
  ephemeral.shop_pass  risk
  list.shop_till       (the whole type)
  action.till_count    (the whole type)
`)
})

test("a flag that is true by default opens its gate by default", () => {
  const config = ProviderConfig.make({ on: Attribute.optional(Schema.Boolean, { default: true }) })
  config.gate("beta", { enable: "on", default: "closed" })
  expect(Gates.list(Provider.make("shop", { config }))).toMatchObject([{ default: "open" }])
})
