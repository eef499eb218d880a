/** The id of an import that is declared by attribute names: one value, or several with a slash between them. */

import * as Effect from "effect/Effect"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import type * as Field from "../../model/schema/Field.ts"
import * as Invariants from "../../model/schema/Invariants.ts"
import * as Plain from "../../model/schema/Plain.ts"
import * as Walk from "../../model/schema/Walk.ts"
import * as Num from "../../model/value/Num.ts"
import * as Value from "../../model/value/Value.ts"
import type { ValueError } from "../../model/value/ValueError.ts"

const separator = "/"

/** `%2F` is a slash inside a part, and `%252F` is that text itself. Any other percent sign is only that. */
const unescaped = (part: string): string => part.replace(/%2F|%25(?=(?:25)*2F)/gi, decodeURIComponent)

/** Undefined for a function, and for no import. */
export const names = (option: unknown): ReadonlyArray<string> | undefined =>
  typeof option === "string" ? [option] : Array.isArray(option) ? option : undefined

/** Such as `ZONE_ID/ID`. */
export const form = (names: ReadonlyArray<string>): string => names.join(separator).toUpperCase()

/** One part of an id as a value of its attribute, or what is wrong with it. */
const part = (name: string, shape: Field.Shape, text: string): Effect.Effect<Value.Value, string> =>
  Effect.gen(function* () {
    if (text.trim() === "") return yield* Effect.fail(`${name} is empty`)
    // An object that exists may have a name that a check would refuse for a new one.
    if (shape.kind === "string" && !shape.literals && !shape.codec?.transforms) return text
    const pastLimit = (error: unknown): string => `in ${name}, ${(error as ValueError).message}`
    const value =
      shape.kind === "string" ? text : yield* Effect.try({ try: () => Num.parse(text.trim()), catch: pastLimit })
    if (value === undefined) return yield* Effect.fail(`${name} must be a number`)
    const [problem] = Invariants.ofValue(shape, value, [])
    return problem ? yield* Effect.fail(`${name} ${problem.reason}`) : value
  })

/** The value of each attribute. The failure gives the form that the id must have. */
export const parse = (
  type: string,
  shape: Field.ObjectShape,
  names: ReadonlyArray<string>,
  id: string
): Effect.Effect<ReadonlyArray<readonly [string, Value.Value]>, Diagnostic.Failure> => {
  const pieces = id.split(separator).map(unescaped)
  // A string at the end takes the rest, as in `acme/site/release/*`.
  const last = Walk.member(shape, names.at(-1) ?? "").kind === "string" ? pieces.splice(names.length - 1) : []
  const parts = names.length === 1 ? [id] : last.length > 0 ? [...pieces, last.join(separator)] : pieces
  const entry = (name: string, at: number) =>
    Effect.map(part(name, Walk.member(shape, name), (parts[at] ?? "").normalize()), (value) => [name, value] as const)
  const entries =
    parts.length === names.length
      ? Effect.forEach(names, entry)
      : Effect.fail(`it needs ${names.length} parts, with ${separator} between them`)
  // A value with a slash in it makes too many parts, or an empty one if it starts or ends with the slash.
  const hint =
    names.length > 1 && (id.split(separator).length > names.length || parts.includes(""))
      ? " Write a / inside a part as %2F."
      : ""
  return Effect.mapError(entries, (problem) =>
    Diagnostic.failure(
      `Cannot import ${type}`,
      `The id ${Prose.quote(id)} does not have the form ${form(names)}: ${Prose.sentence(problem)}${hint}`
    )
  )
}

/**
 * Adds the unread attributes that an import function cut out of the id. Its other unread values are ignored, as in any
 * result: a function that looks the object up returns the service's masks.
 */
export const withUnreadParts = (
  shape: Field.ObjectShape,
  id: string,
  state: Value.Value,
  result: unknown
): Value.Value => {
  const given = Plain.fromPartial(shape, result ?? {}, { problems: [] })
  return Value.mapMembers(state, (value, name) => {
    const part = shape.fields.get(String(name))?.options.unread ? Value.get(given, name) : null
    if (Num.is(part)) return id.includes(Num.format(part)) ? part : value
    return typeof part === "string" && part !== "" && id.includes(part) ? part : value
  })
}

/** The attributes that an import id may give. A function may give any that is a required, create-only string or number. */
export const parts = ({ fields }: Field.ObjectShape, how: unknown): ReadonlySet<Field.Field> => {
  const named = [how].flat()
  const mayBePart = ({ mode, options, shape }: Field.Field): boolean =>
    mode === "required" && options.replace === true && (shape.kind === "string" || shape.kind === "number")
  const found = [...fields].filter(([name, field]) =>
    typeof how === "function" ? mayBePart(field) : named.includes(name)
  )
  return new Set(found.map(([, field]) => field))
}
