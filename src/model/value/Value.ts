/**
 * Terraform's values as this library holds them, with the functions that read and rebuild one without knowing its
 * declaration. Everything between the wire and an author's handlers works on these; `model/schema/Plain.ts` converts them to
 * and from ordinary JavaScript.
 *
 * Three things can stand where a value is not there yet, and each has its own type: an `Unknown` is Terraform's "known
 * after apply", a `Slot` is a computed attribute that a plan has yet to fill, and `Missing` is an attribute that a
 * handler did not return. "Open" means any of the three.
 */
import type { BigDecimal } from "effect/BigDecimal"
import type { Num } from "./Num.ts"
import { dynamic, member as memberType, type Type } from "./Type.ts"

/**
 * A Terraform value. Its type travels beside it: lists, sets and tuples are arrays, and maps and objects are `Map`s,
 * because a key may be `__proto__`. Strings are NFC, and a set holds no known element twice.
 *
 * `L` is the marker that it may hold besides. A plain `Value` has none, and only that can be encoded or stored.
 */
export type Value<L extends Marker = never> =
  null | string | boolean | Num | Unknown | Dynamic | L | ReadonlyArray<Value<L>> | Entries<L>

export interface Entries<L extends Marker = never> extends ReadonlyMap<string, Value<L>> {}

/** In a draft of a plan, a computed attribute that nothing has filled yet. See `Draft.ts`. */
export interface Slot {
  readonly _tag: "Slot"
}

/** In a handler's result, an attribute that it left out, which is not the same as returning null for it. */
export interface Missing {
  readonly _tag: "Missing"
}

/** What stands in for a value inside the library, and means nothing to the CLI. */
export type Marker = Slot | Missing

export const slot: Slot = { _tag: "Slot" }
export const missing: Missing = { _tag: "Missing" }

/** One end of the range that an unknown number lies in. */
export interface Bound {
  readonly value: number | BigDecimal
  readonly inclusive: boolean
}

/** What is already certain about an unknown value. */
export interface Refinements {
  readonly isNull?: boolean
  readonly prefix?: string
  readonly min?: Bound
  readonly max?: Bound
  readonly minLength?: number
  readonly maxLength?: number
}

/** A value that nobody knows until apply. It may still turn out to be null. */
export class Unknown {
  /** Makes the class nominal, so that no other object passes for one. */
  declare private readonly nominal: never
  readonly refinements: Refinements
  constructor(refinements: Refinements = {}) {
    this.refinements = refinements
  }
}

/** A value with its own type, at a place whose declared type is `dynamic`. An untyped null or unknown is bare. */
export class Dynamic {
  readonly type: Type
  readonly value: Value
  constructor(type: Type, value: Value) {
    this.type = type
    this.value = value
  }
}

/** What a plan hook returns for a value that is not known until apply. */
export const unknown: Unknown = new Unknown()

/** Whether the value itself is unknown. A known collection may still hold unknown elements. */
export const isUnknown = (value: unknown): value is Unknown => value instanceof Unknown
export const isSlot = (value: Value<Marker>): value is Slot => value === slot
export const isMissing = (value: Value<Marker>): value is Missing => value === missing

/** Whether the value itself is only a stand-in: an unknown, a slot or a missing attribute. */
export const isOpen = (value: Value<Marker>): value is Unknown | Marker =>
  value instanceof Unknown || value === slot || value === missing

export const isArray = <L extends Marker = never>(value: Value<L>): value is ReadonlyArray<Value<L>> =>
  Array.isArray(value)
export const isEntries = <L extends Marker = never>(value: Value<L>): value is Entries<L> => value instanceof Map

/** The value without its dynamic wrapper. */
export const bare = <L extends Marker = never>(value: Value<L>): Value<L> =>
  value instanceof Dynamic ? value.value : value

/** The member at `key`: null where there is none, missing inside what is missing, and unknown inside what is open. */
export const get = <L extends Marker = never>(value: Value<L>, key: string | number): Value<L> => {
  const inner = bare(value)
  if (isEntries(inner)) return inner.get(String(key)) ?? null
  if (isArray(inner)) return inner[Number(key)] ?? null
  if (isMissing(inner)) return inner
  return isOpen(inner) ? unknown : null
}

/** The members of a collection or object, with their keys or positions. Anything else has none. */
export const members = <L extends Marker = never>(value: Value<L>): Iterable<readonly [string | number, Value<L>]> => {
  const inner = bare(value)
  return isEntries(inner) || isArray(inner) ? inner.entries() : []
}

/**
 * The collection or object with each member replaced, in order. It is copied only if a member changes. Anything else,
 * even a dynamic value, comes back as it is.
 */
export const mapMembers = <L extends Marker = never>(
  value: Value<L>,
  f: (member: Value<L>, key: string | number) => Value<NoInfer<L>>
): Value<L> => {
  if (isArray(value)) {
    const mapped = value.map(f)
    return mapped.every((element, at) => element === value[at]) ? value : mapped
  }
  if (!isEntries(value)) return value
  let changed: Map<string, Value<L>> | undefined
  for (const [key, before] of value) {
    const after = f(before, key)
    if (after !== before) changed = (changed ?? new Map(value)).set(key, after)
  }
  return changed ?? value
}

/** Whether `test` holds for the value or for one inside it, at any depth. It sees no dynamic wrapper. */
export const some = (value: Value<Marker>, test: (value: Value<Marker>) => boolean): boolean => {
  const inner = bare(value)
  if (test(inner)) return true
  if (isArray(inner) || isEntries(inner)) for (const member of inner.values()) if (some(member, test)) return true
  return false
}

/** Whether nothing is open at any depth. */
export const isKnown = (value: Value<Marker>): boolean =>
  value === null || typeof value !== "object" || !some(value, isOpen)

/**
 * Replaces every unknown and marker, at any depth, by what `f` returns for it and its type. This is how a value loses
 * or changes its markers. What replaces an unknown inside a dynamic value must not be a marker.
 */
export const mapOpen = <L extends Marker = never, R extends Marker = never>(
  value: Value<L>,
  f: (open: Unknown | L, type: Type) => Value<NoInfer<R>>,
  type: Type = dynamic
): Value<R> => {
  const enter = (current: Value<Marker>, own: Type): Value<Marker> => {
    if (current === null || typeof current !== "object") return current
    if (isOpen(current)) return f(current as Unknown | L, own)
    if (current instanceof Dynamic) return new Dynamic(current.type, enter(current.value, current.type) as Value)
    return mapMembers<Marker>(current, (member, key) => enter(member, memberType(own, key)))
  }
  return enter(value, type) as Value<R>
}

/** The value with null for all that is open, as a state or a handler's input must have it. */
export const openAsNull = (value: Value<Marker>): Value => mapOpen<Marker>(value, () => null)

/** Like `get`, but a member of a dynamic value takes its part of the type with it, so that it can stand alone. */
export const getTyped = (value: Value, key: string | number): Value => {
  const found = get(value, key)
  if (!(value instanceof Dynamic) || found instanceof Dynamic) return found
  const type = memberType(value.type, key)
  return type.kind === "dynamic" ? found : new Dynamic(type, found)
}

/** How many members a collection or object has. */
export const size = (value: Value<Marker>): number => {
  const inner = bare(value)
  return isEntries(inner) ? inner.size : isArray(inner) ? inner.length : 0
}
