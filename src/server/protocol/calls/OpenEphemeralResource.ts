/**
 * Opens one `ephemeral` block, at plan and again at apply. Its bytes come back in Renew and Close.
 */
import * as Effect from "effect/Effect"
import { fromCapabilities, fromValue, toDeferred, toDiagnostics, toTimestamp, toValue } from "../Convert.ts"
import * as Messages from "../Messages.ts"
import * as Method from "../Method.ts"
import { bytes, type Optional, string } from "../Protobuf.ts"

export type Request = Optional<{
  typeName: string
  config: Messages.DynamicValue
  client: Messages.ClientCapabilities
}>

export type Reply = Optional<{
  diagnostics: ReadonlyArray<Messages.Diagnostic>
  renewAt: Messages.Timestamp
  /** The configuration, with the computed attributes filled in. */
  value: Messages.DynamicValue
  private: Uint8Array
  deferred: Messages.Deferred
}>

export const OpenEphemeralResource: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "OpenEphemeralResource",
  fields: () => ({
    request: { typeName: [1, string], config: [2, Messages.dynamicValue], client: [3, Messages.clientCapabilities] },
    reply: {
      diagnostics: [1, Messages.diagnostics],
      renewAt: [2, Messages.timestamp],
      value: [3, Messages.dynamicValue],
      private: [4, bytes],
      deferred: [5, Messages.deferred]
    }
  }),
  answer: (request, session) =>
    Effect.gen(function* () {
      const ephemeral = yield* Method.typeNamed(session, "ephemeralResources", request.typeName)
      const config = yield* fromValue(ephemeral.type, request.config, "configuration")
      const reply = yield* ephemeral.open({ config, ...fromCapabilities(request.client) })
      return {
        value: toValue(ephemeral.type, reply.result),
        private: reply.private,
        renewAt: toTimestamp(reply.renewAt),
        deferred: toDeferred(reply),
        diagnostics: toDiagnostics(reply.diagnostics, ephemeral.type)
      }
    })
}
