/** Runs an author's function that may answer with a value, a promise or an Effect. */
import * as Effect from "effect/Effect"
import * as Sync from "./Sync.ts"

/** What an author's function may return: an Effect, a promise, or the value itself. */
// `Promise` adds nothing to `PromiseLike` but a short compile error for an async function with a wrong result.
export type Task<A, R = never> = Effect.Effect<A, unknown, R> | Promise<A> | PromiseLike<A> | A

/** Gives the task's result as it is, even an Effect: for a result that the author's own code takes up. */
export const once = <A, R = never>(start: () => Task<A, R>): Effect.Effect<A, unknown, R> =>
  Effect.flatMap(Effect.try({ try: start, catch: (error) => error }), (task) => {
    if (Effect.isEffect(task)) return task as Effect.Effect<A, unknown, R>
    if (!Sync.isPending(task)) return Effect.succeed(task as A)
    return Effect.tryPromise({ try: () => Promise.resolve(task as A), catch: (error) => error })
  })

const notRun = (what: string, wayOut: string) =>
  Effect.fail(new Error(`The provider's code returned ${what}, which nothing runs. Its authors should ${wayOut}.`))

/** Work that the result still holds is run or refused, since dropping it would pass for success. */
export const run = <A, R = never>(start: () => Task<A, R>): Effect.Effect<A, unknown, R> =>
  Effect.flatMap(once(start), (result) => {
    if (Sync.isPending(result)) return run<A, R>(() => result)
    if (typeof result === "function") return notRun("a function", "call it")
    if (Object.prototype.toString.call(result).endsWith("Generator]"))
      return notRun("a generator", "use Effect.gen, Effect.fn or an async function")
    if (Array.isArray(result) && result.some(Sync.isPending))
      return notRun("an array of Effects or promises", "join them with Effect.all or Promise.all")
    return Effect.succeed(result)
  })
