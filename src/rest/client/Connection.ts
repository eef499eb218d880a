/** The way to one API version. A call goes in; it waits its turn, signs in, is sent and retried; a 2xx reply comes out. */
import * as Clock from "effect/Clock"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type { Path, Reply } from "../Api.ts"
import type { Token, Tokens } from "../credentials/Renewal.ts"
import * as Json from "../Json.ts"
import type { Headers, Service } from "../Service.ts"
import * as Address from "./Address.ts"
import * as Batch from "./Batch.ts"
import * as Fault from "./Fault.ts"
import type { Wire } from "./OneRequest.ts"
import type { Pace } from "./Pace.ts"
import * as Retry from "./Retry.ts"

export interface Call {
  readonly method: string
  /** Below the version's base, or one that `Address.follow` has let through. */
  readonly url: string
  /** Says which rate limit counts. */
  readonly path: Path
  readonly body?: object | undefined
  readonly contentType?: string | undefined
  /** Whether to wait out "gone". */
  readonly fresh: boolean
  /** A read of one object, which may share a batch. */
  readonly batched?: boolean
}

/** What the versions of a service share. */
export interface Shared {
  readonly service: Service<never>
  readonly speaker: Fault.Speaker
  readonly wire: Wire
  readonly tokens: Tokens | undefined
  readonly pace: Pace
  readonly firstDelay: Duration.Input
}

export type Send = (call: Call) => Effect.Effect<Reply, Fault.Fault>

export const make = (shared: Shared, root: Address.Root, own: Headers): Send => {
  const { service, speaker, wire, tokens, pace, firstDelay } = shared
  const always = Object.fromEntries(
    Object.entries({ accept: "application/json", ...service.headers, ...own }).map(([name, value]) => [
      name.toLowerCase(),
      typeof value === "string" ? value : wire.conceal(value)
    ])
  )
  const once = (call: Pick<Call, "method" | "url" | "body" | "contentType">, token: Token | undefined) => {
    const { method, url, body, contentType = always["content-type"] ?? "application/json" } = call
    const headers = {
      ...always,
      ...(token && { authorization: `${token.scheme} ${token.text}` }),
      ...(body && { "content-type": contentType })
    }
    return wire.send({ method, url, headers, body: body && Json.stringify(body) })
  }
  const { batch } = service
  const batchUrl = `${root.href}/${batch?.path.replace(/^\//, "")}${Address.query(root.parameters)}`
  const gather =
    batch &&
    Batch.make(
      batch,
      speaker,
      (address, token) => once({ method: "GET", url: root.href + address }, token),
      (body, token) => once({ method: "POST", url: batchUrl, body }, token)
    )

  const attempt: Send = (call) =>
    Effect.gen(function* () {
      yield* pace(call.path)
      const token = tokens && (yield* tokens.current)
      const reply = yield* gather && call.batched ? gather(call.url.slice(root.href.length), token) : once(call, token)
      if (reply.status < 300) return reply
      const fault = Fault.of(speaker, reply)
      if (fault.kind !== "unauthorized") return yield* Effect.fail(fault)
      if (!token || !tokens || !(yield* tokens.discard(token)))
        return yield* Effect.fail<Fault.Fault>({ ...fault, kind: "final" })
      // A token that ran out on the way says nothing against the next one.
      const ranOut = (yield* Clock.currentTimeMillis) >= token.renewAt
      return yield* Effect.fail<Fault.Fault>(ranOut ? { ...fault, kind: "transient" } : fault)
    })

  return (call) => Retry.onFault(attempt(call), { firstDelay, repeatable: call.method !== "POST", fresh: call.fresh })
}
