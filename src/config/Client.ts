/** A client is the author's connection to a service. It is built from settings when a handler first needs it. */

import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import * as ScopedCache from "effect/ScopedCache"
import * as Diagnostic from "../model/diagnostic/Diagnostic.ts"
import * as Placeholder from "../model/diagnostic/Placeholder.ts"
import * as Task from "../model/task/Task.ts"
import * as Addresses from "./Addresses.ts"
import type { Declaration } from "./Declaration.ts"
import * as Needs from "./Needs.ts"
import type { Resolved } from "./Phases.ts"
import { fieldOf } from "./Resolver.ts"

/** What handlers talk to a service through. Made by `config.client`. */
export interface Client<out A> {
  /** The settings, and groups of alternatives, that it is built from. */
  readonly needs: ReadonlyArray<string>
  /** @internal The settings among them that say where objects live. */
  readonly targets: ReadonlyArray<string>
  readonly "~type"?: A
  /** @internal */
  make(settings: never): Task.Task<A, Scope.Scope>
  /** @internal */
  readonly close?: ((client: never) => Task.Task<unknown>) | undefined
  /** @internal */
  readonly identify?: ((client: never, context: { readonly signal: AbortSignal }) => Task.Task<unknown>) | undefined
}

/** The settings among `needs` that say where objects live. Refuses a name that is neither a setting nor a group. */
export const targetsAmong = (
  declaration: Declaration,
  needs: ReadonlyArray<string>,
  user: string
): ReadonlyArray<string> => {
  for (const name of needs) if (!declaration.alternatives.has(name)) fieldOf(declaration, name, user)
  return Addresses.targets(declaration, needs)
}

/** While a client is being built: the provider's settings, for code that must know where one of them came from. */
export const BuiltFrom: Context.Reference<Resolved | undefined> = Context.Reference<Resolved | undefined>(
  "plansafe/BuiltFrom",
  { defaultValue: () => undefined }
)

/** The clients of one configured provider. */
export interface Pool {
  client<A>(client: Client<A>): Effect.Effect<A, unknown>
  /** What the client's `identify` answers. */
  identify(client: Client<unknown>): Effect.Effect<string | null, unknown>
}

/**
 * Runs `lookup` once for each client. Calls that come meanwhile share its outcome, so ten resources make one failed
 * sign-in and not ten in a row. A later call tries again.
 */
const shared = <A>(lookup: (client: Client<unknown>) => Effect.Effect<A, unknown, Scope.Scope>) =>
  ScopedCache.makeWith({
    capacity: Infinity,
    timeToLive: (exit) => (Exit.isSuccess(exit) ? Infinity : 0),
    lookup: (client: Client<unknown>) =>
      Effect.flatMap(Effect.flatMap(Effect.scope, Scope.fork), (own) =>
        Effect.onError(Scope.provide(lookup(client), own), (cause) => Scope.close(own, Exit.failCause(cause)))
      )
  })

const noId = "The client's identify gave neither a text nor null. Report this to the provider's authors."

/** Builds each client on first use, and releases it with the scope. */
export const pool = (resolved: Resolved): Effect.Effect<Pool, never, Scope.Scope> =>
  Effect.gen(function* () {
    const clients = yield* shared((client) => {
      const settings = Needs.values(resolved, client.needs)
      if (settings instanceof Diagnostic.Failure) return Effect.fail(settings)
      return Task.once(() => Placeholder.guarding("setting", [settings], () => client.make(settings as never))).pipe(
        Effect.provideService(BuiltFrom, resolved),
        Effect.tap((made) => Effect.addFinalizer(() => Effect.orDie(Task.run(() => client.close?.(made as never)))))
      )
    })
    const ids = yield* shared((client) =>
      Effect.gen(function* () {
        const [made, signal] = [yield* ScopedCache.get(clients, client), yield* Effect.abortSignal]
        const id = yield* Task.run(() => client.identify?.(made as never, { signal }))
        return id === null || (typeof id === "string" && id.trim() !== "") ? id : yield* Effect.fail(noId)
      })
    )
    return {
      client: <A>(client: Client<A>) => ScopedCache.get(clients, client) as Effect.Effect<A, unknown>,
      identify: (client) => ScopedCache.get(ids, client)
    }
  })
