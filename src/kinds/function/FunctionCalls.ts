/** Calls a function. The CLI skips the call while an argument is unknown, and may make it before any Configure. */
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Placeholder from "../../model/diagnostic/Placeholder.ts"
import * as Thrown from "../../model/diagnostic/Thrown.ts"
import * as Defaults from "../../model/schema/Defaults.ts"
import * as Plain from "../../model/schema/Plain.ts"
import * as Task from "../../model/task/Task.ts"
import * as Value from "../../model/value/Value.ts"
import type { Served } from "../runtime/Call.ts"
import * as HandlerInput from "../runtime/HandlerInput.ts"
import * as ProviderFault from "../runtime/ProviderFault.ts"
import type { Described, Reply } from "../runtime/Reply.ts"
import * as Validate from "../runtime/Validate.ts"
import * as Merge from "../state/Merge.ts"
import * as FunctionDefinition from "./FunctionDefinition.ts"

export interface Outcome {
  readonly result: Value.Value
  /** All that the protocol has for a failure. `argument` counts from 0, with the variadic ones. */
  readonly error?: { readonly text: string; readonly argument: number | undefined }
}

export interface FunctionCalls extends Described {
  signature(): FunctionDefinition.Signature
  call(request: { readonly arguments: ReadonlyArray<Value.Value> }): Effect.Effect<Outcome>
}

export const make = (served: Served<FunctionDefinition.FunctionDefinition>): FunctionCalls => {
  const { type, definition, offline } = served
  const { own, options } = definition
  let known: FunctionDefinition.Signature | undefined
  const signature = (): FunctionDefinition.Signature => {
    known ??= FunctionDefinition.signature(definition)
    return known
  }

  const run = (
    given: Value.Value,
    blame: (failure: Diagnostic.Failure) => void
  ): Reply<{ readonly result: Value.Value }> =>
    offline(
      { rpc: "CallFunction", action: "call", objects: [given], fallback: { result: null as Value.Value } },
      ({ report, scrub }) =>
        Effect.gen(function* () {
          yield* report(Validate.invariants(type, definition, given, true))
          const input = HandlerInput.input(
            own,
            Value.openAsNull(Defaults.fill(own.shape, given, () => null)),
            new Set()
          )
          const plain = yield* Effect.catchCause(
            Task.run(() =>
              Placeholder.guarding("attribute", [input], () => options.run?.(input as never, {} as never))
            ),
            (cause) => Effect.fail(Thrown.toFailure("", Thrown.unwrap(Cause.squash(cause)), scrub))
          )
          const { returns } = signature()
          const problems: Array<Plain.Problem> = []
          const result = Plain.fromPlain(returns, plain, { problems })
          if (plain === undefined || (problems.length === 0 && !Value.isKnown(result)))
            problems.push({ path: [], reason: "must be a known value or null" })
          yield* report(
            problems.map(({ path, reason }) => ProviderFault.problem(type, "code", { path, reason: scrub(reason) }))
          )
          return { result: Merge.distinct(returns, result) }
        }).pipe(Effect.tapError((failure) => Effect.sync(() => blame(failure))))
    )

  return served.described<Omit<FunctionCalls, keyof Described>>(0, {
    signature,
    call: ({ arguments: all }) =>
      Effect.suspend(() => {
        const { parameters, variadic } = signature()
        const given = new Map<string, Value.Value>(parameters.map(({ name }, at) => [name, all[at] ?? null]))
        if (variadic) given.set(variadic.name, all.slice(parameters.length))
        // A reply's diagnostics lose the path of a secret, so it is taken from the failure.
        let argument: number | undefined
        const blame = ({ diagnostics }: Diagnostic.Failure): void => {
          const [name, element] = diagnostics.find(Diagnostic.isError)?.path ?? []
          const at = [...given.keys()].indexOf(String(name))
          if (name !== variadic?.name) argument = at < 0 ? undefined : at
          else if (typeof element === "number" && at + element < all.length) argument = at + element
        }
        return Effect.map(run(given, blame), ({ result, diagnostics }) => {
          const error = diagnostics.find(Diagnostic.isError)
          if (error === undefined) return { result }
          // The CLIs end the text with a full stop of their own.
          const text = [error.summary, error.detail].filter(Boolean).join(": ").replace(/\.$/, "")
          return { result: null, error: { text, argument } }
        })
      })
  })
}
