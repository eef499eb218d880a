/** The kit against a service whose replies cannot be taken at their word, and what that costs on one whose can. */
import * as Schema from "effect/Schema"
import { Attribute, Block } from "plansafe"
import { describe, expect, test } from "vitest"
import { type Beta, id, it, name, note, start } from "./Lab.ts"
import type { Answer, Request, Tree } from "./Server.ts"

const text = Attribute.required(Schema.String)
const labels = Attribute.optional(Attribute.map(Schema.String))
const plain = () => ({ id, title: text, note })

/** A lab with an object, in which `answer` then takes over. */
const turning = async (answer: (request: Request) => Answer | undefined, options: object = {}) => {
  let turned = false
  const lab = await start(plain, options, (request) => (turned ? answer(request) : undefined))
  await lab.apply({ title: "a" })
  turned = true
  return lab
}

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

describe("gone", () => {
  test.each([
    ["in its format", { message: "No such thing." }, 1],
    ["empty", "", 3],
    ["like a gateway's", { message: "Not Found" }, 3]
  ])(
    "an object deleted in the console is planned anew at once, when the service's 404 is %s",
    async (_, body, most) => {
      const { harness, lines } = await turning(({ url }) => (url === "/v1/things" ? [200, []] : [404, body]))
      expect((await harness.plan({ resources: { [it]: { title: "a" } } })).changes).toEqual({ [it]: "create" })
      expect(lines()).toHaveLength(most)
    }
  )

  test.each(["", "no route", { message: "Not Found" }])(
    "a gateway's 404 %j makes no duplicate and no orphan",
    async (body) => {
      const { error, state } = await turning(() => [404, body])
      expect(await error({ title: "a" })).toContain("does not confirm")
      expect(await error(undefined, { refresh: false })).toContain("does not confirm")
      expect(state()?.attributes.id).toBe("o1")
    }
  )

  const listed = { requests: { read: { list: true } } }
  test.each<[string, object, Record<string, Answer>, boolean]>([
    ["/zones/{zone}/things/{name}", {}, { "/v1/zones": [200, []] }, true],
    ["/zones/{zone}/things/{name}", {}, { "/v1/zones/z": [404, { message: "No such zone." }] }, true],
    ["/zones/{zone}/things/{name}", listed, { "/v1/zones": [200, []] }, true],
    ["/things/{zone}/{name}", {}, { "/v1/things": [200, []] }, true],
    ["/zones/{zone}/dns/things/{name}", {}, { "/v1/zones": [200, []] }, true],
    ["/zones/{zone}/dns/things/{name}", {}, { "/v1/zones/z": [200, { name: "z" }] }, false],
    ["/zones/{zone}/things/{name}", listed, { "/v1/zones/z": [200, { name: "z" }] }, false],
    ["/things/{zone}/{name}", {}, { "/v1": [200, { healthy: true }] }, false]
  ])("a child at %s with %j, where only %j answers, is gone: %s", async (path, options, routes, isGone) => {
    const object = { zone: "z", name: "n" }
    let answer = (url: string): Answer => [200, url.endsWith("/n") ? object : [object]]
    const lab = await start(
      () => ({ zone: name, name }),
      { path, ...options },
      ({ url }) => answer(url)
    )
    await lab.adopt("z/n", object)
    answer = (url) => routes[url] ?? [404, { message: "Not Found" }]
    const { changes, diagnostics } = await lab.harness.plan({ resources: { [it]: object } })
    expect([changes[it], diagnostics.length]).toEqual(isGone ? ["create", 0] : [undefined, 1])
  })

  test("an object that its collection still lists is not offered for removal from the state", async () => {
    const { error } = await turning(({ url }) => (url === "/v1/things" ? [200, [{ id: "o1" }]] : [404]))
    const said = await error(undefined, { refresh: false })
    expect(said).toContain("still lists it")
    expect(said).not.toContain("state rm")
  })

  test("a destroy in a withdrawn preview fails", async () => {
    let withdrawn = false
    const { apply, error, state } = await start(
      plain,
      (beta: Beta) => ({ gate: beta }),
      () => (withdrawn ? [404, { message: "No such API." }] : undefined)
    )
    await apply({ title: "a" })
    withdrawn = true
    expect(await error(undefined, { refresh: false })).toContain("may have been withdrawn")
    expect(state()?.attributes.id).toBe("o1")
  })

  test.each<Answer>([
    [200, { ok: true }],
    [200, ""],
    [404, ""],
    [404, { message: "No such thing." }]
  ])("a delete that is answered with %i %j and leaves the object fails", async (...answer) => {
    const { error, state } = await turning(({ method }) => (method === "DELETE" ? answer : undefined))
    expect(await error()).toContain("still shows the object")
    expect(state()?.attributes.id).toBe("o1")
  })

  test.each<unknown>([
    "It has 3 members",
    { message: "It has 3 members" },
    { id: "o1", error: "It has 3 members" },
    { deleted: false, reason: "It has 3 members" },
    { response: { status: "error", message: "It has 3 members" } }
  ])("a delete that is answered with 200 %j fails at once, with those words", async (body) => {
    const { error, lines, state } = await turning(({ method }) => (method === "DELETE" ? [200, body] : undefined))
    expect(await error(undefined, { refresh: false })).toContain("It has 3 members")
    expect([state()?.attributes.id, lines()]).toEqual(["o1", ["DELETE /v1/things/o1", "GET /v1/things/o1"]])
  })

  test("a delete or a create by POST that is answered with a complaint fails with its words", async () => {
    const options = { requests: { delete: "POST /things/{id}/delete" } }
    const { error, harness } = await turning(
      ({ method }) => (method === "POST" ? [200, { message: "Over quota" }] : undefined),
      options
    )
    expect(await error()).toContain("Over quota")
    const { diagnostics } = await harness.apply({ resources: { [it]: { title: "a" }, "lab_thing.b": { title: "b" } } })
    expect(diagnostics[0]?.detail).toContain("Over quota")
  })

  test("a delete is not done because its redirect leads to a 204", async () => {
    const { error } = await turning(({ method, url }) =>
      method === "DELETE" ? [303, "", { location: "/ping" }] : url === "/ping" ? [204] : undefined
    )
    expect(await error()).toContain("still shows the object")
  })

  test("a delete that is answered with unknown words is done if the object has gone", async () => {
    const lab = await turning((request) =>
      request.method === "DELETE" && lab.store(request) ? [200, "Bye"] : undefined
    )
    await lab.apply()
  })

  test.each([{ id: "o1" }, { message: "Deletion scheduled" }])(
    "a delete that is answered with 200 %j waits for the object to go",
    async (body) => {
      let left = 4
      const lab = await turning(({ method }) => {
        if (method === "GET" && --left === 0) lab.objects.clear()
        return method === "DELETE" ? [200, body] : undefined
      })
      await lab.apply()
      expect(left).toBe(0)
    }
  )
})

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
