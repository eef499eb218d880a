import { inspect } from "node:util"
import * as Effect from "effect/Effect"
import { Host } from "plansafe"
import { Harness } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import type { ResourceCalls } from "../../../src/kinds/resource/ResourceCalls.ts"
import * as Scrubber from "../../../src/model/diagnostic/Scrubber.ts"
import * as Secrets from "../../../src/model/schema/Secrets.ts"
import { launch } from "../../../src/provider/Launch.ts"
import * as Config from "../../../src/testing/Config.ts"
import provider from "./Leaky.ts"

const awkward = [
  "plain-S3CRET",
  "-----BEGIN KEY-----\r\nS3CRET+line/one=\nS3CRET\n-----END KEY-----\n",
  'it\'s "S3CRET" `\\ <&> é\u001b',
  "  S3CRET \t"
]

describe.each(awkward)("the secret %j", (secret) => {
  const login = (slip: string, password = `password ${secret}`) => ({
    resources: { "leaky_login.x": { slip, password, once: `once ${secret}` } }
  })

  test.each<[string, Config.Config, string]>([
    ["thrown by a handler", login("throw"), "slip"],
    ["echoed by the service", login("echo"), "slip: 400"],
    ["in a handler's own failure", login("at password"), "slip"],
    ["in the plan hook's own failure", login("hook"), "slip in the hook"],
    ["thrown by the client's builder", { ...login("throw"), provider: { broken: true } }, "slip in the builder"],
    ["failing an attribute's check", login("throw", `bad${secret}`), "Invalid password"],
    ["failing an attribute's rule", login("throw", `rule${secret}`), "password"],
    ["failing a setting's check", { provider: { token: `bad${secret}` } }, "Invalid token"],
    ["failing a setting's rule", { env: { LEAKY_TOKEN: `rule${secret}` } }, "LEAKY_TOKEN"],
    ["of the wrong type", { env: { LEAKY_PIN: `pin ${secret}` } }, "Invalid pin"]
  ])("is in no diagnostic when %s", async (_, config, expected) => {
    await using harness = await Harness.open(provider, { env: { LEAKY_TOKEN: `token ${secret}` } })
    const { ok, diagnostics } = await harness.apply(config)
    expect(ok).toBe(false)
    expect(JSON.stringify(diagnostics)).toContain(expected)
    expect(JSON.stringify(diagnostics)).not.toContain("S3CRET")
    // A resource's sensitive attributes belong in its state. Settings and write-only values do not.
    expect(
      JSON.stringify(harness.state(), (key, value) => (["password", "issued"].includes(key) ? 0 : value))
    ).not.toContain("S3CRET")
  })

  test.each<[string, (text: string) => string]>([
    ["JSON", JSON.stringify],
    ["JSON in JSON", (text) => JSON.stringify(JSON.stringify(text))],
    ["Go's JSON", (text) => JSON.stringify(text).replace("<&>", "\\u003c\\u0026\\u003e")],
    ["console.log", (text) => inspect({ text })],
    ["a URL", encodeURIComponent],
    ["a form", (text) => new URLSearchParams({ text }).toString()]
  ])("is found in %s", (_, escaped) => {
    expect(Scrubber.scrubber([secret])(escaped(secret))).not.toContain("S3CRET")
  })
})

test.each(["u", "us", "use"])("a password is found in the Basic header of %s", (user) => {
  const header = Buffer.from(`${user}:correct horse battery`).toString("base64")
  expect(Scrubber.scrubber(["correct horse battery"])(header)).toMatch(/^.{0,8}\(sensitive\).{0,4}$/)
})

test("overlapping secrets go whole, a number counts, and other text is untouched", () => {
  const scrub = Scrubber.scrubber(["abcdef", "defghi", "pw", ...Secrets.textsIn(123456)])
  expect(scrub("abcdefghi pw upward \0 123456")).toBe("(sensitive) (sensitive) upward \0 (sensitive)")
})

const configured = async (block: Config.Body = {}) => {
  const session = Effect.runSync(
    Effect.provideService(launch(provider), Host.Environment, { LEAKY_TOKEN: "token-S3CRET" })
  )
  const config = Config.toValue(provider.declaration.root.shape, block, "the provider block")
  const { diagnostics } = await Effect.runPromise(session.configure({ config }))
  return { session, diagnostics, login: session.resources.get("leaky_login") as ResourceCalls }
}

const bodyOf = (body: Config.Body) =>
  Config.toValue(
    Config.rootOf(provider, "leaky_login.x").shape,
    { slip: "", password: "password-S3CRET", ...body },
    "x"
  )

test("a warning about a literal private key points at no line, since the CLI would print it", async () => {
  const { diagnostics, login } = await configured({ private_key: "key-S3CRET" })
  const validated = await Effect.runPromise(
    login.validate({ config: bodyOf({ old_key: "S3CRET" }), writeOnlyAllowed: true })
  )
  expect([...diagnostics, ...validated.diagnostics].map(({ summary, path }) => [summary, path])).toEqual([
    ["private_key is deprecated", undefined],
    ["old_key is deprecated", undefined]
  ])
})

test.each([
  ["password", undefined],
  ["part.0.key", undefined],
  ["part.0", undefined],
  ["part.0.name", ["part", 0, "name"]],
  ["slip", ["slip"]]
])("a handler's failure at %s points at %j", async (at, path) => {
  const { login } = await configured()
  const request = { prior: null, config: bodyOf({ slip: `at ${at}` }), private: new Uint8Array() }
  const { planned } = await Effect.runPromise(login.plan({ ...request, deferralAllowed: false }))
  const { diagnostics } = await Effect.runPromise(login.apply({ ...request, planned }))
  expect(diagnostics.map((one) => one.path)).toEqual([path])
})

test("a failed upgrade repeats no stored secret, even under a name that the schema has lost", async () => {
  const { login } = await configured()
  const json = JSON.stringify({ slip: "visible", password: "one-S3CRET", renamed: "two-S3CRET" })
  const [error] = (await Effect.runPromise(login.upgrade({ version: 0, json }))).diagnostics
  expect(error?.detail).toContain('{"slip":"visible","password":"(sensitive)","renamed":"(sensitive)"}')
})

test("the log is cleared of overridden settings and of the secrets of resources", async () => {
  const { session, login } = await configured({ token: "block-S3CRET" })
  await Effect.runPromise(login.read({ state: bodyOf({ id: "1" }), private: new Uint8Array(), deferralAllowed: false }))
  expect(session.scrub("block-S3CRET token-S3CRET password-S3CRET")).toBe("(sensitive) (sensitive) (sensitive)")
})
