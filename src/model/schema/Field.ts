/**
 * A declaration as the rest of the library reads it. A `Field` is one attribute or block with its options, and a
 * `Shape` is what it holds, down to the strings and numbers. A whole resource is a field too, its root. `Declare.ts`
 * makes these, and `Walk.ts` follows them through a value.
 */

import * as Data from "effect/Data"
import { memoize } from "effect/Function"
import * as Type from "../value/Type.ts"
import type { Refinements, Value } from "../value/Value.ts"
import type { Gate, Rule, Setting } from "./References.ts"

/** The part of an Effect Schema that belongs to one node of a shape. */
export interface Codec {
  /** Whether handlers see another value than Terraform does. If not, `decode` is only a check. */
  readonly transforms: boolean
  decode(encoded: unknown): { readonly value: unknown } | { readonly problem: string }
  encode(decoded: unknown): { readonly value: unknown } | { readonly problem: string }
}

interface Node {
  readonly type: Type.Type
  /** Whether null is a value here when this is an element or a member of a plain object. */
  readonly nullable?: boolean
  readonly codec?: Codec
  /** Its schema decodes to a `Redacted`, or to something that holds one. */
  readonly redacts?: boolean
}

export interface ObjectShape extends Node {
  readonly kind: "object"
  readonly fields: ReadonlyMap<string, Field>
  /** A plain object is one attribute's type. Otherwise each field is an attribute or block of its own on the wire. */
  readonly plain: boolean
  /** Exactly one of the fields has a value. */
  readonly exclusive?: boolean
  /** Of a copy: the shape as it was declared, which all its copies share. */
  readonly declared?: ObjectShape
}

/** `one` is a list of at most one block on the wire, and an object or null in handlers. */
export interface CollectionShape extends Node {
  readonly kind: "list" | "set" | "map" | "one"
  readonly element: Shape
}

/** What a declaration says about a value: its Terraform type, and how it reads in TypeScript. */
export type Shape =
  | ObjectShape
  | CollectionShape
  | (Node & { readonly kind: "string"; readonly literals?: ReadonlyArray<string>; readonly endpoint?: true })
  | (Node & { readonly kind: "number"; readonly as: "double" | "bigint" | "decimal" })
  | (Node & { readonly kind: "bool" })
  | (Node & { readonly kind: "dynamic" })
  | (Node & { readonly kind: "tuple"; readonly elements: ReadonlyArray<Shape> })

/** The options of an attribute or block, with their types erased. `Attribute.ts` documents them. */
export interface Options {
  readonly description?: string
  readonly deprecated?: string
  readonly sensitive?: boolean
  /** It is sensitive because of its schema, which does the wrapping in `Redacted` itself. */
  readonly redacts?: boolean
  readonly default?: unknown
  readonly rules?: ReadonlyArray<Rule<never>>
  /** Of a resource's root: the ids of its checks that ask the service. */
  readonly checks?: ReadonlyArray<string>
  readonly env?: string | ReadonlyArray<string>
  readonly separator?: string
  readonly file?: string
  readonly formerly?: string
  readonly program?: boolean
  readonly target?: boolean | ((value: string) => string)
  readonly replace?: boolean | ((prior: never, planned: never) => boolean)
  readonly volatile?: boolean
  readonly refine?: Refinements
  readonly writeOnly?: boolean
  readonly compare?: "ignore-case" | "json" | ((value: never) => unknown)
  readonly ignoreExtraKeys?: boolean | ((key: string) => boolean)
  readonly implied?: unknown
  readonly inherit?: Setting<unknown>
  readonly merge?: string
  /** A gate with an API of its own. */
  readonly gate?: Gate
  /** A gate without one. Authors give it as `gate`, and it is kept apart because nothing is routed by it. */
  readonly feature?: Gate
  readonly gatedValues?: ReadonlyArray<string>
  readonly key?: string | ReadonlyArray<string>
  readonly unread?: boolean
  readonly minItems?: number
  readonly maxItems?: number
}

/** The options that only a provider's settings take. */
export const settingOptions = ["env", "file", "formerly", "program", "target", "separator"] as const

export type SettingOption = (typeof settingOptions)[number]

/** `omittable` is a member of a plain object that handlers see as absent, not null. */
export type Mode = "required" | "optional" | "computed" | "optionalComputed" | "block" | "group" | "omittable"

export interface Field {
  readonly shape: Shape
  readonly mode: Mode
  readonly options: Options
  /** The default as a value; null if there is none. */
  readonly fallback: Value
  /** Whether this field, or one inside it, is sensitive or write-only. */
  readonly holdsSecret: boolean
  /** The gates of this field and of those inside it. */
  readonly gates: ReadonlyArray<Gate>
  /** The same for gates without an API. */
  readonly features: ReadonlyArray<Gate>
}

export interface Root extends Field {
  readonly shape: ObjectShape
}

export const object = (fields: ReadonlyMap<string, Field>, plain: boolean): ObjectShape => ({
  kind: "object",
  fields,
  plain,
  type: Type.object(Array.from(fields, ([name, field]) => [name, field.shape.type]))
})

export const collection = (kind: CollectionShape["kind"], element: Shape): CollectionShape => ({
  kind,
  element,
  type: { kind: kind === "one" ? "list" : kind, element: element.type }
})

export const tuple = (elements: ReadonlyArray<Shape>): Shape => ({
  kind: "tuple",
  elements,
  type: Type.tuple(elements.map((element) => element.type))
})

/** The attributes and blocks directly inside a shape, whatever its nesting. */
export const nested = (shape: Shape): ObjectShape | undefined => {
  const inner = "element" in shape ? shape.element : shape
  return inner.kind === "object" && !inner.plain ? inner : undefined
}

/** Whether a shape holds at most one nested object, so that a field inside it has one place. */
export const isSingle = (shape: Shape): boolean => shape.kind === "one" || (shape.kind === "object" && !shape.plain)

type Contents = Pick<Field, "holdsSecret" | "gates" | "features">

const nothing: Contents = { holdsSecret: false, gates: [], features: [] }

const contents = memoize((object: ObjectShape): Contents => {
  const fields = [...object.fields.values()]
  return {
    holdsSecret: fields.some((field) => field.holdsSecret),
    gates: [...new Set(fields.flatMap((field) => field.gates))],
    features: [...new Set(fields.flatMap((field) => field.features))]
  }
})

export const make = <S extends Shape>(
  shape: S,
  mode: Mode,
  options: Options = {},
  fallback: Value = null
): Field & { readonly shape: S } => {
  const object = nested(shape)
  const inside = object ? contents(object.declared ?? object) : nothing
  return {
    shape,
    mode,
    options,
    fallback,
    holdsSecret: Boolean(options.sensitive || options.writeOnly) || inside.holdsSecret,
    gates: options.gate ? [...new Set([options.gate, ...inside.gates])] : inside.gates,
    features: options.feature ? [...new Set([options.feature, ...inside.features])] : inside.features
  }
}

export const isBlock = (field: Field): boolean => field.mode === "block" || field.mode === "group"

/** Whether the service fills the attribute in where the configuration and the declaration say nothing. */
export const isComputed = (field: Field): boolean => field.mode === "computed" || field.mode === "optionalComputed"

/** The gate that a field is behind, with an API or without. */
export const gateOf = ({ options }: Field): Gate | undefined => options.gate ?? options.feature

/** Whether a field has a default that is its feature's own, so that a service without the feature knows nothing of it. */
export const hasFeatureDefault = ({ options, fallback }: Field): boolean =>
  options.feature !== undefined && !options.gatedValues && fallback !== null

export const variables = (field: Field): ReadonlyArray<string> => [field.options.env ?? []].flat()

/** What the CLI sends for a field that the configuration does not mention. */
export const absent = (field: Field): Value => {
  const { shape } = field
  if (!isBlock(field)) return null
  if (shape.kind === "object") return field.mode === "group" ? blank(shape) : null
  return shape.kind === "map" ? new Map() : []
}

export const blank = (shape: ObjectShape): Map<string, Value> =>
  new Map(Array.from(shape.fields, ([name, field]) => [name, absent(field)]))

export type Named = ReadonlyArray<readonly [string, Field]>

const collect = (shape: Shape, prefix: string, inside: (object: ObjectShape) => ObjectShape | undefined): Named => {
  const found: Array<Named[number]> = []
  const enter = (outer: Shape, prefix: string): void => {
    const object = nested(outer)
    for (const [name, field] of (object && inside(object))?.fields ?? []) {
      found.push([prefix + name, field])
      enter(field.shape, `${prefix}${name}.`)
    }
  }
  enter(shape, prefix)
  return found
}

/** Every attribute and block inside a shape, at any depth, with its dotted name. */
export const descendants = (shape: Shape, prefix = ""): Named => collect(shape, prefix, (object) => object)

const declaredIn = memoize((outermost: ObjectShape): Named => {
  const seen = new Set<ObjectShape>()
  return collect(outermost, "", (object) => {
    const declared = object.declared ?? object
    if (seen.has(declared)) return undefined
    seen.add(declared)
    return declared
  })
})

/**
 * Like `descendants`, but a declaration that stands in many places is entered only at the first. It is for questions
 * about options: these are not the fields that a walk over a value meets.
 */
export const declarations = (shape: Shape): Named => {
  const object = nested(shape)
  return object ? declaredIn(object.declared ?? object) : []
}

/** Tells whether any field inside a shape passes `test`. Each answer is remembered, since every call on a type asks. */
export const anywhere = (test: (field: Field) => unknown): ((shape: Shape) => boolean) =>
  memoize((shape: Shape) => declarations(shape).some(([, field]) => test(field)))

/** The rules of a field, and of those that are declared inside it. */
export const rules: (field: Field) => ReadonlyArray<Rule<never>> = memoize((field: Field) =>
  [field, ...declarations(field.shape).map(([, inner]) => inner)].flatMap(({ options }) => options.rules ?? [])
)

/** The values that a string, or each string of a collection, is limited to. */
export const literals = (shape: Shape): ReadonlyArray<string> | undefined =>
  "element" in shape ? literals(shape.element) : shape.kind === "string" ? shape.literals : undefined

/** The kinds of the strings, numbers, booleans and dynamic values in a shape, at any depth. */
export const primitives = (shape: Shape): ReadonlyArray<Shape["kind"]> => {
  if ("element" in shape) return primitives(shape.element)
  if (shape.kind === "tuple") return shape.elements.flatMap(primitives)
  return shape.kind === "object" ? [...shape.fields.values()].flatMap((field) => primitives(field.shape)) : [shape.kind]
}

/** Whether a field is one of these gated ones, or has one of them inside it. */
export const holds = (field: Field, fields: ReadonlySet<Field>): boolean =>
  fields.has(field) ||
  (field.gates.length > 0 && [...(nested(field.shape)?.fields.values() ?? [])].some((inner) => holds(inner, fields)))

/** A mistake in an author's declaration. It is thrown while the declaration is made, never during a plan. */
export class DeclarationError extends Data.TaggedError("DeclarationError")<{ readonly message: string }> {
  constructor(message: string) {
    super({ message })
  }
}
