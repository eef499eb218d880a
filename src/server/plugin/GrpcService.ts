/**
 * Joins the protocol's calls to the provider's session, as methods from bytes to bytes for the gRPC server. Each call
 * runs in a fiber of its own, which is interrupted when the CLI cancels. Whatever goes wrong in one becomes diagnostics
 * in its reply, because the CLI shows a gRPC error only as "Plugin error".
 */

import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as GlobalFetch from "../../network/GlobalFetch.ts"
import type { Session } from "../../provider/Session.ts"
import * as Calls from "../protocol/Calls.ts"
import { toDiagnostics } from "../protocol/Convert.ts"
import * as Method from "../protocol/Method.ts"
import type { Protocol } from "../protocol/Protocol.ts"
import type * as Grpc from "./Grpc.ts"
import * as Log from "./Log.ts"
import { describe, type Output } from "./Output.ts"

/** Loads the provider's code, and gives the effect that starts its session. */
export type Load = () => Promise<Effect.Effect<Session>>

export interface Service {
  /** By gRPC path. */
  readonly methods: ReadonlyMap<string, Grpc.Method>
  /** Rejects with a `Failure` if the provider could not be loaded. */
  session(): Promise<Session>
  /** Tells the running calls to wind up, as StopProvider does. */
  stop(): Promise<void>
  /** Waits for the calls that are left, such as an apply that outlived its connection, and releases the clients. */
  close(): Promise<void>
}

export const open = (
  protocol: Protocol,
  load: Load,
  output: Output,
  calls: ReadonlyArray<Method.Any> = Object.values(Calls)
): Service => {
  const context = Log.context(output, process.env)
  const [run, fork] = [Effect.runPromiseWith(context), Effect.runForkWith(context)]

  const explain = (summary: string, error: unknown): Diagnostic.Failure => {
    if (error instanceof Diagnostic.Failure)
      return new Diagnostic.Failure(Diagnostic.withError(summary, error.diagnostics))
    const advice = "This is not a fault in your configuration. Report it to the provider's authors."
    return Diagnostic.failure(summary, `${output.scrub(describe(error))}\n\n${advice}`)
  }

  let session: Session | undefined
  const loading: Promise<Effect.Effect<Session, Diagnostic.Failure>> = load()
    .then(async (launch) => {
      const launched = await run(launch)
      session = launched
      GlobalFetch.obey(launched.checkRequest)
      output.scrub = (text) => launched.scrub(text)
      return Effect.succeed(launched)
    })
    .catch((error) => Effect.fail(explain("The provider failed to load", error)))
  const loaded = Effect.suspend(() =>
    session ? Effect.succeed(session) : Effect.flatten(Effect.promise(() => loading))
  )

  const running = new Set<Promise<unknown>>()
  const start = <A>(answer: Effect.Effect<A>, cancelled: Grpc.Cancellation): Promise<A> => {
    const fiber = fork(answer)
    const done = fiber.pollUnsafe()
    if (done && Exit.isSuccess(done)) return Promise.resolve(done.value)
    cancelled.signal.addEventListener("abort", () => fiber.interruptUnsafe())
    const ended: Promise<A> = run(Fiber.join(fiber)).finally(() => running.delete(ended))
    running.add(ended)
    return ended
  }

  const serve = (call: Method.Any): readonly [string, Grpc.Method] => {
    const { name, path } = Method.named(call, protocol)
    // Most launches get few of the calls.
    let made: Method.Method<object, object> | undefined
    const method = (): Method.Method<object, object> => {
      made ??= Method.method<Method.Any>(call, protocol)
      return made
    }
    const failed = (cause: Cause.Cause<Diagnostic.Failure>): Uint8Array => {
      const diagnostics = toDiagnostics(
        explain(`The provider could not answer ${name}`, Cause.squash(cause)).diagnostics
      )
      return method().reply.encode(call.failed?.(diagnostics) ?? { diagnostics })
    }
    if (call.kind === "unary") {
      const answer = (bytes: Uint8Array): Effect.Effect<Uint8Array> =>
        loaded.pipe(
          Effect.flatMap((session) => call.answer(method().request.decode(bytes), session, protocol)),
          Effect.map(method().reply.encode),
          Effect.catchCause((cause) => Effect.succeed(failed(cause)))
        )
      return [path, { kind: "unary", answer: (bytes, cancelled) => start(answer(bytes), cancelled) }]
    }
    const answer = (bytes: Uint8Array, send: Grpc.Send): Effect.Effect<void> =>
      loaded.pipe(
        Effect.flatMap((session) =>
          call.answer(method().request.decode(bytes), session, (one) =>
            Effect.promise(() => send(method().reply.encode(one)))
          )
        ),
        Effect.catchCause((cause) => Effect.promise(() => send(failed(cause))))
      )
    return [path, { kind: "stream", answer: (bytes, cancelled, send) => start(answer(bytes, send), cancelled) }]
  }

  return {
    methods: new Map(calls.map(serve)),
    session: () => run(loaded),
    stop: () => run(session?.stop ?? Effect.void),
    close: async () => {
      await Promise.allSettled(running)
      await run(session?.close ?? Effect.void)
    }
  }
}
