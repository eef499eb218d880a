/** Has an identity and private data, and marks no setting as a target. */
import * as Schema from "effect/Schema"
import { Attribute, Provider, ProviderConfig, Resource, Source } from "plansafe"

export const config = ProviderConfig.make(
  {
    host: Attribute.required(Schema.String, { env: "FARM_HOST" }),
    tenant_id: Attribute.optional(Schema.String, { env: "FARM_TENANT_ID" }),
    token: Attribute.optional(Schema.String, { env: "FARM_TOKEN", sensitive: true }),
    profile: Attribute.optional(Schema.String, { env: "FARM_PROFILE" }),
    season: Attribute.optional(Schema.String, { env: "FARM_SEASON" }),
    retries: Attribute.optional(Schema.Int),
    stable_only: Attribute.optional(Schema.Boolean)
  },
  { sources: [Source.dotenv(), Source.files("farm", { profile: "profile" })] }
)

/** Stands in for the service. */
export const barns = new Map<string, object>()

const barn = Resource.make(
  "barn",
  {
    id: Attribute.computed(Schema.String),
    name: Attribute.required(Schema.String, { replace: true }),
    seed: Attribute.optional(Schema.String, { replace: true, unread: true }),
    note: Attribute.optional(Schema.String),
    season: Attribute.computed(Schema.String)
  },
  {
    client: config.client(["host", "tenant_id", "token"], () => barns),
    identity: ["id"],
    import: "id",
    appearsWithin: "1m",
    plan: (_, { setting }) => ({ season: setting(config.setting("season")) }),
    create: ({ seed: _, ...kept }, { client, privateData }) => {
      const id = `barn-${kept.name}`
      client.set(id, kept)
      privateData.set("etag", 'W/"1"')
      return { id }
    },
    read: ({ id }, { client }) => client.get(id) ?? null,
    update: (_, { client, state, changes }) => void client.set(state.id, { ...client.get(state.id), ...changes }),
    delete: ({ id }, { client }) => client.delete(id)
  }
)

export default Provider.make("farm", { config, resources: [barn] })
