/** A provider with one type of each other kind. Those that the kit makes talk to `Sites.ts`. */
import { randomBytes } from "node:crypto"
import * as Schema from "effect/Schema"
import { Attribute, Block, EphemeralResource, Network, Provider, ProviderConfig } from "plansafe"
import { Rest } from "plansafe/http"
import { manifestDecode } from "../../examples/kubernetes/manifestDecode.ts"

const config = ProviderConfig.make({
  endpoint: Attribute.optional(Network.endpoint, { env: "KIT_ENDPOINT", target: true }),
  lag: Attribute.optional(Schema.Int, { env: "KIT_LAG", default: 0 })
})

const client = config.client(["endpoint", "lag"], ({ endpoint, lag }) =>
  Rest.client({ versions: { stable: endpoint ?? "" }, lag: `${lag} seconds` })
)

const site = Rest.resource(
  "site",
  {
    id: Attribute.computed(Schema.String),
    name: Attribute.required(Schema.String),
    size: Attribute.optional(Schema.Int),
    tags: Attribute.optional(Attribute.set(Schema.String)),
    hosts: Attribute.optional(Attribute.list(Schema.String)),
    rule: Block.list({ host: Attribute.required(Schema.String), port: Attribute.required(Schema.Int) })
  },
  { client, path: "/sites/{id}", identity: ["id"] }
)

const key = Attribute.optionalComputed(Schema.String)
const item = Attribute.object({ id: Attribute.computed(Schema.String), name: Attribute.computed(Schema.String) })
const all = { sites: Attribute.computed(Attribute.list(item)) }

/** The same as the ephemeral `random_bytes`. */
const bytes = EphemeralResource.make(
  "bytes",
  {
    length: Attribute.required(Schema.Int),
    base64: Attribute.computed(Schema.String, { sensitive: true }),
    hex: Attribute.computed(Schema.String, { sensitive: true })
  },
  {
    open: ({ length }) => {
      const made = randomBytes(length)
      return { base64: made.toString("base64"), hex: made.toString("hex") }
    }
  }
)

export default Provider.make("kit", {
  config,
  resources: [site],
  dataSources: [
    Rest.dataSource("site", { id: key, name: key }, { client, path: "/sites/{id}" }),
    Rest.dataSource("sites", all, { client, path: "/sites", into: "sites" })
  ],
  listResources: [Rest.list(site)],
  ephemeralResources: [bytes],
  functions: [manifestDecode]
})
