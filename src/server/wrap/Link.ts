/** The way to the child in one launch: its process, its schema, and the bytes of its calls. */
import * as Effect from "effect/Effect"
import type { Type } from "../../model/value/Type.ts"
import type { Value } from "../../model/value/Value.ts"
import { fromValue } from "../protocol/Convert.ts"
import { GetProviderSchema } from "../protocol/calls/GetProviderSchema.ts"
import type * as Messages from "../protocol/Messages.ts"
import * as Method from "../protocol/Method.ts"
import * as Protobuf from "../protocol/Protobuf.ts"
import type { Protocol } from "../protocol/Protocol.ts"
import { type Child, Crash } from "./Child.ts"
import * as ChildSchema from "./ChildSchema.ts"

/** One of the protocol's calls, with a way to change a field of its bytes and keep all the others. */
export interface Codec<Request, Reply> extends Method.Method<Request, Reply> {
  inRequest(bytes: Uint8Array, changes: Request): Uint8Array
  inReply(bytes: Uint8Array, changes: Reply): Uint8Array
  /** The reply with these before its own diagnostics. Repeated fields join when their messages do. */
  warned(bytes: Uint8Array, diagnostics: ReadonlyArray<Messages.Diagnostic>): Uint8Array
}

const changed =
  <A extends object>(table: Protobuf.Table<A>, message: Protobuf.Message<A>) =>
  (bytes: Uint8Array, changes: A): Uint8Array => {
    const numbers = Object.keys(changes).map((name) => table[name as keyof A][0])
    const kept = Protobuf.split(bytes).filter(({ number }) => !numbers.includes(number))
    return Buffer.concat([...kept.map(({ whole }) => whole), message.encode(changes)])
  }

export const codec = <C extends Method.Any>(
  call: C,
  protocol: Protocol
): Codec<Method.RequestOf<C>, Method.ReplyOf<C>> => {
  const method = Method.method<Method.Any>(call, protocol)
  const { request, reply } = call.fields(protocol)
  const untyped: Codec<object, object> = {
    ...method,
    inRequest: changed(request, method.request),
    inReply: changed(reply, method.reply),
    warned: (bytes, diagnostics) =>
      diagnostics.length === 0 ? bytes : Buffer.concat([method.reply.encode({ diagnostics }), bytes])
  }
  return untyped as Codec<Method.RequestOf<C>, Method.ReplyOf<C>>
}

/** Throws a `Failure`. */
export const decode = (type: Type, sent: Messages.DynamicValue | undefined, what: string): Value =>
  Effect.runSync(fromValue(type, sent, what))

/** A null has one byte, or from OpenTofu none. Telling needs no schema. */
export const isNull = (sent: Messages.DynamicValue | undefined): boolean =>
  sent?.msgpack?.length ? sent.msgpack.length === 1 && sent.msgpack[0] === 0xc0 : (sent?.json ?? "null") === "null"

export interface Link {
  readonly child: Child
  schema(): Promise<ChildSchema.ChildSchema>
  /**
   * Asks a second child that is never configured, for what the first might answer with a panic. The calls take turns, so
   * that a crash is known to be that of its own call. Undefined if it crashed.
   */
  spare(path: string, request: Uint8Array): Promise<Uint8Array | undefined>
  close(): Promise<void>
}

/** `startSpare` launches a child whose output is not passed on, since the CLI would report its panic. */
export const make = (protocol: Protocol, child: Child, startSpare: () => Child): Link => {
  let schema: Promise<ChildSchema.ChildSchema> | undefined
  let second: Child | undefined
  let turn: Promise<unknown> = Promise.resolve()
  return {
    child,
    schema: () => {
      schema ??= child
        .call(Method.method(GetProviderSchema, protocol).path, new Uint8Array())
        .then((bytes) => ChildSchema.make(protocol, bytes))
      return schema
    },
    spare: (path, request) => {
      const ask = (): Promise<Uint8Array | undefined> => {
        second ??= startSpare()
        return second.call(path, request).catch(async (error) => {
          if (!(error instanceof Crash)) throw error
          await second?.close()
          second = undefined
          return undefined
        })
      }
      const asked = turn.then(ask, ask)
      turn = asked
      return asked
    },
    close: async () => void (await Promise.all([child.close(), second?.close()]))
  }
}

/** The child's own errors, which go to the CLI as it worded them. */
export class Refusal extends Error {
  readonly diagnostics: ReadonlyArray<Messages.Diagnostic>
  constructor(diagnostics: ReadonlyArray<Messages.Diagnostic>) {
    super("The wrapped provider refused.")
    this.diagnostics = diagnostics
  }
}
