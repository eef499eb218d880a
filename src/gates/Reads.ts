/** Decides which gates' `read` handlers run after the stable one, and which attributes each may fill in. */

import type { Decision } from "../config/Decision.ts"
import * as Field from "../model/schema/Field.ts"
import type { Gate } from "../model/schema/References.ts"
import type * as Value from "../model/value/Value.ts"
import * as Uses from "./Uses.ts"

/** Why an object is read: `written` completes one that was just created or updated, and `lookup` a data source. */
export type Purpose = "refresh" | "import" | "written" | "lookup"

export interface Read {
  /** The attributes that are taken from the result. */
  readonly only: Uses.Fields
  /** Whether it checks a value that the operator set. If not, its failure is only a warning. */
  readonly essential: boolean
}

export interface Question {
  readonly own: Field.Root
  /** Whether a gated value moves the whole object to the gate's API. */
  readonly unmixed: boolean
  /** The gated attributes that the object uses. */
  readonly uses: ReadonlyArray<Pick<Uses.Use, "gate" | "field">>
  readonly purpose: Purpose
  /** The object as it is known so far. */
  readonly object: Value.Value
}

/** Undefined if the gate is not read: it is not open, or the object does not use it and the operator did not ask for it. */
export const of = (
  { own, unmixed, uses, purpose, object }: Question,
  gate: Gate,
  { state, requested }: Decision
): Read | undefined => {
  if (state !== "open") return undefined
  const behind = ({ options }: Field.Field): boolean => options.gate === gate
  const used = purpose === "import" ? Uses.all(own).filter(behind) : [...Uses.fieldsOf(uses, gate)]
  const wanted =
    purpose === "written"
      ? Uses.unknown(own, object, Uses.withheld(own, uses)).filter(behind)
      : [...Uses.computed(own, gate), ...(purpose === "lookup" ? [] : used)]
  // In the state of an unmixed object, a value that can be set would mean that it has moved.
  const only = new Set(wanted.filter(({ mode }) => !unmixed || mode === "computed"))
  // A state does not say whether the operator or the service chose a value that either can.
  const chosen = (field: Field.Field): boolean =>
    purpose === "refresh" && !field.options.gatedValues ? !Field.isComputed(field) : field.mode !== "computed"
  const essential = purpose !== "written" && used.some(chosen)
  return essential || (only.size > 0 && (requested || used.length > 0)) ? { only, essential } : undefined
}
