/** What the client takes from the provider that it runs in: its gates, its operator's consent and the kind of call. */
import { setTimeout } from "node:timers/promises"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Action, Attribute, DataSource, EphemeralResource, Network, Provider, ProviderConfig } from "plansafe"
import { Rest, type RestClient } from "plansafe/http"
import { type Body, Harness, later } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import { declare, serve } from "./Server.ts"

const thing = ["things", "a"]
const any = Schema.Unknown
const resources = { "data.lab_it.it": {} }

describe("a gate that is not open", () => {
  type Versions = (url: string) => Rest.Service<"beta">["versions"]
  type Ask = (client: RestClient<"stable" | "beta">) => Effect.Effect<unknown, unknown>

  const plan = async (versions: Versions, ask: Ask, provider: Body = { use_beta: false }) => {
    const server = await serve(() => [200, {}])
    const { config, client } = declare(server.url, { versions: versions(server.url) })
    const source = DataSource.make("it", {}, { client, read: (_, { client }) => Effect.as(ask(client), {}) })
    await using harness = await Harness.open(Provider.make("lab", { config, dataSources: [source] }))
    const { diagnostics } = await harness.plan({ provider, resources })
    return [diagnostics.map(({ summary }) => summary), server.requests.length]
  }

  const viaBeta: Ask = ({ beta }) => beta.delete(thing)
  const viaStable =
    (path: Array<string>, query: Rest.Query = {}): Ask =>
    ({ stable }) =>
      stable.get(path, any, query)
  const headers = { "X-Preview": "on" }

  test.each<[string, Versions, Ask]>([
    ["its own base", (url) => ({ stable: `${url}/v1`, beta: `${url}/beta` }), viaBeta],
    ["the same base", (url) => ({ stable: url, beta: url }), viaBeta],
    ["a base above the stable one", (url) => ({ stable: `${url}/v1`, beta: url }), viaBeta],
    ["a base below the stable one", (url) => ({ stable: url, beta: `${url}/beta` }), viaStable(["beta", ...thing])],
    [
      "a parameter",
      (url) => ({ stable: `${url}?v=1`, beta: `${url}?v=2` }),
      viaStable(thing, { parameters: { v: "2" } })
    ],
    ["a header", (url) => ({ stable: url, beta: { url, headers } }), viaStable(thing, { headers })]
  ])("lets no handler reach a version with %s, and leaves the stable one working", async (_, versions, ask) => {
    expect(await plan(versions, ask)).toEqual([["A request needs beta features"], 0])
    expect(await plan(versions, viaStable(thing))).toEqual([[], 1])
    expect(await plan(versions, ask, { use_beta: true })).toEqual([[], 1])
  })

  test("is as good as closed while it is undecided", async () => {
    const outcome = await plan((url) => ({ stable: url, beta: url }), viaBeta, { use_beta: later(true) })
    expect(outcome).toEqual([["Cannot tell yet whether beta features are on"], 0])
  })

  test.each<[(request: Request) => boolean, string]>([
    [({ headers }) => headers.has("x-preview"), "use_beta is not set"],
    [({ url }) => JSON.parse(url), "the requests test of the gate beta threw"]
  ])("stops Network.fetch by its requests test: %#", async (requests, words) => {
    const server = await serve()
    const config = ProviderConfig.make({ use_beta: Attribute.optional(Schema.Boolean) })
    config.gate("beta", { enable: "use_beta", default: "closed", requests })
    const client = config.client([], () => Network.fetch)
    const source = DataSource.make(
      "it",
      {},
      { client, read: (_, { client }) => client(server.url, { headers }).then(() => ({})) }
    )
    await using harness = await Harness.open(Provider.make("lab", { config, dataSources: [source] }))
    const { diagnostics } = await harness.plan({ resources })
    expect([diagnostics, server.requests]).toMatchObject([[{ detail: expect.stringContaining(words) }], []])
  })
})

describe("plain HTTP to another machine", () => {
  /** The block's own proxy is a server on loopback, so the name is never looked up. */
  const plan = async (env: Record<string, string>, proxy?: string) => {
    const server = await serve(() => [200, {}])
    const config = ProviderConfig.make({
      endpoint: Attribute.required(Network.endpoint),
      proxy: Attribute.optional(Schema.String)
    })
    const client = config.client(["endpoint", "proxy"], ({ endpoint, proxy }) =>
      Rest.client({ versions: { stable: endpoint }, fetch: Network.proxied(Network.fetch, proxy, "proxy") })
    )
    const source = Rest.dataSource("it", {}, { client, path: "/me" })
    await using harness = await Harness.open(Provider.make("lab", { config, dataSources: [source] }))
    const provider = { endpoint: "http://gitea.test:3000", proxy: proxy ?? server.url }
    const { diagnostics } = await harness.plan({ env, provider, resources })
    return [diagnostics.map(({ detail }) => detail).join(), server.lines()]
  }

  test.each(["gitea.test:3000", "other, GITEA.test", ".test"])(
    "is sent, through the block's proxy, if the operator lists %s",
    async (hosts) => {
      const env = { PLANSAFE_ALLOW_HTTP: hosts, NO_PROXY: "*", HTTP_PROXY: "ftp://unused" }
      expect(await plan(env)).toEqual(["", ["GET http://gitea.test:3000/me"]])
    }
  )

  test.each(["", "*", "true", "gitea.test:80", "other.test"])("is refused if the operator lists %j", async (hosts) => {
    expect(await plan({ PLANSAFE_ALLOW_HTTP: hosts })).toEqual([expect.stringContaining("PLANSAFE_ALLOW_HTTP"), []])
  })

  test("names the block's proxy if that is malformed", async () => {
    const [detail] = await plan({ PLANSAFE_ALLOW_HTTP: "gitea.test" }, "ftp://me:secret@a.test")
    expect(detail).toMatch(/^proxy is not the URL of an HTTP proxy/)
  })
})

describe("other kinds", () => {
  const open = async (status: number) => {
    const server = await serve(() => setTimeout(30, [status, {}] as const))
    const { config, client } = declare(server.url, { timeout: 1 })
    const actions = [
      Action.make("it", {}, { client, invoke: (_, { client }) => Effect.asVoid(client.stable.post(thing, {}, any)) })
    ]
    const ephemeralResources = [
      EphemeralResource.make(
        "it",
        {},
        { client, open: (_, { client }) => Effect.as(client.stable.post(thing, {}, any), {}) }
      )
    ]
    return Harness.open(Provider.make("lab", { config, actions, ephemeralResources }))
  }

  test("an action outlasts the client's time-out", async () => {
    await using harness = await open(200)
    expect(await harness.invoke("lab_it", {})).toMatchObject({ diagnostics: [] })
  })

  test("an action's or a lease's error advises no import", async () => {
    await using harness = await open(502)
    for (const { diagnostics } of [
      await harness.invoke("lab_it", {}),
      await harness.plan({ resources: { "ephemeral.lab_it.it": {} } })
    ])
      expect(diagnostics).toMatchObject([{ detail: expect.stringMatching(/may have carried it out\.$/) }])
  })
})
