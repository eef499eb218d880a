/**
 * Runs an author's handlers for one call, under its time-out. However that ends, and even if a handler never does, the
 * call gets to reply with what is known by then.
 */

import * as Cause from "effect/Cause"
import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Placeholder from "../../model/diagnostic/Placeholder.ts"
import * as Thrown from "../../model/diagnostic/Thrown.ts"
import type { Gate } from "../../model/schema/References.ts"
import * as Task from "../../model/task/Task.ts"
import type * as Value from "../../model/value/Value.ts"
import * as RequestLog from "../../network/RequestLog.ts"
import type * as Merge from "../state/Merge.ts"
import type { Call } from "./Call.ts"
import type { Handler, Handlers } from "./Definition.ts"
import * as HandlerContext from "./HandlerContext.ts"
import * as HandlerResult from "./HandlerResult.ts"
import * as ProviderFault from "./ProviderFault.ts"
import * as Timeouts from "./Timeouts.ts"

type Step<A> = Effect.Effect<A, Diagnostic.Failure>

/** A handler, with what the log says of its requests. */
export interface Callee {
  readonly name: keyof Handlers | Timeouts.Operation | "import" | "check" | "identify"
  /** The gate under whose name the author gave it. */
  readonly gate?: Gate | undefined
  readonly handler: Handler | undefined
}

export interface Operation<Progress = never> {
  /** Calls a handler with its client and services. `action` names its span, and completes "Cannot ..." if it fails. */
  invoke(action: string, callee: Callee, input: unknown, context?: object): Step<unknown>
  /** Lays what a read returned over `base`. Fails if a member has the wrong type. */
  merge(handler: HandlerResult.Origin, base: Value.Value, result: unknown, side: Merge.Side): Step<Value.Value>
  /** Records what is true so far. If the operation fails or is cut off, its failure carries the last record. */
  checkpoint(progress: Progress): void
}

/** An operation did not finish. */
export class Unfinished<Progress> extends Diagnostic.Failure {
  readonly progress: Progress | undefined
  /** Whether a handler was cut off, so that nobody knows what the service did. */
  readonly abandoned: boolean
  constructor(diagnostics: ReadonlyArray<Diagnostic.Diagnostic>, progress: Progress | undefined, abandoned: boolean) {
    super(diagnostics)
    this.progress = progress
    this.abandoned = abandoned
  }
}

const invoker =
  (call: Call, signal: AbortSignal, onStart: () => void): Operation["invoke"] =>
  (action, { name, gate = call.definition.gate, handler }, input, context) => {
    const { type, definition, runtime, scrub, scrubAll, privateData } = call
    const { client } = definition.options
    const run = (client: unknown) =>
      Effect.contextWith((services: Context.Context<never>) =>
        Task.run(() => {
          onStart()
          const given = { client, signal, privateData, ...HandlerContext.make(call, services), ...context }
          return Placeholder.guarding("attribute", [input, ...Object.values(context ?? {})], () =>
            handler?.(input as never, given as never)
          )
        })
      )
    return Effect.flatMap(client ? runtime.client(client) : Effect.void, run).pipe(
      // Inside the provider's layer, so that a tracer from there gets this span.
      Effect.withSpan(action, undefined, { captureStackTrace: false }),
      runtime.provide,
      RequestLog.from({ type: definition.kind.prefix + type, operation: name, gate: gate?.name ?? "none" }, scrubAll),
      Effect.catchCause((cause) => {
        const failure = Thrown.toFailure(`Cannot ${action}`, Thrown.unwrap(Cause.squash(cause)), scrub)
        return Effect.andThen(Effect.logDebug(scrub(Cause.pretty(cause))), Effect.fail(failure))
      })
    )
  }

/** `object` has the `timeouts` block that counts. */
export const run = <A, Progress = never>(
  call: Call,
  name: Timeouts.Operation,
  object: Value.Value,
  body: (operation: Operation<Progress>) => Step<A>
): Effect.Effect<A, Unfinished<Progress>> =>
  Effect.gen(function* () {
    const { type, definition, runtime } = call
    const summary = `Cannot ${name} ${type}`
    const aborter = new AbortController()
    let progress: Progress | undefined
    // Until then only the client and the layer are being built, and no object can have changed.
    let started = false
    const operation: Operation<Progress> = {
      invoke: invoker(call, aborter.signal, () => {
        started = true
      }),
      merge: (handler, base, result, side) => {
        const { state, problems } = HandlerResult.merge(call, handler, base, result, [side])
        return Effect.as(
          call.report(
            problems.map((one) => ProviderFault.problem(type, `${HandlerResult.nameOf(handler)} handler`, one))
          ),
          state
        )
      },
      checkpoint: (latest) => {
        progress = latest
      }
    }
    const work = Effect.suspend(() => body(operation)).pipe(
      Effect.catchDefect((defect) => Effect.fail(Thrown.toFailure(summary, defect, call.scrub, ProviderFault.advice))),
      Effect.mapError(({ diagnostics }) => new Unfinished(diagnostics, progress, false))
    )

    // Detached, so that a handler which ignores its interruption cannot hold up the reply.
    const fiber = yield* Effect.forkDetach(work, { startImmediately: true })
    const done = fiber.pollUnsafe()
    if (done) return yield* done
    const abandon = Effect.sync(() => {
      fiber.interruptUnsafe()
      aborter.abort()
    })
    const limit = Timeouts.of(object, name, definition.options.timeouts)
    const longer = definition.root.shape.fields.has(Timeouts.attribute)
      ? ` To wait longer, set ${name} in its timeouts block.`
      : ""
    const ending = yield* Effect.raceAllFirst([
      Fiber.await(fiber),
      Effect.as(Effect.sleep(limit.millis), `It timed out after ${limit.text}.${longer}`),
      Effect.as(runtime.stopped, "It was interrupted before it finished.")
    ]).pipe(Effect.onInterrupt(() => abandon))
    if (typeof ending !== "string") return yield* ending
    yield* abandon
    return yield* Effect.fail(new Unfinished([Diagnostic.error(summary, ending)], progress, started))
  })
