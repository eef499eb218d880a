/** Which attributes of a declaration are behind a gate, and where a configuration or a state uses one. */

import * as Compare from "../model/schema/Compare.ts"
import * as Defaults from "../model/schema/Defaults.ts"
import * as Field from "../model/schema/Field.ts"
import type { Gate } from "../model/schema/References.ts"
import * as Secrets from "../model/schema/Secrets.ts"
import * as Walk from "../model/schema/Walk.ts"
import * as Equality from "../model/value/Equality.ts"
import type { Path } from "../model/value/Path.ts"
import * as Value from "../model/value/Value.ts"

export type Fields = ReadonlySet<Field.Field>

/** One place where a value needs a gate. */
export interface Use {
  readonly gate: Gate
  readonly field: Field.Field
  readonly path: Path
  readonly secret: boolean
  /** The gated values that are there, if only values are gated. */
  readonly values: ReadonlyArray<string>
  /** False while an unknown decides whether the gate is needed at all. */
  readonly certain: boolean
}

/** The uses in a configuration, where `false` and an unknown count and a default does not. A `feature` has no API. */
export const uses = (root: Field.Field, config: Value.Value, sort: "gate" | "feature" = "gate"): ReadonlyArray<Use> => {
  const found: Array<Use> = []
  if (config === null || root[`${sort}s`].length === 0) return found
  Walk.visit(root, config, ({ field, value, path, hidden, secret }) => {
    const { [sort]: gate, gatedValues } = field.options
    if (gate === undefined || field === root) return field[`${sort}s`].length > 0
    if (field.mode === "computed" || !Walk.isWritten(field, value)) return false
    const text = Compare.of(field, Compare.exactly)
    const present = new Set(gatedValues ? Secrets.textsIn(value).map(text) : [])
    const values = gatedValues?.filter((gated) => present.has(text(gated))) ?? []
    const certain = gatedValues ? values.length > 0 : !hidden
    if (certain || !Value.isKnown(value)) found.push({ gate, field, path, secret, values, certain })
    return false
  })
  return found
}

/** The uses in a state, where a value that equals its default cannot be told from one that nobody wrote. */
export const usesInState = (
  root: Field.Field,
  state: Value.Value,
  sort: "gate" | "feature" = "gate"
): ReadonlyArray<Use> =>
  uses(root, state, sort).filter(({ field: { shape, fallback }, path }) => {
    const usual = Value.openAsNull(Defaults.fill(shape, fallback, () => null))
    return !Equality.equals(shape.type, Walk.at(state, path), usual)
  })

export const fieldsOf = (found: ReadonlyArray<Pick<Use, "gate" | "field">>, gate?: Gate): Fields =>
  new Set(found.filter((use) => gate === undefined || use.gate === gate).map(({ field }) => field))

const gated = new WeakMap<Field.Field, ReadonlyArray<Field.Field>>()

/** Every field that has a gate. */
export const all = (root: Field.Field): ReadonlyArray<Field.Field> => {
  const found =
    gated.get(root) ??
    (root.gates.length === 0 ? [] : Field.descendants(root.shape)).flatMap(([, field]) =>
      field.options.gate ? [field] : []
    )
  gated.set(root, found)
  return found
}

/** The gates that guard something an operator can set. */
export const writable = (root: Field.Field): ReadonlyArray<Gate> =>
  root.gates.filter((gate) => all(root).some(({ mode, options }) => options.gate === gate && mode !== "computed"))

/** Whether a field is `unread`, or has such a one inside it, so that no read can show all of it. */
export const isUnread = (field: Field.Field): boolean =>
  field.options.unread === true ||
  Field.declarations(field.shape).some(([, { options, mode }]) => options.unread && mode !== "computed")

/** What the stable API is neither told nor asked: gated properties, and those that now have a gated value. */
export const withheld = (root: Field.Field, found: ReadonlyArray<Pick<Use, "gate" | "field">>): Fields =>
  new Set([...all(root).filter(({ options }) => !options.gatedValues), ...fieldsOf(found)])

/** The attributes that have a feature's default, and that none of these uses has set. */
export const atFeatureDefault = (root: Field.Field, found: ReadonlyArray<Use>): ReadonlyArray<Field.Field> => {
  const used = fieldsOf(found)
  return (root.features.length === 0 ? [] : Field.descendants(root.shape)).flatMap(([, field]) =>
    Field.hasFeatureDefault(field) && !used.has(field) ? [field] : []
  )
}

/** The attributes that the gate's API fills in. */
export const computed = (root: Field.Field, gate: Gate): ReadonlyArray<Field.Field> =>
  all(root).filter((field) => field.options.gate === gate && Field.isComputed(field) && !field.options.gatedValues)

/** A field's value without the `ignored` ones. A block that is there only to hold a gated property does not count. */
export const without = (
  field: Field.Field,
  value: Value.Value,
  ignored: (field: Field.Field) => boolean
): Value.Value => {
  const kept = (one: Field.Field, inner: Value.Value): Value.Value => {
    const hollow =
      one.gates.length > 0 && Field.isSingle(one.shape) && !one.options.gate && Walk.isEmpty(one.shape, inner)
    return ignored(one) || hollow ? Field.absent(one) : inner
  }
  return kept(field, Walk.mapFields(field.shape, value, kept))
}

/** The outermost fields that are still unknown, and the `withheld` ones that hold an unknown. */
export const unknown = (root: Field.Field, value: Value.Value, withheld: Fields): ReadonlyArray<Field.Field> => {
  const found = new Set<Field.Field>()
  Walk.visit(root, value, ({ field, value }) => {
    const whole = withheld.has(field) || Value.isUnknown(value)
    if (whole && !Value.isKnown(value)) found.add(field)
    return !whole
  })
  return [...found]
}
