/**
 * Between a `Type` and its JSON notation, such as `["list","string"]`. The CLI gets each attribute's type in this form,
 * and every dynamic value carries one.
 */
import { memoize } from "effect/Function"
import * as Limits from "../Limits.ts"
import * as Text from "../Text.ts"
import * as Type from "../Type.ts"
import { tooDeep, ValueError } from "../ValueError.ts"

const write = (type: Type.Type, depth: number): string => {
  if (depth > Limits.depth) throw tooDeep()
  if ("element" in type) return `["${type.kind}",${write(type.element, depth + 1)}]`
  if (type.kind === "tuple") return `["tuple",[${type.elements.map((element) => write(element, depth + 1))}]]`
  if (type.kind !== "object") return `"${type.kind}"`
  const attributes = Type.sortedAttributes(type.attributes)
  return `["object",{${attributes.map(([name, member]) => `${Text.quote(name)}:${write(member, depth + 1)}`)}}]`
}

/** A type in cty's JSON notation, byte for byte as the CLI writes it. Equal types have equal texts. */
export const encode: (type: Type.Type) => string = memoize((type: Type.Type) => write(type, 0))

const read = (json: unknown, depth: number): Type.Type => {
  if (depth > Limits.depth) throw tooDeep()
  if (json === "string" || json === "number" || json === "bool" || json === "dynamic") return { kind: json }
  // A type constraint may list an object's optional attributes in a third place, which means nothing for a value.
  const wellFormed = Array.isArray(json) && json.length === (json[0] === "object" && Array.isArray(json[2]) ? 3 : 2)
  const [kind, inner]: ReadonlyArray<unknown> = wellFormed ? json : []
  if (kind === "list" || kind === "set" || kind === "map") return { kind, element: read(inner, depth + 1) }
  if (kind === "tuple" && Array.isArray(inner)) return Type.tuple(inner.map((element) => read(element, depth + 1)))
  if (kind === "object" && typeof inner === "object" && inner !== null && !Array.isArray(inner)) {
    const entries: ReadonlyArray<[string, unknown]> = inner instanceof Map ? [...inner] : Object.entries(inner)
    return Type.object(entries.map(([name, member]) => [Text.normalize(name), read(member, depth + 1)]))
  }
  throw new ValueError("its type is not a Terraform type")
}

/** Reads parsed JSON, whose objects may be plain or `Map`s. Throws `ValueError`. */
export const decode = (json: unknown): Type.Type => read(json, 0)
