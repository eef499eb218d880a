/** `plansafe run` as a command: what it refuses, its flags and its signals. `RunServers.long.test.ts` has real servers. */
import { execFileSync, spawn } from "node:child_process"
import { once } from "node:events"
import * as Fs from "node:fs"
import { join } from "node:path"
import { expect, test, vi } from "vitest"
import { scratch } from "../support/Build.ts"
import * as Namespace from "../support/Namespace.ts"
import { needs, oneCli } from "../support/Programs.ts"
import * as Module from "./run/Module.ts"
import { passes } from "./run/Module.ts"

needs(["provider-random", "provider-postgresql"], "plansafe run", () =>
  Namespace.allowed("with no server", () =>
    oneCli("the command", (cli) => {
      test("refuses a child that is not installed, not the locked one or not the declared one, and runs nothing", async () => {
        const module = await Module.make(
          cli,
          { "cyrilgdn/postgresql": "provider-postgresql", "opentofu/helm": "provider-random" },
          {}
        )
        const ran = ["--", "sh", "-c", "echo ran"]
        const refusal = async (...flags: ReadonlyArray<string>) => {
          const { code, stdout, stderr } = await module.plansafe(["run", ...flags, ...ran])
          expect([code, stdout]).toEqual([1, ""])
          return stderr
        }
        await passes(module.run("init"))
        expect(await refusal()).toMatch(/Cannot wrap \S+opentofu\/helm 3\.9\.0.*no type of helm.*--bare helm/s)
        const { stderr } = await passes(module.plansafe(["run", "--bare", "helm", ...ran]))
        expect(stderr).toBe("plansafe: wrapped: cyrilgdn/postgresql; bare: opentofu/helm\n")
        expect(await refusal("--bare", "hlem")).toContain("--bare names hlem")
        const saved = await passes(
          module.plansafe(["run", "--bare", "helm", "--bare", "aws", "--", cli, "plan", "-out=p"])
        )
        expect(saved.stderr).toContain("apply this plan through plansafe run too")
        module.write(".terraform.lock.hcl", module.read(".terraform.lock.hcl").replace(/h1:./g, "h1:_"))
        expect(await refusal()).toMatch(/postgresql 1\.26\.0 .* matches no checksum/)
        Fs.rmSync(join(module.directory, ".terraform"), { recursive: true })
        expect(await refusal()).toContain("is not installed. Run init first.")
      })

      test("a wrapper outlives a Ctrl-C that comes while it loads, and its bundle takes one byte a character", async () => {
        const module = await Module.make(cli, { "cyrilgdn/postgresql": "provider-postgresql" }, {})
        const XDG_CACHE_HOME = scratch()
        await passes(module.bare("init"))
        await passes(module.run("version", { XDG_CACHE_HOME }))
        const store = join(XDG_CACHE_HOME, "plansafe/wrappers")
        const folder = join(store, ...Fs.readdirSync(store))
        const bundle = join(folder, "bundle")
        const text = Fs.readFileSync(bundle, "utf8")
        // One wider character doubles the string in V8, at every launch. In a regular expression, write it as an escape.
        expect(text.match(/.{0,20}[\u0100-\uffff]/g)).toBeNull()

        // As a pipe, the bundle holds the wrapper at the start of its loading.
        Fs.rmSync(bundle)
        execFileSync("mkfifo", [bundle])
        const wrapper = spawn(join(folder, "terraform-provider-postgresql"), ["--version"], { env: {} })
        const ended = once(wrapper, "close")
        const pipe = await Fs.promises.open(bundle, "w")
        wrapper.kill("SIGINT")
        await pipe.writeFile(text).finally(() => pipe.close())
        expect(await ended).toEqual([0, null])
      })

      test("takes a wrapper by name and -chdir, and leaves the input, Ctrl-C and the exit code to the CLI", async () => {
        const module = await Module.make(
          cli,
          { "hashicorp/random": "provider-random" },
          {
            "wrapper.ts": `import * as Schema from "effect/Schema"
              import { Attribute, Provider, ProviderConfig } from "plansafe"
              const realm = Attribute.optional(Schema.String, { default: "here", target: true })
              export default Provider.wrap("random", { config: ProviderConfig.make({ realm }) })`,
            "root/main.tf": `
              resource "random_pet" "a" {}
              resource "terraform_data" "slow" {
                input = random_pet.a.id
                provisioner "local-exec" { command = "touch started; exec sleep 100" }
              }`
          }
        )
        await passes(module.bare("-chdir=root init"))
        const running = module.plansafe(["run", "--wrapper", "wrapper.ts", "--", cli, "-chdir=root", "apply"])
        running.child.stdin.write("yes\n")
        await vi.waitUntil(
          () => Fs.existsSync(join(module.directory, "root/started")) || running.child.exitCode !== null,
          120_000
        )
        process.kill(-(running.child.pid as number), "SIGINT")
        const { code, said } = await running
        expect([code, said]).toEqual([1, expect.stringContaining("Interrupt received")])
        expect(said).not.toContain("Two interrupts")
        const report = module.plansafe(["guarded", "-"])
        report.child.stdin.end(module.read("root/terraform.tfstate"))
        expect((await report).stdout).toMatch(
          /^random_pet\.a +realm = here\nterraform_data\.slow +\(unguarded\)\nGuarded: 1 of 2\./
        )
      })
    })
  )
)
