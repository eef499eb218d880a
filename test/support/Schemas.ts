import * as Effect from "effect/Effect"
import type * as Wire from "../../src/model/schema/Wire.ts"
import { launch } from "../../src/provider/Launch.ts"
import { isProvider } from "../../src/provider/Provider.ts"

/** Builds every schema of a provider, which a launch would put off until first use. Any other value has none. */
export const schemasOf = async (value: unknown): Promise<ReadonlyArray<Wire.Block>> => {
  if (!isProvider(value)) return []
  const { provider, resources, dataSources } = await Effect.runPromise(launch(value))
  return [provider, ...resources.values(), ...dataSources.values()].map(({ block }) => block)
}
