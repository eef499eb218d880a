/** A path such as `/zones/{zone_id}/records/{id}?view=full`, or a header's value, whose holes are filled from attributes. */
import { unescape as percentDecode } from "node:querystring"
import * as Effect from "effect/Effect"
import * as Declare from "../../model/schema/Declare.ts"
import * as Field from "../../model/schema/Field.ts"
import type { Json, Path } from "../Api.ts"
import { isSegment } from "../client/Address.ts"
import { isObject, reveal, text } from "../Json.ts"
import { RestError } from "../RestError.ts"

export interface Template {
  readonly text: string
  readonly segments: Path
  /** The attributes in it, in order. One inside a block or an object has a dotted name. */
  readonly names: ReadonlyArray<string>
  /** The attribute that tells an object from the others in its collection: in the last segment, or else in the query. */
  readonly key: string | undefined
  /** The text of one attribute in `object`. Undefined if it has none. */
  textOf(object: Json, name: string): string | undefined
  /** Whether `object` has a value for every hole. */
  fits(object: Json): boolean
  /** Each value stays within its segment. Fails if one is null, or is text that no segment can hold. */
  fill(object: Json): Effect.Effect<Path, RestError>
  /** The query, for an object that fits. */
  parameters(object: Json): Readonly<Record<string, string>>
  /** The key's text in a URL of such an object, which may be relative. */
  keyIn(url: string): string | undefined
}

const hole = /\{([^{}]*)\}/g

export const namesIn = (text: string): ReadonlyArray<string> => Array.from(text.matchAll(hole), ([, name = ""]) => name)

/** The attribute with this dotted name, if it has one place in the object. */
export const fieldAt = (shape: Field.ObjectShape, name: string): Field.Field | undefined => {
  const [first = "", ...rest] = name.split(".")
  const field = shape.fields.get(first)
  if (!field || rest.length === 0) return field
  const inner = Field.isSingle(field.shape) ? Field.nested(field.shape) : undefined
  return inner && fieldAt(inner, rest.join("."))
}

export const valueAt = (object: unknown, name: string): unknown =>
  name.split(".").reduce((outer, key) => reveal(isObject(outer) ? outer[key] : undefined), object)

/** Where a diagnostic about an attribute with this dotted name points: at the outermost block. */
export const pathOf = (name: string | undefined): ReadonlyArray<string> | undefined => name?.split(".").slice(0, 1)

/** `object` with another value under a dotted name. */
export const withValue = (object: Json, name: string, value: unknown): Json => {
  const [first = "", ...rest] = name.split(".")
  const inner = reveal(object[first])
  return { ...object, [first]: rest.length ? withValue(isObject(inner) ? inner : {}, rest.join("."), value) : value }
}

/** `object` with the values that `source` has under these names. */
export const withValues = (object: Json, names: ReadonlyArray<string>, source: Json): Json =>
  names.reduce((result, name) => withValue(result, name, valueAt(source, name) ?? undefined), object)

const textAt = (shape: Field.ObjectShape, object: Json, name: string): string | undefined => {
  const [plain, codec] = [valueAt(object, name) ?? null, fieldAt(shape, name)?.shape.codec]
  const encoded = plain !== null && codec?.transforms ? codec.encode(plain) : { value: plain }
  if (!("value" in encoded)) return undefined
  return typeof encoded.value === "boolean" ? String(encoded.value) : text(encoded.value)
}

/** The entries whose holes all have a value, filled. */
export const filled = (shape: Field.ObjectShape, entries: Readonly<Record<string, string>>, object: Json) =>
  Object.fromEntries(
    Object.entries(entries).flatMap(([key, value]) =>
      namesIn(value).every((name) => textAt(shape, object, name) !== undefined)
        ? [[key, value.replace(hole, (_, name) => textAt(shape, object, name) ?? "")] as const]
        : []
    )
  )

/** `owner` starts the message of a `DeclarationError`. */
export const make = (owner: string, shape: Field.ObjectShape, path: string): Template => {
  if (typeof path !== "string" || /#|^[^?]*:\/\//.test(path))
    Declare.refuse(`${owner} needs a path such as "/sites/{id}", with no host.`)
  if (/[{}]/.test(path.replace(hole, ""))) Declare.refuse(`${owner} has a brace without its partner in ${path}.`)
  for (const [, written, name = ""] of path.matchAll(/\/([:<]([\w.]+)>?)(?=[/?]|$)/g)) {
    if (fieldAt(shape, name)) Declare.refuse(`${owner} has ${written} in a path. Write {${name}}.`)
  }
  const names = namesIn(path)
  for (const name of names) {
    const field = fieldAt(shape, name)
    if ((field?.shape.kind !== "string" && field?.shape.kind !== "number") || field.options.gate)
      Declare.refuse(`${owner} has {${name}} in a path, which is not one of its stable string or number attributes.`)
  }
  const [before = "", ...after] = path.split("?")
  const segments = before.split("/").filter(Boolean)
  const query = Object.fromEntries(new URLSearchParams(after.join("?")))
  const keyed =
    namesIn(segments.at(-1) ?? "").length > 0
      ? undefined
      : Object.entries(query).findLast(([, value]) => value.includes("{"))
  const pattern = keyed?.[1] ?? segments.at(-1) ?? ""
  const textOf: Template["textOf"] = (object, name) => textAt(shape, object, name)
  return {
    text: path,
    segments,
    names,
    key: namesIn(pattern).at(-1),
    textOf,
    fits: (object) => names.every((name) => textOf(object, name)),
    fill: (object) => {
      const unfit = names.find((name) => !isSegment(textOf(object, name) ?? ""))
      if (unfit) {
        return Effect.fail(
          new RestError(`No request was sent to ${path}: ${unfit} must be text other than "", "." or "..".`)
        )
      }
      return Effect.succeed(segments.map((one) => one.replace(hole, (_, name) => textOf(object, name) ?? "")))
    },
    parameters: (object) => filled(shape, query, object),
    keyIn: (url) => {
      const [, last = "", search] = /([^/?#]*)\/?(?:\?([^#]*))?(?:#.*)?$/.exec(url) ?? []
      const found = keyed ? (new URLSearchParams(search).get(keyed[0]) ?? "") : percentDecode(last)
      const [prefix = "", , suffix = ""] = pattern.split(hole)
      const rest = found.startsWith(prefix) ? found.slice(prefix.length) : found
      return (suffix && rest.endsWith(suffix) ? rest.slice(0, -suffix.length) : rest) || undefined
    }
  }
}

/** The path of the collection that holds the objects of `template`, with the part of the query that is not the key. */
export const parent = ({ segments, text, key }: Template): string => {
  const isInQuery = key !== undefined && !segments.at(-1)?.includes(`{${key}}`)
  const query = (text.split("?")[1]?.split("&") ?? []).filter((one) => !one.includes(`{${key}}`))
  return `/${(isInQuery ? segments : segments.slice(0, -1)).join("/")}${query.length > 0 ? `?${query.join("&")}` : ""}`
}
