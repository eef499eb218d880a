/** hashicorp/random behind a wrapper. It has no settings, so the target here stands for one. */
import * as Schema from "effect/Schema"
import { Attribute, Provider, ProviderConfig, ProviderFunction, Resource, Source } from "plansafe"

const config = ProviderConfig.make(
  {
    realm: Attribute.optional(Schema.String, { env: "RANDOM_REALM", target: true }),
    use_beta: Attribute.optional(Schema.Boolean, { env: "RANDOM_USE_BETA" })
  },
  { sources: [Source.dotenv(), Source.files("random")] }
)
const beta = config.feature("beta", { enable: "use_beta", default: "closed" })

const coin = Resource.make(
  "coin",
  { side: Attribute.computed(Schema.String) },
  { create: () => ({ side: "heads" }), read: () => ({}), delete: () => {} }
)

const four = ProviderFunction.make("four", {}, { returns: Schema.Number, run: () => 4 })

export default Provider.wrap("random", {
  config,
  gated: [{ gate: beta, only: ["random_uuid", "random_pet.separator", "ephemeral.random_bytes"] }],
  resources: [coin],
  functions: [four]
})
