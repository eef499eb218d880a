import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { expect, test } from "vitest"
import { stringify } from "yaml"
import * as DescriptionFiles from "../../src/stages/DescriptionFiles.ts"
import * as Differences from "../../src/stages/Differences.ts"
import * as Report from "../../src/stages/Report.ts"
import { project } from "../cli/Project.ts"
import { withShared } from "../support/Shared.ts"
import { collection, crd, object, openApi, pairOf, ref, saved, string, widgets } from "./Documents.ts"

const report = async (stable: object | string, beta?: object | string) =>
  Report.format(Differences.all(await pairOf(stable, beta)), undefined)

const stable = widgets({ tier: { enum: ["free"] }, size: string, kmsKey: string, web: object({ url: string }) })
const beta = widgets(
  {
    tier: { enum: ["free", "trial"] },
    size: { type: "integer" },
    kmsKeyName: string,
    web: object({ url: string, chat: { type: "boolean" } })
  },
  "beta",
  { "/gadgets": { get: {} } }
)
const differences = `Beta-only operations (1)
  GET /gadgets

Beta-only properties (2)
  Widget/kmsKeyName  string
  Widget/web.chat    boolean

Beta-only enum members (1)
  Widget/tier  trial

Properties whose type differs (1)
  Widget/size  string in v1, integer in beta

V1-only properties (1)
  Widget/kmsKey  string

Likely renames (1)
  Widget/kmsKeyName  kmsKey in v1
`

test.each<[string, (document: object) => string]>([
  ["JSON", (document) => JSON.stringify(document)],
  ["JSON with a BOM and CRLF", (document) => `\uFEFF\r\n${JSON.stringify(document, null, 2).replaceAll("\n", "\r\n")}`],
  ["YAML", (document) => stringify(document)],
  ["YAML with CR", (document) => stringify(document).replaceAll("\n", "\r")],
  ["YAML with a BOM and CRLF", (document) => `\uFEFF${stringify(document).replaceAll("\n", "\r\n")}`],
  [
    "Swagger",
    (document) => {
      const { paths, components } = JSON.parse(JSON.stringify(document).replaceAll("components/schemas", "definitions"))
      return JSON.stringify({ swagger: "2.0", paths, definitions: components.schemas })
    }
  ]
])("an OpenAPI pair in %s gives its differences", async (_, write) => {
  expect(await report(write(stable), write(beta))).toBe(differences)
})

test("one file gives what it marks as a preview", async () => {
  const marked = widgets(
    { chat: { ...string, "x-state": "Technical preview" }, old: { ...string, "x-state": "Generally available" } },
    "v1",
    { "/gadgets": { get: { "x-unstable": "May change." } } }
  )
  expect(Differences.all(await pairOf(marked))).toMatchObject({
    betaOnly: [{ path: "Widget/chat" }],
    betaOnlyOperations: ["GET /gadgets"]
  })
})

test("a version at the start of every path is no difference", async () => {
  const at = (version: string) => openApi({}, collection(`/api/${version}/widgets`, string))
  expect(await report(at("v1"), at("v2beta"))).toBe("No differences.\n")
})

test("allOf, a nullable union and the forms of a oneOf all give properties", async () => {
  const of = (extra: object) =>
    openApi({
      Base: object({ id: string }),
      Pet: { allOf: [ref("Base"), object({ a: { anyOf: [object({ x: string, ...extra }), { type: "null" }] } })] },
      Shape: { oneOf: [object({ type: { const: "dot" } }), object({ type: { const: "box" }, ...extra })] }
    })
  const { betaOnly } = Differences.all(await pairOf(of({}), of({ y: string })))
  expect(betaOnly.map(({ path }) => path)).toEqual(["Pet/a.y", "Shape/y"])
})

test("the versions of one CRD are its marks", async () => {
  const file = [
    crd("Widget", { v1beta1: { a: string, b: string }, v1: { a: string } }),
    crd("Gadget", { v1alpha1: {} })
  ]
  expect(Differences.all(await pairOf(file.map((one) => stringify(one)).join("---\n")))).toMatchObject({
    betaOnlyTypes: [{ name: "Gadget.example.test" }],
    betaOnly: [{ path: "Widget.example.test/spec.b" }]
  })
})

test("a folder's other files are passed over", async () => {
  const folder = project({
    "a/widget.YML": stringify(crd("Widget", { v1: {} })),
    "kustomization.yaml": "resources: []",
    "README.md": "<"
  })
  expect([...(await DescriptionFiles.read(folder)).v1.types.keys()]).toEqual(["Widget.example.test"])
})

test("recursive schemas end", async () => {
  const of = (extra: object) =>
    openApi({
      Loop: ref("Loop"),
      Nest: { type: "array", items: ref("Nest") },
      Left: object({ next: ref("Left") }),
      Right: object({ next: ref("Right") }),
      Tree: object({
        children: { type: "array", items: ref("Tree") },
        either: { oneOf: [ref("Left"), ref("Right")] },
        loop: ref("Loop"),
        nest: ref("Nest"),
        ...extra
      })
    })
  const pair = await pairOf(of({}), of({ added: string }))
  expect(Differences.all(pair).betaOnly).toEqual([{ path: "Tree/added", type: "string" }])
  expect(Differences.from(pair, "Tree").betaOnly).toEqual([{ path: "added", type: "string" }])
})

test("a remote $ref is not fetched", async ({ onTestFinished }) => {
  let requests = 0
  const server = createServer((_, response) => response.end(`{"asked":${++requests}}`))
  await new Promise<void>((done) => server.listen(0, "127.0.0.1", done))
  onTestFinished(() => void server.close())
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/far.json`
  const pair = await pairOf(widgets({}), widgets({ far: { $ref: url } }))
  expect(Differences.all(pair).betaOnly).toEqual([{ path: "Widget/far", type: "any" }])
  expect(Report.warnings(pair)).toEqual([expect.stringContaining(`${url} is outside this file, and is not fetched`)])
  expect(requests).toBe(0)
})

const nested = (depth: number): object => (depth === 0 ? string : object({ a: nested(depth - 1) }))
const bomb = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`).join("\n")

test.each([
  ['{"name":"a-package"}', "this holds no description of an API"],
  ["openapi: 4.0.0", "this holds no description of an API"],
  ['{"openapi":', "this is not well-formed JSON"],
  ["openapi: 3.0.0\n  paths: [", "this is not well-formed YAML"],
  [`a0: &a0 1\n${bomb}`, "this is not well-formed YAML"],
  ["```yaml\nopenapi: 3.0.0\n```", "remove the Markdown fence"],
  ["kind: CustomResourceDefinition", "needs spec.group"],
  [`a: ${"b".repeat(16 * 2 ** 20)}`, "larger than 16 MiB"],
  [JSON.stringify(widgets({ deep: nested(101) })), "more than 100 deep"]
])("a file of another kind, or past a limit, is refused in one line (%#)", async (text, problem) => {
  const error = await report(text).catch(({ message }) => message)
  expect(error).toContain(problem)
  expect(error).toMatch(/^.{20,300}$/)
})

test("a pair is of one kind", async () => {
  await expect(DescriptionFiles.read(saved(stable), saved(crd("Widget", {})))).rejects.toThrow("Give two of one kind")
})

withShared("real descriptions", (shared) => {
  const read = async (v1: string, other: string) =>
    Differences.all(await DescriptionFiles.read(shared.path(`apis/${v1}`), shared.path(`apis/${other}`)))

  test("Filestore's kmsKeyName is a likely rename", async () => {
    expect((await read("google/file.v1.json", "google/file.v1beta1.json")).likelyRenames).toEqual([
      { path: "Backup/kmsKeyName", v1: "kmsKey" }
    ])
  })

  test("Secret Manager's beta lacks stable properties", async () => {
    expect((await read("google/secretmanager.v1.json", "google/secretmanager.v1beta1.json")).v1Only).toContainEqual({
      path: "Secret/topics",
      type: "Topic[]"
    })
  })
})
