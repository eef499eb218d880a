import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import { Attribute, Provider, ProviderConfig, Resource } from "plansafe"
import { Harness } from "plansafe/testing"
import { expect, test } from "vitest"
import { table } from "../../src/provider/Explanation.ts"
import { schemasOf } from "../support/Schemas.ts"
import { on } from "./Fixture.ts"
import { read } from "./sources/Checkout.ts"

const explained = async (name: string, value: unknown) => {
  const fields = { [name]: Attribute.optional(typeof value === "string" ? Schema.String : Schema.Unknown) }
  const token = Attribute.optional(Schema.String, { sensitive: true })
  const provider = Provider.make("acme", { config: ProviderConfig.make({ ...fields, marked: token }) })
  const { explanation } = await read({}, { provider, block: { [name]: value, marked: "hunter-marked" } })
  return `${table(explanation).join("\n")}\n${JSON.stringify(explanation)}`
}

test.each<[string, unknown]>([
  ...[
    "api_key",
    "apikey",
    "key",
    "token",
    "db_pass",
    "client_secret",
    "auth",
    "dsn",
    "connection_string",
    "webhook_url",
    "secret_id"
  ].map((name): [string, unknown] => [name, "hunter2"]),
  ["url", "https://me:hunter2@a.example"],
  ["url", "https://hunter2@a.example"],
  ["url", "https://a.example/?sig=hunter2"],
  ["url", "https://a.example/#hunter2"],
  ["url", "https://a.example/hunter-marked/v1"],
  ["database", "me:hunter2@tcp(db)/a"],
  ["database", "Server=db;Password=hunter2"],
  ["extra", { "X-Api-Key": "hunter2" }],
  ["extra", { a: "Bearer hunter2" }],
  ["flags", ["--token", "hunter2"]],
  ["login", "ghp_hunter2hunter2hunter2"],
  ["identity", "-----BEGIN PRIVATE KEY-----\nhunter2"]
])("explain and the log show only the origin of an unmarked %s = %j", async (name, value) => {
  const shown = await explained(name, value)
  expect(shown).toMatch(new RegExp(`^${name} +\\(sensitive\\) +provider block`, "m"))
  expect(shown).not.toContain("hunter")
})

test.each([
  ["url", "https://a.example:8443/v1"],
  ["token_file_path", "/run/token"],
  ["token_url", "https://a.example/token"],
  ["email", "me@a.example"],
  ["author", "Zoë"]
])("%s = %s is shown", async (name, value) => {
  expect(await explained(name, value)).toContain(value)
})

test.each<[unknown, string]>([
  ["https://me:hunter%402@a.example", "hunter@2"],
  ["https://hunter2hunter2hunter2@a.example", "hunter2hunter2hunter2"],
  ["https://a.example/?region=visible&apiKey=hunter2", "hunter2"],
  ["me:hunter2@tcp(db)/visible", "hunter2"],
  ["Server=visible;Password=hunter2", "hunter2"],
  [{ Authorization: "Bearer hunter2", Accept: "visible" }, "hunter2"]
])("an error that quotes an unmarked %j, or the secret in it, shows all but the secret", async (where, secret) => {
  const config = ProviderConfig.make({ where: Attribute.required(Schema.Unknown) })
  const client = config.client(["where"], ({ where }) => {
    throw new Error(`${JSON.stringify(where)} refused ${secret}, visible at a.example`)
  })
  const handlers = { client, create: () => ({}), read: () => ({}), delete: () => {} }
  const thing = Resource.make("thing", { id: Attribute.computed(Schema.String) }, handlers)
  await using harness = await Harness.open(Provider.make("acme", { config, resources: [thing] }))
  const { diagnostics } = await harness.apply({ provider: { where }, resources: { "acme_thing.a": {} } } as never)
  expect(diagnostics[0]?.detail).toContain("refused (sensitive), visible at a.example")
  expect(JSON.stringify(diagnostics)).not.toContain("hunter")
})

test("a schema that decodes to Redacted is sensitive, and is wrapped once", async () => {
  const secret = Schema.RedactedFromValue(Schema.String)
  const fields = {
    one: Attribute.optional(secret),
    many: Attribute.optional(Schema.Array(secret)),
    inner: Attribute.optional(Attribute.map(Schema.Struct({ a: secret })))
  }
  const config = ProviderConfig.make(fields)
  const thing = Resource.make("thing", fields, {
    create: () => ({}),
    read: () => ({}),
    update: () => ({}),
    delete: () => {}
  })
  const blocks = await schemasOf(Provider.make("acme", { config, resources: [thing] }))
  expect(blocks).toHaveLength(2)
  for (const block of blocks)
    for (const name of Object.keys(fields)) expect(block.attributes.get(name)?.sensitive, name).toBe(true)
  const { values } = await on()(config.configure({ one: Redacted.make("a"), many: [Redacted.make("b")] }))
  const { one, many } = await on()(values("one", "many"))
  expect([one, ...(many ?? [])].map((held) => held && Redacted.value(held))).toEqual(["a", "b"])
})
