/** Compares a plan with the prior state, to find what the `update` handler and each gate's `write` must be told. */

import * as Compare from "../model/schema/Compare.ts"
import * as Field from "../model/schema/Field.ts"
import * as Pairing from "../model/schema/Pairing.ts"
import * as Plain from "../model/schema/Plain.ts"
import * as Walk from "../model/schema/Walk.ts"
import * as Draft from "../model/value/Draft.ts"
import * as Equality from "../model/value/Equality.ts"
import * as Value from "../model/value/Value.ts"
import * as Uses from "./Uses.ts"

/** Whether a field differs in anything but `without` and what only the service sets. */
const differs = (field: Field.Field, before: Value.Value, after: Value.Value, without: Uses.Fields): boolean => {
  const ignored = (inner: Field.Field): boolean =>
    without.has(inner) || (inner.mode === "computed" && !inner.options.inherit)
  const [was, is] = [Uses.without(field, before, ignored), Uses.without(field, after, ignored)]
  return !Equality.equals(field.shape.type, was, is)
}

/** The names of the attributes whose stable part differs. */
export const stable = (
  shape: Field.ObjectShape,
  before: Value.Value,
  after: Value.Value,
  withheld: Uses.Fields
): ReadonlyArray<string> =>
  [...shape.fields]
    .filter(([name, field]) => differs(field, Value.get(before, name), Value.get(after, name), withheld))
    .map(([name]) => name)

/**
 * The changed ones among `fields`, each in its place; undefined if there is none. A collection is sent with all its
 * elements, and again whenever the stable API is sent the attribute that holds it, which may drop its gated parts.
 * `sent` names those attributes. The fields in `resend` are sent, changed or not.
 */
export const gated = (
  shape: Field.ObjectShape,
  before: Value.Value,
  after: Value.Value,
  withheld: Uses.Fields,
  fields: Uses.Fields,
  { sent, resend }: { readonly sent: ReadonlyArray<string>; readonly resend: Uses.Fields }
): Readonly<Record<string, unknown>> | undefined => {
  const inside = new Set([...fields].flatMap((field) => Field.descendants(field.shape).map(([, inner]) => inner)))
  const omit = (field: Field.Field): boolean =>
    inside.has(field) ? field.mode === "computed" : !Field.holds(field, fields)
  const others = new Set([...withheld].filter((field) => !fields.has(field)))

  const ofObject = (
    object: Field.ObjectShape,
    was: Value.Value,
    is: Value.Value,
    resent: (name: string) => boolean
  ) => {
    const entries = [...object.fields]
      .filter(([, field]) => Field.holds(field, fields))
      .map(([name, field]) => [name, ofField(field, Value.get(was, name), Value.get(is, name), resent(name))] as const)
      .filter(([, change]) => change !== undefined)
    return entries.length === 0 ? undefined : Object.fromEntries(entries)
  }
  const ofField = (field: Field.Field, was: Value.Value, is: Value.Value, resent: boolean): unknown => {
    const object = fields.has(field) ? undefined : Field.nested(field.shape)
    // The stable API may have taken the gated values with the block. A read finds those that are left.
    if (object && resent && Walk.only(field.shape, is) === null && Field.isSingle(field.shape) && !Uses.isUnread(field))
      return undefined
    if (object && Field.isSingle(field.shape))
      return ofObject(object, Walk.only(field.shape, was), Walk.only(field.shape, is), () => resent)
    const changed = Field.holds(field, resend) || differs(field, was, is, others)
    const due = object ? (changed || resent) && Value.size(is) > 0 : changed
    return due ? Plain.ofField(field, is, { omit }) : undefined
  }
  return ofObject(shape, before, after, (name) => sent.includes(name))
}

/**
 * The prior state with null for each element that the stable API is told to remove, gated properties and all. An
 * element without a counterpart may have been edited instead, so it counts only if all that remain have one.
 */
export const remaining = (shape: Field.Shape, prior: Value.Value, filled: Draft.Draft): Value.Value =>
  Walk.beside({ shape, value: prior, other: filled, context: undefined }, (pair) => {
    const { shape, field, parent, value, other } = pair
    if (parent?.shape.kind === "map" && other === null) return null
    if (field && (field.gates.length === 0 || field.options.gate)) return value
    if (Field.nested(shape) === undefined || Value.isOpen(other)) return value
    return field && (shape.kind === "list" || shape.kind === "set")
      ? remainingElements(field, value, other)
      : pair.descend()
  })

const remainingElements = (field: Field.Field, prior: Value.Value, filled: Draft.Draft): Value.Value => {
  if (!Value.isArray(prior) || Draft.hasUnknown(filled)) return prior
  const elements = Value.isArray(filled) ? filled : []
  const comparisons = [({ options }: Field.Field) => options.gate !== undefined]
  const pairs = Pairing.pair(field, elements, prior, { comparisons, text: Compare.of(field, Compare.exactly) })
  if (pairs.size < elements.length && !field.options.key) return prior
  const kept = new Set(Pairing.positions(pairs).values())
  return prior.map((element, at) => (kept.has(at) ? element : null))
}
