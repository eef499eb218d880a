/** Recorded values: what the codecs read from the CLI's bytes, and what they write back. */
import { checkPlan } from "../../src/model/contract/PlanCheck.ts"
import * as Equality from "../../src/model/value/Equality.ts"
import * as TypeJson from "../../src/model/value/json/TypeJson.ts"
import * as ValueJson from "../../src/model/value/json/ValueJson.ts"
import * as Float from "../../src/model/value/msgpack/Float.ts"
import * as MsgPack from "../../src/model/value/msgpack/MsgPack.ts"
import * as Num from "../../src/model/value/Num.ts"
import type * as Type from "../../src/model/value/Type.ts"
import * as Value from "../../src/model/value/Value.ts"
import { bytes, compare, compareType, demand, type Problems, parts, reply, request } from "./Recording.ts"
import { type BlockJson, toBlock } from "./SchemaJson.ts"

export interface Vector {
  readonly hcl?: string
  readonly type: unknown
  readonly block?: BlockJson
  readonly msgpack: string
  readonly proposed_new_state?: string
  readonly unknown_paths: unknown
  readonly refinements?: unknown
  readonly dynamic_types?: ReadonlyArray<{ readonly path: unknown; readonly type: unknown }>
  readonly json?: string
  readonly json_before_wire?: string
  readonly echo_error?: string
}

const bound = (given: Value.Bound | undefined) => given && { ...given, value: Num.format(given.value) }

const recordedRefinements = ({ isNull, prefix, min, max, minLength, maxLength }: Value.Refinements) =>
  Object.entries({
    is_null: isNull,
    string_prefix: prefix,
    number_min: bound(min),
    number_max: bound(max),
    length_min: minLength,
    length_max: maxLength
  }).filter(([, member]) => member !== undefined)

const structure = (vector: Vector, value: Value.Value): Problems => {
  const unknowns = []
  const refined = []
  const dynamics = []
  for (const [path, part] of parts(value)) {
    if (part instanceof Value.Dynamic) dynamics.push({ path, type: TypeJson.encode(part.type) })
    const inner = Value.bare(part)
    if (!Value.isUnknown(inner)) continue
    unknowns.push(path)
    const refinements = recordedRefinements(inner.refinements)
    if (refinements.length > 0) refined.push({ path, ...Object.fromEntries(refinements) })
  }
  const types = vector.dynamic_types?.map(({ path, type }) => ({ path, type: TypeJson.encode(TypeJson.decode(type)) }))
  return [
    ...compare("unknown_paths", vector.unknown_paths, unknowns),
    ...compare("refinements", vector.refinements ?? [], refined),
    ...compare("dynamic_types", types ?? [], dynamics)
  ]
}

const floatsIn = (type: Type.Type, hex: string): ReadonlyArray<number> => {
  const floats: Array<number> = []
  const readFloat = (double: number) => {
    if (Number.isFinite(double)) floats.push(double)
    return double
  }
  MsgPack.decode(type, bytes(hex), { readFloat })
  return floats
}

/** The CLI's own bytes go back, except that a float64 with two readings becomes decimal text. */
const echo = ({ msgpack }: Vector, type: Type.Type, value: Value.Value): Problems => {
  const written = Buffer.from(MsgPack.encode(type, value)).toString("hex")
  return floatsIn(type, msgpack).every(Float.isUnambiguous)
    ? compare("msgpack", msgpack, written)
    : demand(Equality.equals(type, reply(type, written), value), `msgpack: ${written} is another value`)
}

const json = (vector: Vector, type: Type.Type, value: Value.Value): Problems => {
  const infinite = [...parts(value)].some(([, part]) => Value.bare(part) === Infinity || Value.bare(part) === -Infinity)
  if (infinite || !Value.isKnown(value)) return compare("json", vector.json, undefined)
  const stored = ValueJson.decode(type, ValueJson.encode(type, value))
  // State holds no write-only value, so the CLI had none to print.
  const unprinted = vector.json === undefined && JSON.stringify(vector.block ?? {}).includes('"write_only":true')
  return [
    ...(unprinted ? [] : compare("json", vector.json, ValueJson.encodePlain(type, value))),
    ...demand(Equality.equals(type, stored, value), "json: the value does not survive being stored")
  ]
}

/** Whether these could be the shortest digits of a double beyond int64, and are not its very value. */
const isRoundedWhole = (value: Value.Value): boolean => {
  const double = Num.is(value) ? Num.toNumber(value) : 0
  if (!Num.is(value) || !Number.isFinite(double) || Math.abs(double) < 2 ** 63) return false
  return /^-?\d{1,17}0*$/.test(Num.format(value)) && Num.compare(value, Float.exact(double)) !== 0
}

/** Where no float64 is in doubt, the CLI refuses its own bytes only for a large result of `pow`, which it rounded. */
const roundedEcho = ({ hcl = "", echo_error: refusal }: Vector, echoed: Value.Value): Problems => {
  const rounded = hcl.includes("pow(") && [...parts(echoed)].some(([, part]) => isRoundedWhole(Value.bare(part)))
  const certain = !rounded || /^pow\([^()]*\)$/.test(hcl)
  return certain ? compare("echo_error", refusal !== undefined, rounded) : []
}

const isClose = (a: number, b: number): boolean => a === b || Math.abs(a / b - 1) <= 2 ** -51

/** The wire drops a number's precision, so the CLI may read its own bytes as another number than it configured. */
const precision = (vector: Vector, type: Type.Type, echoed: Value.Value): Problems => {
  const { json_before_wire: before, echo_error: refusal } = vector
  const floats = floatsIn(type, vector.msgpack)
  if (before === undefined) {
    // Inside a larger value, the recording does not say which reading of a float64 was configured.
    return type.kind !== "number" && !floats.every(Float.isUnambiguous) ? [] : roundedEcho(vector, echoed)
  }
  const [configured, planned] = [ValueJson.parse(before), Value.bare(echoed)]
  if (!Num.is(configured) || !Num.is(planned) || before === vector.json) return ["json_before_wire: no other number"]
  const [float] = floats
  if (float === undefined) {
    const close = isClose(Num.toNumber(configured), Num.toNumber(planned))
    return [...demand(close, "json_before_wire: it is not the number that was sent"), ...roundedEcho(vector, echoed)]
  }
  const block = toBlock({ attributes: { v: { type: "number", optional: true } } })
  const refused = checkPlan(block, null, new Map([["v", configured]]), new Map([["v", planned]])).length > 0
  return [
    ...compare("json_before_wire", before, Num.format(Float.exact(float))),
    ...compare("echo_error", refusal !== undefined, refused)
  ]
}

export const check = (vector: Vector): Problems => {
  const type = TypeJson.decode(vector.type)
  const value = request(type, vector.msgpack)
  const echoed = reply(type, vector.msgpack)
  const proposed = vector.proposed_new_state === undefined ? value : request(type, vector.proposed_new_state)
  return [
    ...(vector.block ? compareType(vector.type, toBlock(vector.block)) : []),
    ...structure(vector, value),
    ...echo(vector, type, value),
    ...json(vector, type, echoed),
    ...precision(vector, type, echoed),
    ...demand(Equality.equals(type, proposed, value), "proposed_new_state: on a create it is the configuration")
  ]
}
