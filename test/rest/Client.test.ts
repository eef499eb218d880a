/** The client against services that are not Graph. The azuread example's tests cover retries, batches and lag. */
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import { DataSource, Network, Provider, ProviderConfig } from "plansafe"
import { type Rest, RestError } from "plansafe/http"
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
    [{ title: "Invalid", detail: "Too big" }, "HTTP 422: Too big"],
    [{ errors: [{ code: "big", detail: "Too big" }] }, "HTTP 422 big: Too big"],
    [{ kind: "Status", reason: "Invalid", code: 422, message: "Too big" }, "HTTP 422 Invalid: Too big"],
    [{ size: ["is too big"] }, 'HTTP 422: {"size":["is too big"]}'],
    [{ message: "Invalid", errors: [{ field: "size", code: "big" }] }, "HTTP 422 big: Invalid"],
    ["Too\r\nbig", "HTTP 422: Too big"]
  ])("%j is shown with its request id", async (body, said) => {
    const { stable } = await answering([422, body, { "X-Request-Id": "r-1" }])
    expect(await failure(stable.patch(thing, {}))).toMatchObject({
      message: `PATCH v1 /things/a failed. ${said} (request id r-1)`,
      status: 422,
      requestId: "r-1"
    })
  })

  test.each<[Answer, boolean]>([
    [[404], true],
    [[410, { message: "Deleted" }], true],
    [[404, "<html>Not Found</html>"], false],
    [[403, { message: "No access" }], false]
  ])("%j is gone: %s", async (answer, gone) => {
    const { stable } = await answering(answer)
    expect(await run(Effect.result(stable.get(thing, any)))).toMatchObject(
      gone ? { success: null } : { _tag: "Failure" }
    )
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
    [[503, "", { "retry-after": "0.001" }], 2],
    [[503, { message: "Service Unavailable" }], 1],
    [[502], 1],
    [[303, "", { location: "/v1/things/a" }], 1]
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

describe("paging", () => {
  const cases: ReadonlyArray<[string, NonNullable<Rest.Service<never>["paging"]>, Answer, Answer, string]> = [
    [
      "the Link header",
      {},
      [200, [1], { link: '</v1/things?page=9>; rel="last", </v1/things?page=2&a=b,c>; title="x"; rel="next"' }],
      [200, [2], { link: '</v1/things>; rel="prev"' }],
      "/v1/things?page=2&a=b,c"
    ],
    [
      "a link in the page",
      { items: "data", link: ["links", "next"] },
      [200, { data: [1], links: { next: "things?page=2" } }],
      [200, { data: [2], links: { next: null } }],
      "/v1/things?page=2"
    ],
    [
      "a cursor in the page",
      { cursor: { at: ["meta", "continue"], parameter: "after" } },
      [200, { things: [1], meta: { continue: "a+b&c" } }],
      [200, { things: [2], meta: { continue: "" } }],
      "/v1/things?kind=x&after=a%2Bb%26c"
    ],
    [
      "a cursor in a header",
      { cursor: { header: "X-Next-Page", parameter: "page" } },
      [200, [1], { "x-next-page": "2" }],
      [200, [2]],
      "/v1/things?kind=x&page=2"
    ]
  ]

  test.each(cases)("follows %s", async (_, paging, first, second, next) => {
    const server = await serve(() => (server.requests.length === 1 ? first : second))
    const { stable } = await connect(server.url, { paging })
    expect(await run(stable.list(["things"], any, { where: { kind: "x" } }))).toEqual([1, 2])
    expect(server.lines()).toEqual(["GET /v1/things?kind=x", `GET ${next}`])
  })

  test("a page with no list is an error, and not an empty one", async () => {
    const { stable } = await answering([200, { message: "Welcome" }])
    expect((await failure(stable.list(["things"], any))).message).toContain("no list of items")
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
