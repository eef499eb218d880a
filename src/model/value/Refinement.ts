/**
 * A refinement is what an unknown already promises, such as a prefix or a range. The CLI simplifies refined unknowns
 * before it checks a plan, so `model/contract/PlanCheck.ts` must do the same, with these functions, to reach the same
 * verdict.
 */
import * as Num from "./Num.ts"
import type * as Type from "./Type.ts"
import { Dynamic, isUnknown, mapOpen, unknown, type Value } from "./Value.ts"

/** The CLI reads an unknown whose refinements leave one number or one shape as that number or shape. */
export const collapse = (type: Type.Type, value: Value): Value => {
  if (value instanceof Dynamic) return new Dynamic(value.type, collapse(value.type, value.value))
  if (!isUnknown(value)) return value
  const { isNull, min, max, minLength = 0, maxLength } = value.refinements
  if (isNull !== false) return isNull ? null : value
  if (min?.inclusive && max?.inclusive && Num.compare(min.value, max.value) === 0) return min.value
  if (minLength !== maxLength) return value
  if (type.kind === "list" || (type.kind === "set" && minLength <= 1)) return Array(minLength).fill(unknown)
  return type.kind === "map" && minLength === 0 ? new Map() : value
}

/** The value without refinements at any depth. They do not count when a planned attribute meets its configuration. */
export const strip = (type: Type.Type, value: Value): Value =>
  mapOpen(
    value,
    (open, own) => {
      const collapsed = collapse(own, open)
      return isUnknown(collapsed) ? unknown : collapsed
    },
    type
  )
