/** `provider_meta`: constants that a module's author writes in its `terraform` block, for the provider to read. */
import * as Declare from "../../model/schema/Declare.ts"
import * as Defaults from "../../model/schema/Defaults.ts"
import * as Field from "../../model/schema/Field.ts"
import type { Fields } from "../../model/schema/HandlerTypes.ts"
import * as Plain from "../../model/schema/Plain.ts"
import * as Value from "../../model/value/Value.ts"

export interface Meta {
  /** As the author gave them. A handler names them again, which is how its result gets a type. */
  readonly fields: Fields
  readonly root: Field.Root
}

/** Throws a `DeclarationError`. */
export const make = (fields: Fields): Meta => {
  const root = Field.make(Declare.object(fields, "block"), "block")
  for (const [path, field] of Field.descendants(root.shape)) {
    if (Field.isComputed(field) || Field.gateOf(field) || field.holdsSecret || field.options.rules)
      Declare.refuse(`provider_meta holds only constants, so ${path} cannot be computed, gated, secret or have rules.`)
  }
  return { fields, root }
}

/** The block as a handler reads it. */
export const read = (meta: Meta | undefined, fields: Fields, block: Value.Value): unknown => {
  if (meta?.fields !== fields) throw new Error("context.meta takes the very fields that Provider.make got as meta.")
  return Plain.toPlain(meta.root.shape, Value.openAsNull(Defaults.fill(meta.root.shape, block, () => null)))
}
