/**
 * Keeps a replacement from deleting an object whose successor would then be refused. The CLI deletes before it plans the
 * create for the last time, but it hands the delete the private bytes of the create's first plan. So that plan records
 * the gates, waivers and settings that it relied on, and the delete checks them.
 */
import { withoutCredentials } from "../config/AddressText.ts"
import * as Resolver from "../config/Resolver.ts"
import * as Consent from "../gates/Consent.ts"
import * as Diagnostic from "../model/diagnostic/Diagnostic.ts"
import * as Prose from "../model/diagnostic/Prose.ts"
import * as Waivers from "../model/rules/Waivers.ts"
import * as Equality from "../model/value/Equality.ts"
import * as Value from "../model/value/Value.ts"
import * as Admission from "./Admission.ts"
import * as Target from "./Target.ts"

type Names = ReadonlyArray<string>

/** In the plan of a replacement: what must still hold before the old object is deleted. */
export interface Conditions {
  /** The gates that must be open. */
  readonly pending?: Names | undefined
  /** For each rule that the provider must waive, its id and then the other waivers that would do. */
  readonly waivers?: ReadonlyArray<Names> | undefined
  /** The name and a digest of each setting that the plan read. */
  readonly settings?: ReadonlyArray<Names> | undefined
}

/** Undefined for a setting that is unknown, and for a secret, which a digest would open to guessing. */
const digestOf = ({ runtime: { resolved } }: Admission.Guarded, name: string): string | undefined => {
  const field = resolved.declaration.root.shape.fields.get(name)
  if (field === undefined || field.holdsSecret) return undefined
  const value = Resolver.value(resolved.setting(name))
  if (!Value.isKnown(value)) return undefined
  return Target.digest(typeof value === "string" ? withoutCredentials(value) : Equality.key(field.shape.type, value))
}

/** For the plan of a create, which cannot tell whether it is part of a replacement. */
export const record = (
  call: Admission.Guarded,
  needs: ReadonlyArray<Consent.Need>,
  waivers: Conditions["waivers"],
  settings: Iterable<string> = []
): Conditions => ({
  // The delete cannot see whether an unknown value has turned out to need its gate, so that gate counts too.
  pending: [...new Set(needs.map(({ gate }) => gate.name))],
  waivers,
  settings: [...settings].flatMap((name) => {
    const digest = digestOf(call, name)
    return digest === undefined ? [] : [[name, digest]]
  })
})

/** The errors that stop a delete: of the gates that the object `needs`, and of the conditions that no longer hold. */
export const beforeDelete = (
  call: Admission.Guarded,
  needs: ReadonlyArray<Consent.Need>,
  { pending = [], waivers = [], settings = [] }: Conditions
): ReadonlyArray<Diagnostic.Diagnostic> => {
  const { type, runtime } = call
  const gates = runtime.resolved.declaration.gates.filter(({ name }) => pending.includes(name))
  const given = new Set(Waivers.forType(runtime.waivers, type).names)
  const unwaived = new Set(waivers.filter((names) => !names.some((name) => given.has(name))).map(([id = ""]) => id))
  const changed = settings.flatMap(([name = "", digest]) => ((digestOf(call, name) ?? digest) === digest ? [] : [name]))
  const source = (name: string): string => {
    const origin = runtime.resolved.setting(name).answers[0]?.origin.description
    return origin === undefined ? "is not set" : `has another value, from ${origin}`
  }
  const reasons = [
    ...Array.from(
      unwaived,
      (id) => `needs a waiver of the rule ${id}, which the provider's ${Waivers.attribute} does not have. Add it`
    ),
    ...changed.map((name) => `was planned with the setting ${name}, which now ${source(name)}. Set it back`)
  ]
  return [
    ...Admission.admit(call, {
      patience: Admission.cannotWait("delete"),
      needs: [...needs, ...gates.map((gate) => Consent.ofSuccessor(gate, type))]
    }).diagnostics,
    ...reasons.map((reason) =>
      Diagnostic.error(
        `The replacement of this ${type} cannot be made as planned`,
        Prose.sentence(`The old object was not deleted. Its replacement ${reason}, and make a new plan`)
      )
    )
  ]
}
