/** Opens an ephemeral resource. The CLI does so at plan and again at apply, and never with an unknown argument. */
import * as Effect from "effect/Effect"
import * as Admission from "../../guard/Admission.ts"
import * as Draft from "../../model/value/Draft.ts"
import * as Value from "../../model/value/Value.ts"
import type { Work } from "../runtime/Answer.ts"
import * as Arguments from "../runtime/Arguments.ts"
import type { Call } from "../runtime/Call.ts"
import * as ProviderFault from "../runtime/ProviderFault.ts"
import type { Deferrable, Deferred } from "../runtime/Reply.ts"
import * as Lease from "./Lease.ts"

export interface Opened extends Deferred {
  readonly result: Value.Value
  /** What Renew and Close get, which is all that they get. */
  readonly private: Uint8Array
  readonly renewAt?: Date | undefined
}

/** Keeps a lease until it is closed, and gives its key and the way to close it now. */
export type Hold = (lease: Lease.Lease) => { readonly key: Uint8Array; readonly release: Effect.Effect<void> }

export const open = (
  call: Call,
  { config, deferralAllowed }: { readonly config: Value.Value } & Deferrable,
  hold: Hold
): Work<Opened> =>
  Effect.gen(function* () {
    const { type } = call
    const { outcome, filled, routing, input, callee } = yield* Arguments.admit(call, config, {
      patience: Admission.opening,
      deferralAllowed
    })
    const base = Draft.slotsAsUnknown(filled)
    if (outcome !== "proceed") return { result: base, private: new Uint8Array(), deferred: outcome === "defer" }

    const lease = Lease.make(call, config, routing.destination)
    const { key, release } = hold(lease)
    const { handler, ...named } = callee("open")
    const result = yield* lease
      .open(({ invoke, merge }) =>
        Effect.gen(function* () {
          const given = yield* invoke(`open ${type}`, { ...named, handler: lease.opening(handler) }, input())
          if (given === undefined || given === null)
            yield* call.report([ProviderFault.problem(type, "open handler", { path: [], reason: "must be an object" })])
          // Terraform refuses a result that changes an argument.
          return yield* merge({ name: "open" }, base, given, { except: routing.withheld, filling: true })
        })
      )
      .pipe(
        // No Close follows an error.
        Effect.tapError(() => release)
      )
    return { result: Value.openAsNull(result), private: key, renewAt: lease.due() }
  })
