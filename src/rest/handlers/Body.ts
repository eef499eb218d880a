/**
 * Turns attributes into the JSON of a request. It follows the declaration, so attributes get the service's names while
 * the keys of a map stay as the operator wrote them.
 */
import * as Field from "../../model/schema/Field.ts"
import type { Json } from "../Api.ts"
import { isObject, reveal } from "../Json.ts"
import type { Member } from "../Names.ts"

export interface Writing {
  /** Whether a null is sent, to clear a value. A new object has none to clear. */
  readonly clears: boolean
  readonly updating?: boolean
  /** RFC 7396: a map's key goes only if it is sent as null, and an array is replaced whole. */
  readonly merging?: boolean
  /** Attributes that belong to another API version. */
  readonly omit?: (field: Field.Field) => boolean
}

/** One place in the object that is written, with the same place in the object as it was, and as it will be. */
export interface Place {
  readonly value: unknown
  readonly prior?: unknown
  readonly planned?: unknown
  /** Null where the operator set nothing. Undefined if that cannot be told. */
  readonly config?: unknown
  /** Whether a schema's transformation has been undone further up. */
  readonly encoded?: boolean
}

const member = (value: unknown, key: string | number): unknown =>
  typeof value === "object" && value !== null && Object.hasOwn(value, key) ? (value as Json)[key] : undefined

/** Nothing says which prior element of an array a new one is, so `prior` ends there. */
const inside = ({ value, prior, planned, config, encoded = false }: Place, key: string | number): Place => ({
  value: member(value, key),
  prior: typeof key === "string" ? member(prior, key) : undefined,
  planned: member(planned, key),
  config: config === null ? null : member(reveal(config), key),
  encoded
})

/** The place as Terraform has it: no secret wrapped, and a `Date`, say, as the string that it was decoded from. */
const bare = ({ codec }: Field.Shape, place: Place): Place => {
  const transforms = codec?.transforms && !place.encoded
  const one = (given: unknown): unknown => {
    const plain = reveal(given)
    if (!transforms || plain === null || plain === undefined) return plain
    const result = codec.encode(plain)
    if ("problem" in result) throw new TypeError(`A value does not fit its schema: ${result.problem}`)
    return result.value
  }
  const { value, prior, planned, encoded } = place
  return {
    ...place,
    value: one(value),
    prior: one(prior),
    planned: one(planned),
    encoded: Boolean(encoded || transforms)
  }
}

const removals = ({ value, prior }: Place, { merging }: Writing): ReadonlyArray<readonly [string, null]> =>
  merging && isObject(prior)
    ? Object.keys(prior).flatMap((key) => (member(value, key) === undefined ? [[key, null]] : []))
    : []

const ofValue = (shape: Field.Shape, members: ReadonlyArray<Member>, given: Place, writing: Writing): unknown => {
  const place = bare(shape, given)
  const { value } = place
  if (value === null || value === undefined) return null
  if (shape.kind === "one") return ofValue(shape.element, members, place, writing)
  if (shape.kind === "object" && members.length > 0) return of(members, place, writing)
  const element = "element" in shape ? shape.element : shape.kind === "dynamic" ? shape : undefined
  if (element && Array.isArray(value)) {
    const whole = writing.merging ? { ...writing, clears: false } : writing
    // The elements of a set are in no order, so the configuration's cannot be told from one another.
    const ordered = shape.kind === "set" && place.config !== null ? { ...place, config: undefined } : place
    return value.map((_, index) => ofValue(element, members, inside(ordered, index), whole))
  }
  if (!element || !isObject(value)) return value
  const entries = Object.keys(value).map((key) => [key, ofValue(element, members, inside(place, key), writing)])
  return Object.fromEntries([...entries, ...removals(place, writing)])
}

const isHollow = (json: unknown): boolean => isObject(json) && Object.values(json).every(isHollow)

/** Undefined for an attribute that is not sent. */
const ofMember = (one: Member, place: Place, writing: Writing): unknown => {
  const { field, members, unset, echo, encode = (json) => json } = one
  const { mode, options } = field
  const isServices = mode === "computed" && !options.inherit
  if (writing.omit?.(field) || (isServices && !echo)) return undefined
  const value = isServices ? (place.planned ?? place.prior) : place.value
  if (value === undefined) return undefined
  const isChosen = mode === "optionalComputed" && !options.inherit && (place.config ?? null) === null
  if (value !== null && isChosen && writing.updating) {
    // What the service chose goes back as it came: with no null, and not at all if there is nothing in it.
    const json = ofValue(field.shape, members, { ...place, value }, { ...writing, clears: false })
    return isHollow(json) ? undefined : encode(json)
  }
  if (value !== null) return encode(ofValue(field.shape, members, { ...place, value }, writing))
  // Null is no wish to clear what the service chooses, or a secret that state may never have had.
  const unseen = options.writeOnly || (options.unread && (place.prior ?? null) === null)
  if (one.permanent || unseen || (Field.isComputed(field) && !options.inherit)) return undefined
  if (unset === undefined) return writing.clears ? null : undefined
  if (!writing.clears && Field.isSingle(field.shape)) return undefined
  return encode(ofValue(field.shape, members, { ...place, value: unset }, writing))
}

const put = (object: Json, [key = "", ...rest]: ReadonlyArray<string>, value: unknown): Json => {
  const old = member(object, key)
  if (rest.length > 0) return { ...object, [key]: put(isObject(old) ? old : {}, rest, value) }
  // Two attributes may share a property, and one that is not set must not undo the other.
  return { ...object, [key]: isObject(old) && isObject(value) ? { ...old, ...value } : (value ?? old ?? null) }
}

/** The body that writes the attributes in `place.value`. `writing` may differ from one attribute to the next. */
export const of = (
  members: ReadonlyArray<Member>,
  place: Place,
  writing: Writing | ((name: string) => Writing)
): Json =>
  members.reduce<Json>((body, one) => {
    if (one.keys.length === 0) return body
    const json = ofMember(one, inside(place, one.name), typeof writing === "function" ? writing(one.name) : writing)
    return json === undefined ? body : put(body, one.keys, json)
  }, {})

/**
 * A gate's changes, with each collection in them taken whole from `planned`. The changes have only the gated members of
 * its elements, and a service replaces an array with what it is sent.
 */
export const withWholeCollections = (members: ReadonlyArray<Member>, changes: Json, planned: unknown): Json =>
  Object.fromEntries(
    members.flatMap(({ name, field, members }) => {
      const [change, whole] = [member(changes, name), member(planned, name)]
      if (change === undefined) return []
      if (field.options.gate || !Field.nested(field.shape)) return [[name, change]]
      return [
        [
          name,
          Field.isSingle(field.shape) ? withWholeCollections(members, reveal(change) as Json, reveal(whole)) : whole
        ]
      ]
    })
  )
