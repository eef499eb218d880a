/** A provider whose author lets its secrets slip in every way. Each slip starts with `slip`. */
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import { Attribute, Block, failure, Provider, ProviderConfig, Resource, Rule } from "plansafe"

const quoting = Schema.String.check(Schema.makeFilter((text) => !text.startsWith("bad") || `slip: ${text} is bad`))
const rules = [Rule.pattern(/^(?!rule)/)]

const config = ProviderConfig.make({
  token: Attribute.required(quoting, { env: "LEAKY_TOKEN", sensitive: true, rules }),
  private_key: Attribute.optional(Schema.String, { sensitive: true, deprecated: "Use token." }),
  pin: Attribute.optional(Schema.Number, { env: "LEAKY_PIN", sensitive: true }),
  broken: Attribute.optional(Schema.Boolean)
})

const client = config.client(["token", "broken"], (settings) => {
  const token = Redacted.value(settings.token)
  if (settings.broken) throw new Error("slip in the builder", { cause: new Error(token) })
  return token
})

const secret = { sensitive: true } as const

const login = Resource.make(
  "login",
  {
    id: Attribute.computed(Schema.String),
    slip: Attribute.required(Schema.String),
    password: Attribute.required(quoting, { ...secret, rules }),
    old_key: Attribute.optional(Schema.String, { ...secret, deprecated: "Use password." }),
    once: Attribute.optional(Schema.String, { ...secret, writeOnly: true }),
    issued: Attribute.computed(Schema.String, secret),
    part: Block.list({ name: Attribute.optional(Schema.String), key: Attribute.optional(Schema.String, secret) })
  },
  {
    client,
    upgrades: [
      (state) => {
        throw new Error(`slip: ${JSON.stringify(state)}`)
      }
    ],
    plan: ({ slip, password }) => {
      if (slip === "hook" && Redacted.isRedacted(password))
        throw failure("slip in the hook", String(Redacted.value(password)), ["password"])
      return {}
    },
    create: ({ slip, password, once }, { client, checkpoint }) =>
      Effect.gen(function* () {
        const issued = "issued-S3CRET-by-the-service"
        checkpoint({ id: "1", issued: Redacted.make(issued) })
        const all = [client, Redacted.value(password), issued, ...(once ? [Redacted.value(once)] : [])]
        const text = `slip: ${all.join(" ")}`
        if (slip === "throw") throw new Error(text)
        if (slip === "echo") return yield* Effect.fail(new Error(`slip: 400 ${JSON.stringify({ got: all })}`))
        if (slip.startsWith("at ")) {
          const path = slip.slice(3).split(".")
          return yield* Effect.fail(
            failure(
              text,
              text,
              path.map((step) => (step === "0" ? 0 : step))
            )
          )
        }
        console.log("slip by console.log", text, { all })
        console.error("slip by console.error", new Error(text))
        yield* Effect.log("slip by Effect.log", text, { [text]: all })
        void Promise.reject(new Error(`slip by rejection ${text}`))
        return { id: "1" }
      }),
    read: (state: object) => state,
    update: () => {},
    delete: () => {}
  }
)

export default Provider.make("leaky", { config, resources: [login] })
