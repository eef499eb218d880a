/**
 * Waits for a service to show what was written. Many answer a write before their reads show it. Taken for "gone", that
 * would taint a new object, or make the next plan create it a second time.
 */
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Timeouts from "../runtime/Timeouts.ts"

/** The part of a call that holds the `appearsWithin` option. */
interface Lagging {
  readonly definition: { readonly options: object }
}

type Read<A> = Effect.Effect<A, Diagnostic.Failure>

/** The most milliseconds that a default wait really takes. A shorter wait makes as many reads, with shorter pauses. */
export const LongestWait: Context.Reference<number> = Context.Reference<number>("plansafe/LongestWait", {
  defaultValue: () => Number.POSITIVE_INFINITY
})

/** The `appearsWithin` option in milliseconds. Undefined if it is no duration. */
export const millis = (text: string): number | undefined => (/^0(ms|s|m|h)$/.test(text) ? 0 : Timeouts.millis(text))

const declared = ({ definition }: Lagging): string | undefined =>
  (definition.options as { readonly appearsWithin?: string }).appearsWithin

const window = (call: Lagging): number => millis(declared(call) ?? "0s") ?? 0

const usual = { object: "2m", value: "5s" }

export type Awaited = keyof typeof usual

/** How long a new object, or a written value, is given to show. */
export const limit = (call: Lagging, awaited: Awaited): string => {
  const own = declared(call)
  return own !== undefined && (window(call) === 0 || window(call) > (millis(usual[awaited]) ?? 0))
    ? own
    : usual[awaited]
}

/**
 * Repeats `read` while `again` says so, for `limit` milliseconds after `first`. Pauses grow to 2 s, or with no limit to
 * 8 s. `LongestWait` shortens only a wait that has a limit, and never to less than `own`, the milliseconds that the
 * author has asked for.
 */
export const poll = <A, E>(
  first: A,
  read: Effect.Effect<A, E>,
  again: (result: A) => boolean,
  limit: number,
  own = 0
): Effect.Effect<A, E> =>
  Effect.gen(function* () {
    const start = yield* Clock.currentTimeMillis
    const [pace, longest] =
      limit === Infinity ? [1, 8000] : [Math.min(1, Math.max(yield* LongestWait, own) / limit), 2000]
    let result = first
    for (let paused = 0, pause = 100; again(result); pause = Math.min(pause * 2, longest)) {
      // The pauses are added up as well, or the loop would never end under a test's clock that skips them and stands
      // still.
      const left = limit - Math.max(paused, ((yield* Clock.currentTimeMillis) - start) / pace)
      if (left <= 0) break
      yield* Effect.sleep(Math.min(pause, left) * pace)
      paused += pause
      result = yield* read
    }
    return result
  })

/** The last result of `read`, which is repeated while `awaited` names something that has time left to show. */
export const afterWrite = <A>(call: Lagging, read: Read<A>, awaited: (result: A) => Awaited | undefined): Read<A> =>
  Effect.gen(function* () {
    let result = yield* read
    if (awaited(result) === undefined) return result
    for (const what of ["object", "value"] as const) {
      const allowed = millis(limit(call, what)) ?? 0
      result = yield* poll(result, read, (one) => awaited(one) === what, allowed, window(call))
    }
    return result
  })

/** The time to record in a new object's private state, if the next refresh is to wait for it: it failed, or its type lags. */
export const stamp = (call: Lagging, failed: boolean): Effect.Effect<number | undefined> =>
  failed || window(call) > 0 ? Clock.currentTimeMillis : Effect.undefined

/** A refresh, repeated for what is left of the wait since `created`. Another machine's clock cannot make that longer. */
export const atRefresh = <A>(
  call: Lagging,
  created: number | undefined,
  read: Read<A>,
  isThere: (result: A) => boolean
): Read<A> =>
  created === undefined
    ? read
    : Effect.gen(function* () {
        const first = yield* read
        const passed = Math.max(0, (yield* Clock.currentTimeMillis) - created)
        const left = (millis(declared(call) ?? usual.object) ?? 0) - passed
        return yield* poll(first, read, (result) => !isThere(result), left, window(call))
      })
