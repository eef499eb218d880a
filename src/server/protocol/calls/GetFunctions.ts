/**
 * Declares the functions without the rest of the schema. OpenTofu asks for a name that the schema lacks.
 */
import * as Effect from "effect/Effect"
import * as Functions from "../Functions.ts"
import * as Messages from "../Messages.ts"
import type * as Method from "../Method.ts"
import type { Optional } from "../Protobuf.ts"

export type Request = Record<never, never>

export type Reply = Optional<{
  functions: Functions.Declarations
  diagnostics: ReadonlyArray<Messages.Diagnostic>
}>

export const GetFunctions: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "GetFunctions",
  fields: () => ({
    request: {},
    reply: { functions: [1, Functions.declarations], diagnostics: [2, Messages.diagnostics] }
  }),
  answer: (_, session) => Effect.sync(() => ({ functions: Functions.toDeclarations(session) }))
}
