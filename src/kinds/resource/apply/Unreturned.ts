/** The values that a write needs and that the plan or a handler's result does not have. */
import * as Field from "../../../model/schema/Field.ts"
import * as Walk from "../../../model/schema/Walk.ts"
import * as Value from "../../../model/value/Value.ts"
import * as Merge from "../../state/Merge.ts"

const isCollection = ({ kind }: Field.Shape): boolean => kind === "list" || kind === "set" || kind === "map"

const isInElement = ({ parent }: Walk.Place): boolean =>
  parent !== undefined && (isCollection(parent.shape) || isInElement(parent))

/** Whether an element with one of these gated fields has a stable attribute, such as its id, that is still unknown. */
export const lacksIds = ({ shape }: Field.Root, object: Value.Value, gated: ReadonlySet<Field.Field>): boolean => {
  let found = false
  Walk.walk(shape, object, (value, place) => {
    const { field } = place
    if (field === undefined) return true
    found ||= !field.options.gate && Value.isUnknown(value) && isInElement(place)
    return !field.options.gate && Field.holds(field, gated)
  })
  return found
}

/** The object with each stable attribute that passes `test` unknown again, where `earlier` has it so. */
export const reopened = (
  shape: Field.Shape,
  earlier: Value.Value,
  object: Value.Value,
  test: (field: Field.Field) => boolean
): Value.Value =>
  Walk.beside({ shape, value: object, other: earlier, context: undefined }, (pair) => {
    const { field, value, other } = pair
    if (field?.options.gate) return value
    if (Value.isUnknown(other)) return field && test(field) ? other : value
    return Field.nested(pair.shape) ? pair.descend() : value
  })

/**
 * The prior values that may fill what no handler has told. An element that moved or changed was planned with unknowns,
 * and keeps its old values for those. Volatile attributes, and computed ones outside any element, are `missing`.
 */
export const lastingInElements = (shape: Field.Shape, prior: Value.Value): Value.Value<Value.Missing> =>
  Walk.transform<Value.Missing>(shape, prior, (value, place) => {
    const { field } = place
    if (field === undefined || field.mode === "required") return value
    return field.options.volatile || (Field.isComputed(field) && !isInElement(place) && !Field.nested(field.shape))
      ? Value.missing
      : value
  })

/** The object with each value that a service shows once, such as a new element's token, from the write that `answered` it. */
export const withShownOnce = (shape: Field.ObjectShape, object: Value.Value, answered: Value.Value): Value.Value => {
  const open = Walk.mapFields(shape, object, (field, value) =>
    value === null && Merge.isShownOnce(field) ? Value.unknown : value
  )
  return Value.isKnown(open)
    ? object
    : Value.openAsNull(Merge.merge(shape, open, Value.openAsNull(answered), { filling: true }))
}
