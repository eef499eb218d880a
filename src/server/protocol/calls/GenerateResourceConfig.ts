/**
 * Turns the state of an imported or listed object into the configuration that `-generate-config-out` writes.
 */
import * as Effect from "effect/Effect"
import { fromValue, toDiagnostics, toValue } from "../Convert.ts"
import * as Messages from "../Messages.ts"
import * as Method from "../Method.ts"
import { type Optional, string } from "../Protobuf.ts"

export type Request = Optional<{
  typeName: string
  state: Messages.DynamicValue
}>

export type Reply = Optional<{
  config: Messages.DynamicValue
  diagnostics: ReadonlyArray<Messages.Diagnostic>
}>

export const GenerateResourceConfig: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "GenerateResourceConfig",
  fields: () => ({
    request: { typeName: [1, string], state: [2, Messages.dynamicValue] },
    reply: { config: [1, Messages.dynamicValue], diagnostics: [2, Messages.diagnostics] }
  }),
  answer: (request, session) =>
    Effect.gen(function* () {
      const resource = yield* Method.typeNamed(session, "resources", request.typeName)
      const reply = yield* resource.generate({ state: yield* fromValue(resource.type, request.state, "state") })
      return {
        config: toValue(resource.type, reply.config),
        diagnostics: toDiagnostics(reply.diagnostics, resource.type)
      }
    })
}
