import { describe, expect, test } from "vitest"
import { id, name, note, start, turning } from "./Lab.ts"
import type { Tree } from "./Server.ts"

describe("a 202 to a type with no operation", () => {
  const accepting = async (reply: Tree, path = "/things/{id}") => {
    const lab = await start(
      () => ({ id, name }),
      { path },
      ({ method, body }) => {
        if (method !== "POST") return undefined
        for (const key of ["o1", body.name]) lab.objects.set(`/things/${key}`, { id: "o1", ...body })
        return [202, reply]
      }
    )
    return lab
  }

  test.each(["job-1", "theirs"])("does not store the job's id %s", async (job) => {
    const { error, objects, state } = await accepting({ id: job, name: "n" })
    objects.set("/things/theirs", { id: "theirs", name: "other" })
    expect(await error({ name: "n" })).toMatch(/may be a job's.*may exist/s)
    expect(state()).toBeUndefined()
  })

  test("is waited out after an update, for longer than a replica would be", async () => {
    let reads = 0
    const lab = await turning(({ method }) => {
      if (method === "PATCH") return [202, { id: "job-1", title: "b" }]
      if (++reads === 15) lab.objects.set("/things/o1", { id: "o1", title: "b" })
      return undefined
    })
    await lab.apply({ title: "b" })
  })

  test("is waited out if the id is the object's, or its name is known", async () => {
    const byId = await accepting({ id: "o1" })
    await byId.apply({ name: "n" })
    const named = await accepting({ id: "job-1", name: "operations/1" }, "/things/{name}")
    await named.apply({ name: "n" })
    expect([byId, named].map(({ state }) => state()?.attributes.id)).toEqual(["o1", "o1"])
  })
})

describe("a create by PUT", () => {
  const options = { path: "/things/{name}", createWith: "PUT" }

  test("of one name by two resources makes one entry", async () => {
    const { harness } = await start(() => ({ name, note }), options)
    const { diagnostics } = await harness.apply({
      resources: { "lab_thing.a": { name: "n" }, "lab_thing.b": { name: "n" } }
    })
    expect([diagnostics, Object.keys(harness.state()).length]).toMatchObject([
      [{ summary: "The object already exists" }],
      1
    ])
  })

  test("of an object that is there gives the id that imports it", async () => {
    const lab = await start(() => ({ zone: name, name }), { ...options, path: "/things/{zone}/{name}" })
    const object = { zone: "/", name: "a/b %2F" }
    lab.objects.set("/things/%2F/a%2Fb%20%252F", object)
    expect(await lab.error(object)).toContain('the id "%2F/a%2Fb %252F"')
    await lab.adopt("%2F/a%2Fb %252F", object)
  })

  test("does not overwrite what appeared after its read", async () => {
    const { error } = await start(
      () => ({ name, note }),
      options,
      ({ headers }) => (headers["if-none-match"] === "*" ? [412] : undefined)
    )
    expect(await error({ name: "n" })).toContain("already exists")
  })

  test("whose reply is lost keeps what the service added to the object that it made", async () => {
    let writes = 0
    const lab = await start(
      () => ({ name, note }),
      options,
      (request) => {
        if (request.method !== "PUT" || ++writes > 2) return undefined
        if (writes === 2) lab.store({ ...request, body: { ...request.body, theirs: 1 } })
        return [502]
      }
    )
    await lab.apply({ name: "a", note: "n" })
    expect([writes, lab.objects.get("/things/a")]).toMatchObject([3, { note: "n", theirs: 1 }])
  })

  test("whose reply is lost is sent again, and in the end says that the object may exist", async () => {
    let losses = 1
    const lab = await start(
      () => ({ name, note }),
      options,
      (request) => (request.method === "PUT" && losses-- > 0 && lab.store(request) ? [504] : undefined)
    )
    await lab.apply({ name: "a" })
    losses = 99
    expect(await lab.error({ name: "b" })).toMatch(/may exist.*import/s)
  })
})
