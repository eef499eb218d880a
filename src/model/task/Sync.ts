/** Throws if an author's function that must be synchronous returns a promise or an Effect, which would be taken for true. */
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"

export const isPending = (value: unknown): boolean => Effect.isEffect(value) || Predicate.isPromiseLike(value)

/** What the function `source` returned. Throws if that is an Effect or a promise. */
export const result = <A>(source: string, value: A): A => {
  if (!isPending(value)) return value
  // Nothing waits for it, and an unhandled rejection would end the process.
  if (value instanceof Promise) value.catch(() => {})
  throw new Error(`${source} returned ${Effect.isEffect(value) ? "an Effect" : "a promise"}, and must be synchronous.`)
}
