/** Finds where a result has `displayName` and lacks `display_name`, which would hide that attribute's drift. */

import * as Field from "../../model/schema/Field.ts"
import type * as Plain from "../../model/schema/Plain.ts"
import * as Walk from "../../model/schema/Walk.ts"
import type { Side } from "../state/Merge.ts"
import type { Definition } from "./Definition.ts"

const hasSay = ({ only, except }: Side, fields: ReadonlyArray<Field.Field>): boolean =>
  !fields.some(
    (field) => field.options.writeOnly || (field.options.unread && field.mode !== "computed") || except?.has(field)
  ) &&
  (!only || fields.some((field, at) => (at === fields.length - 1 ? Field.holds(field, only) : only.has(field))))

/** One for each attribute, however many elements have it. Not for one that the handler has no say in, such as an argument. */
export const problems = (
  { own, kind }: Definition,
  found: ReadonlyArray<Plain.Misspelling>,
  sides: ReadonlyArray<Side>
): ReadonlyArray<Plain.Problem> => {
  const byField = new Map<Field.Field | undefined, Plain.Problem>()
  for (const { path, key } of found) {
    const fields = Walk.along(own.shape, path).map(([, field]) => field)
    if (
      (kind.managed || fields.some(Field.isComputed)) &&
      sides.some((side) => hasSay(side, fields)) &&
      !byField.has(fields.at(-1))
    )
      byField.set(fields.at(-1), { path, reason: `is left out, and misspelt as ${key}` })
  }
  return [...byField.values()]
}
