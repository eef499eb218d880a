/** A provider whose gate, waivers and target all come from variables, on a service with tenants and a lag. */
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, Block, Provider, ProviderConfig, Resource, Rule } from "plansafe"
import { Harness } from "plansafe/testing"

type Json = Record<string, unknown>

const merge = (old: unknown, patch: unknown): unknown =>
  typeof patch !== "object" || patch === null
    ? patch
    : {
        ...(old as Json),
        ...Object.fromEntries(Object.entries(patch).map(([key, one]) => [key, merge((old as Json | null)?.[key], one)]))
      }

export const home = "https://a.invalid"

export const make = (appearsWithin?: string) => {
  /** By URL, which the provider joins as text. */
  const objects = new Map<string, Json>()
  const log: Array<string> = []
  const control = { now: 1_000_000, lag: 0, shownFrom: 0, made: 0, failCreate: false }
  const config = ProviderConfig.make({
    url: Attribute.optional(Schema.String, { env: "REG_URL", target: true }),
    beta: Attribute.optional(Schema.Boolean, { env: "REG_BETA" }),
    region: Attribute.optional(Schema.String, { env: "REG_REGION" }),
    limit: Attribute.optional(Schema.Number, { env: "REG_LIMIT", default: 9 })
  })
  const gate = config.gate("beta", { enable: "beta", default: "closed" })
  const client = config.client(["url"], ({ url }) => String(url).replace(/\w+:\w+@/, ""))
  type Where = { client: string }
  const on = (api: string) => {
    const patch = (changes: object, { client, state }: Where & { state: { id: string } }) => {
      log.push(`PATCH ${api}`)
      if (control.now < control.shownFrom) throw new Error("Not found.")
      objects.set(`${client}/${state.id}`, merge(objects.get(`${client}/${state.id}`), changes) as Json)
    }
    return {
      create: (input: object, { client, checkpoint }: Where & { checkpoint(result: { id: string }): void }) => {
        log.push(`POST ${api}`)
        const id = String(++control.made)
        objects.set(`${client}/${id}`, { ...input, id, serial: `s${id}` })
        control.shownFrom = control.now + control.lag
        checkpoint({ id })
        if (control.failCreate) throw new Error("Half made.")
        return { id } as never
      },
      read: ({ id }: { id: string }, { client }: Where) => {
        log.push(`GET ${api}`)
        return ((control.now >= control.shownFrom && objects.get(`${client}/${id}`)) || null) as never
      },
      update: (_: unknown, context: Where & { state: { id: string }; changes: object }) =>
        patch(context.changes, context),
      delete: ({ id }: { id: string }, { client }: Where) => {
        log.push(`DELETE ${api}`)
        objects.delete(`${client}/${id}`)
      },
      write: patch
    }
  }
  const text = Attribute.optional(Schema.String)
  const tint = Attribute.optional(Schema.String, { gate })
  const common = { id: Attribute.computed(Schema.String), name: Attribute.optional(Schema.String, { replace: true }) }
  const underLimit = Rule.make<number>({
    id: "limit",
    message: "must be under the limit",
    test: (count, setting) => count < (setting(config.setting("limit")) ?? 0)
  })
  const stable = { client, ...on("v1"), ...(appearsWithin && { appearsWithin }) }
  const inherit = config.setting("region")
  const resources = [
    Resource.make(
      "item",
      {
        ...common,
        note: text,
        tint,
        size: Attribute.optional(Schema.String, { gate, gatedValues: ["turbo"] }),
        tier: Attribute.optional(Schema.String, { rules: [Rule.oneOf(["free"])] }),
        count_of: Attribute.optional(Schema.Number, { rules: [underLimit] }),
        nested: Attribute.optional(Attribute.object({ note: text, tint })),
        parts: Block.map({ note: text, tint }),
        region: Attribute.optional(Schema.String, { inherit, replace: true }),
        place: Block.single({ zone: Attribute.optional(Schema.String, { inherit }) }, { replace: true })
      },
      { ...stable, beta: on("beta") }
    ),
    Resource.unmixed("policy", { ...common, tint }, { ...stable, beta: on("beta") }),
    Resource.make("preview", common, { ...stable, ...on("beta"), gate }),
    Resource.make("slow", { ...common, serial: Attribute.computed(Schema.String) }, stable),
    Resource.make(
      "either",
      {
        ...common,
        note: text,
        serial: Attribute.optionalComputed(Schema.String),
        alias: Attribute.optionalComputed(Schema.String)
      },
      { ...stable, rules: [Rule.exactlyOne(["serial", "alias"])] }
    ),
    Resource.make(
      "firm",
      {
        ...common,
        serial: Attribute.optionalComputed(Schema.String),
        alias: Attribute.optionalComputed(Schema.String)
      },
      { ...stable, rules: [Rule.invariant(Rule.exactlyOne(["serial", "alias"]))] }
    )
  ]
  return { provider: Provider.make("reg", { config, resources }), objects, log, control }
}

/** A clock that jumps over each short pause, and never reaches a time-out. */
export const hurried = (control = { now: 0 }) => {
  const real = Effect.runSync(Clock.clockWith(Effect.succeed))
  const clock: Clock.Clock = Object.assign(Object.create(real), {
    currentTimeMillisUnsafe: () => control.now,
    currentTimeMillis: Effect.sync(() => control.now),
    sleep: (pause: Duration.Duration) =>
      Duration.toMillis(pause) > 2500
        ? Effect.never
        : Effect.sync(() => {
            control.now += Duration.toMillis(pause)
          })
  })
  return { services: Context.make(Clock.Clock, clock), time: () => control.now }
}

export const open = async (cli: string | undefined, appearsWithin?: string) => {
  const registry = make(appearsWithin)
  const { control, log } = registry
  const { services } = hurried(control)
  const harness = await Harness.open(registry.provider, { cli, env: { REG_URL: home }, services })
  return {
    ...registry,
    harness,
    /** The requests since the last call that were not reads. */
    writes: () => log.splice(0).filter((line) => !line.startsWith("GET")),
    [Symbol.asyncDispose]: harness.close
  }
}

export const said = ({ diagnostics }: Pick<Harness.Result, "diagnostics">, severity = "error"): string =>
  diagnostics
    .filter((one) => one.severity === severity)
    .map(({ summary, detail }) => `${summary}: ${detail}`)
    .join("\n")
