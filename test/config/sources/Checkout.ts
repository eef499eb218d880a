import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, Host, Provider, ProviderConfig, Source } from "plansafe"
import * as Decision from "../../../src/config/Decision.ts"
import type * as Phases from "../../../src/config/Phases.ts"
import * as Resolver from "../../../src/config/Resolver.ts"
import * as Plain from "../../../src/model/schema/Plain.ts"
import { explain } from "../../../src/provider/Explanation.ts"
import * as ProviderSettings from "../../../src/provider/ProviderSettings.ts"
import { type Files, folder } from "./Folder.ts"

const text = (env: string, more: object = {}) => Attribute.optional(Schema.String, { env, ...more })

export const make = (path?: string) => {
  const config = ProviderConfig.make(
    {
      host: text("ACME_HOST"),
      dsn: text("DSN"),
      password: text("PASSWORD", { file: "password_file" }),
      password_file: text("ACME_PASSWORD_FILE", { default: "password.txt" }),
      profile: text("ACME_PROFILE"),
      path: text("ACME_PATH", path ? { default: path } : {}),
      use_beta: Attribute.optional(Schema.Boolean, { env: "ACME_USE_BETA" }),
      no_beta: Attribute.optional(Schema.Boolean, { env: ["ACME_DISABLE_BETA_FEATURES", "ACME_NO_BETA"] })
    },
    { sources: [Source.dotenv(), Source.files("acme", { path: "path", profile: "profile" })] }
  )
  config.gate("beta", { enable: "use_beta", disable: "no_beta", default: "closed" })
  return Provider.make("acme", { config })
}

interface Given {
  readonly env?: Record<string, string>
  readonly block?: object
  readonly provider?: Provider.Provider
}

/** `top` holds `home`, `etc` and the working directory `repo/live/eu`. */
export const resolving = (top: string, { env = {}, block = {}, provider = make() }: Given = {}) =>
  ProviderSettings.resolve(provider, Plain.fromPlain(provider.declaration.root.shape, block, { problems: [] })).pipe(
    Effect.provideService(Host.Environment, env),
    Effect.provideService(Host.WorkingDirectory, join(top, "repo/live/eu")),
    Effect.provideService(Host.HomeDirectory, join(top, "home")),
    Effect.provideService(Host.MachineDirectory, join(top, "etc"))
  )

const summarise = (resolved: Phases.Resolved) => {
  const explanation = explain(resolved)
  const said = [...resolved.review.early, ...resolved.review.late]
  const details = (severity: string) => said.filter((one) => one.severity === severity).map(({ detail }) => detail)
  return {
    ...explanation,
    explanation,
    gate: explanation.gates[0],
    wayIn: resolved.declaration.gates.map((gate) => Decision.decide(gate, resolved.setting).wayIn)[0],
    value: (name: string) => Resolver.revealed(resolved.setting(name)),
    origins: (name: string) => resolved.setting(name).answers.map(({ origin }) => origin),
    errors: details("error"),
    warnings: details("warning")
  }
}

export const readIn = async (top: string, given?: Given) => ({
  top,
  ...summarise(await Effect.runPromise(resolving(top, given)))
})
export const checkout = (files: Files) => folder({ "repo/.git/HEAD": "", "repo/live/eu/main.tf": "", ...files })
export const read = (files: Files, given?: Given) => readIn(checkout(files), given)

export const [dotenv, near, root] = ["repo/live/eu/.env", "repo/live/eu/.acmerc.yaml", "repo/.acmerc.yml"]
export const [user, machine] = ["home/.config/acme/config.yaml", "etc/acme/config.yaml"]
export const optedIn = { block: { use_beta: true } }
