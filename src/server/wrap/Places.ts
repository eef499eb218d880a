/** The attributes and blocks in a value of one of the child's types, of which the wrapper has only the wire schema. */
import * as Secrets from "../../model/schema/Secrets.ts"
import type * as Wire from "../../model/schema/Wire.ts"
import type { Path } from "../../model/value/Path.ts"
import * as Value from "../../model/value/Value.ts"

export interface Member {
  /** Undefined for a block. */
  readonly attribute: Wire.Attribute | undefined
  /** What is nested in it. */
  readonly inner: Wire.Block | undefined
  readonly nesting: Wire.Nesting | undefined
}

export const member = ({ attributes, blocks }: Wire.Block, name: string): Member | undefined => {
  const [attribute, block] = [attributes.get(name), blocks.get(name)]
  if (block) return { attribute: undefined, inner: block.block, nesting: block.nesting }
  const nested = attribute?.nested
  return (
    attribute && {
      attribute,
      inner: nested && { attributes: nested.attributes, blocks: new Map() },
      nesting: nested?.nesting
    }
  )
}

/** The member at a dotted path without indexes. */
export const at = (block: Wire.Block | undefined, [name = "", ...rest]: ReadonlyArray<string>): Member | undefined => {
  const found = block && member(block, name)
  return rest.length === 0 ? found : at(found?.inner, rest)
}

export const names = ({ attributes, blocks }: Wire.Block): ReadonlyArray<string> => [
  ...attributes.keys(),
  ...blocks.keys()
]

/** What the CLI sends for a member that the configuration does not mention. */
export const absent = ({ attribute, inner, nesting }: Member): Value.Value => {
  if (attribute || !inner || nesting === "single") return null
  if (nesting === "group") return blank(inner)
  return nesting === "map" ? new Map() : []
}

export const blank = (block: Wire.Block): Value.Value =>
  new Map(names(block).map((name) => [name, absent(member(block, name) as Member)]))

const isSet = ({ attribute, nesting }: Member, given: Value.Value): boolean => {
  const value = Value.bare(given)
  if (value === null || Value.isUnknown(value) || attribute || nesting === "single") return value !== null
  if (nesting !== "group") return Value.size(value) > 0
  return Value.some(value, (inner) => inner !== null && !Value.isArray(inner) && !Value.isEntries(inner))
}

export interface Place extends Member {
  /** Dotted, without indexes. */
  readonly name: string
  readonly path: Path
}

/** Replaces each attribute and block by what `f` gives, outermost first. */
export const map = (
  block: Wire.Block,
  object: Value.Value,
  f: (value: Value.Value, place: Place) => Value.Value,
  outer: Pick<Place, "name" | "path"> = { name: "", path: [] }
): Value.Value =>
  Value.mapMembers(object, (value, key) => {
    const found = member(block, String(key))
    if (found === undefined) return value
    const place = { ...found, name: outer.name ? `${outer.name}.${key}` : String(key), path: [...outer.path, key] }
    const mapped = f(value, place)
    const { inner, nesting } = found
    if (inner === undefined) return mapped
    if (nesting === "single" || nesting === "group") return map(inner, mapped, f, place)
    return Value.mapMembers(mapped, (element, step) =>
      map(inner, element, f, {
        name: place.name,
        path: [...place.path, typeof step === "number" ? step : { key: step }]
      })
    )
  })

/** The places that a configuration sets, or may turn out to, with their values. */
export const set = (block: Wire.Block, object: Value.Value): ReadonlyArray<Place & { readonly value: Value.Value }> => {
  const found: Array<Place & { readonly value: Value.Value }> = []
  map(block, object, (value, place) => {
    if (isSet(place, value)) found.push({ ...place, value })
    return value
  })
  return found
}

export const isSecret = ({ attribute }: Member): boolean => Boolean(attribute?.sensitive || attribute?.writeOnly)

/** The texts of an object's sensitive and write-only attributes. */
export const secrets = (block: Wire.Block, object: Value.Value): ReadonlyArray<string> =>
  set(block, object).flatMap((place) => (isSecret(place) ? Secrets.textsIn(place.value) : []))
