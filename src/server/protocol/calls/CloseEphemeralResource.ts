/**
 * Releases an ephemeral resource once all that depends on it is done. OpenTofu waits only 10 s for the reply, and a
 * release that it gives up on runs to its end all the same.
 */
import * as Effect from "effect/Effect"
import { toDiagnostics } from "../Convert.ts"
import * as Messages from "../Messages.ts"
import * as Method from "../Method.ts"
import { bytes, type Optional, string } from "../Protobuf.ts"

export type Request = Optional<{
  typeName: string
  private: Uint8Array
}>

export type Reply = Optional<{
  diagnostics: ReadonlyArray<Messages.Diagnostic>
}>

export const CloseEphemeralResource: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "CloseEphemeralResource",
  fields: () => ({
    request: { typeName: [1, string], private: [2, bytes] },
    reply: { diagnostics: [1, Messages.diagnostics] }
  }),
  answer: (request, session) =>
    Effect.gen(function* () {
      const ephemeral = yield* Method.typeNamed(session, "ephemeralResources", request.typeName)
      const reply = yield* Method.toTheEnd(ephemeral.close({ private: request.private ?? new Uint8Array() }))
      return { diagnostics: toDiagnostics(reply.diagnostics) }
    })
}
