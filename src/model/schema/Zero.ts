/**
 * The values that Go calls zero: `""`, `false`, `0` and an empty collection. Many services leave these out of a reply,
 * and SDKv2 stored them for what nobody set, so in both cases they cannot be told from null.
 */
import * as Value from "../value/Value.ts"
import * as Field from "./Field.ts"
import * as Walk from "./Walk.ts"

/** Whether a value is null or zero. */
export const is = (given: Value.Value<Value.Marker>): boolean => {
  const value = Value.bare(given)
  return Value.isArray(value) || Value.isEntries(value) ? Value.size(value) === 0 : !value
}

/** Null where the shape has no zero that a handler could be given, as with a date or a choice of words. */
export const of = (shape: Field.Shape): Value.Value => {
  if (shape.codec?.transforms) return null
  if (shape.kind === "string") return shape.literals ? null : ""
  if (shape.kind === "list" || shape.kind === "set") return []
  if (shape.kind === "map") return new Map()
  return shape.kind === "number" ? 0 : shape.kind === "bool" ? false : null
}

/** Null for the value if it is zero, and for each such member of an object inside it. Elements stay. */
export const asNull = <L extends Value.Marker = never>(shape: Field.Shape, value: Value.Value<L>): Value.Value<L> =>
  Walk.transform(shape, value, (inner, { field, parent }) => ((field || !parent) && is(inner) ? null : inner))

/** Null for each zero that SDKv2 may have stored in place of one: in an optional attribute that nothing else fills. */
export const asUnset = (shape: Field.Shape, state: Value.Value): Value.Value =>
  Walk.mapFields(shape, state, (field, value) => {
    const plain = field.mode === "optional" && field.fallback === null && !field.options.inherit
    return plain && !Field.isSingle(field.shape) && is(value) ? null : value
  })
