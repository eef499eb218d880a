import * as Effect from "effect/Effect"
import { unknown } from "plansafe"
import { describe, expect, test } from "vitest"
import { checkPlan } from "../../../src/model/contract/PlanCheck.ts"
import * as Value from "../../../src/model/value/Value.ts"
import * as Depot from "./Depot.ts"

const run = Effect.runPromise
const none = new Uint8Array()
const allowed = { deferralAllowed: true }

/** A box that exists on the host `a`, and a session with these settings. */
const start = async (settings: object) => {
  const { provider, log } = Depot.make()
  const first = await Depot.session(provider, { host: "a", token: "t0ken" })
  const config = first.value("depot_box.x", { name: "x" })
  const { planned } = await run(first.box.plan({ prior: null, config, private: none, deferralAllowed: false }))
  const { state, private: bytes } = await run(first.box.apply({ prior: null, planned, config, private: none }))
  log.length = 0
  const session = await Depot.session(provider, { host: "a", token: "t0ken", ...settings })
  expect(session.diagnostics).toEqual([])
  return {
    ...session,
    log,
    config,
    planned,
    stored: { state, private: bytes },
    query: first.value("data.depot_box.x", { name: "x" })
  }
}

describe.each(["host", "token"])("while %s is unknown and the request allows deferral", (name) => {
  const warned = [{ severity: "warning", detail: expect.stringContaining(`${name} is not known`) }]

  test("the plan of a create, an update or a delete defers with the plan that it would have made", async () => {
    const { box, config, stored, value, log } = await start({ [name]: unknown })
    const changed = value("depot_box.x", { name: "x", note: "new" })
    for (const [prior, wanted] of [
      [null, config],
      [stored.state, changed],
      [stored.state, null]
    ] as const) {
      const request = { prior, config: wanted, private: none }
      const reply = await run(box.plan({ ...request, ...allowed }))
      const plain = await run(box.plan({ ...request, deferralAllowed: false }))
      expect(plain).toMatchObject({ deferred: false, diagnostics: [] })
      expect(reply).toEqual({ ...plain, deferred: true })
      expect(checkPlan(box.block, prior, wanted, reply.planned)).toEqual([])
    }
    expect(log).toEqual([])
  })

  test("a read defers with the prior state and private bytes", async () => {
    const { box, stored, log } = await start({ [name]: unknown })
    expect(await run(box.read({ ...stored, ...allowed }))).toMatchObject({
      ...stored,
      deferred: true,
      diagnostics: warned
    })
    expect(log).toEqual([])
  })

  test("an import and a data source defer with a known body, and warn a CLI that ignores the flag", async () => {
    const { box, lookup, query, log } = await start({ [name]: unknown })
    const imported = await run(box.import({ id: "x", ...allowed }))
    const found = await run(lookup.read({ config: query, ...allowed }))
    for (const reply of [imported, found]) {
      expect(reply).toMatchObject({ deferred: true, diagnostics: warned })
      expect(Value.isKnown(reply.state)).toBe(true)
    }
    expect([Value.get(imported.state, "id"), Value.get(found.state, "name"), log]).toEqual(["x", "x", []])
  })

  test("an apply does not defer: it fails naming the setting, before any request", async () => {
    const { box, config, planned, stored, log } = await start({ [name]: unknown })
    const changed = new Map(stored.state as Value.Entries).set("note", "new")
    for (const request of [
      { prior: null, planned, config },
      { prior: stored.state, planned: changed, config: new Map(config as Value.Entries).set("note", "new") },
      { prior: stored.state, planned: null, config: null }
    ]) {
      const reply = await run(box.apply({ ...request, private: stored.private }))
      expect(reply).not.toHaveProperty("deferred")
      expect(reply.state).toEqual(request.prior)
      expect(reply.diagnostics).toMatchObject([
        { severity: "error", summary: expect.stringContaining(`until ${name} is known`) }
      ])
    }
    expect(log).toEqual([])
  })

  test("a resource that needs no client carries on", async () => {
    const { label, value } = await start({ [name]: unknown })
    const request = { prior: null, config: value("depot_label.x", {}), private: none, ...allowed }
    expect(await run(label.plan(request))).toMatchObject({ deferred: false, diagnostics: [] })
  })
})

test.each([
  ["only a setting that the client does not list is unknown", { region: unknown }],
  ["all is known, as in the calls that Terraform makes during apply", {}]
])("nothing defers when %s", async (_, settings) => {
  const { box, lookup, config, query, stored, log } = await start(settings)
  const replies = [
    await run(box.plan({ prior: null, config, private: none, ...allowed })),
    await run(box.plan({ prior: stored.state, config: null, private: none, ...allowed })),
    await run(box.read({ ...stored, ...allowed })),
    await run(box.import({ id: "x", ...allowed })),
    await run(lookup.read({ config: query, ...allowed }))
  ]
  expect(replies.filter(({ deferred, diagnostics }) => deferred || diagnostics.length > 0)).toEqual([])
  expect(log).toEqual(["connect a", "read a", "find a"])
})

test("a plan defers for an unknown setting that it inherits, unless the resource has its own value", async () => {
  const { label, value } = await start({ region: unknown })
  const plan = (body: Record<string, unknown>) =>
    run(label.plan({ prior: null, config: value("depot_label.x", body), private: none, ...allowed }))
  expect([(await plan({})).deferred, (await plan({ region: "north" })).deferred]).toEqual([true, false])
})
