/**
 * Turns the id or the identity of an import into a first state, which the CLI then completes with ReadResource.
 */
import * as Effect from "effect/Effect"
import * as Identity from "../../../kinds/resource/Identity.ts"
import { fromCapabilities, fromValue, toDeferred, toDiagnostics, toIdentity, toValue } from "../Convert.ts"
import * as Messages from "../Messages.ts"
import * as Method from "../Method.ts"
import { bytes, message, type Optional, repeated, string } from "../Protobuf.ts"

export type Request = Optional<{
  typeName: string
  id: string
  identity: Messages.Identity
  client: Messages.ClientCapabilities
}>

export type Reply = Optional<{
  /** One object, or none if the import failed. */
  imported: ReadonlyArray<Imported>
  diagnostics: ReadonlyArray<Messages.Diagnostic>
  deferred: Messages.Deferred
}>

type Imported = Optional<{
  typeName: string
  value: Messages.DynamicValue
  private: Uint8Array
  identity: Messages.Identity
}>

const imported = message<Imported>({
  typeName: [1, string],
  value: [2, Messages.dynamicValue],
  private: [3, bytes],
  identity: [4, Messages.identity]
})

export const ImportResourceState: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "ImportResourceState",
  fields: () => ({
    request: {
      typeName: [1, string],
      id: [2, string],
      client: [3, Messages.clientCapabilities],
      identity: [4, Messages.identity]
    },
    reply: {
      imported: [1, repeated(imported)],
      diagnostics: [2, Messages.diagnostics],
      deferred: [3, Messages.deferred]
    }
  }),
  answer: (request, session) =>
    Effect.gen(function* () {
      const resource = yield* Method.typeNamed(session, "resources", request.typeName)
      const identity =
        resource.identity && (yield* fromValue(resource.identity.type, request.identity?.value, "identity"))
      const reply = yield* resource.import({ id: request.id ?? "", identity, ...fromCapabilities(request.client) })
      const object = {
        typeName: request.typeName,
        value: toValue(resource.type, reply.state),
        private: reply.private,
        identity: toIdentity(resource.identity, (declared) => Identity.fromState(declared, reply.state))
      }
      return {
        imported: reply.state === null ? [] : [object],
        deferred: toDeferred(reply),
        diagnostics: toDiagnostics(reply.diagnostics, resource.type)
      }
    })
}
