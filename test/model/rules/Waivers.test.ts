import * as Schema from "effect/Schema"
import { Attribute, Block, DataSource, Provider, ProviderConfig, Rule, Source } from "plansafe"
import { Harness, later } from "plansafe/testing"
import { expect, test } from "vitest"
import * as Memory from "../../support/Memory.ts"
import { open, pasted, said } from "./Bench.ts"

const small = Rule.pattern(/^[a-z]+$/)
const name = Attribute.optional(Schema.String, { rules: [small] })
const tags = Attribute.optional(Attribute.map(Schema.String), { rules: [Rule.each(small)] })
const fields = {
  name,
  name_prefix: name,
  note: Attribute.optional(Schema.String),
  fixed: Attribute.optional(Schema.String, { rules: [Rule.invariant(small), Rule.length({ max: 9 })] }),
  items: Block.list({ inner: Block.one({ tags }) })
}

test.each([
  ["items.inner.tags:pattern", "warning"],
  ["items", "warning"],
  ["items.inner.tags", "warning"],
  ["items[1]", "warning"],
  ["items[1].inner.tags", "warning"],
  ['items.inner.tags["a[0].b"]', "warning"],
  ['items[1].inner[0].tags["a[0].b"]', "warning"],
  ["items[0]", "error"],
  ['items.inner.tags["a"]', "error"],
  ["name", "error"]
])("with the waiver %s, a failure deep in items[1] gives one %s", async (waiver, severity) => {
  await using thing = await open(fields)
  const plan = await thing.plan({ items: [{}, { inner: { tags: { "a[0].b": "A" } } }], ignore_validation: [waiver] })
  expect(plan.diagnostics).toMatchObject([{ severity, detail: expect.stringContaining("must match") }])
})

test.each([
  ["nmae", 'Did you mean "name"?'],
  ["Name:Pattern", 'Did you mean "name:pattern"?'],
  ["items[*].inner", 'Did you mean "items.inner"?'],
  ["items[0].inner.tags:pattern", 'Did you mean "items.inner.tags:pattern"?'],
  ["", "Did you mean"],
  ["zzzzzzzzzz", 'names "zzzzzzzzzz". Remove it. If a rule then fails, its error gives the entry to write.'],
  ["note", "no rule to waive"],
  ["fixed:pattern", "invariants always hold"]
])("the waiver %j is refused", async (waiver, hint) => {
  await using thing = await open(fields)
  const { diagnostics } = await thing.plan({ ignore_validation: [waiver, waiver] })
  expect(diagnostics).toMatchObject([{ severity: "error", detail: expect.stringContaining(hint) }])
})

test("a waiver on an attribute leaves its invariant in force, and none is offered", async () => {
  await using thing = await open(fields)
  for (const ignore_validation of [["fixed"], later(["fixed"])]) {
    const { diagnostics } = await thing.plan({ fixed: "A", ignore_validation })
    expect(diagnostics).toMatchObject([{ severity: "error", detail: "fixed must match /^[a-z]+$/." }])
  }
})

test("the line to paste keeps the waivers so far", async () => {
  await using thing = await open(fields)
  const { diagnostics } = await thing.plan({ name_prefix: "A", ignore_validation: ["name"] })
  expect(pasted({ diagnostics }).ignore_validation).toEqual(["name", "name_prefix:pattern"])
})

test("an unknown waiver leaves the rule undecided until apply", async () => {
  await using thing = await open(fields)
  const plan = await thing.plan({ name: "A", ignore_validation: [later("items")] })
  expect([said(plan), said(await plan.apply()), thing.calls]).toEqual([[], ["error: Invalid name"], []])
  expect(said(await thing.apply({ name: "A", ignore_validation: later(["name"]) }))).toEqual([
    "warning: The rule name:pattern is waived"
  ])
})

test("an update of the waiver alone calls no handler", async () => {
  await using thing = await open(fields)
  await thing.apply({ name: "A", ignore_validation: ["name"] })
  for (const ignore_validation of [["name:pattern"], later(["items"]), null]) {
    expect(await thing.apply({ name: "A", ignore_validation })).toMatchObject({
      ok: true,
      changes: { "demo_thing.a": "update" }
    })
  }
  expect(thing.calls).toEqual(["create thing-1"])
})

test("a rule that throws can be waived and ratcheted, and shows no value", async () => {
  const json = Rule.make<string>({ id: "json", message: "must be JSON", test: (text) => JSON.parse(text) !== null })
  await using thing = await open({ a: Attribute.optional(Schema.String, { sensitive: true, rules: [json] }) })
  const refused = await thing.plan({ a: "hunter2" })
  expect(refused.diagnostics[0]?.detail).toContain("threw an error")
  expect(JSON.stringify(refused.diagnostics)).not.toContain("hunter2")
  expect((await thing.apply({ a: "hunter2", ...pasted(refused) })).ok).toBe(true)
  expect(said(await thing.plan({ a: "hunter2" }))).toEqual([])
})

test("a rule about the whole object is waived by its id", async () => {
  await using thing = await open(fields, {
    rules: [Rule.make({ id: "never", message: "must differ", test: () => false })]
  })
  const refused = await thing.plan({})
  expect(said(refused)).toEqual(["error: Invalid configuration"])
  expect(said(await thing.plan(pasted(refused)))).toEqual(["warning: The rule never is waived"])
})

const config = ProviderConfig.make({
  use_beta: Attribute.optional(Schema.Boolean),
  region: Attribute.optional(Schema.String)
})
const beta = config.gate("beta", { enable: "use_beta", default: "closed" })
const local = Rule.make<string>({
  id: "local",
  message: "must be the region",
  test: (zone, setting) => zone === setting(config.setting("region"))
})
const provider = Provider.make("demo", {
  config,
  resources: [
    Memory.resource("thing", { name, zone: Attribute.optional(Schema.String, { rules: [local] }) }).resource,
    Memory.resource("whole", { name }, { gate: beta }).resource,
    Memory.resource(
      "part",
      {
        new: Attribute.optional(Schema.String, { gate: beta }),
        ruled: Attribute.optional(Schema.String, { gate: beta, rules: [small] })
      },
      { beta: { read: () => ({}), write: () => ({}) } }
    ).resource
  ],
  dataSources: [DataSource.make("lookup", { name }, { read: () => ({}) })]
})

test.each([
  ["demo_part.a", { ignore_validation: ["new"] }, "new cannot be waived"],
  ["demo_part.a", { ignore_validation: ["use_beta"] }, "use_beta cannot be waived"],
  ["demo_whole.a", { ignore_validation: ["beta"] }, "beta cannot be waived"],
  ["demo_part.a", { ruled: "a", ignore_validation: ["ruled"] }, "ruled needs beta features"]
])("no waiver opens a gate: %s with %j", async (address, body, summary) => {
  await using harness = await Harness.open(provider)
  expect(said(await harness.plan({ resources: { [address]: body } }))).toEqual([`error: ${summary}`])
})

test("a data source takes its own waiver, and the provider's under its type", async () => {
  await using harness = await Harness.open(provider)
  const plan = (body: object, block = {}) =>
    harness.plan({ provider: block, resources: { "data.demo_lookup.a": { name: "A", ...body } } })
  const refused = await plan({}, { ignore_validation: ["demo_thing.name"] })
  expect(refused.diagnostics).toMatchObject([
    { severity: "error", detail: expect.stringContaining("in the data block") }
  ])
  const waived = ["warning: The rule name:pattern is waived"]
  expect(said(await plan(pasted(refused)))).toEqual(waived)
  expect(said(await plan({}, { ignore_validation: ["demo_lookup.name"] }))).toEqual(waived)
})

test.each([
  ["waiver", { region: "us", ignore_validation: later([]) }],
  ["setting that a rule reads", { region: later("us") }]
])("the provider's unknown %s leaves the rule undecided until apply", async (_, block) => {
  await using harness = await Harness.open(provider)
  const plan = await harness.plan({ provider: block, resources: { "demo_thing.a": { zone: "eu" } } })
  expect([said(plan), said(await plan.apply())]).toEqual([[], ["error: Invalid zone"]])
})

const waiver = { ignore_validation: ["name"] }

test.each([
  [waiver, {}, {}, /this resource block\.$/],
  [{}, waiver, {}, /the provider block\.$/],
  [waiver, waiver, {}, /this resource block and the provider block\.$/],
  [
    { ignore_validation: ["name_prefix"] },
    {},
    { env: { DEMO_IGNORE_VALIDATION: "demo_thing.name" } },
    /variable DEMO_IGNORE_VALIDATION\.$/
  ],
  [{}, {}, { files: { ".demorc.yaml": "# ours\nignore_validation: [name]" } }, /\.demorc\.yaml:2\.$/]
])("a warning says where its waiver came from: %j, %j, %j", async (own, provider, machine, origin) => {
  const config = ProviderConfig.make({}, { sources: [Source.files("demo")] })
  const resources = [Memory.resource("thing", fields).resource]
  await using harness = await Harness.open(Provider.make("demo", { config, resources }), machine)
  const { diagnostics } = await harness.plan({ provider, resources: { "demo_thing.a": { name: "A", ...own } } })
  const [, from] = diagnostics[0]?.detail.split("The waiver comes from ") ?? []
  expect(from).toMatch(origin)
})
