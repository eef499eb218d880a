/** Actions as a kind, and the calls that one answers. */
import * as Effect from "effect/Effect"
import * as Admission from "../../guard/Admission.ts"
import type { Value } from "../../model/value/Value.ts"
import * as Arguments from "../runtime/Arguments.ts"
import type { Served } from "../runtime/Call.ts"
import type { Definition, Kind } from "../runtime/Definition.ts"
import * as Operation from "../runtime/Operation.ts"
import type { Described, Reply } from "../runtime/Reply.ts"

export const kind: Kind = {
  noun: "action",
  keyword: "action",
  prefix: "action.",
  folder: "actions",
  operations: ["invoke"],
  managed: false,
  gives: "nothing"
}

interface Request {
  /** Null without a `config` block. */
  readonly config: Value
}

export interface ActionCalls extends Described {
  validate(request: Request): Reply
  /** Sends nothing, so unknown settings and arguments are no obstacle. */
  plan(request: Request): Reply
  /** `progress` is not called once the reply is made. */
  invoke(request: Request, progress: (message: string) => void): Reply
}

export const make = (served: Served<Definition>): ActionCalls => {
  const { type, configured } = served
  return served.described<Omit<ActionCalls, keyof Described>>(0, {
    validate: Arguments.validate(served, "ValidateActionConfig"),
    plan: ({ config }) =>
      configured<unknown>({ rpc: "PlanAction", action: "plan", objects: [config], fallback: {} }, (call) =>
        Effect.asVoid(Arguments.admit(call, config, { patience: Admission.planning(false) }))
      ),
    invoke: ({ config }, show) =>
      configured<unknown>({ rpc: "InvokeAction", action: "invoke", objects: [config], fallback: {} }, (call) =>
        Effect.gen(function* () {
          const { input, callee } = yield* Arguments.admit(call, config, { patience: Admission.cannotWait("invoke") })
          // A handler that was cut off may go on reporting.
          let running = true
          const progress = (message: string): void => {
            if (running) show(call.scrubAll(String(message)))
          }
          const end = Effect.sync(() => {
            running = false
          })
          yield* Operation.run(call, "invoke", config, ({ invoke }) =>
            invoke(`invoke ${type}`, callee("invoke"), input(), { progress })
          ).pipe(Effect.ensuring(end))
        })
      )
  })
}
