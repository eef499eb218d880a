/**
 * Turns a stored identity of an earlier version into one of the current version.
 */
import * as Effect from "effect/Effect"
import { toDiagnostics, toIdentity } from "../Convert.ts"
import * as Messages from "../Messages.ts"
import * as Method from "../Method.ts"
import { int, type Optional, string } from "../Protobuf.ts"

export type Request = Optional<{
  typeName: string
  version: number
  /** Empty if the state has no identity. */
  stored: Messages.RawState
}>

export type Reply = Optional<{
  identity: Messages.Identity
  diagnostics: ReadonlyArray<Messages.Diagnostic>
}>

export const UpgradeResourceIdentity: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "UpgradeResourceIdentity",
  fields: () => ({
    request: { typeName: [1, string], version: [2, int], stored: [3, Messages.rawState] },
    reply: { identity: [1, Messages.identity], diagnostics: [2, Messages.diagnostics] }
  }),
  answer: (request, session) =>
    Effect.gen(function* () {
      const resource = yield* Method.typeNamed(session, "resources", request.typeName)
      const reply = yield* resource.upgradeIdentity({ version: request.version ?? 0, json: request.stored?.json ?? "" })
      return {
        identity: toIdentity(resource.identity, () => reply.identity),
        diagnostics: toDiagnostics(reply.diagnostics)
      }
    })
}
