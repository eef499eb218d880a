/**
 * What the `Attribute` and `Block` builders do at run time: an author's arguments come in, and a `Field` comes out. A
 * declaration that the protocol cannot express throws a `DeclarationError` here, as the provider loads, and not later
 * in an operator's plan.
 */
import * as Schema from "effect/Schema"
import * as Equality from "../value/Equality.ts"
import * as Path from "../value/Path.ts"
import * as Type from "../value/Type.ts"
import type { Value } from "../value/Value.ts"
import * as Field from "./Field.ts"
import { fromAst } from "./FromSchema.ts"
import type * as HandlerTypes from "./HandlerTypes.ts"
import * as Invariants from "./Invariants.ts"
import * as Plain from "./Plain.ts"

export const refuse = (message: string): never => {
  throw new Field.DeclarationError(message)
}

export const isName = (name: string): boolean => /^[a-z_][a-z0-9_]*$/.test(name)

export const shapeOf = (holds: unknown): Field.Shape => {
  if (Schema.isSchema(holds)) return fromAst(holds.ast)
  if (typeof holds === "object" && holds !== null && "kind" in holds) return holds as Field.Shape
  return refuse("An attribute holds an Effect Schema, or a shape from Attribute.list, set, map, object or struct.")
}

const isField = (declared: unknown): declared is Field.Field =>
  typeof declared === "object" && declared !== null && "shape" in declared && "mode" in declared

export const object = (fields: HandlerTypes.Fields, within: "block" | "attribute"): Field.ObjectShape => {
  const entries = Object.entries<unknown>(fields).map(([name, field]): [string, Field.Field] => {
    if (!isName(name)) refuse(`"${name}" cannot name an attribute: use lower-case letters, digits and underscores.`)
    if (!isField(field))
      return refuse(`${name} must be declared with Attribute.required, optional or computed, or Block.`)
    if (within === "attribute" && Field.isBlock(field))
      refuse(`${name} is a block, which cannot stand in an attribute.`)
    for (const sibling of [field.options.merge, field.options.file, field.options.formerly]) {
      if (sibling !== undefined && !Object.hasOwn(fields, sibling))
        refuse(`${name} names ${sibling}, which is not beside it.`)
    }
    // Fields are told apart by identity, so one declaration that is used twice becomes two.
    return [name, copy(field)]
  })
  return Field.object(new Map(entries), false)
}

export const oneOf = (fields: HandlerTypes.Fields): Field.ObjectShape => {
  const shape = object(fields, "attribute")
  if (shape.fields.size === 0) refuse("Attribute.oneOf needs at least one attribute.")
  for (const [name, { mode, fallback, options }] of shape.fields) {
    if (mode !== "optional" || fallback !== null || options.inherit)
      refuse(`${name} is one of several shapes, so it must be Attribute.optional, with no default and no inherit.`)
  }
  return { ...shape, exclusive: true }
}

/** What is inside is copied on first use: a deep type repeats its parts thousands of times, and most runs never touch it. */
const copy = (field: Field.Field): Field.Field => {
  const inner = Field.nested(field.shape)
  if (inner === undefined) return { ...field }
  const declared = inner.declared ?? inner
  let fields: Field.ObjectShape["fields"] | undefined
  const copied: Field.ObjectShape = {
    ...declared,
    declared,
    get fields() {
      fields ??= new Map(Array.from(declared.fields, ([name, child]) => [name, copy(child)]))
      return fields
    }
  }
  return { ...field, shape: "element" in field.shape ? { ...field.shape, element: copied } : copied }
}

export const collection = (kind: Field.CollectionShape["kind"], element: Field.Shape): Field.Shape => {
  if ("element" in element && Field.nested(element)) {
    refuse("Terraform cannot nest attributes in a collection of collections. Use Attribute.struct for the objects.")
  }
  if (kind === "set" && Field.declarations(element).some(([, field]) => field.options.writeOnly)) {
    refuse("A set cannot hold a write-only attribute, because its elements would have no identity. Use a list.")
  }
  return Field.collection(kind, element)
}

/** The attributes inside a nested object have been checked where they were declared. */
const hasDynamicElements = (shape: Field.Shape): boolean => {
  const isDynamic = (inner: Field.Shape): boolean => !Field.nested(inner) && Type.hasDynamic(inner.type)
  if ("element" in shape)
    return isDynamic(shape) || Field.declarations(shape).some(([, field]) => isDynamic(field.shape))
  if (shape.kind === "tuple") return shape.elements.some(hasDynamicElements)
  return (
    shape.kind === "object" &&
    shape.plain &&
    [...shape.fields.values()].some((field) => hasDynamicElements(field.shape))
  )
}

const checkOptions = (shape: Field.Shape, mode: Field.Mode, options: Field.Options): void => {
  const computed = mode === "computed" || mode === "optionalComputed"
  const filled = options.default !== undefined || options.inherit !== undefined
  const inside = Field.declarations(shape).map(([, field]) => field)
  if (hasDynamicElements(shape))
    refuse("A collection's elements must share one type. Declare the whole attribute as Schema.Unknown.")
  if (options.default !== undefined && mode !== "optional") refuse("Only Attribute.optional takes a default.")
  if (options.implied !== undefined && (mode !== "optional" || filled || inside.length > 0))
    refuse("implied is for an Attribute.optional with no default, nothing to inherit and no attributes inside.")
  if (options.inherit && mode === "required") refuse("A required attribute has nothing to inherit. Make it optional.")
  if (options.merge && !(options.inherit && shape.kind === "map"))
    refuse("merge needs a map, and a setting to inherit.")
  if ((options.volatile || options.refine) && !computed) refuse("Only a computed attribute takes volatile or refine.")
  if (options.writeOnly && (computed || filled))
    refuse("A write-only attribute cannot be computed, inherited or have a default.")
  if (options.writeOnly && (options.replace || options.gate))
    refuse("A write-only attribute is in no state, so it takes neither replace nor gate.")
  if (options.writeOnly && (shape.kind === "set" || inside.length > 0))
    refuse("writeOnly cannot be put on a set or a nested object. Mark the attributes inside.")
  if (computed && inside.some((field) => field.options.writeOnly))
    refuse("A computed attribute cannot hold a write-only one.")
  if (options.inherit?.sensitive && !options.sensitive)
    refuse("An attribute that inherits a secret must be sensitive too.")
  if (options.unread && options.writeOnly) refuse("A write-only attribute is in no state, so it needs no unread.")
  if (options.unread && options.compare && mode === "computed")
    refuse("An unread computed attribute has nothing to compare.")
  if (options.ignoreExtraKeys && shape.kind !== "map" && shape.kind !== "dynamic")
    refuse("Only a map or a dynamic value takes ignoreExtraKeys.")
  if (options.ignoreExtraKeys && (options.unread || options.writeOnly))
    refuse("A map that is not read needs no ignoreExtraKeys.")
  if (options.gate?.api === false && mode === "computed")
    refuse("No operator sets a computed attribute, so a feature cannot gate it.")
  if (options.gatedValues && !options.gate) refuse("gatedValues needs a gate.")
  if (options.gate && options.inherit)
    refuse("A gated attribute cannot be inherited: the resource would use beta without saying so.")
  if (options.gate && inside.some((field) => field.gates.length + field.features.length > 0))
    refuse("A gated attribute cannot hold another gated one.")
  if ((options.minItems ?? 0) > (options.maxItems ?? Infinity)) refuse("minItems is above maxItems.")
}

const checkKey = (shape: Field.Shape, key: string | ReadonlyArray<string>): void => {
  const element = shape.kind === "list" || shape.kind === "set" ? shape.element : undefined
  const names = [key].flat()
  if (element?.kind !== "object" || names.length === 0) refuse("key needs a list or a set of objects, and a name.")
  for (const name of names) {
    const options = (element as Field.ObjectShape).fields.get(name)?.options
    if (options === undefined) refuse(`key names ${name}, which is not an attribute of the elements.`)
    else if (options.writeOnly || options.unread || options.volatile || options.gate)
      refuse(`${name} cannot identify an element, because it is write-only, unread, volatile or gated.`)
  }
}

const redacts = (shape: Field.Shape): boolean => {
  if (shape.redacts) return true
  if ("element" in shape) return redacts(shape.element)
  return shape.kind === "object" && shape.plain && [...shape.fields.values()].some((member) => redacts(member.shape))
}

const defaultOf = (shape: Field.Shape, declared: unknown): Value => {
  const problems: Array<Plain.Problem> = []
  const given = Plain.fromPlain(shape, declared, { problems })
  const value = shape.kind === "set" && Array.isArray(given) ? Equality.distinct(shape.element.type, given) : given
  const [problem] = problems.length > 0 ? problems : Invariants.ofValue(shape, value, [])
  return problem ? refuse(`The ${Path.format(["default", ...problem.path])} ${problem.reason}.`) : value
}

export const field = (shape: Field.Shape, mode: Field.Mode, declared: Field.Options = {}): never => {
  const options = !declared.sensitive && redacts(shape) ? { ...declared, sensitive: true, redacts: true } : declared
  checkOptions(shape, mode, options)
  if (options.key !== undefined) checkKey(shape, options.key)
  const fallback = options.default === undefined ? null : defaultOf(shape, options.default)
  const { gate } = options
  // The builders' result types are phantoms: `never` lets each of them name its own.
  if (gate?.api !== false) return Field.make(shape, mode, options, fallback) as never
  const { gate: _, ...others } = options
  return Field.make(shape, mode, { ...others, feature: gate }, fallback) as never
}
