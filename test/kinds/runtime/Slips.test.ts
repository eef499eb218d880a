/** Slips that an author can make without a compile error, and that must not pass in silence. */
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, Block, failure, type Provider, ProviderConfig, Rule, Source } from "plansafe"
import { Harness, Scenario } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import type { Body } from "../../../src/testing/Config.ts"
import { it, make, said, text } from "../resource/Records.ts"

/** What each configuration's apply said, and the addresses that are left. */
const applying = async (provider: Provider.Provider, ...bodies: ReadonlyArray<Body | null>) => {
  await using harness = await Harness.open(provider)
  const messages: Array<string> = []
  for (const body of bodies) messages.push(said(await harness.apply({ resources: body ? { [it]: body } : {} })))
  return { message: messages.join(""), left: Object.keys(harness.state()) }
}

describe("work that a function returns", () => {
  test.each<[string, (work: Effect.Effect<void, string>) => unknown]>([
    ["an Effect from an async function", async (work) => work],
    ["an Effect from an Effect", Effect.succeed],
    ["a promise from an Effect", (work) => Effect.sync(() => Effect.runPromise(work))]
  ])("%s is run, and its failure counts", async (_, wrap) => {
    let deleted = 0
    const good = make({}, { delete: () => wrap(Effect.sync(() => void deleted++)) })
    expect([await applying(good.provider, {}, null), deleted]).toEqual([{ message: "", left: [] }, 1])
    const bad = make({}, { delete: () => wrap(Effect.fail("locked")) })
    expect(await applying(bad.provider, {}, null)).toEqual({ message: "Cannot delete dns_record: locked", left: [it] })
  })

  test.each<[string, () => unknown]>([
    ["a function", () => () => {}],
    ["a generator", function* () {}],
    ["a generator", async function* () {}],
    ["an array of Effects or promises", async () => [Effect.void]]
  ])("a delete that returns %s keeps the object in state", async (what, remove) => {
    expect(await applying(make({}, { delete: remove }).provider, {}, null)).toEqual({
      message: expect.stringContaining(`returned ${what}, which nothing runs`),
      left: [it]
    })
  })

  test("a source's nested Effect is run, and a client that is an Effect reaches handlers as one", async () => {
    const load = async () => Effect.succeed({ host: "a.test" })
    const config = ProviderConfig.make({ host: text }, { sources: [Source.make({ name: "s", load: load as never })] })
    const client = config.client(["host"], ({ host }) => Effect.cached(Effect.succeed({ id: host })))
    const create = (_: unknown, context: { readonly client: Effect.Effect<object> }) =>
      Effect.map(context.client, (made) => made)
    await Scenario.run(make({}, { client, create, read: (state: object) => state }, config).provider, [
      { resources: { [it]: {} }, expect: { state: { [it]: { id: "a.test" } } } }
    ])
  })

  const late = (() => Promise.reject(new Error("late"))) as never
  test.each<[string, object, object, string]>([
    ["plan hook", {}, { plan: late }, "The plan hook returned a promise, and must be synchronous."],
    ["plan hook's Effect", {}, { plan: () => Effect.void }, "The plan hook returned an Effect"],
    ["replace", { replace: late }, {}, "A replace function returned a promise"],
    ["compare", { compare: late }, {}, "A compare function returned a promise"],
    ["rule", { rules: [Rule.make({ id: "r", message: "is taken", test: late })] }, {}, "instead of answering"]
  ])("an asynchronous %s is refused", async (_, attribute, options, message) => {
    const { provider, calls } = make({ name: Attribute.optional(Schema.String, attribute) }, options)
    expect((await applying(provider, { name: "a" }, { name: "b" })).message).toContain(message)
    expect(calls.filter((call) => !call.startsWith("create"))).toEqual([])
  })

  test("an asynchronous default is refused", async () => {
    const config = ProviderConfig.make({ host: text }, { defaults: { host: late } })
    expect((await applying(make({}, {}, config).provider, {})).message).toContain("its function returned a promise")
  })

  test("an asynchronous upgrade does not hand an empty state to the next", async () => {
    await using harness = await Harness.open(make({ name: text }).provider)
    const resources = { [it]: { name: "a" } }
    await harness.apply({ resources })
    const upgrades = [async (state: object) => state, (state: object) => ({ ...state })]
    const release = make({ name: text }, { upgrades }).provider
    expect(said(await harness.plan({ resources, release }))).toContain("version 0 failed: it returned a promise")
  })
})

describe("what an error shows", () => {
  class Refused extends Data.TaggedError("Refused")<Body> {}
  const inPromise = (error: unknown) => Effect.tryPromise(() => Promise.reject(error))
  const password = 'correct "horse" battery'

  test.each<[string, unknown, string]>([
    ["a tagged error", new Refused({ status: 409, why: "taken", more: {} }), "Refused (status: 409, why: taken)"],
    ["a rejection", inPromise(new Error("No route")), "No route"],
    ["a throw", Effect.try(() => expect.fail("No route")), "No route"],
    ["a tagged rejection", inPromise(new Refused({ status: 1, cause: "No route" })), "Refused (status: 1): No route"],
    ["a declared secret", new Refused({ sent: `pw=${password}` }), "Refused (sent: pw=(sensitive))"],
    ["a field named like a credential", new Refused({ accessToken: "abcdefgh", status: 1 }), "Refused (status: 1)"],
    ["a long field", new Refused({ page: "x".repeat(2000) }), "Refused (page: too long to show)"]
  ])("%s", async (_, error, detail) => {
    const create = () => (error instanceof Refused ? Effect.fail(error) : error)
    const { provider } = make({ password: Attribute.optional(Schema.String, { sensitive: true }) }, { create })
    expect((await applying(provider, { password })).message).toBe(`Cannot create dns_record: ${detail}`)
  })

  test("a failure keeps its words through Effect.tryPromise", async () => {
    const { provider } = make({}, { create: () => inPromise(failure("No quota", "Ask for more.")) })
    expect((await applying(provider, {})).message).toBe("No quota: Ask for more.")
  })

  test("yield* of a failure fails the call with its words, and its tag can be caught", async () => {
    const refusing = Effect.gen(function* () {
      return yield* failure("No quota", "Ask for more.")
    })
    expect((await applying(make({}, { create: () => refusing }).provider, {})).message).toBe("No quota: Ask for more.")
    expect(
      Effect.runSync(Effect.catchTag(refusing, "Failure", ({ diagnostics }) => Effect.succeed(diagnostics.length)))
    ).toBe(1)
  })

  test("a value outside a choice is refused in words", async () => {
    const { provider } = make({ type: Attribute.required(Schema.Literals(["A", "a | b", "MX"])) })
    expect((await applying(provider, { type: "B" })).message).toContain('"A", "a | b" or "MX"')
  })
})

describe("a result's keys", () => {
  const fields = { ttl_seconds: text, rr: Block.list({ max_age: text }) }
  const resources = { [it]: { ttl_seconds: "1", rr: [{ max_age: "1" }, { max_age: "1" }] } }
  const reading = (result: object) => make(fields, { read: () => result }).provider

  test.each<[object, string]>([
    [{ ttlSeconds: "2" }, "ttl_seconds is left out, and misspelt as ttlSeconds"],
    [{ rr: [{ "Max-Age": "2" }, { "Max-Age": "2" }] }, "rr[0].max_age is left out, and misspelt as Max-Age"]
  ])("%j is one error, in a refresh and in a write's result", async (result, detail) => {
    await using harness = await Harness.open(make(fields).provider)
    await harness.apply({ resources })
    const refresh = await harness.plan({ resources, release: reading({ ...result, id: "record-1" }) })
    expect(refresh.diagnostics).toMatchObject([{ severity: "error", detail: expect.stringContaining(detail) }])
    const { provider } = make(fields, { create: () => ({ ...result, id: "1" }) })
    expect((await applying(provider, resources[it])).message).toContain(detail)
  })

  test.each([{ ttlSeconds: 1, ttl_seconds: "1" }, { ttlSeconds: undefined }, { createdAt: "now" }])(
    "%j loses nothing, and passes",
    (result) =>
      Scenario.run(reading({ ...resources[it], ...result }), [{ resources }, { resources, expect: { warnings: [] } }])
  )
})
