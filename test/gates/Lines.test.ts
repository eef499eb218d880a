import * as Effect from "effect/Effect"
import { Host } from "plansafe"
import { expect, test } from "vitest"
import type { ResourceCalls } from "../../src/kinds/resource/ResourceCalls.ts"
import { launch } from "../../src/provider/Launch.ts"
import * as Config from "../../src/testing/Config.ts"
import * as Service from "./Service.ts"
import * as Workshop from "./Workshop.ts"

test("each refusal carries the path from which the CLI finds its line", async () => {
  const provider = Workshop.make(Service.make().send)
  const session = Effect.runSync(Effect.provideService(launch(provider), Host.Environment, {}))
  await Effect.runPromise(
    session.configure({ config: Config.toValue(provider.declaration.root.shape, {}, "the provider block") })
  )
  const body = { name: "a", size: "turbo", one: { tint: "red" }, list: [{ key: "k" }, { key: "l", tint: "red" }] }
  const config = Config.toValue(Config.rootOf(provider, "shop_widget.a").shape, body, "shop_widget.a")
  const widget = session.resources.get("shop_widget") as ResourceCalls
  expect((await Effect.runPromise(widget.validate({ config, writeOnlyAllowed: true }))).diagnostics).toEqual([])
  const request = { prior: null, config, private: new Uint8Array(), deferralAllowed: false }
  const { diagnostics } = await Effect.runPromise(widget.plan(request))
  expect(diagnostics.map(({ path }) => path)).toEqual([["size"], ["one", 0, "tint"], ["list", 1, "tint"]])
})
