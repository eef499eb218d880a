/** Sends one HTTP request and reads its whole reply, or says with a `NetworkError` how far it got. */
import { setImmediate } from "node:timers/promises"
import { ConversionError } from "../model/diagnostic/Placeholder.ts"
import { NetworkError } from "./NetworkError.ts"
import { connectSeconds, DialError, ProxyError } from "./Pools.ts"
import type { Dispatcher } from "./Undici.ts"
import * as WholeResponse from "./WholeResponse.ts"

/** The most that a reply may hold, as it arrives and once it is decoded, and what to say of one that has more. */
export interface Limit {
  readonly bytes: number
  readonly why: string
}

export interface Init extends RequestInit {
  readonly replyLimit?: Limit | undefined
}

const usualLimit: Limit = { bytes: 256 * 2 ** 20, why: "the reply is larger than 256 MiB" }

export interface Prepared {
  readonly url: URL
  readonly method: string
  readonly headers: Readonly<Record<string, string>>
  readonly body: Buffer | null
  readonly limit: Limit
}

export interface Route {
  /** Names the server in messages. */
  readonly name: string
  /** Where the operator can give a CA. */
  readonly caSetting: string
  readonly pool: Dispatcher
  /** Where the request goes, and what its first line asks for. */
  readonly target: { readonly origin: string; readonly path: string }
  /** What a proxy that is handed the request itself needs. */
  readonly headers?: Readonly<Record<string, string>>
}

const malformed = (message = "The request has a malformed URL, header or body."): NetworkError =>
  new NetworkError(message, { sent: false, transient: false })

/** Reads `fetch`'s arguments. The platform's errors are replaced because they quote the URL or header at fault. */
export const prepare = async (
  userAgent: string,
  input: Parameters<typeof fetch>[0],
  init: Init | undefined
): Promise<Prepared> => {
  try {
    const request = new Request(input, { ...init, signal: null })
    const url = new URL(request.url)
    if (!/^https?:$/.test(url.protocol)) throw malformed()
    const codings = url.protocol === "https:" ? "br, gzip, deflate" : "gzip, deflate"
    // A part of a compressed body cannot be decoded.
    if (request.headers.has("range")) request.headers.append("accept-encoding", "identity")
    const defaults = { accept: "*/*", "accept-encoding": codings, "user-agent": userAgent }
    const headers = { ...defaults, ...Object.fromEntries(request.headers) }
    const body = request.body && Buffer.from(await request.arrayBuffer())
    return { url, method: request.method.toUpperCase(), headers, body, limit: init?.replyLimit ?? usualLimit }
  } catch (error) {
    // Reading the arguments may itself turn a secret into text.
    throw malformed(error instanceof ConversionError ? error.message : undefined)
  }
}

/** Why an exchange broke, and whether another may fare better. Only an error's code is shown: its text may quote. */
const diagnose = (error: Error, route: Route): [why: string, transient: boolean] => {
  if (error instanceof DialError) return diagnose(error.cause as Error, route)
  if (error instanceof ProxyError) return [error.message, error.transient]
  const { code = "UND_ERR_SOCKET" } = error as NodeJS.ErrnoException
  if (/CERT|SIGNATURE/.test(code)) {
    return [
      `its certificate was refused (${code}). If a private CA issued it, name the CA in ${route.caSetting}`,
      false
    ]
  }
  if (error.message === "bad upgrade") return ["it switched to another protocol", false]
  if (error.name === "HTTPParserError") return ["the reply is cut short or is not valid HTTP", true]
  if (/^UND_ERR_(SOCKET|RES_CONTENT_LENGTH_MISMATCH)$/.test(code)) return ["ECONNRESET", true]
  return [code, !/^(EPROTO|ERR_SSL_|UND_ERR_HEADERS_OVERFLOW)/.test(code)]
}

/** One request and its whole reply. Once `signal` aborts, nothing more is sent or read. */
export const send = (request: Prepared, route: Route, signal: AbortSignal | null | undefined): Promise<Response> =>
  new Promise((resolve, reject) => {
    signal?.throwIfAborted()
    const { method, body, limit } = request
    const chunks: Array<Buffer> = []
    let size = 0
    let head: WholeResponse.Head
    let stopped = false
    /** Set when the request is about to be written to a connection. */
    let exchange: { abort(reason: Error): void } | undefined

    const release = (): void => {
      clearTimeout(connecting)
      signal?.removeEventListener("abort", abort)
    }
    const stop = (error: unknown): void => {
      if (stopped) return
      stopped = true
      chunks.length = 0
      release()
      reject(error)
      exchange?.abort(new Error("Stopped"))
    }
    const abort = (): void => stop(signal?.reason)
    const fail = (why: string, transient: boolean): void => {
      const sent = exchange !== undefined
      const what = sent ? "No whole reply came from" : "Could not connect to"
      stop(new NetworkError(`${what} ${route.name}: ${why}.`, { sent, transient }))
    }
    const finish = async (): Promise<void> => {
      const whole = await WholeResponse.decode(head, Buffer.concat(chunks.splice(0)), limit.bytes).catch(({ code }) =>
        fail(code === "ERR_BUFFER_TOO_LARGE" ? limit.why : "the reply is not what its Content-Encoding says", false)
      )
      // undici frees the connection a turn later, and a request that came sooner would open another.
      await setImmediate()
      release()
      if (whole) resolve(WholeResponse.toResponse(request, head, whole))
    }
    const connecting = setTimeout(() => fail(`no answer in ${connectSeconds} s`, true), connectSeconds * 1000)

    signal?.addEventListener("abort", abort)
    route.pool.dispatch(
      { ...route.target, method, headers: { ...route.headers, ...request.headers }, body },
      {
        onRequestStart: (controller) => {
          clearTimeout(connecting)
          exchange = controller
          if (stopped) controller.abort(new Error("Stopped"))
        },
        onResponseStart: (_, status, headers, statusText = "") => {
          head = { status, statusText, headers }
        },
        onResponseData: (_, chunk) => {
          size += chunk.length
          if (size > limit.bytes) fail(limit.why, false)
          else chunks.push(chunk)
        },
        onResponseEnd: () => void finish().catch(() => fail("the reply is not valid HTTP", false)),
        onResponseError: (_, error: NodeJS.ErrnoException) => {
          const refused = /^UND_ERR_(INVALID_ARG|NOT_SUPPORTED|REQ_CONTENT_LENGTH)/.test(error.code ?? "")
          if (refused && exchange === undefined) stop(malformed())
          else fail(...diagnose(error, route))
        }
      }
    )
  })
