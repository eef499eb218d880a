/** Gated values are believed only as far as their API shows them. */
import * as Schema from "effect/Schema"
import { Attribute, Block, Provider, ProviderConfig, Resource } from "plansafe"
import { type Body, Harness } from "plansafe/testing"
import { expect, test } from "vitest"
import { said, text } from "../kinds/resource/Records.ts"
import { hurried } from "../kinds/resource/Registry.ts"
import * as Bench from "./Bench.ts"

const it = "lab_disk.it"

/** A service whose stable update replaces the object, and so drops every gated value. */
const open = async () => {
  const config = ProviderConfig.make({ beta: Attribute.optional(Schema.Boolean) })
  const gate = config.gate("beta", { enable: "beta", default: "closed" })
  const api = {
    stable: {} as Body,
    gated: {} as Body,
    requests: [] as Array<string>,
    isOff: false,
    reply: undefined as object | null | undefined
  }
  const put = (input: Body) => {
    api.requests.push("put")
    Object.assign(api, { stable: input, gated: {} })
    return input
  }
  const disk = Resource.make(
    "disk",
    {
      name: Attribute.required(Schema.String),
      tint: Attribute.optional(Schema.String, { gate }),
      level: Attribute.optional(Schema.Int, { gate, default: 1 }),
      pin: Attribute.optional(Schema.String, { gate, unread: true }),
      web: Block.single({ url: text, chat: Attribute.optional(Schema.String, { gate }) })
    },
    {
      create: put,
      update: put,
      read: () => api.stable,
      delete: () => {},
      beta: {
        read: () => {
          api.requests.push("read beta")
          return api.reply === undefined ? { level: 1, ...api.gated } : api.reply
        },
        write: (changes) => {
          api.requests.push("write beta")
          if (!api.isOff) Object.assign(api.gated, changes)
        }
      }
    }
  )
  const harness = await Harness.open(Provider.make("lab", { config, resources: [disk] }), hurried())
  const apply = (body: Body, beta = true) =>
    harness.apply({ provider: { beta }, resources: { [it]: { name: "a", ...body } } })
  return { api, apply, state: () => harness.state()[it]?.attributes, [Symbol.asyncDispose]: harness.close }
}

const values: ReadonlyArray<readonly [string, Body]> = [
  ["tint", { tint: "red" }],
  ["level", { level: 2 }],
  ["web", { web: { chat: "c" } }]
]

test.each(values)(
  "a gated write of %s that the service drops fails, and state does not claim it",
  async (name, body) => {
    await using disk = await open()
    await disk.apply({})
    disk.api.isOff = true
    expect(said(await disk.apply(body))).toContain(`The service did not keep`)
    expect(disk.state()).not.toMatchObject({ [name]: body[name] })
  }
)

test.each([...values, ["pin", { pin: "1" }] as const])(
  "%s is written again after a stable update drops it",
  async (_, body) => {
    await using disk = await open()
    await disk.apply(body)
    expect((await disk.apply({ ...body, name: "b" })).diagnostics).toEqual([])
    expect(disk.api.gated).toEqual(body)
  }
)

test("a gated value that equals its default is checked for drift", async () => {
  await using disk = await open()
  await disk.apply({ level: 1 })
  disk.api.gated.level = 5
  expect(await disk.apply({ level: 1 })).toMatchObject({ diagnostics: [], changes: { [it]: "update" } })
  expect(disk.api.gated).toEqual({ level: 1 })
})

test.each<[string, unknown, unknown]>([
  ["tint", "red", null],
  ["level", 2, 1],
  ["pin", "1", null]
])("%s, removed under a closed gate, stays listed and is cleared once the gate opens", async (name, value, cleared) => {
  await using disk = await open()
  await disk.apply({ [name]: value })
  disk.api.requests.length = 0
  await disk.apply({}, false)
  expect((await disk.apply({}, false)).changes).toEqual({})
  expect([disk.state()?.provider_gates, disk.api.requests]).toEqual([{ beta: [name] }, []])
  expect(await disk.apply({})).toMatchObject({ diagnostics: [], changes: { [it]: "update" } })
  expect([disk.state()?.provider_gates, disk.api.gated]).toEqual([{}, { [name]: cleared }])
  expect((await disk.apply({})).changes).toEqual({})
})

test.each([
  [null, "Cannot read lab_disk from beta"],
  [{ error: "try later" }, "The reply shows nothing of this lab_disk"]
])("%j from the gate's read fails the refresh of an object that has values there", async (reply, summary) => {
  await using disk = await open()
  await disk.apply({ tint: "red" })
  disk.api.reply = reply
  expect(await disk.apply({ tint: "red" })).toMatchObject({
    ok: false,
    diagnostics: [{ summary }]
  })
})

test("-replace of an object that lives behind a closed gate fails at plan", async () => {
  await using bench = await Bench.make(undefined)
  await bench.apply(Bench.open, { "policy.a": { tint: "red" } })
  await bench.apply(Bench.open, { "policy.a": {} })
  const { said } = await bench.plan(Bench.closed, { "policy.a": {} }, { replace: ["shop_policy.a"] })
  expect(said).toContain("error: This shop_policy needs beta features")
})

test("a gated value that goes with its block is not cleared a second time", async () => {
  await using disk = await open()
  await disk.apply({ web: { url: "u", chat: "c" } })
  disk.api.requests.length = 0
  expect((await disk.apply({})).diagnostics).toEqual([])
  expect(disk.api.requests).toEqual(["read beta", "put", "read beta"])
})

test("a block that the stable API no longer has is gone under a closed gate too, and its gated value stays listed", async () => {
  await using disk = await open()
  await disk.apply({ web: { url: "u", chat: "c" } })
  disk.api.stable = { name: "a" }
  expect((await disk.apply({}, false)).changes).toEqual({})
  expect(disk.state()).toMatchObject({ web: null, provider_gates: { beta: ["web.chat"] } })
})

test("a tainted object that was created behind a gate is deleted there, although its gated value was dropped", async () => {
  const config = ProviderConfig.make({ beta: Attribute.optional(Schema.Boolean) })
  const tint = Attribute.optional(Schema.String, { gate: config.gate("beta", { enable: "beta", default: "closed" }) })
  const deleted: Array<string> = []
  const on = (api: string) => ({
    create: () => ({}),
    read: () => ({ tint: null }),
    update: () => {},
    delete: () => void deleted.push(api)
  })
  const disk = Resource.unmixed("disk", { tint }, { ...on("stable"), beta: on("beta") })
  await using harness = await Harness.open(Provider.make("lab", { config, resources: [disk] }), hurried())
  expect((await harness.apply({ provider: { beta: true }, resources: { [it]: { tint: "red" } } })).ok).toBe(false)
  await harness.apply({ provider: { beta: true }, resources: { [it]: {} } })
  expect(deleted).toEqual(["beta"])
})

test("an object that moved in an update whose reply was lost is found behind the gate", async () => {
  const config = ProviderConfig.make({ beta: Attribute.optional(Schema.Boolean) })
  const tint = Attribute.optional(Schema.String, { gate: config.gate("beta", { enable: "beta", default: "closed" }) })
  let moved = false
  const stable = { create: () => ({}), read: () => (moved ? null : {}), update: () => {}, delete: () => {} }
  const update = () => {
    moved = true
    throw new Error("No reply came.")
  }
  const disk = Resource.unmixed(
    "disk",
    { tint },
    { ...stable, beta: { ...stable, update, read: () => ({ tint: "red" }) } }
  )
  await using harness = await Harness.open(Provider.make("lab", { config, resources: [disk] }))
  const apply = (body: Body) => harness.apply({ provider: { beta: true }, resources: { [it]: body } })
  await apply({})
  expect((await apply({ tint: "red" })).ok).toBe(false)
  expect(await apply({ tint: "red" })).toEqual(expect.objectContaining({ diagnostics: [], changes: {} }))
})
