/**
 * Between Terraform values and the plain JavaScript ones that authors read and return. `toPlain` makes a handler's
 * input: objects for `Map`s, numbers in the declared form, secrets in `Redacted`. `fromPlain` and `fromPartial` go
 * back, and list what has the wrong type, since a service's reply may not be what its types claim.
 */

import * as BigDecimal from "effect/BigDecimal"
import * as Effect from "effect/Effect"
import { memoize } from "effect/Function"
import * as Redacted from "effect/Redacted"
import * as Limits from "../value/Limits.ts"
import * as Num from "../value/Num.ts"
import type { Path } from "../value/Path.ts"
import * as Type from "../value/Type.ts"
import * as Value from "../value/Value.ts"
import { tooDeep, ValueError } from "../value/ValueError.ts"
import * as Field from "./Field.ts"
import * as Walk from "./Walk.ts"

export interface Problem {
  readonly path: Path
  /** Follows the attribute's name, and never quotes the value. */
  readonly reason: string
}

export interface Reading {
  /** Leaves out the attributes that a handler must not see. */
  readonly omit?: (field: Field.Field) => boolean
  /** Leaves secrets as plain values. */
  readonly reveal?: boolean
  /** Stops short of the schema's transformations. */
  readonly encoded?: boolean
}

/** A value without a declaration. Numbers that a double cannot hold stay `BigDecimal`. */
export const untyped = (value: Value.Value): unknown => {
  const inner = Value.bare(value)
  if (Value.isArray(inner)) return inner.map(untyped)
  return Value.isEntries(inner) ? Object.fromEntries(Array.from(inner, ([key, at]) => [key, untyped(at)])) : inner
}

const structure = (shape: Field.Shape, value: Value.Value, reading: Reading): unknown => {
  switch (shape.kind) {
    case "dynamic":
      return untyped(value)
    case "number":
      if (!Num.is(value)) return value
      if (shape.as === "double") return Num.toNumber(value)
      if (shape.as === "bigint") return Num.isInteger(value) ? BigInt(Num.format(value)) : Num.toNumber(value)
      return typeof value === "number" && !Number.isFinite(value) ? value : Num.toBigDecimal(value)
    case "one":
      return toPlain(shape.element, Value.get(value, 0), reading)
    case "object": {
      const entries: Array<readonly [string, unknown]> = []
      for (const [name, field] of shape.fields) {
        const inner = Value.get(value, name)
        if (reading.omit?.(field) || (inner === null && field.mode === "omittable")) continue
        entries.push([name, ofField(field, inner, reading)])
      }
      return Object.fromEntries(entries)
    }
    default:
      if (Value.isArray(value)) return value.map((inner, index) => toPlain(Walk.member(shape, index), inner, reading))
      if (!Value.isEntries(value)) return value
      return Object.fromEntries(Array.from(value, ([key, at]) => [key, toPlain(Walk.member(shape, key), at, reading)]))
  }
}

/** Unknowns stay as they are. Checks are not run: a stored value that a check would refuse must stay readable. */
export const toPlain = (shape: Field.Shape, value: Value.Value, reading: Reading = {}): unknown => {
  const inner = Value.bare(value)
  if (inner === null || Value.isUnknown(inner)) return inner
  if (reading.encoded || !shape.codec?.transforms) return structure(shape, value, reading)
  if (!Value.isKnown(value)) return Value.unknown
  const decoded = shape.codec.decode(structure(shape, value, { encoded: true }))
  if ("problem" in decoded) throw new TypeError(`A stored value does not fit its schema: ${decoded.problem}`)
  return decoded.value
}

export const ofField = (field: Field.Field, value: Value.Value, reading: Reading = {}): unknown => {
  if (!field.options.sensitive || field.options.redacts || reading.reveal || reading.encoded)
    return toPlain(field.shape, value, reading)
  const plain = toPlain(field.shape, value, { ...reading, reveal: true })
  if (plain === null || Value.isUnknown(plain)) return plain
  return Value.isKnown(value) ? Redacted.make(plain) : Value.unknown
}

/** An object lacks the attribute at `path`, and has `key`, which differs only in case, underscores or hyphens. */
export interface Misspelling {
  readonly path: Path
  readonly key: string
}

export interface Writing {
  readonly misspellings?: Array<Misspelling>
  readonly problems: Array<Problem>
  /** The value is as Terraform has it, so the schema's transformations are not run. */
  readonly encoded?: boolean
}

interface Converting<L extends Value.Marker> extends Writing {
  /** What stands in for a value of the wrong type. */
  readonly gap: L | Value.Unknown
  /** Whether an attribute that is left out is a gap too, and keys that are not declared are ignored. */
  readonly partial: boolean
}

const isRecord = (plain: unknown): plain is Readonly<Record<string, unknown>> =>
  typeof plain === "object" && Object.prototype.toString.call(plain) === "[object Object]" && !Effect.isEffect(plain)

const letters = (name: string): string => name.replace(/[_-]/g, "").toLowerCase()

const namesByLetters = memoize(
  (shape: Field.ObjectShape) => new Map(Array.from(shape.fields.keys(), (name) => [letters(name), name]))
)

const misspellings = (shape: Field.ObjectShape, plain: Readonly<Record<string, unknown>>, path: Path) =>
  Object.keys(plain).flatMap((key): ReadonlyArray<Misspelling> => {
    if (shape.fields.has(key) || plain[key] === undefined) return []
    const name = namesByLetters(shape).get(letters(key))
    return name === undefined || name in plain ? [] : [{ path: [...path, name], key }]
  })

const toNum = (plain: unknown): Num.Num | undefined => {
  if (typeof plain === "number") return Number.isNaN(plain) ? undefined : plain + 0
  if (typeof plain === "bigint") return Num.fromBigInt(plain)
  return BigDecimal.isBigDecimal(plain) ? Num.fromBigDecimal(plain) : undefined
}

/** A plain value with the type that Terraform would give its literal; undefined if it has none. Throws `ValueError`. */
export const infer = (plain: unknown, depth = 0): Value.Dynamic | undefined => {
  if (plain === null || plain === undefined) return new Value.Dynamic(Type.dynamic, null)
  if (Value.isUnknown(plain)) return new Value.Dynamic(Type.dynamic, plain)
  if (typeof plain === "string") return new Value.Dynamic(Type.string, plain.normalize())
  if (typeof plain === "boolean") return new Value.Dynamic(Type.bool, plain)
  const number = toNum(plain)
  if (number !== undefined) return new Value.Dynamic(Type.number, number)
  if (!(Array.isArray(plain) || isRecord(plain))) return undefined
  if (depth >= Limits.depth) throw tooDeep()
  const types = new Map<string, Type.Type>()
  const values = new Map<string, Value.Value>()
  for (const [key, member] of Object.entries(plain)) {
    const inner = infer(member, depth + 1)
    if (inner === undefined) return undefined
    types.set(key.normalize(), inner.type)
    values.set(key.normalize(), inner.value)
  }
  return Array.isArray(plain)
    ? new Value.Dynamic(Type.tuple([...types.values()]), [...values.values()])
    : new Value.Dynamic(Type.object(types), values)
}

const describe = (plain: unknown): string => {
  if (Array.isArray(plain)) return "an array"
  if (Effect.isEffect(plain)) return "an Effect"
  if (plain instanceof Promise) return "a promise"
  if (typeof plain === "number" && Number.isNaN(plain)) return "NaN"
  return typeof plain === "object" ? "an object" : `a ${typeof plain}`
}

const nouns = { bool: "a boolean", dynamic: "a JSON value", object: "an object", one: "an object" } as const

export const noun = ({ kind }: Field.Shape): string => (kind in nouns ? nouns[kind as keyof typeof nouns] : `a ${kind}`)

const build = <L extends Value.Marker>(
  shape: Field.Shape,
  plain: unknown,
  writing: Converting<L>,
  path: Path
): Value.Value<L> | undefined => {
  const inner = (key: string | number, member: unknown) =>
    convert(Walk.member(shape, key), member, writing, [...path, Walk.step(shape, key)])
  switch (shape.kind) {
    case "string":
      return typeof plain === "string" ? plain.normalize() : undefined
    case "bool":
      return typeof plain === "boolean" ? plain : undefined
    case "number":
      return toNum(plain)
    case "dynamic":
      return infer(plain, path.length)
    case "one":
      return isRecord(plain) ? [inner(0, plain)] : undefined
    case "map":
      if (!isRecord(plain)) return undefined
      return new Map(Object.entries(plain).map(([key, member]) => [key.normalize(), inner(key, member)]))
    case "object": {
      if (!isRecord(plain)) return undefined
      const value = new Map<string, Value.Value<L>>()
      let whole = true
      for (const [name, field] of shape.fields) {
        const member = name in Object.prototype && !Object.hasOwn(plain, name) ? undefined : plain[name]
        whole &&= member !== undefined
        const silent = member === undefined && writing.partial && !shape.plain
        value.set(name, silent ? writing.gap : (inner(name, member) ?? Field.absent(field)))
      }
      if (!whole) writing.misspellings?.push(...misspellings(shape, plain, path))
      for (const name of writing.partial ? [] : Object.keys(plain)) {
        if (!shape.fields.has(name)) writing.problems.push({ path: [...path, name], reason: "is not declared" })
      }
      return value
    }
    default:
      if (!Array.isArray(plain) || (shape.kind === "tuple" && plain.length !== shape.elements.length)) return undefined
      return Array.from(plain, (member, index) => inner(index, member))
  }
}

const convert = <L extends Value.Marker>(
  shape: Field.Shape,
  given: unknown,
  writing: Converting<L>,
  path: Path
): Value.Value<L> => {
  const plain = Redacted.isRedacted(given) ? Redacted.value(given) : given
  if (plain === null || plain === undefined) return null
  if (Value.isUnknown(plain)) return plain
  const wrong = (reason: string): Value.Value<L> => {
    writing.problems.push({ path, reason })
    return writing.gap
  }
  if (writing.encoded || !shape.codec?.transforms) {
    try {
      return build(shape, plain, writing, path) ?? wrong(`must be ${noun(shape)}, not ${describe(plain)}`)
    } catch (error) {
      if (!(error instanceof ValueError)) throw error
      return wrong(`is past a limit: ${error.message}`)
    }
  }
  const encoded = shape.codec.encode(plain)
  if ("problem" in encoded) return wrong(`does not fit its schema: ${encoded.problem}`)
  return convert(shape, encoded.value, { ...writing, encoded: true }, path)
}

/**
 * A whole value, such as a default. An attribute that is left out is null; a part of the wrong type is added to
 * `problems` and reads as unknown. Secrets may be plain or redacted. A set keeps its order and its repeats, so that
 * positions still line up.
 */
export const fromPlain = (shape: Field.Shape, given: unknown, writing: Writing, path: Path = []): Value.Value =>
  convert<never>(shape, given, { ...writing, gap: Value.unknown, partial: false }, path)

/**
 * What a handler or a plan hook returned, which need not mention every attribute. Like `fromPlain`, but what is left
 * out or of the wrong type is `missing`, and keys that are not declared are ignored.
 */
export const fromPartial = (shape: Field.Shape, given: unknown, writing: Writing): Value.Value<Value.Missing> =>
  convert<Value.Missing>(shape, given, { ...writing, gap: Value.missing, partial: true }, [])
