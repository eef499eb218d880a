/** Keeps a token fresh. It signs in on first use, before the token ends and after a 401, with one sign-in at a time. */
import * as Cache from "effect/Cache"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fault from "../client/Fault.ts"
import type { Granted } from "./Granted.ts"

export interface Token {
  readonly scheme: "Bearer" | "Basic"
  readonly text: string
  /** In milliseconds since 1970. */
  readonly renewAt: number
}

export interface Tokens {
  /** The token in hand, or a new one if that is near its end. */
  readonly current: Effect.Effect<Token, Fault.Fault>
  /** Forgets a token that was refused, unless another call has replaced it already. False if there is no other to get. */
  discard(token: Token): Effect.Effect<boolean>
}

const margin = 5 * 60_000

/** A short token is renewed halfway. One that seems to have ended already comes from a clock that disagrees with ours. */
const renewAt = ({ endsAt = Infinity }: Granted, asked: number): number =>
  endsAt <= asked ? Infinity : Math.max(endsAt - margin, (asked + endsAt) / 2)

export const fixed = (scheme: Token["scheme"], text: string): Tokens => ({
  current: Effect.succeed({ scheme, text, renewAt: Infinity }),
  discard: () => Effect.succeed(false)
})

export const renewing = (obtain: Effect.Effect<Granted, Fault.Fault>): Effect.Effect<Tokens> => {
  const signIn = Effect.gen(function* () {
    const asked = yield* Clock.currentTimeMillis
    const granted = yield* obtain
    // RFC 6749, section 7.1: a client must not use a token whose type it does not understand.
    if (granted.type && granted.type.toLowerCase() !== "bearer")
      return yield* Effect.fail(Fault.final("The token's token_type is not Bearer, which is the only one supported."))
    const token: Token = { scheme: "Bearer", text: granted.text, renewAt: renewAt(granted, asked) }
    return { token, lasts: token.renewAt - (yield* Clock.currentTimeMillis) }
  }).pipe(
    Effect.mapError(
      ({ kind, detail, ...fault }): Fault.Fault => ({
        ...fault,
        // Whatever the sign-in service says, it says nothing about the object that the request is for.
        kind: kind === "throttled" || kind === "transient" ? kind : "final",
        mayHaveActed: false,
        detail: `Could not sign in. ${detail}`
      })
    )
  )
  // Calls that wait for a sign-in share its failure, and a later call tries afresh.
  const held = Cache.makeWith((_: undefined) => signIn, {
    capacity: 1,
    timeToLive: (exit) => (Exit.isSuccess(exit) ? Math.max(exit.value.lasts, 0) : 0),
    requireServicesAt: "lookup"
  })
  return Effect.map(held, (cache) => ({
    current: Effect.map(Cache.get(cache, undefined), ({ token }) => token),
    discard: (refused) =>
      Effect.as(
        Cache.invalidateWhen(cache, undefined, ({ token }) => token === refused),
        true
      )
  }))
}
