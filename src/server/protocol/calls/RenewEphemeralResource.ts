/**
 * Keeps an open ephemeral resource alive, at the time that the last reply asked for. Its value cannot change.
 */
import * as Effect from "effect/Effect"
import { toDiagnostics, toTimestamp } from "../Convert.ts"
import * as Messages from "../Messages.ts"
import * as Method from "../Method.ts"
import { bytes, type Optional, string } from "../Protobuf.ts"

export type Request = Optional<{
  typeName: string
  private: Uint8Array
}>

export type Reply = Optional<{
  diagnostics: ReadonlyArray<Messages.Diagnostic>
  /** Without it, no renewal follows. */
  renewAt: Messages.Timestamp
  private: Uint8Array
}>

export const RenewEphemeralResource: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "RenewEphemeralResource",
  fields: () => ({
    request: { typeName: [1, string], private: [2, bytes] },
    reply: { diagnostics: [1, Messages.diagnostics], renewAt: [2, Messages.timestamp], private: [3, bytes] }
  }),
  answer: (request, session) =>
    Effect.gen(function* () {
      const ephemeral = yield* Method.typeNamed(session, "ephemeralResources", request.typeName)
      const reply = yield* ephemeral.renew({ private: request.private ?? new Uint8Array() })
      return {
        private: reply.private,
        renewAt: toTimestamp(reply.renewAt),
        diagnostics: toDiagnostics(reply.diagnostics)
      }
    })
}
