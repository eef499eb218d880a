/** The options of `Rest.client`: where a service is, and the habits in which it differs from others. */
import type * as Duration from "effect/Duration"
import type * as Effect from "effect/Effect"
import type * as Redacted from "effect/Redacted"
import type * as Scope from "effect/Scope"
import type { Headers, Paging, Query, Reply } from "./Api.ts"
import type { Credential } from "./credentials/Credential.ts"

/** A base URL, whose query goes with every request. Where a header selects the version, the two together. */
export type Base = string | { readonly url: string; readonly headers: Headers }

/** A reply, with what an error format has in its body and headers. */
export interface Refusal extends Reply {
  readonly code: string | undefined
  readonly message: string
  readonly requestId: string | undefined
}

/**
 * - `gone`: the object does not exist.
 * - `retry`: the service did not act, and may next time. Even a POST is sent again.
 * - `lag`: the same, for what has not reached every replica yet, with a longer wait.
 * - `final`: an error.
 * - `success`: no error, though it looks like one.
 */
export type Verdict = "gone" | "retry" | "lag" | "final" | "success"

/** One read's share of the reply to a batch. */
export interface Part {
  /** The position of the read in the request. */
  readonly index: number
  readonly status: number
  readonly headers?: Readonly<Record<string, string>> | null | undefined
  readonly body?: unknown
}

/** A service's way to make several reads in one POST. */
export interface Batching {
  /** Below the base of each version, such as `batch`. */
  readonly path: string
  /** The most reads in one request. */
  readonly limit: number
  /** The body, from the path and query of each read. */
  request(addresses: ReadonlyArray<string>): object
  /** The answers in a reply, in any order. Undefined if it is no reply to a batch. */
  parts(reply: unknown): ReadonlyArray<Part> | undefined
}

export interface Service<Version extends string> {
  /** The base of `stable`, and that of each gate under the gate's name. */
  readonly versions: { readonly stable: Base } & { readonly [V in Version]: Base }
  /** A secret is sent as a bearer token. */
  readonly credential?: Credential | Redacted.Redacted<string>
  /** For every request, such as an API key. */
  readonly headers?: Headers
  /** `Network.fetch`, unless given. */
  readonly fetch?: Effect.Effect<typeof globalThis.fetch, Error, Scope.Scope>
  /** For messages: what the service is called, and the setting that holds its address. */
  readonly name?: string
  readonly setting?: string
  /** What a reply means, a 2xx too. With undefined, its status and its body decide. */
  readonly classify?: (refusal: Refusal) => Verdict | undefined
  /** The parameters for a query. Unless given, each entry of `where` is a parameter, and `select` is ignored. */
  readonly query?: (query: Query) => Readonly<Record<string, string>>
  readonly paging?: Paging
  /** Gathers reads that are made at the same time. */
  readonly batch?: Batching
  /** Requests a second: for all, or by the start of their paths, as in `{ "/reports": 0.5 }`. */
  readonly rateLimit?: number | Readonly<Record<string, number>>
  /**
   * For how long some replicas may miss a write. Within that time, what contradicts a write of this client is waited
   * out: a 404 or a list without the new object, and a read without the new values.
   */
  readonly lag?: Duration.Input
  /** For one attempt at a request. 30 seconds, unless given. */
  readonly timeout?: Duration.Input | undefined
  /** Before the first retry or poll, from which later pauses grow. 200 ms, unless given. */
  readonly retryDelay?: Duration.Input | undefined
}
