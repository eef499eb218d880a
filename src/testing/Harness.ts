/** Plans and applies configurations against one state, in process or through a real CLI. */

import { mkdirSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import * as Clock from "effect/Clock"
import * as ConfigProvider from "effect/ConfigProvider"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import * as Host from "../config/Host.ts"
import * as Services from "../config/Services.ts"
import * as Appearance from "../kinds/resource/Appearance.ts"
import * as Plain from "../model/schema/Plain.ts"
import * as Task from "../model/task/Task.ts"
import * as ValueJson from "../model/value/json/ValueJson.ts"
import { launch } from "../provider/Launch.ts"
import type { Provider } from "../provider/Provider.ts"
import * as Config from "./Config.ts"
import { type Action, type Diagnostic, type Engine, failed, type Proposed, type Saved, type Setup } from "./Engine.ts"
import * as InProcess from "./InProcess.ts"
import * as Mistakes from "./Mistakes.ts"
import * as Shown from "./Shown.ts"
import * as StatelessCalls from "./StatelessCalls.ts"

export type { Called, CallOptions, Invoked, Lease, Listed, ListOptions, Outcome } from "./StatelessCalls.ts"

/** Where the provider runs, and what it sees there. */
export interface Options {
  /** `terraform` or `tofu`, or a path to one, of version 1.5 or later. Without it, everything runs in process. */
  readonly cli?: string | undefined
  /** The path of the packaged provider, which the CLI then runs in place of the sources. It needs `cli`. */
  readonly executable?: string | undefined
  /** The only environment variables that the provider's settings, and Effect's `Config` in its handlers, see. */
  readonly env?: Readonly<Record<string, string | undefined>>
  /** Written to the working directory, such as a `.env`. Its `home/` and `etc/` stand in for `~` and `/etc`. */
  readonly files?: Readonly<Record<string, string>>
  /** Effect services for the provider's handlers and clients, such as a `Clock` that spares a test their waits. */
  readonly services?: Context.Context<never>
  /** Takes the place of the provider's `layer`, which is then never built: for a fake of the service. */
  readonly layer?: Layer.Layer<never, unknown>
}

/** The flags of one plan. */
export interface PlanOptions {
  readonly destroy?: boolean | undefined
  /** False is `-refresh=false`. */
  readonly refresh?: boolean | undefined
  /** The addresses to give to `-replace`. */
  readonly replace?: ReadonlyArray<string> | undefined
}

/** What differs between a saved plan and its apply. */
export interface ApplyOptions {
  /** Laid over the variables that the plan had. `undefined` unsets one. */
  readonly env?: Config.Config["env"] | undefined
}

/** What a plan or an apply did and said. */
export interface Result {
  /** Whether there is no error. */
  readonly ok: boolean
  readonly diagnostics: ReadonlyArray<Diagnostic>
  /** By address. Empty if the plan has no changes. */
  readonly changes: Readonly<Record<string, Action>>
  /** By address, with `unknown` for what is known after apply. */
  readonly planned: Readonly<Record<string, Config.Body>>
  /** By address: the objects that the plan starts from, as its refresh found them. */
  readonly prior: Readonly<Record<string, Config.Body>>
  /** @internal */
  readonly values: Proposed["planned"]
}

/** A plan that can be applied. */
export interface Plan extends Result {
  /** Applies this plan, unless it has an error. The result has the diagnostics of both. */
  apply(options?: ApplyOptions): Promise<Result>
}

/** An object in state. */
export interface Instance {
  readonly attributes: Config.Body
  readonly tainted: boolean
  /** The provider's private bytes, as text. */
  readonly private: string
  /** Left out if the type has none, or the CLI keeps none. */
  readonly identity?: Config.Body
}

/** One state, and the provider that works on it. */
export interface Harness extends StatelessCalls.Calls, AsyncDisposable {
  /** The provider's working directory. */
  readonly directory: string
  plan(config: Config.Config, options?: PlanOptions): Promise<Plan>
  apply(config: Config.Config, options?: PlanOptions): Promise<Result>
  state(): Readonly<Record<string, Instance>>
  /** Closes what `openEphemeral` left open, and removes the working directory. It destroys nothing. */
  close(): Promise<void>
}

/** The provider with the test's layer for its own, and the test's services before those of either. */
const withServices = (provider: Provider, { layer, services = Context.empty() }: Options): Provider => {
  const own = layer ? Services.make(provider.declaration, layer) : provider.services
  if (own === undefined) return provider
  const make = (settings: never) =>
    Effect.map(
      Task.once(() => own.make(settings)),
      Context.merge(services)
    )
  return { ...provider, services: { ...own, make } }
}

const instance = (provider: Provider, address: string, saved: Saved, foreign: boolean): Instance => {
  const root = Config.rootOf(provider, address)
  const attributes = (): Config.Body => {
    try {
      return Shown.body(root, ValueJson.conform(root.shape.type, saved.attributes, { dropUnknownAttributes: true }))
    } catch (error) {
      // An executable's schema may be an older one, which only an upgrade makes fit.
      if (foreign) return Plain.untyped(saved.attributes) as Config.Body
      throw error
    }
  }
  return {
    attributes: attributes(),
    tainted: saved.tainted,
    private: Buffer.from(saved.private).toString(),
    ...(saved.identity && { identity: Plain.untyped(saved.identity.value) as Config.Body })
  }
}

/** Starts with an empty state. Close it, or declare it with `await using`. */
export const open = async (provider: Provider, options: Options = {}): Promise<Harness> => {
  Mistakes.refuseWrapper(provider)
  Mistakes.refuseExecutable(options.executable, options.cli)
  if (options.executable && (options.layer || options.services))
    throw new Error(
      "layer and services cannot reach an executable. Remove them, and give it a real or emulated service."
    )
  const engine: Engine = options.cli ? await (await import("./ThroughCli.ts")).open(options.cli) : InProcess.open()
  for (const [name, text] of Object.entries(options.files ?? {})) {
    mkdirSync(dirname(join(engine.directory, name)), { recursive: true })
    writeFileSync(join(engine.directory, name), text)
  }
  // A wrong `read` should not cost a test the real wait. A CLI, or a clock of the test's own, keeps it whole.
  const isHurried = options.cli === undefined && !options.services?.mapUnsafe.has(Clock.Clock.key)
  let lastApplied: Setup | undefined

  const setUp = (config: Config.Config, more?: Config.Config["env"]): Setup => {
    const release = config.release ?? provider
    Mistakes.refuseWrapper(release)
    const env = { ...options.env, ...config.env, ...more }
    const start = launch(withServices(release, options)).pipe(
      Effect.provideService(Host.Environment, env),
      Effect.provideService(Host.WorkingDirectory, engine.directory),
      Effect.provideService(Host.HomeDirectory, join(engine.directory, "home")),
      Effect.provideService(Host.MachineDirectory, join(engine.directory, "etc")),
      Effect.provideService(Appearance.LongestWait, isHurried ? 1000 : Number.POSITIVE_INFINITY),
      Effect.provideContext(options.services ?? Context.empty()),
      Effect.provideService(ConfigProvider.ConfigProvider, ConfigProvider.fromEnvRecord(env))
    )
    // A step that names a release or an executable of its own runs that.
    const executable = config.executable ?? (config.release ? undefined : options.executable)
    return { provider: release, config: executable ? { ...config, executable } : config, env, launch: start }
  }

  const plan: Harness["plan"] = async (config, { destroy = false, refresh = true, replace = [] } = {}) => {
    const run = { ...setUp(config), destroy, refresh, replace }
    const release = run.provider
    Mistakes.refuse(run, options.cli)
    const proposed = await engine.plan(run)
    const { diagnostics, changes, planned: values } = proposed
    const bodies = (objects: Proposed["planned"]): Result["planned"] =>
      Object.fromEntries(
        Array.from(objects, ([address, value]) => [address, Shown.body(Config.rootOf(release, address), value)])
      )
    const result: Result = {
      ok: !failed(diagnostics),
      diagnostics,
      changes,
      planned: bodies(values),
      prior: bodies(proposed.prior),
      values
    }
    const apply: Plan["apply"] = async ({ env } = {}) => {
      if (!result.ok) return result
      lastApplied = run
      const said = new Set(diagnostics.map((one) => JSON.stringify(one)))
      const applying = setUp(config, env)
      const more = (await proposed.apply(applying.launch, applying.env)).filter((one) => !said.has(JSON.stringify(one)))
      return { ...result, ok: !failed(more), diagnostics: [...diagnostics, ...more] }
    }
    return { ...result, apply }
  }

  const leases: Array<StatelessCalls.Lease> = []
  const close = async (): Promise<void> => {
    for (const lease of leases.splice(0).reverse()) await lease.close()
    await engine[Symbol.asyncDispose]()
  }
  return {
    ...StatelessCalls.make(engine, setUp, leases),
    directory: engine.directory,
    plan,
    apply: async (config, how) => (await plan(config, how)).apply(),
    state: () =>
      Object.fromEntries(
        Array.from(engine.state(), ([address, saved]) => [
          address,
          instance(lastApplied?.provider ?? provider, address, saved, lastApplied?.config.executable !== undefined)
        ])
      ),
    close,
    [Symbol.asyncDispose]: close
  }
}
