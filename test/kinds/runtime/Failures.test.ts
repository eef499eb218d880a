/** Work that did not succeed is an error, and its advice claims no more than happened. */
import * as Effect from "effect/Effect"
import { DataSource, Failure, Provider, ProviderConfig } from "plansafe"
import { Harness } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import { it, make, said, text } from "../resource/Records.ts"

describe.each([
  ["only a warning", [{ severity: "warning", summary: "In use", detail: "Try later." }] as const],
  ["nothing", []]
])("a Failure with %s", (_, diagnostics) => {
  const fail = () => {
    throw new Failure(diagnostics)
  }
  const config = ProviderConfig.make({})

  test.each<[string, object]>([
    ["read", { read: fail }],
    ["update", { update: fail }],
    ["delete", { delete: fail }],
    ["plan hook", { plan: fail }],
    ["upgrade", { upgrades: [fail] }],
    ["client", { client: config.client([], fail) }]
  ])("is an error from the %s, and the object stays in state", async (name, options) => {
    await using harness = await Harness.open(make({ name: text }).provider)
    await harness.apply({ resources: { [it]: { name: "a" } } })
    const release = make({ name: text }, { read: (state: object) => state, ...options }, config).provider
    const { ok } = await harness.apply({ release, resources: name === "delete" ? {} : { [it]: { name: "b" } } })
    expect([ok, harness.state()[it]?.attributes.name]).toEqual([false, "a"])
  })
})

test("a data source whose read gives undefined has found nothing", async () => {
  const items: ReadonlyArray<{ readonly name: string }> = []
  const zone = DataSource.make("zone", { name: text }, { read: () => items[0] })
  await using harness = await Harness.open(Provider.make("dns", { dataSources: [zone] }))
  expect(said(await harness.plan({ resources: { "data.dns_zone.it": {} } }))).toContain("No dns_zone was found")
})

test.each([
  ["the client is built", Effect.never, false],
  ["create runs", Effect.void, true]
])("a time-out while %s says whether the object may exist", async (_, build, mayExist) => {
  const config = ProviderConfig.make({})
  const options = { client: config.client([], () => build), create: () => Effect.never, timeouts: { create: "20ms" } }
  await using harness = await Harness.open(make({}, options, config).provider)
  const message = said(await harness.apply({ resources: { [it]: {} } }))
  expect([message.includes("timed out"), message.includes("may have created")]).toEqual([true, mayExist])
})
