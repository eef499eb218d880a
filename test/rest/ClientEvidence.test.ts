/** What the client believes: a body and not its status, and a 404 only with proof. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { DataSource, Network, Provider } from "plansafe"
import { Harness } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import { type Answer, connect, declare, failure, run, serve } from "./Server.ts"

const thing = ["things", "a"]
const any = Schema.Unknown

const always = async (answer: Answer, options = {}) => connect((await serve(() => answer)).url, options)

describe("a 200", () => {
  test.each<[unknown, string]>([
    [{ error: "It is locked" }, "It is locked"],
    [{ error: { code: 7, message: "It is locked" }, requestId: "r" }, "It is locked"],
    [{ success: false, errors: [{ message: "It is locked" }], messages: [], result: null }, "It is locked"],
    [{ ok: false, error: "locked", needed: "admin" }, "locked"],
    [{ status: "error", message: "It is locked" }, "It is locked"],
    [{ kind: "Status", apiVersion: "v1", metadata: {}, status: "Failure", message: "It is locked" }, "It is locked"],
    [{ code: 500, msg: "It is locked" }, "It is locked"],
    ["It is locked", "It is locked"],
    ["It could not be deleted", "It could not be deleted"],
    ["<html>Sign in</html>", "not"]
  ])("with %j is an error with its words", async (body, words) => {
    const { stable } = await always([200, body])
    const calls = [stable.patch(thing, {}), stable.delete(thing), stable.get(thing, any), stable.list(["things"], any)]
    for (const call of calls) expect((await failure(Effect.asVoid(call))).message).toContain(words)
  })

  test.each<unknown>([
    "",
    "OK",
    "Deleted successfully.",
    { message: "Saved" },
    { ok: true, error: null, errors: [] },
    { id: "a", status: "failed", error: "The build broke" },
    { enabled: true, error: "The last sync failed" }
  ])("with %j is a success", async (body) => {
    const { stable } = await always([200, body])
    expect(await run(stable.request({ method: "PATCH", path: thing }))).toMatchObject({ status: 200 })
  })

  test.each([
    [[{ error: { description: "It is locked" } }]],
    [{ Error: "It is locked" }],
    [{ message: "Not saved. It is locked" }]
  ])("to an update, with %j, is an error with its words", async (body) => {
    expect((await failure((await always([200, body])).stable.patch(thing, {}))).message).toContain("It is locked")
  })

  test("that gives back the message which was written is a success", async () => {
    const banner = { message: "Do not disturb" }
    expect(await run((await always([200, banner])).stable.put(thing, banner))).toBeUndefined()
  })

  test("is judged by classify first", async () => {
    const verdicts = async (body: object, verdict: string) => {
      const { stable } = await always([200, body], { classify: () => verdict })
      return run(Effect.catch(stable.get(thing, any), ({ message }) => Effect.succeed(message)))
    }
    expect(await verdicts({ rc: 9 }, "final")).toContain('{"rc":9}')
    expect(await verdicts({ rc: 4 }, "gone")).toBeNull()
    expect(await verdicts({ code: 404, message: "Ours" }, "success")).toEqual({ code: 404, message: "Ours" })
  })
})

test.each<unknown>([
  { id: "a", seed: "the hidden words" },
  { object: { id: "a", seed: ["hidden-1"] } },
  { id: "a", undeclared: "sk-hidden-1" },
  { message: 'Cannot index {"id":"a","seed":"the hidden words"}' },
  { message: "Cannot store the hidden words", object: { seed: "the hidden words" } },
  "Cannot index Thing(id=a, seed=hidden, api_key: hidden1)"
])("a create's 500 with %j shows no new secret", async (body) => {
  const { stable } = await always([500, body])
  const { message } = await failure(stable.request({ method: "POST", path: ["things"], sensitive: ["seed"] }))
  expect(message).toContain("(sensitive)")
  expect(message).not.toContain("hidden")
})

test("a Warning header is shown, through the kit and through Network.fetch", async () => {
  const warning = ['299 - "unknown field \\"spec.retry\\""', '110 cache "Response is Stale"']
  const { url } = await serve(() => [200, {}, { warning }])
  const { config, client } = declare(url)
  const dataSources = [
    DataSource.make("kit", {}, { client, read: (_, { client }) => Effect.as(client.stable.put(thing, {}), {}) }),
    DataSource.make(
      "own",
      {},
      { client: config.client([], () => Network.fetch), read: (_, { client }) => client(url).then(() => ({})) }
    )
  ]
  await using harness = await Harness.open(Provider.make("lab", { config, dataSources }))
  for (const name of ["kit", "own"]) {
    const { diagnostics } = await harness.plan({ resources: { [`data.lab_${name}.it`]: {} } })
    expect(diagnostics).toMatchObject([{ severity: "warning", detail: 'unknown field "spec.retry"' }])
  }
})

describe("a 404", () => {
  const xhtml = '<?xml version="1.0"?><!DOCTYPE html><html xmlns="http://www.w3.org/1999/xhtml">Not Found</html>'

  test.each<unknown>([
    "",
    "404 page not found",
    xhtml,
    "<html>Not Found</html>",
    {},
    { message: "no Route matched with those values", request_id: "r" },
    { error_msg: "404 Route Not Found" },
    { statusCode: 404, message: "Resource not found" },
    { message: "Not Found" },
    { error: "Not Found" },
    { timestamp: "2026-01-01T00:00:00Z", path: "/v1/things/a", status: 404, error: "Not Found", message: null },
    { type: "about:blank", title: "Not Found", status: 404, detail: "No static resource v1/things/a." },
    {
      fault: { faultstring: "Unable to identify proxy for host: default", detail: { errorcode: "ApplicationNotFound" } }
    },
    {
      code: "404",
      type: "Status report",
      message: "Not Found",
      description: "The requested resource is not available."
    },
    { code: 5, message: "Not Found", details: [] },
    { code: 404, message: "The current request is not defined by this API." },
    { message: "No context-path matches the request URI.", http_status_code: 404 },
    { httpCode: "404", httpMessage: "Not Found", moreInformation: "No resources match requested URI" },
    { statusCode: 404, message: "Cannot GET /v1/things/a", error: "Not Found" },
    { error: "Not Found", served_by: "edge-3" },
    { error: { code: "NotFound", message: "No backend is configured for this host" } },
    { message: "This tenant is being moved", path: "/v1/things/unknown" },
    { detail: "Not Found" },
    { rc: 17, node: "edge-3" }
  ])("of %j for everything is never taken for gone", async (body) => {
    const { stable } = await always([404, body])
    for (const call of [Effect.asVoid(stable.get(thing, any)), stable.delete(thing)])
      expect(await failure(call)).toMatchObject({ status: 404, message: expect.stringContaining("any proxy") })
  })

  const asking = async (routes: Record<string, Answer>, rest: Answer = [404]) => {
    const server = await serve(({ url }) => routes[url] ?? rest)
    return { ...server, ...(await connect(server.url)) }
  }

  test.each([
    { message: "No such thing" },
    { error: "Object Not Found", reason: "Not Found" },
    { message: "Not Found", documentation_url: "https://example.com/things", status: "404" },
    { error: { code: "NotFound", message: "Not found" } },
    { message: "404 Project Not Found" },
    { detail: "Not found." },
    { error: "not_found", reason: "missing" },
    { error: { code: "resource_missing", message: "No such customer: 'a'" } },
    { errors: [{ status: "404", title: "Not Found" }] },
    { __type: "ResourceNotFoundException" },
    { status: 404, error: "Not Found", message: "There is no thing a", path: "/v1/things/a" }
  ])("of the service's own, %j, costs no other request", async (body) => {
    const { stable, lines } = await asking({}, [404, body])
    expect([await run(stable.get(thing, any)), lines()]).toEqual([null, ["GET /v1/things/a"]])
  })

  test("in an unknown format is gone if the collection answers", async () => {
    const { stable } = await asking({ "/v1/things": [200, []] }, [404, { rc: 17 }])
    expect(await run(stable.get(thing, any))).toBeNull()
  })

  test.each<[string, Record<string, Answer>, boolean]>([
    ["zones/z/things/a", { "/v1/zones/z/things": [200, []] }, true],
    ["zones/z/things/a", { "/v1/zones/z/things": [405] }, true],
    ["zones/z/things/a", { "/v1/zones": [200, { zones: [{ id: "y" }] }] }, true],
    ["zones/z/things/a", { "/v1/zones": [200, { zones: [{ id: "z" }] }] }, false],
    ["zones/z/things/a", { "/v1/zones/z": [200, {}] }, false],
    ["zones/z/things/a", { "/v1/zones/z/things": [200, [{ name: "a" }]] }, false],
    ["zones/z/things/a", { "/v1/zones/z/things": [200, "<html>Welcome</html>"] }, false],
    ["apis/group/v1beta1/things/a", { "/v1/apis/group": [200, { versions: [] }] }, false]
  ])("that is empty for %s, beside %j, is gone: %s", async (path, routes, isGone) => {
    const { stable } = await asking(routes)
    const outcome = isGone ? { _tag: "Success" } : { failure: { absence: "unproven" } }
    expect(await run(Effect.result(stable.get(path.split("/"), any)))).toMatchObject(outcome)
    expect(await run(Effect.result(stable.delete(path.split("/"))))).toMatchObject(outcome)
  })

  test.each<[string, Record<string, Answer>, string]>([
    ["/v1/maintenance", { "/v1": [200, {}] }, "Failure"],
    ["/v1/archive/a", { "/v1/archive": [200, []] }, "Failure"],
    ["/v1/things/b", { "/v1/things": [200, [{ id: "b" }]] }, "Failure"],
    ["/v1/things/b", {}, "Success"]
  ])("that is plain, after a redirect to %s and beside %j, is a %s", async (location, routes, _tag) => {
    const moved: Answer = [301, "", { location }]
    const { stable } = await asking({ "/v1/things/a": moved, "/v1/things": [200, []], ...routes }, [404, "Not found"])
    expect(await run(Effect.result(stable.get(thing, any)))).toMatchObject({ _tag })
  })

  test("for a child is believed once its parent is known to be gone, though nothing above it can be listed", async () => {
    const { stable } = await asking({ "/v1/orgs/o/repos": [200, []] }, [404, { message: "Not Found" }])
    const child = stable.find(["repos", "o", "r", "labels", "1"])
    expect(await failure(child)).toMatchObject({ absence: "unproven" })
    await run(stable.find(["repos", "o", "r"], { collection: ["orgs", "o", "repos"] }))
    expect(await run(child)).toBeNull()
  })

  test("that is empty is confirmed by the collection that the query names", async () => {
    const { stable } = await asking({ "/v1/orgs/o/repos": [200, []] })
    expect(await run(stable.find(["repos", "o", "r"], { collection: ["orgs", "o", "repos"] }))).toBeNull()
  })

  test("that a gateway gave once does not save the object from its delete", async () => {
    const server = await serve(({ url }) =>
      server.requests.length === 1 ? [404] : url === "/v1/things" ? [200, []] : undefined
    )
    server.objects.set("/things/a", {})
    await run((await connect(server.url)).stable.delete(thing))
    expect(server.objects.size).toBe(0)
  })

  test("after this client's own delete needs no proof", async () => {
    const server = await serve(({ method }) => [method === "DELETE" ? 200 : 404])
    const { stable } = await connect(server.url)
    expect(await run(Effect.andThen(stable.delete(thing), stable.get(thing, any)))).toBeNull()
    expect(server.lines()).toHaveLength(2)
  })

  test("from a preview is not believed because an earlier request succeeded", async () => {
    const { beta } = await asking({ "/beta/things/b": [200, {}] }, [404, { message: "Not found" }])
    await run(beta.get(["things", "b"], any))
    expect(await failure(beta.delete(thing))).toMatchObject({ absence: "unproven" })
  })

  test("from a preview is believed only while some of the preview answers", async () => {
    const notFound: Answer = [404, { error: { code: "NotFound", message: "Not found" } }]
    expect((await failure((await asking({}, notFound)).beta.delete(thing))).message).toMatch(
      /may have been withdrawn.*state rm/
    )
    expect(await run((await asking({ "/beta/things": [200, []] }, notFound)).beta.get(thing, any))).toBeNull()
  })
})
