/**
 * Refreshes one object: takes its state, and replies with what the service has now.
 */
import * as Effect from "effect/Effect"
import * as Identity from "../../../kinds/resource/Identity.ts"
import { fromCapabilities, fromMeta, fromValue, toDeferred, toDiagnostics, toIdentity, toValue } from "../Convert.ts"
import * as Messages from "../Messages.ts"
import * as Method from "../Method.ts"
import { bytes, type Optional, string } from "../Protobuf.ts"

export type Request = Optional<{
  typeName: string
  prior: Messages.DynamicValue
  private: Uint8Array
  client: Messages.ClientCapabilities
  meta: Messages.DynamicValue
  /** The stored one, which only a wrapper reads. */
  identity: Messages.Identity
}>

export type Reply = Optional<{
  /** The new state, which is null if the object is gone. */
  value: Messages.DynamicValue
  diagnostics: ReadonlyArray<Messages.Diagnostic>
  private: Uint8Array
  deferred: Messages.Deferred
  identity: Messages.Identity
}>

export const ReadResource: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "ReadResource",
  fields: () => ({
    request: {
      typeName: [1, string],
      prior: [2, Messages.dynamicValue],
      private: [3, bytes],
      meta: [4, Messages.dynamicValue],
      identity: [6, Messages.identity],
      client: [5, Messages.clientCapabilities]
    },
    reply: {
      value: [1, Messages.dynamicValue],
      diagnostics: [2, Messages.diagnostics],
      private: [3, bytes],
      deferred: [4, Messages.deferred],
      identity: [5, Messages.identity]
    }
  }),
  answer: (request, session) =>
    Effect.gen(function* () {
      const resource = yield* Method.typeNamed(session, "resources", request.typeName)
      const prior = yield* fromValue(resource.type, request.prior, "prior state")
      const reply = yield* resource.read({
        state: prior,
        meta: yield* fromMeta(session, request.meta),
        private: request.private ?? new Uint8Array(),
        ...fromCapabilities(request.client)
      })
      return {
        value: toValue(resource.type, reply.state),
        private: reply.private,
        identity: toIdentity(resource.identity, (identity) => Identity.fromState(identity, reply.state)),
        deferred: toDeferred(reply),
        diagnostics: toDiagnostics(reply.diagnostics, resource.type)
      }
    })
}
