/** Habits of real APIs, each met by a declaration. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, Block, type Fields } from "plansafe"
import { Rest } from "plansafe/http"
import { describe, expect, test } from "vitest"
import { id, it, name, note, start } from "./Lab.ts"
import type { Request, Script, Tree } from "./Server.ts"

const text = Attribute.required(Schema.String)

/** A service that has other addresses and methods than the store's: `route` gives the store's for each. */
const routed = async (fields: Fields, options: object, route: (request: Request) => Partial<Request>) => {
  const lab = await start(
    () => fields,
    options,
    (request) => lab.store({ ...request, ...route(request) })
  )
  return lab
}

describe("paths", () => {
  test("each operation has its own method and path", async () => {
    const requests = { create: "/things/new", read: "/show/{id}", update: "POST /edit/{id}", delete: "POST /drop/{id}" }
    const methods: Record<string, string> = { show: "GET", edit: "PATCH", drop: "DELETE" }
    const { apply, objects } = await routed({ id, note }, { requests }, ({ url }) => {
      const [, , verb = "", key] = url.split("/")
      return key === "new" ? { url: "/things" } : { method: methods[verb] ?? "", url: `/things/${key}` }
    })
    expect(await apply({ note: "a" })).toEqual([["POST /v1/things/new", { note: "a" }]])
    expect(await apply({ note: "b" })).toEqual([["POST /v1/edit/o1", { note: "b" }]])
    expect([await apply(), objects.size]).toEqual([[["POST /v1/drop/o1", {}]], 0])
  })

  test("the key is in a query, where it stays text", async () => {
    const { apply } = await routed({ name, note }, { path: "/things?view=full&name={name}" }, ({ url, method }) =>
      method === "POST" ? {} : { url: `/things/${url.split("name=")[1]}` }
    )
    expect(await apply({ name: "a&b=c" })).toEqual([["POST /v1/things?view=full", { name: "a&b=c" }]])
    expect(await apply()).toEqual([["DELETE /v1/things?view=full&name=a%26b%3Dc", {}]])
  })

  test("a nested attribute is in the path, and in the import id", async () => {
    const fields = () => ({ metadata: Block.single({ space: name, name }), note })
    const { adopt, apply, objects } = await start(fields, { path: "/spaces/{metadata.space}/things/{metadata.name}" })
    const metadata = { space: "s", name: "n" }
    objects.set("/spaces/s/things/n", { metadata })
    await adopt("s/n", { metadata })
    expect(await apply({ metadata, note: "a" })).toEqual([["PATCH /v1/spaces/s/things/n", { note: "a" }]])
  })

  test("the id in Location is cut out of {id}.json", async () => {
    const lab = await start(
      () => ({ id, note }),
      { path: "/things/{id}.json", collection: "/things.json" },
      (request) => {
        const answer = lab.store({ ...request, url: request.url.replace(".json", "") })
        return request.method === "POST" ? [201, "", { location: "things/o1.json" }] : answer
      }
    )
    await lab.apply({})
    expect(lab.state()?.attributes.id).toBe("o1")
  })

  test.each(["PUT", "PATCH"])("a singleton is taken over by %s, and only forgotten", async (method) => {
    const requests = { create: method, update: method, delete: null }
    const { apply, objects } = await start(() => ({ note, size: note }), { path: "/settings", requests })
    objects.set("/settings", { note: "old", size: "old", theirs: 1 })
    await apply({ note: "a" })
    expect(await apply()).toEqual([])
    expect(objects.get("/settings")).toMatchObject({ note: "a", theirs: 1 })
    expect(objects.get("/settings")?.size ?? null).toBe(null)
  })

  test("an object can only be listed", async () => {
    const lab = await start(
      () => ({ zone: name, name, note }),
      { path: "/zones/{zone}/things/{name}", requests: { read: { list: true } } },
      ({ method, url }) => {
        if (method !== "GET") return undefined
        return url === "/v1/zones/z/things" ? [200, [...lab.objects.values()]] : [405]
      }
    )
    lab.objects.set("/zones/z/things/other", { name: "other" })
    const body = { zone: "z", name: "n", note: "a" }
    await lab.apply(body)
    lab.objects.delete("/zones/z/things/n")
    expect(await lab.apply(body)).toEqual([["POST /v1/zones/z/things", { name: "n", note: "a" }]])
    await lab.apply()
  })

  test("a membership is only there or not", async () => {
    const lab = await start(
      () => ({ team: name, name }),
      { path: "/teams/{team}/members/{name}", createWith: "PUT" },
      (request) => (lab.store(request)[0] === 404 ? [404, { message: "No." }] : [204])
    )
    await lab.apply({ team: "t", name: "n" })
    expect([...lab.objects.keys()]).toEqual(["/teams/t/members/n"])
  })

  test("a part of an import id has a slash", async () => {
    const { adopt, objects } = await start(() => ({ host: name, name }), { path: "/things/{host}/{name}" })
    objects.set("/things/%2F/a%2Fb", { name: "a/b" })
    await adopt("%2F/a/b", { host: "/", name: "a/b" })
  })

  test("a parent that only the collection names is in the import id, unless the object shows it", async () => {
    const open = () => start(() => ({ zone: name, id }), { collection: "/zones/{zone}/things" })
    const [silent, showing] = [await open(), await open()]
    silent.objects.set("/things/7", { id: 7 })
    expect(await silent.error({ zone: "z" }, { import: { [it]: "7" } })).toContain("the form ZONE/ID")
    await silent.adopt("z/7", { zone: "z" })
    showing.objects.set("/things/7", { id: 7, zone: "z" })
    await showing.adopt("7", { zone: "z" })
  })

  test("a gate's version has another path", async () => {
    const { apply } = await start((beta) => ({ id, theme: Attribute.optional(Schema.String, { gate: beta }) }), {
      gates: { beta: { path: "/things/{id}?preview=1" } }
    })
    expect((await apply({ theme: "t" }))[1]).toEqual(["PATCH /beta/things/o1?preview=1", { theme: "t" }])
  })
})

describe("renames", () => {
  const child = async (redirects: boolean, zone = text) => {
    const lab = await start(
      () => ({ zone, id, note }),
      { path: "/zones/{zone}/things/{id}" },
      ({ url }) =>
        redirects && url.includes("/old/") && lab.objects.has("/zones/new/things/o1")
          ? [301, "", { location: url.replace("/old/", "/new/") }]
          : undefined
    )
    await lab.apply({ zone: "old" })
    const rename = () => {
      lab.objects.set("/zones/new/things/o1", { id: "o1", zone: "new" })
      lab.objects.delete("/zones/old/things/o1")
    }
    return { ...lab, rename }
  }

  test.each([true, false])("a child follows its parent's rename (the old name redirects: %s)", async (redirects) => {
    const { harness, rename, writes, state } = await child(redirects)
    rename()
    const body = { zone: "new", note: "a" }
    expect((await harness.apply({ resources: { [it]: body } }, { refresh: false })).diagnostics).toEqual([])
    expect(writes()).toEqual([["PATCH /v1/zones/new/things/o1", { note: "a" }]])
    expect(state()?.attributes).toMatchObject({ id: "o1", ...body })
  })

  test("a rename in the console replaces no child, even with replace on the parent", async () => {
    const { apply, rename } = await child(true, name)
    rename()
    expect(await apply({ zone: "old" })).toEqual([])
  })

  test.each([
    ["does not have it", undefined],
    ["has one with the same id", { id: "o1" }]
  ])("another parent, which %s, is no rename", async (_, twin) => {
    const { error, objects, writes, state } = await child(false)
    if (twin) objects.set("/zones/new/things/o1", twin)
    expect(await error({ zone: "new", note: "a" })).toMatch(/not under its new zone.*-replace/)
    expect([writes(), state()?.attributes.zone]).toEqual([[], "old"])
  })

  test("a child that can only be listed follows too, and its secret is not sent again", async () => {
    const secret = { key_wo: Attribute.required(Schema.String, { writeOnly: true }), key_wo_version: note }
    let zone = "old"
    const lab = await start(
      () => ({ zone: text, name, ...secret }),
      {
        path: "/zones/{zone}/things/{name}",
        updateWith: "PUT",
        names: { key_wo_version: null },
        requests: { read: { list: true } }
      },
      ({ method, url }) => {
        if (method !== "GET") return undefined
        return url.includes(zone)
          ? [200, [...lab.objects.values()]]
          : [301, "", { location: `/v1/zones/${zone}/things` }]
      }
    )
    await lab.apply({ zone, name: "n", key_wo: "k" })
    zone = "new"
    expect(await lab.apply({ zone, name: "n", key_wo: "k" })).toEqual([])
  })

  test("a parent that only the collection names is checked there", async () => {
    const lab = await start(
      () => ({ zone: text, id }),
      { collection: "/zones/{zone}/things" },
      (request) => {
        if (request.method === "POST") return lab.store({ ...request, url: "/things" })
        return request.url.includes("zones") ? [200, request.url.includes("new") ? [{ id: "o1" }] : []] : undefined
      }
    )
    await lab.apply({ zone: "old" })
    expect(await lab.error({ zone: "other" })).toContain("not under its new zone")
    expect(await lab.apply({ zone: "new" })).toEqual([])
  })

  test("a rename has a request of its own, and a computed URL changes with it", async () => {
    const update = [{ method: "POST", path: "/things/{name}/rename", sends: ["name"], names: { name: "to" } }, {}]
    const lab = await start(
      () => ({ id, name: text, url: id, note }),
      { path: "/things/{name}", requests: { update } },
      ({ url, body }) => {
        if (url === "/v1/things") body.url = `https://a.test/${body.name}`
        if (!url.endsWith("rename")) return undefined
        lab.objects.clear()
        lab.objects.set(`/things/${body.to}`, { id: "o1", name: body.to, url: `https://a.test/${body.to}` })
        return [204]
      }
    )
    await lab.apply({ name: "a" })
    expect(await lab.apply({ name: "b", note: "n" })).toEqual([
      ["POST /v1/things/a/rename", { to: "b" }],
      ["PATCH /v1/things/b", { note: "n" }]
    ])
    expect(lab.state()?.attributes).toMatchObject({ id: "o1", url: "https://a.test/b" })
  })
})

describe("bodies", () => {
  test.each([
    [{ sends: "all" }, { theirs: 1, kind: "k", size: "s", note: "b" }],
    [{ always: ["kind"] }, { kind: "k", note: "b" }]
  ])("a PATCH with %j", async (update, sent) => {
    const { apply, objects } = await start(() => ({ id, kind: note, size: note, note }), { requests: { update } })
    await apply({ kind: "k", size: "s", note: "a" })
    Object.assign(objects.get("/things/o1") ?? {}, { theirs: 1 })
    expect(await apply({ kind: "k", size: "s", note: "b" })).toEqual([["PATCH /v1/things/o1", sent]])
  })

  test("what a POST does not take follows in an update, and a failure there leaves the object in state", async () => {
    let refuses = true
    const { apply, error, state } = await start(
      () => ({ id, size: note, note }),
      { requests: { create: { sends: ["size"] } } },
      ({ method }) => (method === "PATCH" && refuses ? [400, { message: "Not now." }] : undefined)
    )
    expect(await error({ note: "a" })).toContain("Not now.")
    expect(state()).toMatchObject({ tainted: true, attributes: { id: "o1" } })
    refuses = false
    await apply()
    expect(await apply({ size: "s", note: "a" })).toEqual([
      ["POST /v1/things", { size: "s" }],
      ["PATCH /v1/things/o2", { note: "a" }]
    ])
  })

  test("a property is written under one name and read under another", async () => {
    const options = { updateWith: "PUT", requests: { read: { names: { note: "data" } } } }
    const { apply } = await routed({ id, note }, options, ({ body }) => ({ body: { data: body.note } }))
    await apply({ note: "a" })
    expect(await apply({ note: "b" })).toEqual([["PUT /v1/things/o1", { note: "b" }]])
  })

  test("a reply has an object where the path has a string", async () => {
    const { apply } = await routed({ owner: name, id }, { path: "/{owner}/things/{id}" }, () => ({
      body: { owner: { login: "ann" } }
    }))
    expect(await apply({ owner: "ann" })).toEqual([["POST /v1/ann/things", {}]])
  })

  test("JSON text goes as JSON, and loses a key", async () => {
    const policy = Attribute.optional(Schema.String, { compare: "json" })
    const { apply } = await start(() => ({ id, policy }), { names: { policy: Rest.json }, updateWith: "merge-patch" })
    expect(await apply({ policy: '{ "a": {"b": 1, "c": 2} }' })).toEqual([
      ["POST /v1/things", { policy: { a: { b: 1, c: 2 } } }]
    ])
    expect(await apply({ policy: '{"a":{"b":1}}' })).toEqual([
      ["PATCH /v1/things/o1", { policy: { a: { b: 1, c: null } } }]
    ])
  })

  test("a dynamic value gains the service's keys, and keeps them", async () => {
    const settings = Attribute.optional(Schema.Unknown, { ignoreExtraKeys: true })
    const { apply } = await start(
      () => ({ id, settings }),
      { updateWith: "PUT" },
      ({ method, body }) => {
        if (method === "POST") body.settings = { type: "classic" }
        const { limits } = (body.settings ?? {}) as Tree
        if (limits) Object.assign(limits, { theirs: true })
        return undefined
      }
    )
    await apply({})
    await apply({ settings: { ttl: 1, limits: { most: 1 } } })
    expect(await apply({ settings: { limits: { most: 2 } } })).toEqual([
      ["PUT /v1/things/o1", { settings: { limits: { most: 2, theirs: true }, type: "classic" } }]
    ])
  })

  test.each([
    ["PATCH", "target"],
    ["merge-patch", "."],
    ["PUT", "target"],
    ["PUT", "."]
  ])("one of several shapes gives way to another, by %s at %j", async (updateWith, at) => {
    const shape = (fields: Fields) => Attribute.optional(Attribute.object(fields))
    const { apply, objects } = await start(
      () => ({ id, http: shape({ url: text, note }), queue: shape({ topic: text, note }) }),
      {
        updateWith,
        names: { http: { at, when: { type: "http" } }, queue: { at, when: { type: "queue" } } }
      }
    )
    const holding = (target: Tree) => [{ id: "o1", ...(at === "." ? target : { target }) }]
    const held = () => JSON.parse(JSON.stringify([...objects.values()], (_, value) => value ?? undefined))
    await apply({ queue: { topic: "t", note: "q" } })
    await apply({ http: { url: "u", note: "h" } })
    expect(held()).toEqual(holding({ type: "http", url: "u", note: "h" }))
    await apply({ queue: { topic: "t" } })
    expect(held()).toEqual(holding({ type: "queue", topic: "t" }))
    await apply({})
    expect(held()).toEqual([{ id: "o1" }])
  })
})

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
