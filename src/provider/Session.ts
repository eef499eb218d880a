/** One launch of a provider, as the protocol and the test harness see it: calls on values, with no transport. */
import type * as Effect from "effect/Effect"
import type { Described, Reply } from "../kinds/runtime/Reply.ts"
import type { Runtime } from "../kinds/runtime/Runtime.ts"
import type { Value } from "../model/value/Value.ts"
import type * as Kinds from "./Kinds.ts"

export interface Session extends Kinds.Calls {
  readonly name: string
  /** The schema of the provider block. */
  readonly provider: Described
  /** The schema of `provider_meta`, if the provider has one. */
  readonly meta: Described | undefined
  prepare(request: { readonly config: Value }): Reply<{ readonly prepared: Value }>
  configure(request: { readonly config: Value; readonly cliVersion?: string | undefined }): Reply
  /** The configured provider, or why there is none: a sentence for the operator. */
  runtime(): Runtime | string
  /** Throws if a request with these arguments of `fetch` is for a gate that is not open. */
  checkRequest(...request: Parameters<typeof fetch>): void
  /** Keeps these texts out of what `scrub` gives. */
  conceal(secrets: ReadonlyArray<string>): void
  /** Interrupts the calls that are running and refuses later ones. Each still replies with what it has done. */
  readonly stop: Effect.Effect<void>
  /** Releases the leases that the CLI left open, and then the clients. */
  readonly close: Effect.Effect<void>
  /** The text without the secrets that this launch has read. */
  scrub(text: string): string
}
