/** A client is the author's connection to a service. It is built from settings when a handler first needs it. */

import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Scope from "effect/Scope"
import * as Diagnostic from "../model/diagnostic/Diagnostic.ts"
import * as Placeholder from "../model/diagnostic/Placeholder.ts"
import * as Task from "../model/task/Task.ts"
import type { Declaration } from "./Declaration.ts"
import * as Needs from "./Needs.ts"
import type { Resolved } from "./Phases.ts"
import { fieldOf } from "./Resolver.ts"

/** What handlers talk to a service through. Made by `config.client`. */
export interface Client<out A> {
  /** The settings, and groups of alternatives, that it is built from. */
  readonly needs: ReadonlyArray<string>
  /** @internal Those of them that say where objects live. */
  readonly targets: ReadonlyArray<string>
  readonly "~type"?: A
  /** @internal */
  make(settings: never): Task.Task<A, Scope.Scope>
  /** @internal */
  readonly close?: ((client: never) => Task.Task<unknown>) | undefined
}

/** The settings among `needs` that say where objects live. Refuses a name that is neither a setting nor a group. */
export const targetsAmong = (
  declaration: Declaration,
  needs: ReadonlyArray<string>,
  user: string
): ReadonlyArray<string> =>
  needs.filter((name) => !declaration.alternatives.has(name) && fieldOf(declaration, name, user).options.target)

/** While a client is being built: the provider's settings, for code that must know where one of them came from. */
export const BuiltFrom: Context.Reference<Resolved | undefined> = Context.Reference<Resolved | undefined>(
  "plansafe/BuiltFrom",
  { defaultValue: () => undefined }
)

export type Pool = <A>(client: Client<A>) => Effect.Effect<A, unknown>

/** A build under way, and the number of calls that wait for it. */
interface Attempt {
  readonly fiber: Fiber.Fiber<unknown, unknown>
  waiters: number
}

/**
 * Builds each client once, on first use, and releases it with `scope`. Calls that come during a build share its outcome,
 * so ten resources make one failed sign-in and not ten in a row. A later call tries again.
 */
export const pool = (resolved: Resolved, scope: Scope.Scope): Pool => {
  const built = new Map<Client<unknown>, unknown>()
  const attempts = new Map<Client<unknown>, Attempt>()
  const build = (client: Client<unknown>): Effect.Effect<unknown, unknown> =>
    Effect.suspend(() => {
      const settings = Needs.values(resolved, client.needs)
      if (settings instanceof Diagnostic.Failure) return Effect.fail(settings)
      const own = Scope.forkUnsafe(scope)
      return Task.once(() => Placeholder.guarding("setting", [settings], () => client.make(settings as never))).pipe(
        Scope.provide(own),
        Effect.provideService(BuiltFrom, resolved),
        Effect.tap((made) => Scope.addFinalizer(own, Effect.orDie(Task.run(() => client.close?.(made as never))))),
        Effect.tap((made) => Effect.sync(() => built.set(client, made))),
        Effect.onError((cause) => Scope.close(own, Exit.failCause(cause)))
      )
    })
  /** The build has a fiber of its own, which outlives any one call's time-out and ends when the last call gives up. */
  const join = (client: Client<unknown>, context: Context.Context<never>): Attempt => {
    const running = attempts.get(client)
    const attempt =
      running && !running.fiber.pollUnsafe()
        ? running
        : { fiber: Effect.runForkWith(context)(build(client)), waiters: 0 }
    attempts.set(client, attempt)
    attempt.waiters++
    return attempt
  }
  const leave = (client: Client<unknown>, attempt: Attempt): void => {
    if (--attempt.waiters > 0) return
    if (attempts.get(client) === attempt) attempts.delete(client)
    attempt.fiber.interruptUnsafe()
  }
  return <A>(client: Client<A>) =>
    Effect.suspend(() =>
      built.has(client)
        ? Effect.succeed(built.get(client))
        : Effect.acquireUseRelease(
            Effect.map(Effect.context<never>(), (context) => join(client, context)),
            ({ fiber }) => Fiber.join(fiber),
            (attempt) => Effect.sync(() => leave(client, attempt))
          )
    ) as Effect.Effect<A, unknown>
}
