/** Reads a data source. The CLIs allow no unknown in its result and keep its nulls for good, so it cannot wait. */

import * as Effect from "effect/Effect"
import * as GateRecord from "../../gates/GateRecord.ts"
import * as Admission from "../../guard/Admission.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Draft from "../../model/value/Draft.ts"
import * as Value from "../../model/value/Value.ts"
import * as GatedRead from "../resource/GatedRead.ts"
import type { Work } from "../runtime/Answer.ts"
import type { Call } from "../runtime/Call.ts"
import * as HandlerInput from "../runtime/HandlerInput.ts"
import * as Inherited from "../runtime/Inherited.ts"
import * as Operation from "../runtime/Operation.ts"
import type { Deferrable, Deferred } from "../runtime/Reply.ts"
import * as Validate from "../runtime/Validate.ts"

export const read = (
  call: Call,
  { config, deferralAllowed }: { readonly config: Value.Value } & Deferrable
): Work<{ readonly state: Value.Value } & Deferred> =>
  Effect.gen(function* () {
    const { type, definition } = call
    const { filled, inherited } = Inherited.fill(call, config)
    const routing = call.route({ config })
    const { outcome, diagnostics } = Admission.admit(call, {
      patience: Admission.dataSource,
      needs: [...routing.objectNeeds, ...routing.valueNeeds],
      wants: routing.lookupNeeds(),
      settings: inherited,
      deferralAllowed
    })
    yield* call.report([...diagnostics, ...Validate.rules(call, config, filled, null).diagnostics])
    const recorded = (state: Draft.Draft) => GateRecord.set(definition, Value.openAsNull(state), routing.record)
    if (outcome === "defer") return { state: recorded(filled), deferred: true }

    return yield* Operation.run(call, "read", config, (operation) =>
      Effect.gen(function* () {
        const except = routing.withheld
        const asked = Value.openAsNull(filled)
        const input = HandlerInput.input(definition.own, asked, routing.unsent(asked))
        const result = yield* operation.invoke(
          `read ${type}`,
          { name: "read", handler: definition.options.read },
          input
        )
        if (result === null || result === undefined) {
          const detail = "The service has nothing that matches these arguments."
          return yield* Effect.fail(Diagnostic.failure(`No ${type} was found`, detail))
        }
        const stable = yield* operation.merge({ name: "read" }, Draft.slotsAsUnknown(filled), result, {
          except,
          reading: true
        })
        return { state: recorded(yield* GatedRead.read(call, operation, routing, stable, "lookup")) }
      })
    )
  })
