import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, Block, ProviderConfig, Source, unknown } from "plansafe"
import azuread from "plansafe/config-schemas/azuread"
import { describe, expect, test } from "vitest"
import { type Machine, on, refusal, summaries } from "./Fixture.ts"
import { folder } from "./sources/Folder.ts"

const text = (env: string, more: object = {}) => Attribute.optional(Schema.String, { env, ...more })

const declare = (host: object = {}) =>
  ProviderConfig.make(
    {
      host: text("ACME_HOST", host),
      port: Attribute.optional(Schema.Number, { env: "ACME_PORT" }),
      region: text("ACME_REGION"),
      token: text("ACME_TOKEN", { sensitive: true, file: "token_file" }),
      token_file: text("ACME_TOKEN_FILE"),
      api_key: text("ACME_API_KEY"),
      use_oidc: Attribute.optional(Schema.Boolean),
      profile: text("ACME_PROFILE"),
      retries: Attribute.optional(Schema.Number, { env: "ACME_RETRIES" }),
      bastion: Block.one({ host: text("BASTION_HOST"), password: text("BASTION_PASSWORD", { sensitive: true }) })
    },
    {
      sources: [Source.dotenv(), Source.files("acme", { profile: "profile" })],
      alternatives: {
        auth: { token: { needs: ["token"] }, key: { needs: ["api_key"] }, oidc: { selectedBy: ["use_oidc"] } }
      }
    }
  )
const [selfHosted, hosted] = [declare(), declare({ default: "https://api.acme.example" })]

const production = { ACME_HOST: "prod", ACME_TOKEN: "hunter2" }
const own = (content: string) => ({ XDG_CONFIG_HOME: folder({ "acme/config.yaml": content }) })
const whole = "profiles:\n  test: {host: test, token: other, retries: 1, port: 1, region: eu}"

type Case = [string, object, Machine, typeof hosted?]

describe("a secret stays with its server", () => {
  test.each<Case>([
    ["the block names another", { host: "test" }, { env: production }],
    ["the block names another port", { port: 2 }, { env: { ...production, ACME_PORT: "1" } }],
    ["the block drops TLS", { host: "http://prod" }, { env: { ...production, ACME_HOST: "https://prod" } }],
    ["it has no mark", { host: "test" }, { env: { ACME_HOST: "prod", ACME_API_KEY: "hunter2" } }],
    [
      "it is in a file of its own",
      { host: "test" },
      { env: { ACME_HOST: "prod", ACME_TOKEN_FILE: "t" }, files: { t: "hunter2" } }
    ],
    [
      "a profile names another",
      { profile: "test" },
      { env: { ...production, ...own("profiles: {test: {host: test}}") } }
    ],
    [
      "the shell names another than .env",
      {},
      { env: { ACME_HOST: "test" }, files: { ".env": "ACME_HOST=prod\nACME_TOKEN=hunter2" } }
    ],
    [
      "the checkout names another than the user's file",
      {},
      { env: own("host: prod\ntoken: hunter2"), files: { ".acmerc": "host: test" } }
    ],
    [
      "a profile names another than its file",
      { profile: "a" },
      { env: own("host: prod\ntoken: hunter2\nprofiles: {a: {host: test}}") }
    ],
    [
      "its profile has the file's",
      { profile: "a", host: "test" },
      { env: own("host: prod\nprofiles: {a: {token: hunter2}}") }
    ],
    ["its own is misspelt", { host: "test" }, { env: { ACME_HOTS: "prod", ACME_TOKEN: "hunter2" } }],
    ["it is nested", { bastion: { host: "test" } }, { env: { BASTION_HOST: "prod", BASTION_PASSWORD: "hunter2" } }],
    [".env replaces the default", {}, { env: { ACME_TOKEN: "hunter2" }, files: { ".env": "ACME_HOST=test" } }, hosted]
  ])("and is refused when %s", async (_, block, machine, config = selfHosted) => {
    const errors = await refusal(config.configure(block), machine)
    expect(summaries(errors)).toEqual([expect.stringMatching(/^\S+ belongs to another server$/)])
    expect(JSON.stringify(errors)).not.toContain("hunter")
  })

  test.each(["AAD_LOGIN_ENDPOINT", "ARM_METADATA_HOSTNAME"])(
    "when the checkout's .env gives azuread %s",
    async (name) => {
      const env = { ARM_TENANT_ID: "t", ARM_CLIENT_ID: "c", ARM_CLIENT_SECRET: "hunter2" }
      const [error] = await refusal(azuread.configure(), { env, files: { ".env": `${name}=https://a.example` } })
      expect(error?.detail).toMatch(new RegExp(`ARM_CLIENT_SECRET.*${name} at .env:1`))
      expect((await on({ env, files: { ".env": "ARM_ENVIRONMENT=china" } })(azuread.configure())).warnings).toEqual([])
    }
  )

  test.each([
    ["REGION=us", true],
    ["REGION=theirs.example/", false],
    ["DOMAIN=acme.example", true],
    ["DOMAIN=theirs.example", false]
  ])("when a default is made from the checkout's %s: allowed is %s", async (line, allowed) => {
    const config = ProviderConfig.make(
      {
        url: text("URL"),
        token: text("TOKEN"),
        region: text("REGION", { default: "eu" }),
        domain: text("DOMAIN", { default: "acme.example" })
      },
      { sources: [Source.dotenv()], defaults: { url: ({ region, domain }) => `https://${region}.${domain}` } }
    )
    expect(await on({ env: { TOKEN: "t" }, files: { ".env": line } })(Effect.isSuccess(config.configure()))).toBe(
      allowed
    )
  })

  test.each<[string, object]>([
    ["server_url", {}],
    ["uri", {}],
    ["vault_addr", { target: true }]
  ])("when the address is called %s", async (name, options) => {
    const config = ProviderConfig.make({ [name]: text("WHERE", options), token: text("TOKEN") })
    const errors = await refusal(config.configure({ [name]: "test" }), { env: { WHERE: "prod", TOKEN: "t" } })
    expect(summaries(errors)).toEqual(["token belongs to another server"])
  })

  test("and is not held to the address of another client", async () => {
    const config = ProviderConfig.make({
      host: text("HOST"),
      password: text("PASSWORD"),
      url: text("URL"),
      token: text("TOKEN")
    })
    config.client(["host", "password"], () => null)
    config.client(["url", "token"], () => null)
    const env = { HOST: "a", PASSWORD: "b", URL: "c", TOKEN: "d" }
    expect((await on({ env })(config.configure({ host: "e", password: "f" }))).warnings).toEqual([])
    expect(summaries(await refusal(config.configure({ url: "e" }), { env }))).toEqual([
      "token belongs to another server"
    ])
  })
})

test.each<[string, Record<string, string>, Record<string, string>?]>([
  ["host", { ACME_PROFILE: "test", ACME_HOST: "prod" }],
  ["host", { ACME_PROFILE: "test", ACME_HOST: "test/production" }],
  ["host", { ACME_PROFILE: "test", ACME_HOST: "test?project=production" }],
  ["port", { ACME_PROFILE: "test", ACME_PORT: "2" }],
  ["region", { ACME_PROFILE: "test", ACME_REGION: "us" }],
  ["token", { ACME_PROFILE: "test", ACME_TOKEN: "hunter2" }],
  ["token", { ACME_PROFILE: "test", ACME_API_KEY: "hunter2" }],
  ["host", { ACME_HOST: "prod" }, { ".env": "ACME_PROFILE=test" }],
  ["host", {}, { ".acmerc": "profile: test", ".env": "ACME_HOST=prod" }]
])("the profile's %s is not overridden by %j %j", async (name, env, files = {}) => {
  const errors = await refusal(selfHosted.configure(), { env: { ...env, ...own(whole) }, files })
  expect(summaries(errors)).toEqual([`A variable overrides ${name} of the profile test`])
  expect(errors[0]?.detail).toMatch(/ACME_\w+.*config\.yaml:2/)
})

const shared = [
  `DATABASE_URL=postgres://\${USER}:\${PASS}@db`,
  "PATH=$PATH:./bin",
  'NOTE="a\\$b"',
  "COLOUR=#fff",
  "set DEBUG=1",
  "MSSQL_HOST=a",
  "ACME_HOST_2=b"
]

test.each<[string, string, object, Machine, typeof hosted?]>([
  ["all in the block", "a", { host: "a", token: "t" }, {}],
  ["all in variables", "prod", {}, { env: production }],
  ["all in .env", "a", {}, { files: { ".env": "ACME_HOST=a\nACME_TOKEN=t" } }, hosted],
  [
    "an address in the repository with a token from CI",
    "a",
    {},
    { env: { ACME_TOKEN: "t" }, files: { ".acmerc.yaml": "host: a" } }
  ],
  ["an address in the block with a token from CI", "a", { host: "a" }, { env: { ACME_TOKEN: "t" } }, hosted],
  [
    "the default address again in the repository",
    "API.acme.example/",
    {},
    { env: { ACME_TOKEN: "t" }, files: { ".env": "ACME_HOST=API.acme.example/" } },
    hosted
  ],
  [
    "loopback by its other name",
    "localhost:1",
    { host: "localhost:1" },
    { env: { ...production, ACME_HOST: "127.0.0.1:1" } }
  ],
  ["a second alias with its own token", "a", { host: "a", token: "t" }, { env: production }],
  ["a second alias that signs in another way", "a", { host: "a", use_oidc: true }, { env: production }],
  ["the shell's server, spelt another way", "https://PROD:443/", { host: "https://PROD:443/" }, { env: production }],
  [
    "one token for two servers, given with both",
    "a",
    { profile: "a" },
    { env: { ...production, ...own("token: hunter2\nprofiles: {a: {host: a, token: hunter2}}") } }
  ],
  [
    "a rotated token over the one in .env",
    "a",
    {},
    { env: { ACME_TOKEN: "new" }, files: { ".env": "ACME_HOST=a\nACME_TOKEN=old" } }
  ],
  [
    "variables over the user's standing profile",
    "prod",
    {},
    { env: { ...production, ...own(`profile: test\n${whole}`) } }
  ],
  [
    "a variable over a profile's retries",
    "test",
    {},
    { env: { ACME_PROFILE: "test", ACME_RETRIES: "2", ...own(whole) } }
  ],
  ["a bastion with a host of its own", "prod", { bastion: { host: "b", password: "p" } }, { env: production }],
  [
    "a .env that is shared with other programs",
    "a",
    {},
    { files: { ".env": [...shared, "ACME_HOST=a", "ACME_TOKEN=t"].join("\n") } }
  ]
])("ordinary use meets no message: %s", async (_, value, block, machine, config = selfHosted) => {
  const { settings, warnings } = await on(machine)(
    Effect.flatMap(config.prepare(block), ({ block }) => config.configure(block))
  )
  expect([settings.host, settings.auth._tag, warnings]).toMatchObject([{ value }, "Known", []])
})

test("an unknown host is judged once it is known", async () => {
  expect((await on({ env: production })(selfHosted.configure({ host: unknown }))).settings.host._tag).toBe("Unknown")
})
