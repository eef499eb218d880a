/** The tutorial's `provider.test.ts` runs with the manual's other blocks. This covers what its text claims besides. */
import { execFileSync, spawnSync } from "node:child_process"
import { join } from "node:path"
import { replanWithUnknowns, Scenario } from "plansafe/testing"
import { expect, onTestFinished, test } from "vitest"
import { root } from "../support/Build.ts"
import { blockOf } from "./Blocks.ts"
import { page, project, startService } from "./Tutorial.ts"

const { default: provider } = await import(join(project, "provider.ts"))
const home = { name: "home", request: { url: "https://example.com" }, alert: [{ email: "ops@example.com" }] }
const resources = { "uptime_check.home": home }

test("the provider is at most 80 lines, as Biome formats it", () => {
  const code = blockOf(page, "provider.ts")
  const biome = [join(root, "node_modules/@biomejs/biome/bin/biome"), "format", "--stdin-file-path=provider.ts"]
  expect(execFileSync(process.execPath, biome, { cwd: root, input: code, encoding: "utf8" })).toBe(code)
  expect(code.trimEnd().split("\n").length).toBeLessThanOrEqual(80)
})

test("its test takes the CLI and the package from the variables that the release workflow sets", () => {
  const args = ["--import", "tsx", "provider.test.ts"]
  const env = { TEST_CLI: "terraform", TEST_EXECUTABLE: "/no/such/package" }
  const { status, stdout } = spawnSync(process.execPath, args, { cwd: project, env, encoding: "utf8" })
  expect([status, stdout]).toEqual([1, expect.stringContaining("/no/such/package")])
})

test("each of the three settings may be unknown", async () => {
  const service = await startService()
  onTestFinished(() => void service.stop())
  const settings = { endpoint: service.endpoint, team: "web", token: "tutorial-token" }
  expect(await replanWithUnknowns(provider, { provider: settings, resources })).toEqual(
    expect.arrayContaining(["provider.endpoint", "provider.team", "provider.token"])
  )
})

test("with every setting from a variable, only the service's 404 takes a check out of state", async () => {
  const { endpoint, checks, stop } = await startService()
  onTestFinished(() => void stop())
  const refused = (env: Record<string, string | undefined>, error: string) => ({
    resources,
    env,
    expect: { errors: [error], state: { "uptime_check.home": { id: "chk-1" } } }
  })
  await Scenario.run(
    provider,
    [
      { resources, after: () => expect([...checks.keys()]).toEqual(["/teams/web/checks/chk-1"]) },
      refused({ UPTIME_TEAM: "other" }, "team changed"),
      refused({ UPTIME_TOKEN: "expired" }, "HTTP 401.\n\nCheck the provider's credential."),
      refused({ UPTIME_TOKEN: undefined }, "UPTIME_TOKEN"),
      { before: () => checks.clear(), resources, expect: { state: { "uptime_check.home": { id: "chk-2" } } } }
    ],
    { env: { UPTIME_ENDPOINT: endpoint, UPTIME_TEAM: "web", UPTIME_TOKEN: "tutorial-token" } }
  )
  expect(checks.size).toBe(0)
})
