import { readdirSync, readFileSync, writeFileSync } from "node:fs"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { join } from "node:path"
import { json } from "node:stream/consumers"
import { Scenario } from "plansafe/testing"
import { expect, onTestFinished, test } from "vitest"
import * as GateCheck from "../../src/stages/check/GateCheck.ts"
import * as KitTypes from "../../src/stages/check/KitTypes.ts"
import * as DescriptionFiles from "../../src/stages/DescriptionFiles.ts"
import { snake } from "../../src/stages/generate/Code.ts"
import { isNode, node } from "../../src/stages/readers/Node.ts"
import { json as body, collection, crd, object, openApi, ref, saved, string, widgets } from "./Documents.ts"
import * as Generated from "./Generated.ts"

const merged = (held: unknown, sent: object): object => ({
  ...node(held),
  ...Object.fromEntries(
    Object.entries(sent).map(([key, one]) => [key, isNode(one) ? merged(node(held)[key], one) : one])
  )
})

/** A service with `/v1` and `/beta` over the same objects. It logs each write. */
const serve = async () => {
  const [objects, writes] = [new Map<string, Record<string, unknown>>(), [] as Array<string>]
  const server = createServer(async (request, response) => {
    const { method, url = "", headers } = request
    const [, version, , id = `w${writes.length}`] = url.split("/")
    const sent = method === "POST" || method === "PATCH" ? ((await json(request)) as object) : undefined
    if (method !== "GET") writes.push(`${method} ${version} ${JSON.stringify(sent)}`)
    if (sent) objects.set(id, { ...merged(objects.get(id), sent), id })
    const found = headers.authorization === "Bearer secret" && objects.get(id)
    if (method === "DELETE") objects.delete(id)
    response.writeHead(found ? 200 : 404, { "content-type": "application/json" })
    response.end(JSON.stringify(found || { error: { code: "not_found", message: "There is none." } }))
  })
  await new Promise<void>((done) => server.listen(0, "127.0.0.1", done))
  onTestFinished(() => void server.close())
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { writes, env: { ACME_ENDPOINT: endpoint, ACME_TOKEN: "secret" } }
}

const init = async (stable: object, beta?: object) => {
  const files = { from: saved(stable), ...(beta && { beta: saved(beta) }) }
  return { ...(await Generated.init("acme", files)), ...files }
}

const filesIn = (folder: string) =>
  readdirSync(join(folder, "generated"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.includes("."))
    .map((file) => [file, readFileSync(join(folder, "generated", file), "utf8")])

const fieldsOf = async (project: Awaited<ReturnType<typeof init>>, type = "acme_widget") =>
  Object.fromEntries((await project.load()).types.resources.get(type)?.own.shape.fields ?? [])

const widget = "acme_widget.a"
const tiers = (...values: ReadonlyArray<string>) => ({ tier: { ...string, enum: values } })
const [stable, beta] = [widgets(tiers("free")), widgets({ ...tiers("free", "trial"), glowColor: string }, "beta")]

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

test("generating again changes nothing, and --check tells an edit", async () => {
  const { folder, generate } = await init(stable, beta)
  const first = filesIn(folder)
  expect(await generate()).toBe("The generated files are up to date.")
  expect(filesIn(folder)).toEqual(first)
  await expect(generate({ types: {} }, { check: true })).rejects.toThrow("out of date")
  expect(filesIn(folder)).toEqual(first)
  expect(await generate({ types: {} })).toMatch(/removed .*widget.ts/)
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

test.each<[object, string]>([
  [
    { schemas: { Widget: { tiers: { default: "free" } } } },
    "Widget.tiers: the schema has no such property. Did you mean tier?"
  ],
  [{ schemas: { Gadget: { tier: { omit: true } } } }, "no generated type has the schema Gadget"],
  [{ schemas: { Widget: { tier: { default: [] } } } }, "the default of Widget.tier does not fit"],
  [
    { schemas: { Widget: { tier: { replaces: true } } } },
    "schemas.Widget.tier.replaces is not an option. Did you mean replace?"
  ],
  [{ schemas: { Widget: { tier: { set: 1 } } } }, "schemas.Widget.tier.set: Expected boolean"],
  [{ schemas: { Widget: { tier: { name: "name" } } } }, "tier and name of Widget would both be named name"],
  [{ types: { gadget: { from: "/gadgets/{id}" } } }, "gadget is from /gadgets/{id}, which neither description"],
  [{ types: { "../a": { from: "/widgets/{id}" } } }, "cannot name a resource"],
  [{ types: { widget: { from: "/widgets/{id}", key: "slug" } } }, "no property is known to give {id}"]
])("a correction that does not apply is an error, and nothing is written (%#)", async (changes, problem) => {
  const { folder, generate } = await init(stable)
  const first = filesIn(folder)
  await expect(generate(changes)).rejects.toThrow(problem)
  expect(filesIn(folder)).toEqual(first)
})

test("one correction serves every type with its schema", async () => {
  const holder = object({ id: { ...string, readOnly: true }, size: ref("Size") })
  const paths = { ...collection("/boxes", holder), ...collection("/policies", holder) }
  const project = await init(openApi({ Size: object({ unit: string }) }, paths))
  await project.generate({ schemas: { Size: { unit: { default: "cm" } } } })
  const texts = filesIn(project.folder).filter(([, text]) => text?.includes('default: "cm"'))
  expect(texts.map(([file]) => file).sort()).toEqual(["resources/box.ts", "resources/policy.ts"])
})

test("a description's text stays text", async () => {
  const text = `*/ \`\${process.exit(1)}\` "), process.exit(1), (" \\ \n\r\u2028\u202e </script> $& beta acme`
  const odd = {
    [text]: { ...string, description: text, default: text, enum: [text] },
    ["__proto__"]: string,
    "a.b": { ...string, pattern: "/;process.exit(1)//" }
  }
  const project = await init(widgets({ ...odd, count: string, class: ref("Widget") }))
  const fields = await fieldsOf(project)
  expect(Object.keys(fields)).toEqual(["id", "name", snake(text), "proto", "a_b", "widget_count", "class"])
  expect(fields[snake(text)]?.options).toMatchObject({ description: text, default: text })
  expect(filesIn(project.folder).join()).not.toMatch(/[\u2028\u202e\r]/)

  const { writes, env } = await serve()
  const resources = { [widget]: { name: "a", a_b: "/;process.exit1//" } }
  await Scenario.run(await project.load(), [{ resources }], { env })
  expect(writes[0]).toBe(`POST v1 ${JSON.stringify({ name: "a", [text]: text, "a.b": "/;process.exit1//" })}`)
})

test("modes come from the schemas of the requests, and nothing from prose", async () => {
  const prose = { ...string, description: "Immutable. Output only. Cannot be updated." }
  const [read, create, update] = [
    { id: string, name: string, note: prose, zone: string, updatedAt: string },
    { name: string, note: prose, zone: string, password: string },
    { name: string, note: prose, password: string }
  ].map((properties) => body(object(properties, { required: ["name"] })))
  const responses = { 200: read }
  const paths = {
    "/teams/{id}/widgets": { post: { requestBody: create, responses } },
    "/teams/{id}/widgets/{widgetId}": { get: { responses }, patch: { requestBody: update }, delete: {} }
  }
  const fields = Object.entries(await fieldsOf(await init(openApi({}, paths))))
  expect(
    fields.map(([name, { mode, options }]) =>
      [name, mode, ...Object.entries(options).flatMap(([one, is]) => (is === true ? one : []))].join(" ")
    )
  ).toEqual([
    "team_id required replace",
    "id computed",
    "name required",
    "note optional",
    "zone optional replace",
    "password optional sensitive unread",
    "updated_at computed volatile"
  ])
})

test("what has no type in Terraform is given as JSON", async () => {
  const [project, { writes, env }] = [
    await init(widgets({ any: {}, parts: { type: "array", items: object({ next: ref("Widget") }) } })),
    await serve()
  ]
  const resources = { [widget]: { name: "a", any: { a: [1] }, parts: [{ next: '{"name": "b"}' }] } }
  await Scenario.run(await project.load(), [{ resources }], { env })
  expect(writes[0]).toBe('POST v1 {"name":"a","any":{"a":[1]},"parts":[{"next":{"name":"b"}}]}')
})

test("the forms of a oneOf share one object, and one form's default is not sent with another", async () => {
  const form = (type: string, properties: object) =>
    object({ type: { const: type }, ...properties }, { required: ["type"] })
  const sink = {
    oneOf: [form("http", { url: string, retries: { type: "integer", default: 3 } }), form("queue", { topic: string })]
  }
  const [project, { writes, env }] = [await init(widgets({ sink })), await serve()]
  const steps = [
    { type: "http", url: "u" },
    { type: "queue", topic: "t" }
  ].map((sink) => ({ resources: { [widget]: { name: "a", sink } } }))
  await Scenario.run(await project.load(), steps, { env })
  expect(writes.slice(0, 2)).toEqual([
    'POST v1 {"name":"a","sink":{"type":"http","url":"u"}}',
    'PATCH v1 {"sink":{"type":"queue","url":null,"topic":"t"}}'
  ])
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

test("a correction of a base serves what inherits from it, unless that has its own", async () => {
  const Base = object({ id: { ...string, readOnly: true }, zone: string, tier: string })
  const schemas = { Base, Widget: { allOf: [ref("Base"), object({ name: string })] } }
  const project = await init(openApi(schemas, collection("/widgets", ref("Widget"))))
  await project.generate({
    schemas: { Base: { zone: { default: "a" }, tier: { default: "a" } }, Widget: { tier: { default: "b" } } }
  })
  expect(await fieldsOf(project)).toMatchObject({ zone: { fallback: "a" }, tier: { fallback: "b" } })
})

test("the correction echo sends an element's id back", async () => {
  const project = await init(
    widgets({ parts: { type: "array", items: object({ id: { ...string, readOnly: true }, size: string }) } })
  )
  await project.generate({ schemas: { "Widget.parts": { id: { echo: true } } } })
  expect(filesIn(project.folder).join()).toContain("parts: { names: { id: { echo: true } } }")
})

const sinks = (version: string, inHttp: object = {}, more: object = {}) => {
  const forms = {
    Web: { allOf: [ref("Sink"), object({ url: string, retries: { type: "integer", default: 3 }, ...inHttp })] },
    Queue: object({ topicName: string }, { required: ["topicName"] }),
    ...more
  }
  const Sink = object(
    { type: string, note: string },
    {
      oneOf: [...Object.keys(forms).map(ref), object({ type: { const: "log" }, level: string })],
      discriminator: { propertyName: "type", mapping: { http: ref("Web").$ref } }
    }
  )
  const Widget = object({
    id: { ...string, readOnly: true },
    sink: ref("Sink"),
    all: { type: "array", items: ref("Sink") }
  })
  return openApi({ ...forms, Sink, Widget }, collection("/widgets", ref("Widget")), version)
}

test("a oneOf with a discriminator has one attribute for each form", async () => {
  const [project, { writes, env }] = [await init(sinks("v1")), await serve()]
  const [http, queue] = [{ http: { url: "u" } }, { queue: { topic_name: "t", note: "n" } }]
  const step = (given: object) => ({ resources: { [widget]: { ...given } } })
  await Scenario.run(
    await project.load(),
    [
      { ...step({ sink: { ...http, ...queue } }), expect: { errors: ["sink"] } },
      { ...step({ sink: http, all: [queue, { log: { level: "l" } }] }), verifyImport: { [widget]: { id: "w0" } } },
      step({ sink: queue })
    ],
    { env }
  )
  const [web, topic] = [
    { type: "http", url: "u", retries: 3 },
    { type: "Queue", topicName: "t", note: "n" }
  ]
  expect(writes.slice(0, -1).map((one) => JSON.parse(one.replace(/^\w+ v1/, "")))).toEqual([
    { sink: web, all: [topic, { type: "log", level: "l" }] },
    { sink: { ...topic, url: null, retries: null }, all: null }
  ])
})

test.each([
  ["sink.mail", sinks("beta", {}, { Mail: object({ to: string }) }), { mail: { to: "a" } }],
  ["sink.http.http3", sinks("beta", { http3: string }), { http: { url: "u", http3: "on" } }]
])("%s is only in beta, and the stable API never hears of it", async (path, beta, gated) => {
  const project = await init(sinks("v1"), beta)
  const [provider, { writes, env }] = [await project.load(), await serve()]
  const step = (sink: object, use_beta: boolean) => ({ resources: { [widget]: { sink } }, provider: { use_beta } })
  const queue = { queue: { topic_name: "t" } }
  await Scenario.run(
    provider,
    [
      step({ http: { url: "u" } }, false),
      { ...step(gated, false), expect: { errors: [`${path} needs beta`] } },
      step(queue, false),
      step(gated, true),
      step(queue, true)
    ],
    { env }
  )
  expect(writes.filter((one) => /v1.*(Mail|"to"|http3|\{\}|"type":null)/.test(one))).toEqual([])
  const pair = await DescriptionFiles.read(project.from, project.beta)
  expect(GateCheck.of(pair, KitTypes.of(provider), new Map())).toEqual([])
})

test("Google's id and update mask go in the query", async () => {
  const method = (httpMethod: string, flatPath: string, ...query: ReadonlyArray<string>) => ({
    httpMethod,
    flatPath: `v1/projects/{projectsId}/secrets${flatPath}`,
    parameters: Object.fromEntries(query.map((name) => [name, { location: "query", required: true }])),
    request: { $ref: "Secret" },
    response: { $ref: "Secret" }
  })
  const methods = {
    create: method("POST", "", "secretId"),
    get: method("GET", "/{secretsId}"),
    patch: method("PATCH", "/{secretsId}", "updateMask"),
    delete: method("DELETE", "/{secretsId}")
  }
  const schemas = { Secret: object({ name: { ...string, readOnly: true }, note: string }) }
  const project = await init({ discoveryVersion: "v1", schemas, methods })
  expect((await project.load()).types.resources.get("acme_secret")?.options).toMatchObject({
    path: "/projects/{project_id}/secrets/{secret_id}",
    requests: { create: { query: { secretId: "{secret_id}" } }, update: { query: { updateMask: "{$changed}" } } }
  })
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

test("init names a type that it lacks, and one that it cannot address", async () => {
  const from = saved(widgets({}, "v1", collection("/notes", object({ text: string }))))
  await expect(Generated.init("acme", { from, type: ["widgit"] })).rejects.toThrow("Did you mean widget?")
  expect((await Generated.init("acme", { from })).said).toContain("note is commented out in corrections.ts")
})
