/** What a service calls each attribute. Request bodies, results, `select` and `where` all follow from this. */
import * as Declare from "../model/schema/Declare.ts"
import type * as Field from "../model/schema/Field.ts"
import type { Declared, Encoded, Many, Nested, Obj } from "../model/schema/HandlerTypes.ts"
import * as Json from "./Json.ts"

/** How one attribute is written and read, where its name alone does not say. */
export interface Property<A = unknown, Inside = Table, J = unknown> {
  /**
   * Its name, or a dotted path such as `spec.size`. Where a name has a dot in it, give the path as an array. With `.`,
   * the attributes inside it are properties of the object around it.
   */
  readonly at?: string | ReadonlyArray<string>
  /** For the attributes inside it. */
  readonly names?: Inside
  /** For one of several shapes: the constants that it is written with, and that tell it from the others in a reply. */
  readonly when?: Readonly<Record<string, string | number | boolean>>
  /** What is written in place of null, where the service takes no null. */
  readonly unset?: Partial<A>
  /** The service cannot unset it, so a null is not sent. */
  readonly permanent?: boolean
  /** It is computed, and writes send it back: an element's id, or a version that guards against lost updates. */
  readonly echo?: boolean
  /** Change the JSON on its way out and in. Neither is called with null, and `encode` may give it. */
  readonly encode?: (json: J) => unknown
  readonly decode?: (json: unknown) => unknown
}

export interface Table {
  readonly [attribute: string]: string | Property | null | undefined
}

type Inside<D> =
  D extends Declared<infer H>
    ? H extends Nested<infer F> | Many<"list" | "set" | "map", Nested<infer F>>
      ? Names<F>
      : Table
    : never

type Scalar = string | number | boolean

/** An attribute's JSON, unless it holds objects, whose properties may have other names. */
type Scalars<D> = D extends Declared<infer H> ? (Encoded<H> extends Scalar ? Encoded<H> : unknown) : unknown

/** The attributes whose names do not follow the convention. `Local` is null at the top, for one that is never sent. */
export type Names<F, Local = never> = {
  readonly [K in keyof F]?:
    | string
    | Local
    | Property<NonNullable<Obj<F, "state">[K & keyof Obj<F, "state">]>, Inside<F[K]>, Scalars<F[K]>>
}

const capital = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1)

export type Case = "snake" | "kebab" | "camel" | "pascal"

export const conventions: Readonly<Record<Case, (name: string) => string>> = {
  snake: (name: string): string => name,
  kebab: (name: string): string => name.replaceAll("_", "-"),
  camel: (name: string): string => name.replace(/(?<=[^_])_+([^_]+)/g, (_, word) => capital(word)),
  pascal: (name: string): string => name.split("_").map(capital).join("")
}

/** One attribute, with its place in the service's object worked out. */
export interface Member extends Omit<Property, "at" | "names"> {
  readonly name: string
  readonly field: Field.Field
  /** Empty for an attribute that the service knows nothing of. */
  readonly keys: ReadonlyArray<string>
  /** The attributes of the objects that it holds. */
  readonly members: ReadonlyArray<Member>
}

/** `owner` starts the message about a name that is no attribute. */
export const members = (
  owner: string,
  shape: Field.Shape,
  style: Case = "snake",
  table: Table = {}
): ReadonlyArray<Member> => {
  if ("element" in shape) return members(owner, shape.element, style, table)
  const fields: ReadonlyMap<string, Field.Field> = shape.kind === "object" ? shape.fields : new Map()
  const stray = Object.keys(table).find((name) => !fields.has(name))
  if (stray) Declare.refuse(`${owner} has ${stray} in its names, which is not an attribute there.`)
  return Array.from(fields, ([name, field]) => {
    const entry = Object.hasOwn(table, name) ? table[name] : undefined
    const { at, names, ...rest }: Property = typeof entry === "string" ? { at: entry } : (entry ?? {})
    const keys =
      entry === null
        ? []
        : typeof at === "string"
          ? at === "."
            ? [at]
            : at.split(".")
          : (at ?? [conventions[style](name)])
    return { ...rest, name, field, keys, members: members(owner, field.shape, style, names) }
  })
}

export const isInline = (keys: ReadonlyArray<string>): boolean => keys[0] === "."

/** The properties that the attributes inside this one have in the object that holds them. */
export const places = ({ members, when = {} }: Member): ReadonlyArray<string> => [
  ...Object.keys(when),
  ...members.flatMap((one) => (isInline(one.keys) ? places(one) : one.keys.slice(0, 1)))
]

/** An attribute's JSON in the service's object. Undefined if it is not there, and null if another shape is. */
export const valueIn = (object: unknown, member: Member): unknown => {
  const { keys, when = {} } = member
  if (keys.length === 0 || !Json.isObject(object)) return undefined
  const own = isInline(keys) ? places(member).filter((key) => (Json.at(object, key) ?? null) !== null) : undefined
  if (own?.length === 0) return undefined
  const json = own ? Object.fromEntries(own.map((key) => [key, object[key]])) : Json.at(object, keys)
  return json === undefined || Object.entries(when).every(([key, value]) => Json.at(json, key) === value) ? json : null
}

/** For a string attribute that holds JSON text, which the service takes and gives as JSON. Give it `compare: "json"`. */
export const json: Pick<Property, "encode" | "decode"> = {
  encode: (text) => {
    const parsed = Json.parse(String(text))
    if (parsed === undefined) throw new Error("An attribute that takes JSON has other text. Write it with jsonencode.")
    return parsed
  },
  decode: (value) => Json.stringify(value as object)
}
