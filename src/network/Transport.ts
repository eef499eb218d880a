/** What is behind `Network.fetch`: it picks each request's route, and owns the connections until it is closed. */
import { setMaxListeners } from "node:events"
import * as Effect from "effect/Effect"
import type { Watch } from "../model/diagnostic/Placeholder.ts"
import * as Exchange from "./Exchange.ts"
import { NetworkError } from "./NetworkError.ts"
import * as Pools from "./Pools.ts"
import { isProxied, type NamedProxy, proxyFor } from "./Route.ts"
import * as Screen from "./Screen.ts"
import * as Trust from "./Trust.ts"
import type { Dispatcher } from "./Undici.ts"

export interface Transport {
  /** `fetch`, on behalf of the call that `watch` belongs to. */
  send(input: Parameters<typeof fetch>[0], init: Exchange.Init | undefined, watch: Watch | undefined): Promise<Response>
  readonly close: () => void
}

/** A provider's own setting for the CA of its service. */
export interface Authority {
  readonly certificates: string | null
  readonly setting: string
  readonly identity?: Trust.Identity | undefined
}

const unsent = (message: string): NetworkError => new NetworkError(message, { sent: false, transient: false })

const unusable = ({ origin }: NamedProxy): string =>
  `${origin} is not the URL of an HTTP proxy or a SOCKS5 one. Write it as http://HOST:PORT, https://HOST:PORT or ` +
  "socks5://HOST:PORT, with any user name and password percent-encoded, or unset it."

/** A body that is a stream may never end, and the caller's signal must still end the wait. */
const unlessAborted = <A>(work: Promise<A>, signal: AbortSignal): Promise<A> =>
  new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason)
    if (signal.aborted) abort()
    signal.addEventListener("abort", abort)
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort))
  })

/** `own` is the proxy of one provider block, which takes every request whatever the variables say. */
export const make = (
  variables: NodeJS.ProcessEnv,
  userAgent: string,
  authority?: Authority,
  own?: NamedProxy
): Effect.Effect<Transport, Error> =>
  Effect.gen(function* () {
    const { certificates = null, setting: caSetting = "SSL_CERT_FILE", identity } = authority ?? {}
    const usual = yield* Trust.usual(variables)
    const trust = certificates === null ? usual : yield* Trust.only(certificates, caSetting)
    const context = identity ? yield* Trust.presenting(trust, identity) : trust.context
    const [plainProxy, secureProxy] = [own ?? proxyFor("http", variables), own ?? proxyFor("https", variables)]
    // Few providers send plain HTTP to another machine, so a bad HTTP_PROXY fails only a request that needs it.
    if (secureProxy && !secureProxy.url) return yield* Effect.fail(new Error(unusable(secureProxy)))
    const noProxy = variables.NO_PROXY || variables.no_proxy || ""

    const closing = new AbortController()
    setMaxListeners(0, closing.signal)
    const toServer = Pools.direct(context, closing.signal)
    // The service's own CA did not issue the proxy's certificate, and the client's own is not for the proxy.
    const toProxy = Pools.toProxy(usual.context, closing.signal)
    const pools = new Map<NamedProxy | undefined, Dispatcher>()
    const pool = (proxy: NamedProxy | undefined, dial: () => Pools.Dial): Dispatcher => {
      const found = pools.get(proxy) ?? Pools.pool(dial())
      pools.set(proxy, found)
      return found
    }

    const route = (url: URL): Exchange.Route => {
      const proxy = url.protocol === "https:" ? secureProxy : plainProxy
      const target = { origin: url.origin, path: url.pathname + url.search }
      if (!proxy || !(own || isProxied(url, noProxy))) {
        return { name: url.host, caSetting, target, pool: pool(undefined, () => toServer) }
      }
      const { url: address, origin } = proxy
      if (!address) throw unsent(unusable(proxy))
      const name = `${url.host} (through the proxy in ${origin})`
      if (url.protocol === "https:" || address.protocol.startsWith("socks")) {
        return { name, caSetting, target, pool: pool(proxy, () => Pools.tunnelled(address, toProxy, toServer)) }
      }
      // Many proxies open tunnels only to port 443, so plain HTTP is handed to the proxy whole, as Go does it.
      return {
        name,
        caSetting: "SSL_CERT_FILE",
        target: { origin: address.origin, path: target.origin + target.path },
        headers: { host: url.host, ...Pools.credentials(address) },
        pool: pool(proxy, () => toProxy)
      }
    }

    return {
      send: async (input, init, watch) => {
        const signal = init?.signal ?? (input instanceof Request ? input.signal : undefined)
        const preparing = Exchange.prepare(userAgent, input, init)
        const request = await (signal ? unlessAborted(preparing, signal) : preparing)
        if (watch) Screen.check(watch, request)
        if (closing.signal.aborted) throw unsent("The client has been closed.")
        return Exchange.send(request, route(request.url), signal)
      },
      close: () => {
        for (const one of pools.values()) void one.destroy()
        pools.clear()
        closing.abort()
      }
    }
  })
