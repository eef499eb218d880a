/** The types of what an author writes for a type of any kind. */
import type { Effect } from "effect/Effect"
import type { Client } from "../../config/Client.ts"
import type { Created, Fields, Gated, Gates, IdPart, Obj, WritableGates } from "../../model/schema/HandlerTypes.ts"
import type { Gate, Rule, Setting } from "../../model/schema/References.ts"
import type { Task } from "../../model/task/Task.ts"
import type { Path } from "../../model/value/Path.ts"
import type { Unknown } from "../../model/value/Value.ts"

/** What a handler may return. Which services its Effect requires is checked by `Provider.make`. */
export type Answer<A> = Task<A, unknown>

type Requiring<R> = (...args: never) => Effect<unknown, unknown, R> | PromiseLike<Effect<unknown, unknown, R>>

/**
 * Always `unknown`, so it takes no part in checking the options. It is there for the compiler to infer what each
 * handler requires: `S` by the handler's name, and `G` by the gate's name and then the handler's.
 */
export type Inferring<S, G> = [S, G] extends [symbol, symbol]
  ? { [K in keyof S]: Requiring<S[K]> } | { [K in keyof G]: { [H in keyof G[K]]: Requiring<G[K][H]> } }
  : unknown

/** What is no handler, or returns no Effect, is inferred to require `unknown`. An array, such as `moved`, holds no handlers. */
type Each<S, Name = string> =
  S extends ReadonlyArray<unknown>
    ? never
    : { [K in keyof S]-?: K extends Name ? (unknown extends S[K] ? never : S[K]) : never }[keyof S]

type Among<S> = Each<S, HandlerName>

type HandlerName = "create" | "read" | "update" | "delete" | "write" | "import"

type GateName<G> = Exclude<keyof G, HandlerName | keyof Lifecycle<unknown, unknown> | keyof WholeType>

/** Like `Requirements`, for a kind with one handler, and one more under each gate's name. */
export type RequirementsOf<Name extends string, S, G> = [S, G] extends [unknown, unknown]
  ? Each<S, Name> | { [K in GateName<G>]: Each<G[K], Name> }[GateName<G>]
  : never

/** The Effect services that all the handlers require between them. */
export type Requirements<S, G> = [S, G] extends [unknown, unknown]
  ? Among<S> | { [K in GateName<G>]: Among<G[K]> }[GateName<G>] | Each<G["checks" & keyof G]>
  : never

/** The second argument of a handler. `C` is what its client builds. */
export interface Context<C> {
  readonly client: C
  /** Aborted on a time-out or Ctrl-C. An Effect is interrupted as well. */
  readonly signal: AbortSignal
}

/** Writes to the CLI's log, which `TF_LOG_PROVIDER` turns on. Secrets are left out. */
export type Log = {
  readonly [Level in "debug" | "info" | "warn" | "error"]: (message: string, fields?: Record<string, unknown>) => void
}

/** What the context of every handler has beside its client and its signal. */
export interface Run {
  /** Shows the operator a warning with this call's reply. `path` names the attribute whose line the CLI prints. */
  warn(summary: string, detail?: string, path?: Path): void
  readonly log: Log
  /** The provider has one once it is built with one. The CLI's is a bare number, which does not tell the two CLIs apart. */
  readonly versions: { readonly provider: string | undefined; readonly cli: string | undefined }
  /** The module's `provider_meta` block, given the `meta` of `Provider.make`. Null if the CLI sent none. */
  meta<F extends Fields>(fields: F): Obj<F, "input"> | null
}

/** What the context of a resource's handler has besides. */
export interface OnObject extends Run {
  /** Texts that are kept with the object and that no plan shows, such as an ETag. They are in the state file. */
  readonly privateData: Map<string, string>
}

/** What a handler tells the library about an object. What a write leaves out keeps its value, and what a `read` leaves out is empty. */
export type Result<F> = Obj<F, "result">

/** The context of `create` and `update`. */
export interface WriteContext<F, C> extends Context<C> {
  /** Records what is true so far, such as a new id, so that it reaches state whatever happens next. */
  checkpoint(result: Result<F>): void
}

// biome-ignore lint/suspicious/noConfusingVoidType: a handler with nothing to add returns what its last call did
type Nothing = void | null

type Input<F, Whole> = Obj<F, Whole extends true ? "input" : "stable-input">
type Change<F, Whole> = Obj<F, Whole extends true ? "change" : "stable-change">
type State<F, Whole> = Obj<F, Whole extends true ? "state" : "stable-state">

/**
 * The four operations on one API version. `Whole` says whether it has the gated properties too.
 * They are not methods, whose looser check would let an annotated handler claim a property that it does not get.
 */
export interface Operations<F, C, Whole = false> {
  readonly create: (input: Input<F, Whole>, context: WriteContext<F, C> & OnObject) => Answer<Created<F>>
  /** Null means that the object is gone. Anything that leaves room for doubt must fail instead. */
  readonly read: (state: State<F, Whole>, context: Context<C> & OnObject) => Answer<Result<F> | null>
  /** Not needed if every change replaces the object. */
  readonly update?: (
    input: Change<F, Whole>,
    context: WriteContext<F, C> &
      OnObject & { readonly state: State<F, Whole>; readonly changes: Partial<Change<F, Whole>> }
  ) => Answer<Result<F> | Nothing>
  readonly delete: (state: State<F, Whole>, context: Context<C> & OnObject) => Answer<unknown>
}

export interface GateRead<F, C> {
  /** Only what lies behind the gate is taken from the result. */
  readonly read: (state: Obj<F, "state">, context: Context<C> & OnObject) => Answer<Result<F> | null>
}

export interface GateWrite<F, C, G> {
  /**
   * Gets the gated properties that changed, each in its place. Null clears one. A collection comes with all its
   * elements, in the order that they have in `state`, which holds their stable attributes.
   */
  readonly write: (
    changes: Gated<F, G>,
    context: Context<C> & OnObject & { readonly state: Obj<F, "state"> }
  ) => Answer<Result<F> | Nothing>
}

/** For each gate in the declaration, its handlers under its name. */
export type ForGates<F, C> = {
  readonly [G in Gates<F>]: G extends WritableGates<F> ? GateRead<F, C> & GateWrite<F, C, G> : GateRead<F, C>
}

export interface Common<F, C> {
  readonly description?: string
  /** What to do instead. Using the type gives a warning with this text. */
  readonly deprecated?: string
  /** The type's full name, where that is not the provider's name, an underscore and its own. */
  readonly typeName?: string
  readonly client?: Client<C>
  readonly rules?: ReadonlyArray<Rule<NoInfer<Obj<F, "plain">>>>
}

export interface WholeType {
  /** The whole type exists only behind this gate. */
  readonly gate?: Gate
}

export interface PlanContext<F> {
  /** Null for a new object. */
  readonly prior: Obj<F, "state"> | null
  setting<A>(setting: Setting<A>): A | Unknown
}

/** For a kind with one handler: `Stable` under its name, and `Whole` under each gate's, for when a gated argument is set. */
export type OneHandler<F, Name extends string, Stable, Whole> = { readonly [N in Name]: Stable } & {
  readonly [G in Gates<F>]: { readonly [N in Name]: Whole }
}

/** One attribute of an identity. A text is short for `{ from }`. */
export type IdentityAttribute = (
  | {
      /** The attribute that holds it, dotted if that is in a block or an object. */
      readonly from: string
    }
  | {
      /** The same for every object of the type. */
      readonly value: string
    }
) & {
  /** An import may leave it out. */
  readonly optional?: boolean
  readonly description?: string
}

export interface Identity {
  readonly attributes: Readonly<Record<string, string | IdentityAttribute>>
  /** The first takes an identity from version 0 to 1, and so on. Their number is the current version. */
  readonly upgrades?: ReadonlyArray<(identity: StoredState) => StoredState>
}

/** A type whose objects a `moved` block may turn into this one's. */
export interface Move {
  /** Its full name. */
  readonly from: string
  /** Such as `hashicorp/null`. By default any. OpenTofu before 1.11.12 does not say, and then any is taken. */
  readonly provider?: string
  /** Gives a state of this type's current version. Without it the two types share their schema and its upgrades. */
  readonly convert?: (state: StoredState, version: number) => StoredState
}

/** Gives what is wrong, to follow "The configuration", or nothing. `planned` may hold unknowns. */
export type Check<F, C> = (
  planned: Obj<F, "planned">,
  context: Context<C> & Run & { readonly prior: Obj<F, "state"> | null }
) => Answer<string | Nothing>

/** A state as it was stored. Numbers that a double cannot hold are `BigDecimal`. */
export type StoredState = Readonly<Record<string, unknown>>

export interface Lifecycle<F, C> extends Common<F, C> {
  /**
   * The attribute that takes the id; several, for an id that has their values with `/` between them; or a function that
   * gives what `read` needs to find the object.
   */
  readonly import?: NoInfer<
    IdPart<F> | ReadonlyArray<IdPart<F>> | ((id: string, context: Context<C> & OnObject) => Answer<Result<F>>)
  >
  /** Fills computed attributes at plan time, or returns `unknown` for one that is about to change. */
  readonly plan?: NoInfer<(planned: Obj<F, "planned">, context: PlanContext<F>) => Obj<F, "slots">>
  /** Defaults for the `timeouts` block, such as `"90s"` or `"1h30m"`. Each is `default`, or 20 minutes, unless given. */
  readonly timeouts?: { readonly [Operation in "create" | "read" | "update" | "delete" | "default"]?: string }
  /**
   * How long the service may take to show a write, such as `"10m"`, if that is more than two minutes for a new object or
   * five seconds for a value. The next refresh waits that long for a new object too. `"0s"` never waits.
   */
  readonly appearsWithin?: string
  /** The first takes a state from schema version 0 to 1, and so on. Their number is the current version. */
  readonly upgrades?: ReadonlyArray<(state: StoredState) => StoredState>
  /** The attributes that tell one object from all others, for imports and lists. */
  readonly identity?: NoInfer<ReadonlyArray<keyof F & string> | Identity>
  /** The types that a `moved` block may come from. A text is short for `{ from }`. */
  readonly moved?: ReadonlyArray<string | Move>
  /** Rules that may ask the service, by the ids that waive them. They run in each plan that changes the object. */
  readonly checks?: NoInfer<Readonly<Record<string, Check<F, C>>>>
}
