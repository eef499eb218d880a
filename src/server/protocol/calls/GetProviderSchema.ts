/**
 * Describes the provider block and every type. The CLI needs these schemas to read a configuration, so this is usually
 * its first call.
 */
import * as Effect from "effect/Effect"
import * as Diagnostic from "../../../model/diagnostic/Diagnostic.ts"
import * as Kinds from "../../../provider/Kinds.ts"
import { toCapabilities, toSchema } from "../Convert.ts"
import * as Functions from "../Functions.ts"
import { kindFields } from "../KindFields.ts"
import * as Messages from "../Messages.ts"
import type * as Method from "../Method.ts"
import { uncarried } from "../NestedAttributes.ts"
import { type Message, message, type Optional, repeated, string } from "../Protobuf.ts"

export type Request = Record<never, never>

export type Reply = Optional<
  Record<Exclude<Kinds.Key, "actions" | "functions">, ReadonlyArray<Named<Messages.Schema>>> & {
    actions: ReadonlyArray<Named<Wrapped>>
    functions: Functions.Declarations
    meta: Messages.Schema
    provider: Messages.Schema
    diagnostics: ReadonlyArray<Messages.Diagnostic>
    server: Messages.ServerCapabilities
  }
>

type Named<Schema> = Optional<{ name: string; schema: Schema }>

/** An action's schema is one message deeper. */
type Wrapped = Optional<{ schema: Messages.Schema }>

const named = <Schema extends object>(schema: Message<Schema>) =>
  repeated(message<Named<Schema>>({ name: [1, string], schema: [2, schema] }))

export const GetProviderSchema: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "GetProviderSchema",
  nameInProtocol5: "GetSchema",
  fields: (protocol) => ({
    request: {},
    reply: {
      provider: [1, Messages.schema(protocol)],
      ...Kinds.record((kind) => [kindFields[kind].GetProviderSchema, named(Messages.schema(protocol))] as const),
      actions: [
        kindFields.actions.GetProviderSchema,
        named(message<Wrapped>({ schema: [1, Messages.schema(protocol)] }))
      ],
      functions: [kindFields.functions.GetProviderSchema, Functions.declarations],
      meta: [5, Messages.schema(protocol)],
      diagnostics: [4, Messages.diagnostics],
      server: [6, Messages.serverCapabilities]
    }
  }),
  answer: (_, session, protocol) => {
    const names = uncarried(session, protocol)
    if (names.length > 0) {
      return Effect.fail(
        Diagnostic.failure(
          `The provider ${session.name} needs a newer CLI`,
          `This CLI speaks plugin protocol ${protocol.version}, which cannot carry the nested attributes ` +
            `${names.join(", ")}. Use Terraform 1.1 or later, or OpenTofu.`
        )
      )
    }
    const schemas = Kinds.record((kind) =>
      kind === "functions" ? [] : [...session[kind]].map(([name, described]) => ({ name, schema: toSchema(described) }))
    )
    return Effect.succeed({
      server: toCapabilities(session),
      provider: toSchema(session.provider),
      meta: session.meta && toSchema(session.meta),
      ...schemas,
      actions: schemas.actions.map(({ name, schema }) => ({ name, schema: { schema } })),
      functions: Functions.toDeclarations(session)
    })
  }
}
