/**
 * Checks that a configured value is what a handler's types promise: present if required, a whole number where one is
 * declared, accepted by its Effect Schema. A value comes in and its problems come out; what is unknown is checked once
 * it is known. Unlike a rule (`model/rules/Rule.ts`), none of this can be waived, since the provider's code relies on it.
 */
import * as Prose from "../diagnostic/Prose.ts"
import * as Num from "../value/Num.ts"
import type { Path } from "../value/Path.ts"
import * as Value from "../value/Value.ts"
import * as Field from "./Field.ts"
import * as Plain from "./Plain.ts"
import * as Walk from "./Walk.ts"

const numberProblem = (as: "double" | "bigint" | "decimal", value: Num.Num): string | undefined => {
  if (as === "bigint") return Num.isInteger(value) ? undefined : "must be a whole number"
  if (typeof value === "number") return as === "decimal" && !Number.isFinite(value) ? "must be finite" : undefined
  // Rounding a third is what everyone expects of a double. Rounding an id sends a request about another object.
  const rounded = as === "double" && (Num.isInteger(value) || !Number.isFinite(Num.toNumber(value)))
  return rounded ? "has more digits than this attribute can hold exactly" : undefined
}

const countProblem = ({ shape, options }: Field.Field, value: Value.Value): string | undefined => {
  if (!Value.isArray(value) && value !== null) return undefined
  const count = value?.length ?? 0
  const most = shape.kind === "one" ? 1 : options.maxItems
  if (count < (options.minItems ?? 0))
    return `needs at least ${options.minItems} block${options.minItems === 1 ? "" : "s"}`
  const certain = shape.kind !== "set" || Value.isKnown(value)
  return most !== undefined && count > most && certain
    ? `allows at most ${most} block${most === 1 ? "" : "s"}`
    : undefined
}

/** An unknown may yet be the one, or null. */
const choiceProblems = (
  { fields }: Field.ObjectShape,
  value: Value.Value,
  path: Path
): ReadonlyArray<Plain.Problem> => {
  const possible = [...fields.keys()].filter((name) => Value.bare(Value.get(value, name)) !== null)
  const certain = possible.filter((name) => !Value.isUnknown(Value.bare(Value.get(value, name))))
  if (possible.length > 0 && certain.length < 2) return []
  const reason = `needs exactly one of ${Prose.list([...fields.keys()], "or")}, and has ${Prose.list(certain) || "none"}`
  return [{ path, reason }]
}

/**
 * What a handler's types promise, checked on every part that is known. The attributes of a nested object are left to
 * `ofField`, one by one; only an object that is null in a collection is reported here.
 */
export const ofValue = (shape: Field.Shape, value: Value.Value, path: Path): ReadonlyArray<Plain.Problem> => {
  if (value === null || Value.isUnknown(value)) return []
  if (shape.kind === "object" && !shape.plain) return shape.exclusive ? choiceProblems(shape, value, path) : []
  const problems: Array<Plain.Problem> = []
  for (const [key, inner] of shape.kind === "dynamic" ? [] : Value.members(value)) {
    const member = Walk.member(shape, key)
    const omittable = shape.kind === "object" && shape.fields.get(String(key))?.mode === "omittable"
    const at = [...path, Walk.step(shape, key)]
    if (inner === null && !member.nullable && !omittable) problems.push({ path: at, reason: "must not be null" })
    for (const problem of ofValue(member, inner, at)) problems.push(problem)
  }
  const reason = shape.kind === "number" && Num.is(value) ? numberProblem(shape.as, value) : undefined
  if (reason !== undefined) return [{ path, reason }]
  if (problems.length > 0 || shape.codec === undefined || !Value.isKnown(value)) return problems
  const decoded = shape.codec.decode(Plain.toPlain(shape, value, { encoded: true }))
  return "problem" in decoded ? [{ path, reason: `is not valid: ${decoded.problem}` }] : []
}

/** The invariants of one attribute or block of a resource's configuration. */
export const ofField = ({ field, value, path }: Walk.Site): ReadonlyArray<Plain.Problem> => {
  if (field.mode === "required" && Value.bare(value) === null) return [{ path, reason: "is required" }]
  if (field.mode === "computed" && value !== null) return [{ path, reason: "is computed, and cannot be set" }]
  const reason = Field.isBlock(field) ? countProblem(field, value) : undefined
  return reason === undefined ? ofValue(field.shape, value, path) : [{ path, reason }]
}
