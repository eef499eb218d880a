/** A provider with settings of every kind, and both file sources. */

import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, Block, DataSource, Provider, ProviderConfig, Source } from "plansafe"

const text = Attribute.optional(Schema.String)

const config = ProviderConfig.make(
  {
    account: Attribute.optional(Schema.String, { env: "DEMO_ACCOUNT" }),
    token: Attribute.optional(Schema.String, { env: "DEMO_TOKEN", sensitive: true }),
    insecure: Attribute.optional(Schema.Boolean, { env: "DEMO_INSECURE" }),
    retries: Attribute.optional(Schema.Number, { env: "DEMO_RETRIES" }),
    serial: Attribute.optional(Schema.BigInt),
    zones: Attribute.optional(Schema.Array(Schema.String), { env: "DEMO_ZONES" }),
    tags: Attribute.optional(Schema.Record(Schema.String, Schema.String)),
    proxy: Block.one({ host: text, password: Attribute.optional(Schema.String, { sensitive: true }) }),
    role: Block.list({ name: text, session: text }),
    profile: Attribute.optional(Schema.String, { env: "DEMO_PROFILE" }),
    config_path: Attribute.optional(Schema.String, { env: "DEMO_CONFIG" })
  },
  { sources: [Source.dotenv(), Source.files("demo", { path: "config_path", profile: "profile" })] }
)

/** A CLI starts only a provider that something uses. */
const nothing = DataSource.make("nothing", { id: text }, { read: () => Effect.succeed({ id: null }) })

export default Provider.make("demo", { config, resources: [], dataSources: [nothing] })
