import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, Block, type Fields, Host, Provider } from "plansafe"
import { type Body, Harness } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import * as Timeouts from "../../../src/kinds/runtime/Timeouts.ts"
import * as Plain from "../../../src/model/schema/Plain.ts"
import { launch } from "../../../src/provider/Launch.ts"
import * as Config from "../../../src/testing/Config.ts"
import * as Memory from "../../support/Memory.ts"

const text = Attribute.optional(Schema.String)

const open = async (fields: Fields, options: object = {}) => {
  const memory = Memory.resource("disk", fields, options)
  const provider = Provider.make("lab", { resources: [memory.resource] })
  const session = Effect.runSync(Effect.provideService(launch(provider), Host.Environment, {}))
  await Effect.runPromise(session.configure({ config: Config.toValue(provider.declaration.root.shape, {}, "") }))
  const calls = session.resources.get("lab_disk") ?? expect.fail()
  const upgrade = async (version: number, json: string) => {
    const { state, diagnostics } = await Effect.runPromise(calls.upgrade({ version, json }))
    return { state: Plain.untyped(state), said: diagnostics.map(({ detail }) => detail).join("\n") }
  }
  const value = (body: Body) => Config.toValue(Config.rootOf(provider, "lab_disk.it").shape, body, "")
  return { provider, calls, upgrade, value, handled: memory.calls }
}

describe("an upgrade", () => {
  const add = (step: string) => (state: Body) => ({ ...state, text: `${state.text}${step}` })

  test.each([
    [0, "xab"],
    [1, "xb"],
    [2, "x"]
  ])("from version %i runs the steps from there on", async (version, expected) => {
    const { upgrade } = await open({ text }, { upgrades: [add("a"), add("b")] })
    expect(await upgrade(version, '{"text":"x"}')).toMatchObject({ state: { text: expected }, said: "" })
  })

  const leaks = (state: Body) => {
    throw new Error(`Bad key ${state.key}`)
  }
  test.each([
    ["throws, and the secret that it quotes is hidden", leaks, "schema version 0 failed: Bad key (sensitive)"],
    ["returns nothing", () => {}, "something other than an object"],
    ["returns a wrong type", () => ({ text: [] }), "At text"]
  ])("that %s gives no state", async (_, step, reason) => {
    const { upgrade } = await open({ text }, { upgrades: [step] })
    expect(await upgrade(0, '{"key":"hunter22"}')).toEqual({ state: null, said: expect.stringContaining(reason) })
  })

  test("warns of a stored attribute that the schema lacks", async () => {
    const { upgrade } = await open({ part: Block.list({ text }) })
    expect((await upgrade(0, '{"part":[{"old":1,"unused":null}]}')).said).toMatch(/^part\.old is in its state/)
  })

  test("drops what was stored for an attribute that has become write-only", async () => {
    const { upgrade } = await open({
      part: Block.list({ key: Attribute.optional(Schema.String, { writeOnly: true }) })
    })
    expect((await upgrade(0, '{"part":[{"key":"k"}]}')).state).toMatchObject({ part: [{ key: null }] })
  })

  test("refuses a stored 9007199254740993 that a Schema.Number would round, but runs no other check", async () => {
    const { upgrade } = await open({ part: Block.list({ n: Attribute.optional(Schema.Int) }) })
    const said = expect.stringContaining("The stored part[0].n has more digits")
    expect(await upgrade(0, '{"part":[{"n":9007199254740993}]}')).toEqual({ state: null, said })
    expect(await upgrade(0, '{"part":[{"n":1.5}]}')).toMatchObject({ state: { part: [{ n: 1.5 }] }, said: "" })
  })
})

test.each([
  ["from a newer version", '{"plansafe":2}', "Upgrade the provider"],
  ["that is damaged", '{"plansafe":1', "damaged"]
])("private state %s is refused by every call, and left untouched", async (_, stored, reason) => {
  const { calls, value, handled } = await open({ text })
  const [prior, config] = [value({ id: "1" }), value({ text: "x" })]
  const common = { private: Buffer.from(stored), deferralAllowed: false }
  const replies = [
    await Effect.runPromise(calls.read({ ...common, state: prior })),
    await Effect.runPromise(calls.plan({ ...common, prior, config })),
    await Effect.runPromise(calls.apply({ ...common, prior, config, planned: value({ id: "1", text: "x" }) })),
    await Effect.runPromise(calls.apply({ ...common, prior, config: null, planned: null }))
  ]
  for (const reply of replies) {
    expect(reply.diagnostics).toMatchObject([{ severity: "error", detail: expect.stringContaining(reason) }])
    expect(["state" in reply ? reply.state : reply.planned, reply.private]).toEqual([prior, common.private])
  }
  expect(handled).toEqual([])
})

test.each([
  ["nothing", undefined, "or null if it is gone"],
  ["a wrong type", { text: 1 }, "text must be a string"]
])("a read that returns %s is the provider's fault, and changes no state", async (_, result, reason) => {
  const { calls, value } = await open({ text }, { read: () => result })
  const state = value({ id: "1", text: "x" })
  const reply = await Effect.runPromise(calls.read({ state, private: new Uint8Array(), deferralAllowed: false }))
  expect(reply).toMatchObject({ state, diagnostics: [{ detail: expect.stringContaining(reason) }] })
})

describe("time-outs", () => {
  test("are 20 minutes by default, and add up their parts", () => {
    expect(Timeouts.of(null, "create", { read: "1s" }).millis).toBe(1_200_000)
    expect(["1h30m", "1.5s", "1m5ms", "-1s", "1d"].map(Timeouts.millis)).toEqual([
      5_400_000,
      1500,
      60_005,
      undefined,
      undefined
    ])
  })

  test("that are longer than a timer can count do not fire at once", async () => {
    const create = () => Effect.as(Effect.sleep(20), { id: "1" })
    await using harness = await Harness.open((await open({}, { create, read: () => ({}) })).provider)
    const result = await harness.apply({ resources: { "lab_disk.it": { timeouts: { create: "9999h" } } } })
    expect(result.diagnostics).toEqual([])
  })

  test.each(["read", "update", "delete"])("abort a %s, and keep the object", async (operation) => {
    const signals: Array<AbortSignal> = []
    const hang = (_: unknown, { signal }: { signal: AbortSignal }) => new Promise(() => signals.push(signal))
    await using harness = await Harness.open((await open({ text })).provider)
    const release = (await open({ text }, { read: (state: object) => state, [operation]: hang })).provider
    const body = { text: "x", timeouts: { [operation]: "10ms" } }
    await harness.apply({ resources: { "lab_disk.it": body } })
    const before = harness.state()
    const next = { release, resources: { "lab_disk.it": { ...body, text: "y" } } }
    const { diagnostics } = await harness.apply(next, { destroy: operation === "delete" })
    expect(diagnostics).toMatchObject([
      { detail: expect.stringContaining(`after 10ms. To wait longer, set ${operation}`) }
    ])
    expect([harness.state(), signals.map(({ aborted }) => aborted)]).toEqual([before, [true]])
  })
})

test("Schema.Redacted is refused with what to write instead", () => {
  expect(() => Attribute.optional(Schema.Redacted(Schema.String))).toThrow("sensitive: true")
})
