/** Changes an object that exists: sends each request that a change concerns, and sees that a removed key has gone. */
import * as Effect from "effect/Effect"
import * as Equal from "effect/Equal"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Field from "../../model/schema/Field.ts"
import type { Json } from "../Api.ts"
import { at, isObject, reveal } from "../Json.ts"
import * as Names from "../Names.ts"
import { RestError } from "../RestError.ts"
import * as Body from "./Body.ts"
import * as Endpoint from "./Endpoint.ts"
import * as Erasure from "./Erasure.ts"
import * as Foreign from "./Foreign.ts"
import type { Form } from "./Form.ts"
import * as Reading from "./Reading.ts"
import type { Means, Step } from "./Sending.ts"
import * as Sending from "./Sending.ts"
import * as Template from "./Template.ts"
import * as Waiting from "./Waiting.ts"

export interface Change {
  /** Says where the object is now. */
  readonly state: Json
  /** All attributes as they are to be. */
  readonly object: Json
  readonly changes: Json
  /** Another write has just been made. */
  readonly follows: boolean
}

const pick = (object: Json, names: ReadonlyArray<string>): Json =>
  Object.fromEntries(names.flatMap((name) => (object[name] === undefined ? [] : [[name, object[name]]])))

const echoes = ({ echo, field, members }: Names.Member): boolean =>
  (echo === true && field.mode === "computed") || members.some(echoes)

/**
 * No plan shows a change to a write-only value. One that has a version beside it goes when that changes, and any other
 * with each update. Arrays are replaced whole, so those in their elements always go.
 */
const withoutUnchangedSecrets = (
  members: ReadonlyArray<Names.Member>,
  value: Json,
  { prior, planned }: Body.Place
): Json =>
  Object.fromEntries(
    Object.entries(value).flatMap(([name, inner]) => {
      const { field, members: inside = [] } = members.find((one) => one.name === name) ?? {}
      const [was, is] = [prior, planned].map((one) => (key: string) => reveal(at(one, key))) as [Get, Get]
      const version = [`${name}_version`, name.replace(/_wo$/, "_version")].find(
        (one) => one !== name && members.some((other) => other.name === one)
      )
      if (field?.options.writeOnly)
        return version && prior && `${was(version)}` === `${is(version)}` ? [] : [[name, inner]]
      const object = field?.holdsSecret && ["object", "one"].includes(field.shape.kind) ? reveal(inner) : undefined
      return [
        [
          name,
          isObject(object)
            ? withoutUnchangedSecrets(inside, object, { value, prior: was(name), planned: is(name) })
            : inner
        ]
      ]
    })
  )

type Get = (key: string) => unknown

/** The service's object with each property where this request has it, if that is not where reads have it. */
const asWritten = (read: ReadonlyArray<Names.Member>, { members }: Form, object: Json): Json =>
  read.reduce((json, { name, keys, field }) => {
    const own = members.find((one) => one.name === name)?.keys
    const held = at(object, keys)
    if (keys.length === 0 || held === undefined || `${own}` === `${keys}`) return json
    // What is not this request's to send goes back as it came, unless it is the service's own or a mask.
    if (own === undefined) return field.mode === "computed" || field.options.unread ? Foreign.without(json, keys) : json
    return own.length === 0 ? Foreign.without(json, keys) : Body.put(Foreign.without(json, keys), own, held)
  }, object)

/** The places at which `nulls` removes a key that `body` only leaves out. */
const removed = (nulls: unknown, body: unknown): ReadonlyArray<ReadonlyArray<string>> =>
  Object.entries(isObject(nulls) ? nulls : {}).flatMap(([key, value]) => {
    if (value === null) return at(body, [key]) === undefined ? [[key]] : []
    return removed(value, at(body, [key])).map((keys) => [key, ...keys])
  })

/** The dotted paths of these attributes' properties, down to the ones that differ inside an object. */
const masked = (members: ReadonlyArray<Names.Member>, value: unknown, prior: unknown): ReadonlyArray<string> =>
  members.flatMap((one) => {
    const [is, was] = [value, prior].map((object) => reveal(at(object, one.name)))
    if (Names.isInline(one.keys)) return Names.places(one)
    const inner =
      Field.isSingle(one.field.shape) && !one.encode && isObject(is) && isObject(was)
        ? one.members.filter(
            ({ name, field }) =>
              field.mode !== "computed" &&
              name in is &&
              !(Field.isComputed(field) && is[name] === null) &&
              !Equal.equals(is[name], was[name])
          )
        : []
    return inner.length > 0 ? masked(inner, is, was).map((path) => [...one.keys, path].join(".")) : [one.keys.join(".")]
  })

/** The object once this request has been made, which may have renamed it. */
const after = ({ placing }: Endpoint.Endpoint, { members }: Form, { state, changes }: Change): Json => {
  const next = {
    ...state,
    ...pick(
      changes,
      members.map(({ name }) => name)
    )
  }
  return placing.reduce(
    (known, name) => Template.withValue(known, name, Template.valueAt(next, name) ?? Template.valueAt(state, name)),
    next
  )
}

/** Gives the object if the reply, or a read that had to be made, shows it. */
export const send = (means: Means, form: Form, { state, object, changes, follows }: Change): Step<Json | undefined> =>
  Effect.gen(function* () {
    const { endpoint, api, version, whole, look } = means
    const { members, merging, method, sends } = form
    const omit = Sending.isElsewhere(means)
    const secrets = members.flatMap(({ name, field: { options } }) =>
      options.writeOnly && (options.gate?.name ?? version) === version && (!follows || options.gate || name in changes)
        ? [name]
        : []
    )
    const some = { ...pick(object, secrets), ...changes }
    const value =
      sends === "changes"
        ? { ...withoutUnchangedSecrets(members, some, { ...whole, value: some }), ...pick(object, form.always) }
        : object
    const changed = members.filter(({ name, keys }) => name in changes && keys.length > 0)
    const hasSecret = sends === "changes" ? secrets.some((name) => (value[name] ?? null) !== null) : secrets.length > 0
    const isInHole = form.holes.some((name) => (name.split(".")[0] ?? "") in changes)
    // What only a plan hook has changed is in no attribute, so `wrap` must carry it.
    const isHooked = Object.keys(changes).length === 0 && !form.isPartial && form.wrap !== undefined
    if (changed.length === 0 && !hasSecret && !isInHole && !isHooked) return undefined

    const bodyOf = (found: Reading.Found | undefined, removing: boolean): Json => {
      const writing = { clears: true, updating: true, replacing: sends === "all", merging, removing, follows, omit }
      const held = found && asWritten(endpoint.members, form, found.object)
      return Body.of(members, { ...whole, value, held }, writing, Object.keys(changes))
    }
    const now = after(endpoint, form, { state, object, changes, follows })
    const mask = members.filter(
      (one) => changed.includes(one) || (secrets.includes(one.name) && (value[one.name] ?? null) !== null)
    )
    const $changed = masked(mask, value, whole.prior).join(",")
    const readsFirst =
      sends === "all" ||
      form.holes.includes("$etag") ||
      (follows && members.some(echoes)) ||
      Foreign.isAtStake(members, value, follows ? object : whole.prior, merging)

    const write = (known: Json, removing: boolean) => {
      const once = (found?: Reading.Found, headers = {}) =>
        Effect.gen(function* () {
          const json = bodyOf(found, removing)
          const holes = {
            ...object,
            ...pick(
              known,
              form.path.names.map((name) => name.split(".")[0] ?? "")
            ),
            $etag: found?.etag,
            $changed
          }
          const body = form.wrap?.(json, version) ?? json
          const reply = yield* api.request(
            yield* Sending.request(means, form, { ...known, ...holes }, { body, headers })
          )
          const waited = [yield* Waiting.forOperation(means, reply), yield* Waiting.untilReady(means, now)]
          const shown =
            waited.includes(true) || reply.status === 202 || (form.path.text !== endpoint.path.text && form.isPartial)
              ? undefined
              : endpoint.objectIn(reply.json)
          const isOurs = shown && isWhole(endpoint, shown, now)
          return isOurs ? shown : undefined
        })
      const read = follows ? Waiting.untilThere(means, known) : look(known)
      return readsFirst
        ? Sending.afterRead(
            Effect.filterOrFail(
              read,
              (found) => found !== null,
              () => Sending.isGone
            ),
            once
          )
        : once()
    }

    if (sends === "changes" && !isInHole && !isHooked && Object.keys(bodyOf(undefined, true)).length === 0)
      return undefined
    const erases = sends === "all" && method === "PUT"
    if (erases) yield* Erasure.refuse(means, form, object)
    let shown = yield* write(state, merging)
    if (erases) Erasure.remember(means, form, object)
    // A service that merges a PATCH keeps a key that is only left out.
    const lost = merging || method === "PUT" ? [] : removed(bodyOf(undefined, true), bodyOf(undefined, false))
    for (const isLast of lost.length > 0 ? [false, true] : []) {
      shown ??= (yield* look(now))?.object
      const held = shown && asWritten(endpoint.members, form, shown)
      const stays = lost.find((keys) => (at(held, keys) ?? null) !== null)
      if (!stays) break
      if (isLast) return yield* Effect.fail(notRemoved(members, stays))
      shown = yield* Effect.mapError(write(now, true), (error) =>
        error instanceof RestError ? notRemoved(members, stays, error.message) : error
      )
    }
    return shown && Endpoint.resultOf(endpoint, shown, { ...now, ...object, ...pick(now, endpoint.placing) })
  })

/** Whether the reply to a write is the object, and not a receipt or another one. */
const isWhole = (endpoint: Endpoint.Endpoint, object: Json, known: Json): boolean =>
  Reading.isRecognised(endpoint, endpoint.path.key ?? "", object, known) &&
  !Reading.contradicts(endpoint, endpoint.path.names, object, known)

const notRemoved = (
  members: ReadonlyArray<Names.Member>,
  keys: ReadonlyArray<string>,
  why = ""
): Diagnostic.Failure => {
  const name = members.find((one) => one.keys.length > 0 && one.keys.every((key, index) => keys[index] === key))?.name
  return Diagnostic.failure(
    "The service kept a key that was removed",
    `It still has the key in ${name ?? "the object"}, after a PATCH without it and another with null for it. The provider's authors may need updateWith: "merge-patch" or "PUT". ${why}`.trim(),
    name ? [name] : []
  )
}

/** Sends each of the update's requests that has something to say. */
export const all = (means: Means, change: Change): Step<Json> =>
  Effect.gen(function* () {
    const { endpoint } = means
    let [current, result]: [Change, Json | undefined] = [change, undefined]
    for (const form of endpoint.forms.update) {
      const shown = yield* send(means, form, current)
      const sent = pick(
        change.changes,
        form.members.map(({ name }) => name)
      )
      const hasSent = Object.keys(sent).length > 0
      result = hasSent ? shown : (shown ?? result)
      if (!hasSent || form === endpoint.forms.update.at(-1)) continue
      means.checkpoint(sent)
      current = { ...current, state: after(endpoint, form, current), follows: true }
    }
    return result ?? {}
  })
