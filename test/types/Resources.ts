import * as Effect from "effect/Effect"
import type { Redacted } from "effect/Redacted"
import * as Schema from "effect/Schema"
import {
  Attribute,
  Block,
  DataSource,
  type Input,
  isUnknown,
  Provider,
  Resource,
  type Unknown,
  unknown
} from "plansafe"
import { exact } from "./Exact.ts"
import { api, beta, config, host } from "./Settings.ts"

export const fields = {
  id: Attribute.computed(Schema.String),
  name: Attribute.required(Schema.String),
  key: Attribute.optional(Schema.String, { sensitive: true }),
  saml: Attribute.optional(Schema.String, { gate: beta }),
  web: Block.list({
    url: Attribute.required(Schema.String),
    logout: Attribute.optional(Schema.String, { gate: beta })
  })
}

const stable = { create: () => ({ id: "1" }), read: () => null, delete: () => {} }
const gated = { read: () => null, write: () => {} }
const all = { ...stable, beta: gated }
type Web = ReadonlyArray<{ readonly url: string }>

export const thing = Resource.make("thing", fields, {
  client: api,
  create: (input, { client }) => {
    exact(client).is<{ url: string }>()
    exact(input).is<{ readonly name: string; readonly key: Redacted<string> | null; readonly web: Web }>()
    // @ts-expect-error Property 'saml' does not exist
    input.saml
    // @ts-expect-error Property 'logout' does not exist
    input.web[0]?.logout
    // @ts-expect-error 'Redacted<string>' is not assignable to parameter of type 'string
    if (input.key) encodeURIComponent(input.key)
    return Effect.succeed({ id: "1" })
  },
  read: async (state) => {
    exact(state.id).is<string>()
    return state.name === "" ? null : { name: state.name }
  },
  update: (_, { state, changes }) => {
    exact(state.web).is<Web>()
    exact(changes).is<{ readonly name?: string; readonly key?: Redacted<string> | null; readonly web?: Web }>()
  },
  delete: () => Effect.void,
  beta: {
    read: (state, { client }) => {
      exact([state.saml, client.url] as const).is<readonly [string | null, string]>()
      return { saml: state.saml }
    },
    write: async (changes) => {
      exact(changes).is<{
        readonly saml?: string | null
        readonly web?: ReadonlyArray<{ readonly logout?: string | null }>
      }>()
    }
  },
  plan: (planned, { prior, setting }) => {
    exact(planned.name).is<string | Unknown>()
    exact(setting(host)).is<string | Unknown>()
    exact(prior?.id).is<string | undefined>()
    // @ts-expect-error Property 'toLowerCase' does not exist on type 'string | Unknown'
    planned.name.toLowerCase()
    // @ts-expect-error Property 'length' does not exist
    planned.web.length
    return { id: isUnknown(planned.name) ? unknown : planned.name.toLowerCase() }
  }
})

// @ts-expect-error Property 'beta' is missing
Resource.make("thing", fields, stable)
// @ts-expect-error Property 'beta' is missing
Resource.make("thing", { id: fields.id, web: fields.web }, stable)
// @ts-expect-error Property 'write' is missing
Resource.make("thing", fields, { ...stable, beta: { read: () => null } })
// Nothing can be written to a computed attribute.
const seen = Attribute.computed(Schema.String, { gate: beta })
Resource.make("thing", { id: fields.id, seen }, { ...stable, beta: { read: () => null } })

// An annotation cannot bring a gated property into a stable handler.
// @ts-expect-error Property 'saml' is missing
Resource.make("thing", fields, { ...all, create: (input: Input<typeof fields>) => ({ id: input.name }) })
// @ts-expect-error Property 'id' is missing
Resource.make("thing", fields, { ...all, create: () => ({ name: "" }) })
// @ts-expect-error Type 'number' is not assignable
Resource.make("thing", fields, { ...all, read: async () => ({ name: 1 }) })
// @ts-expect-error Type 'number' is not assignable
Resource.make("thing", fields, { ...all, read: () => Effect.succeed({ name: 1 }) })
// @ts-expect-error Type 'number' is not assignable
Resource.make("thing", fields, { ...all, update: async () => ({ name: 1 }) })
// @ts-expect-error Type 'Unknown' is not assignable
Resource.make("thing", fields, { ...all, create: () => ({ id: unknown }) })
// @ts-expect-error Type '"idd"' is not assignable
Resource.make("thing", fields, { ...all, import: "idd" })
// @ts-expect-error Type '"web"' is not assignable
Resource.make("thing", fields, { ...all, import: ["id", "web"] })
Resource.make(
  "thing",
  { id: Attribute.computed(Schema.BigInt), name: fields.name },
  { ...stable, create: () => ({ id: 1n }), import: ["name", "id"] }
)
// A write may end with the call that its read makes.
const find = async (): Promise<{ saml: string } | null> => null
Resource.make("thing", fields, { ...stable, update: find, beta: { read: find, write: find } })
// @ts-expect-error 'Setting<string>' is not assignable
Attribute.optionalComputed(Schema.Number, { inherit: host })

export const whole = Resource.unmixed("whole", fields, {
  ...stable,
  // @ts-expect-error Property 'saml' does not exist
  create: (input) => ({ id: input.saml }),
  beta: {
    ...stable,
    create: (input) => {
      exact(input.saml).is<string | null>()
      exact(input.web).is<ReadonlyArray<{ readonly url: string; readonly logout: string | null }>>()
      return { id: "1" }
    }
  }
})
// @ts-expect-error create, delete
Resource.unmixed("whole", fields, { ...stable, beta: { read: () => null } })

export const lookup = DataSource.make(
  "thing",
  { id: fields.id, name: fields.name, seen },
  {
    client: api,
    read: (input, { client }) => {
      exact(input).is<{ readonly name: string }>()
      return { id: client.url }
    },
    beta: { read: ({ name }) => ({ seen: name }) }
  }
)
// @ts-expect-error Property 'beta' is missing
DataSource.make("thing", { seen }, { read: () => null })

export default Provider.make("things", { config, resources: [thing, whole], dataSources: [lookup] })

const fromVariable = Attribute.optional(Schema.String, { env: "ACME_NAME" })
const asTarget = Attribute.optional(Schema.String, { target: (host) => host.toLowerCase() })
// @ts-expect-error env is only for provider settings
Resource.make("thing", { id: fields.id, name: fromVariable }, stable)
const web = Block.list({ at: Attribute.optional(Attribute.object({ asTarget })) })
// @ts-expect-error target is only for provider settings
DataSource.make("thing", { web }, { read: () => null })
