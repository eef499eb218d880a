/** Takes the objects from what a `list` handler returned, one at a time, so that no page is fetched before it is needed. */
import * as Effect from "effect/Effect"
import type * as Stream from "effect/Stream"
import * as Placeholder from "../../model/diagnostic/Placeholder.ts"
import * as Task from "../../model/task/Task.ts"
import { drain, type Options } from "./ListDefinition.ts"

/** Gives whether it wants more. */
type Take = (object: unknown) => Effect.Effect<boolean, unknown>

const fromIterator = (
  iterator: Iterator<unknown> | AsyncIterator<unknown>,
  take: Take
): Effect.Effect<void, unknown> => {
  // A generator's body runs within `next`, which is how its requests are known to be this call's.
  const step = <A>(run: () => Task.Task<A>) => Task.once(() => Placeholder.guarding("attribute", [], run))
  return Effect.gen(function* () {
    for (let more = true; more; ) {
      const { done, value } = yield* step<IteratorResult<unknown>>(() => iterator.next())
      more = !done && (yield* take(value))
    }
  }).pipe(Effect.ensuring(Effect.ignore(step<unknown>(() => iterator.return?.()))))
}

export const forEachWhile = (options: Options, objects: unknown, take: Take): Effect.Effect<void, unknown> => {
  if (typeof objects === "object" && objects !== null) {
    if (Symbol.asyncIterator in objects)
      return fromIterator((objects as AsyncIterable<unknown>)[Symbol.asyncIterator](), take)
    if (Symbol.iterator in objects) return fromIterator((objects as Iterable<unknown>)[Symbol.iterator](), take)
    if ("pipe" in objects) return options[drain](objects as Stream.Stream<unknown, unknown>, take)
  }
  return Effect.fail(new Error("The provider's list handler must give a Stream, an async iterable or an array."))
}
