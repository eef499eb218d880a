/**
 * Streams the objects that one `list` block finds, one in each reply. The CLI cancels the call once it has enough.
 */
import * as Effect from "effect/Effect"
import { fromValue, toDiagnostics, toIdentity, toValue } from "../Convert.ts"
import * as Messages from "../Messages.ts"
import * as Method from "../Method.ts"
import { bool, int, type Optional, string } from "../Protobuf.ts"

export type Request = Optional<{
  typeName: string
  config: Messages.DynamicValue
  whole: boolean
  limit: number
}>

export type Reply = Optional<{
  identity: Messages.Identity
  displayName: string
  /** The object, as a value of the resource's schema. */
  value: Messages.DynamicValue
  diagnostics: ReadonlyArray<Messages.Diagnostic>
}>

export const ListResource: Method.Streaming<Request, Reply> = {
  kind: "stream",
  name: "ListResource",
  fields: () => ({
    request: { typeName: [1, string], config: [2, Messages.dynamicValue], whole: [3, bool], limit: [4, int] },
    reply: {
      identity: [1, Messages.identity],
      displayName: [2, string],
      value: [3, Messages.dynamicValue],
      diagnostics: [4, Messages.diagnostics]
    }
  }),
  answer: (request, session, send) =>
    Effect.gen(function* () {
      const list = yield* Method.typeNamed(session, "listResources", request.typeName)
      const resource = yield* Method.typeNamed(session, "resources", request.typeName)
      const config = yield* fromValue(list.type, request.config, "configuration")
      const { whole = false, limit = 0 } = request
      const { diagnostics } = yield* list.list(
        { config, whole, limit: limit > 0 ? limit : Number.MAX_SAFE_INTEGER },
        (found) =>
          send({
            identity: toIdentity(resource.identity, () => found.identity),
            displayName: found.displayName,
            value: whole ? toValue(resource.type, found.state) : undefined
          })
      )
      // Last, because the CLI reads no further than a reply without an identity.
      if (diagnostics.length > 0) yield* send({ diagnostics: toDiagnostics(diagnostics, list.type) })
    })
}
