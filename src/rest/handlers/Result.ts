/**
 * Turns a service's JSON into a handler's result: the reverse of `Body.ts`. A property that is not there is left out,
 * and a value of the wrong type is passed on, since the library says what either means and names the attribute.
 */
import type * as Field from "../../model/schema/Field.ts"
import * as Plain from "../../model/schema/Plain.ts"
import * as Num from "../../model/value/Num.ts"
import type * as Api from "../Api.ts"
import * as Json from "../Json.ts"
import { type Member, valueIn } from "../Names.ts"

const structure = (shape: Field.Shape, members: ReadonlyArray<Member>, json: unknown, encoded: boolean): unknown => {
  // An id is often a number, and a 64-bit number often a string.
  if (shape.kind === "string") return Json.text(json) ?? json
  if (shape.kind === "number") return typeof json === "string" ? (Num.parse(json) ?? json) : json
  if (shape.kind === "object") return Json.isObject(json) && members.length > 0 ? of(members, json, encoded) : json
  if (!("element" in shape)) return json
  const inner = (value: unknown) => ofValue(shape.element, members, value, encoded)
  if (shape.kind === "one") return inner(json)
  if (Array.isArray(json)) return json.map(inner)
  return Json.isObject(json) ? Object.fromEntries(Object.entries(json).map(([key, one]) => [key, inner(one)])) : json
}

/** A result is in the types that handlers see, so a schema's transformation is run. */
const ofValue = (shape: Field.Shape, members: ReadonlyArray<Member>, json: unknown, encoded: boolean): unknown => {
  if (json === null) return null
  if (encoded || !shape.codec?.transforms) return structure(shape, members, json, encoded)
  const problems: Array<Plain.Problem> = []
  const value = Plain.fromPlain(shape, structure(shape, members, json, true), { problems, encoded: true })
  return problems.length > 0 ? json : Plain.toPlain(shape, value)
}

export const of = (members: ReadonlyArray<Member>, object: Api.Json, encoded = false): Api.Json =>
  Object.fromEntries(
    members.flatMap((member) => {
      const { name, field, members, decode } = member
      const json = valueIn(object, member)
      if (json === undefined) return []
      return [[name, ofValue(field.shape, members, json !== null && decode ? decode(json) : json, encoded)]]
    })
  )
