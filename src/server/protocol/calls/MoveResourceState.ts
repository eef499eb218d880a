/**
 * Turns the state of another type into one of ours, for a `moved` block. The source's identity is not read, since ours
 * follows from the state.
 */
import * as Effect from "effect/Effect"
import * as Identity from "../../../kinds/resource/Identity.ts"
import { fromRawState, toDiagnostics, toIdentity, toValue } from "../Convert.ts"
import * as Messages from "../Messages.ts"
import * as Method from "../Method.ts"
import { bytes, int, type Optional, string } from "../Protobuf.ts"

export type Request = Optional<{
  provider: string
  from: string
  /** Of the source's schema. Nothing has upgraded its state. */
  version: number
  stored: Messages.RawState
  typeName: string
  private: Uint8Array
}>

export type Reply = Optional<{
  value: Messages.DynamicValue
  diagnostics: ReadonlyArray<Messages.Diagnostic>
  private: Uint8Array
  identity: Messages.Identity
}>

export const MoveResourceState: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "MoveResourceState",
  fields: () => ({
    request: {
      provider: [1, string],
      from: [2, string],
      version: [3, int],
      stored: [4, Messages.rawState],
      typeName: [5, string],
      private: [6, bytes]
    },
    reply: {
      value: [1, Messages.dynamicValue],
      diagnostics: [2, Messages.diagnostics],
      private: [3, bytes],
      identity: [4, Messages.identity]
    }
  }),
  answer: (request, session) =>
    Effect.gen(function* () {
      const resource = yield* Method.typeNamed(session, "resources", request.typeName)
      const { from = "", provider = "", version = 0 } = request
      const json = yield* fromRawState(from, request.stored)
      const reply = yield* resource.move({
        from,
        provider,
        version,
        json,
        private: request.private ?? new Uint8Array()
      })
      return {
        value: toValue(resource.type, reply.state),
        private: reply.private,
        identity: toIdentity(resource.identity, (identity) => Identity.fromState(identity, reply.state)),
        diagnostics: toDiagnostics(reply.diagnostics, resource.type)
      }
    })
}
