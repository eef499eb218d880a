/** Write-only values, which the configuration alone holds, and the attributes that say when one is to be sent again. */
import * as Field from "../../model/schema/Field.ts"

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
