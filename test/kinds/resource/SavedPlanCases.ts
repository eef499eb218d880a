/** A plan is saved, something that it relied on changes, and then it is applied. The service is the judge. */
import { later } from "plansafe/testing"
import { expect, test } from "vitest"
import { home, open, said } from "./Registry.ts"

const beta = { REG_BETA: "true" }
const noBeta = { REG_BETA: "false" }
const other = "https://b.invalid"
const at = "reg_item.a"
const item = (body: object = {}) => ({ [at]: { name: "a", ...body } })

const gated = {
  "a property": [{ tint: "red" }, {}],
  "a nested attribute": [{ nested: { note: "n", tint: "red" } }, { nested: { note: "n" } }],
  "a map of blocks": [{ parts: { x: { note: "n", tint: "red" } } }, { parts: { x: { note: "n" } } }]
} as const

export const cases = (cli: string | undefined): void => {
  test.each([
    ["a gated property", "reg_item.a", { tint: "red" }, beta, noBeta, "beta"],
    ["a gated value", "reg_item.a", { size: "turbo" }, beta, noBeta, "beta"],
    ["an unmixed resource", "reg_policy.a", { tint: "red" }, beta, noBeta, "beta"],
    ["a gated type", "reg_preview.a", {}, beta, noBeta, "beta"],
    ["a waiver", at, { tier: "gold" }, { REG_IGNORE_VALIDATION: "tier" }, { REG_IGNORE_VALIDATION: undefined }, "tier"],
    ["a setting that a rule reads", at, { count_of: 5 }, {}, { REG_LIMIT: "2" }, "limit"],
    ["an inherited setting", at, {}, { REG_REGION: "eu" }, { REG_REGION: "us" }, "region"],
    ["the target", at, {}, {}, { REG_URL: other, REG_ACCEPT_TARGET_CHANGE: other }, "url"]
  ])("a replacement that relies on %s is refused before its delete", async (_, address, body, env, then, named) => {
    await using registry = await open(cli)
    const { harness, objects, writes } = registry
    expect(said(await harness.apply({ env, resources: { [address]: { name: "a" } } }))).toBe("")
    const config = { env, resources: { [address]: { name: "b", ...body } } }
    const plan = await harness.plan(config)
    writes()
    expect(said(await plan.apply({ env: then }))).toContain(named)
    expect([writes(), [...objects.keys()], Object.keys(harness.state())]).toEqual([[], [`${home}/1`], [address]])
    expect(said(await harness.apply(config))).toBe("")
    expect([...objects.keys()]).toEqual([`${home}/2`])
  })

  test.each(["tainted", "-replace"])("so is one that is %s, and its refusal does not block a destroy", async (how) => {
    await using registry = await open(cli)
    const { harness, objects, control, writes } = registry
    control.failCreate = how === "tainted"
    await harness.apply({ resources: item() })
    const plan = await harness.plan({ env: beta, resources: item({ tint: "red" }) }, { replace: [at] })
    writes()
    expect(said(await plan.apply({ env: noBeta }))).toContain("The old object was not deleted")
    expect([writes(), objects.size]).toEqual([[], 1])
    expect(said(await harness.apply({}, { refresh: false }))).toBe("")
    expect(objects.size).toBe(0)
  })

  test("a waiver that is unknown at plan is checked before the delete", async () => {
    await using registry = await open(cli)
    const { harness, objects } = registry
    await harness.apply({ resources: item() })
    const waiving = (names: ReadonlyArray<string>) =>
      harness.apply({ provider: { ignore_validation: later(names) }, resources: item({ name: "b", tier: "gold" }) })
    expect(said(await waiving([]))).toContain("tier:one-of")
    expect([...objects.keys()]).toEqual([`${home}/1`])
    expect(said(await waiving(["reg_item.tier"]))).toBe("")
  })

  test.each(Object.entries(gated))("a plan that forgets %s sends nothing to beta", async (_, [before, after]) => {
    await using registry = await open(cli)
    const { harness, objects, log } = registry
    await harness.apply({ env: beta, resources: item(before) })
    const plan = await harness.plan({ resources: item({ ...after, note: "new" }) })
    expect(said(plan, "warning")).toContain("is forgotten")
    log.length = 0
    expect(said(await plan.apply({ env: beta }))).toBe("")
    expect(log).toEqual(["PATCH v1", "GET v1"])
    expect(JSON.stringify(objects.get(`${home}/1`))).toContain('"tint":"red"')
  })

  test.each(Object.entries(gated))("a plan that clears %s fails under a closed gate", async (_, [before, after]) => {
    await using registry = await open(cli)
    const { harness, writes } = registry
    await harness.apply({ env: beta, resources: item(before) })
    const resources = item({ ...after, note: "new" })
    const plan = await harness.plan({ env: beta, resources })
    writes()
    expect(said(await plan.apply({ env: noBeta }))).toContain("tint needs beta features")
    expect(writes()).toEqual([])
    expect(harness.state()[at]?.attributes).toMatchObject(before)
  })

  test("without a refresh the last one's gate counts, and the error names a way forward that works", async () => {
    await using registry = await open(cli)
    const { harness, objects, writes } = registry
    await harness.apply({ env: beta, resources: item({ tint: "red", size: "turbo" }) })
    expect(said(await harness.plan({ resources: item() }, { refresh: false }))).toContain("without -refresh=false")
    writes()
    expect(said(await harness.apply({ resources: item() }))).toBe("")
    expect(writes()).not.toContain("PATCH beta")
    expect(objects.get(`${home}/1`)).toMatchObject({ tint: "red" })
  })

  test("a plan that forgets one property does not clear it because another turns out to need the gate", async () => {
    await using registry = await open(cli)
    const { harness, writes } = registry
    await harness.apply({ env: beta, resources: item({ tint: "red" }) })
    const plan = await harness.plan({ resources: item({ size: later("turbo") }) })
    writes()
    expect(said(await plan.apply({ env: beta }))).toContain("Cannot tell whether to clear tint")
    expect(writes()).toEqual([])
  })

  test("a create that was saved against one target is not made on another", async () => {
    await using registry = await open(cli)
    const plan = await registry.harness.plan({ resources: item() })
    expect(said(await plan.apply({ env: { REG_URL: other } }))).toContain("provider_target")
    expect(registry.log).toEqual([])
  })

  test("an accepted target that lacks the object fails a refresh and a destroy, and the object stays", async () => {
    await using registry = await open(cli)
    const { harness, objects, writes } = registry
    await harness.apply({ resources: item() })
    writes()
    const config = { env: { REG_URL: other, REG_ACCEPT_TARGET_CHANGE: other }, resources: item() }
    expect(said(await harness.apply(config))).toContain("REG_ACCEPT_EMPTY_TARGET=")
    expect(said(await harness.apply(config, { destroy: true }))).toContain("REG_ACCEPT_EMPTY_TARGET=")
    expect(said(await harness.apply(config, { destroy: true, refresh: false }))).toContain("without -refresh=false")
    expect([writes(), Object.keys(harness.state())]).toEqual([[], [at]])

    objects.set(`${other}/1`, { id: "1", name: "a" })
    expect(said(await harness.apply(config))).toBe("")
    objects.delete(`${other}/1`)
    expect((await harness.plan(config)).changes).toEqual({ [at]: "create" })
  })

  test("a -replace, which the provider is not told of, deletes nothing if an unknown value may need a closed gate", async () => {
    await using registry = await open(cli)
    await registry.harness.apply({ resources: item() })
    const plan = await registry.harness.plan({ resources: item({ size: later("turbo") }) }, { replace: [at] })
    expect(said(await plan.apply())).toContain("The old object was not deleted")
    expect(registry.objects.size).toBe(1)
  })

  test("a target that is spelt another way does not lose the object, and no password is stored", async () => {
    await using registry = await open(cli)
    const { harness, objects, writes } = registry
    const login = { REG_URL: "https://me:hunter2@a.invalid" }
    await harness.apply({ env: login, resources: item() })
    writes()
    const config = { env: { REG_URL: `${login.REG_URL}/` }, resources: item() }
    expect(said(await harness.apply(config))).toContain("REG_ACCEPT_EMPTY_TARGET=")
    expect(said(await harness.apply(config, { destroy: true, refresh: false }))).toContain("REG_ACCEPT_EMPTY_TARGET=")
    expect([writes(), Object.keys(harness.state())]).toEqual([[], [at]])

    // Once a read has found it under the new spelling, that spelling is trusted, with any password.
    objects.set(`${home}//1`, { id: "1", name: "a" })
    expect(said(await harness.apply({ ...config, resources: item({ note: "n" }) }))).toBe("")
    expect(JSON.stringify(harness.state())).not.toContain("hunter2")
    objects.clear()
    const rotated = { env: { REG_URL: "https://me:other@a.invalid/" }, resources: item() }
    expect((await harness.plan(rotated)).changes).toEqual({ [at]: "create" })
  })

  test("nor does a replacement that was not refreshed lose it, although it has no private state", async () => {
    await using registry = await open(cli)
    const { harness, writes } = registry
    await harness.apply({ resources: item() })
    expect(harness.state()[at]?.private).toHaveLength(0)
    writes()
    const config = { env: { REG_URL: `${home}/` }, resources: item({ name: "b" }) }
    expect(said(await harness.apply(config, { refresh: false }))).toContain("REG_ACCEPT_EMPTY_TARGET=")
    expect([writes(), Object.keys(harness.state())]).toEqual([[], [at]])
  })

  test.each(["me:hunter2@db:3306", "https://me:hun/ter2@a.invalid"])(
    "the target %s is stored without its login",
    async (url) => {
      await using registry = await open(cli)
      expect(said(await registry.harness.apply({ env: { REG_URL: url }, resources: item() }))).toBe("")
      expect(JSON.stringify(registry.harness.state())).not.toContain("ter2")
    }
  )

  test.each([
    ["region", {}],
    ["place.zone", { region: "eu", place: {} }]
  ])("an unknown setting that %s inherits replaces nothing", async (_, body) => {
    await using registry = await open(cli)
    const { harness } = registry
    await harness.apply({ provider: { region: "eu" }, resources: item(body) })
    const plan = await harness.plan({ provider: { region: later("eu") }, resources: item(body) })
    expect(plan.changes).toEqual({ [at]: "update" })
    expect(said(plan, "warning")).toContain("is kept unless region changes")
    const renamed = await harness.plan({ provider: { region: "eu" }, resources: item({ ...body, name: "b" }) })
    expect(renamed.diagnostics).toEqual([])
  })

  test.each([
    [undefined, 45_000, true],
    [undefined, 121_000, false],
    ["30s", 45_000, true],
    ["5m", 290_000, true],
    ["5m", 301_000, false],
    ["0s", 1, false]
  ])("with appearsWithin %s, a lag of %i ms in the same apply is waited for: %s", async (within, lag, ok) => {
    await using registry = await open(cli, within)
    const { harness, objects, control } = registry
    control.lag = lag
    const result = await harness.apply({ resources: { "reg_slow.a": {} } })
    expect([result.ok, harness.state()["reg_slow.a"]?.tainted, objects.size]).toEqual([ok, !ok, 1])
    if (ok) expect(harness.state()["reg_slow.a"]?.attributes.serial).toBe("s1")
    else expect(said(result)).toContain("appearsWithin")
  })

  test("a gate's write waits for a new object", async () => {
    await using registry = await open(cli, "10s")
    registry.control.lag = 8000
    expect(said(await registry.harness.apply({ env: beta, resources: item({ tint: "red" }) }))).toBe("")
    expect(registry.objects.get(`${home}/1`)).toMatchObject({ tint: "red" })
  })

  test("the next refresh waits for a new object, and believes that an older one is gone", async () => {
    await using registry = await open(cli, "10s")
    const { harness, objects, control, log } = registry
    await harness.apply({ resources: item() })
    // Another replica answers, which has yet to hear of it.
    control.shownFrom = control.now + 8000
    expect((await harness.plan({ resources: item() })).changes).toEqual({})
    objects.clear()
    const start = control.now
    expect((await harness.plan({ resources: item() })).changes).toEqual({ [at]: "create" })
    expect(control.now - start).toBeLessThanOrEqual(2000)
    log.length = 0
    expect((await harness.plan({ resources: item() })).changes).toEqual({ [at]: "create" })
    expect(log).toEqual(["GET v1"])
  })
}
