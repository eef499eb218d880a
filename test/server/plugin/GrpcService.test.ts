/** Streams and cancellation, through a real gRPC client and socket. The server is in this process, to be watched. */
import { Client, credentials } from "@grpc/grpc-js"
import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { Attribute, Provider, Resource } from "plansafe"
import { describe, expect, onTestFinished, test, vi } from "vitest"
import * as Diagnostic from "../../../src/model/diagnostic/Diagnostic.ts"
import { launch } from "../../../src/provider/Launch.ts"
import * as Grpc from "../../../src/server/plugin/Grpc.ts"
import * as GrpcService from "../../../src/server/plugin/GrpcService.ts"
import * as Listener from "../../../src/server/plugin/Listener.ts"
import * as Calls from "../../../src/server/protocol/Calls.ts"
import * as Messages from "../../../src/server/protocol/Messages.ts"
import * as Method from "../../../src/server/protocol/Method.ts"
import { int, type Optional, string } from "../../../src/server/protocol/Protobuf.ts"
import { type Protocol, protocols } from "../../../src/server/protocol/Protocol.ts"

const protocol = protocols[0] as Protocol
const eventually = (check: () => void) => vi.waitFor(check, { timeout: 20_000, interval: 5 })

const serve = async (calls: ReadonlyArray<Method.Any>, provider: Provider.Provider = Provider.make("demo", {})) => {
  const logged: Array<string> = []
  const log = (level: string, message: string) => void logged.push(`${level}: ${message}`)
  const output = { announce: async () => {}, log, flush: async () => {}, scrub: (text: string) => text }
  vi.stubEnv("TF_LOG_PROVIDER", "ERROR")
  const service = GrpcService.open(protocol, async () => launch(provider), output, calls)
  vi.unstubAllEnvs()
  const server = Grpc.make(service.methods, undefined)
  const listener = await Listener.open()
  const hangUps: Array<() => void> = []
  listener.accept((socket) => {
    hangUps.push(() => socket.destroy())
    server.take(socket)
  })
  const target = listener.network === "unix" ? `unix:${listener.address}` : listener.address
  const client = new Client(target, credentials.createInsecure())
  onTestFinished(async () => {
    client.close()
    listener.close()
    await server.drain()
    await service.close()
  })
  /** On the wire, a unary call is a stream of one reply. */
  const ask = <C extends Method.Any>(call: C, request: Method.RequestOf<C>) => {
    const { path, request: asked, reply } = Method.method(call, protocol)
    const encode = (value: Method.RequestOf<C>) => Buffer.from(asked.encode(value))
    // A call that is cancelled ends in an error.
    return client.makeServerStreamRequest(path, encode, reply.decode, request).on("error", () => {})
  }
  /** A call's round trip, after which the server has seen what was sent before it. */
  const roundTrip = () => ask(Calls.GetMetadata, {}).toArray()
  const hangUp = () => {
    for (const one of hangUps) one()
  }
  return { ask, roundTrip, hangUp, logged, service }
}

type Request = Optional<{ count: number }>
type Reply = Optional<{ text: string; diagnostics: ReadonlyArray<Messages.Diagnostic> }>

const fields: Method.Unary<Request, Reply>["fields"] = () => ({
  request: { count: [1, int] },
  reply: { text: [1, string], diagnostics: [2, Messages.diagnostics] }
})

const listing = (
  replies: (request: Request) => Stream.Stream<Reply, Diagnostic.Failure>
): Method.Streaming<Request, Reply> => ({
  kind: "stream",
  name: "List",
  fields,
  answer: (request, _, send) => Stream.runForEach(replies(request), send)
})

const endings = ["the CLI cancels", "the connection goes"] as const

describe("a streaming call", () => {
  test.each([0, 3])("sends its %i replies in order, and ends", async (count) => {
    const replies = Array.from({ length: count }, (_, index) => ({ text: `reply ${index}` }))
    const list = listing((request) => Stream.fromIterable(replies.slice(0, request.count)))
    const { ask } = await serve([list])
    expect(await ask(list, { count }).toArray()).toEqual(replies)
  })

  test.each([
    ["a failure", Stream.fail(Diagnostic.failure("No page 2", "")), "No page 2"],
    ["a defect", Stream.die(new Error("broken")), "The provider could not answer List"]
  ])("sends %s as its last reply", async (_, rest, summary) => {
    const list = listing(() => Stream.concat(Stream.succeed({ text: "first" }), rest))
    const { ask } = await serve([list])
    expect(await ask(list, {}).toArray()).toMatchObject([
      { text: "first" },
      { diagnostics: [{ severity: 1, summary }] }
    ])
  })

  test("may word its failure in another field", async () => {
    const list: Method.Streaming<Request, Reply> = {
      ...listing(() => Stream.fail(Diagnostic.failure("Refused", ""))),
      failed: ([first]) => ({ text: first?.summary })
    }
    const { ask } = await serve([list])
    expect(await ask(list, {}).toArray()).toEqual([{ text: "Refused" }])
  })

  test.each(endings)("is pulled only as the CLI reads, and is released when %s", async (ending) => {
    const total = 500
    const pages = { pulled: 0, released: false }
    async function* paged() {
      try {
        while (pages.pulled < total) yield { text: String(++pages.pulled).padEnd(64 * 1024) }
      } finally {
        pages.released = true
      }
    }
    const list = listing(() => Stream.orDie(Stream.fromAsyncIterable(paged(), (error) => error)))
    const { ask, roundTrip, hangUp } = await serve([list, Calls.GetMetadata])
    const call = ask(list, {})
    const untilStalled = async () => {
      for (let before = -1; before !== pages.pulled; ) {
        before = pages.pulled
        for (let trips = 0; trips < 5; trips++) await roundTrip()
      }
      return pages.pulled
    }
    const replies = call[Symbol.asyncIterator]()
    const next = async () => Number((await replies.next()).value.text)
    // Until its first read, a grpc-js client takes all that it is sent.
    expect(await next()).toBe(1)
    expect(await untilStalled()).toBeLessThan(50)

    for (let read = 2; read <= 50; read++) expect(await next()).toBe(read)
    const pulled = await untilStalled()
    expect(pulled).toBeLessThan(100)
    expect(pages.released).toBe(false)

    if (ending === "the CLI cancels") call.cancel()
    else hangUp()
    await eventually(() => expect(pages.released).toBe(true))
    // The write that was waiting may be let go first.
    expect(pages.pulled).toBeLessThanOrEqual(pulled + 1)
  })
})

describe("a unary call", () => {
  test.each(endings)("is interrupted when %s, and the next call is answered", async (ending) => {
    const events: Array<string> = []
    const wait: Method.Unary<Request, Reply> = {
      kind: "unary",
      name: "Wait",
      fields,
      answer: () =>
        Effect.sync(() => events.push("started")).pipe(
          Effect.andThen(Effect.never),
          Effect.onInterrupt(() => Effect.sync(() => events.push("interrupted")))
        )
    }
    const { ask, roundTrip, hangUp } = await serve([wait, Calls.GetMetadata])
    const call = ask(wait, {})
    await eventually(() => expect(events).toEqual(["started"]))
    if (ending === "the CLI cancels") call.cancel()
    else hangUp()
    await eventually(() => expect(events).toEqual(["started", "interrupted"]))
    expect(await vi.waitFor(roundTrip, { timeout: 20_000 })).toMatchObject([{ server: { planDestroy: true } }])
  })
})

describe("a provider's handler", () => {
  const typeName = "demo_thing"

  /** Its create and read wait for `finish`. */
  const slow = async (sensitive = false) => {
    const signals: Array<AbortSignal> = []
    const finish = Latch.makeUnsafe()
    const handler = (_: unknown, { signal }: { signal: AbortSignal }) => {
      signals.push(signal)
      return Effect.as(finish.await, { id: "made-1" })
    }
    const thing = Resource.make(
      "thing",
      { id: Attribute.computed(Schema.String, { sensitive }) },
      {
        create: handler,
        read: handler,
        delete: () => {}
      }
    )
    const served = await serve(Object.values(Calls), Provider.make("demo", { resources: [thing] }))
    expect(await served.ask(Calls.ConfigureProvider, { config: { json: "{}" } }).toArray()).toEqual([{}])
    return { ...served, signals, finish }
  }

  test.each([
    ["the CLI cancels", false, "demo_thing with the id made-1"],
    ["the connection goes", false, "demo_thing with the id made-1"],
    ["the CLI cancels", true, "demo_thing"]
  ])(
    "finishes a create although %s, and logs it before the session closes (secret id: %s)",
    async (ending, sensitive, named) => {
      const { ask, roundTrip, hangUp, signals, finish, logged, service } = await slow(sensitive)
      const config = { json: "{}" }
      const [plan] = await ask(Calls.PlanResourceChange, { typeName, config }).toArray()
      const call = ask(Calls.ApplyResourceChange, { typeName, config, planned: plan.value, private: plan.private })
      await eventually(() => expect(signals).toHaveLength(1))
      if (ending === "the CLI cancels") call.cancel()
      else hangUp()
      await vi.waitFor(roundTrip, { timeout: 20_000 })
      const atClose = service.close().then(() => [...logged])
      await roundTrip()
      expect(signals[0]?.aborted).toBe(false)
      finish.openUnsafe()
      expect(await atClose).toEqual([
        `error: The CLI stopped waiting for a new ${named}, so it is in no state. Import it or delete it.`
      ])
    }
  )

  test.each(endings)("has its signal aborted in a read when %s", async (ending) => {
    const { ask, hangUp, signals } = await slow()
    const call = ask(Calls.ReadResource, { typeName, prior: { json: '{"id":"made-1"}' } })
    await eventually(() => expect(signals).toHaveLength(1))
    expect(signals[0]?.aborted).toBe(false)
    if (ending === "the CLI cancels") call.cancel()
    else hangUp()
    await eventually(() => expect(signals[0]?.aborted).toBe(true))
  })
})
