/** hashicorp/random behind a wrapper with a target and a gate, so that each call is checked and each plan is marked. */
import * as Schema from "effect/Schema"
import { Attribute, Provider, ProviderConfig, Source } from "plansafe"

const config = ProviderConfig.make(
  {
    realm: Attribute.optional(Schema.String, { env: "RANDOM_REALM", default: "here", target: true }),
    use_beta: Attribute.optional(Schema.Boolean, { env: "RANDOM_USE_BETA" })
  },
  { sources: [Source.dotenv(), Source.files("random")] }
)

const beta = config.gate("beta", { enable: "use_beta", default: "closed" })

export default Provider.wrap("random", { config, gated: [{ gate: beta, allExcept: ["random_pet"] }] })
