/**
 * Calls one function. The reply has no diagnostics, only a text and the place of the argument to blame.
 */
import * as Effect from "effect/Effect"
import * as Diagnostic from "../../../model/diagnostic/Diagnostic.ts"
import { fromValue, toValue } from "../Convert.ts"
import * as Messages from "../Messages.ts"
import * as Method from "../Method.ts"
import { int, message, type Optional, repeated, string } from "../Protobuf.ts"

export type Request = Optional<{
  name: string
  /** The variadic ones come one by one. OpenTofu sends a null as a value with no bytes. */
  arguments: ReadonlyArray<Messages.DynamicValue>
}>

export type Reply = Optional<{
  value: Messages.DynamicValue
  error: Problem
}>

type Problem = Optional<{ text: string; argument: number }>

const problem = message<Problem>({ text: [1, string], argument: [2, int] })

export const CallFunction: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "CallFunction",
  fields: () => ({
    request: { name: [1, string], arguments: [2, repeated(Messages.dynamicValue)] },
    reply: { value: [1, Messages.dynamicValue], error: [2, problem] }
  }),
  failed: (diagnostics) => ({
    error: { text: diagnostics.map(({ summary, detail }) => `${summary}: ${detail}`).join("\n") }
  }),
  answer: (request, session) =>
    Effect.gen(function* () {
      const called = yield* Method.typeNamed(session, "functions", request.name)
      const { parameters, variadic, returns } = called.signature()
      const given = yield* Effect.forEach(request.arguments ?? [], (sent, at) => {
        const parameter = parameters[at] ?? variadic
        return parameter
          ? fromValue(parameter.shape.type, sent, `argument ${parameter.name}`)
          : Effect.fail(Diagnostic.failure("Too many arguments", `${request.name} takes ${parameters.length}`))
      })
      const { result, error } = yield* called.call({ arguments: given })
      return error ? { error } : { value: toValue(returns.type, result) }
    })
}
