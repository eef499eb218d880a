import { existsSync } from "node:fs"
import * as BigDecimal from "effect/BigDecimal"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import { Attribute, DataSource, failure, Provider, ProviderConfig } from "plansafe"
import { later, ref, Scenario } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import * as Memory from "../support/Memory.ts"
import { a, cases, make, messageOf } from "./ScenarioCases.ts"

const resources = { [a]: { name: "a" } }
const refuse = () => Promise.reject(failure("Refused", "No quota."))

describe("a scenario in process", () => cases(undefined))

test.each<[string, object, Scenario.Step, string | RegExp]>([
  [
    "an error that is expected",
    { create: refuse },
    { expect: { errors: ["No quota"], state: { [a]: null } } },
    /^passed$/
  ],
  ["an error that is not", { create: refuse }, {}, "Step 1:\n- unexpected error in demo_thing.a: Refused: No quota."],
  ["an error that does not come", {}, { expect: { errors: ["No quota"] } }, "- no error matches 'No quota'"],
  [
    "another error",
    { create: refuse },
    { expect: { errors: [/^Denied/] } },
    /matches \/\^Denied\/\n- unexpected error/
  ],
  [
    "an object that should be gone",
    {},
    { expect: { state: { [a]: null } } },
    /demo_thing.a is \{ id: 'thing-1'.*not null/
  ],
  ["a misspelt attribute", {}, { expect: { state: { [a]: { noet: null } } } }, "not declared. Did you mean note?"],
  ["an assertion in an Effect", {}, { after: async () => Effect.sync(() => expect.fail("It ran.")) }, "It ran."],
  ["a misspelt type", {}, { expect: { state: { "demo_thng.a": null } } }, "Did you mean demo_thing.NAME?"],
  ["a far-fetched attribute", {}, { expect: { state: { [a]: { zzzzzzzzzz: null } } } }, "not declared. Declare it, or"],
  [
    "a far-fetched type",
    {},
    { expect: { state: { "zzzzzzzzzz.a": null } } },
    "provider. Use a type that is among its resources"
  ],
  ["a read that finds nothing", { read: () => null }, {}, "Cannot read demo_thing after writing it"],
  ["a read that fails", { read: refuse }, {}, /^Step 1:\n- unexpected error.*Refused/],
  [
    "a read that adds a value",
    { read: () => ({ name: "a", note: "n" }) },
    {},
    "note is read as 'n', but planned as null"
  ],
  ["a delete that fails", { delete: refuse }, {}, "after the last step:\n- demo_thing.a (id thing-1) is left behind"]
])("the verdict on %s", async (_, handlers, step, message) => {
  expect(await messageOf(Scenario.run(make(handlers).provider, [{ resources, ...step }]))).toMatch(message)
})

test("a decimal is compared by its value", async () => {
  const run = (size: string) =>
    Scenario.run(make().provider, [
      {
        resources: { [a]: { name: "a", size: BigDecimal.fromStringUnsafe("1.5") } },
        expect: { state: { [a]: { size: BigDecimal.fromStringUnsafe(size) } } }
      }
    ])
  await run("1.50")
  await expect(run("1.51")).rejects.toThrow(/size is .*1\.5\b.*not .*1\.51/)
})

test("a secret may be expected as it was given, redacted", async () => {
  const holding = (token: string) => ({ [a]: { name: "a", web: { token: Redacted.make(token) } } })
  const run = (token: string) =>
    Scenario.run(make().provider, [{ resources: holding("right"), expect: { state: holding(token) } }])
  await run("right")
  await expect(run("wrong")).rejects.toThrow(/web.token is \(sensitive\), not \(sensitive\)$/)
})

test("a data source behind an object that drifts is not blamed for it", async () => {
  const echo = DataSource.make("echo", { of: Attribute.required(Schema.String) }, { read: () => ({}) })
  const provider = Provider.make("demo", {
    resources: [make({ read: () => ({ note: "n" }) }).resource],
    dataSources: [echo]
  })
  const run = Scenario.run(provider, [{ resources: { ...resources, "data.demo_echo.e": { of: ref(`${a}.id`) } } }])
  await expect(run).rejects.toThrow(/as null\n- read data.demo_echo.e: it waits for what it refers to$/)
})

test("planOnly applies nothing, and destroy leaves nothing", async () => {
  const { provider, calls } = make()
  await Scenario.run(provider, [
    { resources, planOnly: true, expect: { changes: { [a]: "create" } }, after: () => expect(calls).toEqual([]) },
    { resources },
    { resources, destroy: true, expect: { changes: { [a]: "delete" }, state: { [a]: null } } }
  ])
  expect(calls).toEqual(["create thing-1", "delete thing-1"])
})

test.each(["before", "after"])("an error in %s comes through as it is, after the clean-up", async (hook) => {
  const { provider, calls } = make()
  const error = new Error("mine")
  let directory = ""
  const first: Scenario.Step = { resources, before: (harness) => (directory = harness.directory) }
  const steps = [first, { resources, [hook]: () => Promise.reject(error) }, { resources: { [a]: { name: "never" } } }]
  await expect(Scenario.run(provider, steps)).rejects.toBe(error)
  expect([calls, existsSync(directory)]).toEqual([["create thing-1", "delete thing-1"], false])
})

describe("the clean-up", () => {
  test("destroys a tainted object", async () => {
    const { provider, calls } = make({
      create: (_: object, { checkpoint }: { checkpoint: (known: object) => void }) => {
        checkpoint({ id: "half" })
        return refuse()
      },
      read: (state: object) => state
    })
    await expect(Scenario.run(provider, [{ resources }])).rejects.toThrow("Refused")
    expect(calls).toEqual(["delete half"])
  })

  test("uses the release that wrote the state, though its step failed", async () => {
    const next = make({ upgrades: [(state: object) => state], read: (state: object) => state })
    const steps = [
      { resources },
      { resources, release: next.provider, expect: { changes: { [a]: "update" as const } } }
    ]
    expect(await messageOf(Scenario.run(make().provider, steps))).toMatch(/^Step 2:\n- the plan's changes.*$/)
    expect(next.calls).toEqual(["delete thing-1"])
  })

  test("falls back on earlier settings when the last step spoils them", async () => {
    const config = ProviderConfig.make({ token: Attribute.required(Schema.String) })
    const client = config.client(["token"], async ({ token }) => (token === "good" ? {} : refuse()))
    const { resource, objects } = Memory.resource("thing", { name: Attribute.required(Schema.String) }, { client })
    await Scenario.run(Provider.make("demo", { config, resources: [resource] }), [
      { provider: { token: "good" }, resources },
      { provider: { token: later("bad") }, resources: { [a]: { name: "b" } }, expect: { errors: ["Refused"] } }
    ])
    expect(objects.size).toBe(0)
  })
})
