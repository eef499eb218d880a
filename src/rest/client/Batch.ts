/**
 * Gathers concurrent reads into one request, for a service that has a way to. Reads wait for company only while an
 * earlier one is on its way, so a lone read goes at once, as a plain GET. Each caller retries its own read.
 */
import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import * as Request from "effect/Request"
import * as RequestResolver from "effect/RequestResolver"
import type { Reply } from "../Api.ts"
import type { Token } from "../credentials/Renewal.ts"
import type { Batching } from "../Service.ts"
import * as Fault from "./Fault.ts"

type Attempt = Effect.Effect<Reply, Fault.Fault>

/** One attempt at a GET, whose address is relative to the version. A reply with any status is a success. */
export type Get = (address: string, token: Token | undefined) => Attempt

class Read extends Request.Class<{ readonly address: string; readonly token: Token | undefined }, Reply, Fault.Fault> {}

type Entry = Request.Entry<Read>

const longestWait = "10 millis"

/** Each read's share of the reply to a batch, by its position. */
const split = (batching: Batching, speaker: Fault.Speaker, reply: Reply): ((index: number) => Attempt) => {
  const { status, json } = reply
  // A refusal of the batch is a refusal of each read, but that it is not found says nothing about their objects.
  const isRefused = status >= 300 && status !== 404 && Fault.judge(speaker, reply, { method: "POST" })?.kind !== "gone"
  if (isRefused) return () => Effect.succeed(reply)
  const parts = status < 300 ? batching.parts(json) : undefined
  return (index) => {
    const part = parts?.find((one) => one.index === index)
    if (part) {
      const headers = Object.entries(part.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value])
      return Effect.succeed({
        ...reply,
        status: part.status,
        headers: Object.fromEntries(headers),
        json: part.body,
        text: ""
      })
    }
    const detail = `HTTP ${status} for a ${batching.path}, with no answer to this read. ${Fault.wayOut(speaker)}.`
    return Effect.fail({ detail, status, mayHaveActed: false, kind: parts ? "transient" : "final" })
  }
}

export const make = (
  batching: Batching,
  speaker: Fault.Speaker,
  get: Get,
  post: (body: object, token: Token | undefined) => Attempt
): Get => {
  const idle = Latch.makeUnsafe(true)
  let underWay = 0

  const alone = (entry: Entry): Effect.Effect<void> =>
    Request.completeEffect(entry, get(entry.request.address, entry.request.token))

  const together = (entries: ReadonlyArray<Entry>, token: Token | undefined): Effect.Effect<void, Fault.Fault> =>
    Effect.flatMap(post(batching.request(entries.map(({ request }) => request.address)), token), (reply) => {
      const share = split(batching, speaker, reply)
      return Effect.forEach(entries, (entry, index) => Request.completeEffect(entry, share(index)), { discard: true })
    })

  const resolver = RequestResolver.makeWith<Read>({
    batchKey: ({ request }) => request.token?.text,
    delay: Effect.suspend(() =>
      underWay === 0 ? Effect.yieldNow : Effect.asVoid(Effect.timeoutOption(idle.await, longestWait))
    ),
    collectWhile: (entries) => entries.size < batching.limit,
    runAll: (entries) =>
      Effect.acquireUseRelease(
        Effect.sync(() => underWay++ === 0 && idle.closeUnsafe()),
        () => (entries.length === 1 ? alone(entries[0]) : together(entries, entries[0].request.token)),
        () => Effect.sync(() => --underWay === 0 && idle.openUnsafe())
      )
  })

  return (address, token) => Effect.request(new Read({ address, token }), resolver)
}
