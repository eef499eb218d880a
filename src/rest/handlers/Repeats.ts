/**
 * Repeats a write that replaces something, when its reply is lost. The service may have stored the body and added parts
 * of its own, which the same body would erase. So the client must not send it again, and each attempt starts with a read.
 */
import * as Effect from "effect/Effect"
import type { Reply } from "../Api.ts"
import type { RestError } from "../RestError.ts"
import type { Step } from "./Sending.ts"
import * as Waiting from "./Waiting.ts"

export interface Attempt {
  /** Why the attempt before this one failed. Undefined in the first. */
  readonly earlier: RestError | undefined
  /** Goes around the write. No other failure leads to another attempt. */
  write(request: Effect.Effect<Reply, RestError>): Effect.Effect<Reply, RestError>
}

/** Whether a request failed in a way that may pass, and may have been carried out all the same. */
const isInDoubt = ({ mayHaveActed, kind }: RestError): boolean =>
  mayHaveActed && (kind === "transient" || kind === "throttled")

/** About 13 s of pauses, as for any other request. */
const most = 10

export const whileInDoubt = (attempt: (attempt: Attempt) => Step<Reply>): Step<Reply> =>
  Effect.suspend(() => {
    let left = most
    let doubt: RestError | undefined
    const write: Attempt["write"] = Effect.mapError((error: RestError) => {
      doubt = isInDoubt(error) && left-- > 0 ? error : undefined
      return error
    })
    const next = Effect.suspend(() => {
      const earlier = doubt
      doubt = undefined
      return Effect.result(attempt({ earlier, write }))
    })
    return Effect.flatMap(
      Waiting.until(next, () => doubt === undefined, Waiting.patience),
      Effect.fromResult
    )
  })
