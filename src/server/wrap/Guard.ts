/** What stands between a call about one of the child's types and the child: missing settings, gates and the target. */
import * as Target from "../../config/Target.ts"
import * as Admission from "../../kinds/runtime/Admission.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import * as Value from "../../model/value/Value.ts"
import * as ChildSettings from "./ChildSettings.ts"
import type { Configured } from "./Configuration.ts"
import type { Marks, Whereabouts } from "./Marks.ts"

type Diagnostics = ReadonlyArray<Diagnostic.Diagnostic>

/** Throws if any is an error, and otherwise gives the warnings. */
export const report = (diagnostics: Diagnostics): Diagnostics => {
  if (diagnostics.some(Diagnostic.isError)) throw new Diagnostic.Failure(diagnostics)
  return diagnostics
}

/** Throws unless the provider is configured, with every setting that it requires. */
export const demand = (configured: Configured | undefined, type: string): Configured => {
  if (configured === undefined)
    throw Diagnostic.failure(
      `Cannot use ${type}`,
      "The provider is not configured. Correct the errors in its settings."
    )
  report(configured.runtime.resolved.review.missing)
  return configured
}

/** Whether the call goes on, as for a type of our own. Throws if it is refused. */
export const admit = (
  { runtime, waitsFor }: Configured,
  type: string,
  request: Admission.Request
): Admission.Verdict => {
  const verdict = Admission.decide(type, runtime.decide, waitsFor, request)
  report(verdict.diagnostics)
  return verdict
}

const recorded = ({ target }: Marks): Value.Value => (target ? new Map(Object.entries(target)) : null)

/** The target that the provider points at. Undefined if it has none, or while part of it is unknown. */
export const here = ({ runtime: { resolved } }: Configured): Whereabouts | undefined => {
  const names = ChildSettings.targets(resolved.declaration)
  const now = Target.current(resolved, names)
  if (now.size === 0 || !Value.isKnown(now)) return undefined
  return { target: Object.fromEntries(now) as Marks["target"], spelling: Target.spelling(resolved, names) }
}

/** Throws if the object lives on another target, and the operator has not accepted that. */
export const check = ({ runtime: { resolved } }: Configured, type: string, marks: Marks): Diagnostics => {
  const names = ChildSettings.targets(resolved.declaration)
  if (names.length === 0) return []
  return report([...Target.unguarded(resolved), ...Target.check(resolved, names, recorded(marks), `This ${type}`)])
}

/** For a write: throws if the object is on its way to an accepted target, where no refresh has found it. */
export const found = ({ runtime: { resolved } }: Configured, type: string, marks: Marks): void => {
  const moved = Target.moves(resolved, ChildSettings.targets(resolved.declaration), recorded(marks))
  if (moved.length > 0) report([Target.notYetFound(`This ${type}`, moved, Target.describe(resolved, moved))])
}

/** For a read that found nothing: throws unless the target, and its spelling, are those under which it was last found. */
export const gone = ({ runtime: { resolved } }: Configured, type: string, marks: Marks): void => {
  const names = ChildSettings.targets(resolved.declaration)
  const moved = Target.moves(resolved, names, recorded(marks))
  if (moved.length === 0 && (marks.target === undefined || marks.spelling === Target.spelling(resolved, names))) return
  const cause =
    moved.length > 0
      ? Target.describe(resolved, moved)
      : `${Prose.list(names, "or")} may be spelt another way than when it was last found, such as with a final slash.`
  report([Target.inDoubt(type, `This ${type}`, cause)])
}

/** For the delete of a replacement: throws if the waivers that its create needs are gone. */
export const successor = ({ runtime }: Configured, type: string, { waivers = [] }: Marks): void => {
  const lost = waivers.filter((name) => !runtime.waivers.names.includes(name))
  if (lost.length === 0) return
  throw Diagnostic.failure(
    `The replacement of this ${type} cannot be made as planned`,
    `The old object was not deleted. Its replacement was planned with a waiver of ${Prose.list(lost)}, which ignore_validation does not have. Add it, and make a new plan.`
  )
}
