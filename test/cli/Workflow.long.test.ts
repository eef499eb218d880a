/** The release workflows that `init` writes. Their own commands run here, for this machine's row of the matrix. */
import { execFileSync, spawnSync } from "node:child_process"
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { expect, onTestFinished, test } from "vitest"
import { parse } from "yaml"
import * as Workflow from "../../src/cli/init/Workflow.ts"
import * as Header from "../../src/cli/package/Header.ts"
import * as ReleaseFiles from "../../src/cli/package/ReleaseFiles.ts"
import { quote } from "../../src/cli/Shell.ts"
import { plansafe, root, scratch } from "../support/Build.ts"
import { everything, inMirror, needs } from "../support/Programs.ts"
import { skipOutsideCi } from "../support/Skip.ts"

needs(["actionlint"], "actionlint", (actionlint) =>
  test.each([
    ["a provider's", Workflow.ofProvider],
    ["a wrapper's", Workflow.ofWrapper("random", "registry.terraform.io/hashicorp/random", "3.9.0")],
    ["that of a wrapper of an unknown release", Workflow.ofWrapper("random", undefined, undefined)],
    ["the checks of a generated project", Workflow.ofChecks]
  ])("finds nothing in %s", (_, input) => {
    expect(spawnSync(actionlint, ["-"], { input, encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" })
  })
)

test("a provider is packaged on a runner of each platform", () => {
  const { include } = parse(Workflow.ofProvider).jobs.package.strategy.matrix
  expect(include.map(({ platform }: { platform: string }) => platform)).toEqual(Header.platforms)
})

interface Step {
  readonly uses?: string
  readonly run?: string
  readonly env?: Record<string, string>
  readonly with?: Record<string, string>
}

/** As GitHub runs a step. */
const bash = (script: string, cwd: string, env: object): string =>
  execFileSync("bash", ["-eo", "pipefail", "-c", script], { cwd, env: { ...env }, encoding: "utf8", stdio: "pipe" })

/** In place of `npm ci`: a plansafe that is the checkout's sources, and a `gh` that prints its arguments. */
const install = (project: string): void => {
  const modules = join(project, "node_modules")
  for (const folder of [".bin", "plansafe"]) mkdirSync(join(modules, folder), { recursive: true })
  symlinkSync(join(root, "node_modules/effect"), join(modules, "effect"))
  symlinkSync(join(root, "src"), join(modules, "plansafe/src"))
  const exports = { ".": "./src/index.ts", "./http": "./src/rest/index.ts", "./testing": "./src/testing/index.ts" }
  writeFileSync(join(modules, "plansafe/package.json"), JSON.stringify({ type: "module", exports }))
  const tsx = quote(join(root, "node_modules/.bin/tsx"))
  const quick = everything ? "" : '$([ "$1" != package ] || echo --no-aot)'
  const scripts = {
    plansafe: `${tsx} ${quote(join(root, "src/cli/main.ts"))} "$@" ${quick}`,
    tsx: `${tsx} "$@"`,
    gh: 'echo "$@"'
  }
  for (const [name, script] of Object.entries(scripts))
    writeFileSync(join(modules, ".bin", name), `#!/bin/sh\nexec ${script}\n`, { mode: 0o755 })
}

needs(["terraform-1.15", "provider-random"], "a release", (terraform, released) => {
  if (spawnSync("gpg", ["--version"]).status !== 0) return skipOutsideCi("a release", "needs gpg")

  const projects: Array<[string, string, () => ReadonlyArray<string>]> = [["a provider", "acme", () => []]]
  if (everything) projects.push(["a wrapper", "random", () => ["--wrapped", inMirror(released)]])

  test.each(projects)(
    "of %s is packaged, tried, gathered, signed and published",
    { timeout: 600_000 },
    async (_, name, flags) => {
      const [project, artifacts, author, runner] = [join(scratch(), name), scratch(), scratch(), scratch()]
      expect(await plansafe(["init", project, ...flags()])).toMatchObject({ code: 0 })
      install(project)
      const { jobs } = parse(readFileSync(join(project, Workflow.path), "utf8"))
      const PATH = [join(project, "node_modules/.bin"), dirname(terraform), process.env.PATH].join(":")
      const gpg = (args: string, cwd = project) =>
        bash(`gpg --batch --pinentry-mode loopback --passphrase secret ${args}`, cwd, { PATH, GNUPGHOME: author })
      for (const GNUPGHOME of [author, runner])
        onTestFinished(() => void bash("gpgconf --kill gpg-agent", project, { PATH, GNUPGHOME }))
      gpg("--quick-generate-key a@example.com rsa2048 sign")
      const context: Record<string, string> = {
        "matrix.platform": Header.host,
        "secrets.GPG_PRIVATE_KEY": gpg("--armor --export-secret-keys"),
        "secrets.GPG_PASSPHRASE": "secret",
        "github.token": "token"
      }
      const filled = (table: Record<string, string> = {}) =>
        Object.fromEntries(
          Object.entries(table).map(([key, text]) => [key, context[/^\$\{\{ (.*) \}\}$/.exec(text)?.[1] ?? ""] ?? text])
        )
      // The mirror stands for the registry.
      const TF_CLI_CONFIG_FILE = join(scratch(), "cli.tfrc")
      writeFileSync(TF_CLI_CONFIG_FILE, `provider_installation {\nfilesystem_mirror { path = "${released}" }\n}`)
      const github = { GITHUB_REF_NAME: "v1.2.3-rc.1", GITHUB_REPOSITORY: "a/b", GNUPGHOME: runner }
      const outer = Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name))
      const env = { ...Object.fromEntries(outer), PATH, TF_CLI_CONFIG_FILE, CHECKPOINT_DISABLE: "1", ...github }

      /** Runs a job's commands, and moves its artifacts. Gives what the commands printed. */
      const run = (job: string, cwd: string): string =>
        (jobs[job].steps as ReadonlyArray<Step>)
          .map((step) => {
            const { name = "", path = "" } = filled(step.with)
            if (step.uses?.includes("download-artifact"))
              cpSync(join(artifacts, name), join(cwd, path), { recursive: true })
            if (step.uses?.includes("upload-artifact"))
              bash(`mkdir "$TO" && mv ${path} "$TO"`, cwd, { PATH, TO: join(artifacts, name) })
            if (step.run === undefined || step.run === "npm ci") return ""
            return bash(step.run, cwd, { ...env, ...filled(jobs[job].env), ...filled(step.env) })
          })
          .join("")

      const tried = run("package", project)
      if (name === "acme") expect(tried).toMatch(/pass [1-9].*fail 0/s)
      // What another runner would have uploaded.
      const prefix = `terraform-provider-${name}_1.2.3-rc.1_`
      const other = ReleaseFiles.archive({ [`terraform-provider-${name}_v1.2.3-rc.1.exe`]: "other" })
      mkdirSync(join(artifacts, "windows_amd64"))
      writeFileSync(join(artifacts, "windows_amd64", `${prefix}windows_amd64.zip`), other)
      run("gather", project)
      const cwd = scratch()
      const summed = [`${Header.host}.zip`, "windows_amd64.zip", "manifest.json"].map((file) => prefix + file)
      const sums = `${prefix}SHA256SUMS`
      const published = run("publish", cwd).match(/terraform-provider-\S+/g)

      expect(published?.sort()).toEqual([...summed, sums, `${sums}.sig`].sort())
      expect(bash(`sha256sum --check --strict ${sums}`, cwd, { PATH })).toBe(
        summed.map((one) => `${one}: OK\n`).join("")
      )
      expect(gpg(`--status-fd 1 --verify ${sums}.sig ${sums}`, cwd)).toContain("GOODSIG")
      expect(readFileSync(join(cwd, `${sums}.sig`), "latin1")).not.toContain("BEGIN PGP")
    }
  )
})
