/** The wrong server, and a needless loss. `main` holds the cases in which a real CLI's order of calls matters. */
import { later } from "plansafe/testing"
import { expect, test } from "vitest"
import { at, box, offered, open, said } from "./Bank.ts"

const [a, b, c] = ["https://a.test", "https://b.test", "https://c.test"]
const on = (BANK_URL: string | undefined, more = {}, body = {}) => ({
  env: { BANK_URL, ...more },
  resources: box(body)
})
const theirs = { note: "theirs", region: null }

export const main = (cli: string | undefined): void => {
  test("another account on the same host is refused, and one accepted apply makes the objects there", async () => {
    await using bank = await open(cli, { identifies: true })
    const { harness, server, writes, recorded } = bank
    const as = (BANK_TOKEN: string, more = {}) => on(a, { BANK_TOKEN, ...more })
    await harness.apply(as("first-token"))
    const saved = await harness.plan({
      ...as("first-token"),
      resources: { ...box({ note: "n" }), "bank_box.b": { name: "b" } }
    })
    writes()
    expect((await saved.apply({ env: { BANK_TOKEN: "other-token" } })).ok).toBe(false)
    const refused = await harness.apply(as("other-token"))
    expect([said(refused), writes()]).toEqual([expect.stringMatching(/^target_id changed.*"id-1".*"id-2"/), []])

    const accepted = await harness.apply(as("other-token", offered(refused, "BANK_ACCEPT_EMPTY_TARGET")))
    expect([accepted.diagnostics, accepted.changes]).toEqual([[], { [at]: "create" }])
    expect([server(a, "other-token").objects.size, recorded()]).toEqual([1, { url: a, target_id: "id-2" }])
  })

  test("under a target_name, a tunnel may have a new port in each run", async () => {
    await using bank = await open(cli)
    const { harness, server } = bank
    const through = (port: number) => `http://localhost:${port}/`
    const named = (port: number, body = {}) => on(through(port), { BANK_TARGET_NAME: "prod" }, body)
    const create = await harness.plan(named(5001))
    expect(said(await create.apply({ env: { BANK_URL: through(5002) } }))).toBe("")
    const update = await harness.plan(named(5003, { note: "n" }))
    expect(said(await update.apply({ env: { BANK_URL: through(5004) } }))).toBe("")
    expect(server(through(1)).objects.get("a")?.note).toBe("n")
    server(through(1)).objects.clear()
    expect((await harness.plan(named(5005))).changes).toEqual({ [at]: "create" })
  })

  test("an inherited setting that is unknown replaces nothing, and stops the apply if it ends changed", async () => {
    await using bank = await open(cli)
    const { harness, writes } = bank
    const inRegion = (region: unknown) => ({ ...on(a), provider: { region } })
    await harness.apply(inRegion("eu"))
    writes()
    const same = await harness.apply(inRegion(later("eu")))
    expect([same.ok, same.changes, writes()]).toEqual([true, { [at]: "update" }, []])
    expect(said(same, "warning")).toContain("is kept unless region changes")
    expect([(await harness.apply(inRegion(later("us")))).ok, writes()]).toEqual([false, []])
    expect((await harness.plan(inRegion("us"))).changes).toEqual({ [at]: "replace" })
  })
}

export const tables = (): void => {
  test.each([
    ["unmarked", {}, { url: a }],
    ["nested", { nested: true }, { "cluster.host": a }],
    ["sensitive", { url: { sensitive: true } }, { url: expect.stringMatching(/^sha256-\w{16}$/) }]
  ])(
    "an address that is %s is the target, and the value that the error offers moves it",
    async (_, options, record) => {
      await using bank = await open(undefined, options)
      const { harness, server, writes, recorded } = bank
      expect(said(await harness.apply(on(a)))).toBe("")
      expect(recorded()).toEqual(record)
      server(b).objects.set("a", theirs)
      writes()
      for (const how of [{}, { refresh: false }, { destroy: true }, { destroy: true, refresh: false }])
        expect(said(await harness.apply(on(b, {}, { note: "n" }), how))).toMatch(/^(url|cluster.host) changed/)
      expect(writes()).toEqual([])
      const accept = offered(await harness.plan(on(b)), "BANK_ACCEPT_TARGET_CHANGE")
      expect((await harness.apply(on(b, accept, theirs))).diagnostics).toEqual([])
      expect((await harness.plan(on(b, {}, theirs))).diagnostics).toEqual([])
    }
  )

  test("target: false leaves an address out", async () => {
    await using bank = await open(undefined, { url: { target: false } })
    await bank.harness.apply(on(a))
    expect([(await bank.harness.plan(on(b))).changes, bank.recorded()]).toEqual([{ [at]: "create" }, undefined])
  })

  test.each([
    "https://me:hunter2@a.test/?token=hunter2&project=p",
    "me:hunter2@tcp(a.test)/db?key=hunter2",
    "Server=a.test;Password=hunter2;Database=d",
    "host=a.test password=hunter2 dbname=d",
    "https://hooks.a.test/services/hunter2"
  ])("no secret in %s reaches state or an error", async (url) => {
    await using bank = await open(undefined)
    expect(said(await bank.harness.apply(on(url)))).toBe("")
    const refused = said(await bank.harness.plan(on(url.replace("a.test", "b.test"))))
    expect(refused).toContain("url changed")
    expect(JSON.stringify(bank.harness.state()) + refused).not.toContain("hunter2")
  })

  test.each([
    ["?project=a", "?project=b", "url changed"],
    ["?project=a", "", "url changed"],
    ["", "?project=b", "Cannot tell whether"],
    ["?shard=a", "?shard=b", "Cannot tell whether"]
  ])("from %j to %j, gone is not believed until the operator says so", async (before, after, message) => {
    await using bank = await open(undefined)
    const { harness } = bank
    await harness.apply(on(a + before))
    const refused = await harness.apply(on(a + after))
    expect([said(refused), Object.keys(harness.state())]).toEqual([expect.stringContaining(message), [at]])
    const accepted = await harness.apply(on(a + after, offered(refused, "BANK_ACCEPT_EMPTY_TARGET")))
    expect([accepted.diagnostics, accepted.changes]).toEqual([[], { [at]: "create" }])
  })

  test("a new token in the query is no change", async () => {
    await using bank = await open(undefined)
    await bank.harness.apply(on(`${a}?project=p&token=one`))
    bank.server(`${a}?project=p`).objects.clear()
    expect((await bank.harness.plan(on(`${a}?project=p&token=two`))).changes).toEqual({ [at]: "create" })
  })

  const waysOut = ["BANK_ACCEPT_TARGET_CHANGE", "BANK_ACCEPT_EMPTY_TARGET"]
  test.each(waysOut.flatMap((name) => ["any", "ANY", "*", "true", a, c, `${b}.evil`].map((value) => [name, value])))(
    "%s=%s, left behind, deletes nothing on another server",
    async (name, value) => {
      await using bank = await open(undefined)
      await bank.harness.apply(on(a))
      bank.server(b).objects.set("a", theirs)
      bank.writes()
      const refused = await bank.harness.apply(on(b, { [name]: value }), { destroy: true })
      expect([said(refused), bank.writes()]).toEqual([expect.stringContaining("does not name this target"), []])
    }
  )

  test.each([undefined, "https://b.test/x,y", "https://b.test/x y"])("a move to %j has a name too", async (url) => {
    await using bank = await open(undefined)
    await bank.harness.apply(on(a))
    const accept = offered(await bank.harness.plan(on(url)), "BANK_ACCEPT_EMPTY_TARGET")
    expect((await bank.harness.apply(on(url, accept))).changes).toEqual({ [at]: "create" })
  })

  test("an empty target keeps what it has, gets what it lacks, and needs a refresh", async () => {
    await using bank = await open(undefined)
    const { harness, server } = bank
    const resources = { ...box(), "bank_box.b": { name: "b" } }
    await harness.apply({ ...on(a), resources })
    server(b).objects.set("a", { note: null, region: null })
    const config = { ...on(b), provider: { accept_empty_target: b }, resources }
    expect(said(await harness.apply(config, { destroy: true, refresh: false }))).toContain("without -refresh=false")
    expect((await harness.apply(config)).changes).toEqual({ "bank_box.b": "create" })
    expect([server(a).objects.size, server(b).objects.size]).toEqual([2, 2])
  })

  test("the error offers a target_name, which covers a new port and no other host or name", async () => {
    await using bank = await open(undefined)
    const { harness, recorded } = bank
    await harness.apply(on("localhost:1"))
    const name = offered(await harness.plan(on("localhost:2")), "BANK_TARGET_NAME")
    expect(said(await harness.plan(on("b.test:2", name)))).toContain("url changed")
    expect((await harness.apply(on("localhost:2", name))).diagnostics).toEqual([])
    expect(recorded()).toEqual({ url: "localhost:2", target_name: name.BANK_TARGET_NAME })
    expect(said(await harness.plan(on("localhost:2", { BANK_TARGET_NAME: "test" })))).toContain("target_name changed")
    bank.server("localhost:2").log.length = 0
    await harness.plan({ ...on("localhost:2"), provider: { target_name: later("test") } })
    expect(bank.server("localhost:2").log).toEqual([])
  })

  test("a name does not vouch for a loss on another host, and a run without it is offered the recorded one", async () => {
    await using bank = await open(undefined)
    const { harness } = bank
    const name = { BANK_TARGET_NAME: "prod" }
    await harness.apply(on("localhost:1", name))
    expect(offered(await harness.plan(on("localhost:2")), "BANK_TARGET_NAME")).toEqual(name)
    const accept = offered(await harness.plan(on("b.test:1", name)), "BANK_ACCEPT_EMPTY_TARGET")
    expect(accept).toEqual({ BANK_ACCEPT_EMPTY_TARGET: "prod" })
    expect((await harness.plan(on("b.test:2", { ...name, ...accept }))).changes).toEqual({ [at]: "create" })
  })

  test("a name stands in for a port that is a setting of its own", async () => {
    await using bank = await open(undefined, { url: { target: true }, port: { target: true } })
    await bank.harness.apply(on("localhost", { BANK_PORT: "1" }))
    const refused = await bank.harness.plan(on("localhost", { BANK_PORT: "2" }))
    expect(said(refused)).toContain("port changed")
    for (const BANK_PORT of ["2", "3"])
      expect(
        (await bank.harness.apply(on("localhost", { BANK_PORT, ...offered(refused, "BANK_TARGET_NAME") }))).ok
      ).toBe(true)
  })

  test("the service is asked who it is once a launch, and a new address for it is no change", async () => {
    await using bank = await open(undefined, { identifies: true })
    const { harness, server } = bank
    const resources = { ...box(), "bank_box.b": { name: "b" } }
    const create = await harness.plan({ ...on("localhost:1"), resources })
    expect(said(await create.apply({ env: { BANK_URL: "localhost:2" } }))).toBe("")
    const { log } = server("localhost:1")
    log.length = 0
    expect(await harness.plan({ ...on("localhost:3"), resources })).toMatchObject({ diagnostics: [], changes: {} })
    expect(log).toEqual(["WHO", "GET", "GET"])
  })

  test("state with only an address gains the id at that address, and no other is asked", async () => {
    await using bank = await open(undefined, { identifies: true })
    const { harness, server, recorded } = bank
    server(a).id = null
    await harness.apply(on(a))
    expect(recorded()).toEqual({ url: a })
    server(a).id = "late"
    expect([said(await harness.plan(on(b))), server(b).log]).toEqual([expect.stringContaining("url changed"), []])
    expect((await harness.apply(on(a))).changes).toEqual({})
    expect(recorded()).toEqual({ url: a, target_id: "late" })

    // Credentials that may not ask keep the id, and cannot vouch for a loss.
    server(a).id = null
    await harness.apply(on(a))
    expect(recorded()).toEqual({ url: a, target_id: "late" })
    server(a).objects.clear()
    expect(said(await harness.plan(on(a)))).toContain("Cannot tell whether")
  })

  test.each([new Error("It is down."), "" as const])(
    "if identify gives %o, only a create can be planned",
    async (id) => {
      await using bank = await open(undefined, { identifies: true })
      const { harness, server, writes } = bank
      server(a).id = id
      const plan = await harness.plan(on(a))
      expect([plan.ok, said(plan, "warning")]).toEqual([true, expect.stringContaining("Cannot tell which server")])
      server(a).id = "up"
      expect(said(await plan.apply())).toBe("")
      server(a).id = id
      writes()
      const refused = await harness.apply(on(a), { destroy: true, refresh: false })
      expect([said(refused), writes()]).toEqual([expect.stringContaining("Cannot tell which server"), []])
    }
  )

  test.each([
    ["a merged map", { tags: { team: "x" } }, { tags: later({ team: "x" }) }, { labels: { own: "y" } }, {}, "update"],
    ["part of a map", { tags: { team: "x" } }, { tags: { team: later("x") } }, {}, {}, "update"],
    ["a setting beside an edit", { region: "eu" }, { region: later("eu") }, {}, { note: "n" }, "update"],
    ["a setting beside a rename", { region: "eu" }, { region: later("eu") }, {}, { name: "b" }, "replace"]
  ])(
    "when %s is inherited and unknown, only the operator's own change counts",
    async (_, first, then, body, edit, change) => {
      await using bank = await open(undefined)
      await bank.harness.apply({ ...on(a, {}, body), provider: first })
      bank.writes()
      const { ok, changes } = await bank.harness.apply({ ...on(a, {}, { ...body, ...edit }), provider: then })
      expect([ok, changes, bank.writes().includes("DELETE")]).toEqual([true, { [at]: change }, change === "replace"])
    }
  )

  test("a replacement whose unknown value may need a closed gate is an error at plan, and an update is not", async () => {
    await using bank = await open(undefined)
    const { harness } = bank
    await harness.apply(on(a))
    const tint = later("red")
    expect(said(await harness.plan(on(a, {}, { name: "b", tint })))).toMatch(/^tint needs beta.*-target/)
    expect((await harness.plan(on(a, {}, { tint }))).ok).toBe(true)
    expect(said(await harness.apply(on(a, { BANK_BETA: "true" }, { name: "b", tint })))).toBe("")
  })
}
