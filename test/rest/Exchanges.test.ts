/** The headers, queries and statuses of real APIs, and an author's own handlers for what no declaration covers. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, Block } from "plansafe"
import type { Rest } from "plansafe/http"
import { describe, expect, test } from "vitest"
import { id, name, note, start } from "./Lab.ts"
import type { Request, Script, Tree } from "./Server.ts"

describe("requests", () => {
  test("a PATCH and a DELETE need If-Match", async () => {
    const headers = { "If-Match": "{$etag}" }
    const lab = await start(
      () => ({ id, note }),
      { requests: { update: { headers }, delete: { headers } } },
      (request) => {
        const etag = `W/"${lab.objects.get("/things/o1")?.note}"`
        if (["PATCH", "DELETE"].includes(request.method) && request.headers["if-match"] !== etag) return [428]
        const [status, body] = lab.store(request)
        return [status, body, { etag }]
      }
    )
    for (const body of [{ note: "a" }, { note: "b" }, undefined]) expect(await lab.apply(body)).toHaveLength(1)
  })

  test("an updateMask names what changed", async () => {
    const fields = () => ({ id, size: note, top_note: note, web_site: Block.single({ home_page: note, note }) })
    const { apply } = await start(fields, {
      case: "camel",
      requests: { update: { query: { updateMask: "{$changed}" } } }
    })
    await apply({ size: "s", top_note: "a", web_site: { note: "n" } })
    const [[line]] = (await apply({ size: "s", web_site: { note: "n", home_page: "h" } })) as [[string]]
    expect(decodeURIComponent(line)).toBe("PATCH /v1/things/o1?updateMask=topNote,webSite.homePage")
  })

  test("a POST with an idempotency key is sent again under the same key", async () => {
    const keys: Array<unknown> = []
    const { apply } = await start(
      () => ({ id, note }),
      { requests: { create: { headers: { "Idempotency-Key": "{$uuid}" } } } },
      ({ method, headers }) => (method === "POST" && keys.push(headers["idempotency-key"]) === 1 ? [502] : undefined)
    )
    for (const body of [{}, undefined, {}]) await apply(body)
    expect([keys.length, keys[0] === keys[1], keys[1] === keys[2]]).toEqual([3, true, false])
  })

  test("one request has a header and a query, without what is null", async () => {
    const force = Attribute.optional(Schema.Boolean)
    const remove = { query: { force: "{force}", why: "{note}" }, headers: { "x-confirm": "delete {id}" } }
    const lab = await start(() => ({ id, force, note }), { names: { force: null }, requests: { delete: remove } })
    await lab.apply({ force: true })
    await lab.error()
    expect(lab.requests.filter(({ headers }) => headers["x-confirm"])).toMatchObject([
      { url: "/v1/things/o1?force=true", headers: { "x-confirm": "delete o1" } }
    ])
  })
})

describe("replies", () => {
  test("200 null is gone", async () => {
    const nulls: Script = (request) =>
      request.method === "GET" && lab.store(request)[0] === 404 ? [200, "null"] : undefined
    const lab = await start(() => ({ id, note }), {}, nulls, {
      classify: ({ json }) => (json === null ? "gone" : undefined)
    })
    await lab.apply({})
    lab.objects.clear()
    expect(await lab.apply({})).toEqual([["POST /v1/things", {}]])
  })

  test("a create is answered with 303 and a relative Location", async () => {
    const lab = await start(
      () => ({ id, note }),
      {},
      (request) => (request.method === "POST" && lab.store(request) ? [303, "", { location: "things/o1" }] : undefined)
    )
    await lab.apply({ note: "a" })
    expect(lab.state()?.attributes.id).toBe("o1")
  })

  test.each([204, 303])("an operation answers 202 and then %i", async (last) => {
    let [pending, polls]: [Request | undefined, number] = [undefined, 0]
    const lab = await start(
      () => ({ id, note }),
      { operation: {} },
      (request) => {
        if (request.method !== "GET") {
          pending = request
          return [202, { id: "job" }, { location: "/v1/jobs/1", "retry-after": "20" }]
        }
        if (!request.url.endsWith("/jobs/1")) return undefined
        if (++polls % 3 > 0) return [202]
        lab.store(pending as Request)
        return pending?.method === "DELETE" ? [204] : [last, "", { location: "../things/o1" }]
      }
    )
    for (const body of [{ note: "a" }, { note: "b" }, undefined]) await lab.apply(body)
    expect([polls, lab.objects.size]).toEqual([9, 0])
  })
})

describe("own handlers", () => {
  type Usual = (subject: Tree) => Effect.Effect<Tree>
  type Kit = Rest.Kit<{ id: typeof id; top_note: typeof note }>

  test("they have the mapping, the usual handlers, and a reply's status and headers", async () => {
    const seen: Array<unknown> = []
    const update = (input: Tree, _: unknown, __: Usual, kit: Kit) =>
      Effect.gen(function* () {
        const reply = yield* kit.send("PUT", kit.toJson(input))
        seen.push(reply.status, "date" in reply.headers, kit.fromJson(reply.json), yield* kit.read())
      })
    const { apply } = await start(() => ({ id, top_note: note }), { case: "camel", update })
    await apply({})
    expect(await apply({ top_note: "b" })).toEqual([["PUT /v1/things/o1", { topNote: "b" }]])
    expect(seen).toEqual([200, true, { id: "o1", top_note: "b" }, { id: "o1", top_note: "b" }])
  })

  test("what an update adds to the input is sent", async () => {
    const stamp = Attribute.optionalComputed(Schema.String, { volatile: true })
    const update = (input: Tree, _: unknown, usual: Usual) => usual({ ...input, stamp: "now" })
    const { apply } = await start(() => ({ id, note, stamp }), { update })
    await apply({})
    expect(await apply({ note: "a" })).toEqual([["PATCH /v1/things/o1", { note: "a", stamp: "now" }]])
  })

  test("a delete uses the usual update first", async () => {
    const remove = (state: Tree, _: unknown, usual: Usual, kit: Kit) =>
      Effect.andThen(kit.update({ top_note: "off" }), usual(state))
    const { apply } = await start(() => ({ id, top_note: note }), { delete: remove })
    await apply({})
    expect(await apply()).toEqual([
      ["PATCH /v1/things/o1", { top_note: "off" }],
      ["DELETE /v1/things/o1", {}]
    ])
  })

  test("a create by PUT asks the replaced read", async () => {
    const read = async ({ name }: Tree) => lab.objects.get(`/things/${name}`) ?? null
    const lab = await start(
      () => ({ name, note }),
      { path: "/things/{name}", createWith: "PUT", read },
      ({ method }) => (method === "GET" ? [405] : undefined)
    )
    lab.objects.set("/things/theirs", { name: "theirs" })
    expect(await lab.error({ name: "theirs" })).toContain("already exists")
    await lab.apply({ name: "ours" })
  })
})
