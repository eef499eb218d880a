/** Small descriptions for the tests, and the files that hold them. */
import { join } from "node:path"
import * as DescriptionFiles from "../../src/stages/DescriptionFiles.ts"
import { project } from "../cli/Project.ts"

export const string = { type: "string" }

export const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` })

export const object = (properties: object, more: object = {}) => ({ type: "object", properties, ...more })

export const json = (schema: object) => ({ content: { "application/json": { schema } } })

/** The operations on a collection, and on an object in it. */
export const collection = (path: string, schema: object, marks: object = {}) => {
  const responses = { 200: json(schema) }
  const writes = { requestBody: json(schema), responses, ...marks }
  return {
    [path]: { post: writes },
    [`${path}/{id}`]: { get: { responses, ...marks }, patch: writes, delete: { responses: { 204: {} }, ...marks } }
  }
}

export const openApi = (schemas: object, paths: object = {}, version = "v1") => ({
  openapi: "3.1.0",
  servers: [{ url: `https://api.example.test/${version}` }],
  paths,
  components: { schemas, securitySchemes: { token: { type: "http", scheme: "bearer" } } }
})

/** An API with `/widgets/{id}`. */
export const widgets = (properties: object, version = "v1", paths: object = {}) =>
  openApi(
    { Widget: object({ id: { ...string, readOnly: true }, name: string, ...properties }, { required: ["name"] }) },
    { ...collection("/widgets", ref("Widget")), ...paths },
    version
  )

export const crd = (kind: string, versions: Readonly<Record<string, object>>) => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  spec: {
    group: "example.test",
    scope: "Namespaced",
    names: { kind, plural: `${kind.toLowerCase()}s` },
    versions: Object.entries(versions).map(([name, spec]) => ({
      name,
      served: true,
      schema: { openAPIV3Schema: object({ spec: object(spec) }) }
    }))
  }
})

export const saved = (document: object | string, name = "api.json"): string =>
  join(project({ [name]: typeof document === "string" ? document : JSON.stringify(document) }), name)

export const pairOf = (stable: object | string, beta?: object | string) =>
  DescriptionFiles.read(saved(stable), beta === undefined ? undefined : saved(beta))
