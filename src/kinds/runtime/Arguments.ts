/**
 * The steps that an ephemeral resource, a list and an action share. Each has arguments, no state, and one handler, which
 * runs only when the settings are known, the gates are open and the rules pass.
 */
import * as Effect from "effect/Effect"
import type { Need } from "../../gates/Consent.ts"
import type { Routing } from "../../gates/Routing.ts"
import * as Admission from "../../guard/Admission.ts"
import type * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Field from "../../model/schema/Field.ts"
import type { Draft } from "../../model/value/Draft.ts"
import * as Value from "../../model/value/Value.ts"
import type { Call, Served } from "./Call.ts"
import { type Definition, type Handlers, handlersOf } from "./Definition.ts"
import * as HandlerInput from "./HandlerInput.ts"
import * as Inherited from "./Inherited.ts"
import type { Callee } from "./Operation.ts"
import type { Reply } from "./Reply.ts"
import * as Validate from "./Validate.ts"

export interface Admitted {
  readonly outcome: Admission.Verdict["outcome"]
  /** The configuration with its defaults. */
  readonly filled: Draft
  readonly routing: Routing
  /** The first argument of the handler. */
  input(): unknown
  /** The stable handler of this name, or the gate's if a gated argument is set. */
  callee(name: keyof Handlers): Callee
}

/** Without a `config` block, an action's configuration is null in some calls and an object of nulls in others. */
const whole = ({ root }: Definition, config: Value.Value): Value.Value => config ?? Field.blank(root.shape)

/** The answer to the kind's validation call, named `rpc`. */
export const validate =
  ({ type, definition, offline }: Served<Definition>, rpc: string) =>
  ({ config }: { readonly config: Value.Value }): Reply =>
    offline<unknown>({ rpc, action: "validate", objects: [config], fallback: {} }, ({ report }) =>
      report(Validate.invariants(type, definition, whole(definition, config), true))
    )

/** Fails if the handler must not run. `needs` are gates beside those that the type and its arguments are behind. */
export const admit = (
  call: Call,
  given: Value.Value,
  request: Pick<Admission.Request, "patience" | "deferralAllowed">,
  needs: ReadonlyArray<Need> = []
): Effect.Effect<Admitted, Diagnostic.Failure> =>
  Effect.gen(function* () {
    const { type, definition } = call
    const config = whole(definition, given)
    // An action is not validated again once its unknowns are filled. The warnings have been shown.
    yield* call.report(
      Validate.invariants(type, definition, config, true).filter(({ severity }) => severity === "error")
    )
    const { filled, inherited } = Inherited.fill(call, config)
    const routing = call.route({ config })
    const { outcome, diagnostics } = Admission.admit(call, {
      ...request,
      needs: [...needs, ...routing.objectNeeds, ...routing.valueNeeds],
      settings: inherited
    })
    yield* call.report([...diagnostics, ...Validate.rules(call, config, filled, null).diagnostics])
    const gate = routing.destination
    return {
      outcome,
      filled,
      routing,
      input: () => {
        const object = Value.openAsNull(filled)
        return HandlerInput.input(definition.own, object, routing.unsent(object))
      },
      callee: (name) => ({ name, ...(gate && { gate }), handler: handlersOf(definition, gate)[name] })
    }
  })
