/**
 * What a result shows of a write. The object as it should now be and a handler's result come in, and each value that the
 * service does not show as written comes out. Nothing here sends a request.
 */
import * as Changes from "../../../gates/Changes.ts"
import { checkKept, isAddition } from "../../../model/contract/ResultCheck.ts"
import { complete, type Found, type Violation } from "../../../model/contract/Violation.ts"
import * as Field from "../../../model/schema/Field.ts"
import * as Walk from "../../../model/schema/Walk.ts"
import * as Zero from "../../../model/schema/Zero.ts"
import * as Equality from "../../../model/value/Equality.ts"
import * as Value from "../../../model/value/Value.ts"
import type { Call } from "../../runtime/Call.ts"
import * as HandlerResult from "../../runtime/HandlerResult.ts"
import type * as Merge from "../../state/Merge.ts"
import * as Recognition from "../Recognition.ts"
import type { ApplyRequest } from "../ResourceRequests.ts"
import * as Silence from "../Silence.ts"

/** The part of an object that one API speaks for. */
export type Part = Pick<Merge.Side, "only" | "except">

export interface Finding {
  /** The object as the result has it. */
  readonly seen: Value.Value
  readonly differences: ReadonlyArray<Violation>
}

export interface Evidence {
  /** `base` with the result laid over this part of it. What the result leaves out is empty. */
  seen(origin: HandlerResult.Origin, base: Value.Value, result: unknown, part: Part): Value.Value
  compare(origin: HandlerResult.Origin, expected: Value.Value, result: unknown, part: Part): Finding
  /** Whether a write's own result has the object, as it was written. One that has only an id or an ETag has not. */
  confirms(origin: HandlerResult.Origin, expected: Value.Value, result: unknown, part: Part): boolean
  /** Those of the attributes with these names that a result shows as they were before the update. */
  unchanged(object: Value.Value, names: ReadonlyArray<string>): ReadonlyArray<string>
}

/** The fields that differ between the objects, in any element. Each is `set` if `after` has a value for it anywhere. */
const changedFields = (
  own: Field.Root,
  before: Value.Value,
  after: Value.Value
): ReadonlyMap<Field.Field, "set" | "unset"> => {
  const [was, is] = [before, after].map((object) => {
    const found = new Map<Field.Field, string>()
    Walk.visit(own, Value.openAsNull(object), ({ field, value }) => {
      if (field !== own && Walk.isWritten(field, value))
        found.set(field, `${found.get(field) ?? ""},${Equality.key(field.shape.type, value)}`)
    })
    return found
  }) as [Map<Field.Field, string>, Map<Field.Field, string>]
  const fields = [...new Set([...was.keys(), ...is.keys()])].filter((field) => was.get(field) !== is.get(field))
  return new Map(fields.map((field) => [field, is.has(field) ? "set" : "unset"]))
}

export const make = (
  call: Call,
  { prior, planned, config }: Pick<ApplyRequest, "prior" | "planned" | "config">,
  withheld: ReadonlySet<Field.Field>
): Evidence => {
  const { own, options } = call.definition
  const { unshown, replacing, fixed } = Silence.of(call.definition)
  const configured = new Set<Field.Field>()
  Walk.visit(own, config, ({ field, value }) => value !== null && configured.add(field))
  const isChosen = (field: Field.Field): boolean => Field.isComputed(field) && !configured.has(field)
  let changes: ReturnType<typeof changedFields> | undefined
  const changeOf = (field: Field.Field) => {
    changes ??= changedFields(own, prior, planned)
    return changes.get(field)
  }
  /** Whether the plan hook has promised a new value for a computed attribute. */
  const isHooked = (field: Field.Field): boolean =>
    "plan" in options && !field.options.volatile && changeOf(field) === "set"
  /** Whether a result may leave the field out. A refresh allows more, but a write must be seen to have set its value. */
  const keeps: Merge.Side["keeps"] = (field, base, inLeftOut) => {
    if (isChosen(field) || unshown.has(field)) return true
    if (prior !== null) return (Field.isComputed(field) || replacing.has(field)) && !changeOf(field)
    // No service drops what it cannot create an object without, such as the zone in its path.
    const isDefault = field.fallback !== null && Equality.equals(field.shape.type, base, field.fallback)
    return fixed.has(field) && !inLeftOut && (field.mode === "required" || isDefault || Boolean(field.options.inherit))
  }
  const seen: Evidence["seen"] = (origin, base, result, part) =>
    HandlerResult.merge(call, origin, base, result, [
      { ...part, reading: true, keeps, zeroIsNull: "and back", restoring: part.only !== undefined }
    ]).state
  /** Dynamic attributes that were planned as null and have a value. The CLI allows that, so `checkKept` misses them. */
  const filledDynamics = (found: Value.Value): ReadonlyArray<Violation> => {
    const filled: Array<Found[number]> = []
    Walk.visit(own, planned, ({ field, value, path }) => {
      const isUnset = field.shape.kind === "dynamic" && value === null && !Field.isComputed(field)
      const actual = isUnset && (prior !== null || fixed.has(field)) ? Walk.at(found, path) : null
      if (!Zero.is(actual))
        filled.push({ path, reason: "was planned as null, but now has a value", expected: null, actual })
      return Field.isSingle(field.shape)
    })
    return complete(call.block, filled)
  }
  const compare: Evidence["compare"] = (origin, expected, result, part) => {
    const found = seen(origin, expected, result, part)
    // What a service adds to a new object takes nothing from what was written. The next refresh shows it,
    // unless it is in a `replace` attribute, for which every later plan would destroy the object.
    const pattern = Walk.mapFields(own.shape, expected, (field, value) =>
      (isChosen(field) && !field.options.inherit && !isHooked(field)) ||
      (prior === null && !fixed.has(field) && !Walk.isWritten(field, value))
        ? Value.unknown
        : value
    )
    const isHarmless = (one: Violation): boolean =>
      prior === null && isAddition(one) && !Walk.along(own.shape, one.path).some(([, field]) => fixed.has(field))
    return {
      seen: found,
      differences: [
        ...checkKept(call.block, pattern, found).filter((one) => !isHarmless(one)),
        ...filledDynamics(found)
      ]
    }
  }
  return {
    seen,
    compare,
    confirms: (origin, expected, result, part) =>
      Recognition.shown(own.shape, result).some((field) => field.mode !== "computed" && !field.options.unread) &&
      compare(origin, expected, result, part).differences.length === 0,
    unchanged: (object, names) => {
      const changed = Changes.stable(own.shape, prior, Value.openAsNull(object), withheld)
      return names.filter((name) => !changed.includes(name))
    }
  }
}
