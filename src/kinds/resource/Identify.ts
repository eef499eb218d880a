/** Asks the service who it is before a call about an object, and guards the object by the answer. */
import * as Effect from "effect/Effect"
import type * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import type { Value } from "../../model/value/Value.ts"
import type { Call } from "../runtime/Call.ts"
import * as Operation from "../runtime/Operation.ts"

type Identified<C> = Effect.Effect<C, Diagnostic.Failure>

/** `object` has the `timeouts` block that counts. A call that must send nothing does not ask. */
export const first = <C extends Call>(call: C, object: Value): Identified<C> => {
  const { type, definition, runtime, waitsFor } = call
  const { client, gate } = definition.options
  if (!definition.identified || !client || waitsFor.length > 0 || (gate && runtime.decide(gate).state !== "open"))
    return Effect.succeed(call)
  return Operation.run(call, "read", object, ({ invoke }) =>
    invoke(`tell which server answers for ${type}`, { name: "identify", handler: () => runtime.identify(client) }, null)
  ).pipe(
    Effect.flatMap((id) => {
      const target = call.targetAs(id as string | null)
      return Effect.as(call.report(target.refusals), { ...call, target })
    })
  )
}

/** For the plan of a create. The same apply may have yet to make the server, and the target is then known after apply. */
export const ifPossible = <C extends Call>(call: C, object: Value): Identified<C> =>
  Effect.catch(first(call, object), ({ diagnostics }) =>
    Effect.as(call.report(diagnostics.map((one) => ({ ...one, severity: "warning" }))), call)
  )
