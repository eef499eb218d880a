/**
 * Turns an object as the state file has it, perhaps written under an older schema, into a value of today's schema. The
 * CLI calls it for every stored object before using it, even when the versions are equal.
 */
import * as Effect from "effect/Effect"
import { fromRawState, toDiagnostics, toValue } from "../Convert.ts"
import * as Messages from "../Messages.ts"
import * as Method from "../Method.ts"
import { int, type Optional, string } from "../Protobuf.ts"

export type Request = Optional<{
  typeName: string
  /** Of the schema that the object was written under. */
  version: number
  stored: Messages.RawState
}>

export type Reply = Optional<{
  /** The upgraded state. */
  value: Messages.DynamicValue
  diagnostics: ReadonlyArray<Messages.Diagnostic>
}>

export const UpgradeResourceState: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "UpgradeResourceState",
  fields: () => ({
    request: { typeName: [1, string], version: [2, int], stored: [3, Messages.rawState] },
    reply: { value: [1, Messages.dynamicValue], diagnostics: [2, Messages.diagnostics] }
  }),
  answer: (request, session) =>
    Effect.gen(function* () {
      const resource = yield* Method.typeNamed(session, "resources", request.typeName)
      const json = yield* fromRawState(request.typeName, request.stored)
      const reply = yield* resource.upgrade({ version: request.version ?? 0, json })
      return {
        value: toValue(resource.type, reply.state),
        diagnostics: toDiagnostics(reply.diagnostics, resource.type)
      }
    })
}
