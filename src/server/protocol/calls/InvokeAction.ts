/**
 * Runs one action, and streams its progress. The last reply is always `completed`, even an empty one: the CLI takes a
 * stream without it for a success, and crashes on a reply with neither member.
 */
import * as Effect from "effect/Effect"
import { fromValue, toDiagnostics } from "../Convert.ts"
import * as Messages from "../Messages.ts"
import * as Method from "../Method.ts"
import { message, type Optional, string } from "../Protobuf.ts"

export type Request = Optional<{
  typeName: string
  config: Messages.DynamicValue
}>

export type Reply = Optional<{
  progress: Progress
  completed: Completed
}>

type Progress = Optional<{ message: string }>
type Completed = Optional<{ diagnostics: ReadonlyArray<Messages.Diagnostic> }>

export const InvokeAction: Method.Streaming<Request, Reply> = {
  kind: "stream",
  name: "InvokeAction",
  fields: () => ({
    request: { typeName: [1, string], config: [2, Messages.dynamicValue] },
    reply: {
      progress: [1, message<Progress>({ message: [1, string] })],
      completed: [2, message<Completed>({ diagnostics: [1, Messages.diagnostics] })]
    }
  }),
  failed: (diagnostics) => ({ completed: { diagnostics } }),
  answer: (request, session, send) =>
    Effect.gen(function* () {
      const action = yield* Method.typeNamed(session, "actions", request.typeName)
      const config = yield* fromValue(action.type, request.config, "configuration")
      // The handler does not wait for the CLI. The connection keeps the replies in order.
      const { diagnostics } = yield* action.invoke(
        { config },
        (line) => void Effect.runFork(send({ progress: { message: line } }))
      )
      yield* send({ completed: { diagnostics: toDiagnostics(diagnostics, action.type) } })
    })
}
