/** The way to one API version. A call goes in; it waits its turn, signs in, is sent, retried and redirected; a success comes out. */
import * as Clock from "effect/Clock"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type { Launch } from "../../model/diagnostic/Placeholder.ts"
import type { Headers, Path, Reply } from "../Api.ts"
import type { Token, Tokens } from "../credentials/Renewal.ts"
import * as Json from "../Json.ts"
import type { Service } from "../Service.ts"
import * as Address from "./Address.ts"
import * as Batch from "./Batch.ts"
import * as Fault from "./Fault.ts"
import type { Request, Wire } from "./OneRequest.ts"
import type { Pace } from "./Pace.ts"
import * as Retry from "./Retry.ts"

export interface Call extends Fault.Asked {
  /** Below the version's base, or one that `Address.follow` has let through. */
  readonly url: string
  /** Says which rate limit counts. */
  readonly path: Path
  readonly headers?: Headers | undefined
  readonly timeout?: Duration.Input | undefined
  readonly replyLimit?: Request["replyLimit"]
  /** Whether it may be carried out twice. All but a POST may, unless given. */
  readonly repeatable?: boolean | undefined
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
  /** Undefined outside a provider. */
  readonly launch: Launch | undefined
}

/** One of a service's versions. */
export interface Version {
  /** `stable`, or the name of a gate. */
  readonly name: string
  readonly root: Address.Root
  /** By their names in lower case. */
  readonly headers: Readonly<Record<string, string>>
}

export type Send = (call: Call) => Effect.Effect<Reply, Fault.Fault>

const mostRedirects = 5

export const asSent = ({ conceal }: Shared["wire"], headers: Headers = {}): Version["headers"] =>
  Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [
      name.toLowerCase(),
      typeof value === "string" ? value : conceal(value)
    ])
  )

/** Whether a request that is made through `own` has the base, the parameters and the headers that select `other`. */
const selects = (other: Version, own: Version, url: URL, headers: Version["headers"]): boolean => {
  const marks = [
    ...Object.entries(other.root.parameters).flatMap(([name, value]) =>
      own.root.parameters[name] === value ? [] : url.searchParams.getAll(name).includes(value)
    ),
    ...Object.entries(other.headers).flatMap(([name, value]) =>
      own.headers[name] === value ? [] : headers[name] === value
    )
  ]
  const differs = marks.length > 0 || other.root.href.length > own.root.href.length
  return differs && Address.isBelow(other.root, url) && marks.every(Boolean)
}

export const make = (shared: Shared, own: Version, rest: ReadonlyArray<Version>): Send => {
  const { service, speaker, wire, tokens, pace, firstDelay, launch } = shared
  const { root } = own
  const others = rest.map(({ root }) => root)
  const always = { ...asSent(wire, { accept: "application/json", ...service.headers }), ...own.headers }
  const refusal = ({ url, headers }: Call) =>
    launch?.closedGates
      .find(
        ({ name }) =>
          name === own.name ||
          rest.some((other) => other.name === name && selects(other, own, new URL(url), asSent(wire, headers)))
      )
      ?.refusal()
  const once = (
    call: Pick<Call, "method" | "url" | "body" | "headers" | "timeout" | "replyLimit">,
    token: Token | undefined
  ) => {
    const { method, url, body, timeout, replyLimit } = call
    const headers = {
      ...(body && { "content-type": "application/json" }),
      ...always,
      ...(token && { authorization: `${token.scheme} ${token.text}` }),
      ...asSent(wire, call.headers)
    }
    return wire.send({ method, url, headers, timeout, replyLimit, body: body && Json.stringify(body) })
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

  /** The request that a redirect asks for, if the object has moved within this version or a write has its result. */
  const redirected = (call: Call, { status, headers: { location } }: Reply): Call | undefined => {
    if (location === undefined || ![301, 303, 307, 308].includes(status)) return undefined
    const keepsQuery = status !== 303 && !location.includes("?")
    const link = keepsQuery ? location.replace(/#.*/, "") + new URL(call.url).search : location
    const url = Address.follow(link, call.url, status === 303 ? "origin" : "version", root, others)
    if (url === undefined) return undefined
    if (status === 303)
      return { ...call, method: "GET", url, body: undefined, headers: undefined, batched: false, repeatable: true }
    const path = Address.pathOf(root, url) ?? []
    // A DELETE that went on to the collection would delete far more.
    const isParent = path.length < call.path.length && path.every((segment, at) => segment === call.path[at])
    return isParent ? undefined : { ...call, url }
  }

  const attempt = (call: Call, hops: number): Effect.Effect<readonly [Reply, Call?], Fault.Fault> =>
    Effect.gen(function* () {
      const cause = refusal(call)
      if (cause) return yield* Effect.fail({ ...Fault.final(cause.message), cause })
      yield* pace(call.path)
      const token = tokens && (yield* tokens.current)
      const { url, batched } = call
      const answer = yield* gather && batched ? gather(url.slice(root.href.length), token) : once(call, token)
      const reply = { ...answer, url }
      const onward = hops < mostRedirects && redirected(call, reply)
      if (onward) return [reply, onward] as const
      const fault = Fault.judge(speaker, reply, call)
      if (!fault) return [reply] as const
      if (fault.kind !== "unauthorized") return yield* Effect.fail(fault)
      const refused = Fault.withSignInAdvice(fault)
      if (!token || !tokens || !(yield* tokens.discard(token)))
        return yield* Effect.fail<Fault.Fault>({ ...refused, kind: "final" })
      // A token that ran out on the way says nothing against the next one.
      const ranOut = (yield* Clock.currentTimeMillis) >= token.renewAt
      return yield* Effect.fail<Fault.Fault>(ranOut ? { ...refused, kind: "transient" } : refused)
    })

  const send = (call: Call, hops = 0): Effect.Effect<Reply, Fault.Fault> => {
    const { method, fresh, repeatable = method !== "POST" } = call
    return Effect.flatMap(Retry.onFault(attempt(call, hops), { firstDelay, repeatable, fresh }), ([reply, onward]) => {
      if (!onward) return Effect.succeed(hops > 0 ? { ...reply, moved: Address.pathOf(root, call.url) } : reply)
      if (onward.method === method || method === "DELETE")
        return Effect.mapError(send(onward, hops + 1), (fault) => ({
          moved: Address.pathOf(root, onward.url) ?? [],
          ...fault
        }))
      // The write is done, so its result may be slow to show, and no failure to read it means that nothing happened.
      const result = send({ ...onward, fresh: true }, hops + 1)
      return Effect.mapError(result, (fault): Fault.Fault => ({ ...fault, kind: "final", mayHaveActed: true }))
    })
  }
  return (call) => send(call)
}
