/** Ways to sign in. The azuread example's tests cover client credentials with a secret, and when a token is renewed. */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import * as TestClock from "effect/testing/TestClock"
import { Attribute, DataSource, Provider, ProviderConfig, Source } from "plansafe"
import { Credential, Rest } from "plansafe/http"
import { Harness } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import { scratch } from "../support/Build.ts"
import { type Answer, connect, failure, run, serve } from "./Server.ts"

const thing = ["things", "a"]
const secret = Redacted.make("p@ss word")
const basic = (pair: string) => `Basic ${Buffer.from(pair).toString("base64")}`

/** A sign-in service that numbers its tokens, beside a service that takes any. */
const start = async () => {
  let serial = 0
  const login = await serve(() => [200, { access_token: `token-${++serial}`, token_type: "bearer", expires_in: 3600 }])
  const service = await serve(() => [200, {}])
  return { login, service, sent: () => service.requests.map(({ headers }) => headers.authorization) }
}

test("a fixed credential is sent as it is, and its 401 is final", async () => {
  for (const [credential, header] of [
    [Redacted.make("abc"), "Bearer abc"],
    ["abc" as never, "Bearer abc"],
    [Credential.basic("ann", secret), basic("ann:p@ss word")]
  ] as const) {
    const server = await serve(({ headers }) => [401, { message: `Refused ${headers.authorization}` }])
    const { message } = await failure((await connect(server.url, { credential })).stable.delete(thing))
    expect(server.requests.map(({ headers }) => headers.authorization)).toEqual([header])
    expect(message).toMatch(/Refused \w+ \(sensitive\)\n\nCheck the provider's credential/)
  }
})

test("a client secret may go in the Authorization header", async () => {
  const { login, service, sent } = await start()
  const credential = Credential.clientCredentials({
    url: login.url,
    clientId: "a:b",
    clientSecret: secret,
    basic: true
  })
  await run((await connect(service.url, { credential })).stable.delete(thing))
  expect(login.requests).toMatchObject([
    { text: "grant_type=client_credentials", headers: { authorization: basic("a%3Ab:p%40ss%20word") } }
  ])
  expect(sent()).toEqual(["Bearer token-1"])
})

test("each exchange gets a fresh subject token, and the service sees only the result", async () => {
  const { login, service, sent } = await start()
  const job = await serve(() => [200, { value: `job-${job.requests.length}` }])
  const subjectToken = Credential.githubActions({
    url: `${job.url}/?v=2`,
    token: Redacted.make("runner"),
    audience: "a b"
  })
  const credential = Credential.tokenExchange({
    url: login.url,
    subjectToken,
    scope: "all",
    parameters: { audience: "x" }
  })
  const { stable } = await connect(service.url, { credential })
  const at = (minutes: number) => Effect.andThen(TestClock.setTime(minutes * 60_000), stable.delete(thing))
  await run(Effect.provide(Effect.forEach([0, 1, 59], at), TestClock.layer()))
  expect(job.requests).toMatchObject(
    Array(2).fill({ url: "/?v=2&audience=a+b", headers: { authorization: "Bearer runner" } })
  )
  expect(login.requests.map(({ body }) => body)).toEqual(
    ["job-1", "job-2"].map((subject_token) => ({
      grant_type: "urn:ietf:params:oauth:grant-type:token-exchange",
      subject_token,
      subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
      scope: "all",
      audience: "x"
    }))
  )
  expect(sent()).toEqual(["Bearer token-1", "Bearer token-1", "Bearer token-2"])
})

test("a 404 from the sign-in service does not pass for an object that is gone", async () => {
  const [login, service] = [await serve(() => [404, { error: "not_found" }]), await serve()]
  const credential = Credential.clientCredentials({ url: login.url, clientId: "a", clientSecret: secret })
  const { stable } = await connect(service.url, { credential })
  expect((await failure(stable.get(thing, Schema.Unknown))).message).toContain("Could not sign in")
  expect(service.requests).toEqual([])
})

test.each<[Answer, string]>([
  [[401, { error: "invalid_client" }], "HTTP 401: invalid_client\n\nCheck the secret."],
  [[200, { access_token: "abc", token_type: "DPoP" }], "token_type is not Bearer"]
])("a sign-in that is answered with %j sends nothing to the service", async (answer, words) => {
  const [login, service] = [await serve(() => answer), await serve()]
  const grant = { url: login.url, clientId: "a", clientSecret: secret, advice: "Check the secret." }
  const { stable } = await connect(service.url, { credential: Credential.clientCredentials(grant) })
  expect((await failure(stable.delete(thing))).message).toContain(words)
  expect(service.requests).toEqual([])
})

test("a fetched token stays out of an error that a handler words itself", async () => {
  const { login, service, sent } = await start()
  const config = ProviderConfig.make({})
  const credential = Credential.clientCredentials({ url: login.url, clientId: "a", clientSecret: secret })
  const client = config.client([], () => Rest.client({ versions: { stable: service.url }, credential }))
  const source = DataSource.make(
    "thing",
    {},
    { client, read: (_, { client }) => Effect.andThen(client.stable.delete(thing), () => Effect.fail(`Saw ${sent()}`)) }
  )
  await using harness = await Harness.open(Provider.make("lab", { config, dataSources: [source] }))
  const { diagnostics } = await harness.plan({ resources: { "data.lab_thing.it": {} } })
  expect(diagnostics).toMatchObject([{ detail: "Saw Bearer (sensitive)" }])
})

describe("a command", () => {
  const node = (code: string, ...args: ReadonlyArray<string>) =>
    Credential.command([process.execPath as "node", "-e", code, ...args], { advice: "Log in first." })
  const jwt = `h.${Buffer.from('{"exp":3600}').toString("base64url")}.s`

  test.each([
    ["\uFEFFplain-token\r\n", "plain-token", 1],
    [jwt, jwt, 2],
    ['{"access_token":"oauth","expires_in":"3600"}', "oauth", 2],
    ['{"accessToken":"azure","expires_on":3600}', "azure", 2],
    ['{"status":{"token":"kube","expirationTimestamp":"1970-01-01T01:00:00Z"}}', "kube", 2]
  ])("that prints %j gives %s, and is run %i times in an hour", async (output, token, times) => {
    const { service, sent } = await start()
    const log = join(scratch(), "runs")
    const credential = node(
      "fs.appendFileSync(process.argv[1], '.'); process.stdout.write(process.argv[2])",
      log,
      output
    )
    const { stable } = await connect(service.url, { credential })
    const at = (minutes: number) => Effect.andThen(TestClock.setTime(minutes * 60_000), stable.delete(thing))
    await run(Effect.provide(Effect.forEach([0, 50, 59], at), TestClock.layer()))
    expect([sent(), readFileSync(log, "utf8").length]).toEqual([Array(3).fill(`Bearer ${token}`), times])
  })

  test.each([
    [
      node("console.log('half-token'); console.error('Expired'); process.exit(3)"),
      "failed (exit code 3): Expired\n\nLog in"
    ],
    [node("console.log('Your token is half-token')"), "printed no token."],
    [Credential.command(["no-such-program-for-plansafe"]), "was not found on the PATH"],
    [Credential.command(["cat /no/such/token"]), "The program and each argument must be elements of their own"]
  ])("that gives no token says why, and shows none of its output: %#", async (credential, words) => {
    const { service } = await start()
    const { message } = await failure((await connect(service.url, { credential })).stable.delete(thing))
    expect([message.includes(words), message.includes("half-token"), service.requests], message).toEqual([
      true,
      false,
      []
    ])
  })

  const line = [process.execPath, "-p", "'from-command'"]
  const yaml = `command: ${JSON.stringify(line)}`

  test.each<[string, object, boolean]>([
    ["the provider block", { provider: { command: line } }, true],
    ["a variable", { env: { LAB_COMMAND: line.join() } }, true],
    ["the user's file", { files: { "home/.config/lab/config.yaml": yaml } }, true],
    [".env", { files: { ".env": `LAB_COMMAND="${line.join()}"` } }, false],
    ["the checkout's file", { files: { ".labrc.yaml": yaml } }, false]
  ])("from %s is run: $2", async (_, given, runs) => {
    const { service, sent } = await start()
    const config = ProviderConfig.make(
      { command: Attribute.optional(Attribute.list(Schema.String), { env: "LAB_COMMAND" }) },
      { sources: [Source.dotenv(), Source.files("lab")] }
    )
    const credential = Credential.command(config.setting("command"))
    const client = config.client(["command"], () => Rest.client({ versions: { stable: service.url }, credential }))
    const dataSources = [Rest.dataSource("me", {}, { client, path: "/me" })]
    await using harness = await Harness.open(Provider.make("lab", { config, dataSources }), given)
    const { diagnostics } = await harness.plan({ ...given, resources: { "data.lab_me.it": {} } })
    expect(diagnostics).toMatchObject(
      runs ? [] : [{ detail: expect.stringMatching(/no file in the checkout may choose/) }]
    )
    expect(sent()).toEqual(runs ? ["Bearer from-command"] : [])
  })
})
