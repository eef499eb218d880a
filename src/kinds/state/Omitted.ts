/**
 * Prepares the elements of a state and of a result for pairing, where the result shows a member in some elements and
 * leaves it out of others. Were a member that is left out to match anything, every element of a large set would have to
 * be tried against every other. So it stands for what services leave out: null, and the zero or the default if no
 * element shows that. Both sides get null for all of those.
 */
import type * as Field from "../../model/schema/Field.ts"
import * as Walk from "../../model/schema/Walk.ts"
import * as Zero from "../../model/schema/Zero.ts"
import * as Equality from "../../model/value/Equality.ts"
import * as Value from "../../model/value/Value.ts"

type Result = Value.Value<Value.Missing>

const isDefault = ({ shape, fallback }: Field.Field, value: Result): boolean =>
  fallback !== null && Value.isKnown(value) && Equality.equals(shape.type, value, fallback)

/** `field` holds the elements. With `nullToo`, a null in the result counts as left out. */
export const alike = (
  field: Field.Field,
  bases: Value.Value,
  results: Result,
  nullToo: boolean
): readonly [Value.Value, Result] => {
  const given = Walk.mapFields(field.shape, results, (member, value) => value ?? member.fallback)
  const [omitted, shown, zeros, defaults] = [new Set(), new Set(), new Set(), new Set()]
  Walk.visit(field, given, ({ field: member, value }) => {
    if (Value.isMissing(value) || (nullToo && value === null)) omitted.add(member)
    if (Value.isMissing(value)) return false
    shown.add(member)
    if (value !== null && Zero.is(value)) zeros.add(member)
    if (isDefault(member, value)) defaults.add(member)
    return true
  })
  if (omitted.size === 0) return [bases, given]
  const asNull = <V extends Result>(member: Field.Field, value: V): V | null => {
    if (!omitted.has(member) || !shown.has(member)) return value
    const unshown = (Zero.is(value) && !zeros.has(member)) || (isDefault(member, value) && !defaults.has(member))
    return Value.isMissing(value) || unshown ? null : value
  }
  return [Walk.mapFields(field.shape, bases, asNull), Walk.mapFields<Value.Missing>(field.shape, given, asNull)]
}
