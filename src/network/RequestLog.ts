/**
 * One debug line for each request of `Network.fetch`, from which an operator can tell which API version a run used. A
 * client is shared by all calls, so the labels travel with the running code, on the watch that `Placeholder` carries
 * through Effects and async functions alike. It wraps a `fetch`, whatever its transport.
 */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as LogLevel from "effect/LogLevel"
import * as References from "effect/References"
import * as Placeholder from "../model/diagnostic/Placeholder.ts"
import * as LoggedUrl from "./LoggedUrl.ts"
import { NetworkError } from "./NetworkError.ts"

/** On whose behalf a request is sent. */
export interface Sender {
  readonly type: string
  readonly operation: string
  readonly gate: string
}

interface Log {
  readonly sender: Sender
  /** The call's logger, from outside the provider's layer, which may have replaced it or raised its level. */
  readonly context: Context.Context<never>
  scrub(text: string): string
}

const logs = new WeakMap<Placeholder.Watch, Log>()

/** Logs the requests that a part of a call sends, under these labels. Below the debug level it adds nothing. */
export const from =
  (sender: Sender, scrub: Log["scrub"]) =>
  <A, E>(work: Effect.Effect<A, E>): Effect.Effect<A, E> =>
    Effect.flatMap(LogLevel.isEnabled("Debug"), (enabled) => {
      if (!enabled) return work
      return Effect.contextWith((context: Context.Context<never>) => {
        const call = Context.get(context, Placeholder.Current)
        if (call === undefined) return work
        const watch = { ...call }
        logs.set(watch, { sender, context, scrub })
        return Effect.provideService(work, Placeholder.Current, watch)
      })
    })

/**
 * The labels of a request that comes from no call. Its gate is not `none`, since a gate's handler may have queued it.
 */
const nobody: Sender = { type: "unknown", operation: "unknown", gate: "unknown" }

const methodOf = (...[input, init]: Parameters<typeof fetch>): string => {
  const method: unknown = init?.method ?? (input instanceof Request ? input.method : "GET")
  return typeof method === "string" && /^[a-z-]+$/i.test(method) ? method.toUpperCase() : LoggedUrl.malformed
}

/** `opener` is the call that built the client. Its logger takes the requests that come from no call. */
export const logged =
  (send: typeof fetch, opener: Placeholder.Watch | undefined): typeof fetch =>
  (input, init) => {
    const caller = Placeholder.current()
    const watch = caller ?? opener
    const log = watch && logs.get(watch)
    if (log === undefined) return send(input, init)

    const { type, operation, gate } = caller ? log.sender : nobody
    const request = `method=${methodOf(input, init)} url=${LoggedUrl.of(input, log.scrub)}`
    const start = performance.now()
    const write = (status: number | "failed", why = ""): void => {
      const outcome = `status=${status} ms=${Math.round(performance.now() - start)}${why}`
      const line = `HTTP request: type=${type} operation=${operation} gate=${gate} ${request} ${outcome}`
      const record = Effect.logDebug(log.scrub(line))
      Effect.runForkWith(caller ? log.context : Context.omit(References.CurrentLogAnnotations)(log.context))(record)
    }
    return send(input, init).then(
      (response) => {
        write(response.status)
        return response
      },
      (error) => {
        // Any other error is the reason of the caller's own signal, which may hold anything.
        write("failed", ` error=${JSON.stringify(error instanceof NetworkError ? error.message : "It was aborted.")}`)
        throw error
      }
    )
  }
