import * as Schema from "effect/Schema"
import { Attribute, Provider } from "plansafe"
import { Rest } from "plansafe/http"
import { type Body, Harness } from "plansafe/testing"
import { expect, test } from "vitest"
import { declare, serve } from "./Server.ts"

const users = [
  { id: 1, mailAddress: "ann@a.test", betaScore: 5 },
  { id: 2, mailAddress: "ann@a.test.other", betaScore: 6 },
  { id: 3, mailAddress: "twin@a.test" },
  { id: 4, mailAddress: "twin@a.test" },
  { id: 5 }
]

/** The service ignores every filter, as one does whose parameter has another name. */
const read = async (address: string, body: Body, provider: Body = { use_beta: false }) => {
  const server = await serve(({ url }) => {
    const id = /users\/(.+)/.exec(url)?.[1]
    return id ? [200, users[Number(id) - 1] ?? users[0]] : [200, { total: 5, users }]
  })
  const { config, client, beta } = declare(server.url)
  const key = Attribute.optionalComputed(Schema.String)
  const beta_score = Attribute.computed(Schema.Int, { gate: beta })
  const item = Attribute.object({ mail_address: Attribute.computed(Schema.String) })
  const dataSources = [
    Rest.dataSource("user", { id: key, mail_address: key, beta_score }, { client, path: "/users/{id}", case: "camel" }),
    Rest.dataSource(
      "found",
      { id: key, mail_address: key, search: Attribute.optional(Schema.String) },
      { client, path: "/users/{id}", case: "camel", requests: { read: { query: { q: "{search}" } } } }
    ),
    Rest.dataSource(
      "users",
      { is_admin: Attribute.optional(Schema.Boolean), all: Attribute.computed(Attribute.list(item)) },
      { client, path: "/users", case: "camel", into: "all" }
    )
  ]
  await using harness = await Harness.open(Provider.make("lab", { config, dataSources }))
  const { diagnostics } = await harness.apply({ provider, resources: { [address]: body } })
  return { diagnostics, found: harness.state()[address]?.attributes, lines: server.lines() }
}

test("an id is read by its path, and beta only with the gate open", async () => {
  expect(await read("data.lab_user.it", { id: "1" })).toMatchObject({
    found: { mail_address: "ann@a.test", beta_score: null },
    lines: ["GET /v1/users/1"]
  })
  expect(await read("data.lab_user.it", { id: "1" }, { use_beta: true })).toMatchObject({
    found: { beta_score: 5 },
    lines: ["GET /v1/users/1", "GET /beta/users/1"]
  })
})

test("a reply about another user is an error, unless it was asked for by an alias", async () => {
  expect((await read("data.lab_user.it", { id: "9" })).diagnostics[0]?.detail).toContain("it has another id")
  for (const id of ["me", "ann@a.test"])
    expect((await read("data.lab_user.it", { id })).found).toMatchObject({ mail_address: "ann@a.test" })
})

test("a search takes only the item that has the value", async () => {
  expect(await read("data.lab_user.it", { mail_address: "ann@a.test" })).toMatchObject({
    found: { id: "1" },
    lines: ["GET /v1/users?mailAddress=ann%40a.test"]
  })
})

test.each([
  ["twin@a.test", "2 users match. Set id instead."],
  ["nobody@a.test&admin=1", "The service has nothing that matches these arguments."]
])("a search for %s is an error", async (mail_address, detail) => {
  const { diagnostics, lines } = await read("data.lab_user.it", { mail_address })
  expect(diagnostics).toMatchObject([{ severity: "error", detail }])
  expect(lines).toEqual([`GET /v1/users?mailAddress=${encodeURIComponent(mail_address)}`])
})

test("an argument that the query declares need be no property", async () => {
  expect(await read("data.lab_found.it", { mail_address: "ann@a.test", search: "a" })).toMatchObject({
    found: { id: "1" },
    lines: ["GET /v1/users?mailAddress=ann%40a.test&q=a"]
  })
})

test("into takes every item", async () => {
  expect(await read("data.lab_users.it", { is_admin: false })).toMatchObject({
    found: { all: users.map(({ mailAddress }) => ({ mail_address: mailAddress ?? null })) },
    lines: ["GET /v1/users?isAdmin=false"]
  })
})
