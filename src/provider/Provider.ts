/** Puts a provider together from its settings, its types and its layer, and checks that they fit each other. */
import type * as Layer from "effect/Layer"
import * as Declaration from "../config/Declaration.ts"
import * as ProviderConfig from "../config/ProviderConfig.ts"
import { fieldOf } from "../config/Resolver.ts"
import * as Services from "../config/Services.ts"
import type { Action } from "../kinds/action/Action.ts"
import type { DataSource } from "../kinds/datasource/DataSource.ts"
import type { EphemeralResource } from "../kinds/ephemeral/EphemeralResource.ts"
import type { ProviderFunction } from "../kinds/function/ProviderFunction.ts"
import * as ListDefinition from "../kinds/list/ListDefinition.ts"
import type { ListResource } from "../kinds/list/ListResource.ts"
import type { Resource } from "../kinds/resource/Resource.ts"
import * as Definition from "../kinds/runtime/Definition.ts"
import * as Meta from "../kinds/runtime/Meta.ts"
import * as Declare from "../model/schema/Declare.ts"
import * as Field from "../model/schema/Field.ts"
import type { Fields } from "../model/schema/HandlerTypes.ts"
import * as Kinds from "./Kinds.ts"
import * as Wrapping from "./Wrapping.ts"

/** What an entry file default-exports. */
export interface Provider {
  readonly _tag: "Provider"
  readonly name: string
  /** @internal With the settings that the library adds. */
  readonly declaration: Declaration.Declaration
  /** @internal */
  readonly types: Kinds.Definitions
  /** @internal What builds its layer. */
  readonly services: Services.Services | undefined
  /** @internal */
  readonly meta: Meta.Meta | undefined
  /** @internal Only for one from `Provider.wrap`. */
  readonly wrapping: Wrapping.Wrapping | undefined
}

/** The parts of a provider. */
export interface Options<
  Resources = Resource,
  DataSources = DataSource,
  Ephemerals = EphemeralResource,
  Lists = ListResource,
  Actions = Action
> {
  readonly config?: ProviderConfig.Any
  readonly resources?: ReadonlyArray<Resources>
  readonly dataSources?: ReadonlyArray<DataSources>
  readonly ephemeralResources?: ReadonlyArray<Ephemerals>
  readonly listResources?: ReadonlyArray<Lists>
  readonly actions?: ReadonlyArray<Actions>
  readonly functions?: ReadonlyArray<ProviderFunction>
  /** The arguments of a module's `provider_meta` block. A handler reads them with `context.meta`. */
  readonly meta?: Fields
  /** The Effect services that handlers can `yield*`. It is built when the first handler runs, and released at exit. */
  readonly layer?: Layer.Layer<never, unknown>
}

type ServicesOf<Type> = Type extends { readonly "~services"?: infer R } ? Exclude<R, undefined> : never

/** Demands a layer that provides `R`, unless that is nothing. */
type Providing<R> = [R] extends [never] ? unknown : { readonly layer: Layer.Layer<R, unknown> }

/** @internal */
export const isProvider = (value: unknown): value is Provider =>
  typeof value === "object" && value !== null && "_tag" in value && value._tag === "Provider"

const checkReferences = (declaration: Declaration.Declaration, definition: Definition.Definition): void => {
  const { kind, name, own, gate: wholeGate, needs } = definition
  const user = `The ${kind.noun} ${name}`
  for (const gate of [...own.gates, ...own.features, ...(wholeGate ? [wholeGate] : [])]) {
    if (!declaration.gates.includes(gate))
      Declare.refuse(`${user} uses the gate ${gate.name} of another provider's config.`)
  }
  const inherited = Field.declarations(own.shape).flatMap(([, field]) => field.options.inherit?.name ?? [])
  for (const setting of [...needs, ...inherited]) {
    if (!declaration.alternatives.has(setting)) fieldOf(declaration, setting, user)
  }
}

type Parts = Options<
  Resource<unknown>,
  DataSource<unknown>,
  EphemeralResource<unknown>,
  ListResource<unknown>,
  Action<unknown>
>

const assemble = (name: string, options: Parts, wrapping: Wrapping.Wrapping | undefined): Provider => {
  if (!/^[a-z](-?[a-z0-9])*$/.test(name)) {
    Declare.refuse(`"${name}" cannot name a provider: use lower-case letters, digits and single hyphens.`)
  }
  const { config = ProviderConfig.make({}), layer } = options
  const hasTypes = wrapping !== undefined || Kinds.keys.some((key) => key !== "functions" && options[key]?.length)
  const identifying = new Set([...config.declaration.identifying, ...(wrapping?.identify ? [wrapping.identify] : [])])
  const declaration = {
    ...Declaration.withControls({ ...config.declaration, identifying }, name, hasTypes),
    foreignBlock: wrapping !== undefined
  }
  const services = layer && Services.make(declaration, layer)
  const named = (key: Kinds.Key, fullName: (definition: Definition.Definition) => string) => {
    const found = new Map<string, Definition.Definition>()
    for (const { definition } of options[key] ?? []) {
      checkReferences(declaration, definition)
      const full = fullName(definition)
      if (found.has(full)) Declare.refuse(`There are two of the ${definition.kind.noun} ${full}.`)
      found.set(full, services ? Definition.dependingOn(definition, services) : definition)
    }
    return found
  }
  const prefixed = (one: Definition.Definition): string => one.options.typeName ?? `${name}_${one.name}`
  const resources = named("resources", prefixed)
  const types = Kinds.record((key) => {
    if (key === "listResources") return named(key, (list) => ListDefinition.typeAmong(list, resources))
    return key === "resources" ? resources : named(key, key === "functions" ? (one) => one.name : prefixed)
  }) as Record<Kinds.Key, unknown> as Kinds.Definitions
  return {
    _tag: "Provider",
    name,
    declaration,
    types,
    services,
    wrapping,
    meta: options.meta && Meta.make(options.meta)
  }
}

/** Each type's full name is the provider's name, an underscore and its own, unless it has a `typeName`. */
export const make = <
  Resources extends Resource<unknown> = Resource,
  DataSources extends DataSource<unknown> = DataSource,
  Ephemerals extends EphemeralResource<unknown> = EphemeralResource,
  Lists extends ListResource<unknown> = ListResource,
  Actions extends Action<unknown> = Action
>(
  name: string,
  options: Options<Resources, DataSources, Ephemerals, Lists, Actions> &
    NoInfer<Providing<ServicesOf<Resources | DataSources | Ephemerals | Lists | Actions>>>
): Provider => assemble(name, options, undefined)

/**
 * Puts our settings, target guard, gates and waivers in front of a released provider, whose executable `--wrapped` names.
 * A type of our own stands beside the child's, or replaces the one with its name.
 */
export const wrap = <
  Resources extends Resource<unknown> = Resource,
  DataSources extends DataSource<unknown> = DataSource,
  Ephemerals extends EphemeralResource<unknown> = EphemeralResource,
  Lists extends ListResource<unknown> = ListResource,
  Actions extends Action<unknown> = Action
>(
  name: string,
  options: Omit<Options<Resources, DataSources, Ephemerals, Lists, Actions>, "meta"> & {
    /** A setting with the name of one of the child's is handed to it. The others are never in the provider block. */
    readonly config: ProviderConfig.Any
    readonly gated?: ReadonlyArray<Wrapping.Gating>
    /**
     * The child's settings that decide where it connects and as whom, beside the target and the alternatives. Only those
     * hold it back while they are unknown. Unless this is given, every setting does.
     */
    readonly connection?: Wrapping.Connection
    /** Settings among which the child chooses whom to sign in as. If the block or a variable gives any, no file adds another. */
    readonly credentials?: ReadonlyArray<string>
    /** Where the service says who it is. That is read once a run, and is then the target, as with a client's `identify`. */
    readonly identify?: Wrapping.Identify
    /** Refuses a declaration that marks no target and has no `identify`. `plansafe init` writes it. */
    readonly requireTarget?: boolean
  } & NoInfer<Providing<ServicesOf<Resources | DataSources | Ephemerals | Lists | Actions>>>
): Provider => assemble(name, options, Wrapping.make(options.config, options))
