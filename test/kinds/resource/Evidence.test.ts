/** State changes only on what the service shows, through plain handlers and with no option. */
import * as Schema from "effect/Schema"
import { Attribute, Block, type Fields, Provider, Resource } from "plansafe"
import { type Body, Harness } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import { said, text } from "./Records.ts"
import { hurried } from "./Registry.ts"
import { it, shapes } from "./Shapes.ts"

interface Manners {
  /** What the service stores of a write, given what it has. */
  keeps: (sent: Body, held: Body) => Body
  /** What a write returns. */
  answers: (object: Body) => unknown
  /** What a read returns. */
  shows: (object: Body) => unknown
}

const open = async (fields: Fields, options: object = {}) => {
  const { services, time } = hurried()
  const manners: Manners = { keeps: (sent) => sent, answers: (object) => object, shows: (object) => object }
  const api = { held: {} as Body, requests: [] as Array<string>, sent: [] as Array<Body> }
  const write = (name: string) => (input: Body) => {
    api.requests.push(name)
    api.sent.push(input)
    api.held = manners.keeps(input, api.held)
    const answer = manners.answers({ id: "1", ...api.held })
    return name === "create" ? { id: "1", ...(answer as object) } : answer
  }
  const read = () => {
    api.requests.push("read")
    return manners.shows({ id: "1", ...api.held })
  }
  const handlers = {
    import: "id",
    create: write("create"),
    update: write("update"),
    read,
    delete: () => {},
    ...options
  }
  const disk = Resource.make(
    "disk",
    { id: Attribute.computed(Schema.String), ...(fields as object) },
    handlers as never
  )
  const harness = await Harness.open(Provider.make("lab", { resources: [disk] }), { services })
  const plan = (body: Body, id?: string) => harness.plan({ resources: { [it]: body }, import: id ? { [it]: id } : {} })
  const apply = async (body: Body) => (await plan(body)).apply()
  return { api, manners, time, plan, apply, state: () => harness.state()[it], [Symbol.asyncDispose]: harness.close }
}

const name = Attribute.required(Schema.String)
const silent = () => undefined
const hides = /unread|ignoreExtraKeys|fault in the provider/

describe.each(shapes)("in %s", (_, { declare, wrap }) => {
  const kinds: ReadonlyArray<readonly [string, Fields[string], unknown]> = [
    ["an optional value", text, "v"],
    ["an optionalComputed value", Attribute.optionalComputed(Schema.Int), 1],
    ["a value that replaces", Attribute.optional(Schema.Boolean, { replace: true }), true],
    ["a list", Attribute.optional(Schema.Array(Schema.String)), ["v"]]
  ]

  test.each(kinds)("a create that drops %s fails and names it, although its reply has it", async (_, extra, value) => {
    await using disk = await open(declare({ note: text, extra }))
    disk.manners.keeps = () => wrap({ note: "n" })
    disk.manners.answers = () => wrap({ note: "n", extra: value })
    const message = said(await disk.apply(wrap({ note: "n", extra: value })))
    expect(message).toMatch(/^The service did not keep .*extra/)
    expect(message).not.toMatch(hides)
    expect(disk.state()).toMatchObject({ tainted: true, attributes: wrap({ note: "n", extra: null }) })
  })

  test.each([
    ["the object", (object: Body) => object],
    ["nothing", silent]
  ])("an update that is ignored and returns %s fails, and is made again", async (_, answers) => {
    await using disk = await open(declare({ note: text, secret: Attribute.optional(Schema.String, { unread: true }) }))
    await disk.apply(wrap({ note: "a", secret: "a" }))
    Object.assign(disk.manners, { answers, keeps: (_: Body, held: Body) => held })
    expect(said(await disk.apply(wrap({ note: "b", secret: "b" })))).toMatch(/^The service did not keep/)
    expect(disk.state()?.attributes).toMatchObject(wrap({ note: "a", secret: "a" }))
    disk.manners.keeps = (sent) => sent
    expect((await disk.apply(wrap({ note: "b", secret: "b" }))).diagnostics).toEqual([])
  })
})

describe("advice hides no loss", () => {
  const fields = { name, note: text, labels: Attribute.optional(Schema.Record(Schema.String, Schema.String)) }
  const before = { name: "a", note: "n", labels: { x: "1", y: "2" } }
  const merges = (sent: Body, held: Body) => ({
    ...sent,
    labels: { ...(held.labels as object), ...(sent.labels as object) }
  })

  describe.each([
    ["the object", (object: Body) => object],
    ["nothing", silent]
  ])("when the update returns %s", (_, answers) => {
    test.each<[string, Body, Manners["keeps"], RegExp]>([
      [
        "a removed key stays",
        { labels: { x: "1" } },
        merges,
        /^The service did not keep the change to labels.*merge-patch/
      ],
      [
        "a removed value stays",
        { note: null },
        (_, held) => held,
        /^The service did not keep the change to note.*unset: ""/
      ],
      [
        "another value is erased",
        { name: "b" },
        ({ note: _, ...rest }) => rest,
        /^The service did not keep note.*erased/
      ],
      ["someone else edits it", { name: "b" }, (sent) => ({ ...sent, note: "theirs" }), /^note changed meanwhile/]
    ])("and %s", async (_, change, keeps, expected) => {
      await using disk = await open(fields)
      await disk.apply(before)
      Object.assign(disk.manners, { keeps, answers })
      const message = said(await disk.apply({ ...before, ...change }))
      expect(message).toMatch(expected)
      expect(message).not.toMatch(hides)
      expect(disk.state()?.attributes).toMatchObject({ note: null, ...disk.api.held })
    })
  })

  test.each<[string, Body, string]>([
    ["a mask", { note: "****" }, "unread"],
    ["a key of the service's own", { labels: { x: "1", y: "2", z: "3" } }, "ignoreExtraKeys"]
  ])("%s in a new object is offered its option", async (_, change, option) => {
    await using disk = await open(fields)
    disk.manners.keeps = (sent) => ({ ...sent, ...change })
    expect(said(await disk.apply(before))).toContain(option)
  })
})

describe("a reply that is not about the object", () => {
  const fields = { name: Attribute.required(Schema.String, { replace: true }), note: text }
  const replies: ReadonlyArray<readonly [object, string]> = [
    [{}, "shows nothing"],
    [{ error: "try later" }, "shows nothing"],
    [{ id: undefined, name: undefined, note: undefined }, "shows nothing"],
    [{ id: "2", name: "other", note: "theirs" }, "about another"],
    [{ id: null, name: null, note: null }, "about another"]
  ]

  test.each(replies)("%j fails a refresh, and confirms no write", async (reply, message) => {
    await using disk = await open(fields)
    await disk.apply({ name: "a", note: "n" })
    const before = disk.state()
    const plan = await disk.plan({ name: "a", note: "m" })
    Object.assign(disk.manners, { shows: () => reply, answers: () => reply })
    expect(said(await plan.apply())).toContain(message)
    expect(said(await disk.plan({ name: "a", note: "n" }))).toContain(message)
    expect(disk.state()).toEqual(before)
  })
})

test("an import whose read is about another object fails, unless it asked by that object's name", async () => {
  await using disk = await open({ name })
  disk.manners.shows = () => ({ id: "2", name: "theirs" })
  expect(said(await disk.plan({ name: "a" }, "1"))).toContain("about another")
  expect(await disk.plan({ name: "theirs" }, "theirs")).toMatchObject({ ok: true, changes: { [it]: "import" } })
})

test("an object that is imported by name, and is made anew under it, is that object", async () => {
  await using disk = await open({ name }, { import: "name" })
  await disk.apply({ name: "a" })
  disk.manners.shows = () => ({ id: "2", name: "b" })
  expect(said(await disk.plan({ name: "a" }))).toContain("about another")
  disk.manners.shows = () => ({ id: "2", name: "a" })
  expect([(await disk.apply({ name: "a" })).diagnostics, disk.state()?.attributes.id]).toEqual([[], "2"])
})

test.each<[Body, Fields[string], string]>([
  [{}, Attribute.optional(Schema.Unknown, { replace: true }), 'extra["type"]'],
  [{ extra: { a: "1" } }, Attribute.optional(Schema.Unknown, { replace: true }), 'extra["type"]'],
  [{ extra: { a: "1" } }, Attribute.optional(Attribute.map(Schema.String), { replace: true }), "ignoreExtraKeys"],
  [{ extra: { a: "1" } }, Attribute.optional(Attribute.map(Schema.String)), ""]
])("a key that only the read shows fails a create if it would replace the object (%#)", async (body, extra, cure) => {
  await using disk = await open({ name, extra })
  disk.manners.answers = silent
  disk.manners.keeps = (sent) => ({ ...sent, extra: { ...(sent.extra as object), type: "classic" } })
  const result = await disk.apply({ name: "a", ...body })
  expect([result.ok, said(result)]).toEqual([cure === "", expect.stringContaining(cure)])
})

test("a dynamic value that an update does not clear is an error", async () => {
  await using disk = await open({ name, extra: Attribute.optional(Schema.Unknown) })
  await disk.apply({ name: "a", extra: { a: 1 } })
  disk.manners.keeps = (_, held) => held
  expect(said(await disk.apply({ name: "a" }))).toContain("did not keep the change to extra")
})

test.each([silent, (object: Body) => object])("a block that keeps its old label is an error (%#)", async (answers) => {
  await using disk = await open({ user: Block.map({ note: text }) })
  await disk.apply({ user: { old: { note: "n" } } })
  Object.assign(disk.manners, { answers, keeps: (_: Body, held: Body) => held })
  expect(said(await disk.apply({ user: { added: { note: "n" } } }))).toMatch(/^The service did not keep/)
  expect(disk.state()?.attributes.user).toEqual({ old: { note: "n" } })
})

test("a create that gives no id, and that no read finds, records nothing and may exist", async () => {
  await using disk = await open({ name }, { create: () => ({}), read: () => null })
  expect([said(await disk.apply({ name: "a" })), disk.state()]).toEqual([
    expect.stringContaining("may have created"),
    undefined
  ])
})

test("a token that a new element is shown once outlives an update that fails", async () => {
  const user = Block.list({ name, token: Attribute.computed(Schema.String, { unread: true }) }, { key: "name" })
  await using disk = await open({ note: text, user })
  await disk.apply({ note: "n" })
  disk.manners.keeps = () => ({ note: "theirs", user: [{ name: "a", token: "once" }] })
  expect((await disk.apply({ note: "n", user: [{ name: "a" }] })).ok).toBe(false)
  expect(disk.state()?.attributes.user).toEqual([{ name: "a", token: "once" }])
})

test("a value that the plan hook promised must show too", async () => {
  let hash = "one"
  await using disk = await open({ hash: Attribute.computed(Schema.String) }, { plan: () => ({ hash }) })
  Object.assign(disk.manners, { answers: silent, keeps: () => ({ hash: "one" }) })
  expect((await disk.apply({})).diagnostics).toEqual([])
  hash = "two"
  expect([(await disk.apply({})).ok, disk.state()?.attributes.hash]).toEqual([false, "one"])
})

describe("waiting", () => {
  test("a create waits for an object that shows after 45 s, and an update for a value that shows after 3 s", async () => {
    await using disk = await open({ name })
    disk.manners.shows = (object) => (disk.time() < 45_000 ? null : object)
    expect((await disk.apply({ name: "a" })).diagnostics).toEqual([])
    const start = disk.time()
    disk.manners.shows = disk.manners.answers = (object) =>
      disk.time() < start + 3000 ? { ...object, name: "a" } : object
    expect((await disk.apply({ name: "b" })).diagnostics).toEqual([])
  })

  test("an object that never shows is kept, may exist, and is waited for by the next refresh", async () => {
    await using disk = await open({ name })
    disk.manners.shows = (object) => (disk.time() < 150_000 ? null : object)
    expect(said(await disk.apply({ name: "a" }))).toMatch(/given 2m.*may exist/)
    expect(disk.time()).toBe(120_000)
    expect((await disk.plan({ name: "a" })).changes).toEqual({ [it]: "replace" })
  })
})

test("a well-behaved service sees one more request for a create, and none for an update or a refresh", async () => {
  await using disk = await open({ name, note: text })
  const requests = async (body: Body) => {
    expect((await disk.apply(body)).diagnostics).toEqual([])
    return disk.api.requests.splice(0)
  }
  expect(await requests({ name: "a", note: "n" })).toEqual(["create", "read"])
  expect(await requests({ name: "a", note: "n" })).toEqual(["read"])
  expect(await requests({ name: "b", note: "n" })).toEqual(["read", "update"])
  disk.manners.answers = ({ note: _, ...rest }) => rest
  expect(await requests({ name: "b" })).toEqual(["read", "update"])
  disk.manners.answers = silent
  expect(await requests({ name: "c" })).toEqual(["read", "update", "read"])
})

describe("a write-only value", () => {
  const secret = Attribute.optional(Schema.String, { writeOnly: true })
  const version = Attribute.optional(Schema.Int)

  test.each(["password_wo_version", "password_version"])(
    "is sent at create and when %s changes, which no read need show",
    async (key) => {
      await using disk = await open({ name, password_wo: secret, [key]: version })
      disk.manners.keeps = ({ name }) => ({ name })
      for (const [name, password_wo, number] of [
        ["a", "one", 1],
        ["b", "two", 1],
        ["b", "three", 2]
      ])
        expect((await disk.apply({ name, password_wo, [key]: number })).diagnostics).toEqual([])
      expect(disk.api.sent.map(({ password_wo }) => password_wo)).toEqual(["one", null, "three"])
    }
  )

  test("is sent for a new block, and with every update if it has no version", async () => {
    await using disk = await open({ name, token: secret, user: Block.map({ pin: secret, pin_version: version }) })
    const user = { pin: "p", pin_version: 1 }
    await disk.apply({ name: "a", token: "t", user: { old: user } })
    await disk.apply({ name: "a", token: "t", user: { old: user, added: user } })
    expect(disk.api.sent[1]).toMatchObject({ token: "t", user: { old: { pin: null }, added: { pin: "p" } } })
  })
})

test("a hook's change that no handler would write fails the plan", async () => {
  let hash = "one"
  await using disk = await open(
    { hash: Attribute.computed(Schema.String) },
    { update: undefined, plan: () => ({ hash }) }
  )
  expect((await disk.apply({})).diagnostics).toEqual([])
  hash = "two"
  expect(said(await disk.plan({}))).toMatch(/plan hook.*hash is changed by it.*replace: true/)
})
