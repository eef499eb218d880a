/** One attempt at one request, under a time limit, and the secrets that must stay out of whatever is said about it. */
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Placeholder from "../../model/diagnostic/Placeholder.ts"
import * as Scrubber from "../../model/diagnostic/Scrubber.ts"
import type { Limit } from "../../network/Exchange.ts"
import { NetworkError } from "../../network/NetworkError.ts"
import type { Reply } from "../Api.ts"
import * as Json from "../Json.ts"
import type { Fault } from "./Fault.ts"

export interface Request {
  readonly method: string
  readonly url: string
  readonly headers: Readonly<Record<string, string>>
  readonly body?: string | undefined
  /** In place of the client's. */
  readonly timeout?: Duration.Input | undefined
  /** `Network.fetch` stops reading at this. Another `fetch` ignores it. */
  readonly replyLimit?: Limit | undefined
}

export interface Wire {
  /** A reply with any status is a success. */
  send(request: Request): Effect.Effect<Reply, Fault>
  /** The text of a secret, which from now on is kept out of this client's errors and the provider's messages and log. */
  conceal(secret: string | Redacted.Redacted<string>): string
  scrub(text: string): string
}

const read = async (response: Response, url: string): Promise<Reply> => {
  const text = await response.text()
  const json = Json.parse(text)
  const { status, headers } = response
  const body = { json, text: json === undefined ? text.trim() : "", source: text }
  return { status, url, headers: Object.fromEntries(headers), ...body }
}

/** Another `fetch` may put the request in its error, token included, so only our own message is passed on. */
const unanswered = (cause: unknown): Fault =>
  cause instanceof NetworkError
    ? {
        detail: cause.message,
        cause: cause.cause,
        mayHaveActed: cause.sent,
        kind: cause.transient ? "transient" : "final"
      }
    : { detail: "No reply could be read.", mayHaveActed: true, kind: "transient" }

/** Call it while the client is being built, so that it knows the launch. */
export const make = (fetch: typeof globalThis.fetch, usual: Duration.Input): Wire => {
  const own = Scrubber.store()
  const shared = Placeholder.current()?.launch.fetched
  const scrub = Scrubber.scrubber([])
  const late = (timeout: Duration.Input) =>
    Effect.fail<Fault>({
      detail: `No reply came within ${Duration.toSeconds(timeout)} s.`,
      mayHaveActed: true,
      kind: "transient"
    })
  return {
    send: ({ url, body = null, timeout = usual, ...rest }) =>
      Effect.tryPromise({
        try: (signal) => fetch(url, { ...rest, body, signal, redirect: "manual" }).then((reply) => read(reply, url)),
        catch: unanswered
      }).pipe(Effect.timeoutOrElse({ duration: timeout, orElse: () => late(timeout) })),
    conceal: (secret) => {
      const text = typeof secret === "string" ? secret : Redacted.value(secret)
      for (const store of [own, shared]) store?.add([text])
      return text
    },
    scrub: (text) => scrub(text, own)
  }
}
