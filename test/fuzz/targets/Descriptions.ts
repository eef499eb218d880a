/** The descriptions of APIs in JSON and YAML. An accepted one is also compared with itself, and gives source that parses. */
import { Script } from "node:vm"
import * as fc from "fast-check"
import { stringify } from "yaml"
import { Unusable } from "../../../src/stages/Description.ts"
import * as DescriptionFiles from "../../../src/stages/DescriptionFiles.ts"
import * as Differences from "../../../src/stages/Differences.ts"
import * as Candidates from "../../../src/stages/generate/Candidates.ts"
import * as Generation from "../../../src/stages/generate/Generation.ts"
import { attempt, type Target, type Targets } from "../Target.ts"

const schemasWith = (prefix: string): fc.Arbitrary<Record<string, unknown>> => {
  const name = fc.constantFrom("A", "B", "C")
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom({ type: "string", enum: ["a"] }, { type: ["integer", "null"], default: 1 }, { "x-beta": true }),
      name.map((one) => ({ $ref: prefix + one })),
      fc.record({ properties: fc.dictionary(fc.constantFrom("id", "name", "spec"), tie("schema"), { maxKeys: 3 }) }),
      fc.record({ items: tie("schema") }),
      fc.record({ additionalProperties: tie("schema") }),
      fc.dictionary(fc.constantFrom("allOf", "oneOf"), fc.array(tie("schema"), { maxLength: 2 }), { maxKeys: 1 })
    )
  }))
  return fc.record({ A: schema, B: schema, C: schema })
}

const target = (documents: fc.Arbitrary<object>): Target => ({
  valid: fc
    .tuple(documents, fc.boolean())
    .map(([one, isYaml]) => ({ input: isYaml ? stringify(one) : JSON.stringify(one) })),
  words: [
    "null",
    "[]",
    "{}",
    "7",
    '"$ref":"#/",',
    '"__proto__":{},',
    '"#/%"',
    "&a ",
    "*a",
    "<<: ",
    "\n---\n",
    "{",
    '"'
  ],
  accepts: (input) =>
    attempt(() => {
      const pair = DescriptionFiles.pairOf({
        place: "fuzzed",
        documents: DescriptionFiles.parse(input.toString(), "fuzzed")
      })
      Differences.totals(pair, Differences.all(pair))
      for (const name of pair.beta.types.keys()) Differences.from(pair, name)
      const types = Object.fromEntries(
        (Candidates.all(pair).length > 0 ? Generation.choose(pair, undefined) : []).flatMap(
          ({ name, from, problem }) => (problem ? [] : [[name, { from }]])
        )
      )
      for (const [file, text] of Generation.make(pair, { stable: "", types }, {}).files)
        if (file.includes("/resources/")) new Script(text.replace(/^(import .*|export )/gm, ""))
    }, Unusable)
})

const body = { content: { "application/json": { schema: { $ref: "#/components/schemas/A" } } } }
const operation = { requestBody: body, responses: { 200: body } }
const older = {
  parameters: [{ in: "body", schema: { $ref: "#/definitions/A" } }],
  responses: { 200: { schema: { $ref: "#/definitions/B" } } }
}

export const descriptions: Targets = {
  openapi: target(
    fc.oneof(
      schemasWith("#/components/schemas/").map((schemas) => ({
        openapi: "3.1.0",
        servers: [{ url: "https://{host}/v1", variables: { host: { default: "a.test" } } }],
        paths: { "/as": { post: operation }, "/as/{id}": { get: operation, patch: operation, delete: {} } },
        components: { schemas }
      })),
      schemasWith("#/definitions/").map((definitions) => ({
        swagger: "2.0",
        paths: { "/v1/as/{name}": { get: older, put: older, delete: {} } },
        definitions
      }))
    )
  ),
  crd: target(
    schemasWith("#/").map((properties) => ({
      kind: "CustomResourceDefinition",
      spec: {
        group: "a.test",
        names: { kind: "A", plural: "as" },
        versions: ["v1", "v1beta1"].map((name) => ({ name, schema: { openAPIV3Schema: { properties } } }))
      }
    }))
  ),
  discovery: target(
    schemasWith("").map((schemas) => ({
      discoveryVersion: "v1",
      schemas,
      resources: { as: { methods: { get: { httpMethod: "GET", path: "v1/as/{a}", response: { $ref: "A" } } } } }
    }))
  )
}
