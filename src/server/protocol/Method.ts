/**
 * What each file in `calls/` declares: one method of the provider's gRPC service, with its names, the field numbers of
 * its request and reply, and how the session answers it. `server/plugin/GrpcService.ts` does the rest for all of them: decoding,
 * encoding, cancellation, and turning a failure into a reply.
 */
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Kinds from "../../provider/Kinds.ts"
import type { Session } from "../../provider/Session.ts"
import type * as Messages from "./Messages.ts"
import { type Message, message, type Table } from "./Protobuf.ts"
import type { Protocol } from "./Protocol.ts"

interface Declared<Request, Reply> {
  /** In protocol 6. */
  readonly name: string
  readonly nameInProtocol5?: string
  fields(protocol: Protocol): { readonly request: Table<Request>; readonly reply: Table<Reply> }
  /** The reply to a call that failed, or the last reply of its stream. By default, `{ diagnostics }`. */
  failed?(diagnostics: ReadonlyArray<Messages.Diagnostic>): Reply
}

/** A reply with no `diagnostics` field has to say where a failure goes, or it would pass for a success. */
type Failable<Reply> = "diagnostics" extends keyof Reply ? unknown : Required<Pick<Declared<object, Reply>, "failed">>

interface OneReply<Request, Reply> extends Declared<Request, Reply> {
  readonly kind: "unary"
  answer(request: Request, session: Session, protocol: Protocol): Effect.Effect<Reply, Diagnostic.Failure>
}

interface ManyReplies<Request, Reply> extends Declared<Request, Reply> {
  readonly kind: "stream"
  /**
   * `send` waits while the CLI is behind, and the stream ends when the effect does. For a `Stream` of replies this is
   * `Stream.runForEach(replies, send)`; taking a function keeps that large module out of providers that never stream.
   */
  answer(
    request: Request,
    session: Session,
    send: (reply: Reply) => Effect.Effect<void>
  ): Effect.Effect<void, Diagnostic.Failure>
}

/** A call with one reply. Its `answer` is interrupted if the CLI cancels the call or goes away. */
export type Unary<Request, Reply> = OneReply<Request, Reply> & Failable<Reply>

/** A call with any number of replies. It is interrupted in the same way, which is how the CLI says "enough". */
export type Streaming<Request, Reply> = ManyReplies<Request, Reply> & Failable<Reply>

type Either<Request, Reply> = OneReply<Request, Reply> | ManyReplies<Request, Reply>

export type Any = Either<object, object>
export type RequestOf<C> = C extends Either<infer Request, infer _> ? Request : never
export type ReplyOf<C> = C extends Either<infer _, infer Reply> ? Reply : never

/** A call as one version of the protocol has it. */
export interface Method<Request, Reply> {
  readonly name: string
  /** As in `/tfplugin6.Provider/ReadResource`. */
  readonly path: string
  readonly request: Message<Request>
  readonly reply: Message<Reply>
}

export const named = (call: Any, protocol: Protocol): Pick<Method<object, object>, "name" | "path"> => {
  const name = protocol.version === 5 ? (call.nameInProtocol5 ?? call.name) : call.name
  return { name, path: `/${protocol.service}/${name}` }
}

export const method = <C extends Any>(call: C, protocol: Protocol): Method<RequestOf<C>, ReplyOf<C>> => {
  const { request, reply } = call.fields(protocol)
  const untyped = { ...named(call, protocol), request: message(request), reply: message(reply) }
  return untyped as Method<object, object> as Method<RequestOf<C>, ReplyOf<C>>
}

export type TypeIn<Key extends Kinds.Key> = NonNullable<ReturnType<Session[Key]["get"]>>

/** The resource type, data source or other type that a request names. */
export const typeNamed = <Key extends Kinds.Key>(
  session: Session,
  kind: Key,
  name: string | undefined
): Effect.Effect<TypeIn<Key>, Diagnostic.Failure> => {
  const found = session[kind].get(name ?? "")
  if (found !== undefined) return Effect.succeed(found as TypeIn<Key>)
  const { noun, managed } = Kinds.table[kind]
  const what = managed ? `${noun} type` : noun
  return Effect.fail(
    Diagnostic.failure(
      `Unknown ${what} ${name}`,
      `This version of the provider ${session.name} has no such ${what}. Check the name and the provider's version.`
    )
  )
}

/**
 * An interruption waits for `effect`, whose result then goes to `unheard`. It has a fiber of its own because it must
 * stay interruptible within, for its time-outs.
 */
export const toTheEnd = <A>(
  effect: Effect.Effect<A>,
  unheard: (result: A) => Effect.Effect<void> = () => Effect.void
): Effect.Effect<A> =>
  Effect.uninterruptibleMask((restore) =>
    Effect.flatMap(Effect.forkDetach(effect, { startImmediately: true }), (fiber) =>
      Effect.onInterrupt(restore(Fiber.join(fiber)), () => Effect.flatMap(Fiber.join(fiber), unheard))
    )
  )
