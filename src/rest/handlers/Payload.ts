/** What one request of an update has to say: whether it is needed, its body, and what it must know to make that. */
import * as Equal from "effect/Equal"
import * as Struct from "effect/Struct"
import * as Field from "../../model/schema/Field.ts"
import type { Gate } from "../../model/schema/References.ts"
import type { Json } from "../Api.ts"
import { at, isObject } from "../Json.ts"
import type { Member } from "../Names.ts"
import * as Names from "../Names.ts"
import * as Body from "./Body.ts"
import * as Foreign from "./Foreign.ts"
import { type Form, replaces } from "./Form.ts"
import * as Sending from "./Sending.ts"
import * as Template from "./Template.ts"

export interface Change {
  /** Says where the object is now. */
  readonly state: Json
  /** All attributes as they are to be. */
  readonly object: Json
  readonly changes: Json
  /** Another write has just been made. */
  readonly follows: boolean
  /** For the `write` of a gate. */
  readonly gate?: Gate | undefined
}

export interface Payload {
  readonly needsRead: boolean
  /** Whether it replaces something to which the service may add parts of its own, even if that has none yet. */
  readonly replaces: boolean
  /** The dotted paths of the properties that change. */
  readonly mask: ReadonlyArray<string>
  /** `object` is the service's, if it was read. With `removing`, a key that has been removed is sent as null. */
  body(object: Json | undefined, removing: boolean): Json
  /** Where the service's object still has a key that the body only leaves out. Undefined if it leaves out none. */
  readonly lingering: ((object: Json | undefined) => ReadonlyArray<string> | undefined) | undefined
}

const echoes = ({ echo, field, members }: Member): boolean =>
  (echo === true && field.mode === "computed") || members.some(echoes)

/** The service's object with each property where this request has it, if that is not where reads have it. */
export const asWritten = (read: ReadonlyArray<Member>, { members }: Form, object: Json): Json =>
  read.reduce((json, { name, keys, field }) => {
    const own = members.find((one) => one.name === name)?.keys
    const held = at(object, keys)
    if (keys.length === 0 || held === undefined || Equal.equals(own, keys)) return json
    // What is not this request's to send goes back as it came, unless it is the service's own or a mask.
    if (own === undefined) return field.mode === "computed" || field.options.unread ? Foreign.without(json, keys) : json
    return own.length === 0 ? Foreign.without(json, keys) : Body.put(Foreign.without(json, keys), own, held)
  }, object)

/** The places at which `nulls` removes a key that `body` only leaves out. */
const removed = (nulls: unknown, body: unknown): ReadonlyArray<ReadonlyArray<string>> =>
  Object.entries(isObject(nulls) ? nulls : {}).flatMap(([key, value]) => {
    if (value === null) return isObject(body) && Object.hasOwn(body, key) ? [] : [[key]]
    return removed(value, at(body, [key])).map((keys) => [key, ...keys])
  })

/** The dotted paths of these attributes' properties, down to the ones that differ inside an object. */
const masked = (members: ReadonlyArray<Member>, value: unknown, prior: unknown): ReadonlyArray<string> =>
  members.flatMap((one) => {
    if (Names.isInline(one.keys)) return Names.places(one)
    const [is, was, path] = [Template.valueAt(value, one.name), Template.valueAt(prior, one.name), one.keys.join(".")]
    if (!Field.isSingle(one.field.shape) || one.encode || !isObject(is) || !isObject(was)) return [path]
    const differs = ({ name, field }: Member): boolean =>
      name in is && !(Field.isComputed(field) && is[name] === null) && !Equal.equals(is[name], was[name])
    const inner = masked(one.members.filter(differs), is, was)
    return inner.length > 0 ? inner.map((rest) => `${path}.${rest}`) : [path]
  })

/** Undefined if the change does not concern this request. */
export const of = (
  means: Sending.Means,
  form: Form,
  { object, changes, follows, gate }: Change
): Payload | undefined => {
  const { endpoint, whole } = means
  const { members, merging, sends } = form
  const secrets = members.flatMap(({ name, field: { options } }) => {
    const isOurs = gate ? options.gate === gate : whole.prior !== null
    return options.writeOnly && isOurs && (object[name] ?? null) !== null ? [name] : []
  })
  // No plan shows a change to a write-only value, so one that the library has found due goes with any update.
  const due = { ...Struct.pick(object, secrets), ...changes }
  const needed = members.flatMap(({ name, field }) =>
    form.always.includes(name) ? [[name, (field.options.writeOnly ? whole.config : object)[name]]] : []
  )
  const value: Json = { ...(sends === "changes" ? due : object), ...Object.fromEntries(needed) }
  const writing = {
    clears: true,
    updating: true,
    merging,
    follows,
    resends: form.method === "PUT" || replaces(form),
    omit: Sending.isElsewhere(means)
  }
  const body: Payload["body"] = (shown, removing) => {
    const held = shown && asWritten(endpoint.members, form, shown)
    const how = { ...writing, removing, replacing: sends === "all" }
    return Body.of(members, { ...whole, value, held }, how, Object.keys(changes))
  }

  const changed = members.filter(({ name, keys }) => name in due && keys.length > 0)
  const nulls = body(undefined, true)
  const isInHole = form.holes.some((name) => (name.split(".")[0] ?? "") in changes)
  // What only a plan hook has changed is in no attribute, so `wrap` must carry it.
  const isHooked = Object.keys(changes).length === 0 && !form.isPartial && form.wrap !== undefined
  const isEmpty = changed.length === 0 || (sends === "changes" && Object.keys(nulls).length === 0)
  if (isEmpty && !isInHole && !isHooked) return undefined

  const lost = merging || form.method === "PUT" ? [] : removed(nulls, body(undefined, false))
  const lingering = (shown: Json = {}) => {
    const held = asWritten(endpoint.members, form, shown)
    return lost.find((keys) => (at(held, keys) ?? null) !== null)
  }
  return {
    body,
    mask: masked(changed, value, whole.prior),
    lingering: lost.length > 0 ? lingering : undefined,
    replaces: sends === "all" || Foreign.isAtStake(members, value, object, merging),
    needsRead:
      sends === "all" ||
      form.holes.includes("$etag") ||
      (follows && members.some(echoes)) ||
      Foreign.isAtStake(members, value, follows ? object : whole.prior, merging)
  }
}
