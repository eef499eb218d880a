/** A wrapper in this process, around a child that is a table of answers. The test plays the CLI. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, Host, Provider, ProviderConfig, Resource } from "plansafe"
import { expect, test } from "vitest"
import * as MsgPack from "../../../src/model/value/msgpack/MsgPack.ts"
import * as Type from "../../../src/model/value/Type.ts"
import { launch } from "../../../src/provider/Launch.ts"
import * as GrpcService from "../../../src/server/plugin/GrpcService.ts"
import * as Calls from "../../../src/server/protocol/Calls.ts"
import * as Method from "../../../src/server/protocol/Method.ts"
import { type Protocol, protocols } from "../../../src/server/protocol/Protocol.ts"
import { Crash } from "../../../src/server/wrap/Child.ts"
import * as Configuration from "../../../src/server/wrap/Configuration.ts"
import * as Link from "../../../src/server/wrap/Link.ts"
import * as Marks from "../../../src/server/wrap/Marks.ts"
import * as Router from "../../../src/server/wrap/Router.ts"

type Name = keyof typeof Calls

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

const protocol = protocols.find(({ version }) => version === 6) as Protocol
const methodOf = (name: Name) => Method.method<Method.Any>({ ...Calls }[name], protocol)
const schema = { block: { attributes: [{ name: "key", type: '"string"', optional: true, sensitive: true }] } }
const types = [{ name: "p_thing", schema }]
const settings = [{ name: "host", type: '"string"', optional: true }]
const thing = (key: string | null) => ({
  msgpack: MsgPack.encode(Type.object([["key", Type.string]]), new Map([["key", key]]))
})
const nothing = { msgpack: Uint8Array.of(0xc0) }
const object = { typeName: "p_thing", prior: thing("a") }
const north = Marks.put({ target: { host: "north" } }, new Uint8Array())

const start = async (
  answers: Partial<Record<Name, object>> = {},
  { host = "north", env = { P_REALM: "r" } as Record<string, string> } = {}
) => {
  const heard: Array<string> = []
  const all = {
    GetProviderSchema: {
      provider: { block: { attributes: settings } },
      resources: types,
      actions: [{ name: "p_thing", schema: { schema } }]
    },
    ...answers
  }
  const call = async (path: string) => {
    const name = path.split("/").at(-1) as Name
    heard.push(name)
    if (all[name] instanceof Error) throw all[name]
    return methodOf(name).reply.encode(all[name] ?? {})
  }
  const child = { call, stream: async (path: string) => void (await call(path)), close: async () => {} }
  const session = await Effect.runPromise(Effect.provideService(launch(provider), Host.Environment, env))
  const { methods } = GrpcService.open(protocol, async () => Effect.succeed(session), { log: () => {} } as never)
  const parts = {
    provider,
    protocol,
    link: Link.make(
      protocol,
      () => child,
      () => child
    ),
    session: async () => session
  }
  const router = Router.make(
    { ...parts, logging: true, configuration: Configuration.make(parts) },
    (path) => async (request, signal, send) => {
      const method = methods.get(path)
      if (method?.kind === "unary") await send(await method.answer(request, { signal }))
    },
    session.scrub
  )
  const ask = async <N extends Name>(name: N, request: object) => {
    const method = methodOf(name)
    let reply = {}
    await router.route(method.path)?.(method.request.encode(request), new AbortController().signal, async (bytes) => {
      reply = method.reply.decode(bytes)
    })
    return reply as Method.ReplyOf<(typeof Calls)[N]>
  }
  const msgpack = MsgPack.encode(Type.object([["host", Type.string]]), new Map([["host", host || null]]))
  expect(await ask("ConfigureProvider", { config: { msgpack } })).toEqual({})
  return { ask, heard, session }
}

const summaries = ({
  diagnostics = []
}: {
  diagnostics?: ReadonlyArray<{ summary?: string | undefined }> | undefined
}) => diagnostics.map(({ summary }) => summary)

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
