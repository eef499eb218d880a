/** The client against services that are not Graph. The azuread example's tests cover retries, batches and lag. */
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import { DataSource, Network, Provider, ProviderConfig } from "plansafe"
import { RestError } from "plansafe/http"
import { Harness } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import { type Answer, connect, failure, run, serve } from "./Server.ts"

const thing = ["things", "a"]
const any = Schema.Unknown

const answering = async (...answers: ReadonlyArray<Answer>) => {
  const server = await serve(() => answers[Math.min(server.requests.length, answers.length) - 1])
  return { ...server, ...(await connect(server.url)) }
}

/** The waits that an effect asks for, on a clock that stands still. The 30 s time-out never fires. */
const waits = async <A, E>(effect: Effect.Effect<A, E>) => {
  const asked: Array<number> = []
  const sleep = (duration: Duration.Duration) =>
    Duration.toSeconds(duration) === 30 ? Effect.never : Effect.sync(() => asked.push(Duration.toMillis(duration)))
  const still = { sleep, currentTimeMillis: Effect.succeed(0) }
  await run(
    Effect.provideService(effect, Clock.Clock, Object.assign(Object.create(Effect.runSync(Clock.Clock)), still))
  )
  return asked
}

describe("errors", () => {
  test.each<[unknown, string]>([
    [{ message: "Too big" }, "HTTP 422: Too big"],
    [{ error: "Too big" }, "HTTP 422: Too big"],
    [{ error: { code: "big", message: "Too big" } }, "HTTP 422 big: Too big"],
    [{ error: "big", reason: "Too big" }, "HTTP 422 big: Too big"],
    [{ title: "Invalid", detail: "Too big" }, "HTTP 422: Too big"],
    [{ errors: [{ code: "big", detail: "Too big" }] }, "HTTP 422 big: Too big"],
    [{ kind: "Status", reason: "Invalid", code: 422, message: "Too big" }, "HTTP 422 Invalid: Too big"],
    [{ size: ["is too big"] }, 'HTTP 422: {"size":["is too big"]}'],
    [{ message: "Invalid", errors: [{ field: "size", code: "big" }] }, "HTTP 422 big: Invalid"],
    ["Too\r\nbig", "HTTP 422: Too big"]
  ])("%j is shown with its request id", async (body, said) => {
    const { stable } = await answering([422, body, { "X-Request-Id": "r-1" }])
    expect(await failure(stable.patch(thing, {}))).toMatchObject({
      message: `PATCH /v1/things/a failed. ${said} (request id r-1)`,
      status: 422,
      requestId: "r-1"
    })
  })

  test("a body's secret is unwrapped, and a header's stays out of the error", async () => {
    const server = await serve(({ headers }) => [400, { message: `Bad key ${headers["x-api-key"]}` }])
    const { stable } = await connect(server.url, { headers: { "X-API-Key": Redacted.make("key-1234") } })
    const { message } = await failure(stable.put(thing, { password: Redacted.make("hunter2") }))
    expect([message, server.requests[0]?.text]).toEqual([
      expect.stringMatching(/Bad key \(sensitive\)$/),
      '{"password":"hunter2"}'
    ])
  })

  test("are caught by their tags", async () => {
    const { stable } = await answering([409, { message: "Taken" }])
    expect(await run(Effect.catchTag(stable.put(thing, {}), "RestError", ({ status }) => Effect.succeed(status)))).toBe(
      409
    )
    const unsent = Effect.flatMap(Network.fetch, (fetch) =>
      Effect.tryPromise({ try: () => fetch("no URL"), catch: (error) => error as Network.NetworkError })
    )
    expect(await run(Effect.scoped(Effect.catchTag(unsent, "NetworkError", ({ sent }) => Effect.succeed(sent))))).toBe(
      false
    )
  })

  test.each([
    new RestError("It is locked."),
    new Network.NetworkError("It is locked.", { sent: true, transient: false })
  ])("yield* of a $name fails the call with its message", async (error) => {
    const read = () =>
      Effect.gen(function* () {
        return yield* error
      })
    const dataSources = [DataSource.make("thing", {}, { read })]
    await using harness = await Harness.open(Provider.make("lab", { config: ProviderConfig.make({}), dataSources }))
    const { diagnostics } = await harness.plan({ resources: { "data.lab_thing.it": {} } })
    expect(diagnostics).toMatchObject([{ severity: "error", detail: "It is locked." }])
  })

  test("a base that is plain HTTP to another machine is refused unsent", async () => {
    await expect(connect("http://service.invalid", { setting: "endpoint" })).rejects.toThrow(
      "endpoint must be an https://"
    )
  })
})

describe("waiting", () => {
  test("a Retry-After date counts from the service's own clock", async () => {
    const headers = { date: "Tue, 01 Jan 2030 00:00:00 GMT", "retry-after": "Tue, 01 Jan 2030 00:00:09 GMT" }
    const { stable } = await answering([429, "", headers], [200, {}])
    expect(await waits(stable.get(thing, any))).toEqual([9000])
  })

  test.each<[Answer, number]>([
    [[429], 2],
    [[403, { message: "Secondary rate limit" }, { "retry-after": "0.001" }], 2],
    [[503, "", { "retry-after": "0.001" }], 2],
    [[503, { message: "Service Unavailable" }], 1],
    [[502], 1],
    [[303, "", { location: "/beta/things/a" }], 1]
  ])("a POST that meets %j is sent %i times", async (answer, times) => {
    const { stable, requests } = await answering(answer, [201, { id: "a" }])
    const outcome = await run(Effect.result(stable.post(["things"], {}, any)))
    expect(requests).toHaveLength(times)
    if (times === 1) expect(outcome).toMatchObject({ failure: { message: expect.stringContaining("may exist") } })
  })

  test("a rate limit spaces the requests of every version, on its own paths only", async () => {
    const { url } = await serve(() => [200, {}])
    const { stable, beta } = await connect(url, { rateLimit: { "/things": 4 } })
    const reads = [
      stable.get(thing, any),
      beta.get(thing, any),
      stable.get(["others", "a"], any),
      stable.get(thing, any)
    ]
    expect(await waits(Effect.all(reads, { concurrency: "unbounded" }))).toEqual([250, 500])
  })
})

test("a reply's long numbers lose no digit, and digits in a string stay text", async () => {
  const long = "12345678901234567890"
  const sent = `{"ids":[${long},-${long}],"text":"\\\\\\":${long}\\\\","double":0.30000000000000004,"fine":0.${long}1}`
  const { stable, requests } = await answering([200, sent])
  const read = await run(stable.get(thing, any))
  expect(read).toMatchObject({ ids: [BigInt(long), -BigInt(long)], text: `\\":${long}\\`, double: 0.1 + 0.2 })
  await run(stable.put(thing, read as object))
  expect(requests[1]?.text).toBe(sent)
})

describe("a request", () => {
  test("takes its own method, query and headers, and gives the reply's status and headers", async () => {
    const { stable, requests } = await answering([202, { id: "a" }, { ETag: '"2"' }])
    const headers = { "If-Match": '"1"', "Content-Type": "application/merge-patch+json" }
    const query = { parameters: { updateMask: "size,name" } }
    const reply = await run(stable.request({ method: "PATCH", path: thing, query, headers, body: { size: 1 } }))
    expect(reply).toMatchObject({ status: 202, headers: { etag: '"2"' }, json: { id: "a" } })
    expect(requests).toMatchObject([
      {
        url: "/v1/things/a?updateMask=size%2Cname",
        headers: { "if-match": '"1"', "content-type": headers["Content-Type"] }
      }
    ])
  })

  test("that is repeatable is sent again after a 502, though it is a POST", async () => {
    const { stable, lines } = await answering([502], [201, {}])
    await run(stable.request({ method: "POST", path: ["things"], repeatable: true }))
    expect(lines()).toHaveLength(2)
  })
})

describe("a redirect", () => {
  test.each([301, 307, 308])("%i leads a read and a write to a renamed object", async (status) => {
    const server = await serve(({ url }) =>
      url.startsWith("/v1/things/a") ? [status, "", { location: "b%20c" }] : undefined
    )
    server.objects.set("/things/b%20c", { name: "b c" })
    const { stable } = await connect(server.url)
    await run(
      stable.request({ method: "PATCH", path: thing, body: { size: 1 }, query: { parameters: { mask: "size" } } })
    )
    expect(await run(stable.find(thing))).toMatchObject({ json: { name: "b c", size: 1 }, moved: ["things", "b c"] })
    expect(server.lines().slice(0, 2)).toEqual(["PATCH /v1/things/a?mask=size", "PATCH /v1/things/b%20c?mask=size"])
  })

  test.each([
    [301, "/v1/things/", 1],
    [301, "/beta/things/a", 1],
    [302, "/v1/login", 1],
    [301, "/v1/things/a", 6]
  ])("%i to %s is an error", async (status, location, sent) => {
    const { stable, requests } = await answering([status, "", { location }])
    expect((await failure(stable.delete(thing))).message).toContain("a redirect that was not followed")
    expect(requests).toHaveLength(sent)
  })

  test("303 gives a create's result, and says that the object may exist if that cannot be read", async () => {
    const seeOther: Answer = [303, "", { location: "things/a" }]
    const { stable, lines } = await answering(seeOther, [404], [200, { id: "a" }])
    expect(await run(stable.post(["things"], {}, any))).toEqual({ id: "a" })
    expect(lines()).toEqual(["POST /v1/things", "GET /v1/things/a", "GET /v1/things/a"])
    const refused = await answering(seeOther, [403])
    expect((await failure(refused.stable.post(["things"], {}, any))).message).toContain("may exist")
  })
})

describe("versions", () => {
  test("may differ by a parameter or a header, and no link changes them", async () => {
    const server = await serve(() => [200, [], { link: "</things?api-version=preview>; rel=next" }])
    const { stable, beta } = await connect(server.url, {
      versions: {
        stable: `${server.url}/?api-version=2024`,
        beta: { url: `${server.url}?api-version=preview`, headers: { Accept: "application/preview+json" } }
      }
    })
    await run(beta.delete(thing))
    expect((await failure(stable.list(["things"], any))).message).toContain("was not followed")
    expect(server.requests.map(({ url, headers }) => [url, headers.accept])).toEqual([
      ["/things/a?api-version=preview", "application/preview+json"],
      ["/things?api-version=2024", "application/json"]
    ])
  })

  test("a link does not lead into a beta that lies below the stable base", async () => {
    const server = await serve(() => [200, [], { link: "</beta/things>; rel=next" }])
    const { stable } = await connect(server.url, { versions: { stable: server.url, beta: `${server.url}/beta` } })
    await failure(stable.list(["things"], any))
    expect(server.lines()).toEqual(["GET /things"])
  })
})
