/**
 * Chooses the option that would have made a result agree with its plan, from how the two differ. A place at which they
 * differ comes in, and a sentence for the provider's authors comes out. It quotes no value, so it is safe for a secret.
 */
import * as Compare from "../../model/schema/Compare.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Matching from "../../model/schema/Matching.ts"
import * as Walk from "../../model/schema/Walk.ts"
import * as Zero from "../../model/schema/Zero.ts"
import * as Num from "../../model/value/Num.ts"
import type { Path } from "../../model/value/Path.ts"
import * as Value from "../../model/value/Value.ts"

/** An object, or one place in it, through an apply. */
export interface Versions {
  readonly config: Value.Value
  readonly planned: Value.Value
  readonly result: Value.Value
}

interface Difference extends Versions {
  /** The attributes and blocks on the way to it, outermost first. */
  readonly fields: ReadonlyArray<Field.Field>
  readonly shape: Field.Shape
}

export const unread = "If the service masks it or never shows it, they can declare it with `unread: true`."

const compare = (option: string): string => `If both mean the same, they can declare it with ${option}.`

const inner = (outer: Difference, key: string | number, resultKey = key): Difference => {
  const field = outer.shape.kind === "object" && !outer.shape.plain ? outer.shape.fields.get(String(key)) : undefined
  return {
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

const mask = /[*•●]{3}|^x{4,}$|^\W?(redacted|hidden|masked)\W?$/i

const ofValues = ({ fields, config, ...place }: Difference): string => {
  const [planned, result] = [Value.bare(place.planned), Value.bare(place.result)]
  const field = fields.at(-1)
  const secret = fields.some(({ options }) => options.sensitive)
  if (Value.isUnknown(planned)) return "They can correct or remove its `refine`."
  if (typeof result === "string" && mask.test(result)) return unread
  if (config === null && fields.some((one) => Field.isComputed(one) && !one.options.inherit) && !(secret && !result))
    return "If an update can change it, they can declare it with `volatile: true`."
  if (planned === null || (Zero.is(planned) && field && Field.isBlock(field))) {
    return field && Field.isBlock(field)
      ? "If the service adds it, they can declare a nested attribute that is `optionalComputed`."
      : "If the service fills it in, they can declare it `optionalComputed`, or with a `default`."
  }
  if (typeof planned === "string" && typeof result === "string") {
    if (Compare.ignoringCase(planned) === Compare.ignoringCase(result)) return compare('`compare: "ignore-case"`')
    if (Compare.json(planned) === Compare.json(result)) return compare('`compare: "json"`')
  }
  if (Num.is(planned) && Num.is(result) && Math.fround(Num.toNumber(planned)) === Math.fround(Num.toNumber(result)))
    return compare("`compare: Math.fround`")
  if (secret || result === null || result === "") return unread
  if (typeof planned === "string" || Num.is(planned)) return compare("a `compare` function")
  return "No option covers this: their handler must fail if the service does not take the value."
}

const ofPlace = (place: Difference, [step, ...rest]: Path): string => {
  const { shape, planned, result } = place
  if (isReordered(place)) {
    return Field.nested(shape)
      ? "If the service keeps no order, they can declare a set, with `Block.set` or `Attribute.set`, or give the list a `key`."
      : "If the service keeps no order, they can declare it with `Attribute.set`."
  }
  const isExtra = ([key]: readonly [string | number, unknown]) => !(Value.isEntries(planned) && planned.has(`${key}`))
  if (shape === place.fields.at(-1)?.shape && shape.kind === "map" && !Value.isUnknown(planned)) {
    const ours = place.fields.every((field) => field.mode !== "computed" || field.options.inherit)
    if (ours && [...Value.members(result)].some(isExtra))
      return "If the service adds keys of its own, they can declare it with `ignoreExtraKeys`."
  }
  const member = next(place, step)
  return member ? ofPlace(member, shape.kind === "set" ? [] : rest) : ofValues(place)
}

/** The cure for the violation at `path` in these versions of an object. */
export const of = (shape: Field.Shape, object: Versions, path: Path): string =>
  ofPlace({ ...object, fields: [], shape }, path)
