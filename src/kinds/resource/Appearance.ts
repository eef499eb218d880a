/**
 * Waits for a new object to appear. Many services answer a create before their reads show it. Taken for "gone", that
 * would taint the object in the same apply, or make the next plan create it a second time.
 */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Timeouts from "../runtime/Timeouts.ts"

/** A type, as far as the wait goes. */
interface Lagging {
  readonly type: string
  readonly definition: { readonly options: object }
}

type Read<A> = Effect.Effect<A, Diagnostic.Failure>

/** In the apply that creates an object, a wait can only put off an error, so every type has one. */
const usual = "5s"

/** The `appearsWithin` option in milliseconds. Undefined if it is no duration. */
export const millis = (text: string): number | undefined => (/^0(ms|s|m|h)$/.test(text) ? 0 : Timeouts.millis(text))

const declared = ({ definition }: Lagging): string | undefined =>
  (definition.options as { readonly appearsWithin?: string }).appearsWithin

/** Repeats `read`, with pauses that grow to 2 s, until it finds the object or `limit` milliseconds are over. */
const poll = <A>(read: Read<A>, isThere: (result: A) => boolean, limit: number): Read<A> =>
  Effect.gen(function* () {
    const start = yield* Clock.currentTimeMillis
    for (let paused = 0, pause = 100; ; pause = Math.min(pause * 2, 2000)) {
      const result = yield* read
      // The pauses count too, so that a test's clock which skips them and keeps the time does not spin.
      const left = limit - Math.max(paused, (yield* Clock.currentTimeMillis) - start)
      if (isThere(result) || left <= 0) return result
      yield* Effect.sleep(Math.min(pause, left))
      paused += pause
    }
  })

/** What `read` gives once it is not null, for an object that this apply wrote. Only a new one is waited for. */
export const afterWrite = (call: Lagging, isNew: boolean, read: Read<unknown>): Read<unknown> => {
  const within = declared(call) ?? usual
  const advice = isNew
    ? ` It was given ${within} to show it. If it needs longer, the provider's authors can set appearsWithin on ${call.type}.`
    : ""
  return Effect.filterOrFail(
    poll(read, (result) => result !== null, isNew ? (millis(within) ?? 0) : 0),
    (result) => result !== null,
    () =>
      Diagnostic.failure(
        `Cannot read ${call.type} after writing it`,
        `The service says that it does not exist.${advice}`
      )
  )
}

const window = (call: Lagging): number => millis(declared(call) ?? "0s") ?? 0

/** Whether the author says that new objects lag, so that a second write must wait for a read to find one. */
export const lags = (call: Lagging): boolean => window(call) > 0

/** The time to record in a new object's private state, if a later refresh is to wait for it. */
export const stamp = (call: Lagging): Effect.Effect<number | undefined> =>
  lags(call) ? Clock.currentTimeMillis : Effect.undefined

/** A refresh, repeated for what is left of the wait since `created`. Another machine's clock cannot make that longer. */
export const atRefresh = <A>(
  call: Lagging,
  created: number | undefined,
  read: Read<A>,
  isThere: (result: A) => boolean
): Read<A> =>
  created === undefined
    ? read
    : Effect.flatMap(Clock.currentTimeMillis, (now) => poll(read, isThere, window(call) - Math.max(0, now - created)))
