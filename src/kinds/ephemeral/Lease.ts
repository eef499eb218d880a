/** What one open ephemeral resource holds on the service: the way to renew it, and all that must be undone. */
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Scope from "effect/Scope"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Placeholder from "../../model/diagnostic/Placeholder.ts"
import type { Gate } from "../../model/schema/References.ts"
import * as Task from "../../model/task/Task.ts"
import type { Value } from "../../model/value/Value.ts"
import type { Call } from "../runtime/Call.ts"
import type { Handler } from "../runtime/Definition.ts"
import * as Operation from "../runtime/Operation.ts"
import type * as Timeouts from "../runtime/Timeouts.ts"

// biome-ignore lint/suspicious/noConfusingVoidType: a renewal with nothing to add returns what its last call did
type Renew = (context: { readonly signal: AbortSignal }) => Task.Task<Date | void | null>

/** What the context of `open` has besides. */
export interface Leasing {
  /** Runs `release` once, even if `open` then fails or has been cut off. The last one given runs first. */
  onClose(release: () => Task.Task<unknown>): void
  /** Runs `renew` at this time, if the value is still in use. It gives the next time, or nothing. Leave a margin. */
  onRenew(at: Date, renew: Renew): void
}

type Step<A> = Effect.Effect<A, Diagnostic.Failure>

export interface Lease {
  /**
   * Runs the operation that opens it. If the CLI goes away meanwhile, that gets time to finish, because only its end tells
   * what there is to release.
   */
  open<A>(body: (operation: Operation.Operation) => Step<A>): Step<A>
  /** The author's `open` as a handler that runs in this lease's scope. */
  opening(open: Handler | undefined): Handler
  /** When the next renewal is due. */
  due(): Date | undefined
  /** `renew` and `close` take the `warn` of the call that asks for them, so that warnings go into its reply. */
  renew(warn: Call["warn"]): Step<void>
  close(warn: Call["warn"]): Step<void>
  /** Waits for an `open` that was cut off and is still running, and for the releases that it gives after the close. */
  readonly settled: Effect.Effect<void>
}

/** What an `open` gets beyond the usual grace once its CLI is gone. A provider without a CLI leaves after 30 seconds. */
const orphanGrace = "20 seconds"

const checked = (at: unknown): Date => {
  if (at instanceof Date && !Number.isNaN(at.getTime())) return at
  throw new TypeError("The time of a renewal must be a valid Date.")
}

/** `call` is the one that opens it, and `config` has its time-outs. */
export const make = (call: Call, config: Value, gate: Gate | undefined): Lease => {
  const scope = Scope.makeUnsafe()
  let renewal: { readonly at: Date; readonly renew: Renew } | undefined
  let warn = call.warn
  /** The operation that opens it, if no CLI waits for that any longer. */
  let orphan: Fiber.Fiber<unknown, unknown> | undefined
  const running: Array<unknown> = []

  const until = (stopped: Effect.Effect<void>): Call => ({ ...call, runtime: { ...call.runtime, stopped } })
  const patient = until(Effect.flatMap(call.runtime.stopped, () => (orphan ? Effect.sleep(orphanGrace) : Effect.void)))
  // Ctrl-C must not cut off a renewal or a close: the lease has to be released all the same.
  const lasting = until(Effect.never)
  const run = (name: Timeouts.Operation, asking: Call["warn"], handler: Handler): Step<void> =>
    Operation.run(lasting, name, config, ({ invoke }) => {
      warn = asking
      return Effect.asVoid(invoke(`${name} ${call.type}`, { name, ...(gate && { gate }), handler }, undefined))
    })
  const guarded = <A>(start: () => Task.Task<A>) => Task.run(() => Placeholder.guarding("attribute", [], start))

  return {
    open: (body) =>
      Effect.flatMap(
        Effect.forkDetach(Operation.run(patient, "open", config, body), { startImmediately: true }),
        (fiber) =>
          Effect.onInterrupt(Fiber.join(fiber), () =>
            Effect.sync(() => {
              orphan = fiber
            })
          )
      ),
    opening: (open) => (input, context: object) =>
      Effect.contextWith((services) => {
        const leasing: Leasing = {
          // A scope that is closed already runs the finalizer at once.
          onClose: (release) =>
            void running.push(
              Effect.runPromiseExitWith(services)(Scope.addFinalizer(scope, Effect.orDie(guarded(release))))
            ),
          onRenew: (at, renew) => {
            renewal = { at: checked(at), renew }
          }
        }
        const later = (summary: string, detail = "") =>
          warn(Diagnostic.warning(call.scrub(summary), call.scrub(detail)))
        return Scope.provide(scope)(
          guarded(() => {
            const task = open?.(input, { ...context, ...leasing, warn: later } as never)
            running.push(task)
            return task
          })
        )
      }),
    due: () => renewal?.at,
    renew: (asking) =>
      run("renew", asking, (_, { signal }: { readonly signal: AbortSignal }) => {
        const renew = renewal?.renew
        renewal = undefined
        return Effect.map(
          guarded(() => renew?.({ signal })),
          (at) => {
            if (at && renew) renewal = { at: checked(at), renew }
          }
        )
      }),
    close: (asking) =>
      Effect.andThen(
        orphan ? Fiber.await(orphan) : Effect.void,
        run("close", asking, () => Scope.close(scope, Exit.void))
      ),
    settled: Effect.promise(async () => {
      // The list grows while this waits.
      for (const one of running) await Promise.allSettled([one])
    })
  }
}
