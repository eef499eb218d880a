/** A tier made of a tree whose keys are the settings' own names, as a config file is. It reports keys that name none. */
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import { nearest } from "../../model/diagnostic/Suggestion.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Walk from "../../model/schema/Walk.ts"
import type * as Path from "../../model/value/Path.ts"
import * as Value from "../../model/value/Value.ts"
import { undecodable } from "../Files.ts"
import * as Raw from "../Raw.ts"
import * as Tier from "../Tier.ts"

const step = (raw: Raw.Raw | undefined, next: Path.Step): Raw.Raw | undefined => {
  if (raw === undefined || typeof next === "string") return raw && Raw.member(raw, next as string)
  if (typeof next === "object") return Raw.isTable(raw.content) ? raw.content.get(next.key) : undefined
  return Raw.isList(raw.content) ? raw.content[next] : raw
}

/** For a field with attributes of its own: which objects there are. Each attribute is then looked up by itself. */
const outline = (shape: Field.Shape, { content }: Raw.Raw): Value.Value | undefined => {
  if (Raw.isList(content)) {
    const fits = shape.kind !== "map" && shape.kind !== "object" && (shape.kind !== "one" || content.length < 2)
    return fits && content.every((element) => Raw.isTable(element.content)) ? content.map(() => new Map()) : undefined
  }
  if (!Raw.isTable(content)) return undefined
  if (shape.kind !== "map") return shape.kind === "object" ? new Map() : [new Map()]
  const fits = [...content.values()].every((element) => Raw.isTable(element.content))
  return fits ? new Map(Array.from(content.keys(), (key) => [key, new Map()])) : undefined
}

/** Why it, or something in it, is not what was meant. */
const doubtsIn = ({ content, doubt }: Raw.Raw): ReadonlyArray<string | undefined> => {
  if (Raw.isTable(content)) return [doubt, ...[...content].flatMap(([key, at]) => [undecodable(key), ...doubtsIn(at)])]
  return [doubt, ...(Raw.isList(content) ? content.flatMap(doubtsIn) : [undecodable(content ?? "")])]
}

export const tier = (root: Raw.Raw, origin: (raw: Raw.Raw) => Tier.Origin, place: string): Tier.Tier => ({
  ambient: false,
  lookup: (path, field) => {
    const raw = path.reduce(step, root)
    // `password: #9fT` may be a text that YAML took for a comment. After a setting of any other type, it is a comment.
    if (raw === undefined || (raw.content === null && !(raw.doubt && field.shape.kind === "string"))) return undefined
    if (Field.nested(field.shape)) {
      const value = raw.doubt ? undefined : outline(field.shape, raw)
      if (value !== undefined)
        return Field.isBlock(field) && Raw.isList(raw.content) && raw.content.length === 0
          ? undefined
          : Tier.answer(origin(raw), value)
      const reason =
        raw.doubt ??
        `must be ${Field.isSingle(field.shape) ? "one object" : `${field.shape.kind === "map" ? "a map" : "a list"} of objects`}`
      return Tier.answer(origin(raw), Value.unknown, { problem: { path, reason } })
    }
    const doubt = origin(raw).source === "file" ? doubtsIn(raw).find(Boolean) : undefined
    return Raw.answer(origin(raw), raw, path, field, doubt)
  },
  places: () => [place]
})

const mostStrays = 20

/** Warnings for the keys that name no setting, and errors for an import and for two that name the same one. */
export const strays = (
  shape: Field.Shape,
  root: Raw.Raw,
  origin: (raw: Raw.Raw) => Tier.Origin,
  own: ReadonlyArray<string> = []
): ReadonlyArray<Diagnostic.Diagnostic> => {
  const found: Array<Diagnostic.Diagnostic> = []
  const enter = (inner: Field.Shape, raw: Raw.Raw): void => {
    const { content } = raw
    if (Raw.isList(content)) for (const [index, at] of content.entries()) enter(Walk.member(inner, index), at)
    if (!Raw.isTable(content)) return
    if (inner.kind === "map") for (const at of content.values()) enter(inner.element, at)
    else if ("element" in inner) enter(inner.element, raw)
    if (inner.kind !== "object") return
    const names = new Map(Array.from(inner.fields, ([name, field]) => [name.toLowerCase(), field]))
    const seen = new Set<string>()
    for (const [key, at] of content) {
      const name = key.toLowerCase()
      const field = names.get(name)
      const { label } = origin(at)
      if (field && seen.has(name)) {
        found.push(Diagnostic.error(`${name} is set twice`, `${name} is set again at ${label}. Keep one of the two.`))
      } else if (field) enter(field.shape, at)
      else if (raw === root && at.content !== null && /^\$?(import|extend|include)s?$/.test(name)) {
        const detail = `${key} at ${label} is not followed: other files cannot be imported. Write their settings here.`
        found.push(Diagnostic.error(`Cannot read ${label}`, detail))
      } else if (!(raw === root && own.includes(name)) && found.length < mostStrays) {
        // A typing mistake can turn a secret into a key, or join one to it.
        const shown = at.content !== null && /^\$?[a-z][a-z_-]{0,40}\d?$/i.test(key) ? key : "The key"
        const near = nearest(key, inner.fields.keys())
        const hint = near ? ` Did you mean ${near}?` : ""
        found.push(
          Diagnostic.warning(
            `Unknown setting at ${label}`,
            `${shown} at ${label} is not a setting, and is ignored.${hint}`
          )
        )
      }
      seen.add(name)
    }
  }
  enter(shape, root)
  return found
}
