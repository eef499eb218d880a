/**
 * Decides whether a change replaces the object. The prior state and a draft of the plan come in, and the paths come out
 * at which an attribute with the `replace` option changes, or may change because it is unknown.
 *
 * This does not use `Walk.beside`, because it also looks at the elements that are gone. Elements are compared by key
 * where there is one, and otherwise by position; inside a set without a key, all the values that an attribute had are
 * compared with all that it will have.
 */

import { couldBecome } from "../../../model/contract/ResultCheck.ts"
import * as Compare from "../../../model/schema/Compare.ts"
import * as Field from "../../../model/schema/Field.ts"
import * as Matching from "../../../model/schema/Matching.ts"
import * as Plain from "../../../model/schema/Plain.ts"
import * as SemanticEquality from "../../../model/schema/SemanticEquality.ts"
import * as Walk from "../../../model/schema/Walk.ts"
import * as Sync from "../../../model/task/Sync.ts"
import * as Draft from "../../../model/value/Draft.ts"
import * as Equality from "../../../model/value/Equality.ts"
import * as Path from "../../../model/value/Path.ts"
import * as Value from "../../../model/value/Value.ts"
import * as PriorValues from "./PriorValues.ts"

type Values = ReadonlyArray<Value.Value>
type Drafts = ReadonlyArray<Draft.Draft>

/** The values of one field at one place. Inside a set, that is one for each element, and the path is the set's. */
interface Place {
  readonly path: Path.Path
  readonly inSet: boolean
  readonly before: Values
  readonly after: Drafts
}

const keyOf = (field: Field.Field, value: Value.Value): string =>
  Field.nested(field.shape) && Value.size(value) > 0
    ? Equality.key(field.shape.type, value)
    : SemanticEquality.key(field.shape, value, Compare.of(field, Compare.exactly))

/** `values` less one for each equal value in `others`, and less the empty ones. */
const without = (field: Field.Field, values: Values, others: Values): Values => {
  const counts = new Map<string, number>()
  for (const key of others.map((other) => keyOf(field, other))) counts.set(key, (counts.get(key) ?? 0) + 1)
  return values.filter((value) => {
    const key = keyOf(field, value)
    const left = counts.get(key) ?? 0
    counts.set(key, left - 1)
    return key !== "" && left <= 0
  })
}

/**
 * The values that a place loses and gains. A value with slots is no change if it could still become a prior one.
 * Undefined if the operator wrote an unknown, so that nobody can tell yet.
 */
const difference = (field: Field.Field, { before, after }: Place): { removed: Values; added: Values } | undefined => {
  if (after.some(Draft.hasUnknown)) return undefined
  const known = after.filter(Value.isKnown).map(Draft.slotsAsNull)
  const open = after.filter((value) => !Value.isSlot(value) && !Value.isKnown(value))
  const left = without(field, before, known)
  const same = new Map(
    [...Matching.pair(field.shape, open, left, Compare.exactly)].filter(([at, owner]) =>
      couldBecome(field.shape.type, Draft.slotsAsUnknown(open[owner] ?? null), left[at] ?? null)
    )
  )
  const owners = new Set(same.values())
  return {
    removed: left.filter((_, at) => !same.has(at)),
    added: [...without(field, known, before), ...open.filter((_, at) => !owners.has(at)).map(Draft.slotsAsNull)]
  }
}

/**
 * Whether the place changes only by values giving way to slots, as when an optional and computed attribute leaves the
 * configuration. The operator has then asked for no change.
 */
const leftToService = (field: Field.Field, place: Place): boolean =>
  place.after.includes(Value.slot) &&
  place.before.length <= place.after.length &&
  difference(field, place)?.added.length === 0

const replaces = (field: Field.Field, place: Place): boolean => {
  const changed = difference(field, place)
  // An update may not turn into a replacement during apply, so what is unknown counts as a change.
  if (changed === undefined) return true
  const { removed, added } = changed
  const { replace } = field.options
  if (typeof replace !== "function") return removed.length + added.length > 0
  const plain = (value: Value.Value | undefined) => Plain.toPlain(field.shape, value ?? null, { reveal: true }) as never
  const longer = removed.length > added.length ? removed : added
  return longer.some((_, index) =>
    Sync.result("A replace function", replace(plain(removed[index]), plain(added[index])))
  )
}

const fieldsOf = ({ shape }: Field.Field) => [...(Field.nested(shape)?.fields ?? [])]

/** Nothing inside a computed attribute is the operator's doing. */
const canReplace = (field: Field.Field): boolean =>
  Boolean(field.options.replace) ||
  (field.mode !== "computed" && fieldsOf(field).some(([, inner]) => canReplace(inner)))

const member = (place: Place, key: string | number, step: Path.Step): Place => {
  const at = <L extends Value.Marker>(values: ReadonlyArray<Value.Value<L>>) =>
    values.filter((one) => Value.size(one) > 0).map((one) => Value.get(one, key))
  const path = place.inSet ? place.path : [...place.path, step]
  return { path, inSet: place.inSet, before: at(place.before), after: at(place.after) }
}

/** The places of the objects that a nested field holds. */
const objects = (field: Field.Field, place: Place): ReadonlyArray<Place> => {
  const { shape } = field
  if (shape.kind === "object") return [place]
  const members = <L extends Value.Marker>(values: ReadonlyArray<Value.Value<L>>) =>
    values.flatMap((value) => [...Value.members(value)])
  const all = <L extends Value.Marker>(values: ReadonlyArray<Value.Value<L>>) =>
    members(values).map(([, element]) => element)
  // The CLI drops a path whose value does not change, as that of a moved element may not, so the path is the collection's.
  const pooled = (before: Values, after: Drafts): Place => ({ path: place.path, inSet: true, before, after })
  if (field.options.key && place.before.length <= 1 && place.after.length <= 1) {
    const [before, after] = [all(place.before), all(place.after)]
    const pairs = PriorValues.counterparts(field, after, before, Compare.of(field, Compare.exactly))
    const kept = new Set(Array.from(pairs.values(), ({ at }) => at))
    return [
      ...after.map((element, at) => pooled(pairs.has(at) ? [before[pairs.get(at)?.at ?? -1] ?? null] : [], [element])),
      ...before.flatMap((element, at) => (kept.has(at) ? [] : [pooled([element], [])]))
    ]
  }
  if (shape.kind === "set" || place.inSet) return [pooled(all(place.before), all(place.after))]
  const keys = new Set(members([...place.before, ...place.after]).map(([key]) => key))
  return Array.from(keys, (key) => member(place, key, Walk.step(shape, key)))
}

/** Whether an unknown hides what is inside, so that any of it may change. */
const isHidden = ({ after }: Place): boolean => after.some(Value.isUnknown)

const found = (field: Field.Field, place: Place): ReadonlyArray<Path.Path> => {
  if (leftToService(field, place)) return []
  const own = field.options.replace && replaces(field, place) ? [place.path] : []
  const inside = field.mode === "computed" ? [] : fieldsOf(field).filter(([, inner]) => canReplace(inner))
  if (inside.length === 0) return own
  if (isHidden(place)) return [place.path]
  const deeper = objects(field, place).flatMap((object) =>
    isHidden(object) ? [object.path] : inside.flatMap(([name, inner]) => found(inner, member(object, name, name)))
  )
  return [...own, ...deeper]
}

/** The paths that force a replacement, each once. None means an update in place. */
export const paths = (root: Field.Field, prior: Value.Value, planned: Draft.Draft): ReadonlyArray<Path.Path> => {
  const all = found(root, { path: [], inSet: false, before: [prior], after: [planned] })
  return [...new Map(all.map((path) => [Path.format(path), path])).values()]
}
