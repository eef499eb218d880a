/**
 * Reads one `data` block: at plan if its configuration is known by then, and otherwise at apply.
 */
import * as Effect from "effect/Effect"
import { fromCapabilities, fromMeta, fromValue, toDeferred, toDiagnostics, toValue } from "../Convert.ts"
import * as Messages from "../Messages.ts"
import * as Method from "../Method.ts"
import { type Optional, string } from "../Protobuf.ts"

export type Request = Optional<{
  typeName: string
  config: Messages.DynamicValue
  client: Messages.ClientCapabilities
  meta: Messages.DynamicValue
}>

export type Reply = Optional<{
  /** The configuration, with the computed attributes filled in. */
  value: Messages.DynamicValue
  diagnostics: ReadonlyArray<Messages.Diagnostic>
  deferred: Messages.Deferred
}>

export const ReadDataSource: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "ReadDataSource",
  fields: () => ({
    request: {
      typeName: [1, string],
      config: [2, Messages.dynamicValue],
      meta: [3, Messages.dynamicValue],
      client: [4, Messages.clientCapabilities]
    },
    reply: {
      value: [1, Messages.dynamicValue],
      diagnostics: [2, Messages.diagnostics],
      deferred: [3, Messages.deferred]
    }
  }),
  answer: (request, session) =>
    Effect.gen(function* () {
      const source = yield* Method.typeNamed(session, "dataSources", request.typeName)
      const config = yield* fromValue(source.type, request.config, "configuration")
      const meta = yield* fromMeta(session, request.meta)
      const reply = yield* source.read({ config, meta, ...fromCapabilities(request.client) })
      return {
        value: toValue(source.type, reply.state),
        deferred: toDeferred(reply),
        diagnostics: toDiagnostics(reply.diagnostics, source.type)
      }
    })
}
