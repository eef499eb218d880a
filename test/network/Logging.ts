/** A provider that sends a request from every kind of handler, to a path that says which handler that was. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, DataSource, Network, Provider, ProviderConfig, Resource } from "plansafe"

const config = ProviderConfig.make({
  url: Attribute.required(Schema.String),
  region: Attribute.optional(Schema.String),
  token: Attribute.optional(Schema.String, { sensitive: true }),
  use_beta: Attribute.optional(Schema.Boolean, { env: "SHOP_BETA" })
})
const beta = config.gate("beta", { enable: "use_beta", default: "closed" })

type Send = (path: string, init?: RequestInit) => Promise<Response>

const client = config.client(["url"], ({ url }) =>
  Effect.flatMap(Network.fetch, (fetch) => {
    const send: Send = (path, init) => fetch(url + path, init)
    return Effect.as(
      Effect.promise(() => send("/sign-in", { method: "post" })),
      send
    )
  })
)

/** It waits first, so that the request is sent from no fiber, and while other calls are under way. */
const sends =
  (path: string) =>
  async (given: object | null, { client }: { readonly client: Send }) => {
    await new Promise((resolve) => setTimeout(resolve, 5))
    await client(path)
    return { ...given }
  }

const handlers = (path: string) => ({
  create: sends(`${path}/create`),
  read: sends(`${path}/read`),
  update: sends(`${path}/update`),
  delete: async (state: object, context: { readonly client: Send }) =>
    void (await sends(`${path}/delete`)(state, context))
})

const fields = { name: Attribute.optional(Schema.String), risk: Attribute.optional(Schema.String, { gate: beta }) }

const store = Resource.make("store", fields, {
  client,
  ...handlers("/none/shop_store"),
  beta: {
    read: sends("/beta/shop_store/read"),
    write: (_, { client }) =>
      Effect.as(
        Effect.delay(
          Effect.promise(() => client("/beta/shop_store/write")),
          "5 millis"
        ),
        {}
      )
  }
})

const policy = Resource.unmixed("policy", fields, {
  client,
  ...handlers("/none/shop_policy"),
  beta: handlers("/beta/shop_policy")
})

const coupon = Resource.make("coupon", { name: fields.name }, { client, gate: beta, ...handlers("/beta/shop_coupon") })

const page = DataSource.make(
  "page",
  { path: Attribute.required(Schema.String) },
  { client, read: ({ path }, context) => sends(path)(null, context) }
)

export default Provider.make("shop", { config, resources: [store, policy, coupon], dataSources: [page] })
