/**
 * The Effect services that a provider gives its handlers. The provider's `Layer` is treated as one more client, so it
 * waits for unknown settings, guards its target and is released just as a client is.
 */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Prose from "../model/diagnostic/Prose.ts"
import { type Client, targetsAmong } from "./Client.ts"
import type { Declaration } from "./Declaration.ts"

type Values = Readonly<Record<string, unknown>>

/** While the provider's layer is built, the values of all the settings that its parts have listed. */
const Listed = Context.Reference<Values>("plansafe/LayerSettings", { defaultValue: () => ({}) })

/** A layer that is made from the values of `needs`, wherever it stands inside the provider's layer. */
export const fromSettings = <A, E, R>(
  needs: ReadonlyArray<string>,
  make: (settings: never) => Layer.Layer<A, E, R>
): Layer.Layer<A, E, R> =>
  Layer.unwrap(
    Effect.map(Effect.service(Listed), (values) => {
      const lacking = needs.filter((name) => !Object.hasOwn(values, name))
      if (lacking.length === 0) return make(Object.fromEntries(needs.map((name) => [name, values[name]])) as never)
      throw new Error(
        `A layer needs ${Prose.list(lacking)}, which nothing gave it. Call config.layer before Provider.make, on the config that the provider has.`
      )
    })
  )

export type Services = Client<Context.Context<never>>

/** A combined layer does not show its parts, so it needs every setting that a `config.layer` has listed. */
export const make = (declaration: Declaration, layer: Layer.Layer<never, unknown>): Services => {
  const needs = [...declaration.layerNeeds]
  return {
    needs,
    targets: targetsAmong(declaration, needs, "A layer"),
    make: (values: Values) => Effect.provideService(Layer.build(layer), Listed, values)
  }
}
