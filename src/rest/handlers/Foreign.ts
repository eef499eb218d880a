/** Finds what a service holds that is not ours, so that a write which replaces an object, a map or an array keeps it. */
import * as Compare from "../../model/schema/Compare.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Pairing from "../../model/schema/Pairing.ts"
import * as Plain from "../../model/schema/Plain.ts"
import * as Zero from "../../model/schema/Zero.ts"
import type { Json } from "../Api.ts"
import { isObject, reveal } from "../Json.ts"
import * as Names from "../Names.ts"
import * as Result from "./Result.ts"

/** One place in an object: as it is written, as state has it, and in the service's JSON if that has been read. */
export interface Place {
  readonly value: unknown
  readonly prior?: unknown
  readonly held?: unknown
  /** Whether a schema's transformation has been undone further up. */
  readonly encoded?: boolean
}

export const without = (object: Json, [key = "", ...rest]: ReadonlyArray<string>): Json => {
  const { [key]: inner, ...others } = object
  if (rest.length === 0) return others
  if (!isObject(inner)) return object
  const left = without(inner, rest)
  return Object.keys(left).length > 0 ? { ...others, [key]: left } : others
}

/** The properties of `held` that none of the attributes stands for. */
export const undeclared = (members: ReadonlyArray<Names.Member>, held: unknown): Json =>
  members
    .flatMap((one) => (Names.isInline(one.keys) ? Names.places(one).map((key) => [key]) : [one.keys]))
    .reduce(without, isObject(held) ? held : {})

/** The keys that a map with `ignoreExtraKeys` has on the service, and that the operator never set. */
export const extraKeys = ({ options: { ignoreExtraKeys: ignores } }: Field.Field, { held, prior }: Place): Json => {
  const isExtra = (key: string): boolean =>
    !(isObject(prior) && Object.hasOwn(prior, key)) && (typeof ignores !== "function" || ignores(key))
  return ignores && isObject(held) ? Object.fromEntries(Object.entries(held).filter(([key]) => isExtra(key))) : {}
}

const isUnseen = ({ mode, options }: Field.Field): boolean =>
  mode === "computed" || Boolean(options.gate || options.unread || options.writeOnly)

const comparisons = [isUnseen, (field: Field.Field): boolean => isUnseen(field) || Field.isComputed(field)]

/** For each element of an array that is written, the one that it continues in state and on the service. */
export const counterparts = (
  { field, members }: Names.Member,
  shape: Field.Shape,
  { value, prior, held, encoded = false }: Place
): ((index: number) => Pick<Place, "prior" | "held">) => {
  const element = "element" in shape ? shape.element : undefined
  if (element?.kind !== "object" || !Array.isArray(held)) return () => ({ prior: undefined, held: undefined })
  const typed = (one: unknown) => Zero.asNull(element, Plain.fromPlain(element, one, { problems: [], encoded }))
  const ours = (value as ReadonlyArray<unknown>).map(typed)
  const text = Compare.of(field, Compare.exactly)
  const among = (others: ReadonlyArray<unknown>, attributes: (other: unknown) => unknown) => {
    const pairs = Pairing.pair({ ...field, shape }, ours, others.map(attributes).map(typed), { comparisons, text })
    return (index: number) => others[pairs.get(index)?.at ?? -1]
  }
  const inState = among(Array.isArray(prior) ? prior : [], (one) => one)
  const onService = among(held, (one) => Result.of(members, isObject(one) ? one : {}, encoded))
  return (index) => ({ prior: inState(index), held: onService(index) })
}

const hasAny = (value: unknown): boolean => typeof value === "object" && value !== null && Object.keys(value).length > 0

/** Whether a PATCH of these attributes replaces something in which the service may have parts of its own. */
export const isAtStake = (
  members: ReadonlyArray<Names.Member>,
  value: unknown,
  prior: unknown,
  merging: boolean
): boolean =>
  members.some(({ name, keys, field: { shape, options }, members: inner }) => {
    const [is, was] = [value, prior].map((object) => reveal(isObject(object) ? object[name] : undefined))
    if (is === undefined || keys.length === 0) return false
    if (options.ignoreExtraKeys && !merging) return true
    if (inner.length === 0 || !hasAny(is)) return false
    if (shape.kind === "object" || shape.kind === "one") return isAtStake(inner, is, was, merging)
    if (shape.kind !== "map" || !merging) return hasAny(was)
    return Object.entries(is as Json).some(([key, one]) => isAtStake(inner, one, (was as Json | null)?.[key], merging))
  })
