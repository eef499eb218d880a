/**
 * Checks one `resource` block. The provider may not be configured yet, and any value may be unknown.
 */
import * as Effect from "effect/Effect"
import { fromValue, toDiagnostics } from "../Convert.ts"
import * as Messages from "../Messages.ts"
import * as Method from "../Method.ts"
import { type Optional, string } from "../Protobuf.ts"

export type Request = Optional<{
  typeName: string
  config: Messages.DynamicValue
  client: Messages.ClientCapabilities
}>

export type Reply = Optional<{
  diagnostics: ReadonlyArray<Messages.Diagnostic>
}>

export const ValidateResourceConfig: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "ValidateResourceConfig",
  nameInProtocol5: "ValidateResourceTypeConfig",
  fields: () => ({
    request: { typeName: [1, string], config: [2, Messages.dynamicValue], client: [3, Messages.clientCapabilities] },
    reply: { diagnostics: [1, Messages.diagnostics] }
  }),
  answer: (request, session) =>
    Effect.gen(function* () {
      const resource = yield* Method.typeNamed(session, "resources", request.typeName)
      const config = yield* fromValue(resource.type, request.config, "configuration")
      const reply = yield* resource.validate({ config, writeOnlyAllowed: request.client?.writeOnlyAllowed === true })
      return { diagnostics: toDiagnostics(reply.diagnostics, resource.type) }
    })
}
