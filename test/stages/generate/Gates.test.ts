import { writeFileSync } from "node:fs"
import { Scenario } from "plansafe/testing"
import { expect, test } from "vitest"
import * as GateCheck from "../../../src/stages/check/GateCheck.ts"
import * as KitTypes from "../../../src/stages/check/KitTypes.ts"
import * as DescriptionFiles from "../../../src/stages/DescriptionFiles.ts"
import { collection, crd, object, openApi, string, widgets } from "../Documents.ts"
import { beta, fieldsOf, filesIn, init, serve, stable, tiers, widget } from "./Widgets.ts"

test("a beta property and a beta value need consent, and only they go to beta", async () => {
  const [project, { writes, env }] = [await init(stable, beta), await serve()]
  const provider = await project.load()
  const resources = { [widget]: { name: "a", glow_color: "red" } }
  await Scenario.run(
    provider,
    [
      { resources, expect: { errors: ["glow_color needs beta features"] } },
      { resources: { [widget]: { name: "a", tier: "trial" } }, expect: { errors: ["beta features"] } },
      { resources: { [widget]: { name: "a", tier: "gold" } }, expect: { errors: ["Invalid tier"] } },
      { env: { ACME_USE_BETA: "true" }, resources, verifyImport: { [widget]: { id: "w0" } } }
    ],
    { env }
  )
  expect(writes).toEqual(['POST v1 {"name":"a"}', 'PATCH beta {"glowColor":"red"}', "DELETE v1 undefined"])
  const pair = await DescriptionFiles.read(project.from, project.beta)
  expect(GateCheck.of(pair, KitTypes.of(provider), new Map())).toEqual([])
})

test.each([
  ["an API of its own", "beta"],
  ["the same API", "v1"]
])("a gate with %s outlasts graduation, and its removal plans no change", async (_, version) => {
  const later = { ...tiers("free", "trial"), glowColor: string }
  const [project, { writes, env }] = [await init(stable, widgets(later, version)), await serve()]
  const before = await project.load()
  const removal = { schemas: { Widget: { glowColor: { gate: false }, tier: { gate: false } } } }
  await expect(project.generate(removal)).rejects.toThrow("Widget.glowColor is still only in beta")

  writeFileSync(project.from, JSON.stringify(widgets(later)))
  expect(await project.generate()).toMatch(/glowColor has graduated, and keeps its gate.*up to date/s)
  await project.generate(removal)
  expect(await project.generate(removal)).toBe("The generated files are up to date.")
  // The correction has done its work.
  expect(await project.generate()).toBe("The generated files are up to date.")

  const resources = { [widget]: { name: "a", glow_color: "red", tier: "trial" } }
  const release = await project.load()
  await Scenario.run(
    before,
    [
      { provider: { use_beta: true }, resources, after: () => void writes.splice(0) },
      { release, resources, expect: { changes: {} }, after: () => expect(writes).toEqual([]) }
    ],
    { env }
  )
})

const turbo = { type: "boolean", default: false }

test("a gated default is not sent unasked, and comes back when the value is removed", async () => {
  const [project, { writes, env }] = [await init(widgets({}), widgets({ turbo }, "beta")), await serve()]
  const steps = [{}, { turbo: true }, {}].map((more, at) => ({
    provider: { use_beta: at > 0 },
    resources: { [widget]: { name: "a", ...more } }
  }))
  await Scenario.run(await project.load(), steps, { env })
  expect(writes.slice(0, -1)).toEqual([
    'POST v1 {"name":"a"}',
    'PATCH beta {"turbo":true}',
    'PATCH beta {"turbo":false}'
  ])
})

test("a feature's default is not sent unasked, and comes back when the value is removed", async () => {
  const cache = object({ on: { type: "boolean", default: true } }, { default: {} })
  const project = await init(widgets({}), widgets({ turbo, cache }))
  const { writes, env } = await serve()
  const steps = [{}, { name: "b" }, { turbo: true, cache: { on: false } }, {}, { name: "b" }].map((more, at) => ({
    provider: { use_beta: at === 2 },
    resources: { [widget]: { name: "a", ...more } }
  }))
  await Scenario.run(await project.load(), steps, { env })
  expect(writes.slice(0, -1)).toEqual([
    'POST v1 {"name":"a"}',
    'PATCH v1 {"name":"b"}',
    'PATCH v1 {"name":"a","turbo":true,"cache":{"on":false}}',
    'PATCH v1 {"turbo":false,"cache":{"on":true}}',
    'PATCH v1 {"name":"b"}'
  ])
  await project.generate({ schemas: { Widget: { turbo: { default: true } } } })
  expect((await fieldsOf(project)).turbo).toMatchObject({ mode: "optional", fallback: true })
})

test.each([
  [["https://a.test/v1", "https://a.test/beta"], '{ stable: origin + "/v1", beta: origin + "/beta" }'],
  [["/v2beta1/", "/v2"], '{ stable: origin + "/v2", beta: origin + "/v2beta1" }'],
  [["https://a.test/v1", "https://sandbox.test/beta"], '{ stable: origin + "/v1" }']
])("each version takes its own of the servers %j", async (urls, versions) => {
  const servers = urls.map((url) => ({ url }))
  const { folder } = await init({ ...widgets({ glow: { ...string, "x-beta": true } }), servers })
  expect(filesIn(folder).join()).toContain(versions)
})

test("a computed preview that no gate can hold is left out with a note", async () => {
  const { said, generate } = await init(widgets({ score: { ...string, readOnly: true, "x-beta": true } }))
  expect(said).toContain("Widget.score is left out")
  expect(await generate({ schemas: { Widget: { score: { omit: true } } } })).not.toContain("left out")
})

test("one file with a version in its paths gives each gate its base", async () => {
  const [id, marks] = [{ ...string, readOnly: true }, { "x-beta": true }]
  const paths = {
    "/health": { get: {} },
    ...collection("/api/beta/widgets", object({ id, glow: string }), marks),
    ...collection("/api/v1/widgets", object({ id })),
    ...collection("/api/v1/gadgets", object({ id }), marks)
  }
  const project = await init(openApi({}, paths, ""))
  expect((await fieldsOf(project)).glow?.options.gate).toMatchObject({ name: "beta", api: true })
  expect((await project.load()).types.resources.get("acme_gadget")?.gate).toMatchObject({ api: false })
  expect(filesIn(project.folder).join()).toContain('{ stable: origin + "/api/v1", beta: origin + "/api/beta" }')
})

test("a CRD's beta version has a base and an apiVersion of its own", async () => {
  const { folder } = await init(crd("Widget", { v1: { size: string }, v1beta1: { size: string, burst: string } }))
  const text = filesIn(folder).join()
  expect(text).toContain('beta: origin + "/apis/example.test/v1beta1"')
  expect(text).toContain('version === "stable" ? "example.test/v1" : "example.test/v1beta1"')
  expect(text).toContain("burst: Attribute.optional(Schema.String, { gate: beta })")
})
