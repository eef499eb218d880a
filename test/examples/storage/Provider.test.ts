import { readdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import { Harness, Scenario } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import provider from "../../../examples/storage/provider.ts"
import { pasted, said } from "../../model/rules/Bench.ts"

const env = { STORAGE_DIRECTORY: "objects" }
const bucket = (body: object) => ({ resources: { "storage_bucket.a": { name: "Old_Logs", ...body } } })
const old = { "objects/bucket.%4fld_%4cogs.json": '{ "id": "Old_Logs", "name": "Old_Logs" }' }
const imported = { import: { "storage_bucket.a": "Old_Logs" } }

describe("a rule that is stricter than the service", () => {
  test("accepts an old name that is unchanged, and checks a rename or a replacement", async () => {
    const refused = { planOnly: true, expect: { errors: [/^Invalid name\n/], warnings: [] } }
    const steps: Array<Scenario.Step> = [
      { ...bucket({}), ...imported, expect: { warnings: [] } },
      { ...bucket({ labels: { a: "b" } }), expect: { changes: { "storage_bucket.a": "update" }, warnings: [] } },
      { ...bucket({ name: "New_Logs" }), ...refused },
      { ...bucket({ location: "eu" }), ...refused },
      { ...bucket({ name: "logs" }), expect: { warnings: [] } }
    ]
    await Scenario.run(provider, steps, { env, files: old })
  })

  test.each([
    ["a runtime newer than the list", "storage_function.a", { runtime: "nodejs26.x" }, "runtime:one-of"],
    ["multi-attach on io2", "storage_volume.a", { type: "io2", multi_attach_enabled: true }, "multi-attach-type"]
  ])("lets %s be waived, and reads it back", async (_, address, body, id) => {
    await using harness = await Harness.open(provider, { env })
    const config = (more = {}) => ({ resources: { [address]: { name: "a", ...body, ...more } } })
    const waiver = pasted(await harness.apply(config()))
    expect(said(await harness.apply(config(waiver)))).toEqual([`warning: The rule ${id} is waived`])
    const again = await harness.plan(config(waiver))
    expect([again.diagnostics, again.changes]).toEqual([[], {}])
  })
})

describe.each<
  [
    string,
    string,
    (name: string) => { provider?: Record<string, unknown>; env?: object; files?: Record<string, string> }
  ]
>([
  ["block", "provider block", (name) => ({ provider: { ignore_validation: [name] } })],
  ["variable", "STORAGE_IGNORE_VALIDATION", (name) => ({ env: { STORAGE_IGNORE_VALIDATION: `runtime, ${name}` } })],
  [".env", ".env", (name) => ({ files: { ".env": `STORAGE_IGNORE_VALIDATION=${name}\r\n` } })],
  ["config file", ".storagerc.yaml", (name) => ({ files: { ".storagerc.yaml": `ignore_validation:\n  - ${name}\n` } })]
])("a waiver in the provider's %s", (_, origin, place) => {
  const plan = async (name: string) => {
    const given = place(name)
    await using harness = await Harness.open(provider, { env: { ...env, ...given.env }, files: given.files ?? {} })
    return await harness.plan({ ...bucket({}), provider: given.provider ?? {} })
  }
  test.each(["name", "name:pattern", "storage_bucket.name", "storage_bucket.name:pattern"])(
    "counts as %s",
    async (name) => {
      expect(said(await plan(name))).toEqual(["warning: The rule name:pattern is waived"])
    }
  )
  test("does not reach another type", async () => {
    expect(said(await plan("storage_volume.type"))).toEqual(["error: Invalid name"])
  })
  test("that names nothing is an error with its origin and the nearest name", async () => {
    const [first] = (await plan("storage_bucket.nam")).diagnostics
    expect(first?.detail).toContain(origin)
    expect(first?.detail).toContain('Did you mean "storage_bucket.name"?')
  })
})

describe("the folder", () => {
  test("holds every name as a file of its own", async () => {
    await using harness = await Harness.open(provider, { env })
    const names = ["../up", "/../../up", "..", "a/b", "a%2fb", "a\\b", "A", "a", "é😀"]
    const resources = Object.fromEntries(names.map((name, at) => [`storage_volume.v${at}`, { name, type: "gp3" }]))
    expect(said(await harness.apply({ resources }))).toEqual([])
    expect((await harness.plan({ resources })).changes).toEqual({})
    expect(readdirSync(harness.directory)).toEqual(["objects"])
    expect(readdirSync(join(harness.directory, "objects"))).toHaveLength(names.length)
  })

  test("suggests an import of what exists", async () => {
    await using harness = await Harness.open(provider, { env, files: old })
    const { diagnostics } = await harness.apply(bucket({ ignore_validation: ["name"] }))
    expect([diagnostics.at(-1)?.detail, harness.state()]).toEqual([
      expect.stringContaining('import it with the id "Old_Logs"'),
      {}
    ])
  })

  test("loses an object only when its file alone is missing", async () => {
    await using harness = await Harness.open(provider, { env })
    const config = bucket({ name: "a" })
    await harness.apply(config)
    expect(said(await harness.plan({ ...config, provider: { directory: "./objects/" } }))).toEqual([])
    expect(said(await harness.plan({ ...config, provider: { directory: "Objects" } }))).toEqual([
      "error: directory changed"
    ])
    rmSync(join(harness.directory, "objects/bucket.a.json"))
    expect((await harness.plan(config)).changes).toEqual({ "storage_bucket.a": "create" })
    rmSync(join(harness.directory, "objects"), { recursive: true })
    for (const how of [{}, { destroy: true, refresh: false }])
      expect(said(await harness.apply(config, how))).toEqual(["error: The directory is missing"])
    expect(Object.keys(harness.state())).toEqual(["storage_bucket.a"])
  })
})
