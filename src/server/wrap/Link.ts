/** The way to the child in one launch: its process, its schema, and the bytes of its calls. */
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"
import type { Failure } from "../../model/diagnostic/Diagnostic.ts"
import { GetProviderSchema } from "../protocol/calls/GetProviderSchema.ts"
import * as Messages from "../protocol/Messages.ts"
import * as Method from "../protocol/Method.ts"
import * as Protobuf from "../protocol/Protobuf.ts"
import type { Protocol } from "../protocol/Protocol.ts"
import type { Status } from "../protocol/Status.ts"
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

/** A null has one byte, or from OpenTofu none. Telling needs no schema. */
export const isNull = (sent: Messages.DynamicValue | undefined): boolean =>
  sent?.msgpack?.length ? sent.msgpack.length === 1 && sent.msgpack[0] === 0xc0 : (sent?.json ?? "null") === "null"

/** Diagnostics as the child sends them. */
export type Said = ReadonlyArray<Messages.Diagnostic>

export const isError = ({ severity }: Messages.Diagnostic): boolean => severity === Messages.severity.error

/** The child's own errors, which go to the CLI as it worded them. */
export class Refusal extends Data.TaggedError("Refusal")<{ readonly said: Said }> {}

/** A step in the answer to a call. The wrapper or the child may refuse it, and the child may die or answer with a status. */
export type Asking<A> = Effect.Effect<A, Failure | Refusal | Crash | Status>

/** A promise of a `Child`, which rejects with nothing else. */
export const awaiting = <A>(start: () => Promise<A>): Effect.Effect<A, Crash | Status> =>
  Effect.tryPromise({ try: start, catch: (error) => error as Crash | Status })

/** Changes to the wrapper's own environment. Undefined removes a variable. */
export type Variables = Readonly<Record<string, string | undefined>>

export interface Link {
  /** The child that answers now. */
  child(): Child
  call(path: string, request: Uint8Array, cancelled?: AbortSignal): Asking<Uint8Array>
  readonly schema: Asking<ChildSchema.ChildSchema>
  /** The running child's schema, never the one saved at build: with SDKv2, the variables that are set decide what is required. */
  readonly offered: Asking<ChildSchema.ChildSchema>
  /** Has a new child answer from now on, since a process keeps the variables that it was started with. */
  restart(variables: Variables): Asking<void>
  /**
   * Asks a second child that is never configured, for what the first might answer with a panic. The calls take turns, so
   * that a crash is known to be that of its own call. Undefined if it crashed.
   */
  spare(path: string, request: Uint8Array): Asking<Uint8Array | undefined>
  close(): Promise<void>
}

/** `startSpare` launches a child whose output is not passed on, since the CLI would report its panic. */
export const make = (
  protocol: Protocol,
  start: (variables: Variables) => Child,
  startSpare: () => Child,
  savedSchema?: Uint8Array
): Link => {
  let child = start({})
  let second: Child | undefined
  const started = [child]
  const launched = (one: Child): Child => {
    started.push(one)
    return one
  }
  const call: Link["call"] = (path, request, cancelled) => awaiting(() => child.call(path, request, cancelled))
  const askSchema = call(Method.method(GetProviderSchema, protocol).path, new Uint8Array())
  const parsed = (reply: Asking<Uint8Array>) =>
    Effect.runSync(Effect.cached(Effect.map(reply, (bytes) => ChildSchema.make(protocol, bytes))))
  const offered = parsed(askSchema)
  const turn = Semaphore.makeUnsafe(1)
  return {
    child: () => child,
    call,
    schema: savedSchema ? parsed(Effect.succeed(savedSchema)) : offered,
    offered,
    restart: (variables) =>
      Effect.suspend(() => {
        child = launched(start(variables))
        // Older SDKs expect to be asked for their schema first.
        return Effect.asVoid(askSchema)
      }),
    spare: (path, request) =>
      awaiting(() => {
        second ??= launched(startSpare())
        return second.call(path, request)
      }).pipe(
        Effect.catchIf(
          (error) => error instanceof Crash,
          () =>
            Effect.sync(() => {
              second = undefined
              return undefined
            })
        ),
        turn.withPermits(1)
      ),
    close: async () => void (await Promise.all(started.map((one) => one.close())))
  }
}
