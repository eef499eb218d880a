import { spawnSync } from "node:child_process"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { beforeAll, expect, test } from "vitest"
import * as Bundle from "../../../src/cli/Bundle.ts"
import { libraryVersion } from "../../../src/config/Release.ts"
import { project } from "../../cli/Project.ts"
import { plansafe, root } from "../../support/Build.ts"

const source = project({
  // A version that `package` refuses.
  "package.json": `{ "version": "2.0.0+Build.7" }`,
  "provider.ts": `console.log("loading"); setInterval(() => {}, 1000)
    export { default } from ${JSON.stringify(`${root}examples/azuread/provider.ts`)}`
})
const entry = join(source, "provider.ts")
const folder = project({ ".env": "ARM_CLIENT_SECRET=hunter2", ".azureadrc.yaml": "tenant_id: filed" })

const run = (args: ReadonlyArray<string>, script = "terraform-provider-azuread") => {
  const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...args], { cwd: folder, encoding: "utf8" })
  return { code: status, stdout, stderr }
}

beforeAll(async () => expect(await plansafe(["build", entry, "--out", folder])).toMatchObject({ code: 0 }))

test("--version names the provider's release and plansafe's, and nothing else is on stdout", () => {
  const stdout = `terraform-provider-azuread 2.0.0+Build.7 (plansafe ${libraryVersion})\n`
  expect(run(["--version"])).toMatchObject({ code: 0, stdout })
})

test.each([
  [0, /^tenant_id +filed +\.azureadrc\.yaml:1$.*^file +not found /ms, ["explain", "--unknown", "use_beta_features"]],
  [
    1,
    /"files": .*azureadrc\.yaml","state":"read".*"severity":"error"/s,
    ["explain", "--json", "--set", "graph_endpoint=ftp://a"]
  ],
  [2, /^$/, ["explain", "--set", "client_secrt=hunter2"]],
  [0, /"path": "saml_metadata_url"/, ["gates", "--json"]]
])("it exits with %i and prints %s for %j, as plansafe does from the sources", async (code, stdout, args) => {
  const ran = run(args)
  expect(ran).toMatchObject({ code, stdout: expect.stringMatching(stdout) })
  expect(ran.stdout + ran.stderr).not.toContain("hunter2")
  expect(await plansafe([...args, entry], folder)).toEqual(ran)
})

test("it names its commands when it gets none, or --help, and refuses another without quoting a value", () => {
  expect(run([])).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(/explain, gates, --version/) })
  expect(run(["--help"])).toMatchObject({ code: 0, stdout: expect.stringMatching(/--version.*explain.*gates/s) })
  expect(run(["token=hunter2"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("unknown command 'token'\n")
  })
})

test("an author's own entry answers through serve", async () => {
  const own = `import { serve } from "plansafe/server"; import provider from "${Bundle.entryModule}"; serve(provider)`
  const script = await Bundle.make(`${root}test/network/Logging.ts`, own, { standalone: true })
  writeFileSync(join(folder, "own.mjs"), script)
  expect(run(["--version"], "own.mjs").stdout).toBe(
    `terraform-provider-shop unversioned (plansafe ${libraryVersion})\n`
  )
  expect(run(["gates"], "own.mjs").stdout).toContain("opened by use_beta = true (SHOP_BETA)")
})
