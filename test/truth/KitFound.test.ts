/** Faults of the REST kit that the generated cases found, each at its smallest. */
import { json } from "node:stream/consumers"
import * as Schema from "effect/Schema"
import { Attribute, Block, Provider, ProviderConfig } from "plansafe"
import { Rest } from "plansafe/http"
import { Scenario } from "plansafe/testing"
import { expect, test } from "vitest"
import * as Loopback from "../support/graph/Loopback.ts"

const chosen = { id: "1", etag: "v1", pool: "east", rule: [{ id: "r1", name: "a" }] }

const computed = Attribute.computed(Schema.String)
const rule = Block.list({ id: computed, name: Attribute.required(Schema.String) })

const declare = (url: string) => {
  const config = ProviderConfig.make({ use_beta: Attribute.optional(Schema.Boolean) })
  const beta = config.gate("beta", { enable: "use_beta", default: "open" })
  const client = config.client([], () => Rest.client({ versions: { stable: `${url}/v1`, beta: `${url}/beta` } }))
  return { config, beta, client }
}

test.each([
  ["PUT", { rule: { names: { id: { echo: true } } } }, { pool: "east", rule: chosen.rule, boost: true }],
  ["PATCH", { etag: { echo: true } }, { etag: "v1", boost: true }]
] as const)(
  "a gate's %s sends back what the service chose and left out of its reply",
  async (updateWith, names, sent) => {
    const written: Array<unknown> = []
    await using server = await Loopback.serve(async (request, reply) => {
      if (request.method === "DELETE") reply.statusCode = 204
      if (request.method === updateWith) written.push(await json(request))
      reply.end(JSON.stringify(request.method === "GET" ? { ...chosen, boost: true } : { id: "1" }))
    })
    const { config, beta, client } = declare(server.url)
    const fields = {
      id: computed,
      etag: computed,
      pool: Attribute.optionalComputed(Schema.String),
      rule,
      boost: Attribute.optional(Schema.Boolean, { gate: beta })
    }
    const thing = Rest.resource("thing", fields, { client, path: "/things/{id}", updateWith, names })
    await Scenario.run(Provider.make("demo", { config, resources: [thing] }), [
      { resources: { "demo_thing.a": { rule: [{ name: "a" }], boost: true } } }
    ])
    expect(written).toEqual([sent])
  }
)

test("a gate's PATCH of a collection sends back the ids of inner elements that hold nothing gated", async () => {
  const written: Array<unknown> = []
  await using server = await Loopback.serve(async (request, reply) => {
    if (request.method === "DELETE") reply.statusCode = 204
    if (request.method === "PATCH") written.push(await json(request))
    reply.end(
      JSON.stringify({ id: "1", ...(request.method === "GET" && { zone: [{ boost: true, rule: chosen.rule }] }) })
    )
  })
  const { config, beta, client } = declare(server.url)
  const zone = Block.list({ boost: Attribute.optional(Schema.Boolean, { gate: beta }), rule })
  const names = { zone: { names: { rule: { names: { id: { echo: true } } } } } }
  const thing = Rest.resource("thing", { id: computed, zone }, { client, path: "/things/{id}", names })
  await Scenario.run(Provider.make("demo", { config, resources: [thing] }), [
    { resources: { "demo_thing.a": { zone: [{ boost: true, rule: [{ name: "a" }] }] } } }
  ])
  expect(written).toEqual([{ zone: [{ boost: true, rule: chosen.rule }] }])
})
