import { describe, expect, test } from "vitest"
import * as Plain from "../../src/model/schema/Plain.ts"
import { unknown } from "../../src/model/value/Value.ts"
import * as StandIn from "../../src/server/command/StandIn.ts"
import { folder } from "../config/sources/Folder.ts"
import provider from "../config/sources/provider.ts"
import { plansafe, root } from "../support/Build.ts"

const demo = `${root}test/config/sources/provider.ts`
const azuread = `${root}examples/azuread/provider.ts`

describe.concurrent("plansafe explain", () => {
  test("prints a table, and a missing setting is no failure", async () => {
    const directory = folder({ ".env": "ARM_CLIENT_SECRET=hunter2", ".azureadrc.yaml": "tenant_id: filed" })
    const args = ["explain", azuread, "--set", "tenant_id=written", "--unknown", "use_beta_features"]
    const { code, stdout, stderr } = await plansafe(args, directory)
    expect(stdout).toMatch(/^tenant_id +written +provider block +overrides .*\.azureadrc\.yaml:1$/m)
    expect(stdout).toMatch(/^client_secret +\(sensitive\) /m)
    expect(stdout).toMatch(/^auth +client_secret +selected by client_secret/m)
    expect(stdout).toMatch(/^gate beta +undecided +use_beta_features /m)
    expect(stdout + stderr).not.toContain("hunter2")
    expect(stderr).toContain("Warning: Missing client_id")
    expect(code).toBe(0)
  })

  test("prints JSON with exact values and no secret, and fails as Configure would", async () => {
    const directory = folder({ ".demorc.yaml": "serial: 12345678901234567890123\nzones: [a]\nretries: hunter2" })
    const args = ["--set", "proxy.password=hunter2", "--set", "insecure=no", "--set", "token=hunter2"]
    const { code, stdout, stderr } = await plansafe(["explain", demo, "--json", ...args], directory)
    const { settings, ...rest } = JSON.parse(stdout)
    const named = Object.fromEntries(settings.map((one: { name: string }) => [one.name, one]))
    expect(named).toMatchObject({
      zones: { value: ["a"], source: "file", origin: ".demorc.yaml:2" },
      insecure: { value: false, source: "block" },
      retries: { state: "invalid" },
      "proxy[0].password": { state: "known", sensitive: true }
    })
    expect(stdout).toContain('"value":12345678901234567890123}')
    expect(stdout).not.toContain("hunter2")
    expect(rest).toMatchObject({ alternatives: [], gates: [], diagnostics: [{ summary: "Invalid retries" }] })
    expect([code, stderr]).toEqual([1, ""])
  })

  test.each([
    [[demo, "--set", "tokn=hunter2"], "--set names no setting. Did you mean token?"],
    [["--set", "token", "hunter2"], "--set must be written as name=value"],
    [[demo, "--sett=token=hunter2"], "unknown option '--sett'"],
    [[demo, "token=hunter2"], "too many arguments"],
    [["token=hunter2"], "Put --set before"]
  ])("the mistake in %j is named, and the value is not", async (args, why) => {
    const { code, stdout, stderr } = await plansafe(["explain", ...args])
    expect(stderr).toContain(why)
    expect(stderr).not.toContain("hunter2")
    expect([code, stdout]).toEqual([2, ""])
  })
})

const standIn = (...pairs: Array<[string, string?]>) => {
  const { root } = provider.declaration
  const made = StandIn.block(
    root,
    pairs.map(([name, text]) => ({ option: "--set", name, text }))
  )
  return "problem" in made ? made.problem : Plain.toPlain(root.shape, made.value, { reveal: true })
}

test("dotted names reach into blocks, lists and maps", () => {
  expect(
    standIn(
      ["account", ""],
      ["zones", "a,b"],
      ["tags.example.com/team", "012"],
      ["proxy.host", "h"],
      ["proxy[0].password"],
      ["role.name", "first"],
      ["role.1.name", "second"]
    )
  ).toMatchObject({
    account: "",
    zones: ["a", "b"],
    tags: { "example.com/team": "012" },
    proxy: { host: "h", password: unknown },
    role: [{ name: "first" }, { name: "second" }]
  })
})

test.each([
  ["proxy.hots", "--set names no setting. Did you mean proxy.host?"],
  ["zzzzzzzzzz", "--set names no setting. Run explain without it to see them all."],
  ["retries", "--set: retries must be a decimal number, such as 30 or 0.5."],
  ["role.2.name", "--set: the index after role can be at most 0 here."]
])("--set %s=hunter2 is refused", (name, problem) => {
  expect(standIn([name, "hunter2"])).toBe(problem)
})
