/** Opens an ephemeral resource. The CLI does so at plan and again at apply, and never with an unknown argument. */
import * as Effect from "effect/Effect"
import * as Needs from "../../config/Needs.ts"
import * as Consent from "../../gates/Consent.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import * as Draft from "../../model/value/Draft.ts"
import * as Value from "../../model/value/Value.ts"
import type * as Admission from "../runtime/Admission.ts"
import type { Work } from "../runtime/Answer.ts"
import * as Arguments from "../runtime/Arguments.ts"
import type { Call } from "../runtime/Call.ts"
import * as Operation from "../runtime/Operation.ts"
import * as ProviderFault from "../runtime/ProviderFault.ts"
import type { Deferrable, Deferred } from "../runtime/Reply.ts"
import * as Lease from "./Lease.ts"

export interface Opened extends Deferred {
  readonly result: Value.Value
  /** What Renew and Close get, which is all that they get. */
  readonly private: Uint8Array
  readonly renewAt?: Date | undefined
}

// Nothing that a provider is sent tells the two CLIs apart, so the message is for both.
const meanwhile =
  "Terraform goes on with its results unknown. OpenTofu refuses those: there, add depends_on to this block, naming what the setting comes from."

export const patience: Admission.Patience = (type, { settings, gates }) => [
  ...(settings.length === 0
    ? []
    : [
        Diagnostic.warning(
          `${type} is not opened until ${Prose.are(settings)} known`,
          `${Needs.notKnown(settings)}, so nothing was sent. ${meanwhile}`
        )
      ]),
  ...gates.map(([need, decision]) =>
    decision.state === "closed"
      ? Consent.refused(need, decision)
      : Consent.undecided(need, decision, `Nothing was sent. ${meanwhile}`)
  )
]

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
      patience,
      deferralAllowed
    })
    const base = Draft.slotsAsUnknown(filled)
    if (outcome !== "proceed") return { result: base, private: new Uint8Array(), deferred: outcome === "defer" }

    const lease = Lease.make(call, config, routing.destination)
    const { key, release } = hold(lease)
    const { handler, ...named } = callee("open")
    const result = yield* Operation.run(call, "open", config, ({ invoke, merge }) =>
      Effect.gen(function* () {
        const given = yield* invoke(`open ${type}`, { ...named, handler: lease.opening(handler) }, input())
        if (given === undefined || given === null)
          yield* call.report([ProviderFault.problem(type, "open handler", { path: [], reason: "must be an object" })])
        // Terraform refuses a result that changes an argument.
        return yield* merge({ name: "open" }, base, given, { except: routing.withheld, filling: true })
      })
    ).pipe(
      // No Close follows an error.
      Effect.onError(() => release)
    )
    return { result: Value.openAsNull(result), private: key, renewAt: lease.due() }
  })
