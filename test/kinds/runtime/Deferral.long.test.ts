import * as Effect from "effect/Effect"
import { unknown } from "plansafe"
import { expect, test } from "vitest"
import * as Value from "../../../src/model/value/Value.ts"
import * as Convert from "../../../src/server/protocol/Convert.ts"
import { providerConfigUnknown, severity } from "../../../src/server/protocol/Messages.ts"
import * as Config from "../../../src/testing/Config.ts"
import { launch } from "../../server/plugin/Launched.ts"
import { built } from "../../support/Build.ts"
import provider from "./Depot.ts"

const fromValue = (...sent: Parameters<typeof Convert.fromValue>) => Effect.runSync(Convert.fromValue(...sent))

test.each(["5", "6"])(
  "over protocol %s, only a call that needs the unknown host and allows it defers",
  async (version) => {
    const { call } = await launch(await built("test/kinds/runtime/Depot.ts"), { PLUGIN_PROTOCOL_VERSIONS: version })
    const shapeOf = (address?: string) => (address ? Config.rootOf(provider, address) : provider.declaration.root).shape
    const encode = (body: Config.Body, address?: string) =>
      Convert.toValue(shapeOf(address).type, Config.toValue(shapeOf(address), body, "the test"))
    expect(
      (await call("ConfigureProvider", { config: encode({ host: unknown, token: "t0ken" }) })).diagnostics ?? []
    ).toEqual([])

    const client = { deferralAllowed: true }
    const box = { typeName: "depot_box", client }
    const config = encode({ name: "x" }, "depot_box.x")
    const imported = await call("ImportResourceState", { ...box, id: "x" })
    const replies = [
      ["depot_box.x", "name", await call("PlanResourceChange", { ...box, config })],
      [
        "depot_box.x",
        "id",
        await call("ReadResource", { ...box, prior: encode({ id: "x", name: "x" }, "depot_box.x") })
      ],
      ["depot_box.x", "id", { ...imported, value: imported.imported?.[0]?.value }],
      [
        "data.depot_box.x",
        "name",
        await call("ReadDataSource", { ...box, config: encode({ name: "x" }, "data.depot_box.x") })
      ]
    ] as const
    for (const [address, name, { deferred, diagnostics = [], value }] of replies) {
      expect(deferred).toEqual({ reason: providerConfigUnknown })
      expect(diagnostics.filter((one) => one.severity === severity.error)).toEqual([])
      expect(Value.get(fromValue(shapeOf(address).type, value, "reply"), name)).toBe("x")
    }
    for (const request of [
      { typeName: "depot_box", config },
      { typeName: "depot_label", config: encode({}, "depot_label.x"), client }
    ]) {
      const { deferred, diagnostics = [] } = await call("PlanResourceChange", request)
      expect([deferred, diagnostics]).toEqual([undefined, []])
    }
  }
)
