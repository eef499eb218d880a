/**
 * Turns a declaration into the schema that the CLI is told (`Wire.ts`). The two differ where the library does work that
 * the CLI does not know of: an attribute with a default is computed on the wire, and a required setting is optional
 * there if a variable or a file can supply it.
 */
import { memoize } from "effect/Function"
import * as Prose from "../diagnostic/Prose.ts"
import * as Field from "./Field.ts"
import type { Gate } from "./References.ts"
import type * as Wire from "./Wire.ts"

/** For a block that has no result, such as the provider's: whether something other than the block can supply a field. */
export type Elsewhere = (field: Field.Field, parent: Field.ObjectShape) => boolean

const gateNote = (gate: Gate, values?: ReadonlyArray<string>): string => {
  const what = values
    ? `The ${values.length > 1 ? "values" : "value"} ${Prose.are(values.map((value) => `\`${value}\``))}`
    : "This is"
  const needs =
    gate.default === "closed" ? `needs ${gate.listed ? `\`"${gate.name}"\` in ` : ""}\`${gate.enable}\`` : undefined
  const refusals = [
    gate.default === "open" && gate.enable && `\`${gate.enable} = false\``,
    gate.disable && `\`${gate.disable}\``
  ]
  const refused = refusals.filter((text) => typeof text === "string")
  const terms = [needs, refused.length > 0 ? `is refused by ${Prose.list(refused, "or")}` : undefined]
  return `${what} ${gate.name}: it ${Prose.list(terms.filter((term) => term !== undefined))}.`
}

const described = (field: Field.Field) => {
  const { description, gatedValues, deprecated } = field.options
  const gate = Field.gateOf(field)
  const object = Field.nested(field.shape)
  const choice =
    object?.exclusive &&
    `Set exactly one of ${Prose.list(
      Array.from(object.fields.keys(), (name) => `\`${name}\``),
      "or"
    )}.`
  const text = [description, choice, gate && gateNote(gate, gatedValues)].filter(Boolean).join(" ")
  return {
    ...(text !== "" && { description: text }),
    ...(deprecated !== undefined && { deprecated: true, deprecationMessage: deprecated })
  }
}

const attribute = (field: Field.Field, parent: Field.ObjectShape, elsewhere?: Elsewhere): Wire.Attribute => {
  const { shape, mode, options } = field
  const object = Field.nested(shape)
  const required = mode === "required" && !elsewhere?.(field, parent)
  // The CLI lets a plan differ from the configuration only where an attribute is computed.
  const filled = elsewhere === undefined && (field.fallback !== null || options.inherit !== undefined)
  const nesting = shape.kind === "list" || shape.kind === "set" || shape.kind === "map" ? shape.kind : "single"
  return {
    type: shape.type,
    ...(object && { nested: { nesting, attributes: members(object, elsewhere).attributes } }),
    ...(required ? { required } : mode !== "computed" && { optional: true }),
    ...((filled || Field.isComputed(field)) && { computed: true }),
    ...(options.sensitive && { sensitive: true }),
    ...(options.writeOnly && { writeOnly: true }),
    ...described(field)
  }
}

const nestedBlock = (field: Field.Field, parent: Field.ObjectShape, elsewhere?: Elsewhere): Wire.NestedBlock => {
  const { kind } = field.shape
  const minItems = elsewhere?.(field, parent) ? undefined : field.options.minItems
  const maxItems = kind === "one" || (kind === "object" && minItems) ? 1 : field.options.maxItems
  const single = field.mode === "group" ? "group" : "single"
  return {
    nesting: kind === "one" || kind === "list" ? "list" : kind === "set" || kind === "map" ? kind : single,
    block: block(field, elsewhere),
    ...(minItems && { minItems }),
    ...(maxItems && { maxItems })
  }
}

const lower = (object: Field.ObjectShape, elsewhere?: Elsewhere): Wire.Block => {
  const attributes = new Map<string, Wire.Attribute>()
  const blocks = new Map<string, Wire.NestedBlock>()
  for (const [name, field] of object.fields) {
    if (Field.isBlock(field)) blocks.set(name, nestedBlock(field, object, elsewhere))
    else attributes.set(name, attribute(field, object, elsewhere))
  }
  return { attributes, blocks }
}

const lowered = memoize((declared: Field.ObjectShape) => lower(declared))

/** A declaration that stands in many places is lowered once, and its places share the result. */
const members = (object: Field.ObjectShape, elsewhere?: Elsewhere): Wire.Block =>
  elsewhere ? lower(object, elsewhere) : lowered(object.declared ?? object)

export const block = (field: Field.Field, elsewhere?: Elsewhere): Wire.Block => ({
  ...members(Field.nested(field.shape) as Field.ObjectShape, elsewhere),
  ...described(field)
})
