/** Makes the client of one API server. */
import { setTimeout } from "node:timers/promises"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Network } from "plansafe"
import { serverUrl } from "plansafe/config-schemas/kubernetes"
import { type Api, ApiError } from "./api.ts"

export interface Connection {
  readonly host: string
  readonly ca: string | null
  /** The client certificate. */
  readonly identity: Parameters<typeof Network.fetchTrusting>[2]
  /** The header's value. It is asked for with each request, since a token may expire. */
  readonly authorization: (signal: AbortSignal) => string | undefined | Promise<string | undefined>
  /** Gets a new credential after a 401, if that is possible. */
  readonly renew?: ((signal: AbortSignal) => Promise<unknown>) | undefined
}

export const basic = (username: string, password: string): string =>
  `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`

const isReply = Schema.is(Schema.Struct({ apiVersion: Schema.Literals(["v1", "authentication.k8s.io/v1"]) }))

/** As often as client-go sends a request again. */
const retries = 10

type Connecting = ReturnType<typeof Network.fetchTrusting>

export const connect = (to: Connection): Effect.Effect<Api, Effect.Error<Connecting>, Effect.Services<Connecting>> => {
  const base = serverUrl(to.host, to.ca !== null || to.identity !== undefined).replace(/\/+$/, "")
  return Effect.map(
    Network.fetchTrusting(to.ca, "cluster_ca_certificate", to.identity),
    (fetch): Api =>
      async (method, path, signal, body) => {
        const patch = Array.isArray(body) ? "json-patch" : "merge-patch"
        const send = async (): Promise<Response> => {
          for (let retried = 0; ; retried++) {
            const authorization = await to.authorization(signal)
            const reply = await fetch(`${base}/api/v1/${path}`, {
              method,
              signal,
              headers: {
                ...(authorization && { authorization }),
                "content-type": method === "PATCH" ? `application/${patch}+json` : "application/json"
              },
              body: body === undefined ? null : JSON.stringify(body)
            })
            // A busy server has not begun the request, so a write may be sent again too.
            if (reply.status !== 429 || retried === retries) return reply
            await reply.body?.cancel()
            const seconds = /^\d{1,3}$/.exec(reply.headers.get("retry-after") ?? "")?.[0] ?? 1
            await setTimeout(Number(seconds) * 1000, undefined, { signal })
          }
        }
        let reply = await send()
        if (reply.status === 401 && to.renew) {
          await reply.body?.cancel()
          reply = await to.renew(signal).then(send)
        }
        const json: unknown = await reply.json().catch(() => undefined)
        if (reply.ok && isReply(json)) return json
        throw new ApiError(reply.status, json)
      }
  )
}
