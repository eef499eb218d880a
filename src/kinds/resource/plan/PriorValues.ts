/**
 * Carries computed values from the prior state into a plan. A draft and the prior state come in, and a draft comes out
 * in which slots have their prior values. Without it, every update would show the id as "known after apply", and change
 * whatever refers to it.
 */
import * as Compare from "../../../model/schema/Compare.ts"
import * as Field from "../../../model/schema/Field.ts"
import * as Pairing from "../../../model/schema/Pairing.ts"
import * as Walk from "../../../model/schema/Walk.ts"
import * as Draft from "../../../model/value/Draft.ts"
import * as Value from "../../../model/value/Value.ts"

/** What a slot becomes, given its prior value. */
export type Choose = (field: Field.Field, prior: Value.Value) => Draft.Draft

/** To find out whether anything changes at all. */
export const always: Choose = (_, prior) => prior

/** In a real update, the service may change a volatile attribute or fill one that was null, unless told otherwise. */
export const unlessInDoubt: Choose = (field, prior) => {
  const { volatile, gate, replace, unread } = field.options
  if (gate) return prior
  if (volatile || (prior === null && !replace && !unread && volatile !== false)) return Value.slot
  return Walk.mapFields<Value.Slot>(field.shape, prior, (inner, value) =>
    inner.options.volatile && !inner.options.gate ? Value.slot : value
  )
}

interface Keeping {
  readonly choose: Choose
  readonly text: Compare.Text
  /** Inside an element without a key that changed or moved, which the service may make anew, with another id. */
  readonly disturbed: boolean
  /** For the elements of the collection that is being entered. */
  readonly pairs?: ReadonlyMap<number, Pairing.Counterpart> | undefined
}

// A plan hook may have filled a computed attribute with a new value.
const isComputedOnly = ({ mode }: Field.Field): boolean => mode === "computed"

const comparisons = [
  isComputedOnly,
  (field: Field.Field): boolean => isComputedOnly(field) || Boolean(field.options.gate || field.options.unread)
]

/** Which prior element each element of a planned list or set continues. */
export const counterparts = (
  field: Field.Field,
  elements: ReadonlyArray<Draft.Draft>,
  priors: ReadonlyArray<Value.Value>,
  text: Compare.Text
): ReadonlyMap<number, Pairing.Counterpart> => {
  const shape = Walk.member(field.shape, 0)
  const isUndecided = (element: Draft.Draft): boolean =>
    Draft.hasUnknown(element) &&
    Draft.hasUnknown(Walk.mapFields(shape, element, (member, value) => (isComputedOnly(member) ? null : value)))
  const undecided = new Set([...elements.keys()].filter((at) => isUndecided(elements[at] ?? null)))
  return Pairing.pair(field, elements, priors, { comparisons, text, undecided })
}

const rule = (pair: Walk.Pair<Value.Slot, never, Keeping>): Draft.Draft => {
  const { shape, field, key, parent, value, other: prior, context: outer } = pair
  if (Value.isSlot(value)) {
    const lasting = !outer.disturbed || field?.options.volatile === false || field?.options.unread
    return field && lasting ? outer.choose(field, prior) : value
  }
  if (Field.nested(shape) === undefined || Value.size(prior) === 0 || Value.isKnown(value)) return value
  if (field) {
    const text = Compare.of(field, outer.text)
    const unordered = shape.kind !== "one" && Value.isArray(value) && Value.isArray(prior)
    const pairs = unordered ? counterparts(field, value, prior, text) : undefined
    return pair.descend({ context: { ...outer, text, pairs }, counterparts: pairs && Pairing.positions(pairs) })
  }
  const { by, at } = outer.pairs?.get(Number(key)) ?? { by: "key" }
  const disturbed = by === "edited" || (by !== "key" && parent?.shape.kind === "list" && at !== key)
  return pair.descend({ context: { ...outer, disturbed: outer.disturbed || disturbed } })
}

/** The draft with what `choose` says in each slot that has a prior value. */
export const keep = (shape: Field.ObjectShape, draft: Draft.Draft, prior: Value.Value, choose: Choose): Draft.Draft =>
  Walk.beside({ shape, value: draft, other: prior, context: { choose, text: Compare.exactly, disturbed: false } }, rule)
