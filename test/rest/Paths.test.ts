import * as Schema from "effect/Schema"
import { Attribute, Block } from "plansafe"
import { describe, expect, test } from "vitest"
import { id, it, name, note, routed, start, text } from "./Lab.ts"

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
