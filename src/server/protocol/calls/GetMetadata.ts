/**
 * Lists the names of the provider's types without their schemas, for a caller that only needs to route to them.
 */
import * as Effect from "effect/Effect"
import * as Kinds from "../../../provider/Kinds.ts"
import { toCapabilities } from "../Convert.ts"
import { kindFields } from "../KindFields.ts"
import * as Messages from "../Messages.ts"
import type * as Method from "../Method.ts"
import { message, type Optional, repeated, string } from "../Protobuf.ts"

export type Request = Record<never, never>

export type Reply = Optional<
  Record<Kinds.Key, ReadonlyArray<Named>> & {
    server: Messages.ServerCapabilities
    diagnostics: ReadonlyArray<Messages.Diagnostic>
  }
>

type Named = Optional<{ name: string }>

const names = repeated(message<Named>({ name: [1, string] }))

export const GetMetadata: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "GetMetadata",
  fields: () => ({
    request: {},
    reply: {
      server: [1, Messages.serverCapabilities],
      diagnostics: [2, Messages.diagnostics],
      ...Kinds.record((kind) => [kindFields[kind].GetMetadata, names] as const)
    }
  }),
  answer: (_, session) =>
    Effect.succeed({
      server: toCapabilities(session),
      ...Kinds.record((kind) => Array.from(session[kind].keys(), (name) => ({ name })))
    })
}
