/** Records in each object which server or tenant it lives on, and refuses a call once the provider points elsewhere. */
import * as Target from "../../config/Target.ts"
import type * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import * as Value from "../../model/value/Value.ts"
import type { Definition } from "./Definition.ts"
import type { Runtime } from "./Runtime.ts"

interface Guarded {
  readonly type: string
  readonly definition: Definition
  readonly runtime: Runtime
}

/** The CLIs give no address with the error of a delete, so a message says which object it is. */
const named = (type: string, { own }: Definition, state: Value.Value): string => {
  const id = own.shape.fields.get("id")?.holdsSecret ? null : Value.get(state, "id")
  return typeof id === "string" ? `The ${type} ${Prose.quote(id)}` : `This ${type}`
}

/** An error if `state` lives on another target than the provider's, and the operator has not accepted that. */
export const check = (
  type: string,
  definition: Definition,
  { resolved }: Runtime,
  state: Value.Value
): ReadonlyArray<Diagnostic.Diagnostic> => {
  const { kind, targets } = definition
  if (!kind.managed || targets.length === 0) return []
  const recorded = Value.get(state, Target.attribute)
  return [...Target.unguarded(resolved), ...Target.check(resolved, targets, recorded, named(type, definition, state))]
}

const moves = ({ definition, runtime }: Guarded, state: Value.Value): ReadonlyArray<Target.Move> =>
  Target.moves(runtime.resolved, definition.targets, Value.get(state, Target.attribute))

/** For a write: an error if a move is accepted, but no refresh has found the object on the new target and recorded it. */
export const unconfirmed = (call: Guarded, state: Value.Value): ReadonlyArray<Diagnostic.Diagnostic> => {
  const moved = moves(call, state)
  if (moved.length === 0) return []
  return [
    Target.notYetFound(named(call.type, call.definition, state), moved, Target.describe(call.runtime.resolved, moved))
  ]
}

/** How the provider's target is spelt now, for private state. */
export const spelling = ({ definition, runtime }: Guarded): string | undefined =>
  Target.spelling(runtime.resolved, definition.targets)

/**
 * The error to give if a read does not find the object, or none if "gone" can be believed. It cannot while the target,
 * or its spelling, is not the one under which the object was last found.
 */
export const doubts = (
  call: Guarded,
  state: Value.Value,
  spelt: string | undefined
): ReadonlyArray<Diagnostic.Diagnostic> => {
  const { type, definition, runtime } = call
  const moved = moves(call, state)
  if (moved.length === 0 && (Value.get(state, Target.attribute) === null || spelt === spelling(call))) return []
  const cause =
    moved.length > 0
      ? Target.describe(runtime.resolved, moved)
      : `${Prose.list(definition.targets, "or")} may be spelt another way than when it was last found, such as with a final slash.`
  return [Target.inDoubt(type, named(type, definition, state), cause)]
}

/** The object with the provider's current target recorded in it. */
export const record = (
  { definition: { targets }, runtime }: { readonly definition: Definition; readonly runtime: Runtime },
  object: Value.Value
): Value.Value =>
  targets.length === 0 || !Value.isEntries(object)
    ? object
    : new Map(object).set(Target.attribute, Target.current(runtime.resolved, targets))
