/** The calls that take a type's name and a configuration, and reply with nothing but diagnostics. */
import * as Effect from "effect/Effect"
import type { Reply as Replied } from "../../kinds/runtime/Reply.ts"
import type { Value } from "../../model/value/Value.ts"
import type * as Kinds from "../../provider/Kinds.ts"
import { fromValue, toDiagnostics } from "./Convert.ts"
import * as Messages from "./Messages.ts"
import * as Method from "./Method.ts"
import { type Optional, string } from "./Protobuf.ts"

type Request = Optional<{ typeName: string; config: Messages.DynamicValue }>

type Reply = Optional<{ diagnostics: ReadonlyArray<Messages.Diagnostic> }>

export type Checking = Method.Unary<Request, Reply>

export const make = <Key extends Kinds.Key>(
  names: Pick<Checking, "name" | "nameInProtocol5">,
  kind: Key,
  check: (type: Method.TypeIn<Key>, config: Value) => Replied
): Checking => ({
  kind: "unary",
  ...names,
  fields: () => ({
    request: { typeName: [1, string], config: [2, Messages.dynamicValue] },
    reply: { diagnostics: [1, Messages.diagnostics] }
  }),
  answer: (request, session) =>
    Effect.gen(function* () {
      const found = yield* Method.typeNamed(session, kind, request.typeName)
      const { type } = found as Method.TypeIn<Kinds.Key>
      const reply = yield* check(found, yield* fromValue(type, request.config, "configuration"))
      return { diagnostics: toDiagnostics(reply.diagnostics, type) }
    })
})
