/** Errors for a plan or a result that the provider's own code got wrong, worded so that the operator knows whom to tell. */

import type { Violation } from "../../model/contract/Violation.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Scrubber from "../../model/diagnostic/Scrubber.ts"
import type { Problem } from "../../model/schema/Plain.ts"
import * as Num from "../../model/value/Num.ts"
import * as Path from "../../model/value/Path.ts"
import * as Value from "../../model/value/Value.ts"

export const advice = "This is a fault in the provider, not in your configuration. Report it to the provider's authors."

interface Subject {
  /** The type's full name. */
  readonly type: string
  scrubAll(text: string): string
}

const longest = 200

/** Each text is scrubbed before it is cut or escaped, because a part of a secret would no longer be found. */
const show = (given: Value.Value, scrub: Scrubber.Scrub): string => {
  const value = Value.bare(given)
  if (Value.isUnknown(value)) return "(known after apply)"
  if (Num.is(value)) return scrub(Num.format(value))
  if (!Value.isArray(value) && !Value.isEntries(value))
    return JSON.stringify(typeof value === "string" ? scrub(value).slice(0, longest) : value)
  const parts: Array<string> = []
  for (const [key, member] of Value.members(value)) {
    const shown = show(member, scrub)
    if (parts.push(typeof key === "string" ? `${scrub(key)} = ${shown}` : shown) > longest) break
  }
  return Value.isArray(value) ? `[${parts.join(", ")}]` : `{ ${parts.join(", ")} }`
}

const shorten = (text: string): string => (text.length > longest ? `${text.slice(0, longest)}…` : text)

export const mostShown = 10

/** Gets the name of a violation's attribute, and gives the summary and the closing advice. */
type Wording = (name: string, violation: Violation) => readonly [summary: string, advice: string]

const errors = (
  { scrubAll: scrub }: Subject,
  violations: ReadonlyArray<Violation>,
  labels: readonly [string, string],
  word: Wording
): ReadonlyArray<Diagnostic.Diagnostic> => {
  return violations.slice(0, mostShown).map((violation) => {
    const { path, reason, expected, actual, sensitive } = violation
    const name = Path.format(path.map((step) => (typeof step === "object" ? { key: scrub(step.key) } : step)))
    const values = [expected, actual].map(
      (value, index) => `\n  ${labels[index]} ${sensitive ? Scrubber.hidden : shorten(show(value, scrub))}`
    )
    const [summary, advice] = word(name, violation)
    return Diagnostic.error(summary, `${name || "The object"} ${reason}.\n${values.join("")}\n\n${advice}`)
  })
}

export const plan = (subject: Subject, violations: ReadonlyArray<Violation>): ReadonlyArray<Diagnostic.Diagnostic> =>
  errors(subject, violations, ["configured:", "planned:   "], () => [
    `The provider made an invalid plan for ${subject.type}`,
    advice
  ])

/** Errors that show what was planned and what came back. */
export const applied = (
  subject: Subject,
  violations: ReadonlyArray<Violation>,
  word: Wording
): ReadonlyArray<Diagnostic.Diagnostic> => errors(subject, violations, ["planned:  ", "came back:"], word)

const invalid = (type: string, handler: string): string => `The ${handler} of ${type} returned an invalid value`

/** For what a create or an update returned that is no value of the attribute at all. */
export const unusable = (
  subject: Subject,
  handler: string,
  violations: ReadonlyArray<Violation>
): ReadonlyArray<Diagnostic.Diagnostic> =>
  applied(subject, violations, (_, { sensitive, expected }) => [
    invalid(subject.type, `${handler} handler`),
    sensitive && Value.isKnown(expected)
      ? `${advice} If the service masks it, they can declare it with \`unread: true\`.`
      : advice
  ])

export const problem = (type: string, handler: string, { path, reason }: Problem): Diagnostic.Diagnostic =>
  Diagnostic.error(invalid(type, handler), `${Path.format(path) || "Its result"} ${reason}.\n\n${advice}`)
