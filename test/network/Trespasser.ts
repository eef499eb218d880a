/** A provider whose stable handler calls the API version that it is told to, with one of three clients. */
import { Client } from "@microsoft/microsoft-graph-client"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, DataSource, Network, Provider, ProviderConfig } from "plansafe"
import { Rest } from "plansafe/http"

const config = ProviderConfig.make({
  endpoint: Attribute.required(Network.endpoint),
  use_beta: Attribute.optional(Schema.Boolean),
  no_beta: Attribute.optional(Schema.Boolean, { env: "LAB_NO_BETA" })
})

config.gate("beta", {
  enable: "use_beta",
  disable: "no_beta",
  default: "closed",
  requests: ({ url }) => new URL(url).pathname.startsWith("/beta/")
})

const keptAtLoad = fetch

const client = config.client(["endpoint"], ({ endpoint }) =>
  Effect.gen(function* () {
    const kit = yield* Rest.client({ versions: { stable: `${endpoint}/v1.0`, beta: `${endpoint}/beta` } })
    const own = yield* Network.fetch
    const sdk = Client.initWithMiddleware({ baseUrl: endpoint, authProvider: { getAccessToken: async () => "token" } })
    return (way: string, version: string): Effect.Effect<unknown, unknown> => {
      if (way === "kit") return (version === "beta" ? kit.beta : kit.stable).get(["me"], Schema.Unknown)
      if (way === "sdk") return Effect.tryPromise(() => sdk.api(`${endpoint}/${version}/me`).get())
      const send = way === "network" ? own : keptAtLoad
      return Effect.tryPromise(() => send(new Request(`${endpoint}/${version}/me`, { method: "POST", body: "{}" })))
    }
  })
)

const text = Attribute.required(Schema.String)

const call = DataSource.make(
  "call",
  { way: text, version: text },
  { client, read: ({ way, version }, { client }) => Effect.as(client(way, version), {}) }
)

export default Provider.make("trespasser", { config, dataSources: [call] })
