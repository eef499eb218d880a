/**
 * Tells, from how a result differs from its plan, what became of the value, and which option would fit what was seen. An
 * option that stops the comparison is never offered for a value that may have been lost. No value is quoted.
 */
import * as Compare from "../../../model/schema/Compare.ts"
import * as Field from "../../../model/schema/Field.ts"
import * as Matching from "../../../model/schema/Matching.ts"
import * as Walk from "../../../model/schema/Walk.ts"
import * as Zero from "../../../model/schema/Zero.ts"
import * as Num from "../../../model/value/Num.ts"
import type { Path } from "../../../model/value/Path.ts"
import * as Value from "../../../model/value/Value.ts"

/** An object, or one place in it, through an apply. */
export interface Versions {
  /** Null for a new object. */
  readonly prior: Value.Value
  readonly config: Value.Value
  readonly planned: Value.Value
  readonly result: Value.Value
}

export type Cause = "dropped" | "ignored" | "erased" | "meanwhile" | "transformed"

export interface Diagnosis {
  readonly cause: Cause
  /** The key of a map or a dynamic value that it is about, unless that may be a secret. */
  readonly key?: string | undefined
  /** A sentence for the provider's authors. */
  readonly cure?: string | undefined
}

interface Difference extends Versions {
  /** What an update was to do with this place, or with one around it. Undefined in a create. */
  readonly update: "keep" | "change" | undefined
  /** The attributes and blocks on the way to it, outermost first. */
  readonly fields: ReadonlyArray<Field.Field>
  readonly shape: Field.Shape
}

const compare = (option: string): string => `If both mean the same, they can declare it with ${option}.`

const inner = (outer: Difference, key: string | number, resultKey = key): Difference => {
  const field = outer.shape.kind === "object" && !outer.shape.plain ? outer.shape.fields.get(String(key)) : undefined
  return {
    update: outer.update,
    prior: outer.shape.kind === "set" ? Value.unknown : Value.get(outer.prior, key),
    fields: field ? [...outer.fields, field] : outer.fields,
    shape: Walk.member(outer.shape, key),
    config: Value.get(outer.config, key),
    planned: Value.get(outer.planned, key),
    result: Value.get(outer.result, resultKey)
  }
}

const textOf = ({ fields }: Difference): Compare.Text =>
  fields.reduce((outer, field) => Compare.of(field, outer), Compare.exactly)

const differs = (place: Difference): boolean => !Matching.fits(place.shape, place.planned, place.result, textOf(place))

/** The positions on each side that have no equal on the other, whatever the service computes. */
const unmatched = (place: Difference, element: Field.Shape, computedToo: boolean) => {
  const [planned, result] = [place.planned, place.result].map((side) => (Value.isArray(side) ? side : [])) as [
    ReadonlyArray<Value.Value>,
    ReadonlyArray<Value.Value>
  ]
  const patterns = planned.map((one) =>
    Walk.mapFields(element, one, ({ mode }, value) => (mode === "computed" && !computedToo ? Value.unknown : value))
  )
  const owners = Matching.pair(element, patterns, result, textOf(place))
  const matched = new Set(owners.values())
  return [
    [...planned.keys()].filter((at) => !matched.has(at)),
    [...result.keys()].filter((at) => !owners.has(at))
  ] as const
}

const isReordered = (place: Difference): boolean =>
  place.shape.kind === "list" &&
  unmatched(place, place.shape.element, false).every((left) => left.length === 0) &&
  Array.from(Value.members(place.planned), ([at]) => inner(place, at)).some((one) =>
    differs({
      ...one,
      planned: Walk.mapFields(one.shape, one.planned, ({ mode }, value) =>
        mode === "computed" ? Value.unknown : value
      )
    })
  )

/** The member to look at next: the one that the violation's path names, or else the first that differs. */
const next = (place: Difference, step: Path[number] | undefined): Difference | undefined => {
  const { shape, planned, result } = place
  if (Value.size(planned) === 0 || Value.size(result) === 0) return undefined
  if (shape.kind === "set") {
    const [[from], [to]] = unmatched(place, shape.element, true)
    return from === undefined || to === undefined ? undefined : inner(place, from, to)
  }
  if (step !== undefined) return inner(place, typeof step === "object" ? step.key : step)
  return Array.from(Value.members(planned), ([key]) => inner(place, key)).find(differs)
}

const mask = /[*\u2022\u25cf]{3}|^x{4,}$|^\W?(redacted|hidden|masked)\W?$/i

const transformed = (cure: string): Diagnosis => ({ cause: "transformed", cure })

/** The option under which both values would mean the same, if one plainly would. */
const equivalence = (planned: Value.Value, result: Value.Value): string | undefined => {
  if (typeof planned === "string" && typeof result === "string") {
    if (mask.test(result)) return "If the service masks it, they can declare it with `unread: true`."
    if (Compare.ignoringCase(planned) === Compare.ignoringCase(result)) return compare('`compare: "ignore-case"`')
    if (Compare.json(planned) === Compare.json(result)) return compare('`compare: "json"`')
  }
  const rounded =
    Num.is(planned) && Num.is(result) && Math.fround(Num.toNumber(planned)) === Math.fround(Num.toNumber(result))
  return rounded ? compare("`compare: Math.fround`") : undefined
}

/** Whether an update left the place as it was. Inside a set that cannot be told. */
const isAsBefore = ({ prior, ...place }: Difference): boolean => {
  const shown = Walk.mapFields(place.shape, prior, ({ mode, options }, value) =>
    options.unread || mode === "computed" ? Value.unknown : value
  )
  return place.update === "change" && !Value.isUnknown(prior) && !differs({ ...place, prior, planned: shown })
}

const removal =
  "They must make the update remove it. A PATCH that merges needs a null for it, as `merge-patch` sends. " +
  'A service that ignores a null needs an empty value, as `unset: ""` in the REST kit\'s `names` sends.'

const ofValues = (place: Difference): Diagnosis => {
  const { fields, config, update } = place
  const [planned, result] = [Value.bare(place.planned), Value.bare(place.result)]
  const field = fields.at(-1)
  const secret = fields.some(({ options }) => options.sensitive)
  if (Value.isUnknown(planned)) return transformed("They can correct or remove its `refine`.")
  const same = equivalence(planned, result)
  if (same) return transformed(same)
  if (config === null && fields.some((one) => Field.isComputed(one) && !one.options.inherit) && (result || !secret))
    return transformed("If an update can change it, they can declare it with `volatile: true`.")
  const isDefault = field?.shape === place.shape && !differs({ ...place, planned: field.fallback })
  const isLost = planned !== null && (Zero.is(result) || isDefault || Value.size(result) < Value.size(planned))
  if (isLost && update === "keep") return { cause: "erased", cure: "They may have to send it with every update." }
  if (isAsBefore(place) && !(isLost && Zero.is(place.prior)))
    return { cause: "ignored", cure: Zero.is(planned) ? removal : undefined }
  if (isLost) {
    const neverShown = secret && Zero.is(result) && (update === undefined || Zero.is(place.prior))
    return {
      cause: "dropped",
      cure: neverShown ? "If it never shows this secret, they can declare it with `unread: true`." : undefined
    }
  }
  if (update === "keep") return { cause: "meanwhile" }
  if (planned === null || (Zero.is(planned) && field && Field.isBlock(field))) {
    return transformed(
      field && Field.isBlock(field)
        ? "If the service adds it, they can declare a nested attribute that is `optionalComputed`."
        : "If the service fills it in, they can declare it `optionalComputed`, or with a `default`."
    )
  }
  if (secret && typeof result === "string")
    return transformed("If the service shows a hash in its place, they can declare it with `unread: true`.")
  if (typeof planned === "string" || Num.is(planned)) return transformed(compare("a `compare` function"))
  return { cause: Value.size(result) > Value.size(planned) ? "transformed" : "dropped" }
}

const ofPlace = (given: Difference, [step, ...rest]: Path): Diagnosis => {
  const isKept = given.update && !Value.isUnknown(given.prior) && !differs({ ...given, result: given.prior })
  const place: Difference = isKept && given.fields.length > 0 ? { ...given, update: "keep" } : given
  const { shape, prior, planned, result, update } = place
  if (isReordered(place) && !isAsBefore(place)) {
    return transformed(
      Field.nested(shape)
        ? "If the service keeps no order, they can declare a set, with `Block.set` or `Attribute.set`, or give the list a `key`."
        : "If the service keeps no order, they can declare it with `Attribute.set`."
    )
  }
  const isWhole =
    step === undefined &&
    !Value.isUnknown(planned) &&
    place.fields.every((field) => field.mode !== "computed" || field.options.inherit)
  if (isWhole && (shape.kind === "map" || shape.kind === "dynamic") && Value.isEntries(Value.bare(result))) {
    const keysOf = (value: Value.Value) => new Set(Array.from(Value.members(value), ([key]) => key))
    const [before, ours, theirs] = [keysOf(prior), keysOf(planned), keysOf(result)]
    const extra = [...theirs].filter((key) => !ours.has(key))
    const [stays, lost] = [extra.find((key) => before.has(key)), [...ours].find((key) => !theirs.has(key))]
    const about = (key: unknown) => (place.fields.some(({ options }) => options.sensitive) ? {} : { key: String(key) })
    if (stays !== undefined) return { cause: "ignored", cure: removal, ...about(stays) }
    if (lost !== undefined) return { cause: update === "keep" ? "erased" : "dropped", ...about(lost) }
    if (extra.length > 0 && shape === place.fields.at(-1)?.shape) {
      const cure = "If the service adds keys of its own, they can declare it with `ignoreExtraKeys`."
      return { cause: update === "keep" ? "meanwhile" : "transformed", cure, ...about(extra[0]) }
    }
  }
  const isResized = isWhole && Value.isArray(planned) && Value.size(result) !== planned.length
  const member = isResized || (shape.kind === "set" && isAsBefore(place)) ? undefined : next(place, step)
  return member ? ofPlace(member, shape.kind === "set" ? [] : rest) : ofValues(place)
}

/** Of the violation at `path` in these versions of an object. */
export const of = (shape: Field.Shape, object: Versions, path: Path): Diagnosis =>
  ofPlace({ ...object, fields: [], shape, update: object.prior === null ? undefined : "change" }, path)
