/** Deletes an object. If that fails or is refused, the object stays in state. */
import * as Effect from "effect/Effect"
import * as Successor from "../../../guard/Successor.ts"
import type { Value } from "../../../model/value/Value.ts"
import { Incomplete, type Work } from "../../runtime/Answer.ts"
import type { Call } from "../../runtime/Call.ts"
import { handlersOf } from "../../runtime/Definition.ts"
import * as HandlerInput from "../../runtime/HandlerInput.ts"
import * as Operation from "../../runtime/Operation.ts"
import * as Private from "../../state/Private.ts"
import * as PrivateData from "../PrivateData.ts"
import type { Stored } from "../ResourceRequests.ts"

export const remove = (call: Call, prior: Value, known: Private.Private): Work<Stored> => {
  const { type, definition } = call
  const routing = call.route({ prior, home: known.home })
  const kept = (): Stored => ({
    state: prior,
    private: Private.encode({ ...Private.ofObject(known), home: routing.home?.name, data: PrivateData.store(call) })
  })
  return Effect.gen(function* () {
    yield* call.report([
      ...Successor.beforeDelete(call, routing.objectNeeds, known),
      ...call.target.unconfirmed(),
      ...(known.unplaced ? call.target.unrecorded() : [])
    ])
    const state = HandlerInput.state(definition.own, prior, routing.withheld)
    const gate = routing.home
    const callee = (name: "read" | "delete") => ({ name, gate, handler: handlersOf(definition, gate)[name] })
    const doubts = call.target.doubts(known.spelling)
    yield* Operation.run(call, "delete", prior, ({ invoke }) =>
      Effect.gen(function* () {
        // A delete handler takes "not found" for success, so where that is in doubt a read must find the object first.
        if (doubts.length > 0 && (yield* invoke(`read ${type}`, callee("read"), state)) === null)
          yield* call.report(doubts)
        yield* invoke(`delete ${type}`, callee("delete"), state)
      })
    )
    return { ...kept(), state: null }
  }).pipe(Effect.mapError(({ diagnostics }) => new Incomplete(diagnostics, kept())))
}
