/**
 * Turns attributes into the JSON of a request. It follows the declaration, so attributes get the service's names while
 * the keys of a map stay as the operator wrote them.
 */
import * as Field from "../../model/schema/Field.ts"
import type { Json } from "../Api.ts"
import { isObject, reveal } from "../Json.ts"
import type { Member } from "../Names.ts"
import * as Names from "../Names.ts"
import * as Foreign from "./Foreign.ts"

export interface Writing {
  /** Whether a null is sent, to clear a value. A new object has none to clear. */
  readonly clears: boolean
  /** The object exists, so a value that the operator did not set is the service's. */
  readonly updating?: boolean
  /** The service merges maps, as in RFC 7396. It replaces an array all the same. */
  readonly merging?: boolean
  /** A key that has been removed is sent as null. */
  readonly removing?: boolean
  /** The service replaces what is at this place, so what it holds there and is not ours is sent back. */
  readonly replacing?: boolean
  /** Another write has just been made, so the service knows better than state what is to be echoed. */
  readonly follows?: boolean
  /** A write-only value is sent even if its version has not changed, since the service would erase it. */
  readonly resends?: boolean
  /** Attributes that belong to another API version. */
  readonly omit?: (field: Field.Field) => boolean
}

export interface Place extends Foreign.Place {
  readonly planned?: unknown
  /** Null where the operator set nothing. Undefined if that cannot be told. */
  readonly config?: unknown
}

const member = (value: unknown, key: string | number): unknown =>
  typeof value === "object" && value !== null && Object.hasOwn(value, key) ? (value as Json)[key] : undefined

const inside = ({ value, prior, planned, config, held, encoded = false }: Place, key: string | number): Place => ({
  value: member(value, key),
  prior: member(prior, key),
  planned: member(planned, key),
  config: config === null ? null : member(reveal(config), key),
  held: member(held, key),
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
  const own = { value: one(value), prior: one(prior), planned: one(planned) }
  return { ...place, ...own, encoded: Boolean(encoded || transforms) }
}

/** Null for each key that `before` has and `after` has not. */
const removals = (before: unknown, after: Json): Json =>
  Object.fromEntries(
    Object.keys(isObject(before) ? before : {}).flatMap((key) =>
      member(after, key) === undefined ? [[key, null]] : []
    )
  )

/** The same at every depth, for JSON that no declaration describes. */
const withRemovals = (before: unknown, after: unknown): unknown =>
  isObject(after)
    ? {
        ...Object.fromEntries(Object.entries(after).map(([key, one]) => [key, withRemovals(member(before, key), one)])),
        ...removals(before, after)
      }
    : after

const ofValue = (one: Member, shape: Field.Shape, given: Place, writing: Writing): unknown => {
  const place = bare(shape, given)
  const { value } = place
  if (value === null || value === undefined) return null
  if (shape.kind === "one") return ofValue(one, shape.element, place, writing)
  if (shape.kind === "object" && one.members.length > 0) return of(one.members, place, writing)
  const element = "element" in shape ? shape.element : shape.kind === "dynamic" ? shape : undefined
  if (element && Array.isArray(value)) {
    const whole = { ...writing, clears: writing.clears && !writing.merging, removing: false, replacing: true }
    const counterparts = Foreign.counterparts(one, shape, place)
    // The elements of a set are in no order, so the configuration's cannot be told from one another.
    const ordered = shape.kind === "set" && place.config !== null ? { ...place, config: undefined } : place
    return value.map((_, index) => ofValue(one, element, { ...inside(ordered, index), ...counterparts(index) }, whole))
  }
  if (!element || !isObject(value)) return value
  const within = writing.merging ? writing : { ...writing, replacing: true }
  return {
    ...(within.replacing && Foreign.extraKeys(one.field, place)),
    ...Object.fromEntries(Object.keys(value).map((key) => [key, ofValue(one, element, inside(place, key), within)])),
    ...(writing.removing && removals(place.prior, value))
  }
}

const isHollow = (json: unknown): boolean => isObject(json) && Object.values(json).every(isHollow)

/** The JSON of an attribute's value, through its `encode`. */
const encoded = (one: Member, place: Place, writing: Writing): unknown => {
  const { field, encode, decode, when } = one
  const held = encode ? ((place.held ?? null) === null ? undefined : decode?.(place.held)) : place.held
  const own = ofValue(one, field.shape, { ...place, held }, writing)
  const json = encode ? encode(own) : own
  const hasPrior = (place.prior ?? null) !== null
  const prior =
    encode &&
    writing.removing &&
    hasPrior &&
    encoded(one, { value: place.prior, encoded: place.encoded ?? false }, { clears: false })
  const whole = prior ? withRemovals(prior, json) : json
  return when && isObject(whole) ? { ...when, ...whole } : whole
}

/** What clears an attribute. A block that shares its place with others is cleared property by property. */
const cleared = (one: Member, { prior }: Place, isShared: boolean, writing: Writing): unknown => {
  if (!isShared) return null
  if ((prior ?? null) === null || writing.replacing) return undefined
  // A gated property is named only to its own API, and only if it was set.
  const members = one.members.filter(
    ({ name, field }) => !field.options.gate || (!writing.omit?.(field) && (member(prior, name) ?? null) !== null)
  )
  return Object.fromEntries(Names.places({ ...one, members }).map((key) => [key, null]))
}

/** Undefined for an attribute that is not sent. */
const ofMember = (one: Member, place: Place, isShared: boolean, writing: Writing): unknown => {
  const { field, unset, echo } = one
  const { mode, options } = field
  const kept = writing.replacing ? (place.held ?? undefined) : undefined
  // A gated value that state does not have is someone else's.
  if (writing.omit?.(field))
    return options.unread || options.writeOnly || (place.prior ?? place.planned ?? null) !== null ? undefined : kept
  const isServices = mode === "computed" && !options.inherit
  if (isServices && !echo) return undefined
  if (isServices && writing.follows && place.held !== undefined) return place.held
  const value = isServices
    ? (place.planned ?? place.prior)
    : options.writeOnly && writing.resends
      ? (place.value ?? place.config)
      : place.value
  if (value === undefined)
    return mode === "omittable" && writing.removing && place.prior !== undefined ? null : undefined
  const isChosen = Field.isComputed(field) && !options.inherit
  if (value !== null && isChosen && writing.updating && (place.config ?? null) === null) {
    // What the service chose goes back as it came: with no null, and not at all if there is nothing in it.
    const json = encoded(one, { ...place, value }, { ...writing, clears: false })
    return isHollow(json) ? kept : json
  }
  if (value !== null) return encoded(one, { ...place, value }, writing)
  // Null is no wish to clear a secret that state may never have had, or what the service chooses.
  if (options.writeOnly || (options.unread && (place.prior ?? null) === null)) return undefined
  if (one.permanent || isChosen) return options.unread ? undefined : kept
  // Null would take the service's own keys with it.
  if (options.ignoreExtraKeys) {
    const own = bare(field.shape, place)
    const losesKeys = writing.removing && !writing.replacing && writing.clears && isObject(own.prior)
    if (losesKeys || Object.keys(Foreign.extraKeys(field, own)).length > 0)
      return encoded(one, { ...place, value: {} }, writing)
  }
  if (unset === undefined) return writing.clears ? cleared(one, place, isShared, writing) : undefined
  if (!writing.clears && Field.isSingle(field.shape)) return undefined
  return encoded(one, { ...place, value: unset }, writing)
}

/** Two attributes may share a property, and one that is not set must not undo the other. */
const joined = (old: unknown, value: unknown): unknown => {
  if (!isObject(old) || !isObject(value)) return value ?? old ?? null
  return {
    ...old,
    ...Object.fromEntries(Object.entries(value).map(([key, one]) => [key, joined(member(old, key), one)]))
  }
}

export const put = (object: Json, keys: ReadonlyArray<string>, value: unknown): Json =>
  joined(object, Names.isInline(keys) ? value : keys.reduceRight((inner, key) => ({ [key]: inner }), value)) as Json

/** The body that writes the attributes in `place.value`. With `clearing`, only those attributes get nulls. */
export const of = (
  members: ReadonlyArray<Member>,
  place: Place,
  writing: Writing,
  clearing?: ReadonlyArray<string>
): Json => {
  const isShared = ({ keys, when }: Member): boolean =>
    Names.isInline(keys) ||
    (when !== undefined && members.some((other) => `${other.keys}` === `${keys}` && member(place.value, other.name)))
  return members.reduce<Json>(
    (body, one) => {
      if (one.keys.length === 0) return body
      const own = clearing && !clearing.includes(one.name) ? { ...writing, clears: false } : writing
      const json = ofMember(
        one,
        { ...inside(place, one.name), held: Names.valueIn(place.held, one) },
        isShared(one),
        own
      )
      return json === undefined ? body : put(body, one.keys, json)
    },
    writing.replacing ? Foreign.undeclared(members, place.held) : {}
  )
}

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
