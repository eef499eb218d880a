import * as Schema from "effect/Schema"
import { Attribute, type Fields } from "plansafe"
import { Rest } from "plansafe/http"
import { describe, expect, test } from "vitest"
import { id, name, note, routed, start, text } from "./Lab.ts"
import type { Tree } from "./Server.ts"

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
