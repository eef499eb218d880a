/** The types of what an author writes for `Rest.resource` and `Rest.dataSource`. */
import type * as Effect from "effect/Effect"
import type { Client } from "../config/Client.ts"
import type { Answer, Context, GateRead, GateWrite, Operations, Result, Run } from "../kinds/runtime/Handlers.ts"
import type { Failure } from "../model/diagnostic/Diagnostic.ts"
import type { Created, Declared, Fields, Gates, Nested, Obj } from "../model/schema/HandlerTypes.ts"
import type { Json, Reply } from "./Api.ts"
import type { Case, Names } from "./Names.ts"
import type { RestError } from "./RestError.ts"

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE"

/** Whether this is an attribute's name, or the dotted name of one in a block or an object. */
type IsAttribute<Name, F> = Name extends keyof F
  ? true
  : Name extends `${infer First extends keyof F & string}.${infer Rest}`
    ? F[First] extends Declared<Nested<infer Inside>>
      ? IsAttribute<Rest, Inside>
      : false
    : string extends Name
      ? true
      : false

type Typos<Text, F> = Text extends `${string}{${infer Name}}${infer Rest}`
  ?
      | (Name extends "$etag" | "$changed" | "$uuid"
          ? never
          : IsAttribute<Name, F> extends true
            ? never
            : `{${Name}} is not an attribute`)
      | Typos<Rest, F>
  : never

/** A text whose holes are attributes. If one is not, the type is the message. */
export type Checked<Text, F> = Text extends unknown ? ([Typos<Text, F>] extends [never] ? Text : Typos<Text, F>) : never

/** `"PUT"`, `"/sites"` or `"PUT /sites"`. */
export type Short = string

/** One operation's request. What it leaves out is as usual. */
export interface Request<F = Fields> {
  readonly method?: Method
  readonly path?: string
  /**
   * A value may hold `{attribute}`, and its entry is left out if that is null. `{$etag}` is the ETag of a read that is
   * made first, `{$changed}` lists the changed properties, and `{$uuid}` is the same in each attempt at this request.
   */
  readonly query?: Readonly<Record<string, string>>
  readonly headers?: Readonly<Record<string, string>>
  /** The attributes that it takes. With `all`, as with PUT, it replaces the object, which is therefore read first. */
  readonly sends?: "all" | ReadonlyArray<keyof F & string>
  /** The attributes that it needs even if they have not changed. */
  readonly always?: ReadonlyArray<keyof F & string>
  /** In place of the type's entries for the same attributes. */
  readonly names?: Names<F, null>
  readonly wrap?: Writes["wrap"]
}

export interface Read<F = Fields> extends Pick<Request<F>, "path" | "query" | "headers" | "names"> {
  /** The object can only be found in a list: the one at `collection`, unless this request has a path. */
  readonly list?: boolean
}

export interface Requests<F = Fields> {
  /** What it does not send follows in an update. */
  readonly create?: Short | Request<F>
  readonly read?: Short | Read<F>
  /** Of several, each is sent if one of its attributes has changed. One with no `sends` takes what the others do not. */
  readonly update?: Short | Request<F> | ReadonlyArray<Short | Request<F>>
  /** Null for an object that cannot be deleted, and is only forgotten. */
  readonly delete?: Short | Request<F> | null
}

/** The mistakes in one request that its type alone lets through. */
type Mistakes<Given, F> = Given extends string
  ? Typos<Given, F>
  : Given extends ReadonlyArray<infer One>
    ? Mistakes<One, F>
    : {
        [K in keyof Given & string]: K extends "path"
          ? Typos<Given[K], F>
          : K extends "query" | "headers"
            ? Typos<Given[K][keyof Given[K]], F>
            : K extends keyof Request | keyof Read
              ? never
              : `${K} is not an option of a request`
      }[keyof Given & string]

type Among<R, F, Allowed> = {
  [K in keyof R & string]: K extends keyof Allowed ? Mistakes<R[K], F> : `${K} is not an operation`
}[keyof R & string]

/** The requests `R`, or what is wrong with them. */
export type CheckedRequests<R, F, Allowed> = [Among<R, F, Allowed>] extends [never] ? R : Among<R, F, Allowed>

/** Where a type's objects are, and what they look like there. */
export interface Location<F, P = string, T = string> {
  /** Of one object, below each version's base: `/zones/{zone_id}/records/{id}`. */
  readonly path: P
  /** Where objects are created and listed. `path` without its last segment, unless given. */
  readonly collection?: T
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
  /** Unless given, it is done when its link no longer answers 202. */
  readonly done?: (operation: Json) => boolean
  /** Why it failed, if it did. */
  readonly error?: (operation: Json) => string | null | undefined
  /** The new object, or as much as its id, in the reply to a create or in the operation. */
  readonly object?: (operation: Json) => unknown
}

/** How a resource is written. */
export interface Writes<R = Requests, L = string> {
  readonly requests?: R
  /** A PUT goes to `path`, and only if no object is there. POST to `collection`, unless given. */
  readonly createWith?: "POST" | "PUT"
  /**
   * PATCH, the default, sends the attributes that changed. `merge-patch` does so as RFC 7396 has it, with null for a
   * map's keys that were removed. PUT sends the whole object.
   */
  readonly updateWith?: "PATCH" | "merge-patch" | "PUT"
  /** Gives each body its envelope, or constants. `version` is `stable` or a gate's name. */
  readonly wrap?: (body: Json, version: string) => object
  /** Writes with the same key run one at a time, whatever their type: `/zones/{zone_id}`. */
  readonly lock?: L
  readonly operation?: LongOperation
  /** After each write the object is read until this holds, and after a delete until it is gone. Throw to fail. */
  readonly ready?: (object: Json) => boolean
}

type Step<A> = Effect.Effect<A, RestError | Failure>

/** The kit's own parts, on the API version of the handler that gets them. */
export interface Kit<F> {
  /** The usual handlers. Each works on the handler's own object, with the given attributes laid over it. */
  create(attributes?: Result<F>): Step<Created<F>>
  read(attributes?: Result<F>): Step<Result<F> | null>
  update(attributes: Result<F>): Step<Result<F>>
  delete(attributes?: Result<F>): Step<void>
  /** The attributes under the service's names, without `wrap`. */
  toJson(attributes: Result<F>): Json
  /** The attributes in a reply's JSON, after `unwrap`. */
  fromJson(json: unknown): Result<F>
  /** Any request about the handler's object, such as `"POST /sites/{id}/restart"`. */
  send(request: Short | Pick<Request<F>, "method" | "path" | "query" | "headers">, body?: object): Step<Reply>
}

/** A handler with two more arguments: the one that it replaces, which can be given another input, and the kit. */
type Override<F, H, A> = H extends (subject: infer S, context: infer X) => infer Returned
  ? (subject: S, context: X, usual: (subject: S) => Step<A>, kit: Kit<F>) => Returned
  : never

/** Puts the way out into the error for a request that is written in the place of a handler. */
type UnderRequests<Name extends string> = `A request belongs under requests: { ${Name}: ... }`

export interface Overrides<F, C, Whole = false> {
  readonly create?: Override<F, Operations<F, C, Whole>["create"], Created<F>> | UnderRequests<"create">
  readonly read?: Override<F, Operations<F, C, Whole>["read"], Result<F> | null> | UnderRequests<"read">
  readonly update?: Override<F, Operations<F, C, Whole>["update"], Result<F>> | UnderRequests<"update">
  readonly delete?: Override<F, Operations<F, C, Whole>["delete"], void> | UnderRequests<"delete">
}

interface ReadOverride<F, C> {
  readonly read?: Override<F, GateRead<F, C>["read"], Result<F> | null>
}

/** Where the objects are in a gate's version, if that differs. */
type Elsewhere<F> = Partial<Pick<Location<F>, "path" | "collection">> & { readonly requests?: Requests<F> }

/** Catches the form that `Resource.make` takes. */
export type Misplaced<F> = { readonly [G in Gates<F>]?: `The handlers of a gate belong under gates: { ${G}: ... }` }

export type GateOverrides<F, C> = {
  readonly [G in Gates<F>]?: ReadOverride<F, C> &
    Elsewhere<F> & {
      readonly write?: Override<F, GateWrite<F, C, G>["write"], Result<F>>
    }
}

export type UnmixedOverrides<F, C> = { readonly [G in Gates<F>]?: Overrides<F, C, true> & Elsewhere<F> }

export interface Lookup<F, C, P, T, R> extends Location<F, P, T> {
  readonly requests?: R
  /** A list or set of objects, which takes every item of the collection at `path`. */
  readonly into?: keyof F & string
  readonly read?: Override<
    F,
    (input: Obj<F, "stable-input">, context: Context<C> & Run) => Answer<Result<F> | null | undefined>,
    Result<F> | null
  >
  readonly timeouts?: { readonly read?: string }
}

export type LookupOverrides<F, C> = { readonly [G in Gates<F>]?: ReadOverride<F, C> & Elsewhere<F> }

export interface Served<C> {
  /** One that builds a `Rest.client`, with a version for each gate. */
  readonly client: Client<C>
}
