import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import { Attribute, Provider, ProviderConfig, Source, unknown } from "plansafe"
import { Harness } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import { launch } from "../../src/provider/Launch.ts"
import * as Memory from "../support/Memory.ts"
import { type Machine, on, refusal, summaries } from "./Fixture.ts"

const text = (env: string) => Attribute.optional(Schema.String, { env })
const config = ProviderConfig.make(
  {
    host: Attribute.optional(Schema.String, { env: "HOST", default: "localhost" }),
    account: text("ACCOUNT"),
    profile: Attribute.optional(Schema.String, { default: "default" }),
    config_path: text("CONFIG_PATH"),
    skip_verify: Attribute.optional(Schema.Boolean, { env: "SKIP_VERIFY" }),
    token: Attribute.optional(Schema.String, { env: "TOKEN", file: "token_file" }),
    token_file: text("TOKEN_FILE"),
    password: Attribute.optional(Schema.String, { env: "PASSWORD", sensitive: true, file: "password_file" }),
    password_file: text("PASSWORD_FILE"),
    credentials: Attribute.optional(Schema.String, { env: "KEY", file: "key_file" }),
    key_file: text("KEY_FILE"),
    use_oidc: Attribute.optional(Schema.Boolean),
    client_id: text("CLIENT_ID"),
    client_secret: text("CLIENT_SECRET")
  },
  {
    sources: [Source.dotenv(), Source.files("acme", { path: "config_path", profile: "profile" })],
    alternatives: {
      auth: {
        token: { needs: ["token"] },
        key: { needs: ["credentials"] },
        oidc: { selectedBy: ["use_oidc"], takes: ["client_id"] },
        secret: { selectedBy: ["client_secret"], needs: ["client_id", "client_secret"] },
        ambient: {}
      }
    }
  }
)
type Block = Parameters<typeof config.configure>[0]
const settings = async (block: Block, machine?: Machine) => (await on(machine)(config.configure(block))).settings
const auth = async (block: Block, machine?: Machine) => {
  const found = (await settings(block, machine)).auth
  return found._tag === "Known" ? found.value : found
}
const yaml = (content: string) => ({ files: { ".acmerc.yaml": content } })

test("an unknown profile makes the host unknown, though the default profile has one", async () => {
  const machine = yaml("profiles:\n  default:\n    host: a.example\n")
  expect((await settings({}, machine)).host).toMatchObject({ value: "a.example" })
  expect((await settings({ profile: unknown }, machine)).host).toEqual({
    _tag: "Unknown",
    waitsFor: ["host", "profile"]
  })
})

describe("sources are merged by presence", () => {
  test.each([{ "key.json": "{}" }, {}])(
    "a token in the block beats a key file in the environment: %j",
    async (files) => {
      expect(await auth({ token: "t" }, { env: { KEY_FILE: "key.json" }, files })).toEqual({
        _tag: "token",
        token: "t"
      })
    }
  )

  test("OIDC in the block beats a secret in the environment, which may still complete it", async () => {
    const env = { CLIENT_ID: "id", CLIENT_SECRET: "s" }
    expect(await auth({ use_oidc: true }, { env })).toEqual({ _tag: "oidc", client_id: "id" })
  })

  test("a second block with a host and a token uses its token only", async () => {
    const machine = { env: { CLIENT_ID: "id", CLIENT_SECRET: "s" } }
    expect(await auth({}, machine)).toEqual({ _tag: "secret", client_id: "id", client_secret: "s" })
    expect(await auth({ host: "b.example", token: "t" }, machine)).toEqual({ _tag: "token", token: "t" })
  })

  test("false in the block beats true in the file", async () => {
    expect((await settings({ skip_verify: false }, yaml("skip_verify: true"))).skip_verify).toMatchObject({
      value: false,
      origin: { source: "block" },
      overrides: [{ label: ".acmerc.yaml:1" }]
    })
  })

  test("empty credentials are an error on that attribute, not a way to the ambient login", async () => {
    expect(await auth({})).toEqual({ _tag: "ambient" })
    expect(await refusal(config.configure({ credentials: "" }))).toMatchObject([
      { summary: "credentials is empty", path: ["credentials"] }
    ])
  })

  test("a config_path that names no file is an error, and the usual file is not used", async () => {
    expect(await refusal(config.configure({ config_path: "gone.yaml" }), yaml("host: a"))).toMatchObject([
      { summary: "Cannot read config_path", detail: expect.stringContaining("gone.yaml") }
    ])
  })

  test("a default never beats an explicit alternative, before or after Prepare", async () => {
    const kube = ProviderConfig.make(
      {
        config_path: Attribute.optional(Schema.String, { default: "~/.kube/config" }),
        config_paths: Attribute.optional(Schema.Array(Schema.String))
      },
      { alternatives: { file: { one: { needs: ["config_path"] }, many: { needs: ["config_paths"] } } } }
    )
    const block = { config_paths: ["a"] }
    for (const given of [block, { ...(await on()(kube.prepare(block))).block }]) {
      expect((await on()(kube.configure(given))).settings.file).toMatchObject({ value: { _tag: "many", ...block } })
    }
  })
})

describe("nothing is required too early", () => {
  const regional = ProviderConfig.make({ region: Attribute.required(Schema.String, { env: "REGION" }) })
  const provider = Provider.make("acme", { config: regional, resources: [Memory.resource("thing", {}).resource] })
  const resources = { "acme_thing.a": {} }

  test("a required setting that a variable gives is optional on the wire, so the CLI does not prompt", async () => {
    const { attributes } = (await on()(launch(provider))).provider.block
    expect(attributes.get("region")).toMatchObject({ optional: true })
    await using harness = await Harness.open(provider, { env: { REGION: "eu" } })
    expect((await harness.apply({ resources })).diagnostics).toEqual([])
  })

  test("Prepare passes on a machine with no credentials, even if a file of them is named", async () => {
    expect((await on()(regional.prepare())).warnings).toEqual([])
    expect((await on()(config.prepare({ token_file: "gone" }))).warnings).toEqual([])
    expect(summaries(await refusal(config.configure({ token_file: "gone" })))).toEqual(["Invalid token"])
  })

  test("a plan with no instances needs no credentials, and the first instance does", async () => {
    await using harness = await Harness.open(provider)
    expect((await harness.plan({ provider: {}, resources: {} })).diagnostics).toEqual([])
    expect((await harness.plan({ resources })).diagnostics).toMatchObject([
      { summary: "Missing region", detail: expect.stringMatching(/the provider block and .* REGION/) }
    ])
  })
})

describe("the declared type parses the text", () => {
  test("False is false, and maybe is an error that names the variable", async () => {
    expect((await settings({}, { env: { SKIP_VERIFY: "False" } })).skip_verify).toMatchObject({ value: false })
    expect(
      await refusal(config.prepare(), { env: { SKIP_VERIFY: "maybe" }, ...yaml("skip_verify: no") })
    ).toMatchObject([{ summary: "Invalid skip_verify", detail: expect.stringContaining("SKIP_VERIFY") }])
  })

  test.each([
    ["abc\n", "abc"],
    ["abc\r\n", "abc"],
    [" pass word \n", " pass word "],
    ["-----BEGIN X-----\nabc\n-----END X-----\n", "-----BEGIN X-----\nabc\n-----END X-----\n"]
  ])("a file that holds %j gives %j", async (content, expected) => {
    const { password } = await settings({ password_file: "p" }, { files: { p: content } })
    expect(password._tag === "Known" && Redacted.value(password.value)).toBe(expected)
  })

  test("a password in a variable keeps its spaces", async () => {
    const { password } = await settings({}, { env: { PASSWORD: " p " } })
    expect(password._tag === "Known" && Redacted.value(password.value)).toBe(" p ")
  })

  test("unquoted digits in YAML stay whole in a string", async () => {
    expect((await settings({}, yaml("account: 012345678901"))).account).toMatchObject({ value: "012345678901" })
  })

  test.each<Machine>([{ env: { KEY: "", TOKEN: "t" } }, { files: { ".env": "KEY=\nTOKEN=t\n" } }])(
    "a blank variable beside a complete method is unset: %j",
    async (machine) => expect(await auth({}, machine)).toEqual({ _tag: "token", token: "t" })
  )

  test("a misspelt key is reported with the nearest name", async () => {
    expect(await refusal(config.configure(), yaml("acount: a"))).toMatchObject([
      { severity: "error", detail: expect.stringMatching(/acount.*write account/) }
    ])
  })
})
