/**
 * The `compare` option of an attribute, as functions that give equivalent values one form. A service may return `ABC`
 * for `abc`, reorder a JSON document or keep a number in 32 bits, and without this every plan would show a change.
 */
import * as Sync from "../task/Sync.ts"
import * as JsonText from "../value/json/JsonText.ts"
import * as Num from "../value/Num.ts"
import type { Path } from "../value/Path.ts"
import * as Field from "./Field.ts"
import * as Plain from "./Plain.ts"

/** Gives equivalent values the same text. */
export interface Text {
  (text: string): string
  /** Left out where numbers are compared as they are. */
  readonly number?: (shape: Field.Shape, value: Num.Num) => string
}

/** For an attribute without `compare`. */
export const exactly: Text = (text) => text

export const ignoringCase: Text = (text) => text.toLowerCase()

export const json: Text = (text) => {
  try {
    return JsonText.format(JsonText.parse(text))
  } catch {
    return text
  }
}

/** Whether a shape can hold a string at any depth. */
export const holdsText = (shape: Field.Shape): boolean =>
  Field.primitives(shape).some((kind) => kind === "string" || kind === "dynamic")

/** An author's function gets the attribute's strings, or its numbers if it has no string. */
const custom = (shape: Field.Shape, compare: (value: never) => unknown): Text => {
  const form = (value: unknown): string => {
    const given = Sync.result("A compare function", compare(value as never))
    return Num.is(given) ? Num.format(given) : String(given)
  }
  if (holdsText(shape)) return form
  const number: Text["number"] = (own, value) => form(Plain.toPlain(own, value, { encoded: true }))
  return Object.assign((text: string) => text, { number })
}

const made = new WeakMap<Field.Field, Text>()

/** The equivalence for the values of a field: its own, or else that of the field around it. */
export const of = (field: Field.Field, outer: Text): Text => {
  const { compare } = field.options
  if (!compare) return outer
  if (typeof compare === "string") return compare === "json" ? json : ignoringCase
  const text = made.get(field) ?? custom(field.shape, compare)
  made.set(field, text)
  return text
}

/** The equivalence at a path inside a field: that of the innermost attribute on the way that has one. */
export const at = (field: Field.Field, path: Path, outer: Text = exactly): Text => {
  const [name, ...rest] = path.filter((step) => typeof step === "string")
  const inner = name === undefined ? undefined : Field.nested(field.shape)?.fields.get(name)
  return inner ? at(inner, rest, of(field, outer)) : of(field, outer)
}
