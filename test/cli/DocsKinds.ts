/** A provider whose pages need every form of example: each kind, an identity, a move, and names of its own. */
import * as Schema from "effect/Schema"
import {
  Action,
  Attribute,
  Block,
  EphemeralResource,
  ListResource,
  Provider,
  ProviderConfig,
  ProviderFunction,
  Resource,
  Rule
} from "plansafe"

const config = ProviderConfig.make({ use_beta: Attribute.optional(Schema.Boolean) })
const beta = config.gate("beta", { enable: "use_beta", default: "closed" })

const nothing = () => ({})
const handlers = { create: nothing, read: nothing, update: nothing, delete: nothing }
const text = Attribute.required(Schema.String)
const short = Attribute.required(Schema.String, { rules: [Rule.length({ max: 9 })] })
const secret = Attribute.required(Schema.String, { sensitive: true })

const fields = {
  zone: Attribute.optional(Schema.String),
  metadata: Block.one({ number: Attribute.required(Schema.Int, { description: "On its door" }) }, { required: true })
}

const room = Resource.make("room", fields, {
  ...handlers,
  read: (state) => state,
  identity: {
    attributes: { number: "metadata.number", zone: { from: "zone", optional: true }, kind: { value: "Room" } }
  },
  moved: ["inn_cell", { from: "motel_unit", provider: "acme/motel" }],
  checks: { vacancy: () => {} },
  timeouts: { default: "5m", create: "1h" }
})

export default Provider.make("inn", {
  config,
  meta: { module_name: Attribute.optional(Schema.String, { description: "Goes in each request." }) },
  resources: [
    room,
    Resource.make("bed", { name: text }, { ...handlers, typeName: "old_bed" }),
    Resource.make("old_bed", {}, handlers),
    Resource.make("hall", {}, { ...handlers, typeName: "inn_lobby" })
  ],
  ephemeralResources: [
    EphemeralResource.make(
      "key",
      { guest: short, master: Attribute.optional(Schema.Boolean, { gate: beta }) },
      { timeouts: { open: "1m" }, open: nothing, beta: { open: nothing } }
    )
  ],
  listResources: [ListResource.make("room", { wing: short }, { of: fields, list: () => [] })],
  actions: [
    Action.make("ring", {}, { invoke: nothing }),
    Action.make(
      "lock",
      { reason: short, code: Attribute.required(Schema.String, { writeOnly: true }) },
      { invoke: nothing, typeName: "door_lock" }
    )
  ],
  functions: [
    ProviderFunction.make(
      "inn_join",
      {
        head: text,
        separator: Attribute.optional(Schema.String, { default: "-" }),
        parts: Attribute.required(Schema.Array(Schema.Int))
      },
      { summary: "Joins.", description: "In order.", variadic: "parts", returns: Schema.String, run: () => "" }
    ),
    ProviderFunction.make(
      "sign",
      {
        key: secret,
        claims: Attribute.required(Attribute.object({ subject: text })),
        more: Attribute.required(Schema.Array(Schema.String), { sensitive: true })
      },
      { deprecated: "Use a key.", variadic: "more", returns: Attribute.set(Schema.String), run: () => [] }
    )
  ]
})
