import { Client, type PageCollection, PageIterator, RetryHandlerOptions } from "@microsoft/microsoft-graph-client"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { expect, onTestFinished, test, vi } from "vitest"
import { Environment } from "../../../../src/config/Host.ts"
import * as Network from "../../../../src/network/Network.ts"
import * as Emulator from "../../../support/graph/Emulator.ts"
import { run } from "./Fixture.ts"

/** Microsoft's client. It signs only HTTPS requests and calls the global `fetch`, which must trust the emulator. */
const start = async (options: Emulator.Options = {}) => {
  const emulator = await Emulator.start({ ...options, https: true })
  const scope = Scope.makeUnsafe()
  onTestFinished(async () => {
    vi.unstubAllGlobals()
    await run(Scope.close(scope, Exit.void)).then(emulator.close)
  })
  const trusting = Network.fetch.pipe(Scope.provide(scope), Effect.provideService(Environment, emulator.env))
  vi.stubGlobal("fetch", await run(trusting))
  const body = new URLSearchParams({
    grant_type: "client_credentials",
    client_id: Emulator.clientId,
    client_secret: Emulator.clientSecret,
    scope: `${emulator.url}/.default`
  })
  const reply = await fetch(`${emulator.url}/${Emulator.tenantId}/oauth2/v2.0/token`, { method: "POST", body })
  const { access_token } = (await reply.json()) as { access_token: string }
  const client = Client.initWithMiddleware({
    baseUrl: emulator.url,
    customHosts: new Set(["127.0.0.1"]),
    authProvider: { getAccessToken: async () => access_token }
  })
  const names = async (first: PageCollection) => {
    const found: Array<string> = []
    await new PageIterator(client, first, ({ displayName }) => found.push(displayName) > 0).iterate()
    return found
  }
  return { emulator, client, names }
}

test("Microsoft's client pages through 1,000 groups", async () => {
  const { emulator, client, names } = await start()
  const seeded = Array.from({ length: 1000 }, (_, n) => emulator.seed("groups", { displayName: `group ${n}` }))
  expect(await names(await client.api("/groups").select("displayName").get())).toEqual(
    seeded.map(({ displayName }) => displayName)
  )
  expect(emulator.lines()).toEqual(Array(10).fill("GET v1.0 /groups"))
})

test("an object that is seeded again is listed once, and hides no other", async () => {
  const { emulator, client, names } = await start({ pageSize: 1 })
  for (const id of "abcb") emulator.seed("groups", { id, displayName: id })
  expect(await names(await client.api("/groups").get())).toEqual(["a", "c", "b"])
})

test.each<[Emulator.Collection, Emulator.Json]>([
  ["servicePrincipals", { samlMetadataUrl: null }],
  ["groups", { writebackConfiguration: { isEnabled: true } }],
  ["groups", { WritebackConfiguration: {} }],
  ["applications", { web: { oauth2AllowImplicitFlow: false } }],
  ["identity/conditionalAccess/policies", { conditions: { deviceStates: {} } }]
])("v1.0 refuses a write to %s of %j, and beta takes it", async (collection, body) => {
  const { emulator, client } = await start()
  const seeded = emulator.seed(collection, {})
  const refused = { statusCode: 400, message: expect.stringMatching(/in v1\.0|^1038/) }
  await expect(client.api(`/${collection}`).post(body)).rejects.toMatchObject(refused)
  await expect(client.api(`/${collection}/${seeded.id}`).patch(body)).rejects.toMatchObject(refused)
  expect(emulator.objects(collection)).toEqual([seeded])
  await client.api(`/${collection}/${seeded.id}`).version("beta").patch(body)
  expect(emulator.objects(collection)).toMatchObject([body])
})

test.each<[Emulator.Collection, string]>([
  ["groups", "id, createdByAppId"],
  ["groups", "writebackConfiguration/isEnabled"],
  ["servicePrincipals", "publishername"],
  ["applications", "id,web/oauth2AllowImplicitFlow"]
])("v1.0 refuses to select from %s %j, and beta does not", async (collection, select) => {
  const { emulator, client } = await start()
  for (const path of [`/${collection}`, `/${collection}/${emulator.seed(collection, {}).id}`]) {
    await expect(client.api(path).select(select).get()).rejects.toMatchObject({ code: "Request_BadRequest" })
    await expect(client.api(path).version("beta").select(select).get()).resolves.toBeDefined()
  }
})

test("a PATCH merges objects, replaces collections and clears with null, and v1.0 shows no beta leaf", async () => {
  const { emulator, client } = await start()
  const web = { logoutUrl: "kept", redirectUris: ["a", "b"], oauth2AllowImplicitFlow: true }
  const path = `/applications/${emulator.seed("applications", { notes: "text", web }).id}`
  await client.api(path).patch({ notes: null, web: { redirectUris: ["c"] } })
  expect(await client.api(path).select("notes,web").get()).toEqual({
    notes: null,
    web: { homePageUrl: null, logoutUrl: "kept", redirectUris: ["c"] }
  })
})

test("a batch holds 20 requests, and its parts are logged", async () => {
  const { emulator, client } = await start()
  const requests = Array.from({ length: 21 }, (_, n) => ({ id: `${n}`, method: "GET", url: "/groups/none" }))
  await expect(client.api("/$batch").post({ requests })).rejects.toMatchObject({ statusCode: 400 })
  await client.api("/$batch").post({ requests: requests.slice(1) })
  const parts = Array(20).fill({ method: "GET", version: "v1.0", path: "/groups/none", status: 404 })
  expect(emulator.requests.at(-1)).toMatchObject({ path: "/$batch", status: 200, parts })
})

test("conditional access takes one request a second, and names no wait", async () => {
  let now = 0
  const { emulator, client } = await start({ throttleBy: () => now })
  const statuses = async (path: string) => {
    await client
      .api(path)
      .get()
      .catch(() => undefined)
    return emulator.take().at(-1)?.status
  }
  const policies = "/identity/conditionalAccess/policies"
  expect([await statuses(policies), await statuses("/groups")]).toEqual([200, 200])
  now = 999
  const refusal = await client
    .api(policies)
    .middlewareOptions([new RetryHandlerOptions(0, 0)])
    .get()
    .catch((error) => error)
  expect([refusal.statusCode, refusal.headers.has("retry-after")]).toEqual([429, false])
  now = 1000
  expect(await statuses(policies)).toBe(200)
})
