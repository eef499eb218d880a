/** The settings and the service of `Zoo.ts`. */
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import { Attribute, type Client, failure, type Gate, Network, ProviderConfig, Rule, Source } from "plansafe"

export const config = ProviderConfig.make(
  {
    region: Attribute.required(Schema.String, { env: ["ZOO_REGION", "ZOO_DEFAULT_REGION"], formerly: "location" }),
    location: Attribute.optional(Schema.String, { deprecated: "Use region." }),
    endpoint: Attribute.optional(Network.endpoint, { env: "ZOO_ENDPOINT", target: true }),
    profile: Attribute.optional(Schema.String, { env: "ZOO_PROFILE" }),
    token: Attribute.optional(Schema.String, { env: "ZOO_TOKEN", sensitive: true, file: "token_file_path" }),
    token_file_path: Attribute.optional(Schema.String),
    use_oidc: Attribute.optional(Schema.Boolean),
    use_cli: Attribute.optional(Schema.Boolean),
    client_id: Attribute.optional(Schema.String),
    scopes: Attribute.optional(Schema.Array(Schema.String), { env: "ZOO_SCOPES", separator: ":" }),
    retries: Attribute.optional(Schema.Int, { default: 3, rules: [Rule.range({ max: 10 })] }),
    default_tags: Attribute.optional(Schema.Record(Schema.String, Schema.String)),
    use_beta: Attribute.optional(Schema.Boolean, { env: "ZOO_USE_BETA" }),
    stable_only: Attribute.optional(Schema.Boolean, { env: "ZOO_STABLE_ONLY" })
  },
  {
    description: "Manages a zoo.",
    envPrefix: "ZOO",
    sources: [
      Source.dotenv(),
      Source.files("zoo", { profile: "profile" }),
      Source.make({
        name: "the keeper's notes",
        needs: ["region"],
        load: ({ region }) => ({ default_tags: { region } })
      })
    ],
    defaults: { endpoint: ({ region }) => `https://${region}.zoo.invalid` },
    alternatives: {
      auth: {
        token: { needs: ["token"] },
        oidc: { selectedBy: ["use_oidc"], needs: ["client_id"], takes: ["scopes"] },
        cli: { selectedBy: ["use_cli"] }
      }
    },
    unsupported: ["cli"]
  }
)

export const beta: Gate<"beta"> = config.gate("beta", { enable: "use_beta", disable: "stable_only", default: "closed" })
export const labs = config.gate("labs", { disable: "stable_only", default: "open" })

/** Stands in for the service. */
export const objects = new Map<string, object>()

const service = {
  get: (id: string) => objects.get(id) ?? null,
  put: (id: string, body: object): void => {
    objects.set(id, { ...objects.get(id), ...body })
  },
  remove: (id: string) => objects.delete(id)
}

export type Api = Readonly<Record<"v1" | "beta" | "labs", typeof service>>

export const client: Client<Api> = config.client(["endpoint", "auth"], ({ endpoint, auth }) =>
  Effect.gen(function* () {
    const fetch: typeof globalThis.fetch = yield* Network.fetchTrusting(null, "ca_certificate")
    const credential: string = auth._tag === "token" ? Redacted.value(auth.token) : auth.client_id
    if (credential === "expired") return yield* Effect.fail(failure("Cannot sign in", `${endpoint} says no.`))
    return { fetch, v1: service, beta: service, labs: service }
  })
)
