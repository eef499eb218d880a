/** Writes the bounds, the pattern and the values of a schema as rules, which an operator can waive. */
import type { Shape } from "../Description.ts"
import type { Holds } from "./AttributeDraft.ts"
import { type Code, call } from "./Code.ts"

/** A pattern counts only if JavaScript reads it as its author's engine would. */
const patternOf = (pattern: string): Code | undefined => {
  const flags = /\\[pP]\{/.test(pattern) ? ["u"] : []
  try {
    new RegExp(pattern, ...flags)
    return /\[:\w+:\]|\\[AZzQh]|\\[pP](?!\{)/.test(pattern) ? undefined : call("new RegExp", pattern, ...flags)
  } catch {
    return undefined
  }
}

export const rulesOf = (holds: Holds, shape: Shape, values: ReadonlyArray<string | number>): ReadonlyArray<Code> => {
  const { bounds = {}, pattern, format } = shape.facts
  const bounded = (rule: string) => (bounds.min !== undefined || bounds.max !== undefined ? [call(rule, bounds)] : [])
  if ("element" in holds) {
    const inner = shape.element ? rulesOf(holds.element, shape.element, values) : []
    return [...bounded("Rule.size"), ...inner.map((rule) => call("Rule.each", rule))]
  }
  const isText = holds.kind === "String"
  if (!isText && !["Int", "BigInt", "Number"].includes(holds.kind)) return []
  if (values.length > 0 && format !== "int-or-string") return [call("Rule.oneOf", isText ? values.map(String) : values)]
  if (!isText) return bounded("Rule.range")
  const regExp = pattern && format !== "int-or-string" && patternOf(pattern)
  return [...bounded("Rule.length"), ...(regExp ? [call("Rule.pattern", regExp)] : [])]
}
