/** A provider with every feature that the examples lack, and awkward text. */
import * as Schema from "effect/Schema"
import { Attribute, Block, DataSource, Provider, ProviderConfig, Resource, Rule, Source } from "plansafe"

const text = Schema.String

export const loads: Array<string> = []

const config = ProviderConfig.make(
  {
    region: Attribute.required(text, { env: ["ODD_REGION", "ODD_DEFAULT_REGION"], formerly: "zone" }),
    zone: Attribute.optional(text, { deprecated: "Use `region`." }),
    tags: Attribute.optional(Attribute.map(text)),
    paths: Attribute.optional(Schema.Array(text), { env: "ODD_PATHS", separator: ";" }),
    token: Attribute.optional(text, { sensitive: true, default: "hunter2" }),
    profile: Attribute.optional(text),
    config_file: Attribute.optional(text),
    use_oidc: Attribute.optional(Schema.Boolean),
    client_id: Attribute.optional(text),
    preview: Attribute.optional(Schema.Boolean, { env: "ODD_PREVIEW" })
  },
  {
    description: 'Says "yes": # no\n---\nkey: value\n\nA second paragraph.',
    alternatives: { auth: { oidc: { selectedBy: ["use_oidc"], needs: ["client_id"] } } },
    sources: [
      Source.files("odd", { path: "config_file", profile: "profile" }),
      Source.dotenv("odd.env"),
      Source.make({
        name: "the vault",
        load: () => {
          loads.push("the vault")
          return {}
        }
      })
    ]
  }
)

const preview = config.gate("preview", { enable: "preview", default: "open" })
const nothing = () => ({}) as never
const handlers = { create: nothing, read: nothing, update: nothing, delete: nothing }
const named = { name: Attribute.required(text) }

const thing = Resource.make(
  "thing",
  {
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it must not become an HCL template
    mode: Attribute.required(Schema.Literals(["fast", 'a"${b}']), { gate: preview, gatedValues: ["fast"] }),
    version: Attribute.required(text, { rules: [Rule.invariant(Rule.pattern(/^v\d+$/))] }),
    port: Attribute.required(Schema.Int, { rules: [Rule.invariant(Rule.range({ min: 1024 }))] }),
    zones: Attribute.required(Attribute.set(text), { rules: [Rule.invariant(Rule.size({ min: 2 }))] }),
    point: Attribute.required(Schema.Struct({ for: Schema.Number, "a b": Schema.Tuple([Schema.Boolean]) })),
    anything: Attribute.required(Schema.Unknown),
    password: Attribute.required(text, { writeOnly: true }),
    label: Attribute.optional(text, {
      description: "Like <name> or `<id>`.\n\n# No heading of the page",
      rules: [Rule.pattern(/^(a|b)*_$/, { id: "a|b" })],
      replace: () => true
    }),
    region: Attribute.optional(text, { inherit: config.setting("region") }),
    tags: Attribute.optional(Attribute.map(text)),
    tags_all: Attribute.computed(Attribute.map(text), { inherit: config.setting("tags"), merge: "tags" }),
    login: Attribute.optional(Attribute.object({ key: Attribute.optional(text, { default: "hunter2" }) }), {
      sensitive: true
    }),
    account: Attribute.optional(Attribute.object({ key: Attribute.optional(text, { sensitive: true }) }), {
      default: { key: "hunter2" }
    }),
    status: Attribute.computed(Attribute.object(named)),
    owners: Attribute.required(Attribute.map(Attribute.object(named))),
    disk: Block.set(named, { minItems: 2, maxItems: 4 }),
    limits: Block.group(named),
    left: Attribute.optional(text),
    right: Attribute.optional(text)
  },
  {
    ...handlers,
    deprecated: "Use another.",
    timeouts: { create: "1h" },
    rules: [Rule.invariant(Rule.requiredWith("left", ["right"])), Rule.invariant(Rule.atLeastOne(["left", "label"]))],
    preview: { read: nothing, write: nothing }
  }
)

export default Provider.make("odd", {
  config,
  resources: [thing],
  dataSources: [DataSource.make("bare", {}, { read: nothing })]
})
