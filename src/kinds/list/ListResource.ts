/** Declares how `terraform query` finds the objects of a resource type. */
import type { Effect } from "effect/Effect"
import * as Stream from "effect/Stream"
import type { Fields, Obj, TypeFields } from "../../model/schema/HandlerTypes.ts"
import * as Definition from "../runtime/Definition.ts"
import type {
  Answer,
  Common,
  Context,
  Inferring,
  OneHandler,
  RequirementsOf,
  Result,
  Run,
  WholeType
} from "../runtime/Handlers.ts"
import * as ListDefinition from "./ListDefinition.ts"

/** A list, to be listed in `Provider.make` beside its resource. `R` is the Effect services that its handlers require. */
export interface ListResource<out R = never> {
  readonly _tag: "ListResource"
  /** That of its resource, without the provider's name. */
  readonly name: string
  readonly "~services"?: R
  /** @internal */
  readonly definition: ListDefinition.ListDefinition
}

/** What the context of `list` has besides. */
export interface Listing {
  /** No more objects than this are taken, so it is a good size for a page. */
  readonly limit: number
  /** False if only the attributes of the identity and of the display name are used. */
  readonly whole: boolean
}

type Objects<A> = Stream.Stream<A, unknown, unknown> | AsyncIterable<A> | Iterable<A>

type List<C, Input, Of> = (input: Input, context: Context<C> & Run & Listing) => Answer<Objects<Result<Of>>>

type Needing<R> = Stream.Stream<unknown, unknown, R>

type Streams<R> = (...args: never) => Needing<R> | PromiseLike<Needing<R>> | Effect<Needing<R>, unknown, unknown>

/** Always `unknown`. It infers what each handler's Stream requires, as `Inferring` does for an Effect. */
type Streaming<S, G> = [S, G] extends [symbol, symbol]
  ? { [K in keyof S]: Streams<S[K]> } | { [K in keyof G]: { [H in keyof G[K]]: Streams<G[K][H]> } }
  : unknown

/**
 * `name` is that of a resource with an identity, and `fields` are those of the `config` block. `list` gives objects as a
 * `read` does. It is asked for one at a time, and is stopped when the CLI has enough.
 */
export const make = <
  F extends TypeFields,
  Of extends Fields,
  C = undefined,
  Stable = unknown,
  Gated = unknown,
  StableStream = unknown,
  GatedStream = unknown
>(
  name: string,
  fields: F,
  options: Omit<Common<F, C>, "typeName"> &
    WholeType & {
      /** The fields of the resource. */
      readonly of: Of
      /** What the CLI prints beside an object. By default, the values of its identity. */
      readonly displayName?: NoInfer<(object: Obj<Of, "state">) => string>
      /** Adds a `timeouts` block with this default. */
      readonly timeouts?: { readonly list?: string }
    } & NoInfer<OneHandler<F, "list", List<C, Obj<F, "stable-input">, Of>, List<C, Obj<F, "input">, Of>>> &
    Streaming<StableStream, GatedStream> &
    Inferring<Stable, Gated>
): ListResource<RequirementsOf<"list", Stable, Gated> | RequirementsOf<"list", StableStream, GatedStream>> => ({
  _tag: "ListResource",
  name,
  // Only this module loads Stream, so that the bundle of a provider without lists goes without it.
  definition: Definition.withHandler(
    ListDefinition.kind,
    "list",
    name,
    fields,
    Object.assign(Object.create(options), { [ListDefinition.drain]: Stream.runForEachWhile })
  )
})
