/**
 * Keeps a replacement from deleting an object whose successor would then be refused. The CLI deletes before it plans the
 * create for the last time, but it hands the delete the private bytes of the create's first plan. So that plan records
 * the gates, waivers and settings that it relied on, and the delete checks them.
 */
import * as Target from "../../config/Target.ts"
import type { Need } from "../../gates/Consent.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import * as Waivers from "../../model/rules/Waivers.ts"
import * as Equality from "../../model/value/Equality.ts"
import * as Value from "../../model/value/Value.ts"
import type { Call } from "../runtime/Call.ts"
import type { OfSuccessor } from "../state/Private.ts"

/** The same call, and the names of the settings that defaults, rules and the plan hook read through it. */
export const watch = <C extends Call>(call: C): readonly [C, ReadonlySet<string>] => {
  const read = new Set<string>()
  const noting =
    <A>(get: (name: string) => A) =>
    (name: string): A => {
      read.add(name)
      return get(name)
    }
  const { runtime } = call
  return [{ ...call, runtime: { ...runtime, value: noting(runtime.value), revealed: noting(runtime.revealed) } }, read]
}

/** Undefined for a setting that is unknown, and for a secret, which a digest would open to guessing. */
const digestOf = ({ runtime }: Call, name: string): string | undefined => {
  const field = runtime.resolved.declaration.root.shape.fields.get(name)
  if (field === undefined || field.holdsSecret) return undefined
  const value = runtime.value(name)
  if (!Value.isKnown(value)) return undefined
  return Target.digest(
    typeof value === "string" ? Target.withoutCredentials(value) : Equality.key(field.shape.type, value)
  )
}

/** For the plan of a create, which cannot tell whether it is part of a replacement. */
export const record = (
  call: Call,
  needs: ReadonlyArray<Need>,
  waivers: OfSuccessor["waivers"],
  settings: ReadonlySet<string>
): OfSuccessor => ({
  // A closed gate gets here only with a value that is unknown. The delete cannot see it, and the plan has said so.
  pending: [...new Set(needs.map(({ gate }) => gate))]
    .filter((gate) => call.runtime.decide(gate).state !== "closed")
    .map(({ name }) => name),
  waivers,
  settings: [...settings].flatMap((name) => {
    const digest = digestOf(call, name)
    return digest === undefined ? [] : [[name, digest]]
  })
})

/** Errors for the waivers that are gone and the settings that differ. Admission checks the gates. */
export const check = (
  call: Call,
  { waivers = [], settings = [] }: OfSuccessor
): ReadonlyArray<Diagnostic.Diagnostic> => {
  const { type, runtime } = call
  const given = new Set(Waivers.forType(runtime.waivers, type).names)
  const unwaived = new Set(waivers.filter((names) => !names.some((name) => given.has(name))).map(([id = ""]) => id))
  const changed = settings.flatMap(([name = "", digest]) => ((digestOf(call, name) ?? digest) === digest ? [] : [name]))
  const source = (name: string): string => {
    const origin = runtime.resolved.setting(name).answers[0]?.origin.description
    return origin === undefined ? "is not set" : `has another value, from ${origin}`
  }
  return [
    ...Array.from(
      unwaived,
      (id) => `needs a waiver of the rule ${id}, which the provider's ${Waivers.attribute} does not have. Add it`
    ),
    ...changed.map((name) => `was planned with the setting ${name}, which now ${source(name)}. Set it back`)
  ].map((reason) =>
    Diagnostic.error(
      `The replacement of this ${type} cannot be made as planned`,
      Prose.sentence(`The old object was not deleted. Its replacement ${reason}, and make a new plan`)
    )
  )
}
