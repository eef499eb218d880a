/** What a provider's layer promises under any engine. */
import * as Layer from "effect/Layer"
import { Harness, later, Scenario } from "plansafe/testing"
import { expect, test } from "vitest"
import { Clerk, make, Shelf } from "./Services.ts"

export const resources = { "library_book.it": { title: "Emma" } }
export const north = { provider: { host: "north" }, resources }

export const cases = (cli: string | undefined): void => {
  test("handlers get the layer's services, which wait for an unknown setting and guard their target", async () => {
    const { provider, hosts, events } = make()
    await using harness = await Harness.open(provider, { cli })
    const plan = await harness.plan({ provider: { host: later("north") }, resources })
    expect([plan.ok, events]).toEqual([true, []])
    expect((await plan.apply()).diagnostics).toEqual([])
    expect([[...hosts.north], events.splice(0)]).toEqual([[["Emma", "live"]], ["open north", "close north"]])

    const waiting = await harness.plan({ provider: { host: later("north") }, resources })
    expect(waiting.diagnostics).toMatchObject([
      { severity: "warning", summary: expect.stringContaining("host is not known") }
    ])
    const moved = await harness.apply({ provider: { host: "south" }, resources })
    expect(moved.diagnostics).toMatchObject([{ severity: "error", summary: "host changed" }])
    expect(events).toEqual([])
  })

  test("a test swaps the layer for a fake, and the real one is never built", async () => {
    const { provider, events } = make()
    const books = new Map<string, string>()
    const layer = Layer.merge(Layer.succeed(Shelf, books), Layer.succeed(Clerk, { name: "fake" }))
    const after = () => expect([...books]).toEqual([["Emma", "fake"]])
    await Scenario.run(provider, [{ ...north, after }], { cli, layer })
    expect([books.size, events]).toEqual([0, []])
  })
}
