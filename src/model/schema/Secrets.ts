/**
 * Finds the sensitive and write-only values of an object. Their text is removed from diagnostics and logs, where a
 * service's error may quote it, and no diagnostic points at a line that holds one, because the CLI would print that
 * line.
 */
import * as Num from "../value/Num.ts"
import type { Path } from "../value/Path.ts"
import * as Value from "../value/Value.ts"
import * as Field from "./Field.ts"
import * as Walk from "./Walk.ts"

export const textsIn = (value: Value.Value<Value.Marker>): ReadonlyArray<string> => {
  const inner = Value.bare(value)
  if (Num.is(inner)) return [Num.format(inner)]
  return typeof inner === "string" ? [inner] : [...Value.members(inner)].flatMap(([, member]) => textsIn(member))
}

/** The text of the sensitive and write-only attributes of an object. */
export const of = (root: Field.Field, value: Value.Value<Value.Marker>): ReadonlyArray<string> => {
  if (!root.holdsSecret) return []
  const found: Array<ReadonlyArray<string>> = []
  Walk.visit(root, value, ({ field, value }) => {
    if (field.options.sensitive || field.options.writeOnly) found.push(textsIn(value))
    return field.holdsSecret
  })
  return found.flat()
}

/** Whether the CLI could print a secret if a diagnostic pointed at `path`. It prints an attribute whole. */
export const isOnLine = (root: Field.Field, path: Path): boolean => {
  let field = root
  let { shape } = root
  for (const step of path) {
    const key = typeof step === "object" ? step.key : step
    if (shape.kind !== "object" && !(shape.kind === "one" && typeof step === "string")) {
      shape = Walk.member(shape, key)
      continue
    }
    const member = Field.nested(shape)?.fields.get(String(key))
    if (member === undefined) break
    field = member
    shape = member.shape
    if (!Field.isBlock(field)) break
  }
  return field.holdsSecret
}
