import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, Provider, ProviderConfig, Resource } from "plansafe"
import { expect, test } from "vitest"
import { Crash } from "../../../src/server/wrap/Child.ts"
import * as Marks from "../../../src/server/wrap/Marks.ts"
import * as InProcess from "./InProcess.ts"
import { nothing, summaries, thing } from "./InProcess.ts"

const config = ProviderConfig.make({
  host: Attribute.required(Schema.String, { env: "P_HOST", target: true }),
  realm: Attribute.required(Schema.String, { env: "P_REALM" })
})
const client = config.client(["host"], () => "a client")
const ported = Resource.make(
  "ported",
  { key: Attribute.optional(Schema.String) },
  { client, moved: ["p_thing"], create: () => ({}), read: () => null, update: () => {}, delete: () => {} }
)
const provider = Provider.wrap("p", {
  config,
  resources: [ported]
})

const object = { typeName: "p_thing", prior: thing("a") }
const north = Marks.put({ target: { host: "north" } }, new Uint8Array())

const start = (
  answers: InProcess.Answers = {},
  { host = "north", env = { P_REALM: "r" } as Record<string, string> } = {}
) => InProcess.start(provider, { host: host || null }, env, answers)

test("an object that is not found under another spelling of its target stays in state", async () => {
  const found = await (await start({ ReadResource: { value: thing("a") } }, { host: "north/" })).ask(
    "ReadResource",
    object
  )
  const read = async (host: string) =>
    (await start({ ReadResource: { value: nothing } }, { host })).ask("ReadResource", {
      ...object,
      private: found.private
    })
  expect(summaries(await read("north"))).toEqual(["Cannot tell whether this p_thing is gone"])
  expect(summaries(await read("north/"))).toEqual([])
})

test("an object that moves from the child's type to one of ours keeps its target", async () => {
  const { ask } = await start({}, { host: "south" })
  const moved = await ask("MoveResourceState", {
    from: "p_thing",
    typeName: "p_ported",
    stored: { json: '{"key":"a"}' },
    private: north
  })
  expect(summaries(moved)).toEqual([])
  const read = await ask("ReadResource", { typeName: "p_ported", prior: moved.value, private: moved.private })
  expect(summaries(read)).toEqual(["host changed"])
})

test("an object that moves from a type of ours to the child's keeps its target", async () => {
  const { ask } = await start({ MoveResourceState: { value: thing("a") } }, { host: "south" })
  const stored = { json: '{"key":"a","provider_target":{"host":"north"}}' }
  const moved = await ask("MoveResourceState", { from: "p_ported", typeName: "p_thing", stored })
  expect(summaries(await ask("ReadResource", { ...object, private: moved.private }))).toEqual(["host changed"])
})

test("a refused apply keeps the identity and the target, and nothing that only its plan relied on", async () => {
  const { ask } = await start({}, { host: "south" })
  const planned = Marks.put({ target: { host: "north" }, gates: ["beta"] }, new Uint8Array())
  const reply = await ask("ApplyResourceChange", {
    ...object,
    planned: thing("b"),
    private: planned,
    identity: { value: thing("id") }
  })
  expect(summaries(reply)).toEqual(["host changed"])
  expect([...(reply.identity?.value?.msgpack ?? [])]).toEqual([...thing("id").msgpack])
  expect(Effect.runSync(Marks.take(reply.private ?? new Uint8Array()))[0]).toEqual({ target: { host: "north" } })
})

const create = { typeName: "p_thing", prior: nothing, planned: thing("a"), config: thing("a") }

test("a new object is passed on even if its secrets cannot be read for the log", async () => {
  const { ask } = await start({ ApplyResourceChange: { value: { msgpack: Uint8Array.of(0x01) } } })
  const reply = await ask("ApplyResourceChange", create)
  expect([summaries(reply), [...(reply.value?.msgpack ?? [])]]).toEqual([[], [0x01]])
})

test("a crash in a create says that the object may exist", async () => {
  const { ask } = await start({ ApplyResourceChange: new Crash({ message: "It exited." }) })
  expect((await ask("ApplyResourceChange", create)).diagnostics?.[0]?.detail).toMatch(/^It exited.*may have created/s)
})

test.each(["PlanAction", "InvokeAction"] as const)("%s keeps its secret arguments out of the log", async (name) => {
  const { ask, heard, session } = await start()
  await ask(name, { typeName: "p_thing", config: thing("an-action's-secret") })
  expect([heard.at(-1), session.scrub("sent an-action's-secret")]).toEqual([name, "sent (sensitive)"])
})

test("a missing setting is not looked for in the provider block if only the wrapper has it", async () => {
  const { diagnostics = [] } = await (await start({}, { host: "", env: {} })).ask("ReadResource", object)
  expect(diagnostics.map(({ summary, detail }) => [summary, detail?.includes("provider block")])).toEqual([
    ["Missing host", true],
    ["Missing realm", false]
  ])
})
