import { inspect } from "node:util"
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { describe, expect, test } from "vitest"
import type * as Emulator from "../../../support/graph/Emulator.ts"
import * as Loopback from "../../../support/graph/Loopback.ts"
import { failure, impostor, inject, Named, run, start, token } from "./Fixture.ts"

const applications = ["applications"]
const body = { displayName: "new" }

/** The waits that an effect asks for, in milliseconds, without waiting. The 30 s time-out never fires. */
const waits = async <A, E>(effect: Effect.Effect<A, E>) => {
  const asked: Array<number> = []
  const real = await run(Clock.clockWith(Effect.succeed))
  const sleep = (duration: Duration.Duration) =>
    Duration.toSeconds(duration) === 30
      ? Effect.never
      : Effect.map(Effect.yieldNow, () => asked.push(Duration.toMillis(duration)))
  await run(Effect.provideService(Effect.exit(effect), Clock.Clock, Object.assign(Object.create(real), { sleep })))
  return asked
}

test("an object is created, read, changed and deleted, each on the version asked for", async () => {
  const { emulator, stable, beta, read } = await start()
  const { id } = await run(stable.post(applications, body, Named))
  const path = ["applications", id]
  const web = { oauth2AllowImplicitFlow: true }
  await run(beta.patch(path, { web }))
  expect(await run(beta.get(path, Schema.Unknown, { select: ["web"] }))).toEqual({ web: expect.objectContaining(web) })
  await run(stable.delete(path))
  await run(stable.delete(path))
  expect(await run(read(id))).toBeNull()
  expect(emulator.lines()).toEqual([
    "POST v1.0 /applications",
    "PATCH beta /applications/{id}",
    "GET beta /applications/{id}",
    "DELETE v1.0 /applications/{id}",
    "DELETE v1.0 /applications/{id}",
    "GET v1.0 /applications/{id}"
  ])
  expect(emulator.connections()).toBe(1)
})

describe("retries", () => {
  test("Retry-After is obeyed, fractions included", async () => {
    const { emulator, seed, read } = await start()
    inject(emulator, [
      { status: 429, retryAfter: 1.5 },
      { status: 503, retryAfter: 7 }
    ])
    expect(await waits(read(seed()))).toEqual([1500, 7000])
    expect(emulator.requests.at(-1)?.status).toBe(200)
  })

  test("without it the wait doubles, up to a cap", async () => {
    const { emulator, seed, read } = await start({}, { retryDelay: 100 })
    inject(emulator, Array(8).fill(429))
    const asked = await waits(read(seed()))
    const unjittered = [100, 200, 400, 800, 1600, 3200, 4000, 4000]
    expect(asked.map((wait, n) => Math.round(wait / (unjittered[n] ?? 0)))).toEqual(Array(8).fill(1))
  })

  test("a wait of more than five minutes is reported and not made", async () => {
    const { emulator, seed, read } = await start()
    inject(emulator, [{ status: 429, retryAfter: 3600 }])
    expect((await failure(read(seed()))).message).toContain("asks for a wait of 3600 s")
  })

  test.each<[Emulator.Fault, number]>([
    [400, 1],
    [403, 1],
    [{ status: 409, code: "ObjectConflict" }, 1],
    [409, 7],
    [500, 7],
    ["drop", 7],
    [429, 11]
  ])("a PATCH that always meets %j is sent %i times", async (fault, times) => {
    const { emulator, stable, seed } = await start()
    inject(emulator, Array(20).fill(fault))
    await failure(stable.patch(["applications", seed()], body))
    expect(emulator.lines()).toHaveLength(times)
  })

  test("a read with no reply times out and is sent again", async () => {
    const { emulator, seed, read } = await start({}, { timeout: 300 })
    inject(emulator, ["hang"])
    expect(await run(read(seed()))).toMatchObject({ displayName: "one" })
  })

  test("a DELETE whose reply is lost succeeds", async () => {
    const { emulator, stable, seed } = await start()
    inject(emulator, ["drop-after"])
    await run(stable.delete(["applications", seed()]))
    expect([emulator.objects("applications"), emulator.lines().length]).toEqual([[], 2])
  })
})

describe("a POST", () => {
  test.each<Emulator.Fault>([429, 503, 409])("that is turned away with %i is sent again", async (fault) => {
    const { emulator, stable } = await start()
    inject(emulator, [fault])
    const { id } = await run(stable.post(applications, body, Named))
    expect(emulator.objects("applications")).toMatchObject([{ id }])
  })

  test.each<[Emulator.Fault, string]>([
    ["drop", "reply to this request was lost"],
    ["drop-after", "reply to this request was lost"],
    ["hang", "reply to this request was lost"],
    [500, "leaves the outcome open"],
    [504, "leaves the outcome open"]
  ])("that meets %s is not, and says how to import the object", async (fault, words) => {
    const { emulator, stable } = await start({}, fault === "hang" ? { timeout: 300 } : {})
    inject(emulator, [fault])
    const { message } = await failure(stable.post(applications, body, Named))
    expect(message).toMatch(new RegExp(`${words}, so the object may exist.*terraform import`))
    await expect.poll(() => emulator.requests.at(-1)?.path).toBe("/applications")
    expect(emulator.lines()).toEqual(["POST v1.0 /applications"])
  })

  test("that is refused gives Graph's code and request id, and no advice to import", async () => {
    const { stable } = await start()
    const error = await failure(stable.post(applications, { ...body, web: { oauth2AllowImplicitFlow: true } }, Named))
    expect(error).toMatchObject({ status: 400, code: "Request_BadRequest" })
    expect(error.message).toMatch(/^POST \/v1.0\/applications failed. HTTP 400 Request_BadR.*\(request id [-\w]{36}\)$/)
  })

  test("whose reply has an id but cannot be decoded gives that id", async () => {
    const { emulator, stable } = await start()
    const { message } = await failure(stable.post(applications, body, Schema.Struct({ size: Schema.Number })))
    expect(message).toContain(`terraform import ADDRESS ${emulator.objects("applications")[0]?.id}`)
  })
})

describe("replicas that lag", () => {
  test("a 404 after a create is waited out by every call, on either version", async () => {
    const { emulator, stable, beta, read } = await start({ notFoundAfterCreate: 3 })
    const create = async () => (await run(stable.post(applications, body, Named))).id
    await run(stable.delete(["applications", await create()]))
    expect(emulator.objects("applications")).toEqual([])
    expect(await run(read(await create()))).toMatchObject(body)
    await run(beta.patch(["applications", await create()], { displayName: "changed" }))
    expect(emulator.objects("applications")).toMatchObject([body, { displayName: "changed" }])
  })

  test("throttling does not use up the wait for a new object", async () => {
    const { emulator, stable, read } = await start({ notFoundAfterCreate: 3 })
    const { id } = await run(stable.post(applications, body, Named))
    inject(emulator, Array(8).fill(429))
    expect(await run(read(id))).toMatchObject(body)
  })

  test("the wait for a new object does not last for ever", async () => {
    const { emulator, stable, read } = await start()
    const { id } = await run(stable.post(applications, body, Named))
    emulator.remove("applications", id)
    expect(await run(read(id))).toBeNull()
  })

  test("a search waits for a new object of that name, and for no other", async () => {
    const { emulator, stable } = await start({ notFoundAfterCreate: 2 })
    await run(stable.post(applications, body, Named))
    emulator.take()
    expect(await run(stable.list(applications, Named, { where: { displayName: "other" } }))).toEqual([])
    expect(emulator.lines()).toHaveLength(1)
    expect(await run(stable.list(applications, Named, { where: body }))).toMatchObject([body])
  })

  test.each([{ notes: "after" }, { notes: null }, { tags: ["a", "c"] }, { tags: [] }, { web: { logoutUrl: "after" } }])(
    "a read after a PATCH of %j shows it",
    async (change) => {
      const { emulator, stable } = await start({ staleReads: 2 })
      const path = ["applications", emulator.seed("applications", { notes: "before", tags: ["a", "b"] }).id]
      await run(stable.patch(path, change))
      expect(await run(stable.get(path, Schema.Unknown))).toMatchObject(change)
      expect(emulator.lines()).toHaveLength(4)
    }
  )

  test("a beta write is awaited by the beta read, even after a stable read", async () => {
    const { emulator, beta, seed, read } = await start({ staleReads: 3 })
    const id = seed()
    const change = { web: { oauth2AllowImplicitFlow: true } }
    await run(beta.patch(["applications", id], change))
    await run(read(id))
    expect(emulator.lines()).toHaveLength(2)
    expect(await run(beta.get(["applications", id], Schema.Unknown))).toMatchObject(change)
  })

  test("a write that Graph ignores is waited for once, and then what Graph holds stands", async () => {
    const { emulator, beta } = await start()
    const kept = { writebackConfiguration: { onPremisesGroupType: "universalSecurityGroup" } }
    const path = ["groups", emulator.seed("groups", kept).id]
    await run(beta.patch(path, { writebackConfiguration: { onPremisesGroupType: null } }))
    emulator.take()
    for (const reads of [6, 1]) {
      expect(await run(beta.get(path, Schema.Unknown))).toMatchObject(kept)
      expect(emulator.lines()).toHaveLength(reads)
    }
  })
})

describe("addresses", () => {
  test("a list follows its links past empty pages", async () => {
    const { emulator, stable } = await start({ pageSize: 2 })
    const policies = "identity/conditionalAccess/policies"
    const preview = { conditions: { deviceStates: {} } }
    for (const displayName of "abcde") emulator.seed(policies, { displayName, ...(displayName < "e" && preview) })
    expect(await run(stable.list(policies.split("/"), Named))).toMatchObject([{ displayName: "e" }])
    expect(emulator.lines()).toHaveLength(3)
  })

  test.each(["O'Brien's \"team\"", "R&D #1 = 100% + ?", "Ελλάδα 東京 🙂", "x' and displayName eq 'x", "a\nb"])(
    "%j is found by name",
    async (displayName) => {
      const { stable, seed } = await start({ pageSize: 1 })
      const [first, , second] = [seed(displayName), seed("x"), seed(displayName)]
      const found = await run(stable.list(applications, Named, { where: { displayName } }))
      expect(found.map(({ id }) => id)).toEqual([first, second])
    }
  )

  test.each(["../../beta/groups", "a?b#c", "%2e%2e", "é\\ x"])("the id %j stays one segment", async (id) => {
    const { emulator, read } = await start()
    emulator.seed("applications", { id, displayName: "one" })
    expect(await run(read(id))).toEqual({ id, displayName: "one" })
  })

  test.each(["", ".", "..", "\ud800"])("the id %j is refused unsent", async (id) => {
    const { emulator, stable } = await start()
    expect((await failure(stable.delete(["applications", id]))).message).toContain("was not sent")
    expect(emulator.requests).toEqual([])
  })
})

describe("something other than Graph", () => {
  test("gets no token by a link or a redirect", async () => {
    await using other = await Loopback.serve((_, response) => response.end())
    const elsewhere = `${other.url}/v1.0/groups`
    const links: ReadonlyArray<(url: string) => string> = [
      () => elsewhere,
      (url) => `${url}@${elsewhere.slice("http://".length)}`,
      (url) => `${url}/beta/groups`,
      (url) => `${url}/v1.0/../beta/groups`,
      () => "/groups"
    ]
    for (const link of links) {
      const { stable } = await impostor((_, url) => [200, { value: [], "@odata.nextLink": link(url) }])
      expect((await failure(stable.list(["groups"], Named))).message).toContain("leads outside")
    }
    const { read } = await impostor(() => [307, "", { location: elsewhere }])
    expect((await failure(read("x"))).message).toContain("a redirect that was not followed")
    expect(other.connections()).toBe(0)
  })

  test("cannot page in a circle", async () => {
    const { stable } = await impostor((_, url) => [200, { value: [], "@odata.nextLink": `${url}/v1.0/groups?a=1` }])
    expect((await failure(stable.list(["groups"], Named))).message).toContain("leads to an earlier one")
  })

  test.each<[number, unknown]>([
    [404, ""],
    [404, "<h1>Not Found</h1>"],
    [404, { message: "no route" }],
    [404, { error: { code: "ResourceNotFound", message: "from a gateway" } }],
    [404, { error: { code: "Directory_ObjectNotFound", innerError: { "request-id": "1" } } }],
    [200, "<h1>Sign in to the network</h1>"]
  ])("is never read as gone or done: %i %j", async (status, text) => {
    const { stable, read } = await impostor(() => [status, text])
    const path = ["applications", "x"]
    for (const call of [Effect.asVoid(read("x")), stable.delete(path), stable.patch(path, body)]) {
      expect(await failure(call)).toMatchObject({ status })
    }
  })

  test.each<[number, unknown]>([
    [403, { error: { code: token, message: `Bearer ${token}`, innererror: { "request-id": token } } }],
    [500, token],
    [200, token],
    [200, { id: [token] }],
    [200, `"${token}"`]
  ])("does not get the token into an error: %i %j", async (status, text) => {
    const { read } = await impostor(() => [status, text])
    expect(inspect(await failure(read("x")), { depth: null })).not.toContain(token)
  })
})
