import * as Schema from "effect/Schema"
import { Attribute, Provider, ProviderConfig } from "plansafe"

const config = ProviderConfig.make(
  {
    host: Attribute.required(Schema.String, { env: "UNHEARD_HOST", target: process.env.GUARD === "on" }),
    token: Attribute.optional(Schema.String, { env: "UNHEARD_TOKEN", sensitive: true }),
    key: Attribute.optional(Schema.String, { env: "UNHEARD_KEY" })
  },
  { alternatives: { auth: { token: { needs: ["token"] }, key: { needs: ["key"] } } } }
)

export default Provider.wrap("unheard", { config })
