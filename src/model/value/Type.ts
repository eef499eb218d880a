/**
 * Terraform's types: primitives, collections, objects, tuples and `dynamic`. A `Value` does not carry its type, so
 * codecs and comparisons take one of these beside it: only the type tells a set from a list, or a map from an object.
 */
import { memoize } from "effect/Function"
import * as Text from "./Text.ts"

/** A Terraform type. `dynamic` means that each value brings its own. */
export type Type =
  | { readonly kind: "string" | "number" | "bool" | "dynamic" }
  | { readonly kind: "list" | "set" | "map"; readonly element: Type }
  | { readonly kind: "object"; readonly attributes: ReadonlyMap<string, Type> }
  | { readonly kind: "tuple"; readonly elements: ReadonlyArray<Type> }

export const string: Type = { kind: "string" }
export const number: Type = { kind: "number" }
export const bool: Type = { kind: "bool" }
export const dynamic: Type = { kind: "dynamic" }
export const list = (element: Type): Type => ({ kind: "list", element })
export const set = (element: Type): Type => ({ kind: "set", element })
export const map = (element: Type): Type => ({ kind: "map", element })
export const tuple = (elements: ReadonlyArray<Type>): Type => ({ kind: "tuple", elements })
export const object = (attributes: Iterable<readonly [string, Type]>): Type => ({
  kind: "object",
  attributes: new Map(attributes)
})

type Attributes = ReadonlyMap<string, Type>

/** Remembered, since a deep type repeats its parts thousands of times. */
const hasDynamicAmong = memoize((attributes: Attributes): boolean => [...attributes.values()].some(hasDynamic))

export const hasDynamic = (type: Type): boolean => {
  if ("element" in type) return hasDynamic(type.element)
  if (type.kind === "object") return hasDynamicAmong(type.attributes)
  if (type.kind === "tuple") return type.elements.some(hasDynamic)
  return type.kind === "dynamic"
}

/** The type of the member at `key`; `dynamic` where the type does not say. */
export const member = (type: Type, key: string | number): Type => {
  if ("element" in type) return type.element
  if (type.kind === "object") return type.attributes.get(String(key)) ?? dynamic
  if (type.kind === "tuple") return type.elements[Number(key)] ?? dynamic
  return dynamic
}

/** An object type's attributes in wire order. */
export const sortedAttributes: (attributes: Attributes) => ReadonlyArray<readonly [string, Type]> = memoize(
  Text.sortedEntries<Type>
)

/** Whether an array of this length can be a value of the type. */
export const holdsElements = (type: Type, length: number): boolean =>
  type.kind === "tuple" ? type.elements.length === length : type.kind === "list" || type.kind === "set"
