/** The steps of docs/wrapping.md, and `init` and `dev` around released providers. Only random is ever configured. */
import { execFileSync, spawnSync } from "node:child_process"
import * as Fs from "node:fs"
import { basename, dirname, join, relative } from "node:path"
import { expect, test, vi } from "vitest"
import * as Build from "../../src/cli/Build.ts"
import * as Init from "../../src/cli/Init.ts"
import { blockOf, projectOf } from "../docs/Blocks.ts"
import { built, plansafe, scratch } from "../support/Build.ts"
import { tsc } from "../support/Compiler.ts"
import { eachCli, inMirror, needs } from "../support/Programs.ts"
import { project } from "./Project.ts"

const probe = { RANDOM_IGNORE_VALIDATION: "random_pet.is_wrapped" }
const proof = "ignore_validation names no attribute or rule"
let page: string | undefined
const entry = () => {
  page ??= join(project({ "provider.ts": blockOf("docs/wrapping.md", "provider.ts") }), "provider.ts")
  return page
}

needs(["provider-random"], "the manual's wrapper of random", (released) => {
  eachCli("is installed", (cli) =>
    test("by an override or a mirror, and the lock file decides who may run the bare provider", async () => {
      const wrapper = dirname(await built(entry(), inMirror(released)))
      const folder = project({ "main.tf": 'resource "random_uuid" "a" {}\nresource "random_pet" "b" {}' })
      const address = `registry.${basename(cli) === "tofu" ? "opentofu.org" : "terraform.io"}/hashicorp/random`
      const mirrorOf = (files: string) => {
        const mirror = scratch()
        Fs.cpSync(files, join(mirror, address, "3.9.0", basename(dirname(inMirror(released)))), { recursive: true })
        return mirror
      }
      const under = (methods: string) => {
        const HOME = project({ "cli.tfrc": `provider_installation {\n${methods}\n}` })
        const usual = {
          PATH: process.env.PATH,
          HOME,
          CHECKPOINT_DISABLE: "1",
          TF_CLI_CONFIG_FILE: join(HOME, "cli.tfrc")
        }
        return (args: ReadonlyArray<string>, env = {}) => {
          const options = { cwd: folder, env: { ...usual, ...env }, encoding: "utf8" } as const
          const { status, stdout, stderr } = spawnSync(cli, args, options)
          return `exit ${status}: ${stdout}${stderr}`
        }
      }
      const from = (mirror: string) => `filesystem_mirror {\npath = "${mirror}"\ninclude = ["hashicorp/random"]\n}`
      const [bareMirror, mirror] = [mirrorOf(dirname(inMirror(released))), mirrorOf(wrapper)]
      const [bare, wrapped] = [under(from(bareMirror)), under(from(mirror))]
      const overridden = under(`dev_overrides {\n"hashicorp/random" = "${wrapper}"\n}\n${from(bareMirror)}`)
      const remove = (path: string) => Fs.rmSync(join(folder, path), { recursive: true, force: true })
      const reinstall = (run: typeof bare) => {
        remove(".terraform/providers")
        return run(["init"])
      }
      const lock = () => expect(wrapped(["providers", "lock", `-fs-mirror=${mirror}`, address])).toMatch(/^exit 0/)

      expect(bare(["init"])).toMatch(/^exit 0/)
      expect(bare(["apply", "-auto-approve"])).toMatch(/^exit 0/)
      expect(overridden(["plan"], probe)).toContain(proof)

      expect(wrapped(["init"])).toMatch(/^exit 0/)
      expect(wrapped(["plan"], probe), "init has kept the Go provider").toMatch(/^exit 0/)
      expect(reinstall(wrapped)).toMatch(/^exit 1.*checksums/s)
      lock()
      expect(reinstall(bare), "both checksums are locked").toMatch(/^exit 0/)
      remove(".terraform.lock.hcl")
      lock()
      expect(reinstall(bare)).toMatch(/^exit 1.*checksums/s)
      expect(reinstall(wrapped)).toMatch(/^exit 0/)
      expect(wrapped(["plan"], probe)).toContain(proof)
      expect(wrapped(["apply", "-auto-approve"])).toMatch(/^exit 0.*0 added, 0 changed, 0 destroyed/s)

      remove(".terraform.lock.hcl")
      expect(reinstall(bare)).toMatch(/^exit 0/)
      expect(bare(["plan", "-detailed-exitcode"])).toMatch(/^exit 0/)
    })
  )

  test("answers --version, explain and gates", async () => {
    const wrapper = await built(entry(), inMirror(released))
    const options = {
      cwd: project({ ".env": "RANDOM_USE_BETA=true" }),
      env: { PATH: process.env.PATH, HOME: scratch() }
    }
    const run = (...args: Array<string>) => spawnSync(wrapper, args, { ...options, encoding: "utf8" })
    expect(run("--version").stdout).toMatch(/\nwraps .*wrapped-random, sha256 [\da-f]{64}\n/)
    expect(run("explain")).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/use_beta +true +\.env:1/),
      stderr: expect.stringContaining("The provider block is the wrapped provider's own")
    })
    expect(JSON.parse(run("gates", "--json").stdout).gates[0].gated).toMatchObject([
      { type: "random_shuffle", path: null },
      { type: "random_pet", path: "separator" }
    ])
  })

  needs(["terraform-1.15"], "under plansafe dev", (cli) =>
    test("runs the child behind its gates", async () => {
      const main = 'resource "random_pet" "a" {}\nresource "random_pet" "b" { separator = "+" }'
      const folder = project({ "main.tf": main, "cli.tfrc": "" })
      vi.stubEnv("TF_CLI_CONFIG_FILE", join(folder, "cli.tfrc")).stubEnv("CHECKPOINT_DISABLE", "1")
      const child = relative(folder, inMirror(released))
      const ran = await plansafe(["dev", entry(), "--wrapped", child, "--", cli, "plan", "-no-color"], folder)
      vi.unstubAllEnvs()
      expect(ran).toMatchObject({
        code: 1,
        stdout: expect.stringContaining("random_pet.a will be created"),
        stderr: expect.stringContaining("separator needs beta features")
      })
    })
  )
})

needs(["provider-random", "provider-azuread", "provider-kubernetes"], "plansafe init --wrapped", (...mirrors) =>
  test("writes projects that typecheck, and whose build script finds that they fit the child", async () => {
    using log = vi.spyOn(console, "log").mockImplementation(() => {})
    using error = vi.spyOn(console, "error").mockImplementation(() => {})
    const top = projectOf([])
    const renamed = join(top, "it's $(a child)")
    Fs.symlinkSync(inMirror(mirrors[0]), renamed)
    const children = { random: relative(".", renamed), azuread: inMirror(mirrors[1]), fork: inMirror(mirrors[2]) }
    const read = (...path: Array<string>) => Fs.readFileSync(join(top, ...path), "utf8")
    for (const [name, wrapped] of Object.entries(children)) {
      const cwd = join(top, `my-${name}`)
      await Init.run(cwd, { wrapped, ...(name === "fork" && { name }) }, (problem) => expect.fail(problem))
      const { build } = JSON.parse(read(`my-${name}`, "package.json")).scripts
      const words = execFileSync("sh", ["-c", `plansafe() { printf '%s\\n' "$@"; }; ${build}`], { encoding: "utf8" })
      const [, source = "", , child = "", , out = ""] = words
        .split("\n")
        .map((word) => (word.startsWith("/") ? word : join(cwd, word)))
      if (name === "fork") {
        await expect(Build.run(source, { out, wrapped: child })).rejects.toThrow("The wrapper names no target")
        Fs.writeFileSync(
          source,
          Fs.readFileSync(source, "utf8").replace(/\bhost: Attribute[^{]*\{/, "$& target: true,")
        )
      }
      await Build.run(source, { out, wrapped: child })
      expect(log).toHaveBeenLastCalledWith(join(cwd, "dist", `terraform-provider-${name}`))
    }
    expect(error.mock.calls.join()).not.toContain("cannot declare")
    expect(tsc(top)).toEqual([])
    expect(read("my-azuread", "provider.ts")).toContain('from "plansafe/config-schemas/wrappers/azuread"')
    for (const secret of ["token", "client_key", "env"])
      expect(read("my-fork", "provider.ts")).toMatch(new RegExp(` ${secret}: Attribute[^}]*sensitive: true`))
    expect(read("my-fork", "provider.ts")).toMatch(/exec: Block\.\w+\(\{\n +api_version: Attribute\.required/)
    expect(read("my-azuread", "main.tf")).toContain('source = "registry.terraform.io/hashicorp/azuread"\n')
    expect(read("my-azuread", "package.json")).toContain(
      "--source registry.terraform.io/hashicorp/azuread --release 3.8.0"
    )
  })
)
