/** `Network.fetch` against Node's own. What may differ is listed in docs/network.md, and pinned at the end of this file. */
import type * as Http from "node:http"
import { buffer } from "node:stream/consumers"
import * as Zlib from "node:zlib"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import fc from "fast-check"
import { Host, Network } from "plansafe"
import { afterAll, beforeAll, describe, expect, test } from "vitest"
import * as Loopback from "../support/graph/Loopback.ts"

const encoders: Readonly<Record<string, readonly [name: string, encode: (bytes: Buffer) => Buffer]>> = {
  gzip: ["gzip", Zlib.gzipSync],
  capitals: ["GZIP", Zlib.gzipSync],
  alias: ["x-gzip", Zlib.gzipSync],
  deflate: ["deflate", Zlib.deflateSync],
  raw: ["deflate", Zlib.deflateRawSync],
  br: ["br", (bytes) => Zlib.brotliCompressSync(bytes, { params: { [Zlib.constants.BROTLI_PARAM_QUALITY]: 1 } })],
  unknown: ["reversed", (bytes) => Buffer.from(bytes).reverse()]
}

const text = fc.string({ unit: "grapheme", maxLength: 20 })
const bytes = fc.oneof(
  { weight: 6, arbitrary: fc.uint8Array({ maxLength: 40 }) },
  { weight: 1, arbitrary: fc.nat(255).map((step) => Uint8Array.from({ length: 100_000 }, (_, at) => at * step)) }
)
const fields = fc.array(fc.tuple(text, text), { maxLength: 3 })
const headerValue = fc.string({ unit: fc.constantFrom(...'aZ0 ,;="/é\t'), maxLength: 8 })
const headers = (...names: Array<string>) =>
  fc.array(fc.tuple(fc.constantFrom(...names), headerValue), { maxLength: 4 })

const form = (entries: Array<[string, string]>, file: Uint8Array<ArrayBuffer>): FormData => {
  const data = new FormData()
  for (const [name, value] of entries) data.append(name, value)
  data.append("file", new Blob([file], { type: "image/png" }), "a b.png")
  return data
}

const stream = (chunks: Array<Uint8Array>): ReadableStream<Uint8Array> =>
  new ReadableStream({
    start: (controller) => {
      for (const chunk of chunks) controller.enqueue(chunk.slice())
      controller.close()
    }
  })

/** Each makes its body anew, since a stream can be read only once. */
const bodies: Readonly<Record<string, (of: Case["content"]) => NonNullable<RequestInit["body"]> | null>> = {
  none: () => null,
  text: ({ text }) => text,
  bytes: ({ bytes }) => bytes.slice(),
  view: ({ bytes }) => new DataView(Uint8Array.from([1, ...bytes, 2]).buffer, 1, bytes.length),
  blob: ({ bytes }) => new Blob([bytes.slice()], { type: "application/pdf" }),
  form: ({ fields }) => new URLSearchParams(fields),
  multipart: ({ fields, bytes }) => form(fields, bytes.slice()),
  stream: ({ text, bytes }) =>
    stream([Buffer.from(`<${text}`), Buffer.from([0, ...bytes])].map((one) => Uint8Array.from(one)))
}

const cases = fc.record({
  method: fc.constantFrom("GET", "HEAD", "POST", "post", "PUT", "PATCH", "DELETE", "OPTIONS", "PROPFIND"),
  path: fc.tuple(text, fc.constantFrom("", "?a=b c&d=é", "#part", "?$top=1#part")),
  headers: headers("Authorization", "x-one", "X-One", "accept", "content-type", "accept-encoding", "cookie", "range"),
  agent: fc.boolean(),
  body: fc.constantFrom(...Object.keys(bodies)),
  content: fc.record({ text, bytes, fields }),
  as: fc.constantFrom("string", "URL", "Request"),
  status: fc.constantFrom(200, 200, 201, 202, 204, 205, 206, 301, 304, 307, 400, 404, 409, 429, 500, 503, 599),
  statusText: fc.constantFrom("OK", "", "Not quite so"),
  replyHeaders: headers("Set-Cookie", "x-two", "X-Two", "link", "content-type", "etag"),
  reply: bytes,
  codings: fc.array(fc.constantFrom(...Object.keys(encoders)), { maxLength: 2 }),
  chunked: fc.boolean(),
  hints: fc.boolean(),
  end: fc.oneof(
    { weight: 3, arbitrary: fc.constant("whole") },
    { weight: 1, arbitrary: fc.constantFrom("abort first", "abort waiting", "abort midway", "drop", "cut") }
  )
})
type Case = typeof cases extends fc.Arbitrary<infer A> ? A : never

interface Seen {
  readonly line: string
  readonly headers: Record<string, unknown>
  readonly body: string
}

let server: Loopback.Listening
let ours: typeof fetch
let answer: (reply: Http.ServerResponse) => void
let seen: Array<Seen> = []
const scope = Scope.makeUnsafe()

beforeAll(async () => {
  server = await Loopback.serve(async (request, reply) => {
    const body = (await buffer(request)).toString("latin1")
    seen.push({ line: `${request.method} ${request.url}`, headers: { ...request.headersDistinct }, body })
    reply.sendDate = false
    answer(reply)
  })
  ours = await Network.fetch.pipe(Scope.provide(scope), Effect.provideService(Host.Environment, {}), Effect.runPromise)
})
afterAll(async () => {
  await Effect.runPromise(Scope.close(scope, Exit.void))
  await server[Symbol.asyncDispose]()
})

const hasReplyBody = (one: Case): boolean => one.method !== "HEAD" && ![204, 205, 304].includes(one.status)

const answering =
  (one: Case, abort: () => void): typeof answer =>
  (reply) => {
    const partial = /midway|cut/.test(one.end) && hasReplyBody(one)
    if (!partial && one.end !== "whole") return one.end.startsWith("abort") ? abort() : void reply.destroy()
    const steps = one.codings.flatMap((name) => (encoders[name] ? [encoders[name]] : []))
    const encoded = steps.reduce<Buffer>((body, [, encode]) => encode(body), Buffer.from(one.reply))
    const body = hasReplyBody(one) ? encoded : Buffer.alloc(0)
    if (one.hints) reply.writeEarlyHints({ link: "</a>; rel=preload" })
    reply.writeHead(one.status, one.statusText, [
      ...one.replyHeaders.flat().map((part) => part.trim()),
      ...["location", "/elsewhere"],
      ...(steps.length > 0 ? ["content-encoding", steps.map(([name]) => name).join(", ")] : []),
      ...(one.chunked ? [] : ["content-length", String(body.length + Number(partial))])
    ])
    if (partial) reply.write(body, () => (one.end === "cut" ? reply.destroy() : abort()))
    else reply.end(body)
  }

/** What the server saw, less the documented differences and a form's random boundary. */
const comparable = (one: Case, { line, headers, body }: Seen): Seen => {
  const { "accept-language": _, "sec-fetch-mode": __, ...rest } = headers
  if (!one.agent) rest["user-agent"] = "user-agent" in rest
  if (one.body === "stream" && "transfer-encoding" in rest) {
    delete rest["transfer-encoding"]
    rest["content-length"] = [String(body.length)]
  }
  const plain = JSON.stringify({ line, headers: rest, body }).replace(/formdata-undici-\d+/g, "boundary")
  return JSON.parse(plain)
}

const observe = async (send: typeof fetch, one: Case) => {
  const stop = new AbortController()
  const reason = new Error("The caller gave up")
  seen = []
  answer = answering(one, () => stop.abort(reason))
  if (one.end === "abort first") stop.abort(reason)
  const url = `${server.url}/p${encodeURIComponent(one.path[0])}${one.path[1]}`
  const init: RequestInit = {
    method: one.method,
    headers: one.agent ? [...one.headers, ["User-Agent", "mine/1"]] : one.headers,
    body: /GET|HEAD/.test(one.method) ? null : (bodies[one.body]?.(one.content) ?? null),
    duplex: "half",
    redirect: "manual",
    signal: stop.signal
  }
  // A Request follows its signal only while something holds it.
  const request = one.as === "Request" ? new Request(url, init) : undefined
  const caller = await (request ? send(request) : send(one.as === "URL" ? new URL(url) : url, init))
    .then(async (response) => {
      const { status, statusText, ok, url, redirected, type } = response
      const parts = { status, statusText, ok, url, redirected, type, empty: response.body === null }
      const body = Buffer.from(await response.arrayBuffer()).toString("latin1")
      return { ...parts, headers: [...response.headers], body }
    })
    .catch((error) => (error === reason || error.name === "AbortError" ? "aborted" : "failed"))
  return { server: seen.map((saw) => comparable(one, saw)), caller, aborted: request?.signal.aborted }
}

test("the server and the caller see what they see with Node's own fetch", async () => {
  const reached = new Set<string>()
  const property = fc.asyncProperty(cases, async (one) => {
    // Node 24's own fetch leaves an unhandled rejection when it cancels a form that it has not begun to send.
    fc.pre(one.end !== "abort first" || one.body !== "multipart")
    const expected = await observe(fetch, one)
    expect(await observe(ours, one)).toEqual(expected)
    const { caller, server } = expected
    reached.add(typeof caller === "string" ? caller : "answered")
    if (server[0]?.body) reached.add(one.method === "DELETE" ? "DELETE with a body" : one.body)
    if (typeof caller !== "string" && caller.body) for (const coding of one.codings) reached.add(coding)
  })
  await fc.assert(property, { seed: 13, numRuns: 200, endOnFailure: true })
  const kinds = [...Object.keys(bodies).slice(1), ...Object.keys(encoders)]
  expect(reached).toEqual(new Set(["aborted", "failed", "answered", "DELETE with a body", ...kinds]))
}, 60_000)

describe("unlike Node's own fetch, it", () => {
  const exchange = async (init: RequestInit, reply: typeof answer = (one) => one.end()) => {
    seen = []
    answer = reply
    return { response: await ours(server.url, init), saw: seen[0] }
  }

  test("sends none of a browser's headers", async () => {
    const { saw } = await exchange({})
    expect(Object.keys(saw?.headers ?? {})).toEqual(["host", "connection", "accept", "accept-encoding", "user-agent"])
  })

  test("sends a stream with its length, a method in capitals, and the caller's Host", async () => {
    const body = stream([Uint8Array.of(1, 2), Uint8Array.of(3)])
    const { saw } = await exchange({ method: "purge", body, duplex: "half", headers: { host: "127.0.0.1:1" } })
    expect(saw).toMatchObject({ line: "PURGE /", headers: { "content-length": ["3"], host: ["127.0.0.1:1"] } })
  })

  test.each([302, 407, 421])("returns a %i as it is", async (status) => {
    const { response } = await exchange({ redirect: "follow" }, (one) => one.writeHead(status, { location: "/" }).end())
    expect([response.status, seen.length]).toEqual([status, 1])
  })

  test("refuses a compressed reply that stops early", async () => {
    const body = Zlib.gzipSync("a list that goes on").subarray(0, -12)
    const sending = exchange({}, (one) => one.writeHead(200, { "content-encoding": "gzip" }).end(body))
    const message = expect.stringContaining("not what its Content-Encoding says")
    await expect(sending).rejects.toMatchObject({ name: "NetworkError", message, sent: true, transient: false })
  })

  test("refuses a small reply that decodes to more than 256 MiB", async () => {
    const body = Buffer.concat(Array(257).fill(Zlib.gzipSync(Buffer.alloc(2 ** 20))))
    const sending = exchange({}, (one) => one.writeHead(200, { "content-encoding": "gzip" }).end(body))
    const message = expect.stringContaining("larger than 256 MiB")
    await expect(sending).rejects.toMatchObject({ message, sent: true, transient: false })
  }, 60_000)
})
