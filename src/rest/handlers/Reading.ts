/** Reads one object, and believes a reply only if it is about that object. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Compare from "../../model/schema/Compare.ts"
import * as Field from "../../model/schema/Field.ts"
import type { Gate } from "../../model/schema/References.ts"
import type { Api, Json } from "../Api.ts"
import * as Refusal from "../client/Refusal.ts"
import { isObject, reveal } from "../Json.ts"
import type { Member } from "../Names.ts"
import * as Names from "../Names.ts"
import { RestError } from "../RestError.ts"
import * as Endpoint from "./Endpoint.ts"
import * as Foreign from "./Foreign.ts"
import * as Result from "./Result.ts"
import * as Template from "./Template.ts"

export interface Found {
  /** As the service has it. */
  readonly object: Json
  readonly result: Json
  readonly etag?: string | undefined
  /** The service sent the read on to another address, as it may after a rename. */
  readonly moved?: boolean
}

const isSet = (given: unknown): boolean => {
  const value = reveal(given)
  return isObject(value) || Array.isArray(value) ? Object.values(value).some(isSet) : Boolean(value)
}

/** Whether the operator sets it, and every read of the stable API can show it. */
const isShown = ({ keys, field }: Member): boolean => {
  const { gate, unread, writeOnly } = field.options
  return keys.length > 0 && !Field.isComputed(field) && !(gate || unread || writeOnly)
}

/** Letter case does not count, since many services find `Name` as `name`. */
const isSame = ({ root, path }: Endpoint.Endpoint, name: string, one: Json, other: Json): boolean => {
  const compare = Compare.at(root, name.split("."))
  const [a, b] = [one, other].map((object) =>
    compare(path.textOf(object, name) ?? "")
      .normalize()
      .toLowerCase()
  )
  return a === b
}

/** The first of these attributes for which the object has another value than `known`. */
export const contradicts = (
  endpoint: Endpoint.Endpoint,
  names: ReadonlyArray<string>,
  object: Json,
  known: Json
): string | undefined => {
  const result = Endpoint.resultOf(endpoint, object, known)
  return names.find(
    (name) =>
      endpoint.path.textOf(known, name) && endpoint.path.textOf(result, name) && !isSame(endpoint, name, result, known)
  )
}

/** Whether the object shows its key, or else something that the operator has set. `{}` and `{"ok":true}` do not. */
export const isRecognised = (
  { members, path, placing, root }: Endpoint.Endpoint,
  key: string | undefined,
  object: Json,
  known: Json
): boolean => {
  const read = Result.of(members, object)
  const settable = members.filter((one) => isShown(one) && !placing.includes(one.name))
  if (settable.some(({ name }) => read[name] !== undefined)) return true
  const rest = Foreign.undeclared(members, object)
  // An error may name the object that it is about.
  if (key !== undefined && path.textOf(read, key))
    return !(settable.some(({ name }) => isSet(known[name])) && Refusal.mentionsError(rest))
  if (Object.keys(object).length === 1 && typeof (rest.message ?? rest.msg) === "string") return false
  if (key !== undefined && Object.keys(object).length === 0 && Template.fieldAt(root.shape, key)?.mode === "computed")
    return false
  // With no key to show, an object whose optional values have all been cleared may well be empty. An import has only nulls.
  return !settable.some(({ name, field }) =>
    field.mode === "required" ? known[name] === null || isSet(known[name]) : key !== undefined && isSet(known[name])
  )
}

/** A data source may ask by another name than the key, such as `me` or a login that the object shows. */
const isAlias = ({ members, path, placing }: Endpoint.Endpoint, name: string, object: Json, known: Json): boolean => {
  const asked = path.textOf(known, name)?.toLowerCase() ?? ""
  return (
    /\D/.test(asked) &&
    members.every(({ name, field }) => placing.includes(name) || field.fallback !== null || !isSet(known[name])) &&
    [...Object.values(object), "me", "self", "current", "latest"].some(
      (value) => typeof value === "string" && value.toLowerCase() === asked
    )
  )
}

const notAbout = (path: Template.Template, why: string) =>
  Effect.fail(
    new RestError(
      `The reply to a read of ${path.text} is not the object that was asked for: ${why}. Nothing was taken from it. Check the service's address and any proxy.`
    )
  )

/** The object with the key that `known` has, in the list that `at` gives. */
export const inList = (
  endpoint: Endpoint.Endpoint,
  api: Api,
  known: Json,
  at: Template.Template
): Effect.Effect<Found | null, RestError> =>
  Effect.gen(function* () {
    const { forms, path: own, root, objectIn } = endpoint
    const key = own.key ?? ""
    const { path, query } = yield* forms.read.address(known, at)
    // A list may have gone with its parent.
    const items = yield* Effect.catch(api.list(path, Schema.Unknown, query), (error) =>
      error.status === 404
        ? Effect.flatMap(api.find(path, query), (reply) => (reply ? Effect.fail(error) : Effect.succeed([])))
        : Effect.fail(error)
    )
    const keyOf = Endpoint.keyReader(endpoint)
    const compare = Compare.at(root, key.split("."))
    const objects = items.flatMap((item) => {
      const object = objectIn(item)
      return object === null ? [] : [object ?? (isObject(item) ? item : {})]
    })
    const texts = objects.map((object) => keyOf(object)?.normalize())
    if (texts.includes(undefined)) return yield* notAbout(at, `an item has no ${key}`)
    const wanted = compare(own.textOf(known, key) ?? "")
    const object = objects[texts.findIndex((text = "") => compare(text) === wanted)]
    return object ? { object, result: Endpoint.resultOf(endpoint, object, known) } : null
  })

/** The key, and the properties that hold something behind the gate. */
const selection = ({ members, path }: Endpoint.Endpoint, gate: Gate): ReadonlyArray<string> => {
  const wanted = members.filter(({ name, field }) => name === path.key || field.gates.includes(gate))
  return [...new Set(wanted.flatMap((one) => (Names.isInline(one.keys) ? Names.places(one) : one.keys.slice(0, 1))))]
}

/** The object that `known` gives the address of. Null if it is gone. For a `gate`, only its properties are asked for. */
export const find = (
  endpoint: Endpoint.Endpoint,
  api: Api,
  known: Json,
  gate?: Gate
): Effect.Effect<Found | null, RestError> =>
  Effect.gen(function* () {
    const { forms, collection, placing, root } = endpoint
    if (forms.listed) return yield* inList(endpoint, api, known, forms.read.path)
    // An import knows only what is in `path`.
    const at = forms.read.path.fits(known) ? forms.read.path : endpoint.path
    const { path, query } = yield* forms.read.address(known, at)
    const beside =
      at.text === endpoint.path.text && collection.fits(known) ? { collection: yield* collection.fill(known) } : {}
    const reply = yield* api.find(path, { ...query, ...beside, select: gate && selection(endpoint, gate) })
    // A membership is only there or not, and its read may answer 204.
    const object = reply && (reply.json === undefined && reply.status === 204 ? {} : endpoint.objectIn(reply.json))
    if (reply === null || object === null) return null
    if (object === undefined) return yield* notAbout(at, "it holds no object")
    // Either no gated value is set or the reply is hollow, and only the whole object can tell which.
    if (gate && !endpoint.isPart && Object.keys(Result.of(endpoint.members, object)).length === 0)
      return yield* find(endpoint, api, known)
    if (!gate && !isRecognised(endpoint, at.key, object, known))
      return yield* notAbout(
        at,
        at.key && !at.textOf(Result.of(endpoint.members, object), at.key)
          ? `it has no ${at.key}`
          : "it has none of its properties"
      )

    const moved = reply.moved !== undefined
    const fixed = ["id", ...placing].filter((name) => Template.fieldAt(root.shape, name)?.mode === "computed")
    const other = contradicts(endpoint, moved ? fixed : at.names, object, known)
    if (other && !isAlias(endpoint, other, object, known)) return yield* notAbout(at, `it has another ${other}`)
    // The object is the same under a parent's new name, so that must not replace it.
    const parents = placing.filter(
      (name) => moved && name !== endpoint.path.key && Template.fieldAt(root.shape, name)?.options.replace
    )
    const result = Template.withValues(Endpoint.resultOf(endpoint, object, known), parents, known)
    return { object, result, etag: reply.headers.etag, moved }
  })

export const get = (...args: Parameters<typeof find>): Effect.Effect<Json | null, RestError> =>
  Effect.map(find(...args), (found) => found?.result ?? null)
