/** A path such as `/zones/{zone_id}/records/{id}`, whose holes are filled from attributes. */
import * as Effect from "effect/Effect"
import * as Declare from "../../model/schema/Declare.ts"
import type * as Field from "../../model/schema/Field.ts"
import type { Json, Path } from "../Api.ts"
import { isSegment } from "../client/Address.ts"
import { reveal, text } from "../Json.ts"
import { RestError } from "../RestError.ts"

export interface Template {
  readonly segments: Path
  /** The attributes in it, in order. */
  readonly names: ReadonlyArray<string>
  /** The attribute in its last segment, which tells an object from the others in its collection. */
  readonly key: string | undefined
  /** The text of one attribute in `object`. Undefined if it has none. */
  textOf(object: Json, name: string): string | undefined
  /** Each value stays within its segment. Fails if one is null, or is text that no segment can hold. */
  fill(object: Json): Effect.Effect<Path, RestError>
}

const hole = /\{([^{}]*)\}/g

const namesIn = (text: string): ReadonlyArray<string> => Array.from(text.matchAll(hole), ([, name = ""]) => name)

/** `owner` starts the message of a `DeclarationError`. */
export const make = (owner: string, { fields }: Field.ObjectShape, path: string): Template => {
  if (typeof path !== "string" || /[?#]|:\/\/|[{}]/.test(path.replace(hole, "")))
    Declare.refuse(`${owner} needs a path such as "/sites/{id}", with no host and no query.`)
  const names = namesIn(path)
  for (const name of names) {
    const field = fields.get(name)
    if ((field?.shape.kind !== "string" && field?.shape.kind !== "number") || field.options.gate)
      Declare.refuse(`${owner} has {${name}} in a path, which is not one of its stable string or number attributes.`)
  }
  const textOf: Template["textOf"] = (object, name) => {
    const [plain, codec] = [reveal(object[name]) ?? null, fields.get(name)?.shape.codec]
    const encoded = plain !== null && codec?.transforms ? codec.encode(plain) : { value: plain }
    return "value" in encoded ? text(encoded.value) : undefined
  }
  const segments = path.split("/").filter(Boolean)
  return {
    segments,
    names,
    key: namesIn(segments.at(-1) ?? "").at(-1),
    textOf,
    fill: (object) => {
      const unfit = names.find((name) => !isSegment(textOf(object, name) ?? ""))
      if (unfit) {
        return Effect.fail(
          new RestError(`No request was sent to ${path}: ${unfit} must be text other than "", "." or "..".`)
        )
      }
      return Effect.succeed(segments.map((one) => one.replace(hole, (_, name) => textOf(object, name) ?? "")))
    }
  }
}

/** The path of the collection that holds the objects of `template`. */
export const parent = ({ segments }: Template): string => `/${segments.slice(0, -1).join("/")}`
