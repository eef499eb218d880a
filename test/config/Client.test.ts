import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Schema from "effect/Schema"
import * as Scope from "effect/Scope"
import { Attribute, ProviderConfig } from "plansafe"
import { expect, test } from "vitest"
import { pool } from "../../src/config/Client.ts"
import * as Phases from "../../src/config/Phases.ts"
import * as Value from "../../src/model/value/Value.ts"
import { on } from "./Fixture.ts"

const config = ProviderConfig.make({
  host: Attribute.optional(Schema.String),
  other: Attribute.optional(Schema.String)
})

const open = async (host: Value.Value, failures = 0) => {
  const events: Array<string> = []
  const client = config.client(["host"], (settings) =>
    Effect.gen(function* () {
      events.push("build")
      yield* Effect.addFinalizer(() => Effect.sync(() => events.push("release")))
      yield* Effect.yieldNow
      return failures-- > 0 ? yield* Effect.fail("refused") : settings
    })
  )
  const scope = Scope.makeUnsafe()
  const block = new Map([["other", Value.unknown as Value.Value]]).set("host", host)
  const resolved = await on()(Phases.resolve(config.declaration, block))
  const { client: get } = await Effect.runPromise(Scope.provide(pool(resolved), scope))
  return {
    events,
    get: () => Effect.runPromise(get(client)),
    fork: () => Effect.runFork(get(client)),
    close: () => Effect.runPromise(Scope.close(scope, Exit.void))
  }
}

test("a client is built once for concurrent calls, from its own settings, and released at close", async () => {
  const { events, get, close } = await open("h")
  expect(events).toEqual([])
  const made = await Promise.all(Array.from({ length: 10 }, get))
  expect([...new Set(made)]).toEqual([{ host: "h" }])
  expect(events).toEqual(["build"])
  await close()
  expect(events).toEqual(["build", "release"])
})

test("a failed build is released at once, and tried again", async () => {
  const { events, get } = await open("h", 1)
  await expect(get()).rejects.toBe("refused")
  expect(await get()).toEqual({ host: "h" })
  expect(events).toEqual(["build", "release", "build"])
})

test("a client is not built from an unknown setting", async () => {
  const { events, get } = await open(Value.unknown)
  await expect(get()).rejects.toThrow("host is not known")
  expect(events).toEqual([])
})

test("concurrent calls share one failed attempt, and a later call tries again", async () => {
  const { events, get } = await open("h", 1)
  const outcomes = await Promise.allSettled(Array.from({ length: 10 }, get))
  expect(outcomes).toEqual(Array(10).fill({ status: "rejected", reason: "refused" }))
  expect(events).toEqual(["build", "release"])
  expect(await get()).toEqual({ host: "h" })
})

test("the call that began a build can give up without ending it for the others", async () => {
  const { events, get, fork } = await open("h")
  const [first, second] = [fork(), get()]
  first.interruptUnsafe()
  expect(await second).toEqual({ host: "h" })
  expect(events).toEqual(["build"])
})

test("a build that nobody waits for is ended, and a later call starts afresh", async () => {
  const { events, get, fork } = await open("h")
  await Effect.runPromise(Fiber.interrupt(fork()))
  expect(await get()).toEqual({ host: "h" })
  expect(events).toEqual(["build", "release", "build"])
})
