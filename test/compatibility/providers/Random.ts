/** hashicorp/random behind a wrapper. It has no settings, so these stand for a child's. */
import * as Schema from "effect/Schema"
import { Attribute, Provider, ProviderConfig } from "plansafe"

const config = ProviderConfig.make({
  realm: Attribute.optional(Schema.String, { env: "RANDOM_REALM", target: true }),
  use_beta: Attribute.optional(Schema.Boolean, { env: "RANDOM_USE_BETA" })
})
const gate = config.feature("beta", { enable: "use_beta", default: "closed" })

export default Provider.wrap("random", { config, gated: [{ gate, only: ["random_pet.separator"] }] })
