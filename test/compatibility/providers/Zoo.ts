/** Has every kind of attribute and block. Edit it as an author would edit theirs after an upgrade, and keep its schema. */
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import {
  Attribute,
  Block,
  DataSource,
  type Input,
  isUnknown,
  Provider,
  Resource,
  Rule,
  type State,
  type Task,
  unknown
} from "plansafe"
import { type Api, beta, client, config, labs } from "./ZooConfig.ts"

const Tags = Schema.Record(Schema.String, Schema.String)
const text = Attribute.optional(Schema.String)
const id = Attribute.computed(Schema.String, { refine: { isNull: false } })
const region = config.setting("region")

const inRegion: Rule.Rule<string> = Rule.make({
  id: "zone-in-region",
  message: "must be in the provider's region",
  test: (zone: string, setting) => zone.startsWith(setting(region))
})

export const fields = {
  id,
  name: Attribute.required(Schema.String, {
    description: "What the sign says.",
    replace: true,
    compare: "ignore-case",
    rules: [Rule.invariant(Rule.length({ min: 1 })), Rule.pattern(/^[a-z]+$/i, { message: "must be letters" })]
  }),
  url: Attribute.computed(Schema.String),
  revision: Attribute.computed(Schema.Int, { volatile: true }),
  zone: Attribute.optionalComputed(Schema.String, { rules: [inRegion] }),
  area: Attribute.optional(Schema.Int, { default: 10, replace: (was, now) => (now ?? 0) < (was ?? 0) }),
  serial: Attribute.optional(Schema.BigInt),
  opened: Attribute.optional(Schema.DateFromString),
  policy: Attribute.optional(Schema.String, { compare: "json" }),
  notes: Attribute.optional(Schema.Unknown),
  code: Attribute.optional(Schema.String, { sensitive: true }),
  region: Attribute.optional(Schema.String, { inherit: region }),
  tags: Attribute.optional(Tags),
  tags_all: Attribute.computed(Tags, { inherit: config.setting("default_tags"), merge: "tags" }),
  species: Attribute.optional(Attribute.set(Schema.String), {
    rules: [Rule.size({ max: 3 }), Rule.each(Rule.oneOf(["cat", "owl"]))]
  }),
  owner: Attribute.optional(Attribute.struct({ names: Attribute.list(Schema.String) })),
  position: Attribute.optional(Attribute.tuple([Schema.Number, Schema.Number])),
  doors: Attribute.optional(Attribute.map(Attribute.object({ side: text }))),
  climate: Attribute.optional(Schema.Literals(["warm", "arctic"]), { gate: beta, gatedValues: ["arctic"] }),
  camera: Attribute.optional(Schema.Boolean, { gate: beta }),
  pond: Block.single({ kind: text }),
  roof: Block.one({ kind: text }),
  fence: Block.group({ kind: text, paint: text }, { rules: [Rule.requiredWith("paint", ["kind"])] }),
  meal: Block.list({ time: Attribute.required(Schema.String) }, { maxItems: 3, rules: [Rule.unique({ by: "time" })] }),
  toy: Block.set({ kind: text, sku: text }, { rules: [Rule.each(Rule.exactlyOne(["kind", "sku"]))] }),
  sign: Block.map({ text })
}

const urlOf = ({ name }: Pick<Input<typeof fields>, "name">): string => `https://zoo.invalid/${name}`
const find = (
  { id }: Pick<State<typeof fields>, "id">,
  { client }: Resource.Context<Api>
): Task<Resource.Result<typeof fields> | null> => client.v1.get(id)

export const enclosure = Resource.make("enclosure", fields, {
  client,
  description: "Where animals live.",
  import: (id) => ({ id: id.replace("enclosures/", "") }),
  timeouts: { create: "5m" },
  upgrades: [({ label, ...rest }) => ({ ...rest, name: label })],
  rules: [
    Rule.conflicts(["pond", "roof"]),
    Rule.across(["area", "species"], {
      id: "room",
      message: "leave too little room",
      test: ({ area, species }) => area >= species.length
    })
  ],
  plan: ({ name }, { prior }) => ({
    url: prior?.name === name ? prior.url : isUnknown(name) ? unknown : urlOf({ name })
  }),
  create: async (input, { client, checkpoint, signal }) => {
    signal.throwIfAborted()
    const made = {
      id: input.name,
      url: urlOf(input),
      revision: 1,
      zone: input.zone ?? "eu-a",
      tags_all: input.tags_all
    }
    client.v1.put(made.id, { ...input, code: input.code && Redacted.value(input.code), ...made })
    checkpoint({ id: made.id })
    return made
  },
  read: find,
  update: (_, { client, state, changes }) =>
    Effect.sync(() => {
      const revision = state.revision + 1
      client.v1.put(state.id, { ...changes, revision })
      return { revision }
    }),
  delete: ({ id }, { client }) => client.v1.remove(id),
  beta: {
    read: ({ id }, { client }) => client.beta.get(id),
    write: (changes, { client, state }) => client.beta.put(state.id, changes)
  }
})

const named = { id, name: Attribute.required(Schema.String, { replace: true }) }

const on = (version: keyof Api) => ({
  create: (input: { readonly name: string }, { client }: Resource.Context<Api>) => {
    client[version].put(input.name, input)
    return { id: input.name }
  },
  read: ({ id }: { readonly id: string }, { client }: Resource.Context<Api>) => client[version].get(id),
  delete: ({ id }: { readonly id: string }, { client }: Resource.Context<Api>) => client[version].remove(id)
})

const keeper = Resource.unmixed(
  "keeper",
  {
    ...named,
    password: Attribute.optional(Schema.String, { writeOnly: true }),
    badge: Attribute.optional(Schema.String, { gate: beta, replace: true })
  },
  { client, import: "id", ...on("v1"), beta: on("beta") }
)

const tour = Resource.make("tour", named, { client, gate: labs, deprecated: "Walk instead.", ...on("labs") })

const lookup = DataSource.make(
  "enclosure",
  {
    id: text,
    name: text,
    area: Attribute.computed(Schema.Int),
    rating: Attribute.computed(Schema.Number, { gate: beta })
  },
  {
    client,
    timeouts: { read: "1m" },
    rules: [Rule.atLeastOne(["id", "name"])],
    read: ({ id, name }, { client }) => client.v1.get(id ?? name ?? ""),
    beta: { read: () => ({ rating: 5 }) }
  }
)

export default Provider.make("zoo", { config, resources: [enclosure, keeper, tour], dataSources: [lookup] })
