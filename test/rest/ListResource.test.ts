import { setTimeout } from "node:timers/promises"
import * as Schema from "effect/Schema"
import { Attribute, Provider } from "plansafe"
import { Rest } from "plansafe/http"
import { Harness } from "plansafe/testing"
import { expect, test } from "vitest"
import { declare, serve } from "./Server.ts"

const teams = ["a", "b", "c", "d", "e"].map((name) => ({ name, motto: `Go ${name}` }))

/** Two teams a page, which the pages of `summaries` give only by name. */
const open = async (paging: Rest.Paging = { page: { parameter: "page" } }, handlers: object = {}) => {
  const server = await serve(({ url }) => {
    const [, org, name, page = "1"] = /orgs\/(\w+)\/teams(?:\/(\w+)|\?page=(\d+))?/.exec(url) ?? []
    if (name)
      return name === "b" ? [404, { message: "It was deleted." }] : [200, teams.find((one) => one.name === name)]
    const items = teams.slice(2 * Number(page) - 2, 2 * Number(page))
    return [200, org === "summaries" ? items.map(({ name }) => ({ name })) : items, { "x-total-count": "5" }]
  })
  const { config, client } = declare(server.url, { paging })
  const key = Attribute.required(Schema.String, { replace: true })
  const team = Rest.resource(
    "team",
    { org: key, name: key, motto: Attribute.optional(Schema.String) },
    { client, path: "/orgs/{org}/teams/{name}", identity: { attributes: { org: "org", name: "name" } }, ...handlers }
  )
  const harness = await Harness.open(
    Provider.make("lab", { config, resources: [team], listResources: [Rest.list(team)] })
  )
  return Object.assign(harness, { lines: server.lines })
}

test("a list gives every object of the collection that its arguments name", async () => {
  await using harness = await open()
  const { found } = await harness.list("lab_team", { org: "o" })
  expect(found).toMatchObject(teams.map((team) => ({ identity: { org: "o", name: team.name }, attributes: team })))
  expect(harness.lines()).toEqual([1, 2, 3].map((page) => `GET /v1/orgs/o/teams?page=${page}`))
})

test.each([
  [1, 1],
  [2, 1],
  [3, 2]
])("with a limit of %i it fetches %i pages", async (limit, pages) => {
  await using harness = await open()
  expect([(await harness.list("lab_team", { org: "o" }, { limit })).found.length, harness.lines().length]).toEqual([
    limit,
    pages
  ])
})

test("a summary is read in full only if the CLI wants the object, and is passed over if it has gone", async () => {
  await using harness = await open()
  await harness.list("lab_team", { org: "summaries" }, { limit: 2, whole: false })
  expect(harness.lines()).toHaveLength(1)
  const { found } = await harness.list("lab_team", { org: "summaries" }, { limit: 2 })
  expect(found.map(({ attributes }) => attributes?.motto)).toEqual(["Go a", "Go c"])
})

test("a replaced read has the last word on each item", async () => {
  const read = async ({ name, motto }: (typeof teams)[number]) => (name === "a" ? null : { motto: motto.toUpperCase() })
  await using harness = await open(undefined, { read })
  const { found } = await harness.list("lab_team", { org: "o" }, { limit: 1 })
  expect(found).toMatchObject([{ attributes: { org: "o", name: "b", motto: "GO B" } }])
})

test("a list that cannot be whole fails", async () => {
  await using harness = await open({})
  expect(await harness.list("lab_team", { org: "o" })).toMatchObject({
    diagnostics: [{ detail: expect.stringMatching(/^GET \/v1\/orgs.* 2 of 5/) }]
  })
})

test("the items of a page are read at the same time, in order, and no more than are wanted", async () => {
  const events: Array<string> = []
  const read = async ({ name }: (typeof teams)[number]) => {
    events.push(name)
    await setTimeout(name === "a" ? 20 : 0)
    events.push(`${name} done`)
    return {}
  }
  await using harness = await open(undefined, { read })
  const { found } = await harness.list("lab_team", { org: "o" }, { limit: 3 })
  expect(found.map(({ attributes }) => attributes?.name)).toEqual(["a", "b", "c"])
  expect([events.slice(0, 2), events.slice(4)]).toEqual([
    ["a", "b"],
    ["c", "c done"]
  ])
})
