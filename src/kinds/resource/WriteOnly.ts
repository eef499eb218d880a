/** Write-only values, which the configuration alone holds, and the attributes that say when one is to be sent again. */
import * as Compare from "../../model/schema/Compare.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Matching from "../../model/schema/Matching.ts"
import * as Walk from "../../model/schema/Walk.ts"
import * as Value from "../../model/value/Value.ts"

/** The name of the attribute beside `password_wo` or `password` that is its version, if there is one. */
const versionOf = ({ fields }: Field.ObjectShape, name: string): string | undefined =>
  [`${name}_version`, `${name.replace(/_wo$/, "")}_version`].find((sibling) => fields.has(sibling))

/** The versions of all the write-only attributes inside a field. */
export const versions = ({ shape, holdsSecret }: Field.Field): ReadonlyArray<Field.Field> => {
  const object = holdsSecret ? Field.nested(shape) : undefined
  if (object === undefined) return []
  return [...object.fields].flatMap(([name, field]) =>
    field.options.writeOnly ? (object.fields.get(versionOf(object, name) ?? "") ?? []) : versions(field)
  )
}

/**
 * The plan with the write-only values that are due: in a new object or block, where the version changes or none is
 * declared, and in a list that changes, which services replace whole. No set has one, so positions line up.
 */
export const withDue = (root: Field.Root, planned: Value.Value, config: Value.Value, prior: Value.Value): Value.Value =>
  Walk.beside({ shape: root.shape, value: planned, other: config, context: prior }, (pair) => {
    const { shape, field, key, parent, value, context: around } = pair
    if (parent === undefined) return root.holdsSecret ? pair.descend() : value
    const before = Value.get(around, key)
    if (field?.options.writeOnly) {
      const version = versionOf(parent.shape as Field.ObjectShape, String(key))
      if (around === null || version === undefined) return pair.other
      const [was, is] = [Value.get(around, version), Value.get(parent.value, version)]
      return Matching.fits(Walk.member(parent.shape, version), is, was, Compare.exactly) ? null : pair.other
    }
    if (field && !(field.holdsSecret && Field.nested(shape))) return value
    const isReplaced = shape.kind === "list" && !Matching.fits(shape, value, before, Compare.exactly)
    return pair.descend({ context: isReplaced ? null : before })
  })
