/** The handlers that the REST kit makes, judged by the requests that the service gets and what it then holds. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, Block } from "plansafe"
import { Rest } from "plansafe/http"
import { describe, expect, test } from "vitest"
import { type Beta, id, it, name, note, start } from "./Lab.ts"
import { declare, type Script, serve, type Tree } from "./Server.ts"

describe("names", () => {
  test.each([
    ["snake", "max_age_2", "inner_part"],
    ["camel", "maxAge2", "innerPart"],
    ["pascal", "MaxAge2", "InnerPart"],
    ["kebab", "max-age-2", "inner-part"]
  ])("%s case reaches every attribute, and no key of a map", async (style, age, inner) => {
    const struct = Attribute.optional(Schema.Record(Schema.String, Schema.Struct({ max_age_2: Schema.Number })))
    const { apply, objects } = await start(() => ({ id, inner_part: Block.map({ max_age_2: note }), a: struct }), {
      case: style,
      names: { id: "id", a: "a" }
    })
    await apply({ inner_part: { my_key: { max_age_2: "x" } }, a: { "a_b.c": { max_age_2: 1 } } })
    expect([...objects.values()]).toEqual([
      { id: "o1", [inner]: { my_key: { [age]: "x" } }, a: { "a_b.c": { [age]: 1 } } }
    ])
  })

  test("a path, a name with a dot, a local attribute and a conversion", async () => {
    const { apply } = await start(() => ({ id, size: note, kind: note, force: note, policy: note }), {
      names: {
        size: "spec.size",
        kind: { at: ["spec", "@odata.type"] },
        force: null,
        policy: { encode: JSON.parse, decode: JSON.stringify }
      }
    })
    const body = { size: "s", kind: "k", force: "yes", policy: '{"a_b":1}' }
    expect(await apply(body)).toEqual([
      ["POST /v1/things", { spec: { size: "s", "@odata.type": "k" }, policy: { a_b: 1 } }]
    ])
    expect(await apply({ ...body, force: "no" })).toEqual([])
  })

  test("a secret, a write-only value and a transformed one are sent as Terraform has them", async () => {
    const { apply, state } = await start(() => ({
      id,
      keys: Attribute.optional(Attribute.map(Schema.String), { sensitive: true }),
      once: Attribute.optional(Schema.String, { writeOnly: true }),
      until: Attribute.optional(Schema.DateFromString)
    }))
    const body = { keys: { a: 'p"ß' }, once: "w", until: "2030-01-02T03:04:05.000Z" }
    expect(await apply(body)).toEqual([["POST /v1/things", body]])
    expect(state()?.attributes).toMatchObject({ ...body, once: null })
  })

  test("a 64-bit number keeps every digit, as an id and in a body", async () => {
    const object = '{"id":9007199254740993,"big":9007199254740995,"size":"12"}'
    const { harness, requests, state } = await start(
      () => ({ id, big: Attribute.optional(Schema.BigInt), size: Attribute.computed(Schema.Int) }),
      {},
      () => [200, object]
    )
    expect((await harness.apply({ resources: { [it]: { big: 9007199254740995n } } })).diagnostics).toEqual([])
    expect(state()?.attributes).toMatchObject({ id: "9007199254740993", size: 12 })
    expect(requests[0]?.text).toBe('{"big":9007199254740995}')
  })

  test("a property that the service stops showing is drift", async () => {
    const { apply, objects } = await start(() => ({ id, note }))
    await apply({ note: "a" })
    objects.set("/things/o1", { id: "o1" })
    expect(await apply({ note: "a" })).toEqual([["PATCH /v1/things/o1", { note: "a" }]])
  })
})

describe("paths", () => {
  test.each(["a/b", "../x", "a?b=c", "a#b", "%2e%2e", "é \\"])("the name %j stays one segment", async (text) => {
    const { apply, objects } = await start(() => ({ zone: name, name, note }), { path: "/zones/{zone}/things/{name}" })
    const zone = `/v1/zones/${encodeURIComponent(text)}/things`
    expect(await apply({ zone: text, name: text })).toEqual([[`POST ${zone}`, { name: text }]])
    expect(await apply()).toEqual([[`DELETE ${zone}/${encodeURIComponent(text)}`, {}]])
    expect(objects.size).toBe(0)
  })

  test.each(["", ".", ".."])("the name %j is refused before any request", async (text) => {
    const { error, requests, state } = await start(() => ({ name, note }), { path: "/things/{name}" })
    expect(await error({ name: text })).toMatch(/not sent|No request was sent/)
    expect([requests, state()]).toEqual([[], undefined])
  })

  test("an import takes the attributes of the path", async () => {
    const { adopt, objects, state } = await start(() => ({ zone: name, id, note }), {
      path: "/zones/{zone}/things/{id}"
    })
    objects.set("/zones/z/things/7", { id: 7, note: "n" })
    await adopt("z/7", { zone: "z", note: "n" })
    expect(state()?.attributes).toMatchObject({ zone: "z", id: "7" })
  })

  test("the id may come in Location alone, and a reply with none says that the object may exist", async () => {
    let location: string | undefined
    const lab = await start(
      () => ({ id, note }),
      {},
      (request) => (request.method === "POST" ? [lab.store(request)[0], "", location ? { location } : {}] : undefined)
    )
    expect(await lab.error({})).toMatch(/reply has no id.*may exist.*terraform import/s)
    location = "/v1/things/o2?x=1"
    await lab.apply({})
    expect(lab.state()?.attributes.id).toBe("o2")
  })

  test("a create by PUT overwrites nothing", async () => {
    const { apply, error, objects, state } = await start(() => ({ name, note }), {
      path: "/things/{name}",
      createWith: "PUT"
    })
    objects.set("/things/theirs", { name: "theirs", note: "kept" })
    expect(await error({ name: "theirs" })).toContain("already has an object with this name")
    expect([state(), objects.get("/things/theirs")?.note]).toEqual([undefined, "kept"])
    expect(await apply({ name: "ours" })).toEqual([["PUT /v1/things/ours", { name: "ours" }]])
  })

  test("an object that is marked as deleted is gone", async () => {
    const { apply, objects } = await start(() => ({ id, note }), { gone: ({ deleted }: Tree) => deleted === true })
    await apply({})
    objects.set("/things/o1", { id: "o1", deleted: true })
    expect(await apply({})).toEqual([["POST /v1/things", {}]])
  })
})

describe("updates", () => {
  const fields = (beta: Beta) => ({
    id,
    note,
    size: note,
    labels: Attribute.optional(Attribute.map(Schema.String)),
    theme: Attribute.optional(Schema.String, { gate: beta })
  })
  const first = { note: "a", size: "s", labels: { x: "1", y: "2" }, theme: "dark" }
  const second = { size: "s", labels: { x: "1" }, theme: "dark" }

  test("a merge patch removes a map's key, and leaves beta alone", async () => {
    const { apply, objects, requests, harness } = await start(fields, { updateWith: "merge-patch" })
    await apply(first)
    await harness.apply({ resources: { [it]: second } })
    expect(requests.filter(({ method }) => method !== "GET")).toMatchObject([
      { url: "/v1/things/o1", headers: { "content-type": "application/merge-patch+json" } }
    ])
    expect([...objects.values()]).toEqual([{ id: "o1", ...second }])
  })

  test("a stable PUT drops the beta value, so a beta PUT of the whole object follows", async () => {
    const { apply, objects } = await start(fields, { updateWith: "PUT" })
    await apply(first)
    expect(await apply(second)).toEqual([
      ["PUT /v1/things/o1", { note: null, size: "s", labels: { x: "1" } }],
      ["PUT /beta/things/o1", second]
    ])
    expect([...objects.values()]).toEqual([{ id: "o1", ...second }])
  })

  test("a gated member of an element goes with the whole elements, and their ids", async () => {
    const withIds: Script = ({ body }) => {
      for (const rule of (body.rule ?? []) as Array<Tree>) rule.id ??= `id-${rule.name}`
      return undefined
    }
    const { apply } = await start(
      (beta) => ({
        id,
        rule: Block.list(
          { id, name: Attribute.required(Schema.String), mfa: Attribute.optional(Schema.Boolean, { gate: beta }) },
          { key: "name" }
        )
      }),
      { names: { rule: { names: { id: { echo: true } } } } },
      withIds
    )
    await apply({ rule: [{ name: "a" }, { name: "b" }] })
    const [a, b] = ["a", "b"].map((name) => ({ id: `id-${name}`, name }))
    expect(await apply({ rule: [{ name: "b", mfa: true }, { name: "a" }] })).toEqual([
      ["PATCH /v1/things/o1", { rule: [b, a] }],
      [
        "PATCH /beta/things/o1",
        {
          rule: [
            { ...b, mfa: true },
            { ...a, mfa: null }
          ]
        }
      ]
    ])
  })

  test.each([
    ["PATCH", undefined, {}],
    ["PUT", undefined, {}],
    ["merge-patch", { other: 1 }, {}],
    ["PATCH", { x: "v" }, { backend: { x: "v" } }]
  ])("a %s beside an unset object that the service has as %j clears nothing in it", async (updateWith, has, sent) => {
    const backend = Attribute.optionalComputed(
      Attribute.object({ x: note, deep: Attribute.optionalComputed(Attribute.object({ y: note })) })
    )
    const part = { note, backend }
    const { apply } = await start(
      () => ({ id, spec: Block.single(part), row: Block.list(part), member: Block.set(part) }),
      { updateWith },
      ({ method, body }) => {
        if (method === "POST" && has)
          for (const one of [body.spec, body.row, body.member].flat()) Object.assign(one as Tree, { backend: has })
        return undefined
      }
    )
    const body = (note: string) => ({ spec: { note }, row: [{ note: "r" }, { note }], member: [{ note }] })
    await apply(body("a"))
    const [[, written]] = (await apply(body("b"))) as [[string, Tree]]
    expect(written.spec).toEqual({ note: "b", ...sent })
    expect(JSON.stringify(written)).not.toMatch(/null|\{\}/)
  })

  test.each(["PATCH", "PUT"])("a value that a %s cannot unset is let go, until it is set again", async (updateWith) => {
    const { apply, objects } = await start(() => ({ id, note, size: note }), {
      updateWith,
      names: { size: { permanent: true } }
    })
    for (const body of [{ size: "s" }, {}, { note: "a" }]) await apply(body)
    expect(objects.get("/things/o1")).toEqual({ id: "o1", note: "a", size: "s" })
    await apply({ size: "l" })
    expect(objects.get("/things/o1")?.size).toBe("l")
  })

  test("a write-only value goes with the update that its version causes", async () => {
    const password = Attribute.optional(Schema.String, { writeOnly: true })
    const { apply } = await start(() => ({ id, password, version: note }), { names: { version: null } })
    await apply({ password: "old", version: "1" })
    expect(await apply({ password: "new", version: "2" })).toEqual([["PATCH /v1/things/o1", { password: "new" }]])
  })

  test("one handler is replaced, and the others stay", async () => {
    const seen: Array<unknown> = []
    const { apply } = await start(fields, {
      create: (input: Tree, _: unknown, usual: (input: Tree) => unknown) => usual({ ...input, labels: {} }),
      gates: {
        beta: {
          write: (changes: Tree, _: unknown, usual: (changes: Tree) => Effect.Effect<unknown>) =>
            Effect.tap(usual(changes), () => Effect.sync(() => seen.push(changes)))
        }
      }
    })
    expect(await apply({ theme: "dark" })).toEqual([
      ["POST /v1/things", { labels: {} }],
      ["PATCH /beta/things/o1", { theme: "dark" }]
    ])
    expect([seen, await apply()]).toEqual([[{ theme: "dark" }], [["DELETE /v1/things/o1", {}]]])
  })
})

describe("writes that take a while", () => {
  const fields = () => ({ id, note, status: Attribute.computed(Schema.String, { volatile: true }) })
  const operation = {
    done: ({ state }: Tree) => state === "done",
    error: ({ problem }: Tree) => problem,
    object: ({ thing }: Tree) => ({ id: thing })
  }
  /** Each write is an operation, which gives these reports in turn. */
  const slow = async (reports: ReadonlyArray<Tree>, first: Tree = {}, link = "/operations/1") => {
    let polls = 0
    const lab = await start(fields, { operation }, (request) => {
      if (request.url === "/operations/1") return [200, reports[Math.min(polls++, reports.length - 1)]]
      if (request.method === "GET") return undefined
      polls = 0
      lab.store({ ...request, body: { ...request.body, status: "up" } })
      return [202, { id: "job-1", ...first }, { "operation-location": link }]
    })
    return { ...lab, polls: () => polls }
  }

  test("each write waits for its operation, which tells the id", async () => {
    const { apply, state, polls } = await slow([{}, {}, { state: "done", thing: "o1" }])
    for (const body of [{ note: "a" }, { note: "b" }, undefined]) {
      await apply(body)
      expect(polls()).toBe(3)
      if (body) expect(state()?.attributes).toMatchObject({ id: "o1", status: "up", ...body })
    }
  })

  test("an operation that fails leaves its object in state, tainted", async () => {
    const { error, state } = await slow([{}, { problem: "Out of quota" }], { thing: "o1" })
    expect(await error({})).toContain("Out of quota")
    expect(state()).toMatchObject({ tainted: true, attributes: { id: "o1" } })
  })

  test("so does one that never ends", async () => {
    const { harness, state } = await slow([{}], { thing: "o1" })
    const { diagnostics } = await harness.apply({ resources: { [it]: { timeouts: { create: "2s" } } } })
    expect(diagnostics[0]?.detail).toContain("timed out")
    expect(state()).toMatchObject({ tainted: true, attributes: { id: "o1" } })
  })

  test("one that fails before it tells an id says that the object may exist", async () => {
    const { error, state } = await slow([{ problem: "Broken" }])
    expect([await error({}), state()]).toEqual([expect.stringMatching(/Broken.*may exist/s), undefined])
  })

  test("a link to another server or to beta is not followed", async () => {
    const other = await serve()
    for (const link of [`${other.url}/operations/1`, "/beta/operations/1"]) {
      const { error, lines } = await slow([], { thing: "o1" }, link)
      expect([await error({}), lines()]).toEqual([expect.stringContaining("was not followed"), ["POST /v1/things"]])
    }
    expect(other.requests).toEqual([])
  })

  test("an object is read until it is ready, and after a delete until it is gone", async () => {
    let left = 0
    const lab = await start(fields, { ready: ({ status }: Tree) => status === "up" }, (request) => {
      if (request.method !== "GET") left = 3
      else if (left-- > 0) return [200, { id: "o1", status: "changing" }]
      const [status, object] = lab.store({ ...request, body: { ...request.body, status: "up" } })
      return [status, request.method === "POST" ? { id: "o1", status: "changing" } : object]
    })
    await lab.harness.apply({ resources: { [it]: {} } })
    expect(lab.state()?.attributes.status).toBe("up")
    await lab.apply()
    expect(left).toBe(-1)
  })
})

test.each<[object, string]>([
  [{ path: "/things/{nothing}" }, "{nothing} in a path"],
  [{ path: "https://other.test/things/{id}" }, "no host"],
  [{ path: "/things/:id" }, "Write {id}"],
  [{ path: "/things/{id" }, "a brace without its partner"],
  [{ delete: null }, "requests: { delete: ... }"],
  [{ requests: { update: { sends: [] } } }, "no update that sends note"],
  [{ requests: { update: { always: ["notes"] } } }, "sends notes"],
  [{ requests: { update: { header: {} } } }, "has header in a request"],
  [{ requests: { patch: "PUT" } }, "has patch in its requests"],
  [{ requests: { update: "put" } }, "has the method put"],
  [{ requests: { delete: { query: { force: "{forced}" } } } }, "{forced} in a request"],
  [{ path: "/settings" }, 'createWith: "PUT"'],
  [{ createWith: "PUT" }, "id cannot be computed"],
  [{ names: { notes: "x" } }, "has notes in its names"],
  [{ operation: { done: () => true } }, "needs operation.object"]
])("the declaration %j is refused", (options, words) => {
  const { client } = declare("https://unused.invalid")
  expect(() => Rest.resource("thing", { id, note }, { client, path: "/things/{id}", ...options })).toThrow(words)
})
