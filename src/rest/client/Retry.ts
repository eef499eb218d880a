/** When a request is sent again, and after what pause. */
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import type { Fault } from "./Fault.ts"

export interface Policy {
  readonly firstDelay: Duration.Input
  /** False for a request that must not be carried out twice. */
  readonly repeatable: boolean
  /** The object is new, so "gone" may only mean that it has not reached every replica. */
  readonly fresh: boolean
}

/**
 * With the default first delay, these last about 13 s for a fault, 30 s for lag and 45 s for throttling.
 * A refused token is replaced once.
 */
const retries = { transient: 6, lag: 8, gone: 8, throttled: 10, unauthorized: 1, final: 0 }
/** About 6 s: short, because a value that the service rewrites or ignores looks stale for good. */
const rereads = 5

const longestBackOff = 40
const patience = Duration.toMillis("5 minutes")

const backOff = (firstDelay: Duration.Input): Schedule.Schedule<Duration.Duration> =>
  Schedule.jittered(
    Schedule.min([Schedule.exponential(firstDelay), Schedule.spaced(Duration.toMillis(firstDelay) * longestBackOff)])
  )

/** Waits as long as `Retry-After` says, or else backs off. */
const asAsked = <A extends Pick<Fault, "retryAfter">>(firstDelay: Duration.Input) =>
  backOff(firstDelay).pipe(
    Schedule.setInputType<A>(),
    Schedule.modifyDelay(({ input, duration }) => Effect.succeed(input.retryAfter || duration))
  )

/** No retry starts later than five minutes in. */
export const onFault = <A>(attempt: Effect.Effect<A, Fault>, policy: Policy): Effect.Effect<A, Fault> =>
  Effect.suspend(() => {
    // Counted by kind, or a spell of throttling would use up the wait for a new object and pass it off as gone.
    const left = { ...retries, gone: policy.fresh ? retries.gone : 0 }
    const allows = (fault: Fault): boolean => left[fault.kind]-- > 0 && (policy.repeatable || !fault.mayHaveActed)
    const schedule = Schedule.while(
      asAsked<Fault>(policy.firstDelay),
      ({ input, elapsed, duration }) => allows(input) && elapsed + Duration.toMillis(duration) <= patience
    )
    return Effect.retry(attempt, schedule)
  })

/** Reads again while the result lags behind a write. In the end the last result stands, since it may be the truth. */
export const whileStale = <A>(
  read: Effect.Effect<A, Fault>,
  isStale: (result: A) => boolean,
  firstDelay: Duration.Input
): Effect.Effect<A, Fault> => Effect.repeat(read, { schedule: backOff(firstDelay), while: isStale, times: rereads })

/** Looks again until a look says `done`. Only the operation's time-out ends the wait. */
export const until = <E>(
  look: Effect.Effect<{ readonly done: boolean; readonly retryAfter?: number | undefined }, E>,
  firstDelay: Duration.Input,
  firstWait: number | undefined
): Effect.Effect<void, E> => {
  const looks = Effect.asVoid(Effect.repeat(look, { schedule: asAsked(firstDelay), until: ({ done }) => done }))
  return firstWait ? Effect.delay(looks, firstWait) : looks
}
