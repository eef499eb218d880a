/**
 * Merges a handler's result into state. The base (the plan during an apply, the prior state during a refresh) and the
 * result come in, and the new state comes out.
 *
 * A result cannot simply be stored: services leave attributes out, return `[]` for null, change the case of a name and
 * reorder sets, and the CLI would report each as drift or as an inconsistent result. So the base stays wherever the
 * result says nothing or means the same (`model/schema/SemanticEquality.ts`).
 */

import * as Compare from "../../model/schema/Compare.ts"
import * as Defaults from "../../model/schema/Defaults.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Pairing from "../../model/schema/Pairing.ts"
import * as Walk from "../../model/schema/Walk.ts"
import * as Zero from "../../model/schema/Zero.ts"
import * as Equality from "../../model/value/Equality.ts"
import * as Value from "../../model/value/Value.ts"
import * as Leaf from "./Leaf.ts"
import * as Omitted from "./Omitted.ts"
import * as Replies from "./Replies.ts"

export { distinct } from "./Leaf.ts"

/** A handler's result, in which what it left out is `missing`. */
export type Result = Value.Value<Value.Missing>

/** Which part of an object a result may change. With no option, all of it. */
export interface Side extends Replies.Interpretation {
  /** For the result of a gate's API: these fields alone. Which elements a collection has is for the stable API to say. */
  readonly only?: ReadonlySet<Field.Field> | undefined
  /** For the result of the stable API: everything but these. */
  readonly except?: ReadonlySet<Field.Field>
  /** Only unknowns are filled, and what is known stays. */
  readonly filling?: boolean
  /** With `only`, to take back what was not written: an element that the result lacks loses those fields. */
  readonly restoring?: boolean
  /** For a write that may have failed: a new object has only what the result shows, and no defaults. */
  readonly unconfirmed?: boolean
  /** For an import or a list, where no configuration has said which nested objects there are. */
  readonly discovering?: boolean
}

interface Walking extends Side {
  readonly text: Compare.Text
}

type Pair = Walk.Pair<never, Value.Missing, Walking>

/**
 * Whether an object holds only defaults, empty values and computed ones. Services return such objects for a block that
 * was never written. A block that declares no attributes is never hollow, since being there is all that it says. While
 * `discovering`, any value that an operator could have written counts.
 */
const isHollow = (shape: Field.ObjectShape, value: Value.Value, discovering = false): boolean =>
  shape.fields.size > 0 &&
  [...shape.fields].every(([name, field]) => {
    const member = Value.get(value, name)
    const inner = Field.isSingle(field.shape) ? Field.nested(field.shape) : undefined
    if ((discovering ? field.mode === "computed" : Field.isComputed(field)) || !Walk.isWritten(field, member))
      return true
    if (shape.exclusive) return false
    if (inner) return isHollow(inner, Walk.only(field.shape, member), discovering)
    return (
      Walk.isEmpty(field.shape, member) || (!discovering && Equality.equals(field.shape.type, member, field.fallback))
    )
  })

/** Such as a token, which only the write that makes it returns. */
export const isShownOnce = ({ mode, options }: Field.Field): boolean => mode === "computed" && options.unread === true

/** Whether a result has such a value, which proves that the service has stored the object around it. */
const showsOnce = (field: Field.Field, result: Result): boolean => {
  let found = false
  Walk.visit(field, result, ({ field, value }) => {
    found ||= isShownOnce(field) && value !== null && !Value.isMissing(value)
  })
  return found
}

/** Merges attribute by attribute. An object that is new starts from its defaults, and an unknown one from unknowns. */
const object = (
  pair: Pair,
  shape: Field.ObjectShape,
  base: Value.Value,
  result: Result,
  side: Walking
): Value.Value => {
  // One that comes back only to hold gated values claims no others.
  const before =
    base ?? (side.restoring || side.unconfirmed ? Field.blank(shape) : Defaults.assumed(shape, Field.blank(shape)))
  const value = Value.isEntries(before)
    ? before
    : new Map(Array.from(shape.fields.keys(), (name) => [name, Value.get(before, name)]))
  return pair.descend({ shape, value, other: result ?? Field.blank(shape), context: side })
}

/**
 * Whether an object that a result lacks is gone, and not just empty. It is gone in any of these cases:
 *
 * - It has lost a value, and either the result spells out the null or the object had a required value.
 * - It had an id, and either has lost a value or holds gated attributes.
 * - It holds gated attributes and has lost a stable value. The gate's read may then bring it back with its defaults, so
 *   this case is only for an object whose defaults are all empty, and cannot hide a value that was cleared.
 */
const isGone = (
  field: Field.Field,
  shape: Field.ObjectShape,
  before: Value.Value,
  unchanged: boolean,
  { except, leftOut, keeps, from }: Side
): boolean => {
  const isRequired = ([name, { mode, options }]: readonly [string, Field.Field]): boolean =>
    mode === "required" && !options.gate && !options.unread && !Zero.is(Value.get(before, name))
  if (from !== undefined && !unchanged && (!leftOut || [...shape.fields].some(isRequired))) return true
  if (!keeps) return false
  const isGated = except !== undefined && Field.holds(field, except)
  const hasId = [...shape.fields].some(
    ([name, { mode, options }]) =>
      mode === "computed" && !options.gate && !options.unread && Value.get(before, name) !== null
  )
  if (hasId) return isGated || !unchanged
  return (
    isGated &&
    !unchanged &&
    Field.declarations(shape).every(([, { options, fallback }]) => options.gate || Zero.is(fallback))
  )
}

/** A nested object that is there at most once. The result decides whether it is, unless the difference is hollow. */
const single = (
  pair: Pair,
  field: Field.Field,
  shape: Field.ObjectShape,
  result: Result,
  side: Walking
): Value.Value => {
  const base = pair.value
  const wrap = (inner: Value.Value): Value.Value => (field.shape.kind === "one" ? [inner] : inner)
  const [before, after] = [Walk.only(field.shape, base), Walk.only(field.shape, result)]
  if (after === null && !Value.isEntries(before)) return before === null || side.only ? base : Field.absent(field)
  if (before === null && side.filling) return base
  const inner = object(pair, shape, before, after, side)
  // Of several shapes, the one that is there says so by being there, however little it holds.
  const isChoice = pair.parent !== undefined && Field.nested(pair.parent.shape)?.exclusive === true
  if (isChoice && !side.only && !side.filling) return after === null ? null : inner
  if (before === null) {
    const certain = field.mode === "required" || Boolean(field.options.minItems) || Field.isComputed(field)
    const isThere = (side.reading && certain) || (side.unconfirmed && showsOnce(field, result))
    return isThere || !isHollow(shape, inner, side.discovering) ? wrap(inner) : base
  }
  if (after !== null || side.only || side.filling || field.mode === "group") return wrap(inner)
  // The result has no such object. It stays all the same if it held only what a service leaves out, such as defaults.
  const unchanged =
    shape.fields.size > 0 && Equality.equals(shape.type, Value.openAsNull(inner), Value.openAsNull(before))
  return isGone(field, shape, before, unchanged, side) || (!unchanged && isHollow(shape, inner))
    ? Field.absent(field)
    : wrap(inner)
}

/**
 * Which element of `bases` each of `results` stands for. Undefined where the keys of a map say so. Elements are compared
 * by all that the result speaks for, and then without what the service may have changed.
 */
const counterparts = (field: Field.Field, bases: Value.Value, results: Result, side: Walking) => {
  if (!Value.isArray(bases) || !Value.isArray(results)) return undefined
  const foreign = (member: Field.Field): boolean => side.except?.has(member) === true || member.options.unread === true
  // A gate's API may not show the properties of another gate, or may show them before they are written.
  const unstable = (member: Field.Field): boolean =>
    foreign(member) || member.mode === "computed" || member.options.gate !== undefined
  const [ours, theirs] = Omitted.alike(field, bases, results, side.zeroIsNull !== undefined)
  const pairs = Pairing.pair(field, ours as typeof bases, theirs as typeof results, {
    comparisons: [foreign, unstable, (member) => unstable(member) || Field.isComputed(member)],
    text: side.text,
    echoed: !(side.reading || side.filling || side.restoring)
  })
  return Pairing.positions(pairs)
}

/**
 * Elements in the order of their counterparts, with new ones last. For a set, that lines up the changes that a gate's
 * handler gets with the state beside them. For a list with a key, it makes the service's order no drift.
 */
const inOrder = <A>(elements: ReadonlyArray<A>, found: Walk.Counterparts | undefined): ReadonlyArray<A> => {
  const old = new Set([...(found ?? [])].sort(([a], [b]) => a - b).map(([, at]) => at))
  return [...new Set([...old, ...elements.keys()])].map((at) => elements[at] as A)
}

/** Whether a collection keeps the elements that it has, so that the result can only change what is inside them. */
const keepsElements = (base: Value.Value, side: Side): boolean =>
  side.only !== undefined || (side.filling === true && !Value.isUnknown(base))

/** A list, set or map of nested objects. It gets the result's elements, each merged over its counterpart. */
const many = (pair: Pair, field: Field.Field, shape: Field.ObjectShape, result: Result, side: Walking): Value.Value => {
  const base = pair.value
  const found = counterparts(field, base, result, side)
  if (keepsElements(base, side)) return pair.descend({ other: result, context: side, counterparts: found })
  const exact = Value.isUnknown(base) || (side.reading && base === null && Field.isComputed(field))
  if (Value.size(result) === 0 && Value.size(base) === 0 && !exact) return base
  // Each element of the result gives way to its counterpart, so nothing that is missing is left.
  const owners = found && new Map(Array.from(found, ([owner, at]) => [at, owner]))
  const aligned = Value.mapMembers(result, (_, key) =>
    Value.get(base, owners ? (owners.get(Number(key)) ?? -1) : key)
  ) as Value.Value
  const merged = pair.descend({ value: aligned, other: result, context: side })
  if (!Value.isArray(merged)) return merged
  if (field.shape.kind === "set") return Equality.distinct(shape.type, inOrder(merged, found))
  return field.options.key ? inOrder(merged, found) : merged
}

const attribute = (pair: Pair, field: Field.Field): Value.Value => {
  const { value: base, context: outer } = pair
  if (field.options.writeOnly) return null
  const { result, ...interpretation } = Replies.hear(field, base, pair.other, outer)
  if (Value.isMissing(result) || outer.except?.has(field) || (outer.only && !Field.holds(field, outer.only)))
    return base
  const side = {
    ...outer,
    ...interpretation,
    only: outer.only?.has(field) ? undefined : outer.only,
    text: Compare.of(field, outer.text)
  }
  const shape = Field.nested(field.shape)
  if (shape === undefined) {
    const reorders = field.options.key && Value.isArray(result)
    return Leaf.merge(field, base, reorders ? inOrder(result, counterparts(field, base, result, side)) : result, side)
  }
  const given = result ?? (field.fallback === null ? null : Defaults.assumed(field.shape, field.fallback))
  return (Field.isSingle(field.shape) ? single : many)(pair, field, shape, given, side)
}

const rule = (pair: Pair): Value.Value => {
  const { shape, field, parent, value: base, other: result, context: side } = pair
  if (field) return attribute(pair, field)
  // What is no attribute is the whole object, or an element of a collection of objects.
  const kept = parent !== undefined && keepsElements(parent.value, side)
  if (kept && (base === null || (result === null && !side.restoring))) return base
  return parent && !kept && result === null ? null : object(pair, shape as Field.ObjectShape, base, result, side)
}

/** `base` with `result` laid over it. An unknown that the result says nothing about stays unknown. */
export const merge = (shape: Field.ObjectShape, base: Value.Value, result: Result, side: Side): Value.Value =>
  Walk.beside({ shape, value: base, other: result, context: { ...side, text: Compare.exactly } }, rule)
