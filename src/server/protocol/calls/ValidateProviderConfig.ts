/**
 * Checks the `provider` block, in `terraform validate` and again before ConfigureProvider. Its values may be unknown.
 */
import * as Effect from "effect/Effect"
import { fromValue, toDiagnostics, toValue } from "../Convert.ts"
import * as Messages from "../Messages.ts"
import type * as Method from "../Method.ts"
import type { Optional } from "../Protobuf.ts"

export type Request = Optional<{
  config: Messages.DynamicValue
}>

export type Reply = Optional<{
  /** The block with its defaults filled in. Only protocol 5 carries it. */
  value: Messages.DynamicValue
  diagnostics: ReadonlyArray<Messages.Diagnostic>
}>

export const ValidateProviderConfig: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "ValidateProviderConfig",
  nameInProtocol5: "PrepareProviderConfig",
  fields: (protocol) => ({
    request: { config: [1, Messages.dynamicValue] },
    reply: {
      value: [protocol.version === 5 ? 1 : undefined, Messages.dynamicValue],
      diagnostics: [2, Messages.diagnostics]
    }
  }),
  answer: (request, session) =>
    Effect.gen(function* () {
      const { provider } = session
      const config = yield* fromValue(provider.type, request.config, "configuration")
      const reply = yield* session.prepare({ config })
      return {
        value: toValue(provider.type, reply.prepared),
        diagnostics: toDiagnostics(reply.diagnostics, provider.type)
      }
    })
}
