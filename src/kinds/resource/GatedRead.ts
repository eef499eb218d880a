/** After the stable API, reads the gated part of an object from each gate that its routing names. */
import * as Effect from "effect/Effect"
import type { Purpose, Routing } from "../../gates/Routing.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import * as Field from "../../model/schema/Field.ts"
import type { Gate } from "../../model/schema/References.ts"
import type * as Value from "../../model/value/Value.ts"
import type { Call } from "../runtime/Call.ts"
import * as HandlerInput from "../runtime/HandlerInput.ts"
import type { Operation } from "../runtime/Operation.ts"
import * as Recognition from "./Recognition.ts"
import * as Refresh from "./Refresh.ts"

/** `done` are the gates that this call has read already. */
export const read = (
  call: Call,
  operation: Operation,
  routing: Routing,
  object: Value.Value,
  purpose: Purpose,
  done: ReadonlySet<Gate> = new Set()
): Effect.Effect<Value.Value, Diagnostic.Failure> =>
  Effect.gen(function* () {
    const { type, definition, warn } = call
    const { own, byGate } = definition
    const justWritten = purpose === "written"
    let current = object
    for (const [gate, handlers] of byGate) {
      const wanted = routing.read(gate, purpose, current)
      if (wanted === undefined || done.has(gate)) continue
      const { only, essential } = wanted
      const unread = (why: string): void => {
        const names = Field.descendants(own.shape).flatMap(([name, field]) => (only.has(field) ? [name] : []))
        const summary = `The ${gate.name} attributes of ${type} were not read`
        warn(Diagnostic.warning(summary, `${Prose.are(names)} left as before. ${why}`))
      }
      const attempt = yield* Effect.result(
        operation.invoke(
          `read ${type} from ${gate.name}`,
          { name: "read", gate, handler: handlers.read },
          HandlerInput.state(own, current)
        )
      )
      if (attempt._tag === "Failure") {
        // A data source has no earlier value to keep, and its null would be passed on as the service's answer.
        if (essential || purpose === "lookup") return yield* Effect.fail(attempt.failure)
        unread(attempt.failure.diagnostics.map(({ detail }) => detail).join(" "))
      } else if (attempt.success === null || attempt.success === undefined) {
        // The stable API has just shown the object, and only it can say that one is gone.
        const hidden = `The ${gate.name} API does not show the object.`
        if (essential && purpose === "refresh")
          return yield* Diagnostic.failure(
            `Cannot read ${type} from ${gate.name}`,
            `${hidden} The stable API does, so the preview may have been withdrawn. To go on without it, turn ${gate.name} features off and remove its values from the configuration.`
          )
        unread(hidden)
      } else {
        const doubt =
          definition.kind.managed &&
          (Recognition.foreign(call, current, attempt.success) ?? Recognition.unrelated(call, attempt.success))
        if (doubt) yield* call.report([doubt])
        current = yield* justWritten
          ? operation.merge({ name: "read", gate }, current, attempt.success, { only, filling: true })
          : Refresh.merge(call, operation, gate, current, attempt.success, { only, discovering: purpose === "import" })
      }
    }
    return current
  })
