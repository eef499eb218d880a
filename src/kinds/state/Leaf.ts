/**
 * The part of `Merge.ts` that decides one attribute with no attributes inside, such as a string or a map of strings. Its
 * value so far and what a handler returned for it come in, and its value in state comes out.
 */
import type * as Compare from "../../model/schema/Compare.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Matching from "../../model/schema/Matching.ts"
import * as Walk from "../../model/schema/Walk.ts"
import * as Zero from "../../model/schema/Zero.ts"
import * as Equality from "../../model/value/Equality.ts"
import * as Value from "../../model/value/Value.ts"
import type { Interpretation } from "./Replies.ts"

type Result = Value.Value<Value.Missing>

/** The options of `Merge.Side` that bear on one attribute, and the equivalence that holds for it. */
interface Side extends Interpretation {
  readonly filling?: boolean
  readonly text: Compare.Text
}

const isWhole = (result: Result): result is Value.Value => !Value.some(result, Value.isMissing)

/** The value with no repeat in any set. */
export const distinct = <L extends Value.Marker = never>(shape: Field.Shape, value: Value.Value<L>): Value.Value<L> =>
  Walk.transform(shape, value, (inner, { shape }) =>
    shape.kind === "set" && Value.isArray(inner) ? Equality.distinct(shape.element.type, inner) : inner
  )

/** The result is taken whole or not at all. A null in the result means its default. */
export const merge = (field: Field.Field, base: Value.Value, result: Result, side: Side): Value.Value => {
  if (base === result && base !== null) return base
  const known = Value.isKnown(base)
  if ((known && side.filling) || !isWhole(result)) return base
  const fits = (a: Value.Value, b: Value.Value): boolean => Matching.fits(field.shape, a, b, side.text)
  // A zero that a read leaves out is kept by `Replies.hear`, so an explicit null here means that the value was cleared.
  const cleared = side.reading && result === null && !side.leftOut
  const zeroIsNull =
    field.mode !== "computed" &&
    (side.zeroIsNull === "always" ||
      (!cleared && (side.zeroIsNull === "and back" || (side.zeroIsNull !== undefined && base !== null))))
  const same = (other: Value.Value): boolean =>
    known &&
    (fits(base, other) || (zeroIsNull && fits(Zero.asNull(field.shape, base), Zero.asNull(field.shape, other))))
  if (result === null && field.fallback !== null)
    return base !== null && (same(null) || same(field.fallback)) ? base : field.fallback
  const isNeverNull = field.mode === "required" || field.fallback !== null
  const exact = base === null && ((side.reading && Field.isComputed(field)) || (side.zeroIsNull && isNeverNull))
  return !exact && same(result) ? base : distinct(field.shape, result)
}
