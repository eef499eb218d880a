import { setTimeout } from "node:timers/promises"
import * as Schema from "effect/Schema"
import { Attribute, Provider } from "plansafe"
import { Rest } from "plansafe/http"
import { Harness } from "plansafe/testing"
import { expect, test } from "vitest"
import { oneCli } from "../support/Programs.ts"
import { declare, serve } from "./Server.ts"

const fields = { zone: Attribute.required(Schema.String, { replace: true }), id: Attribute.computed(Schema.String) }

oneCli("writes to one zone", (cli) => {
  test.each([
    [{ lock: "/zones/{zone}" }, 1],
    [{}, 2]
  ])("with %j, %i are under way at once, and another zone does not wait", async (lock, most) => {
    const busy = { now: 0, most: 0, other: false }
    const server = await serve(async ({ method, url }) => {
      if (method === "GET") return undefined
      if (url.includes("/b/")) busy.other = true
      else {
        busy.most = Math.max(busy.most, ++busy.now)
        do await setTimeout(100)
        while (!busy.other || busy.most < most)
        busy.now--
      }
      return undefined
    })
    const { config, client } = declare(server.url)
    const resources = ["record", "rule"].map((name) =>
      Rest.resource(name, fields, { client, path: `/zones/{zone}/${name}s/{id}`, ...lock })
    )
    await using harness = await Harness.open(Provider.make("lab", { config, resources }), { cli })
    const { diagnostics } = await harness.apply({
      resources: { "lab_record.a": { zone: "a" }, "lab_rule.a": { zone: "a" }, "lab_rule.b": { zone: "b" } }
    })
    expect([diagnostics, busy.most, server.objects.size]).toEqual([[], most, 3])
  })
})
