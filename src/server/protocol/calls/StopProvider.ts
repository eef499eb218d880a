/**
 * Sent when the operator presses Ctrl-C. Unlike a cancellation, it leaves the CLI listening: each running call winds up
 * and still replies, so an object that was just created reaches the state.
 */
import * as Effect from "effect/Effect"
import type * as Method from "../Method.ts"

export type Request = Record<never, never>

export type Reply = Record<never, never>

export const StopProvider: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "StopProvider",
  nameInProtocol5: "Stop",
  fields: () => ({
    request: {},
    reply: {}
  }),
  // A provider that failed to load has nothing to stop.
  failed: () => ({}),
  answer: (_, session) => Effect.as(session.stop, {})
}
