/**
 * What a service's reply says about one attribute or block, before `Merge.ts` lays it over the value so far. A reply is
 * not always to be taken at its word: it masks a password (`unread`), has keys of its own in a map (`ignoreExtraKeys`),
 * shows a default that nobody sent (`implied`), and says by silence that something is empty.
 */
import * as Predicate from "effect/Predicate"
import * as Defaults from "../../model/schema/Defaults.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Plain from "../../model/schema/Plain.ts"
import * as Walk from "../../model/schema/Walk.ts"
import * as Zero from "../../model/schema/Zero.ts"
import * as Equality from "../../model/value/Equality.ts"
import * as Num from "../../model/value/Num.ts"
import * as Value from "../../model/value/Value.ts"

type Result = Value.Value<Value.Missing>

/** How a result is to be understood. With no option, it is the library's own value and means what it says. */
export interface Interpretation {
  /** The kind of handler that returned it. */
  readonly from?: "read" | "write" | "import" | undefined
  /** No plan binds the result, so a computed attribute may go from null to empty. */
  readonly reading?: boolean
  /** If given, a key that the result leaves out counts as empty. Where this returns true, its value so far stays. */
  readonly keeps?: ((field: Field.Field, base: Value.Value, inLeftOut: boolean) => boolean) | undefined
  /**
   * Where null and a zero count as the same value. With `in the result`, a null in the result matches a zero so far,
   * unless a read returned that null explicitly. With `and back`, a zero in the result also matches a null so far. With
   * `always`, both hold, even for an explicit null.
   */
  readonly zeroIsNull?: "in the result" | "and back" | "always" | undefined
  /** Inside an object that was left out, whose members the merge hands down as nulls. */
  readonly leftOut?: boolean
}

export interface Heard extends Interpretation {
  /** `missing` where the value so far is to stay. */
  readonly result: Result
}

/**
 * The service shows an unread value only in its reply to the write that makes it, for which the plan has an unknown. An
 * update's checkpoint is laid over prior values and not over the plan, so there `volatile` marks such a value.
 */
const unread = (
  { options }: Field.Field,
  base: Value.Value,
  result: Result,
  { from, reading }: Interpretation
): Result => (from === "write" && (Value.isUnknown(base) || (reading && options.volatile)) ? result : Value.missing)

/** What stands for a key that a read left out. */
const emptied = (field: Field.Field, base: Value.Value): Result => {
  const nested = Field.nested(field.shape) !== undefined
  if (!nested && base !== null && Zero.is(base)) return Value.missing
  return field.mode === "required" || field.fallback !== null ? Zero.of(field.shape) : Field.absent(field)
}

/** Whether the service chooses the whole value, so that there are no keys of the operator's to go by. */
const isOpen = (field: Field.Field, base: Value.Value): boolean =>
  Value.isUnknown(base) || (base === null && Field.isComputed(field) && !field.options.inherit)

const withoutExtraKeys = (field: Field.Field, result: Result, isOurs: (key: string) => boolean): Result => {
  const { ignoreExtraKeys: ignores } = field.options
  if (!ignores || !Value.isEntries(result)) return result
  return new Map([...result].filter(([key]) => isOurs(key) || (ignores !== true && !ignores(key))))
}

/** A dynamic value without the keys that the service has added to its objects, at any depth. */
const withoutAdditions = (ignores: true | ((key: string) => boolean), base: unknown, result: unknown): unknown => {
  if (Array.isArray(result))
    return result.map((one, at) =>
      Array.isArray(base) && at < base.length ? withoutAdditions(ignores, base[at], one) : one
    )
  if (!Predicate.isObject(result) || Num.is(result) || !Predicate.isObject(base)) return result
  return Object.fromEntries(
    Object.entries(result).flatMap(([key, one]) => {
      if (Object.hasOwn(base, key)) return [[key, withoutAdditions(ignores, base[key], one)]]
      return ignores === true || ignores(key) ? [] : [[key, one]]
    })
  )
}

const isImplied = ({ shape, options: { implied } }: Field.Field, result: Result): boolean =>
  implied !== undefined &&
  Value.isKnown(result) &&
  Equality.equals(shape.type, result, Plain.fromPlain(shape, implied, { problems: [] }))

/** The result for `field` as it is to be merged, and the options that change for the values inside it. */
export const hear = (field: Field.Field, base: Value.Value, given: Result, interpretation: Interpretation): Heard => {
  const { options } = field
  if (interpretation.from === undefined) return { result: given }
  // What is shown once is taken whole, whatever the attributes inside it say.
  if (options.unread) return { result: unread(field, base, given, interpretation), from: undefined }
  const { keeps } = interpretation
  if (keeps && (Value.isMissing(given) || interpretation.leftOut)) {
    if (!keeps(field, base, interpretation.leftOut === true))
      return Field.hasFeatureDefault(field)
        ? { result: Defaults.assumed(field.shape, field.fallback), from: undefined }
        : { result: emptied(field, base), leftOut: true }
    // Null means the default, which an object from before the attribute existed has.
    return { result: base === null && field.fallback !== null ? null : Value.missing }
  }
  if (base === null && isImplied(field, given)) return { result: null }
  if (!options.ignoreExtraKeys) return { result: given }
  const all = options.ignoreExtraKeys === true && isOpen(field, base)
  if (given instanceof Value.Dynamic) {
    if (isOpen(field, base) || given.value === null) return { result: given }
    const left = Plain.infer(withoutAdditions(options.ignoreExtraKeys, Plain.untyped(base) ?? {}, Plain.untyped(given)))
    return { result: base === null && Zero.is(left ?? null) ? null : (left ?? given) }
  }
  const isOurs = (key: string): boolean => all || (Value.isEntries(base) && base.has(key))
  return { result: withoutExtraKeys(field, given, isOurs) }
}

export const ignoresKeys: (shape: Field.Shape) => boolean = Field.anywhere(({ options }) => options.ignoreExtraKeys)

/**
 * The result without the extra keys that no element has in `base`. `hear` would drop them too, but only after elements
 * are paired, and with them an element would not be recognised.
 */
export const withKnownKeys = (shape: Field.Shape, base: Value.Value, result: Result): Result => {
  if (!ignoresKeys(shape)) return result
  const keys = new Map<Field.Field, Set<string | number>>()
  Walk.walk(shape, base, (value, { field }) => {
    if (!field?.options.ignoreExtraKeys || isOpen(field, value)) return
    const known = keys.get(field) ?? new Set()
    for (const [key] of Value.members(value)) known.add(key)
    keys.set(field, known)
  })
  return Walk.mapFields<Value.Missing>(shape, result, (field, value) => {
    const known = Field.isComputed(field) && !field.options.inherit ? undefined : keys.get(field)
    return known ? withoutExtraKeys(field, value, (key) => known.has(key)) : value
  })
}
