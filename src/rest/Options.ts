/** The types of what an author writes for `Rest.resource` and `Rest.dataSource`. */
import type * as Effect from "effect/Effect"
import type { Client } from "../config/Client.ts"
import type { Answer, Context, GateRead, GateWrite, Operations, Result, Run } from "../kinds/runtime/Handlers.ts"
import type { Failure } from "../model/diagnostic/Diagnostic.ts"
import type { Created, Gates, Obj } from "../model/schema/HandlerTypes.ts"
import type { Json, Reply } from "./Api.ts"
import type { Case, Names } from "./Names.ts"
import type { RestError } from "./RestError.ts"

/** Where a type's objects are, and what they look like there. */
export interface Location<F> {
  /** Of one object, below each version's base: `/zones/{zone_id}/records/{id}`. */
  readonly path: string
  /** Where objects are created and listed. `path` without its last segment, unless given. */
  readonly collection?: string
  /** How the service spells `display_name`: as it is, unless given. */
  readonly case?: Case
  readonly names?: Names<F, null>
  /** Finds the object in a reply, or in an item of a list, where it has an envelope. */
  readonly unwrap?: (reply: Json) => unknown
  /** For a service that goes on showing what was deleted. */
  readonly gone?: (object: Json) => boolean
}

/** A write that the service finishes later, and reports on at an address of its own. */
export interface LongOperation {
  /** The URL to poll, if this write started an operation. Unless given, the `Operation-Location` or `Location` of a 202. */
  readonly link?: (reply: Reply) => string | undefined
  readonly done: (operation: Json) => boolean
  /** Why it failed, if it did. */
  readonly error?: (operation: Json) => string | null | undefined
  /** The new object, or as much as its id, in the reply to a create or in the operation. */
  readonly object?: (operation: Json) => unknown
}

/** How a resource is written. */
export interface Writes {
  /** A PUT goes to `path`, and only if no object is there. POST to `collection`, unless given. */
  readonly createWith?: "POST" | "PUT"
  /**
   * PATCH, the default, sends the attributes that changed. `merge-patch` does so as RFC 7396 has it, with null for a
   * map's keys that were removed. PUT sends the whole object, and is taken to drop the gated values.
   */
  readonly updateWith?: "PATCH" | "merge-patch" | "PUT"
  /** Gives each body its envelope, or constants. `version` is `stable` or a gate's name. */
  readonly wrap?: (body: Json, version: string) => object
  /** Writes with the same key run one at a time, whatever their type: `/zones/{zone_id}`. */
  readonly lock?: string
  readonly operation?: LongOperation
  /** After each write the object is read until this holds, and after a delete until it is gone. Throw to fail. */
  readonly ready?: (object: Json) => boolean
}

/** A handler with a third argument: the one that it replaces, which can be given another input. */
type Override<H, A> = H extends (subject: infer S, context: infer X) => infer Returned
  ? (subject: S, context: X, usual: (subject: S) => Effect.Effect<A, RestError | Failure>) => Returned
  : never

export interface Overrides<F, C, Whole = false> {
  readonly create?: Override<Operations<F, C, Whole>["create"], Created<F>>
  readonly read?: Override<Operations<F, C, Whole>["read"], Result<F> | null>
  readonly update?: Override<Operations<F, C, Whole>["update"], Result<F>>
  readonly delete?: Override<Operations<F, C, Whole>["delete"], void>
}

interface ReadOverride<F, C> {
  readonly read?: Override<GateRead<F, C>["read"], Result<F> | null>
}

export type GateOverrides<F, C> = {
  readonly [G in Gates<F>]?: ReadOverride<F, C> & {
    readonly write?: Override<GateWrite<F, C, G>["write"], Result<F>>
  }
}

export type UnmixedOverrides<F, C> = { readonly [G in Gates<F>]?: Overrides<F, C, true> }

export interface Lookup<F, C> extends Location<F> {
  /** A list or set of objects, which takes every item of the collection at `path`. */
  readonly into?: keyof F & string
  readonly read?: Override<
    (input: Obj<F, "stable-input">, context: Context<C> & Run) => Answer<Result<F> | null | undefined>,
    Result<F> | null
  >
  readonly timeouts?: { readonly read?: string }
}

export type LookupOverrides<F, C> = { readonly [G in Gates<F>]?: ReadOverride<F, C> }

export interface Served<C> {
  /** One that builds a `Rest.client`, with a version for each gate. */
  readonly client: Client<C>
}
