import { unknown } from "plansafe"
import { Harness, later, ref } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import * as Depot from "./Depot.ts"

const resources = { "depot_box.x": { name: "x" } }
const env = { DEPOT_TOKEN: "t0ken" }

const open = async (variables: Record<string, string> = env) => {
  const depot = Depot.make()
  return { ...depot, harness: await Harness.open(depot.provider, { env: variables }) }
}

const created = async (host = "a", failCreate = false) => {
  const depot = await open()
  depot.faults.failCreate = failCreate
  expect((await depot.harness.apply({ provider: { host }, resources })).ok).toBe(!failCreate)
  depot.faults.failCreate = false
  depot.log.length = 0
  return { ...depot, before: depot.harness.state(), [Symbol.asyncDispose]: depot.harness.close }
}

const said = (severity: string, summary: string, detail = "") => ({
  severity,
  summary: expect.stringContaining(summary),
  detail: expect.stringContaining(detail)
})

describe("unknown is never read as unset", () => {
  test("an unknown host is replaced by neither its loopback default nor its variable", async () => {
    const depot = await open()
    await using harness = depot.harness
    const config = { provider: { host: later("a"), token: "for-a" }, resources }
    expect(await harness.plan(config)).toMatchObject({ diagnostics: [], changes: { "depot_box.x": "create" } })
    const plan = await harness.plan({ ...config, env: { DEPOT_HOST: "decoy" } })
    expect(plan.planned["depot_box.x"]?.provider_target).toEqual({ host: unknown })
    expect(depot.log).toEqual([])
    expect((await plan.apply()).diagnostics).toEqual([])
    expect(depot.log).toEqual(["connect a", "create a", "read a"])
  })

  test("an unknown host keeps the state with a warning, and the delete goes only to the known host", async () => {
    await using depot = await created()
    const config = { provider: { host: later("a") }, resources }
    const refreshed = await depot.harness.apply(config)
    expect(refreshed).toMatchObject({ diagnostics: [said("warning", "not refreshed, because host is not known")] })
    expect(refreshed.changes).toEqual({})
    expect(depot.harness.state()).toEqual(depot.before)
    const plan = await depot.harness.plan(config, { destroy: true })
    expect(depot.log).toEqual([])
    expect((await plan.apply()).ok).toBe(true)
    expect(depot.log).toEqual(["connect a", "delete a"])
    expect(depot.harness.state()).toEqual({})
  })

  test("an unknown required token passes the plan, and is demanded at apply", async () => {
    const depot = await open({})
    await using harness = depot.harness
    const plan = await harness.plan({ provider: { host: "a", token: later(null) }, resources })
    expect(plan).toMatchObject({ diagnostics: [], changes: { "depot_box.x": "create" } })
    expect((await plan.apply()).diagnostics).toMatchObject([said("error", "Missing token", "DEPOT_TOKEN")])
    expect(depot.log).toEqual([])
    expect((await harness.apply({ provider: { host: "a", token: later("t0ken") }, resources })).ok).toBe(true)
  })

  test("a data source names the unknown setting and depends_on, and is read once it waits", async () => {
    await using depot = await created()
    const provider = { host: later("a") }
    const early = await depot.harness.plan({ provider, resources: { "data.depot_box.x": { name: "x" } } })
    expect(early.diagnostics).toContainEqual(
      expect.objectContaining(said("error", "until host is known", "depends_on"))
    )
    expect(depot.log).toEqual([])
    const waiting = { "depot_box.y": { name: "y" }, "data.depot_box.y": { name: ref("depot_box.y.id") } }
    expect((await depot.harness.apply({ provider, resources: waiting })).ok).toBe(true)
    expect(depot.harness.state()["data.depot_box.y"]?.attributes.id).toBe("y")
  })

  test("an import block names the unknown setting and -target", async () => {
    const depot = await open()
    await using harness = depot.harness
    const result = await harness.apply({ provider: { host: later("a") }, resources, import: { "depot_box.x": "x" } })
    expect(result.diagnostics).toMatchObject([said("error", "Cannot import depot_box until host is known", "-target")])
    expect([depot.log, harness.state()]).toEqual([[], {}])
  })
})

describe("the wrong server is never read as gone", () => {
  test("an unreachable server fails the refresh and leaves the state intact", async () => {
    await using depot = await created()
    depot.faults.unreachable = true
    const result = await depot.harness.apply({ provider: { host: "a" }, resources })
    expect(result.diagnostics).toMatchObject([said("error", "Cannot read depot_box", "ECONNREFUSED")])
    expect(depot.harness.state()).toEqual(depot.before)
  })

  test("a tainted object's delete is not sent to the host that an unknown turns out to be", async () => {
    await using depot = await created("a", true)
    const result = await depot.harness.apply({ provider: { host: later("b") }, resources })
    expect(result.changes).toEqual({ "depot_box.x": "replace" })
    expect(result.diagnostics.at(-1)).toMatchObject(said("error", "host changed", 'was "a" and is now "b"'))
    const { attributes } = depot.before["depot_box.x"] ?? expect.fail()
    expect([depot.log, depot.harness.state()]).toMatchObject([[], { "depot_box.x": { attributes, tainted: true } }])
  })

  test.each([true, false])(
    "with no block or resource left, a variable cannot move a delete (refresh %s)",
    async (refresh) => {
      await using depot = await created()
      const result = await depot.harness.apply({ env: { DEPOT_HOST: "b" } }, { refresh })
      expect(result.diagnostics).toMatchObject([said("error", "host changed", "DEPOT_HOST")])
      expect([depot.log, depot.harness.state()]).toEqual([[], depot.before])
    }
  )

  test("an import records its target", async () => {
    await using depot = await created()
    const config = { resources: { ...resources, "depot_box.y": { name: "x" } }, import: { "depot_box.y": "x" } }
    expect((await depot.harness.apply({ ...config, provider: { host: "a" } })).ok).toBe(true)
    expect(depot.harness.state()["depot_box.y"]?.attributes.provider_target).toEqual({ host: "a" })
  })

  test("an unknown acceptance accepts nothing, and the error says why", async () => {
    await using depot = await created()
    const result = await depot.harness.plan({ provider: { host: "b", accept_target_change: later("b") }, resources })
    expect(result.diagnostics).toMatchObject([said("error", "host changed", "must be known at plan time")])
  })

  test.each([
    ["DB.example:3306/", "db.example:3306"],
    ["HTTPS://Api.Example:443/Base//", "https://api.example/Base"],
    ["https://root:hunter2@api.example/?key=hunter2", "https://api.example"],
    ["mysql://root:hunter2@DB.example:3306/", "mysql://db.example:3306"]
  ])("the target %s is recorded as %s", async (host, recorded) => {
    await using depot = await created(host)
    expect(depot.before["depot_box.x"]?.attributes.provider_target).toEqual({ host: recorded })
  })
})
