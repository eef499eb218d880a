/** Runs an author's plan hook, which can fill computed slots and nothing else. */

import * as Effect from "effect/Effect"
import type { Routing } from "../../../gates/Routing.ts"
import type * as Diagnostic from "../../../model/diagnostic/Diagnostic.ts"
import * as Placeholder from "../../../model/diagnostic/Placeholder.ts"
import * as Thrown from "../../../model/diagnostic/Thrown.ts"
import * as Compare from "../../../model/schema/Compare.ts"
import * as Field from "../../../model/schema/Field.ts"
import * as Matching from "../../../model/schema/Matching.ts"
import * as Plain from "../../../model/schema/Plain.ts"
import type { Setting } from "../../../model/schema/References.ts"
import * as Walk from "../../../model/schema/Walk.ts"
import * as Sync from "../../../model/task/Sync.ts"
import type * as Draft from "../../../model/value/Draft.ts"
import * as Value from "../../../model/value/Value.ts"
import { handlersOf } from "../../runtime/Definition.ts"
import * as ProviderFault from "../../runtime/ProviderFault.ts"
import * as Merge from "../../state/Merge.ts"
import type { ResourceCall } from "../ResourceDefinition.ts"

/**
 * How a slot reads in the hook: as an unknown, but one of its own, so that it is a slot again if the hook hands it back.
 * The public `unknown` would instead say that the attribute changes.
 */
const shownSlot = new Value.Unknown()

type Reply = Value.Value<Value.Marker>

/** The slots of `draft` filled from the hook's reply. Whatever else the reply changes is added to `problems`. */
const adopt = (shape: Field.Shape, draft: Draft.Draft, reply: Reply, problems: Array<Plain.Problem>): Draft.Draft =>
  Walk.beside({ shape, value: draft, other: reply, context: undefined }, (pair) => {
    const { shape, value, other } = pair
    if (Value.isMissing(other) || other === value) return value
    if (Value.isSlot(value))
      return Merge.distinct(
        shape,
        Value.mapOpen<Value.Marker, Value.Slot>(other, (open) => (Value.isMissing(open) ? Value.slot : open))
      )
    const linesUp = shape.kind === "object" ? Value.isEntries(other) : Value.size(other) === Value.size(value)
    if (Field.nested(shape) && Value.size(value) > 0 && linesUp) return pair.descend()
    if (Value.isKnown(value) !== Value.isKnown(other) || !Matching.fits(shape, value, other, Compare.exactly))
      problems.push({
        path: Walk.pathOf(pair),
        reason: "is not a computed attribute that the configuration leaves open"
      })
    return value
  })

/** `filled` with the slots that the hook has an answer for. */
export const run = (
  call: ResourceCall,
  filled: Draft.Draft,
  prior: Value.Value
): Effect.Effect<Draft.Draft, Diagnostic.Failure> =>
  Effect.gen(function* () {
    const { type, definition, runtime, scrub } = call
    const { own, options } = definition
    call.conceal(filled)
    const context = {
      prior: Plain.toPlain(own.shape, prior),
      setting: ({ name }: Setting<unknown>) => runtime.revealed(name)
    }
    const shown: Value.Value = Value.mapOpen(filled, (open) => (Value.isSlot(open) ? shownSlot : open))
    const returned = yield* Effect.try({
      try: () => {
        const planned = Plain.toPlain(own.shape, shown)
        const hook = () => options.plan?.(planned as never, context as never)
        return Sync.result("The plan hook", Placeholder.guarding("attribute", [planned, context.prior], hook))
      },
      catch: (error) => Thrown.toFailure(`Cannot plan ${type}`, error, scrub, ProviderFault.advice)
    })
    const problems: Array<Plain.Problem> = []
    const reply = Walk.transform<Value.Marker>(
      own.shape,
      Plain.fromPartial(own.shape, returned ?? {}, { problems }),
      (value) => (value === shownSlot ? Value.slot : value)
    )
    const planned = adopt(own.shape, filled, reply, problems)
    yield* call.report(
      problems.map(({ path, reason }) => ProviderFault.problem(type, "plan hook", { path, reason: scrub(reason) }))
    )
    return planned
  })

/** An error if the hook changes these attributes, and no handler would run to make that true. Filling a null is no change. */
export const unwritten = (
  { type, definition }: ResourceCall,
  routing: Routing,
  hooked: ReadonlyArray<string>,
  prior: Value.Value,
  planned: Value.Value
): ReadonlyArray<Diagnostic.Diagnostic> => {
  const names = hooked.filter((name) => Value.get(prior, name) !== null)
  if (names.length === 0) return []
  const object = Value.openAsNull(planned)
  const updates = handlersOf(definition, routing.destination).update && routing.changed(object).length > 0
  if (updates || routing.writes(object).some(({ changes }) => changes)) return []
  const reason = "is changed by it, and no handler would write that. It needs an update handler, or replace: true"
  return names.map((name) => ProviderFault.problem(type, "plan hook", { path: [name], reason }))
}
