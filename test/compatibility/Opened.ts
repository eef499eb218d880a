import * as Effect from "effect/Effect"
import { Host } from "plansafe"
import type { ResourceCalls } from "../../src/kinds/resource/ResourceCalls.ts"
import type { Value } from "../../src/model/value/Value.ts"
import { launch } from "../../src/provider/Launch.ts"
import type { Provider } from "../../src/provider/Provider.ts"
import * as Config from "../../src/testing/Config.ts"

export interface Opened {
  readonly calls: ResourceCalls
  value(body: Config.Body): Value
}

/** The calls for the resource at `address`, in a session with this provider block and no variables. */
export const open = async (provider: Provider, block: Config.Body, address: string): Promise<Opened> => {
  const session = Effect.runSync(Effect.provideService(launch(provider), Host.Environment, {}))
  await Effect.runPromise(session.configure({ config: Config.toValue(provider.declaration.root.shape, block, "") }))
  const { shape } = Config.rootOf(provider, address)
  return {
    calls: session.resources.get(Config.typeOf(address)) as ResourceCalls,
    value: (body) => Config.toValue(shape, body, address)
  }
}
