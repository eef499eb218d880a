/** The child's life, and what passes through untouched. The test plays the CLI, and the child is unheard/child.ts. */
import { execFileSync } from "node:child_process"
import { hash } from "node:crypto"
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { status } from "@grpc/grpc-js"
import * as Effect from "effect/Effect"
import { beforeAll, expect, test, vi } from "vitest"
import * as Bundle from "../../../src/cli/Bundle.ts"
import * as MsgPack from "../../../src/model/value/msgpack/MsgPack.ts"
import * as Type from "../../../src/model/value/Type.ts"
import * as Value from "../../../src/model/value/Value.ts"
import * as Calls from "../../../src/server/protocol/Calls.ts"
import * as Method from "../../../src/server/protocol/Method.ts"
import * as Protobuf from "../../../src/server/protocol/Protobuf.ts"
import { type Protocol, protocols } from "../../../src/server/protocol/Protocol.ts"
import * as Marks from "../../../src/server/wrap/Marks.ts"
import { built, plansafe, root, scratch } from "../../support/Build.ts"
import { launch } from "../plugin/Launched.ts"

const [entry, child] = ["test/server/wrap/unheard/provider.ts", join(scratch(), "terraform-provider-unheard")]
let wrapper: string
beforeAll(async () => {
  const script = await Bundle.make(join(root, "test/server/wrap/unheard/child.ts"), `import "${Bundle.entryModule}"`, {
    standalone: true
  })
  writeFileSync(child, `#!${process.execPath}\n${script}`, { mode: 0o755 })
  wrapper = await built(entry, child)
})

const at = (name: string) => `/tfplugin5.Provider/${name}`
const object = (values: Record<string, Value.Value>) => ({
  msgpack: MsgPack.encode(
    Type.object(Object.keys(values).map((name) => [name, Type.string])),
    new Map(Object.entries(values))
  )
})
const eventually = (check: () => void) => vi.waitFor(check, { timeout: 20_000, interval: 20 })
const thing = { typeName: "unheard_thing", prior: object({ password: "thing-password" }) }

const start = async (block: Record<string, Value.Value> = {}, env: NodeJS.ProcessEnv = {}) => {
  const variables = { UNHEARD_HOST: "north.test", UNHEARD_KEY: "ambient-key", UNHEARD_OTHER: "kept", ...env }
  const launched = await launch(wrapper, variables)
  const config = object({ host: null, token: "block-token", key: null, region: "east", ...block })
  expect(await launched.call("ConfigureProvider", { config })).toEqual({})
  return { ...launched, told: async () => JSON.parse(String(await launched.send(at("Tell")))) }
}

/** A process that has ended but that nobody has waited for still has its entry. */
const isRunning = (pid: number) =>
  existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"))

test("it speaks the child's protocol, and serves a schema of 5 MB that cannot be decoded", async () => {
  const { line, send } = await start()
  const fields = Protobuf.split(await send(at("GetSchema")))
  expect(line).toMatch(/^1\|5\|/)
  expect(fields.map(({ number, body }) => [number, body.length > 5e6])).toEqual([
    [1, false],
    [2, false],
    [2, true],
    [99, false]
  ])
  const { provider } = Method.method(Calls.GetProviderSchema, protocols[1] as Protocol).reply.decode(
    fields[0]?.whole ?? expect.fail()
  )
  expect(provider?.block?.attributes?.[0]).toEqual({ name: "host", type: '"string"', optional: true })
})

test("the child gets the chosen method in its block, no variable of another, and a private socket", async () => {
  const { seen, env } = await (await start()).told()
  expect(seen).toEqual([expect.stringContaining("host north.test key region east token block-token")])
  expect(Object.keys(env).filter((name) => /^UNHEARD|CLIENT_CERT/.test(name))).toEqual([
    "UNHEARD_HOST",
    "UNHEARD_OTHER"
  ])
  expect(statSync(env.PLUGIN_UNIX_SOCKET_DIR).mode & 0o777).toBe(0o700)
})

test.each(["host", "token", "region"])(
  "it is not configured while %s is unknown, and a refresh keeps the state",
  async (name) => {
    const { call, told } = await start({ [name]: Value.unknown })
    const kept = { private: Buffer.from('{"a":"e30="}'), identity: { value: object({ id: "1" }) } }
    const reply = await call("ReadResource", { ...thing, ...kept })
    expect(reply.diagnostics).toMatchObject([
      { summary: `unheard_thing was not refreshed, because ${name} is not known yet` }
    ])
    const [, own] = Effect.runSync(Marks.take(reply.private ?? new Uint8Array()))
    expect(
      [reply.value?.msgpack, own, reply.identity?.value?.msgpack].map((bytes) => Buffer.from(bytes ?? []))
    ).toEqual([thing.prior.msgpack, kept.private, kept.identity.value.msgpack].map((bytes) => Buffer.from(bytes)))
    expect((await told()).seen).toEqual([])
  }
)

test("fields, statuses and a two-way stream that we have never heard of pass through", async () => {
  const { send, client } = await start()
  const Read = Method.method(Calls.ReadResource, protocols[1] as Protocol)
  const request = Buffer.concat([Read.request.encode(thing), Protobuf.single(98, Protobuf.string, "new")])
  const echoed = Protobuf.split(await send(Read.path, request)).find(({ number }) => number === 99)
  expect(Buffer.from(echoed?.body ?? [])).toEqual(request)
  await expect(send(at("Refuse"))).rejects.toMatchObject({
    code: status.FAILED_PRECONDITION,
    details: "Not today: 100% sûr"
  })
  await expect(send(at("Teleport"))).rejects.toMatchObject({ code: status.UNIMPLEMENTED })
  await expect(send(at("GetResourceIdentitySchemas"))).rejects.toMatchObject({ code: status.UNIMPLEMENTED })

  const talk = client.makeBidiStreamRequest(at("Converse"), Buffer.from, String)
  const heard: Array<string> = []
  talk.write("one")
  for await (const reply of talk) if (heard.push(reply) === 1) talk.end("two")
  expect(heard).toEqual(["heard one", "heard two"])
})

test("a call that we have never heard of is refused where there is a target to guard", async () => {
  await expect((await start({}, { GUARD: "on" })).told()).rejects.toMatchObject({
    code: status.UNIMPLEMENTED,
    details: expect.stringContaining("cannot check the target")
  })
})

test("its log and what it prints are passed on, without the secrets of the settings or of an object", async () => {
  const { call, stderr } = await start({}, { TF_LOG_PROVIDER: "DEBUG" })
  await call("ReadResource", thing)
  await eventually(() =>
    expect([stderr().includes("[DEBUG] read"), stderr().includes("printed ")]).toEqual([true, true])
  )
  expect(stderr()).toMatch(/This provider wraps .*wrapped-unheard, sha256 \w{64}.*north\.test/s)
  expect(stderr()).not.toMatch(/block-token|thing-password/)
})

test("Stop is forwarded", async () => {
  const { call, send, stderr } = await start()
  const Apply = Method.method(Calls.ApplyResourceChange, protocols[1] as Protocol)
  const applying = send(Apply.path, Apply.request.encode(thing))
  await eventually(() => expect(stderr()).toContain("applying"))
  await call("StopProvider")
  expect(String(await applying)).toContain("stopped")
})

test("its crash is reported as its own, and the object's state and private bytes stay", async () => {
  const { call } = await start()
  const prior = object({ password: "crash" })
  const reply = await call("ApplyResourceChange", {
    ...thing,
    prior,
    planned: prior,
    private: Buffer.from('{"a":"e30="}')
  })
  expect(reply.diagnostics).toMatchObject([
    {
      summary: "The wrapped provider unheard has stopped",
      detail: expect.stringMatching(/exited with code 2.*panic: runtime error/s)
    }
  ])
  expect([reply.value?.msgpack, reply.private].map((bytes) => Buffer.from(bytes ?? []).toString())).toEqual([
    Buffer.from(prior.msgpack).toString(),
    '{"a":"e30="}'
  ])
})

test.runIf(process.platform === "linux").each(["Shutdown", "SIGTERM", "SIGKILL"])(
  "it leaves no process and no socket after our %s",
  async (how) => {
    const { child, exited, send, told } = await start()
    const { pid, env } = await told()
    expect(isRunning(pid)).toBe(true)
    if (how === "Shutdown") await send("/plugin.GRPCController/Shutdown")
    else child.kill(how as NodeJS.Signals)
    await exited
    await eventually(() => expect([isRunning(pid), existsSync(env.PLUGIN_UNIX_SOCKET_DIR)]).toEqual([false, false]))
  }
)

test("a build carries the child with its checksum, and refuses a declaration that does not fit", async () => {
  const sha256 = hash("sha256", readFileSync(child))
  expect(readFileSync(join(dirname(wrapper), "wrapped-unheard.sha256"), "utf8")).toBe(`${sha256}  wrapped-unheard\n`)
  expect(execFileSync(wrapper, ["--version"], { encoding: "utf8" })).toContain(sha256)

  const folder = scratch()
  const source = readFileSync(join(root, entry), "utf8")
    .replace(", sensitive: true", "")
    .replace("key: Attribute.optional(Schema.String", "key: Attribute.optional(Schema.Number")
    .replace(
      "{ config }",
      '{ config, gated: [{ gate: config.feature("beta", { disable: "off", default: "open" }), only: ["unheard_thing.pasword", "data.unheard_thing"] }] }'
    )
    .replace("host:", "off: Attribute.optional(Schema.Boolean), host:")
  writeFileSync(join(folder, "provider.ts"), source)
  const [unfit, childless] = await Promise.all(
    [["--wrapped", child], []].map((more) => plansafe(["build", "provider.ts", "--out", "out", ...more], folder))
  )
  expect(unfit?.stderr.split("\n").slice(1, -1)).toEqual([
    "- The setting token must be sensitive, as it is in the wrapped provider.",
    '- The setting key has the type "number", and the wrapped provider\'s is "string".',
    expect.stringMatching(/unheard_thing has no pasword.*Did you mean password\?$/),
    expect.stringContaining("The wrapped provider has no data source unheard_thing.")
  ])
  expect([childless?.code, childless?.stderr]).toEqual([1, expect.stringContaining("--wrapped PATH")])
})
