/** Resolves a few settings with no provider and no server, and prints their origins and whether a beta property may be used. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, ProviderConfig, Source, unknown } from "plansafe"

const config = ProviderConfig.make(
  {
    region: Attribute.optional(Schema.String, { env: "ACME_REGION", default: "eu" }),
    endpoint: Attribute.optional(Schema.String, { env: "ACME_ENDPOINT" }),
    token: Attribute.optional(Schema.String, { env: "ACME_TOKEN", sensitive: true }),
    retries: Attribute.optional(Schema.Number, { env: "ACME_RETRIES", default: 3 }),
    use_beta: Attribute.optional(Schema.Boolean, { env: "ACME_USE_BETA" }),
    disable_beta: Attribute.optional(Schema.Boolean, { env: "ACME_DISABLE_BETA" })
  },
  {
    sources: [Source.dotenv(), Source.files("acme")],
    defaults: { endpoint: ({ region }) => `https://${region}.acme.example` }
  }
)

const beta = config.gate("beta", { enable: "use_beta", disable: "disable_beta", default: "closed" })

const describe = (setting: ProviderConfig.Resolution<unknown>): string => {
  if (setting._tag === "Known") return `${setting.value} (${setting.origin.label})`
  return setting._tag === "Unknown" ? `unknown, waits for ${setting.waitsFor.join(", ")}` : "not set"
}

const show = (title: string, block: Parameters<typeof config.prepare>[0]) =>
  Effect.gen(function* () {
    const prepared = yield* config.prepare(block)
    const { settings, gates, warnings } = yield* config.configure(prepared.block)
    console.log(title)
    for (const [name, setting] of Object.entries(settings)) console.log(`  ${name}: ${describe(setting)}`)
    // A program on another SDK asks this before it sends a property that only the beta API has.
    const decision = gates[beta.name]
    console.log(`  tint ${decision?.state === "open" ? "may" : "may not"} be used, because ${decision?.reason}`)
    for (const { detail } of warnings) console.warn(`  Warning: ${detail}`)
  })

await show("With an empty block", {}).pipe(
  Effect.andThen(show("With a region that is not known yet", { region: unknown, use_beta: true })),
  Effect.catch(({ message }) =>
    Effect.sync(() => {
      console.error(message)
      process.exitCode = 1
    })
  ),
  Effect.runPromise
)
