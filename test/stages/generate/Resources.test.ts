import { Scenario } from "plansafe/testing"
import { expect, test } from "vitest"
import { singular } from "../../../src/stages/generate/Candidates.ts"
import { snake } from "../../../src/stages/generate/Code.ts"
import { json as body, collection, object, openApi, ref, saved, string, widgets } from "../Documents.ts"
import * as Generated from "../Generated.ts"
import { beta, fieldsOf, filesIn, init, serve, stable, widget } from "./Widgets.ts"

test("generating again changes nothing, and --check tells an edit", async () => {
  const { folder, generate } = await init(stable, beta)
  const first = filesIn(folder)
  expect(await generate()).toBe("The generated files are up to date.")
  expect(filesIn(folder)).toEqual(first)
  await expect(generate({ types: {} }, { check: true })).rejects.toThrow("out of date")
  expect(filesIn(folder)).toEqual(first)
  expect(await generate({ types: {} })).toMatch(/removed .*widget.ts/)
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

test("init names a type that it lacks, and one that it cannot address", async () => {
  const from = saved(widgets({}, "v1", collection("/notes", object({ text: string }))))
  await expect(Generated.init("acme", { from, type: ["widgit"] })).rejects.toThrow("Did you mean widget?")
  expect((await Generated.init("acme", { from })).said).toContain("note is commented out in corrections.ts")
})

test.each([
  "widgets widget",
  "policies policy",
  "addresses address",
  "statuses status",
  "status status",
  "aliases alias",
  "branches branch",
  "databases database",
  "caches cache",
  "event_buses event_bus",
  "indices index",
  "time_series time_series",
  "cookies cookie",
  "repos repo",
  "dns dns"
])("a collection gives its type's name: %s", (pair) => {
  const [plural = "", name] = pair.split(" ")
  expect(singular(plural)).toBe(name)
})

test("a property is sensitive by the same names as a setting", async () => {
  const fields = await fieldsOf(await init(widgets({ signingKey: string, apikey: string, tokenType: string })))
  expect(Object.keys(fields).filter((name) => fields[name]?.options.sensitive)).toEqual(["signing_key", "apikey"])
})
