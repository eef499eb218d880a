/** Each element keeps its own values, as the service sees it, however a collection is edited. */
import * as Schema from "effect/Schema"
import { Attribute, Block, type Fields, isUnknown, Provider, ProviderConfig, Resource, unknown } from "plansafe"
import { type Body, Harness, later } from "plansafe/testing"
import { describe, expect, test } from "vitest"

interface Row {
  name: string
  id: string
  token: string
  size: unknown
  mfa: unknown
}

const config = ProviderConfig.make({ beta: Attribute.optional(Schema.Boolean) })
const beta = config.gate("beta", { enable: "beta", default: "open" })

const members = {
  name: Attribute.required(Schema.String),
  size: Attribute.optional(Schema.Int),
  id: Attribute.computed(Schema.String),
  token: Attribute.computed(Schema.String),
  mfa: Attribute.optional(Schema.Boolean, { gate: beta })
}

const key = "name"
const shapes = {
  "list of blocks": (fields: typeof members) => Block.list(fields),
  "set of blocks": (fields: typeof members) => Block.set(fields),
  "nested list": (fields: typeof members) => Attribute.required(Attribute.list(Attribute.object(fields))),
  "nested set": (fields: typeof members) => Attribute.required(Attribute.set(Attribute.object(fields))),
  "keyed list": (fields: typeof members) => Block.list(fields, { key }),
  "keyed set": (fields: typeof members) => Attribute.required(Attribute.set(Attribute.object(fields)), { key })
}

interface Manners {
  /** Whether `update` returns the rows, with the token of each new one. */
  answers?: boolean
  /** Whether every stable write gives every row a new id. */
  renumbers?: boolean
  reverses?: boolean
  betaFails?: boolean
}

/** A service whose stable write replaces all the rows, drops their gated values, and shows each token once. */
const open = async (cli: string | undefined, group: Fields[string], manners: Manners = {}) => {
  const service = { rows: [] as Array<Row>, serial: 0 }
  const shown = <A>(rows: ReadonlyArray<A>) => (manners.reverses ? rows.toReversed() : rows)
  const put = (input: Body) => {
    const before = service.rows
    service.rows = (input.group as ReadonlyArray<Row>).map(({ name, size }) => {
      const old = before.find((row) => row.name === name)
      const id = old && !manners.renumbers ? old.id : `id-${++service.serial}`
      return { name, size, id, token: `token-${name}`, mfa: null }
    })
    const isNew = (name: string) => !before.some((row) => row.name === name)
    return {
      group: shown(service.rows.map(({ name, size, id, token }) => ({ name, size, id, ...(isNew(name) && { token }) })))
    }
  }
  const handlers = {
    create: put,
    update: (input: Body) => {
      const result = put(input)
      return manners.answers ? result : undefined
    },
    read: () => ({ group: shown(service.rows.map(({ name, size, id }) => ({ name, size, id }))) }),
    delete: () => {},
    beta: {
      read: () => ({ group: shown(service.rows.map(({ id, name, mfa }) => ({ id, name, mfa }))) }),
      write: (changes: { group: Array<Row> }, { state }: { state: { group: Array<Row> } }) => {
        if (manners.betaFails) throw new Error("beta is down")
        for (const [at, { mfa }] of changes.group.entries()) {
          const row = service.rows.find(({ id }) => id === state.group[at]?.id)
          if (row === undefined) throw new Error(`No row has the id ${state.group[at]?.id}`)
          row.mfa = mfa
        }
      }
    }
  }
  const team = Resource.make("team", { group }, handlers as never)
  const harness = await Harness.open(Provider.make("org", { config, resources: [team] }), { cli })
  const of = (rows: ReadonlyArray<Body>) => ({ resources: { "org_team.it": { group: rows } } })
  const byName = (rows: unknown, member: keyof Row) =>
    Object.fromEntries((rows as ReadonlyArray<Row>).map((row) => [row.name, row[member]]))
  const state = (member: keyof Row) => byName(harness.state()["org_team.it"]?.attributes.group, member)
  return {
    [Symbol.asyncDispose]: harness.close,
    service,
    state,
    held: (member: keyof Row) => byName(service.rows, member),
    planned: async (member: keyof Row, ...rows: ReadonlyArray<Body>) =>
      byName((await harness.plan(of(rows))).planned["org_team.it"]?.group, member),
    attempt: (...rows: ReadonlyArray<Body>) => harness.apply(of(rows)),
    apply: async (...rows: ReadonlyArray<Body>) => {
      const result = await harness.apply(of(rows))
      expect(result.diagnostics).toEqual([])
      expect(state("id")).toEqual(byName(service.rows, "id"))
      return result
    }
  }
}

const admins = { name: "admins", mfa: true }
const guests = { name: "guests" }

const single = async (cli: string | undefined, fields: Fields, options: object) => {
  const thing = Resource.make("thing", fields, {
    create: () => ({}),
    read: (state: object) => state,
    delete: () => {},
    ...options
  } as never)
  const harness = await Harness.open(Provider.make("org", { config, resources: [thing] }), { cli })
  return {
    [Symbol.asyncDispose]: harness.close,
    apply: (body: Body) => harness.apply({ resources: { "org_thing.it": body } })
  }
}

/** A real CLI gets one shape of each sort, since it costs a second for each apply. */
export const cases = (cli: string | undefined): void => {
  const chosen = Object.entries(shapes).filter(([name]) => !cli || ["list of blocks", "nested set"].includes(name))
  describe.each(chosen)("in a %s", (name, make) => {
    const group = make(members)

    test("a gated value follows its element through a swap, and the gate's write gets real ids", async () => {
      await using org = await open(cli, group, { renumbers: name === "list of blocks" })
      await org.apply(admins, guests)
      await org.apply(guests, admins)
      expect(org.held("mfa")).toEqual({ admins: true, guests: null })
      await org.apply({ ...guests, mfa: false }, admins)
      expect([org.held("mfa"), org.state("mfa")]).toEqual(Array(2).fill({ admins: true, guests: false }))
    })

    test("an element keeps its own token when its neighbour leaves the configuration, or the service", async () => {
      await using org = await open(cli, group, { answers: true })
      await org.apply({ name: "root" }, { name: "admin" }, { name: "guest" })
      await org.apply({ name: "admin" }, { name: "guest", size: 2 })
      expect(org.state("token")).toEqual({ admin: "token-admin", guest: "token-guest" })
      org.service.rows.shift()
      await org.apply({ name: "guest", size: 2 })
      expect(org.state("token")).toEqual({ guest: "token-guest" })
    })

    test("a gated value whose write failed is not in state, and the next apply writes it", async () => {
      const manners: Manners = {}
      await using org = await open(cli, group, manners)
      await org.apply(admins)
      manners.betaFails = true
      const rows = [{ name: "new", mfa: false }, admins]
      expect((await org.attempt(...rows)).ok).toBe(false)
      expect(org.state("mfa")).toEqual({ new: null, admins: true })
      manners.betaFails = false
      await org.apply(...rows)
      expect(org.held("mfa")).toEqual({ new: false, admins: true })
    })

    test("volatile: false keeps a value through an edit, and never gives it to another element", async () => {
      const id = Attribute.computed(Schema.String, { volatile: false })
      await using org = await open(cli, make({ ...members, id }))
      await org.apply({ name: "a", size: 1 }, { name: "b", size: 1 })
      const { a, b } = org.held("id")
      expect(await org.planned("id", { name: "a", size: later(2) }, { name: "c", size: 1 })).toEqual({ a, c: unknown })
      await org.apply({ name: "b", size: later(3) }, { name: "a", size: 2 })
      expect(org.state("id")).toEqual({ a, b })
    })
  })

  test("an unknown element that turns out to be a prior one breaks no promise of the plan", async () => {
    const id = Attribute.computed(Schema.String, { volatile: false })
    await using org = await open(cli, Block.list({ ...members, id }), { answers: true })
    await org.apply({ name: "a", size: 1 }, { name: "b" })
    const { diagnostics } = await org.attempt({ name: later("a"), size: 1 }, { name: "a", size: 2 })
    expect(diagnostics).toEqual([])
  })

  test("a keyed element keeps its computed values when it changes or moves, whatever order the service has", async () => {
    await using org = await open(cli, Block.list(members, { key }), { reverses: true, answers: true })
    await org.apply(admins, guests)
    const rows = [{ ...guests, size: 5 }, admins]
    expect(await org.planned("token", ...rows)).toEqual({ admins: "token-admins", guests: "token-guests" })
    await org.apply(...rows)
    expect(org.held("mfa")).toEqual({ admins: true, guests: null })
    expect((await org.apply(...rows)).changes).toEqual({})
  })

  test("a list without a key that comes back in another order gets no gated write", async () => {
    await using org = await open(cli, Block.list(members), { reverses: true })
    expect((await org.attempt(admins, guests)).ok).toBe(false)
    expect([org.held("mfa"), org.state("mfa")]).toEqual(Array(2).fill({ admins: null, guests: null }))
  })

  test("two elements with one key are refused", async () => {
    await using org = await open(cli, Block.list(members, { key }))
    const { diagnostics } = await org.attempt(guests, { ...guests, size: 1 })
    expect(diagnostics).toMatchObject([
      { summary: "group has an element twice", detail: expect.stringContaining("same name") }
    ])
    expect(org.service.rows).toEqual([])
  })

  test("moving a keyed element replaces nothing, and changing its create-only member does", async () => {
    const size = Attribute.optional(Schema.Int, { replace: true })
    await using org = await open(cli, Block.list({ ...members, size }, { key }))
    await org.apply({ name: "a", size: 1 }, { name: "b", size: 2 })
    expect((await org.apply({ name: "b", size: 2 }, { name: "a", size: 1 })).changes).toEqual({
      "org_team.it": "update"
    })
    expect((await org.apply({ name: "a", size: 2 }, { name: "b", size: 1 })).changes).toEqual({
      "org_team.it": "replace"
    })
  })

  test("a keyed list of plain objects may come back in another order", async () => {
    const rows = Attribute.required(Schema.Array(Schema.Struct({ name: Schema.String })), { key, replace: true })
    const back = { rows: [{ name: "b" }, { name: "a" }] }
    await using thing = await single(cli, { rows }, { create: () => back, read: () => back })
    const body = { rows: back.rows.toReversed() }
    expect((await thing.apply(body)).diagnostics).toEqual([])
    expect((await thing.apply(body)).changes).toEqual({})
  })

  test("an unknown that ends as another spelling of an element gives a valid final plan", async () => {
    const host = Block.set({ name: Attribute.required(Schema.String, { compare: "ignore-case" }), id: members.id })
    const write = (input: { host: Array<Row> }) => ({
      host: input.host.map(({ name }) => ({ name, id: `id-${name}` }))
    })
    await using thing = await single(cli, { host }, { create: write, update: write })
    await thing.apply({ host: [{ name: "web" }] })
    expect((await thing.apply({ host: [{ name: "Web" }, { name: later("WEB") }] })).diagnostics).toEqual([])
  })

  describe.each(["the hash", "unknown"])("when a plan hook gives %s for a file that changed", (gives) => {
    test.each(["alone", "beside a gated change", "in a block"])("update runs: %s", async (where) => {
      const file = { text: "one", uploaded: "", mfa: null as unknown }
      const hash = Attribute.computed(Schema.String)
      const nest = (body: Body): Body => (where === "in a block" ? { code: body } : body)
      const upload = () => {
        file.uploaded = file.text
        return nest({ hash: file.text })
      }
      await using thing = await single(
        cli,
        { mfa: members.mfa, ...(where === "in a block" ? { code: Block.single({ hash }) } : { hash }) },
        {
          create: upload,
          update: upload,
          plan: () => nest({ hash: gives === "unknown" && file.uploaded !== file.text ? unknown : file.text }),
          beta: { read: () => ({ mfa: file.mfa }), write: ({ mfa }: Body) => void Object.assign(file, { mfa }) }
        }
      )
      await thing.apply(nest({}))
      file.text = "two"
      const mfa = where === "beside a gated change" || null
      const { diagnostics, planned } = await thing.apply({ ...nest({}), mfa })
      expect([diagnostics, file]).toEqual([[], { text: "two", uploaded: "two", mfa }])
      if (where === "alone") expect(isUnknown(planned["org_thing.it"]?.hash)).toBe(gives === "unknown")
    })
  })

  test("gated values that a stable update drops are written again, and a volatile one is read after that", async () => {
    let held: Body = {}
    let etag = 0
    const write = (body: Body) => {
      held = { ...body, etag: ++etag }
      return held
    }
    const fields = { size: members.size, mfa: members.mfa, etag: Attribute.computed(Schema.Int, { volatile: true }) }
    await using thing = await single(cli, fields, {
      create: write,
      update: write,
      read: () => held,
      beta: { read: () => held, write: (changes: Body) => void write({ ...held, ...changes }) }
    })
    await thing.apply({ size: 1, mfa: true })
    await thing.apply({ size: 2, mfa: true })
    expect(held).toEqual({ size: 2, mfa: true, etag: 4 })
  })
}
