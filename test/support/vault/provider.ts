/** A provider with a type of every kind. Its service is a journal: each request is a line in the file that `journal` names. */
import { appendFileSync } from "node:fs"
import { setTimeout } from "node:timers/promises"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import {
  Action,
  Attribute,
  DataSource,
  EphemeralResource,
  failure,
  ListResource,
  Provider,
  ProviderConfig,
  ProviderFunction,
  Resource,
  Rule
} from "plansafe"

const text = Attribute.optional(Schema.String)
const computed = Attribute.computed(Schema.String)

const config = ProviderConfig.make({
  journal: Attribute.required(Schema.String, { env: "VAULT_JOURNAL" }),
  release: Attribute.optional(Schema.Number, { env: "VAULT_RELEASE", default: 15 }),
  use_beta: Attribute.optional(Schema.Boolean, { env: "VAULT_USE_BETA" })
})
const beta = config.gate("beta", { enable: "use_beta", default: "closed" })

const client = config.client(
  ["journal", "release"],
  async ({ journal, release }) => ({ release, send: (line: string) => appendFileSync(journal, `${line}\n`) }),
  { close: ({ send }) => send("disconnect") }
)

const meta = { module_name: text }

const fields = {
  id: computed,
  name: Attribute.required(Schema.String, { replace: true }),
  zone: Attribute.optional(Schema.String, { replace: true, default: "main" }),
  size: Attribute.optional(Schema.Number),
  label: Attribute.optionalComputed(Schema.String),
  label_prefix: Attribute.optionalComputed(Schema.String),
  note: Attribute.optional(Schema.String, { deprecated: "Use label instead." })
}

const stored = (name: string) => ({ id: `id-${name}`, name, label: "l-1", label_prefix: "l-" })

const box = Resource.make("box", fields, {
  client,
  import: "name",
  identity: {
    attributes: { name: "name", zone: { from: "zone", optional: true }, kind: { value: "Box" } },
    upgrades: [({ title, ...rest }) => ({ ...rest, name: title })]
  },
  moved: [
    "vault_crate",
    { from: "other_tin", provider: "local/vault", convert: ({ title }) => ({ name: title, zone: "main" }) },
    { from: "vault_jar", provider: "someone/else" }
  ],
  rules: [Rule.invariant(Rule.conflicts(["label", "label_prefix"]))],
  checks: {
    "large-boxes": ({ size }, { client }) => {
      if (size !== 100) return
      client.send("ask release")
      if (client.release < 15) return `needs release 15 for a size of 100, and the server has ${client.release}`
    }
  },
  timeouts: { default: "5m" },
  create: async ({ name, size }, { client, checkpoint, privateData, meta: read, signal }) => {
    client.send(`create ${name} etag=${privateData.get("etag")} module=${read(meta)?.module_name}`)
    privateData.set("etag", "1")
    checkpoint(stored(name))
    if (name === "broken") throw new Error("The lid is stuck.")
    if (size === 60) await setTimeout(60_000, undefined, { signal })
    return stored(name)
  },
  read: (state) => ({ ...state, ...stored(state.name) }),
  update: ({ name }, { client, privateData, warn, log, versions }) => {
    client.send(`update ${name} etag=${privateData.get("etag")} cli=${versions.cli}`)
    privateData.set("etag", "2")
    warn("The box was repacked", "It may rattle.", ["size"])
    log.info("repacked", { box: name })
  },
  delete: ({ name }, { client, privateData }) => client.send(`delete ${name} etag=${privateData.get("etag")}`)
})

/** Types without an identity, to move from. */
const plain = (name: string) =>
  Resource.make(name, fields, {
    client,
    ...(name === "sack" && { upgrades: [(state) => state] }),
    create: (input) => stored(input.name),
    read: (state) => ({ ...state, ...stored(state.name) }),
    update: () => {},
    delete: (state, { client }) => client.send(`delete ${state.name}`)
  })

const tin = Resource.make(
  "tin",
  { title: Attribute.required(Schema.String, { replace: true }) },
  { typeName: "other_tin", create: () => ({}), read: () => ({}), delete: () => {} }
)

/** Takes `seconds` over its read, during which the CLI keeps an ephemeral resource open. */
const pause = DataSource.make(
  "pause",
  { seconds: Attribute.required(Schema.Number), module: computed },
  { read: ({ seconds }, context) => setTimeout(seconds * 1000, { module: context.meta(meta)?.module_name }) }
)

/** The renewals that each open token still wants. The holder of a token waits for them. */
const renewalsLeft = new Map<unknown, number>()

const holder = Resource.make(
  "holder",
  { token: Attribute.optional(Schema.String, { writeOnly: true }) },
  {
    client,
    timeouts: { create: "20s" },
    create: async ({ token }, { client, signal }) => {
      while (renewalsLeft.get(token)) await setTimeout(5, undefined, { signal })
      client.send(`use ${token}`)
      return {}
    },
    read: () => ({}),
    delete: () => {}
  }
)

const token = EphemeralResource.make(
  "token",
  {
    role: Attribute.required(Schema.String, { rules: [Rule.length({ max: 10 })] }),
    scope: Attribute.optional(Schema.String, { gate: beta }),
    value: Attribute.computed(Schema.String, { sensitive: true })
  },
  {
    client,
    timeouts: { open: "1m" },
    open: async ({ role }, { client, onClose, onRenew, log, signal }) => {
      client.send(`lease ${role}`)
      if (role === "orphaned") process.kill(process.ppid, "SIGKILL")
      // Longer than the grace that other handlers get.
      if (role === "orphaned") await setTimeout(3500, undefined, { signal })
      if (role === "slow") await setTimeout(100, undefined, { signal })
      if (role === "deaf") await setTimeout(100)
      onClose(() => {
        client.send(`revoke ${role}`)
        if (role === "sticky") throw new Error(`The lease s3cret-${role} cannot be revoked.`)
      })
      if (role === "refused") throw new Error("No policy for this role.")
      if (role === "invalid") return { value: 5 as never }
      const value = `s3cret-${role}`
      if (role === "renewed" || role === "expiring") {
        let left = role === "renewed" ? 2 : 1
        renewalsLeft.set(value, left)
        onRenew(new Date(), () => {
          client.send(`renew ${role}`)
          renewalsLeft.set(value, --left)
          if (role === "expiring") throw new Error(`The lease s3cret-${role} has run out.`)
          log.info(`renewed s3cret-${role}`)
          return left > 0 ? new Date() : undefined
        })
      }
      return { value }
    },
    beta: {
      open: ({ role, scope }, { client }) =>
        Effect.acquireRelease(
          Effect.sync(() => client.send(`beta lease ${role} ${scope}`)),
          () => Effect.sync(() => client.send(`beta revoke ${role}`))
        ).pipe(Effect.as({ value: `s3cret-${role}` }))
    }
  }
)

const boxes = ListResource.make(
  "box",
  { how: text, hidden: Attribute.optional(Schema.Boolean, { gate: beta }) },
  {
    client,
    of: fields,
    list: async function* ({ how }, { client, warn, signal }) {
      try {
        for (let page = 0; ; page++) {
          client.send(`page ${page}`)
          if (how === "stalling" && page === 1) await setTimeout(60_000, undefined, { signal })
          if (how === "failing" && page === 1) throw new Error("The index is being rebuilt.")
          if (how === "nameless") yield { id: "x" }
          if (how === "partial" && page === 1) return warn("One zone did not answer")
          yield* [stored(`b${page}a`), stored(`b${page}b`)]
        }
      } finally {
        client.send("close cursor")
      }
    },
    beta: {
      list: (_, { client }) =>
        Stream.paginate(0, (page) =>
          Effect.sync(() => {
            client.send(`beta page ${page}`)
            return [[stored(`h${page}`)], Option.some(page + 1)] as const
          })
        )
    }
  }
)

const seal = Action.make(
  "seal",
  {
    reason: Attribute.optional(Schema.String, { default: "none", rules: [Rule.length({ max: 10 })] }),
    key: Attribute.optional(Schema.String, { sensitive: true, writeOnly: true }),
    hard: Attribute.optional(Schema.Boolean, { gate: beta })
  },
  {
    client,
    invoke: ({ reason, key }, { client, progress }) => {
      progress(`sealing with ${key && Redacted.value(key)}`)
      if (reason === "jam") throw new Error("The door is jammed.")
      client.send(`seal ${reason}`)
      progress("sealed")
    },
    beta: { invoke: (_, { client }) => client.send("beta seal") }
  }
)

const join = ProviderFunction.make(
  "join",
  {
    head: Attribute.required(Schema.String),
    separator: Attribute.optional(Schema.String, { default: "-" }),
    parts: Attribute.required(Schema.Array(Schema.NonEmptyString))
  },
  {
    summary: "Joins texts.",
    variadic: "parts",
    returns: Schema.String,
    run: ({ head, separator, parts }) => {
      if (head === "bad") throw failure("Bad head", "It must not be bad.", ["head"])
      if (separator === "?") throw failure("Bad separator", "It must not ask.", ["separator"])
      return [head, ...parts].join(separator)
    }
  }
)

const echo = ProviderFunction.make(
  "echo",
  { value: Attribute.required(Schema.Unknown) },
  { returns: Schema.Unknown, run: async ({ value }) => value }
)

export default Provider.make("vault", {
  config,
  meta,
  resources: [box, plain("crate"), plain("jar"), plain("sack"), tin, holder],
  dataSources: [pause],
  ephemeralResources: [token],
  listResources: [boxes],
  actions: [seal],
  functions: [join, echo]
})
