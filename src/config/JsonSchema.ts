/** The JSON Schema of a provider's config file, for editors. */
import * as Field from "../model/schema/Field.ts"
import * as ValueJson from "../model/value/json/ValueJson.ts"
import type { Declaration } from "./Declaration.ts"

export type JsonSchema = Readonly<Record<string, unknown>>

const ofShape = (shape: Field.Shape): JsonSchema => {
  switch (shape.kind) {
    case "string":
      return { type: "string", ...(shape.literals && { enum: shape.literals }) }
    case "number":
      return { type: shape.as === "bigint" ? "integer" : "number" }
    case "bool":
      return { type: "boolean" }
    case "dynamic":
      return {}
    case "one":
      return ofShape(shape.element)
    case "map":
      return { type: "object", additionalProperties: ofShape(shape.element) }
    case "tuple":
      return { type: "array", prefixItems: shape.elements.map(ofShape), items: false }
    case "object":
      return closed(properties(shape))
    default:
      return { type: "array", items: ofShape(shape.element) }
  }
}

const ofField = (field: Field.Field): JsonSchema => {
  const { description, deprecated, sensitive } = field.options
  const variables = Field.variables(field)
  const text = [description, deprecated, variables.length > 0 && `Also from ${variables.join(", ")}.`].filter(Boolean)
  return {
    ...ofShape(field.shape),
    ...(text.length > 0 && { description: text.join(" ") }),
    ...(field.fallback !== null &&
      !sensitive && { default: JSON.parse(ValueJson.encodePlain(field.shape.type, field.fallback)) }),
    ...(deprecated !== undefined && { deprecated: true }),
    ...(sensitive && { writeOnly: true })
  }
}

const properties = ({ fields }: Field.ObjectShape): JsonSchema =>
  Object.fromEntries(Array.from(fields, ([name, field]) => [name, ofField(field)]))

// Nothing is required, because another source may supply it.
const closed = (members: JsonSchema): JsonSchema => ({
  type: "object",
  properties: members,
  additionalProperties: false
})

export const make = ({ root, sources }: Declaration, title: string): JsonSchema => {
  const settings = properties(root.shape)
  const references = Object.fromEntries(Object.keys(settings).map((name) => [name, { $ref: `#/properties/${name}` }]))
  const profiles = { type: "object", additionalProperties: closed(references) }
  return {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title,
    ...closed({ $schema: { type: "string" }, ...settings, ...(sources.some(({ profile }) => profile) && { profiles }) })
  }
}
