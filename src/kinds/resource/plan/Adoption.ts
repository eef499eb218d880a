/**
 * Finds the changes of a `replace` attribute that are only changes of what state knows, and so must replace nothing:
 *
 * - From null, where no read could have told the value (`unread`) and the object was not created here.
 * - By keys that `ignoreExtraKeys` kept out of the state of such an object.
 * - From null or its default, where no read has shown the attribute since the object was imported.
 * - Between null and `false`, `0` or `""`, which a read that leaves the key out does not tell apart.
 *
 * Such a value is adopted: it is planned and stored, and if nothing but a create can set it, no handler hears of it.
 */

import * as Compare from "../../../model/schema/Compare.ts"
import * as Field from "../../../model/schema/Field.ts"
import * as Matching from "../../../model/schema/Matching.ts"
import * as Walk from "../../../model/schema/Walk.ts"
import * as Zero from "../../../model/schema/Zero.ts"
import * as Draft from "../../../model/value/Draft.ts"
import * as Equality from "../../../model/value/Equality.ts"
import type { Path } from "../../../model/value/Path.ts"
import * as Value from "../../../model/value/Value.ts"
import type { Call } from "../../runtime/Call.ts"
import type { OfObject, Origin } from "../../state/Private.ts"
import * as Replies from "../../state/Replies.ts"
import * as PriorValues from "./PriorValues.ts"

/** What the state of one object cannot say. */
export interface Doubts {
  readonly shape: Field.ObjectShape
  /** A null may stand for a value that was never read. */
  readonly unread: boolean
  /** The attributes that every read since the import has left out. */
  readonly unshown: ReadonlySet<Field.Field>
  /** Whether a value for such an attribute is adopted. */
  takes(field: Field.Field): boolean
}

/** A map that ignores all extra keys is empty after an import too, since no key is configured yet. */
const isUnseen = ({ options }: Field.Field): boolean => options.unread === true || options.ignoreExtraKeys === true

const hasUnseen = Field.anywhere(({ options }) => options.unread || options.ignoreExtraKeys)
const hasReplace = Field.anywhere(({ options }) => options.replace)

/** What to record of a new object. Only its creator knows that a null there means "not set". */
export const created = ({ definition }: Call): Origin | undefined =>
  hasUnseen(definition.own.shape) ? "created" : undefined

export const doubts = ({ definition }: Call, { origin, unshown = [] }: OfObject): Doubts => {
  const { shape } = definition.own
  const fields = unshown.length === 0 ? [] : Field.descendants(shape).filter(([name]) => unshown.includes(name))
  return {
    shape,
    unread: origin !== "created" && hasUnseen(shape),
    unshown: new Set(fields.map(([, field]) => field)),
    takes: () => true
  }
}

interface Within {
  readonly doubts: Doubts
  /** Whether a `replace` function counts, or only `replace: true`. */
  readonly functionsToo: boolean
  /** Whether this field, or one around it, has such a `replace`. */
  readonly replacing: boolean
  readonly text: Compare.Text
}

const enter = (field: Field.Field, outer: Within): Within => {
  const { replace } = field.options
  const replacing = outer.replacing || (outer.functionsToo ? Boolean(replace) : replace === true)
  return { ...outer, replacing, text: Compare.of(field, outer.text) }
}

/** Whether a read of an object that has `after` would have left `before` in state, by ignoring the other keys. */
const addsIgnoredKeys = (field: Field.Field, before: Draft.Draft, after: Draft.Draft, { text }: Within): boolean => {
  if (!field.options.ignoreExtraKeys || !Value.isKnown(after)) return false
  const { result } = Replies.hear(field, Value.openAsNull(before), Value.openAsNull(after), { from: "read" })
  return Matching.fits(field.shape, before, result, text)
}

const isAdopted = (field: Field.Field, before: Draft.Draft, after: Draft.Draft, within: Within): boolean => {
  const { shape } = field
  const { doubts, replacing } = within
  if (Value.isSlot(after) || before === after) return false
  const unset = before === null || (Field.isBlock(field) && Value.size(before) === 0)
  const isOpen = doubts.unshown.has(field)
    ? unset || Equality.equals(shape.type, before, field.fallback)
    : doubts.unread && ((unset && isUnseen(field)) || addsIgnoredKeys(field, before, after, within))
  if (replacing && isOpen && !Equality.equals(shape.type, before, after)) {
    if (doubts.takes(field)) return true
    // No read shows it, so its absence does not mean zero.
    if (field.options.unread) return false
  }
  const object = Field.nested(shape)
  if (object === undefined) {
    if (!replacing || !Value.isKnown(after)) return false
    return Equality.equals(shape.type, Zero.asNull(shape, before), Zero.asNull(shape, after))
  }
  const inner = Walk.only(shape, after)
  if (!unset || !Field.isSingle(shape) || !Value.isEntries(inner)) return false
  // A service does not show an object in which it has nothing to show.
  const members = Array.from(object.fields, ([name, member]) => {
    const value = Value.get(inner, name)
    const silent =
      Value.isSlot(value) ||
      member.mode === "computed" ||
      Equality.equals(member.shape.type, value, member.fallback ?? Field.absent(member))
    return { silent, adopted: isAdopted(member, Field.absent(member), value, enter(member, within)) }
  })
  return members.some(({ adopted }) => adopted) && members.every(({ adopted, silent }) => adopted || silent)
}

type Pair = Walk.Pair<Value.Slot, Value.Slot, Within>

/**
 * Rebuilds one of the two sides beside the other. `instead` gives the value for a field, or undefined to look inside.
 * An element without a counterpart stays as it is: to add or remove one is a real change.
 */
const rebuild = (
  side: "planned" | "prior",
  { planned, prior }: { readonly planned: Draft.Draft; readonly prior: Value.Value },
  start: Pick<Within, "doubts" | "functionsToo">,
  instead: (pair: Pair, field: Field.Field, within: Within) => Draft.Draft | undefined
): Draft.Draft => {
  const { shape } = start.doubts
  const [value, other] = side === "planned" ? [planned, prior] : [prior, planned]
  if (prior === null || !hasReplace(shape)) return value
  const context = { ...start, replacing: false, text: Compare.exactly }
  return Walk.beside({ shape, value, other, context }, (pair: Pair) => {
    const { field, parent } = pair
    if (field === undefined) return pair.other === null && parent?.shape.kind !== "one" ? pair.value : pair.descend()
    const within = enter(field, pair.context)
    const chosen = instead(pair, field, within)
    if (chosen !== undefined) return chosen
    const element = Field.nested(field.shape)
    if (element === undefined || !(within.replacing || hasReplace(element))) return pair.value
    const [after, before] = side === "planned" ? [pair.value, pair.other] : [pair.other, pair.value]
    if (Field.isSingle(field.shape) || !Value.isArray(after) || !Value.isArray(before))
      return pair.descend({ context: within })
    const plain = (one: Draft.Draft) => Zero.asNull(element, one)
    const pairs = PriorValues.counterparts(
      field,
      after.map(plain),
      before.map(plain).map(Draft.slotsAsNull),
      within.text
    )
    const counterparts = new Map(Array.from(pairs, ([at, { at: was }]) => (side === "planned" ? [at, was] : [was, at])))
    return pair.descend({ context: within, counterparts })
  })
}

/** A default is only a guess at what an object was created with, so null stays until a value is configured. */
export const withoutGuesses = (
  doubts: Doubts,
  planned: Draft.Draft,
  prior: Value.Value,
  config: Value.Value
): Draft.Draft =>
  doubts.unread
    ? rebuild(
        "planned",
        { planned, prior },
        { doubts, functionsToo: false },
        (pair, { options, fallback }, { replacing }) => {
          const guessed = replacing && options.unread && fallback !== null && !options.inherit && pair.other === null
          return guessed && Walk.at(config, Walk.pathOf(pair)) === null ? null : undefined
        }
      )
    : planned

/**
 * The plan as if nothing were adopted, to compare with the prior state. A value with a `replace` function can be
 * updated, so it counts as adopted when the question is what is `replaced`, and as a change when it is what is `sent`.
 */
export const without = (
  doubts: Doubts,
  planned: Draft.Draft,
  prior: Value.Value,
  question: "sent" | "replaced"
): Draft.Draft =>
  rebuild(
    "planned",
    { planned, prior },
    { doubts, functionsToo: question === "replaced" },
    ({ value, other }, field, within) => (isAdopted(field, other, value, within) ? other : undefined)
  )

/**
 * The places where a value would be adopted with nothing to show that the object has it. Two cases need no proof: a
 * required attribute, which the create must have set, and an unread one straight after an import (`fresh`), when the
 * configuration is taken to describe the object.
 */
export const unproven = (
  doubts: Doubts,
  planned: Draft.Draft,
  prior: Value.Value,
  fresh: boolean
): ReadonlyArray<Path> => {
  const found: Array<Path> = []
  if (!doubts.unread && doubts.unshown.size === 0) return found
  // A number or a boolean that is left out may be zero.
  const takes = (field: Field.Field): boolean =>
    doubts.unshown.has(field)
      ? field.mode === "required" && field.shape.kind === "string"
      : fresh || field.mode === "required"
  rebuild("planned", { planned, prior }, { doubts, functionsToo: false }, (pair, field, within) => {
    if (!isAdopted(field, pair.other, pair.value, within)) return undefined
    if (
      !Draft.hasUnknown(pair.value) &&
      !isAdopted(field, pair.other, pair.value, { ...within, doubts: { ...doubts, takes } })
    )
      found.push(Walk.pathOf(pair))
    return pair.value
  })
  return found
}

/** The prior state with the adopted values, so that an apply finds no change in them. */
export const into = (doubts: Doubts, planned: Value.Value, prior: Value.Value): Value.Value =>
  Value.openAsNull(
    rebuild("prior", { planned, prior }, { doubts, functionsToo: false }, ({ value, other }, field, within) =>
      isAdopted(field, value, other, within) ? other : undefined
    )
  )

/** Whether a read can check what was adopted, as it can a key that is no longer ignored. */
export const isCheckable = (shape: Field.ObjectShape, prior: Value.Value, adopted: Value.Value): boolean =>
  Replies.ignoresKeys(shape) && !Equality.equals(shape.type, prior, adopted)
