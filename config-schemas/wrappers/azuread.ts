/** hashicorp/azuread behind plansafe. The types that call Microsoft Graph's beta API need an opt-in. */
import * as Schema from "effect/Schema"
import { Attribute, Provider, ProviderConfig, Source } from "plansafe"
import { stable } from "../azuread/stable.ts"
import { fields, options } from "../azuread.ts"

const clouds = ["global", "usgovernmentl4", "usgovernmentl5", "china", "canary"]
const aliases = new Map(Object.entries({ public: "global", usgovernment: "usgovernmentl4", dod: "usgovernmentl5" }))
const cloud = (name: string): string => aliases.get(name.toLowerCase()) ?? name.toLowerCase()
const isCloud = Schema.makeFilter((name: string) =>
  clouds.includes(cloud(name)) ? undefined : `Expected one of ${[...clouds, ...aliases.keys()].join(", ")}`
)

export const config = ProviderConfig.make(
  {
    ...fields,
    // The released provider takes its endpoints from these two, so with `tenant_id` they are the target.
    environment: Attribute.optional(Schema.String.check(isCloud), {
      env: "ARM_ENVIRONMENT",
      default: "global",
      target: cloud,
      description: "The cloud to use."
    }),
    metadata_host: Attribute.optional(Schema.String, {
      env: "ARM_METADATA_HOSTNAME",
      target: true,
      description: "A host that lists the endpoints of a custom cloud."
    })
  },
  {
    description: "Runs hashicorp/azuread, and keeps it off Microsoft Graph's beta API unless you opt in.",
    envPrefix: "AAD",
    sources: [Source.dotenv(), Source.files("azuread")],
    // It cannot be handed these. Ignoring them would send the credentials to another host than the operator named.
    unsupported: ["graph_endpoint", "login_endpoint"],
    alternatives: {
      auth: {
        ...options.alternatives.auth,
        // It does not look for the pod's token itself.
        aks_workload_identity: {
          selectedBy: ["use_aks_workload_identity"],
          needs: ["client_id", "oidc_token"],
          yields: true
        }
      }
    }
  }
)

export const beta = config.gate("beta", {
  enable: "use_beta_features",
  disable: "disable_beta_features",
  default: "closed"
})

export const wrapping = {
  config,
  gated: [{ gate: beta, allExcept: stable }],
  connection: { allExcept: ["partner_id", "disable_terraform_partner_id"] }
}

export default Provider.wrap("azuread", wrapping)
