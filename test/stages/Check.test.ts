import * as Schema from "effect/Schema"
import { Attribute, Block, type Fields, Provider, ProviderConfig, Resource, Rule } from "plansafe"
import { Rest } from "plansafe/http"
import { expect, test } from "vitest"
import azuread from "../../examples/azuread/provider.ts"
import * as Exceptions from "../../src/stages/check/Exceptions.ts"
import * as GateCheck from "../../src/stages/check/GateCheck.ts"
import * as KitTypes from "../../src/stages/check/KitTypes.ts"
import type { Pair } from "../../src/stages/Description.ts"
import * as DescriptionFiles from "../../src/stages/DescriptionFiles.ts"
import { withShared } from "../support/Shared.ts"
import { collection, crd, json, object, openApi, pairOf, saved, string, widgets } from "./Documents.ts"

const config = ProviderConfig.make({ use_beta: Attribute.optional(Schema.Boolean) })
const gate = config.gate("beta", { enable: "use_beta", default: "closed" })
const client = config.client([], () =>
  Rest.client({ versions: { stable: "http://127.0.0.1:1", beta: "http://127.0.0.1:2" } })
)

const id = Attribute.computed(Schema.String)
const text = (options: object = {}) => Attribute.optional(Schema.String, options)

const widget = (fields: Fields, options: object = {}) =>
  Rest.resource("widget", { id, ...fields }, { client, path: "/widgets/{id}", case: "camel", ...options } as never)

const lines = (pair: Pair, provider: Provider.Provider, exceptions = {}) =>
  GateCheck.of(pair, KitTypes.of(provider), new Map(Object.entries<string>(exceptions))).map(
    ({ kind, subject }) => `${kind} ${subject.replace("acme_", "")}`
  )

const check = (pair: Pair, resource: Resource.Resource<unknown>, exceptions = {}) =>
  lines(pair, Provider.make("acme", { config, resources: [resource as Resource.Resource] }), exceptions)

const rules = (properties: object) => ({ type: "array", items: object(properties) })
const pair = await pairOf(
  widgets({ tier: { enum: ["free", "paid"] }, kmsKey: string, rules: rules({ path: string }), blob: {} }),
  widgets(
    {
      tier: { enum: ["free", "paid", "trial"] },
      kmsKeyName: string,
      glowColor: string,
      rules: rules({ path: string, retry: object({ codes: string }) }),
      blob: {}
    },
    "beta",
    collection("/gadgets", object({ id: string }))
  )
)
const retry = (options: object) => Block.single({ codes: text() }, options)

test.each<[string, Fields, ReadonlyArray<string>]>([
  ["gates that agree", { glow_color: text({ gate }), tier: text({ gate, gatedValues: ["trial"] }) }, []],
  ["a beta property with no gate", { glow_color: text() }, ["ungated widget.glow_color"]],
  ["the same, computed", { glow_color: id }, ["ungated widget.glow_color"]],
  ["the same, nested", { rules: Block.list({ retry: retry({}) }) }, ["ungated widget.rules.retry"]],
  ["a gate around it", { rules: Block.list({ retry: retry({ gate }) }) }, []],
  ["a string that takes a beta value", { tier: text() }, ["ungated widget.tier=trial"]],
  ["a rule that keeps it out", { tier: text({ rules: [Rule.oneOf(["free"])] }) }, []],
  [
    "values that graduated or went",
    { tier: text({ gate, gatedValues: ["trial", "paid", "gold"] }) },
    ["graduated widget.tier=paid", "withdrawn widget.tier=gold"]
  ],
  [
    "a property that neither has",
    { shine: text({ gate }), hue: text() },
    ["withdrawn widget.shine", "withdrawn widget.hue"]
  ],
  ["a graduation", { name: text({ gate }) }, ["graduated widget.name"]],
  [
    "a graduation with a beta part",
    { rules: Block.list({ retry: retry({}) }, { gate }) },
    ["graduated widget.rules", "held widget.rules.retry"]
  ],
  ["a rename", { kms_key_name: text({ gate }) }, ["renamed widget.kms_key_name"]],
  ["what has no schema", { blob: Block.single({ a: text() }) }, ["unmatched widget.blob.a"]]
])("%s", (_, fields, found) => {
  expect(check(pair, widget(fields))).toEqual(found)
})

test.each<[object, ReadonlyArray<string>]>([
  [{ path: "/gadgets/{id}" }, ["ungated widget"]],
  [{ path: "/gadgets/{id}", gate }, []],
  [{ gate }, ["graduated widget"]],
  [{ path: "/v1/widgets/{id}" }, []],
  [{ path: "/sprockets/{id}", gate }, ["withdrawn widget"]]
])("a whole type with %j", (options, found) => {
  expect(check(pair, widget({}, options))).toEqual(found)
})

test("names and an envelope are followed", async () => {
  const of = (properties: object) =>
    openApi({}, collection("/widgets", object({ data: object({ id: string, ...properties }) })))
  const options = {
    names: { glow: "look.glow", local: null },
    wrap: (data: object) => ({ data }),
    unwrap: ({ data }: { data: object }) => data
  }
  const enveloped = await pairOf(of({}), of({ look: object({ glow: string }) }))
  expect(check(enveloped, widget({ glow: text(), local: text(), gone: text() }, options))).toEqual([
    "ungated widget.glow",
    "withdrawn widget.gone"
  ])
})

test("a custom resource is found in the versions of its CRD", async () => {
  const options = { path: "/namespaces/default/widgets/{id}", names: { burst: "spec.burst" } }
  const versions = await pairOf(crd("Widget", { v1: { size: string }, v1beta1: { size: string, burst: string } }))
  expect(check(versions, widget({ burst: text() }, options))).toEqual(["ungated widget.burst"])
})

test("each operation's own request is followed, and a gate's own path", async () => {
  const of = (path: string, properties: object) =>
    openApi({}, { [path]: { get: { responses: { 200: json(object({ id: string, data: string, ...properties })) } } } })
  const options = {
    names: { look: { at: "." } },
    requests: { read: { names: { value: "data" } } },
    gates: { beta: { path: "/preview/things/{id}" } }
  }
  const moved = await pairOf(of("/widgets/{id}", {}), of("/preview/things/{id}", { glow: string, hue: string }))
  const fields = { value: text(), glow: text({ gate }), look: Block.single({ hue: text() }) }
  expect(check(moved, widget(fields, options))).toEqual(["ungated widget.look.hue"])
})

test("a type with its own handlers is listed", () => {
  const own = Resource.make("own", {}, { create: () => ({}), read: () => ({}), delete: () => {} })
  expect(check(pair, own)).toEqual(["unmatched own"])
})

test("an exception needs a reason, and a finding", async () => {
  const exceptions = { "acme_widget.glow_color": "Served by v1 too.", "acme_widget.name": "Old." }
  expect(check(pair, widget({ glow_color: text() }), exceptions)).toEqual([
    "excepted widget.glow_color",
    "stale widget.name"
  ])
  await expect(Exceptions.read(saved("acme_widget.size:\n"))).rejects.toThrow("acme_widget.size has no reason")
})

withShared("the azuread example", (shared) => {
  test("agrees with Graph of July 2021, except in what came later", async () => {
    const [v1 = "", beta] = ["v1.0", "beta"].map((name) => shared.path(`graph/public-2021-07-13/${name}.xml`))
    expect(
      lines(await DescriptionFiles.read(v1, beta), azuread).filter((line) => !line.startsWith("unmatched"))
    ).toEqual(["withdrawn azuread_group.writeback_enabled", "withdrawn azuread_group.onpremises_group_type"])
  })
})
