/** Declares a provider's settings, and the gates, clients and layers that read them. */

import type * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import type { Failure } from "../model/diagnostic/Diagnostic.ts"
import * as Declare from "../model/schema/Declare.ts"
import * as Field from "../model/schema/Field.ts"
import type { Fields, Member, Obj } from "../model/schema/HandlerTypes.ts"
import type { Gate, Rule, Setting } from "../model/schema/References.ts"
import type { Task } from "../model/task/Task.ts"
import { type Client, targetsAmong } from "./Client.ts"
import * as Declaration from "./Declaration.ts"
import * as DeclarationCheck from "./DeclarationCheck.ts"
import * as JsonSchema from "./JsonSchema.ts"
import { fieldOf } from "./Resolver.ts"
import * as Services from "./Services.ts"
import type * as Settings from "./Settings.ts"
import * as Standalone from "./Standalone.ts"
import type { Source } from "./sources/Loader.ts"

export type { Method } from "./Declaration.ts"
export type { Resolution } from "./Settings.ts"

/** What a provider's settings have beyond their attributes. */
export interface Options<F extends Fields, G, Defaulted extends keyof F, Unsupported> {
  readonly description?: string
  /** Where to look after the provider block and the environment, highest first. */
  readonly sources?: ReadonlyArray<Source>
  /** Groups of methods, such as ways to sign in. A client lists a group's name, and gets a tagged union. */
  readonly alternatives?: G
  /** Defaults that depend on other settings. One that reads an unknown setting is unknown. */
  readonly defaults?: {
    readonly [K in Defaulted]: (settings: NoInfer<Obj<F, "plain">>) => NoInfer<NonNullable<Member<F[K], "plain">>>
  }
  readonly rules?: ReadonlyArray<Rule<NoInfer<Obj<F, "plain">>>>
  /** The methods and settings that are declared but not implemented. Using one is an error that names it. */
  readonly unsupported?: ReadonlyArray<Unsupported>
  /** Starts the variables for `ignore_validation`, `accept_target_change` and the like. The provider's name, unless given. */
  readonly envPrefix?: string
}

/** The settings that open and close a gate. */
export interface GateOptions<Flag, List = never> {
  /** The setting that opens the gate when true and closes it when false, or a list that opens it by naming it. */
  readonly enable?: Flag | List
  /** A kill switch: true from any source closes the gate. */
  readonly disable?: Flag
  /** `closed` is opt-in, and `open` is opt-out. */
  readonly default: "open" | "closed"
  /** Whether a request, seen without its body, is for this gate. Unless the gate is open, such a request is not sent. */
  readonly requests?: (request: Request) => boolean
}

/** Any provider's settings. */
export interface Any {
  /** The JSON Schema of the config file of the provider with this name. */
  jsonSchema(provider: string): JsonSchema.JsonSchema
  /** @internal */
  readonly declaration: Declaration.Declaration
}

/** A provider's settings. `Values` is what a client can list. */
export interface ProviderConfig<F extends Fields, Values> extends Any {
  /** Consent to an API version other than the stable one. `name` is its word in messages and the key of its handlers. */
  gate<const Name extends string>(
    name: Name,
    options: GateOptions<Settings.Flags<F>, Settings.Flags<F, ReadonlyArray<string>>>
  ): Gate<Name>
  /** A gate with no second API. What is behind it needs the same consent, and goes to the ordinary handlers. */
  feature(name: string, options: GateOptions<Settings.Flags<F>, Settings.Flags<F, ReadonlyArray<string>>>): Gate<never>
  /** Built once, on first use, from the listed settings alone, and only when all of them are known. */
  client<const Name extends keyof Values & string, A>(
    needs: ReadonlyArray<Name>,
    make: (settings: { readonly [K in Name]: Values[K] }) => Task<A, Scope.Scope>,
    options?: {
      /** Called when the provider exits, if the client was built. An Effect can add a finalizer to its scope instead. */
      close?(client: NoInfer<A>): Task<unknown>
      /**
       * Asks the service for the id of its account or cluster, once a run. Objects are then guarded by that, and not by the
       * address. Null means that these credentials may not ask, and the address then counts.
       */
      identify?(client: NoInfer<A>, context: { readonly signal: AbortSignal }): Task<string | null>
    }
  ): Client<A>
  /**
   * An Effect `Layer` for the `layer` of `Provider.make`, alone or combined with others. Like a client, it is built once,
   * on first use, from the listed settings alone, and only when all of them are known.
   */
  layer<const Name extends keyof Values & string, A, E, R>(
    needs: ReadonlyArray<Name>,
    make: (settings: { readonly [K in Name]: Values[K] }) => Layer.Layer<A, E, R>
  ): Layer.Layer<A, E, R>
  /** Names a setting for a resource to inherit, or for a rule to read. */
  setting<Name extends keyof F & string>(name: Name): Setting<Member<F[Name], "plain">>
  /** Checks what is known, reports every problem at once, and asks for no credentials. */
  prepare(block?: Settings.Input<F>): Effect.Effect<Standalone.Prepared<Settings.Input<F>>, Failure>
  /** Resolves each setting to known, absent or unknown. It makes no network request. */
  configure(
    block?: Settings.Input<F>
  ): Effect.Effect<Standalone.Configured<Settings.Resolutions<F, Values>, Values>, Failure>
}

const makeGate = <Name extends string>(
  declaration: Declaration.Declaration,
  name: Name,
  { enable, disable, default: usual, requests }: GateOptions<string, string>,
  api: boolean
): Gate<Name> => {
  const shape = enable === undefined ? undefined : fieldOf(declaration, enable, `The gate ${name}`).shape
  const listed = (shape?.kind === "list" || shape?.kind === "set") && shape.element.kind === "string"
  return { name, enable, disable, default: usual, listed, api, requests }
}

/** Declares the provider block, and where else its settings can come from. */
export const make = <
  F extends Fields,
  const G extends Settings.Groups<F> = Record<never, never>,
  Defaulted extends keyof F = never,
  const Unsupported extends (keyof F & string) | { [Name in keyof G]: keyof G[Name] & string }[keyof G] = never
>(
  fields: F,
  options: Options<F, G, Defaulted, Unsupported> = {}
): ProviderConfig<F, Settings.Values<F, G, Defaulted, Unsupported>> => {
  const gates: Array<Gate> = []
  const layerNeeds = new Set<string>()
  const clientNeeds: Array<ReadonlyArray<string>> = []
  const listed = <Names extends ReadonlyArray<string>>(needs: Names): Names => {
    clientNeeds.push(needs)
    return needs
  }
  const identifying = new Set<unknown>()
  const { description, rules = [] } = options
  const declaration: Declaration.Declaration = {
    root: Field.make(Declare.object(fields, "block"), "block", { rules, ...(description && { description }) }),
    sources: options.sources ?? [],
    alternatives: new Map(Object.entries(options.alternatives ?? {})),
    defaults: new Map(Object.entries(options.defaults ?? {})),
    unsupported: new Set(options.unsupported),
    envPrefix: options.envPrefix,
    gates,
    layerNeeds,
    clientNeeds,
    identifying
  }
  DeclarationCheck.settings(declaration)
  const add = <G extends Gate>(gate: G): G => {
    DeclarationCheck.gate(declaration, gate)
    gates.push(gate)
    return gate
  }
  return {
    declaration,
    gate: (name, flags) => add(makeGate(declaration, name, flags, true)),
    feature: (name, flags) => add(makeGate(declaration, name as never, flags, false)),
    client: (needs, build, { close, identify } = {}) => {
      if (identify) identifying.add(identify)
      return {
        needs: listed(needs),
        targets: targetsAmong(declaration, needs, "A client"),
        make: build,
        close,
        identify
      }
    },
    layer: (needs, build) => {
      targetsAmong(declaration, needs, "A layer")
      for (const name of needs) layerNeeds.add(name)
      return Services.fromSettings(listed(needs), build)
    },
    setting: (name) => ({ name, sensitive: fieldOf(declaration, name).holdsSecret }),
    prepare: (block) => Standalone.prepare(declaration, block ?? {}) as never,
    configure: (block) => Standalone.configure(declaration, block ?? {}) as never,
    jsonSchema: (provider) =>
      JsonSchema.make(Declaration.withControls(declaration, provider, true), `Settings of the ${provider} provider`)
  }
}
