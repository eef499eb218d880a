/** A configured provider, as its types see it: the resolved settings, the decision on each gate, and the clients. */
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Client from "../../config/Client.ts"
import * as Decision from "../../config/Decision.ts"
import type { Resolved } from "../../config/Phases.ts"
import * as Resolver from "../../config/Resolver.ts"
import { waiversOf } from "../../config/Review.ts"
import type { Services } from "../../config/Services.ts"
import type * as Waivers from "../../model/rules/Waivers.ts"
import type { Gate } from "../../model/schema/References.ts"
import type { Value } from "../../model/value/Value.ts"
import type * as Meta from "./Meta.ts"

export interface Runtime extends Client.Pool {
  readonly resolved: Resolved
  /** The declaration of `provider_meta`. */
  readonly meta: Meta.Meta | undefined
  readonly waivers: Waivers.Listed
  /** Completes when calls that are still running after a Stop must give up. */
  readonly stopped: Effect.Effect<void>
  /** Gives a handler the services of the provider's layer, which is built on first use. */
  provide<A>(handler: Effect.Effect<A, unknown>): Effect.Effect<A, unknown>
  decide(gate: Gate): Decision.Decision
  value(setting: string): Value
  /** A setting as a rule or a plan hook reads it. */
  revealed(setting: string): unknown
}

/** Clients and services are released with the scope. */
export const make = (
  resolved: Resolved,
  { services, meta }: Pick<Runtime, "meta"> & { readonly services: Services | undefined },
  stopped: Effect.Effect<void>
): Effect.Effect<Runtime, never, Scope.Scope> => {
  const { declaration, setting } = resolved
  const decisions = new Map(
    declaration.gates.map((gate) => [gate, Decision.decide(gate, setting, declaration.foreignBlock)])
  )
  const value = (name: string): Value => Resolver.value(setting(name))
  return Effect.map(Client.pool(resolved), ({ client, identify }) => ({
    resolved,
    meta,
    client,
    identify,
    waivers: waiversOf(resolved),
    stopped,
    provide: (handler) =>
      services ? Effect.flatMap(client(services), (built) => Effect.provideContext(handler, built)) : handler,
    decide: (gate) => decisions.get(gate) as Decision.Decision,
    value,
    revealed: (name) => Resolver.revealed(setting(name))
  }))
}
