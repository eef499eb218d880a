/**
 * Hands over the `provider` block, before any call that reads, plans or applies. In a plan its values may still be
 * unknown, as when the host comes from a resource that does not exist yet.
 */
import * as Effect from "effect/Effect"
import { fromValue, toDiagnostics } from "../Convert.ts"
import * as Messages from "../Messages.ts"
import type * as Method from "../Method.ts"
import { type Optional, string } from "../Protobuf.ts"

export type Request = Optional<{
  cliVersion: string
  config: Messages.DynamicValue
}>

export type Reply = Optional<{
  diagnostics: ReadonlyArray<Messages.Diagnostic>
}>

export const ConfigureProvider: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "ConfigureProvider",
  nameInProtocol5: "Configure",
  fields: () => ({
    request: { cliVersion: [1, string], config: [2, Messages.dynamicValue] },
    reply: { diagnostics: [1, Messages.diagnostics] }
  }),
  answer: (request, session) =>
    Effect.gen(function* () {
      const { provider } = session
      const config = yield* fromValue(provider.type, request.config, "configuration")
      const reply = yield* session.configure({ config, cliVersion: request.cliVersion })
      return { diagnostics: toDiagnostics(reply.diagnostics, provider.type) }
    })
}
