import * as Schema from "effect/Schema"
import { Attribute } from "plansafe"
import { describe, expect, test } from "vitest"
import { type Beta, id, it, name, note, plain, start, text, turning } from "./Lab.ts"
import type { Answer, Request, Tree } from "./Server.ts"

test("a well-mannered service gets one read for a create, and no other request that is not needed", async () => {
  const { harness, lines } = await start(plain)
  const step = async (body?: Tree, refresh = false) => {
    expect((await harness.apply({ resources: body ? { [it]: body as never } : {} }, { refresh })).diagnostics).toEqual(
      []
    )
    return lines()
  }
  expect(await step({ title: "a" })).toEqual(["POST /v1/things", "GET /v1/things/o1"])
  expect(await step({ title: "b" })).toEqual(["PATCH /v1/things/o1"])
  expect(await step({ title: "b" }, true)).toEqual(["GET /v1/things/o1"])
  expect(await step()).toEqual(["DELETE /v1/things/o1"])
})

describe("a reply is about its object", () => {
  test.each([
    [{}],
    [{ ok: true }],
    [{ id: "o1", error: "Timed out" }],
    [{ id: "o2", title: "a" }],
    [{ id: "o2", parent: "o1" }],
    [[]],
    ["null"],
    [""]
  ])("a refresh that gets 200 %j changes nothing", async (body) => {
    const { error, state, writes } = await turning(({ method }) => (method === "GET" ? [200, body] : undefined))
    expect(await error({ title: "a" })).toContain("not the object that was asked for")
    expect([state()?.attributes, writes()]).toMatchObject([{ id: "o1", title: "a" }, []])
  })

  const themed = (beta: Beta) => ({ id, title: text, theme: Attribute.optional(Schema.String, { gate: beta }) })

  test.each([{}, { ok: true }])("a gate's read that gets %j does not say that its values are gone", async (body) => {
    let turned = false
    const lab = await start(themed, {}, ({ url }) => (turned && url.startsWith("/beta") ? [200, body] : undefined))
    await lab.apply({ title: "a", theme: "t" })
    turned = true
    expect(await lab.error({ title: "a" })).toContain("it has no id")
  })

  test.each([
    ["selects nothing else", {}, "/beta/things/o1?select"],
    ["has a path for them alone", { gates: { beta: { requests: { read: "GET /things/{id}/preview" } } } }, "/preview"]
  ])("a gate's read that gets {} does say so if it %s", async (_, options, mark) => {
    const query = ({ select }: { select?: unknown }) => (select ? { select: "1" } : {})
    let isCleared = false
    const answer = ({ url }: Request): Answer | undefined => (isCleared && url.includes(mark) ? [200, {}] : undefined)
    const lab = await start(themed, options, answer, { query })
    await lab.apply({ title: "a" }).then(() => lab.harness.apply({ resources: { [it]: { title: "a", theme: "t" } } }))
    expect(lab.state()).toMatchObject({ attributes: { theme: "t" } })
    isCleared = true
    lab.objects.set("/things/o1", { id: "o1", title: "a" })
    lab.writes()
    expect(await lab.apply({ title: "a" })).toEqual([])
  })

  test("an import that gets {} adopts nothing", async () => {
    const { error, state } = await start(
      () => ({ name, title: text }),
      { path: "/things/{name}" },
      () => [200, {}]
    )
    expect(await error({ name: "n", title: "a" }, { import: { [it]: "n" } })).toContain(
      "not the object that was asked for"
    )
    expect(state()).toBeUndefined()
  })

  test("an import that gets only a message adopts nothing, though no attribute need be set", async () => {
    const { error } = await start(
      () => ({ name, note }),
      { path: "/things/{name}" },
      () => [200, { message: "Back soon" }]
    )
    expect(await error({ name: "n" }, { import: { [it]: "n" } })).toContain("not the object that was asked for")
  })

  test("an object that does not show its id is known by its properties", async () => {
    const silent = await turning(() => [200, { title: "a" }])
    expect(await silent.apply({ title: "a" })).toEqual([])
  })

  test.each([[{ ok: true }], [{ id: "o2", title: "b" }], [{ id: "o1", title: "b", errors: ["Over quota"] }]])(
    "an update that only answers %j has not happened",
    async (body) => {
      const { error, state } = await turning(({ method }) => (method === "PATCH" ? [200, body] : undefined))
      expect(await error({ title: "b" })).toContain("title")
      expect(state()?.attributes).toMatchObject({ id: "o1", title: "a" })
    }
  )

  test("a create that is answered with another object does not adopt it", async () => {
    const lab = await start(
      () => ({ name, note }),
      { path: "/things/{name}" },
      (request) => (request.method === "POST" && lab.store(request) ? [201, { name: "theirs" }] : undefined)
    )
    await lab.apply({ name: "ours" })
  })
})

test.each(["free", "taken"])(
  "a rename to a %s name that the service ignores fails, and advises replace",
  async (to) => {
    const options = { path: "/things/{name}", updateWith: "PUT" }
    const lab = await start(
      () => ({ name: text }),
      options,
      ({ method }) => (method === "PUT" ? [204] : undefined)
    )
    lab.objects.set("/things/taken", { name: "taken" })
    await lab.apply({ name: "old" })
    expect(await lab.error({ name: to })).toContain("replace: true")
    expect(lab.state()?.attributes.name).toBe("old")
  }
)
