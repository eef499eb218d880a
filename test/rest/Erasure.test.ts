import * as Schema from "effect/Schema"
import { Attribute, Block } from "plansafe"
import { describe, expect, test } from "vitest"
import { type Beta, id, note, plain, start, text, turning } from "./Lab.ts"
import type { Tree } from "./Server.ts"

const labels = Attribute.optional(Attribute.map(Schema.String))

describe("a removed key, where PATCH merges", () => {
  const struct = Attribute.optional(Schema.Struct({ x: Schema.String, y: Schema.optionalKey(Schema.String) }))
  const ignoring = Attribute.optional(Attribute.map(Schema.String), { ignoreExtraKeys: true })

  test.each([
    ["a map", labels],
    ["a map that ignores extra keys", ignoring],
    ["a struct", struct],
    ["a dynamic value", Attribute.optional(Schema.Unknown)]
  ])("is removed from %s", async (_, held) => {
    for (const updateWith of ["PATCH", "merge-patch"]) {
      const { apply, objects } = await start(() => ({ id, spec: Block.single({ held }) }), { updateWith })
      await apply({ spec: { held: { x: "1", y: "2" } } })
      await apply({ spec: { held: { x: "1" } } })
      expect(objects.get("/things/o1")?.spec).toEqual({ held: { x: "1" } })
    }
  })

  test("is an error if null does not remove it either", async () => {
    const { apply, error } = await start(
      () => ({ id, labels: ignoring }),
      {},
      ({ method, body }) => void (method === "PATCH" && delete (body.labels as Tree).y)
    )
    await apply({ labels: { x: "1", y: "2" } })
    expect(await error({ labels: { x: "1" } })).toMatch(/kept a key.*labels.*merge-patch/)
  })
})

describe("a write that replaces something", () => {
  const fields = () => ({
    id,
    labels: Attribute.optional(Attribute.map(Schema.String), { ignoreExtraKeys: true }),
    rule: Block.list({ name: text, note }),
    web: Block.single({ note })
  })

  test.each(["PUT", "PATCH"])("by %s keeps what is not ours, each part in its own element", async (updateWith) => {
    const { apply, objects } = await start(fields, { updateWith })
    const rule = ["a", "b", "c"].map((name) => ({ name }))
    await apply({ labels: { x: "1" }, rule, web: { note: "n" } })
    objects.set("/things/o1", {
      id: "o1",
      theirs: 1,
      labels: { x: "1", sys: "s" },
      rule: rule.map(({ name }) => ({ name, theirs: name })),
      web: { note: "n", theirs: 2 }
    })
    const [[, sent]] = (await apply({
      labels: { x: "2" },
      rule: [{ name: "c", note: "n" }, { name: "d" }, { name: "a" }],
      web: { note: "m" }
    })) as [[string, Tree]]
    expect(sent.labels).toEqual({ x: "2", sys: "s" })
    expect((sent.rule as Array<Tree>).map(({ theirs }) => theirs)).toEqual(["c", undefined, "a"])
    expect(objects.get("/things/o1")).toMatchObject({ theirs: 1, web: { note: "m", theirs: 2 } })
  })

  test.each([
    ["an edit comes between its read and its write", true, ['"1"', '"2"']],
    ["the service refuses its own ETag", false, ['"1"', undefined]]
  ])("is made again when %s", async (_, edits, conditions) => {
    let version = 1
    const seen: Array<unknown> = []
    const lab = await turning(
      (request) => {
        if (request.method === "GET")
          return [200, { ...lab.objects.get("/things/o1"), theirs: version }, { etag: `"${version}"` }]
        if (seen.push(request.headers["if-match"]) > 1) return undefined
        if (edits) version++
        return [412]
      },
      { updateWith: "PUT" }
    )
    await lab.apply({ title: "b" })
    expect([seen, lab.objects.get("/things/o1")?.theirs]).toEqual([conditions, version])
  })

  test.each(["PUT", "PATCH"])(
    "by %s is repeated from a new read, for as long as its reply is lost",
    async (updateWith) => {
      let writes = 0
      const lab = await start(fields, { updateWith }, (request) => {
        if (request.method !== updateWith || ++writes > 2) return undefined
        if (writes === 2) lab.store({ ...request, body: { rule: [{ name: "a", theirs: 1 }] } })
        return [502]
      })
      await lab.apply({})
      await lab.apply({ rule: [{ name: "a" }] })
      expect([writes, lab.objects.get("/things/o1")?.rule]).toMatchObject([3, [{ name: "a", theirs: 1 }]])
    }
  )

  test("fails with its own error if it never gets a reply", async () => {
    const lab = await turning(({ method }) => (method === "PUT" ? [502] : undefined), { updateWith: "PUT" })
    expect(await lab.error({ title: "b" })).toMatch(/PUT \S+ failed. HTTP 502/)
    expect(lab.writes()).toHaveLength(11)
  })

  test("that is refused names what it sent back, and its nulls", async () => {
    const { apply, error, objects } = await start(plain, { updateWith: "PUT" }, ({ method }) =>
      method === "PUT" ? [400] : undefined
    )
    await apply({ title: "a", note: "n" })
    objects.set("/things/o1", { id: "o1", title: "a", note: "n", password_hash: "h" })
    expect(await error({ title: "a" })).toMatch(/sent back password_hash.*sends.*null for note.*unset/s)
  })

  const titleFirst = { requests: { update: [{ sends: ["title"] }, "PUT"] } }

  test.each<object>([
    { updateWith: "PUT" },
    titleFirst,
    { requests: { update: { method: "PUT", sends: ["title", "note", "web"] } } },
    { requests: { update: ["PATCH", { method: "PUT", path: "/things/{id}/web", sends: ["web"] }] } },
    { requests: { update: { method: "POST", sends: "all" } }, gates: { beta: { requests: { update: "PATCH" } } } }
  ])("with %j is refused unsent if it would erase a value behind a closed gate", async (options) => {
    const gated = (beta: Beta) => ({
      ...plain(),
      web: Block.single({ note, theme: Attribute.optional(Schema.String, { gate: beta }) })
    })
    const { adopt, error, objects, writes } = await start(gated, options)
    const object = { title: "a", web: { note: "a", theme: "dark" } }
    objects.set("/things/7", { id: "7", ...object })
    await adopt("7", object)
    const closed = { provider: { use_beta: false } }
    const changed = { title: "b", note: "b", web: { note: "b" } }
    expect(await error(changed, closed)).toContain("would erase web.theme")
    await error({ title: "a", web: { note: "a" } }, closed)
    expect(await error(changed, closed)).toMatch(/would erase.*closed gate beta/)
    expect(writes()).toEqual([])
  })

  test.each<object>([{ updateWith: "PUT" }, titleFirst])(
    "with %j is refused unsent if it would undo an edit that was made since the plan",
    async (options) => {
      const { apply, error, objects, writes } = await start(() => ({ ...plain(), size: note }), options)
      await apply({ title: "a" })
      objects.set("/things/o1", { id: "o1", title: "a", note: "theirs" })
      expect(await error({ title: "b", size: "l" }, { refresh: false })).toMatch(/note changed meanwhile.*Plan again/)
      expect(writes()).toEqual([])
    }
  )

  test("by a PATCH of an array is refused if an element would lose a gated or unread value", async () => {
    const rules = (beta: Beta) => ({
      id,
      note,
      rule: Block.list({
        name: text,
        note,
        mfa: Attribute.optional(Schema.String, { gate: beta }),
        key: Attribute.optional(Schema.String, { unread: true })
      })
    })
    const { adopt, error, objects, writes } = await start(rules)
    const rule = [{ name: "a", mfa: "x" }]
    objects.set("/things/7", { id: "7", rule })
    await adopt("7", { rule })
    const closed = { provider: { use_beta: false } }
    const edited = { rule: [{ name: "a", note: "n" }] }
    expect(await error({ rule: [{ ...rule[0], note: "n" }] })).toContain("would erase rule.key")
    expect(await error(edited, closed)).toContain("would erase rule.mfa")
    expect(await error({ note: "n", rule: [{ name: "a" }] }, closed)).toBe("")
    expect(await error(edited, closed)).toContain("closed gate beta")
    expect(writes()).toEqual([["PATCH /v1/things/7", { note: "n" }]])
  })

  test("is refused if it would undo an edit beside its change, in the same block", async () => {
    const { apply, error, objects } = await start(() => ({ id, web: Block.single({ title: text, note }) }), {
      updateWith: "PUT"
    })
    await apply({ web: { title: "a" } })
    objects.set("/things/o1", { id: "o1", web: { title: "a", note: "theirs" } })
    expect(await error({ web: { title: "b" } }, { refresh: false })).toContain("web.note changed meanwhile")
  })

  test("keeps the service's keys in a map that is unset, and in the elements that a gate writes", async () => {
    const mfa = (beta: Beta) => ({
      ...fields(),
      rule: Block.list({ name: text, mfa: Attribute.optional(Schema.Boolean, { gate: beta }) })
    })
    for (const updateWith of ["PUT", "PATCH", "merge-patch"]) {
      const { apply, objects } = await start(mfa, { updateWith }, ({ method, body }) => {
        if (method === "POST") Object.assign(body, { labels: { x: "1", sys: "s" }, rule: [{ name: "a", theirs: 1 }] })
        return undefined
      })
      const rule = [{ name: "a", mfa: true }]
      await apply({ labels: { x: "1" }, rule })
      await apply({ rule })
      const { labels, rule: held } = objects.get("/things/o1") ?? {}
      expect([labels, held]).toEqual([{ sys: "s" }, [{ name: "a", mfa: true, theirs: 1 }]])
    }
  })

  test("is refused if it would erase what an import could not read, until the operator has set that", async () => {
    const password = Attribute.optional(Schema.String, { unread: true })
    const { adopt, apply, error, objects } = await start(() => ({ id, note, password }), { updateWith: "PUT" })
    objects.set("/things/7", { id: "7", password: "***" })
    await adopt("7", {})
    expect(await error({ note: "a" })).toContain("would erase password")
    expect(await apply({ note: "a", password: "p" })).toEqual([["PUT /v1/things/7", { note: "a", password: "p" }]])
    await apply({ note: "a" })
    expect(await apply({ note: "b" })).toEqual([["PUT /v1/things/7", { note: "b" }]])
  })
})

test.each(["target", "."])("a shape at %j that gives way to another takes its gated values with it", async (at) => {
  const shapes = (beta: Beta) => ({
    id,
    http: Attribute.optional(Attribute.object({ url: text, retry: Attribute.optional(Schema.String, { gate: beta }) })),
    queue: Attribute.optional(Attribute.object({ topic: text }))
  })
  const names = { http: { at, when: { type: "http" } }, queue: { at, when: { type: "queue" } } }
  const { apply, objects } = await start(shapes, { names })
  await apply({ http: { url: "u", retry: "r" } })
  const writes = await apply({ queue: { topic: "t" } })
  const held = { type: "queue", topic: "t" }
  expect(objects.get("/things/o1")).toEqual({ id: "o1", ...(at === "." ? held : { target: held }) })
  expect(writes.map(([line, body]) => [line, JSON.stringify(body).includes("retry")])).toEqual([
    ["PATCH /beta/things/o1", true],
    ["PATCH /v1/things/o1", false]
  ])
})

test("a write-only value is sent at create, and when its version changes", async () => {
  const secret = { password_wo: Attribute.optional(Schema.String, { writeOnly: true }), password_wo_version: note }
  const names = { password_wo_version: null }
  const { apply } = await start(() => ({ id, note, ...secret }), { names })
  expect(await apply({ password_wo: "1", password_wo_version: "1" })).toEqual([
    ["POST /v1/things", { password_wo: "1" }]
  ])
  expect(await apply({ note: "a", password_wo: "2", password_wo_version: "1" })).toEqual([
    ["PATCH /v1/things/o1", { note: "a" }]
  ])
  expect(await apply({ note: "a", password_wo: "3", password_wo_version: "2" })).toEqual([
    ["PATCH /v1/things/o1", { password_wo: "3" }]
  ])
})

test.each([{ updateWith: "PUT" }, { requests: { update: { always: ["key_wo"] } } }])(
  "with %j it goes whatever its version, or it would be erased",
  async (options) => {
    const key_wo = Attribute.optional(Schema.String, { writeOnly: true })
    const { apply } = await start(() => ({ id, note, key_wo, key_wo_version: note }), {
      ...options,
      names: { key_wo_version: null }
    })
    await apply({ key_wo: "k" })
    expect((await apply({ key_wo: "k", note: "a" }))[0]?.[1]).toEqual({ key_wo: "k", note: "a" })
  }
)
