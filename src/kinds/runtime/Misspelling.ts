/** Warns when a result has `displayName` and lacks `display_name`, which would hide that attribute's drift. */

import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Field from "../../model/schema/Field.ts"
import type * as Plain from "../../model/schema/Plain.ts"
import * as Walk from "../../model/schema/Walk.ts"
import type { Path } from "../../model/value/Path.ts"
import type { Side } from "../state/Merge.ts"
import * as ProviderFault from "./ProviderFault.ts"

const summary = "The provider misspelt an attribute in a result"

export const is = (diagnostic: { readonly summary: string }): boolean => diagnostic.summary === summary

/** The attributes on the way to a place, outermost first. */
export const along = (shape: Field.Shape, [step, ...rest]: Path): ReadonlyArray<readonly [string, Field.Field]> => {
  if (step === undefined) return []
  const key = typeof step === "object" ? step.key : step
  const field = shape.kind === "object" ? shape.fields.get(String(key)) : undefined
  return [...(field ? [[String(key), field] as const] : []), ...along(Walk.member(shape, key), rest)]
}

const hasSay = ({ only, except }: Side, fields: ReadonlyArray<Field.Field>): boolean =>
  !fields.some(
    (field) => field.options.writeOnly || (field.options.unread && field.mode !== "computed") || except?.has(field)
  ) &&
  (!only || fields.some((field, at) => (at === fields.length - 1 ? Field.holds(field, only) : only.has(field))))

/** One for each attribute, however many elements have it. One that the handler has no say in is no loss. */
export const warnings = (
  source: string,
  shape: Field.Shape,
  found: ReadonlyArray<Plain.Misspelling>,
  sides: ReadonlyArray<Side>
): ReadonlyArray<Diagnostic.Diagnostic> => {
  const keys = new Map<string, string>()
  for (const { path, key } of found) {
    const steps = along(shape, path)
    const fields = steps.map(([, field]) => field)
    if (sides.some((side) => hasSay(side, fields))) keys.set(steps.map(([name]) => name).join("."), key)
  }
  return [...keys]
    .slice(0, ProviderFault.mostShown)
    .map(([name, key]) =>
      Diagnostic.warning(
        summary,
        `The ${source} returned ${key} and left out ${name}. The value is ignored, so what the service has for ${name} does not reach the state.\n\n${ProviderFault.advice}`
      )
    )
}
