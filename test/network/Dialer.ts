/** A provider whose data source sends one request with `Network`, and gives the reply or the error as text. */
import * as Https from "node:https"
import * as Tls from "node:tls"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, DataSource, Network, Provider, ProviderConfig } from "plansafe"

const config = ProviderConfig.make({
  ca: Attribute.optional(Schema.String),
  certificate: Attribute.optional(Schema.String),
  key: Attribute.optional(Schema.String, { sensitive: true })
})

const client = config.client(["ca", "certificate", "key"], ({ ca, certificate, key }) =>
  Network.fetchTrusting(
    ca,
    "ca",
    certificate && key ? { certificate, key, settings: "certificate and key" } : undefined
  )
)

const get = DataSource.make(
  "get",
  { url: Attribute.required(Schema.String), outcome: Attribute.computed(Schema.String) },
  {
    client,
    read: ({ url }, { client }) =>
      Effect.promise(() =>
        client(url).then(
          async (reply) => ({ outcome: `${reply.status} ${await reply.text()}` }),
          ({ sent, transient, message }: Network.NetworkError) => ({
            outcome: `${sent ? "sent" : "unsent"}, ${transient ? "transient" : "final"}: ${message}`
          })
        )
      )
  }
)

/** What the runtime's own TLS clients make of a server, as an SDK would use them. */
const others = DataSource.make(
  "others",
  { url: Attribute.required(Schema.String), outcome: Attribute.computed(Schema.String) },
  {
    read: async ({ url }) => {
      const { hostname: host, port } = new URL(url)
      const tried = await Promise.allSettled([
        fetch(url),
        new Promise((resolve, reject) => Https.get(url, resolve).on("error", reject)),
        new Promise<void>((resolve, reject) => Tls.connect({ host, port: Number(port) }, resolve).on("error", reject))
      ])
      return { outcome: tried.map(({ status }) => status).join() }
    }
  }
)

export default Provider.make("dialer", { config, dataSources: [get, others] })
