/**
 * The gRPC server that the CLI talks to. It carries bytes and knows nothing of Terraform: it is given a function for each
 * method, and any other method answers UNIMPLEMENTED or, in a wrapper, is piped to the child. It is on Node's HTTP/2,
 * because a gRPC library serves only the methods that it has been told of.
 */
import { channel } from "node:diagnostics_channel"
import * as Http2 from "node:http2"
import type { Socket } from "node:net"
import { codes, Status } from "../protocol/Status.ts"
import { callChannel } from "./Channel.ts"
import * as Frames from "./Frames.ts"
import * as MutualTls from "./MutualTls.ts"

/**
 * Aborts when the CLI cancels the call or its connection closes. Nothing can be delivered after that. Node makes the signal
 * when it is first read, which costs more than many a call.
 */
export type Cancellation = Pick<AbortController, "signal">

export type Method =
  | { readonly kind: "unary"; answer(request: Uint8Array, cancelled: Cancellation): Promise<Uint8Array> }
  | { readonly kind: "stream"; answer(request: Uint8Array, cancelled: Cancellation, send: Send): Promise<void> }

/** Resolves once the connection has room for the next reply, which it has not while the CLI is behind with reading. */
export type Send = (reply: Uint8Array) => Promise<void>

/** What stands behind the server's own methods, and may still be loading when a call comes. */
export interface Behind {
  method(path: string): Method | undefined
  /** In a wrapper, opens the same call on the child. */
  pass?(headers: Http2.OutgoingHttpHeaders): Promise<Http2.ClientHttp2Stream>
}

export interface Grpc {
  take(socket: Socket): void
  /** Refuses new calls, and resolves once the running ones have been answered. */
  drain(): Promise<void>
}

type Stream = Http2.ServerHttp2Stream

const started = { ":status": 200, "content-type": Frames.contentType }
const withTrailers = { waitForTrailers: true, sendDate: false }

const isGone = (stream: Stream): boolean => stream.destroyed || stream.closed

const begin = (stream: Stream): void => {
  if (!stream.headersSent) stream.respond(started, withTrailers)
}

const finish = (stream: Stream, trailers: Http2.OutgoingHttpHeaders): void => {
  if (isGone(stream)) return
  if (stream.headersSent) stream.once("wantTrailers", () => stream.sendTrailers(trailers)).end()
  else stream.respond({ ...started, ...trailers }, { endStream: true })
}

const fail = (stream: Stream, error: unknown): void =>
  finish(stream, {
    "grpc-status": error instanceof Status ? error.code : codes.unavailable,
    "grpc-message": encodeURIComponent(error instanceof Error ? error.message : "")
  })

const answer = (stream: Stream, method: Method, request: Uint8Array): void => {
  const controller = new AbortController()
  const cancel = (): void => controller.abort()
  stream.once("close", cancel)
  const send: Send = async (reply) => {
    if (isGone(stream)) return
    begin(stream)
    // A reply that fits the stream's buffer leaves together with what follows it.
    if (stream.writableLength + reply.length < stream.writableHighWaterMark) stream.write(Frames.frame(reply))
    else await new Promise((resolve) => stream.write(Frames.frame(reply), resolve))
  }
  const answered =
    method.kind === "unary" ? method.answer(request, controller).then(send) : method.answer(request, controller, send)
  answered.then(
    () => finish(stream.off("close", cancel), { "grpc-status": 0 }),
    (error) => fail(stream, error)
  )
}

/** Each method takes exactly one request. */
const serve = (stream: Stream, method: Method): void => {
  const requests: Array<Uint8Array> = []
  const refuse = (status: Status): void => fail(stream.off("end", start), status)
  const start = (): void => {
    const [request] = requests
    if (request && requests.length === 1) answer(stream, method, request)
    else refuse(new Status(codes.internal, "The call needs one request."))
  }
  Frames.read(stream.once("end", start), (request) => void requests.push(request), refuse)
}

const pipe = (stream: Stream, onward: Http2.ClientHttp2Stream): void => {
  let trailers: Http2.OutgoingHttpHeaders = { "grpc-status": codes.unavailable }
  const note = (headers: Http2.IncomingHttpHeaders): void => {
    if (headers["grpc-status"] !== undefined)
      trailers = Object.fromEntries(Object.entries(headers).filter(([name]) => name.startsWith("grpc-")))
    else if (!isGone(stream)) begin(stream)
  }
  onward
    .on("response", note)
    .on("trailers", note)
    .on("error", () => {})
  onward.on("close", () => finish(stream, trailers))
  stream.on("close", () => onward.close(Http2.constants.NGHTTP2_CANCEL))
  stream.pipe(onward).pipe(stream, { end: false })
}

/** `methods` go by their full paths, as in `/plugin.GRPCController/Shutdown`. Other calls wait for `behind`. */
export const make = (
  methods: ReadonlyMap<string, Method>,
  tls: MutualTls.Mutual | undefined,
  behind?: PromiseLike<Behind>
): Grpc => {
  const server = Http2.createServer({
    maxSessionMemory: Frames.sessionMegabytes,
    settings: { initialWindowSize: Frames.windowBytes }
  })
  const connect = (socket: Socket): void => void server.emit("connection", socket)
  const calls = channel(callChannel)
  const sessions: Array<Http2.ServerHttp2Session> = []
  const closings: Array<Promise<unknown>> = []
  let draining = false
  server.on("session", (session: Http2.ServerHttp2Session) => {
    sessions.push(session.on("error", () => {}))
    session.setLocalWindowSize(Frames.windowBytes)
    if (draining) session.close()
  })
  server.on("stream", async (stream: Stream, headers: Http2.IncomingHttpHeaders) => {
    stream.on("error", () => {})
    const path = headers[":path"] ?? ""
    const method = methods.get(path) ?? (behind && (await behind).method(path))
    if (method) {
      calls.publish(path)
      return serve(stream, method)
    }
    // go-plugin's own services belong to one process, and through one of them the child's output would go unscrubbed.
    const pass = /^\/(plugin|grpc)\./.test(path) ? undefined : (await behind)?.pass
    if (pass === undefined)
      return fail(stream.resume(), new Status(codes.unimplemented, "The provider does not have this method."))
    const { ":authority": _, ":scheme": __, ...rest } = Object.fromEntries(Object.entries(headers))
    await pass(rest).then(
      (onward) => pipe(stream, onward),
      (error) => fail(stream, error)
    )
  })
  return {
    take: (socket) => {
      closings.push(new Promise((resolve) => socket.once("close", resolve)))
      if (tls === undefined) connect(socket)
      else MutualTls.accept(socket, tls, connect)
    },
    drain: async () => {
      draining = true
      for (const session of sessions) session.close()
      await Promise.all(closings)
    }
  }
}
