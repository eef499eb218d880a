/**
 * Whether two values mean the same to a service, which is looser than Terraform's equality: empty is the same as null,
 * the `compare` option holds, and a number is what a handler makes of it. A value comes in, and a key comes out that
 * values of the same meaning share. Without it, a service that returns `[]` for null would show a change in every plan.
 * To compare values that are partly unknown, see `Matching.ts`.
 */
import * as Num from "../value/Num.ts"
import * as Value from "../value/Value.ts"
import * as Compare from "./Compare.ts"
import type * as Field from "./Field.ts"
import * as Plain from "./Plain.ts"
import * as Walk from "./Walk.ts"

type Any = Value.Value<Value.Marker>
type Fields = ReadonlySet<Field.Field>

const none: Fields = new Set()

/** What a handler would return for a transformed value that it did not change. */
const roundTrip = (shape: Field.Shape, value: Value.Value): Value.Value => {
  const decoded = shape.codec?.decode(Plain.toPlain(shape, value, { encoded: true }))
  return decoded && "value" in decoded ? Plain.fromPlain(shape, decoded.value, { problems: [] }) : value
}

/** A text that two known values share exactly when they mean the same. The fields in `skip` do not count. */
export const key = (shape: Field.Shape, given: Any, text: Compare.Text, skip: Fields = none): string => {
  const value = Value.bare(
    shape.codec?.transforms && Value.isKnown(given) ? roundTrip(shape, given as Value.Value) : given
  )
  if (value === null || value === "") return ""
  if (typeof value === "string") {
    const canonical = text(value)
    return `${canonical.length}'${canonical}`
  }
  if (typeof value === "boolean") return String(value)
  if (Value.isOpen(value)) return "?"
  if (Num.is(value) && text.number) return `#${text.number(shape, value)}`
  if (Num.is(value))
    return shape.kind === "number" && shape.as === "double" ? `${Num.toNumber(value)}` : Num.format(value)
  if (shape.kind === "one") return key(shape.element, Value.get(value, 0), text, skip)
  const parts: Array<string> = []
  if (shape.kind === "object") {
    for (const [name, field] of shape.fields) {
      const inner = skip.has(field) ? "" : key(field.shape, Value.get(value, name), Compare.of(field, text), skip)
      if (inner !== "") parts.push(`${name}=${inner}`)
    }
    return parts.length === 0 ? "" : `{${parts.join()}}`
  }
  for (const [at, member] of Value.members(value)) {
    const inner = key(Walk.member(shape, at), member, text, skip)
    parts.push(typeof at === "string" ? `${at.length}'${at}=${inner}` : inner)
  }
  const ordered = shape.kind !== "set" && Value.isArray(value)
  return parts.length === 0 ? "" : `[${(ordered ? parts : [...new Set(parts)].sort()).join()}]`
}
