/** A wrapper guards the child's types as we guard our own, and is never worse than the bare provider. */
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Schema from "effect/Schema"
import { Attribute, DataSource, EphemeralResource, Provider, ProviderConfig, Resource, Source } from "plansafe"
import { expect, test } from "vitest"
import { unknown, type Value } from "../../../src/model/value/Value.ts"
import { Crash } from "../../../src/server/wrap/Child.ts"
import * as Marks from "../../../src/server/wrap/Marks.ts"
import { scratch } from "../../support/Build.ts"
import { type Answers, nothing, start, summaries, thing } from "./InProcess.ts"

const text = (env: string, more = {}) => Attribute.optional(Schema.String, { env, ...more })
const declare = (host = {}) =>
  ProviderConfig.make(
    {
      host: text("P_HOST", host),
      profile: text("P_PROFILE"),
      access: text("P_ACCESS", { sensitive: true }),
      label: text("P_LABEL"),
      beta: Attribute.optional(Schema.Boolean, { env: "P_BETA" })
    },
    { sources: [Source.dotenv()] }
  )
const config = declare()
const client = config.client(["host"], () => "a client")
const fields = { key: Attribute.optional(Schema.String) }
const provider = Provider.wrap("p", {
  config,
  resources: [
    Resource.make("own", fields, {
      client,
      import: "key",
      create: () => ({}),
      read: () => ({}),
      update: () => {},
      delete: () => {}
    })
  ],
  dataSources: [DataSource.make("own", fields, { client, read: () => ({}) })],
  ephemeralResources: [EphemeralResource.make("own", fields, { client, open: () => ({}) })]
})
const unguarded = Provider.wrap("p", { config: declare({ target: false }) })

const blank = { host: null, profile: null, access: null, label: null }
const present = { ReadResource: { value: thing("a") } }
const at = (host: Value, env = {}, answers: Answers = present, wrapper = provider) =>
  start(wrapper, { ...blank, host }, env, answers)
const object = { typeName: "p_thing", prior: thing("a") }
const create = { typeName: "p_thing", prior: nothing, config: thing("a") }
const north = Marks.put({ target: { host: "north" } }, new Uint8Array())

test.each([
  ["ImportResourceState", { id: "1" }],
  ["ReadDataSource", { config: thing("a") }],
  ["OpenEphemeralResource", { config: thing("a") }]
] as const)("%s is deferred or refused for the child's type as for ours, in the same words", async (name, request) => {
  const { ask, heard } = await at(unknown)
  for (const deferralAllowed of [true, false]) {
    const [theirs, ours] = await Promise.all(
      ["p_thing", "p_own"].map(async (typeName) => {
        const { deferred, diagnostics } = await ask(name, { ...request, typeName, client: { deferralAllowed } })
        return { deferred, said: JSON.stringify(diagnostics).replaceAll(typeName, "TYPE") }
      })
    )
    expect(theirs).toEqual(ours)
    expect([theirs?.deferred !== undefined, theirs?.said]).toEqual([deferralAllowed, expect.stringContaining("host")])
  }
  expect(heard).toEqual(["GetProviderSchema"])
})

test("the three ways out are the child's types' too", async () => {
  const read = async (host: string, env: object, value = thing("a"), marks = north) =>
    (await at(host, env, { ReadResource: { value } })).ask("ReadResource", { ...object, private: marks })
  const refused = await read("south", {})
  expect(refused.diagnostics?.[0]?.detail).toMatch(
    /P_ACCEPT_TARGET_CHANGE=south\n.*P_ACCEPT_EMPTY_TARGET=south\n.*P_TARGET_NAME=/s
  )
  expect(summaries(await read("south", { P_ACCEPT_TARGET_CHANGE: "any" }))).toEqual(["host changed"])
  expect(summaries(await read("south", { P_ACCEPT_TARGET_CHANGE: "south" }))).toEqual([])
  expect(summaries(await read("south", { P_ACCEPT_TARGET_CHANGE: "south" }, nothing))).toEqual([
    "Cannot tell whether this p_thing is gone"
  ])
  expect(summaries(await read("south", { P_ACCEPT_EMPTY_TARGET: "south" }, nothing))).toEqual([])
  const named = await read("north:1", { P_TARGET_NAME: "prod" })
  expect(summaries(await read("north:2", { P_TARGET_NAME: "prod" }, nothing, named.private))).toEqual([])
  expect(summaries(await read("north:1", { P_TARGET_NAME: "test" }, nothing, named.private))).toEqual([
    "target_name changed"
  ])
})

/** The CLI's calls for an object that is removed or tainted. A tainted object's plan is a create's, with no private bytes. */
const deleted = async (
  wrapper: Provider.Provider,
  tainted: boolean,
  stored: Uint8Array,
  refresh: boolean,
  ...[planned, applied]: [Value, Value]
) => {
  const planning = await at(planned, {}, present, wrapper)
  const refreshed = refresh ? (await planning.ask("ReadResource", { ...object, private: stored })).private : stored
  const plan = await planning.ask(
    "PlanResourceChange",
    tainted ? create : { ...object, config: nothing, private: refreshed }
  )
  const { ask, heard } = await at(applied, {}, {}, wrapper)
  const reply = await ask("ApplyResourceChange", {
    ...object,
    planned: nothing,
    config: nothing,
    private: tainted ? plan.private : refreshed
  })
  return heard.includes("ApplyResourceChange") || [summaries(reply), [...(reply.value?.msgpack ?? [])]]
}

const none = new Uint8Array()
const unplaced = [["Cannot tell where this p_thing lives"], [0xc0]]

test.each([
  ["tainted, under an unknown host", provider, true, north, true, unknown, "south", unplaced],
  ["tainted, and not refreshed", provider, true, north, false, "south", "south", unplaced],
  ["tainted, with another host at apply", provider, true, north, true, "north", "south", [["host changed"], [0xc0]]],
  ["the bare provider's, under an unknown host", provider, false, none, true, unknown, "south", unplaced],
  ["the bare provider's, and not refreshed", provider, false, none, false, "south", "south", unplaced],
  ["removed under an unknown host, with no target", unguarded, false, none, true, unknown, "south", unplaced],
  ["tainted under an unknown host, with no target", unguarded, true, none, true, unknown, "south", unplaced],
  ["tainted, and refreshed", provider, true, north, true, "north", "north", true],
  ["the bare provider's, and refreshed", provider, false, none, true, "north", "north", true],
  ["recorded, under an unknown host that ends the same", provider, false, north, true, unknown, "north", true],
  ["not refreshed, with no target", unguarded, false, none, false, "north", "north", true]
])("the delete of an object that is %s", async (_, wrapper, tainted, stored, refresh, planned, applied, result) => {
  expect(await deleted(wrapper, tainted, stored, refresh, planned, applied)).toEqual(result)
})

test("an operator can vouch for the target of an object that has no record of it", async () => {
  const remove = async (env: object) =>
    (await at("north", env)).ask("ApplyResourceChange", { ...object, planned: nothing, config: nothing })
  expect((await remove({ P_ACCEPT_TARGET_CHANGE: "south" })).diagnostics?.[0]?.detail).toMatch(/TARGET_CHANGE=north$/)
  expect(summaries(await remove({ P_ACCEPT_TARGET_CHANGE: "north" }))).toEqual([])
})

test("a variable reaches the child as that variable, and is changed only where it names a second target", async () => {
  const env = { P_HOST: "north", P_ACCESS: "production", P_PROFILE: "shell", OTHER: "kept" }
  const configured = async (block: object) => {
    const { ask, given, heard } = await start(provider, { ...blank, ...block }, env, present)
    await ask("ReadResource", object)
    return { ...given, launches: heard.filter((name) => name === "GetProviderSchema").length }
  }
  const dev = { host: "north", profile: "dev" }
  expect(await configured({ profile: "dev" })).toEqual({ block: { ...blank, ...dev }, env, launches: 1 })
  const south = { host: "south", access: "test" }
  expect(await configured(south)).toEqual({
    block: { ...blank, ...south },
    env: { ...env, P_HOST: "south" },
    launches: 2
  })
})

test("a data source of the child says which account answers, with no address at all", async () => {
  const wrapper = Provider.wrap("p", {
    config: declare({ target: false }),
    identify: { dataSource: "p_thing", attribute: "key" }
  })
  const as = (ReadDataSource: object, env = {}) => at(null, env, { ...present, ReadDataSource }, wrapper)
  const first = await as({ value: thing("one") })
  const [{ private: marks }] = await Promise.all([first.ask("ReadResource", object), first.ask("ReadResource", object)])
  expect(first.heard.filter((name) => name === "ReadDataSource")).toHaveLength(1)
  const remove = async (answer: object, kept = marks) => {
    const { ask, heard } = await as(answer)
    const reply = await ask("ApplyResourceChange", { ...object, planned: nothing, config: nothing, private: kept })
    return heard.includes("ApplyResourceChange") || summaries(reply)
  }
  const denied = { diagnostics: [{ severity: 1, summary: "Denied" }] }
  expect(await remove({ value: thing("two") })).toEqual(["target_id changed"])
  expect(await remove(denied)).toEqual(["Denied"])
  expect([await remove({ value: thing("one") }), await remove(denied, none)]).toEqual([true, true])
})

test("a line of .env reaches it as a variable too", async () => {
  const directory = scratch()
  writeFileSync(join(directory, ".env"), "P_HOST=north\nP_ACCESS=production\n")
  const { ask, given } = await start(provider, { ...blank, profile: "dev" }, {}, present, directory)
  await ask("ReadResource", object)
  expect(given).toEqual({
    block: { ...blank, host: "north", profile: "dev" },
    env: { P_HOST: "north", P_ACCESS: "production" }
  })
})

test("a file adds no credential to one that the bare provider would use", async () => {
  const directory = scratch()
  writeFileSync(join(directory, ".env"), "P_ACCESS=production\n")
  const wrapper = Provider.wrap("p", { config, credentials: ["profile", "access"] })
  const signsInWith = async (env: Record<string, string>) => {
    const { ask, given } = await start(wrapper, { ...blank, host: "north" }, env, present, directory)
    await ask("ReadResource", object)
    return given
  }
  expect(await signsInWith({ P_PROFILE: "dev" })).toEqual({
    block: { ...blank, host: "north" },
    env: { P_PROFILE: "dev" }
  })
  expect((await signsInWith({})).env).toEqual({ P_ACCESS: "production" })
})

test("a setting that only the child has is kept out of the log if its name says that it is a secret", async () => {
  const { session } = await start(provider, { ...blank, login_jwt: "a-long-jwt", role: "a-long-role" })
  expect(session.scrub("a-long-jwt a-long-role")).toBe("(sensitive) a-long-role")
})

test.each([
  ["label", true],
  ["undeclared", true],
  ["access", false],
  ["host", false]
])("with a connection listed, an unknown %s lets a refresh go on: %s", async (name, reads) => {
  for (const connection of [["access"], { allExcept: ["label", "undeclared", "host", "lacking"] }]) {
    const wrapper = Provider.wrap("p", { config, connection })
    const block = { ...blank, host: "north", undeclared: null, [name]: unknown }
    const { ask, given, heard } = await start(wrapper, block, { P_LABEL: "stand-in" }, present)
    await ask("ReadResource", object)
    expect(heard.includes("ReadResource")).toBe(reads)
    expect(given.block?.[name]).toEqual(reads ? unknown : undefined)
    if (name === "label") expect(given.env?.P_LABEL).toBeUndefined()
  }
})

test.each([
  ["as it was applied, though the child filled in a default", null, "default", null, true],
  ["as state has it", undefined, "a", "a", true],
  ["edited", "a", "a", "b", false],
  ["removed", "a", "a", null, false],
  ["unknown", "a", "a", unknown, false],
  ["edited since the bare provider applied it", undefined, "a", "b", false]
])(
  "if the child cannot plan, an argument that is %s plans no change, or is an error",
  async (_, applied, stored, key, passes) => {
    const made = await (await at("north")).ask("ApplyResourceChange", {
      ...create,
      planned: thing(stored),
      config: thing(applied ?? null)
    })
    const { ask } = await at(unknown, {}, { PlanResourceChange: new Crash({ message: "It panicked." }) })
    const request = { typeName: "p_thing", prior: thing(stored), config: thing(key) }
    const plan = await ask("PlanResourceChange", { ...request, private: applied === undefined ? none : made.private })
    expect(summaries(plan)).toEqual(passes ? [] : ["Cannot plan this p_thing until host is known"])
  }
)

test("a gated path takes only a feature", () => {
  const options = { enable: "beta", default: "closed" } as const
  const wrap = (kind: "gate" | "feature", name: string) => () => {
    const own = declare()
    return Provider.wrap("p", { config: own, gated: [{ gate: own[kind]("beta", options), only: [name] }] })
  }
  for (const name of ["p_thing.key", "data.p_thing.key"]) {
    expect(wrap("gate", name)).toThrow("Gate the whole type")
    expect(wrap("feature", name)).not.toThrow()
  }
  for (const name of ["p_thing", "data.p_thing"]) expect(wrap("gate", name)).not.toThrow()
})
