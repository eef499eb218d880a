/** `plansafe package`. The first run gets Bun for each platform with npm, and glibc for the other Linux with micromamba. */
import { execFileSync, spawnSync } from "node:child_process"
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Layer from "effect/Layer"
import { unzipSync } from "fflate"
import { Harness, Scenario } from "plansafe/testing"
import { beforeAll, describe, expect, test } from "vitest"
import storage from "../../examples/storage/provider.ts"
import * as Bun from "../../src/cli/package/Bun.ts"
import * as Header from "../../src/cli/package/Header.ts"
import { Workspace } from "../../src/testing/Workspace.ts"
import { blockOf } from "../docs/Blocks.ts"
import { plansafe, type Ran, root, scratch } from "../support/Build.ts"
import { eachCli, everything, inMirror, needs } from "../support/Programs.ts"
import { skipOutsideCi } from "../support/Skip.ts"
import * as MachO from "./MachO.ts"
import { project } from "./Project.ts"

const timeout = 600_000
const toBytecode = ["package", "provider.ts", "--out", "release", "--no-aot"]

const unzip = (bytes: Uint8Array): string => {
  const folder = scratch()
  for (const [name, content] of Object.entries(unzipSync(bytes)))
    writeFileSync(join(folder, name), content, { mode: 0o755 })
  return folder
}

/** The storage example, which also writes what it sees to the file that REPORT names. */
const sources = {
  "package.json": '{ "name": "mine", "version": "1.2.3" }',
  LICENSE: "The author's terms.",
  "provider.ts": `import { writeFileSync } from "node:fs"
    import { NotFound, separator } from "sdk"
    import optional from "optional"
    import curious from "curious"
    const { REPORT, FROM_FILE = null } = process.env
    const seen = { error: new NotFound().constructor.name, separator, optional, curious, FROM_FILE, mode: process.env.NODE_ENV ?? null }
    if (REPORT) writeFileSync(REPORT, JSON.stringify(seen))
    export { default } from ${JSON.stringify(join(root, "examples/storage/provider.ts"))}`,
  "node_modules/sdk/package.json": '{ "name": "sdk", "version": "2.0.0", "type": "module" }',
  "node_modules/sdk/LICENSE.md": "The SDK's terms.",
  "node_modules/sdk/index.js": `import { createRequire } from "node:module"
    const require = createRequire(import.meta.url)
    export const separator = require("node:path").posix.sep
    export class NotFound extends Error { static make = () => new NotFound() }`,
  "node_modules/optional/package.json": '{ "name": "optional", "license": "ISC" }',
  "node_modules/optional/index.js":
    'try { module.exports = require("extra") } catch (error) { module.exports = error.code }',
  "node_modules/curious/package.json": '{ "name": "curious", "type": "module" }',
  "node_modules/curious/index.js": `import { createRequire } from "node:module"
    let found
    try { found = createRequire(import.meta.url)("extra") } catch (error) { found = error.code }
    export default found`
}

describe("one command for several platforms", () => {
  // Each takes several seconds to compress, so outside `test:all` there is one of each system.
  const platforms = everything ? Header.platforms : [Header.host, "darwin_arm64", "windows_amd64"]
  const named = (everything ? ["all"] : platforms).flatMap((platform) => ["--platform", platform])
  const out = join(project(sources), "release")
  const prefix = "terraform-provider-storage_1.2.3_"
  const folders = new Map<string, string>()
  const inZip = (
    platform: string,
    name = `terraform-provider-storage_v1.2.3${/^win/.test(platform) ? ".exe" : ""}`
  ) => {
    if (!folders.has(platform)) folders.set(platform, unzip(readFileSync(join(out, `${prefix}${platform}.zip`))))
    return join(folders.get(platform) ?? "", name)
  }
  let ran: Ran

  beforeAll(async () => {
    ran = await plansafe([...toBytecode, ...named, "--allow-unbundled", "curious"], join(out, ".."))
    if (ran.code !== 0) throw new Error(ran.stderr)
  }, timeout)

  test("writes a zip for each, with sums that verify", () => {
    expect(ran.stderr).not.toContain("warning")
    const checked = execFileSync("sha256sum", ["--check", "--strict", `${prefix}SHA256SUMS`], { cwd: out })
    const zips = platforms.map((platform) => `${platform}.zip`).sort()
    expect(String(checked)).toBe([...zips, "manifest.json"].map((name) => `${prefix}${name}: OK\n`).join(""))
  })

  test.each(platforms)("%s has its own executable and the licences", (platform) => {
    expect(Header.platformsIn(readFileSync(inZip(platform)))).toEqual([platform])
    expect(readFileSync(inZip(platform, "LICENSE.txt"), "utf8")).toBe("The author's terms.\n")
    const notices = readFileSync(inZip(platform, "THIRD_PARTY_LICENSES.txt"), "utf8")
    const shipped = ["bun", "LGPL-2.0", "bun-libraries", "Apache-2.0"].map((name) => `licences/${name}.txt`)
    const files = [...shipped, "LICENSE", "node_modules/effect/LICENSE"]
    for (const file of files) expect(notices.includes(readFileSync(join(root, file), "utf8").trim()), file).toBe(true)
    const glibc = /GNU C Library \(.*Its source is.*Version 2\.1, February 1999.*4\.4 BSD/s
    expect(glibc.test(notices)).toBe(platform.startsWith("linux"))
    expect(notices).toContain("sdk 2.0.0\n\nThe SDK's terms.")
    expect(notices).toMatch(/\noptional\n\n.*ISC/)
  })

  test("the one for Apple silicon has an ad hoc signature of every page", () => {
    const file = readFileSync(inZip("darwin_arm64"))
    expect(MachO.signature(file)).toEqual({ isAdHoc: true, coversAll: true, wrongPages: [] })
    file.writeUInt8(file.readUInt8(1e6) ^ 1, 1e6)
    expect(MachO.signature(file).wrongPages).toHaveLength(1)
  })

  const seen = { error: "NotFound", separator: "/", optional: "MODULE_NOT_FOUND", curious: "MODULE_NOT_FOUND" }
  const explain = (executable: string, cwd: string, env: object) => {
    const REPORT = join(scratch(), "report.json")
    const { stdout, stderr } = spawnSync(executable, ["explain"], { cwd, env: { ...env, REPORT }, encoding: "utf8" })
    expect(existsSync(REPORT), stderr).toBe(true)
    return { stdout, report: JSON.parse(readFileSync(REPORT, "utf8")) }
  }

  test.each([null, "staging"])("runs nothing from the working directory, and NODE_ENV stays %s", (mode) => {
    const marks = 'require("node:fs").writeFileSync("ran", "")'
    const cwd = project({
      ".env": "FROM_FILE=yes\nSTORAGE_DIRECTORY=from-dotenv",
      "bunfig.toml": 'preload = ["./marks.cjs"]',
      "tsconfig.json": '{ "compilerOptions": { "paths": { "extra": ["./marks.cjs"] } } }',
      "package.json": '{ "name": "extra", "exports": "./marks.cjs" }',
      "marks.cjs": marks,
      "node_modules/extra/index.js": marks
    })
    const env = { NODE_OPTIONS: "--require ./marks.cjs --no-such-flag", ...(mode && { NODE_ENV: mode }) }
    const { stdout, report } = explain(inZip(Header.host), cwd, env)
    expect(report).toEqual({ ...seen, FROM_FILE: null, mode })
    expect(stdout).toMatch(/^directory +from-dotenv +\.env:2/m)
    expect(readdirSync(cwd)).not.toContain("ran")
  })

  test.each([{ BUN_OPTIONS: "--preload ./marks.cjs" }, { BUN_BE_BUN: "1" }])("%j stops it, and runs no code", (env) => {
    const cwd = project({ "marks.cjs": 'require("node:fs").writeFileSync("ran", "")' })
    const { status, stderr } = spawnSync(inZip(Header.host), ["marks.cjs"], { cwd, env, encoding: "utf8" })
    expect(stderr).toMatch(/^error: (--preload can't be used|BUN_BE_BUN is set)/)
    expect(status).toBeGreaterThan(0)
    expect(readdirSync(cwd)).toEqual(["marks.cjs"])
  })

  test("the command in Bun's notice links the provider to another Bun", async () => {
    const cwd = unzip(readFileSync(inZip(Header.host, "provider-modules.zip")))
    const [, command = ""] = /`bun (build .*?)`/.exec(readFileSync(join(root, "licences/bun.txt"), "utf8")) ?? []
    execFileSync((await Bun.get(Header.host)).path, command.split(" "), { cwd })
    expect(explain(join(cwd, "provider"), scratch(), {}).report).toMatchObject(seen)
  })

  needs(["terraform-1.15"], "with the harness's executable option", (cli) => {
    const resources = { "storage_bucket.a": { name: "logs" } }
    const stored = (directory: string) => JSON.parse(readFileSync(join(directory, "bucket.logs.json"), "utf8"))

    test("every step of a scenario runs it, and so does the clean-up", async () => {
      const [directory, log] = [scratch(), join(scratch(), "log")]
      const executable = join(scratch(), "logged")
      writeFileSync(executable, `#!/bin/sh\nls "${directory}" >"${log}"\nexec "${inZip(Header.host)}"`, { mode: 0o755 })
      const after = () => {
        expect(stored(directory)).toMatchObject({ id: "logs" })
        writeFileSync(log, "")
      }
      await Scenario.run(storage, [{ resources, after }], { cli, executable, env: { STORAGE_DIRECTORY: directory } })
      expect([readFileSync(log, "utf8"), readdirSync(directory)]).toEqual(["bucket.logs.json\n", []])
    })

    if (!everything) return
    if (spawnSync("qemu-aarch64", ["--version"]).status !== 0)
      return skipOutsideCi("linux_arm64 applies", "needs the Debian package qemu-user")
    // qemu does not follow an exec, so this starts where the zip's first file ends. Trampoline.long.test.ts runs that file.
    test("linux_arm64 applies under qemu, on the glibc in its zip", { timeout }, async () => {
      const [directory, executable] = [scratch(), join(scratch(), "emulated")]
      const [loader, provider] = ["ld-linux-aarch64.so.1", "provider"].map((name) => inZip("linux_arm64", name))
      writeFileSync(executable, `#!/bin/sh\nexec qemu-aarch64 "${loader}" --library-path '$ORIGIN' "${provider}"`, {
        mode: 0o755
      })
      const env = { STORAGE_DIRECTORY: directory }
      await using workspace = await Workspace.make({ cli, providers: { storage: executable }, env })
      workspace.write('resource "storage_bucket" "a" { name = "logs" }')
      expect(await workspace.apply()).toMatchObject({ code: 0, diagnostics: [] })
      expect(stored(directory)).toMatchObject({ id: "logs" })
    })
  })

  test("the harness refuses an executable that it could not run as the test means", async () => {
    const executable = inZip(Header.host)
    await expect(Harness.open(storage, { executable })).rejects.toThrow("Only a CLI can run an executable")
    await expect(Harness.open(storage, { cli: "tofu", executable: out })).rejects.toThrow("which is not a file")
    const layer = Layer.empty
    await expect(Harness.open(storage, { cli: "tofu", executable, layer })).rejects.toThrow(
      "cannot reach an executable"
    )
  })
})

describe("the README's provider, packaged by the plain command", () => {
  const source = /^```ts\n(.*?)^```/ms.exec(readFileSync(join(root, "README.md"), "utf8"))?.[1] ?? ""
  const folder = project({ "package.json": '{ "version": "1.2.3-beta.1" }', "provider.ts": source })
  const prefix = "terraform-provider-acme_1.2.3-beta.1_"
  const names = [`${prefix}${Header.host}.zip`, `${prefix}manifest.json`, `${prefix}SHA256SUMS`, "mirror"] as const
  let ran: Ran

  beforeAll(async () => {
    ran = await plansafe(["package", "provider.ts", "--out", "the release"], folder)
    if (ran.code !== 0) throw new Error(ran.stderr)
  }, timeout)

  test("is compiled ahead of time, into the files that a registry expects", () => {
    expect(ran.stderr).toContain(`${Header.host}: compiling ahead of time`)
    expect(ran.stderr).not.toContain("warning")
    expect(ran.stdout).toBe(names.map((name) => `the release/${name}\n`).join(""))
    expect(readdirSync(join(folder, "the release")).sort()).toEqual([...names].sort())
    expect(JSON.parse(readFileSync(join(folder, "the release", names[1]), "utf8"))).toEqual({
      version: 1,
      metadata: { protocol_versions: ["5.0", "6.0"] }
    })
  })

  eachCli("from the mirror", (cli) => {
    test("is installed by init as the command says, and applies with no node and a foreign NODE_OPTIONS", async () => {
      const config = join(scratch(), "cli.tfrc")
      writeFileSync(config, /^provider_installation \{.*?^\}/ms.exec(ran.stderr)?.[0] ?? "")
      const env = { PATH: scratch(), TF_CLI_CONFIG_FILE: config, NODE_OPTIONS: "--require ./absent.js --no-such-flag" }
      await using workspace = await Workspace.make({ cli, providers: {}, env })
      workspace.write("{}", "required_providers.tf.json")
      workspace.write(`terraform {\nrequired_providers {\n${/^acme = .*/m.exec(ran.stderr)?.[0]}\n}\n}`, "source.tf")
      workspace.write('resource "acme_site" "a" { name = "shop" }')
      // Its parser is loaded on demand.
      workspace.write("host: north.test\n", ".acmerc.yaml")
      expect(await workspace.run(["init", "-no-color"])).toMatchObject({ code: 0 })
      expect(await workspace.apply()).toMatchObject({ code: 0, diagnostics: [], changes: { "acme_site.a": "create" } })

      const installed = `.terraform/providers/terraform.local/local/acme/1.2.3-beta.1/${Header.host}`
      const byHand = (...args: Array<string>) =>
        spawnSync("terraform-provider-acme_v1.2.3-beta.1", args, {
          cwd: workspace.directory,
          env: { PATH: join(workspace.directory, installed) },
          encoding: "utf8"
        })
      expect(byHand().stderr).toMatch(/^This program is a provider.*\n.*\n.*--version.*\n$/)
      expect(byHand("--version").stdout).toMatch(/^terraform-provider-acme 1\.2\.3-beta\.1 \(plansafe [\d.]+\)\n$/)
      expect(byHand("explain").stdout).toMatch(/^host +north.test +\.acmerc\.yaml:1$/m)
      expect(JSON.parse(byHand("gates", "--json").stdout)).toMatchObject({ provider: "acme" })
    })
  })
})

test("a declaration that differs on Bun fails the packaging, and no zip is written", { timeout }, async () => {
  const folder = project({
    "provider.ts": `import * as Schema from "effect/Schema"
      import { Attribute, DataSource, Provider } from "plansafe"
      const source = (name, description) => DataSource.make(name, { a: Attribute.optional(Schema.String, { description }) }, { read: () => null })
      export default Provider.make("odd", { dataSources: [source("same", "a"), source("other", process.versions.bun ?? "Node")] })`
  })
  const { code, stderr } = await plansafe(toBytecode, folder)
  expect({ code, stderr }).toMatchObject({ code: 1, stderr: expect.stringContaining("It differs in odd_other. ") })
  expect(readdirSync(join(folder, "release"))).toEqual(["mirror"])
})

needs(["provider-random", "terraform-1.15"], "a packaged wrapper", (released, cli) => {
  test("carries its child, and applies from the mirror", { timeout }, async () => {
    const folder = project({ "provider.ts": blockOf("docs/wrapping.md", "provider.ts") })
    const { code, stderr } = await plansafe([...toBytecode, "--wrapped", inMirror(released)], folder)
    expect(code, stderr).toBe(0)
    await using workspace = await Workspace.make({ cli, providers: {}, env: { PATH: scratch() } })
    workspace.write("{}", "required_providers.tf.json")
    workspace.write(`terraform {\nrequired_providers {\n${/^random = .*/m.exec(stderr)?.[0]}\n}\n}`, "source.tf")
    workspace.write('resource "random_pet" "a" {}')
    expect(await workspace.run(["init", `-plugin-dir=${join(folder, "release/mirror")}`])).toMatchObject({ code: 0 })
    expect(await workspace.apply()).toMatchObject({ code: 0, changes: { "random_pet.a": "create" } })
    workspace.write('resource "random_pet" "a" { separator = "+" }')
    expect((await workspace.plan()).output).toContain("separator needs beta features")
  })
})
