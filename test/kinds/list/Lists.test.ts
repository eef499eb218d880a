import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Schema from "effect/Schema"
import { Attribute, ListResource, Provider, Resource, unknown } from "plansafe"
import { describe, expect, test, vi } from "vitest"
import type { Found } from "../../../src/kinds/list/ListCalls.ts"
import type { Value } from "../../../src/model/value/Value.ts"
import * as Vault from "../../support/vault/Vault.ts"

const start = async (given: Record<string, Value>, limit: number, settings?: Record<string, Value>) => {
  const vault = await Vault.session(settings)
  const boxes = vault.listResources.get("vault_box") ?? expect.fail()
  const found: Array<Found> = []
  const listing = boxes.list({ config: Vault.object(boxes, given), limit, whole: true }, (one) =>
    Effect.sync(() => void found.push(one))
  )
  return { vault, listing, found, names: () => found.map(({ displayName }) => displayName) }
}

test("an async iterable is not asked for a page beyond the limit, and is closed", async () => {
  const { vault, listing, found, names } = await start({}, 4)
  expect((await Effect.runPromise(listing)).diagnostics).toEqual([])
  expect(names()).toEqual(["b0a/main", "b0b/main", "b1a/main", "b1b/main"])
  expect(found[0]?.identity).toEqual(
    new Map([
      ["name", "b0a"],
      ["zone", "main"],
      ["kind", "Box"]
    ])
  )
  expect(vault.sent()).toEqual(["page 0", "page 1", "close cursor"])
})

test("nor is a Stream, and a gated argument goes to the gate's handler", async () => {
  const { vault, listing, names } = await start({ hidden: true }, 2, { use_beta: true })
  await Effect.runPromise(listing)
  expect([names(), vault.sent()]).toEqual([
    ["h0/main", "h1/main"],
    ["beta page 0", "beta page 1"]
  ])
})

test("a cancellation aborts the request in flight", async () => {
  const { vault, listing, found } = await start({ how: "stalling" }, 100)
  const fiber = Effect.runFork(listing)
  const seen: Array<string> = []
  await vi.waitFor(() => expect(seen.push(...vault.sent()) && seen).toContain("page 1"), 20_000)
  await Effect.runPromise(Fiber.interrupt(fiber))
  await vi.waitFor(
    () => expect(seen.push(...vault.sent()) && seen).toEqual(["page 0", "page 1", "close cursor"]),
    20_000
  )
  expect(found).toHaveLength(2)
})

test.each([
  ["failing", 2, "error: Cannot list vault_box: The index is being rebuilt."],
  ["partial", 2, "warning: One zone did not answer"],
  ["nameless", 0, "name is part of the identity, and is missing"]
])("a %s list keeps what it had found, and says why", async (how, count, message) => {
  const { listing, found } = await start({ how }, 100)
  expect(Vault.said(await Effect.runPromise(listing))).toContain(message)
  expect(found).toHaveLength(count)
})

test.each([
  [{ hidden: true }, {}, "hidden needs beta features"],
  [{}, { release: unknown }, "Cannot list vault_box until release is known"]
])("%j with %j sends nothing", async (given, settings, message) => {
  const { vault, listing } = await start(given, 100, settings)
  expect(Vault.said(await Effect.runPromise(listing))).toContain(message)
  expect(vault.sent()).toEqual([])
})

describe("a list is refused", () => {
  const fields = { name: Attribute.required(Schema.String, { replace: true }) }
  const handlers = { create: () => ({}), read: () => ({}), delete: () => {} }
  const list = (of: object = fields) => ListResource.make("a", {}, { of: of as typeof fields, list: () => [] })

  test.each([
    [[], list(), "needs a resource of that name"],
    [[Resource.make("a", fields, handlers)], list(), "needs its resource to have an identity"],
    [
      [Resource.make("a", fields, { ...handlers, identity: ["name"] })],
      list({ title: fields.name }),
      'has title in "of"'
    ]
  ])("without its resource: %#", (resources, declared, why) => {
    expect(() => Provider.make("demo", { resources, listResources: [declared] })).toThrow(why)
  })
})
