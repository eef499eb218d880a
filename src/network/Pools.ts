/** Pools of connections, each made directly or through a proxy's tunnel. */
import type { Socket } from "node:net"
import { unescape as percentDecode } from "node:querystring"
import type { SecureContext } from "node:tls"
import { portOf, unbracketed } from "./Route.ts"
import * as Undici from "./Undici.ts"

export const connectSeconds = 10

/** Makes a socket that is ready for a request. */
export type Dial = (to: Undici.Destination) => Promise<Socket>

/** A proxy opened no tunnel. The message says why, and is fit to be shown. */
export class ProxyError extends Error {
  readonly transient: boolean

  constructor(message: string, transient: boolean) {
    super(message)
    this.transient = transient
  }
}

/** A connection could not be made. undici would try again without end on seeing some of its own errors' codes. */
export class DialError extends Error {}

/** Starts TLS if the destination is https. `closing` cuts every socket, even one that no pool holds yet. */
export const direct = (context: () => SecureContext, closing: AbortSignal): Dial => {
  // Left out, `rejectUnauthorized` would be taken from NODE_TLS_REJECT_UNAUTHORIZED.
  const options = { signal: closing, timeout: 2 * connectSeconds * 1000, rejectUnauthorized: true }
  const plain = Undici.buildConnector(options)
  let secure: Undici.Connector | undefined
  return (to) =>
    new Promise((resolve, reject) => {
      if (to.protocol === "https:") secure ??= Undici.buildConnector({ ...options, secureContext: context() })
      const connect = (to.protocol === "https:" && secure) || plain
      connect(to, (error, socket) => (error ? reject(error) : resolve(socket)))
    })
}

const toConnector =
  (dial: Dial, handOver = (run: () => void) => run()): Undici.Connector =>
  (to, callback) =>
    void dial(to).then(
      (socket) => handOver(() => callback(null, socket)),
      (cause) => callback(new DialError("", { cause }), null)
    )

/**
 * A reply may take as long as its caller allows. An idle connection is let go before servers commonly close it, since
 * a request lost to that looks as if sent.
 */
export const pool = (dial: Dial): Undici.Dispatcher =>
  new Undici.Agent({
    connect: toConnector(dial, Undici.withoutOptimising),
    headersTimeout: 0,
    bodyTimeout: 0,
    keepAliveMaxTimeout: 4000
  })

/** The header that carries the user name and password in a proxy's URL. */
export const credentials = ({ username, password }: URL): Record<string, string> => {
  const encoded = Buffer.from(percentDecode(`${username}:${password}`)).toString("base64")
  return username || password ? { "proxy-authorization": `Basic ${encoded}` } : {}
}

/** `direct` for a proxy, whose certificate undici would check against the request's `Host` header. */
export const toProxy = (context: () => SecureContext, closing: AbortSignal): Dial => {
  const dial = direct(context, closing)
  return (to) => dial({ ...to, servername: "" })
}

const connectTunnel = (proxy: URL, through: Undici.Dispatcher, host: string): Promise<Socket> =>
  new Promise((resolve, reject) => {
    const headers = { host, ...credentials(proxy) }
    through.dispatch(
      { origin: proxy.origin, method: "CONNECT", path: host, headers, headersTimeout: 2 * connectSeconds * 1000 },
      {
        onRequestStart: () => {},
        onRequestUpgrade: (_, status, __, socket) => {
          if (status === 200) return resolve(socket as Socket)
          socket.on("error", reject).destroy()
          reject(new ProxyError(`the proxy answered ${status}`, status >= 500))
        },
        onResponseError: (_, error) => reject(error)
      }
    )
  })

const socksTunnel = (proxy: URL, dial: Dial, host: string, port: number): Promise<Socket> => {
  const address = new URL(proxy.href.replace(/^socks5h/, "socks5"))
  const connect = toConnector((to) => dial({ ...to, hostname: unbracketed(to.hostname) }))
  return Undici.socks(address, connect, host, port).catch((error: NodeJS.ErrnoException) => {
    if (error instanceof DialError) throw error
    const code = error.code ?? ""
    if (code.includes("AUTH")) throw new ProxyError("the proxy refused the user name and password", false)
    // Reply 2 means that the proxy's rules forbid the connection.
    throw new ProxyError(`the proxy opened no tunnel${code && ` (${code})`}`, !code.endsWith("REPLY_2"))
  })
}

/** Has `proxy`, which `reach` connects to, open a tunnel. For https, `toServer` then starts TLS inside it. */
export const tunnelled = (proxy: URL, reach: Dial, toServer: Dial): Dial => {
  const through = pool(reach)
  return async (to) => {
    const url = new URL(`${to.protocol}//${to.host}`)
    const socket = await (proxy.protocol.startsWith("socks")
      ? socksTunnel(proxy, reach, to.hostname, Number(portOf(url)))
      : connectTunnel(proxy, through, `${url.hostname}:${portOf(url)}`))
    return to.protocol === "https:" ? toServer({ ...to, httpSocket: socket }) : socket
  }
}
