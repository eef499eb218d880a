/** What a new author does, outside the checkout and with the package on no registry. */
import { execFile } from "node:child_process"
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { beforeAll, expect, test } from "vitest"
import { root, scratch } from "../support/Build.ts"
import { everything, needs } from "../support/Programs.ts"

const timeout = 400_000

// Without what `npm run` adds, which would lend the checkout's programs and settings to the new project.
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name))
  ),
  PATH: process.env.PATH?.split(":")
    .filter((folder) => !folder.includes("node_modules"))
    .join(":"),
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  CHECKPOINT_DISABLE: "1",
  XDG_CACHE_HOME: scratch(),
  NO_COLOR: "1"
}

const run = (cwd: string, program: string, args: ReadonlyArray<string>, more = {}): Promise<string> =>
  new Promise((done, fail) =>
    execFile(program, args, { cwd, env: { ...env, ...more } }, (error, stdout) =>
      error ? fail(new Error(`${error.message}\n${stdout}`)) : done(stdout)
    )
  )

needs(["terraform-1.15", "tofu-1.11"], "a new project", (terraform, tofu) => {
  const base = scratch()
  const repository = join(base, "repository")
  let packed: { filename: string; files: Array<{ path: string }> }

  beforeAll(async () => {
    const listed = await run(root, "git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])
    for (const file of listed.split("\0"))
      if (file !== "" && existsSync(join(root, file))) cpSync(join(root, file), join(repository, file))
    await run(repository, "git", ["init", "-q"])
    await run(repository, "git", ["add", "."])
    const author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    await run(repository, "git", [...author, "commit", "-qm", "Copy the working tree"])
    symlinkSync(join(root, "node_modules"), join(repository, "node_modules"))
    const report = await run(repository, "npm", [
      "pack",
      "--json",
      "--foreground-scripts=false",
      "--pack-destination",
      base
    ])
    packed = JSON.parse(report)[0]
  }, timeout)

  test("the tarball holds only what is used, and publint and attw find nothing", async () => {
    const paths = packed.files.map(({ path }) => path)
    const wanted =
      /^(LICENSE|(README|CHANGELOG)\.md|package\.json|docs\/.+\.md|config-schemas\/.+\.json|(licences|require|template)\/[^/]+)$/
    const hasSource = (path: string) => existsSync(join(repository, path.replace(/^dist\/(.+)\.(js|d\.ts)$/, "$1.ts")))
    expect(paths.filter((path) => !(path.startsWith("dist/") ? hasSource(path) : wanted.test(path)))).toEqual([])
    const bin = join(root, "node_modules/.bin")
    expect(await run(base, join(bin, "publint"), [packed.filename, "--strict"])).toContain("All good")
    expect(await run(base, join(bin, "attw"), [packed.filename])).toContain("plansafe/testing")
  })

  const useProject = async (folder: string, cli: string) => {
    await run(folder, "npm", ["install"])
    expect(await run(folder, "npm", ["test"])).toMatch(/pass 4\n. fail 0/)
    await run(folder, "npm", ["run", "check"])
    await run(folder, "npm", ["run", "build"])
    const config = join(folder, "cli.tfrc")
    const override = `"terraform.local/local/my-shop" = ${JSON.stringify(join(folder, "dist"))}`
    writeFileSync(config, `provider_installation {\ndev_overrides {\n${override}\n}\n}\n`)
    const applied = await run(folder, cli, ["apply", "-auto-approve", "-no-color"], { TF_CLI_CONFIG_FILE: config })
    expect(applied).toContain("1 added")
    expect(readdirSync(join(env.XDG_CACHE_HOME, "plansafe/code"))).not.toEqual([])
    const notes = readdirSync(join(folder, ".notes")).map((file) => readFileSync(join(folder, ".notes", file), "utf8"))
    expect(notes).toEqual(['{"text":"Hello","reason":null}'])
    return config
  }

  test("from the tarball, in the folder where it was installed", { timeout }, async () => {
    const folder = join(base, "terraform-provider-my-shop")
    mkdirSync(folder)
    await run(folder, "npm", ["install", "--prefix", ".", `../${packed.filename}`])
    await run(folder, "npx", ["--no", "plansafe", "init", "."])
    const config = await useProject(folder, terraform)

    const same = `import("plansafe").then((it) => console.log(it.Provider === require("plansafe").Provider))`
    expect(await run(folder, "node", ["--input-type=commonjs", "-e", same])).toBe("true\n")
    await run(folder, "npm", ["run", "docs"])
    expect(readFileSync(join(folder, "docs/resources/note.md"), "utf8")).toContain("pinned")
    // The compiled library finds its stand-in for errors, and leaves its own frames out.
    const client = join(folder, "client.ts")
    writeFileSync(client, readFileSync(client, "utf8").replace("try {", 'try { throw new Error("broken")'))
    const plan = run(folder, "npm", ["run", "dev", "--", terraform, "plan", "-no-color"], {
      TF_CLI_CONFIG_FILE: config
    })
    await expect(plan).rejects.toThrow(/broken\n( +at client\.ts:\d+:\d+\n)+ +at provider\.ts:\d+:\d+\n\n/)
  })

  test.runIf(everything)("from a git URL, in another folder", { timeout }, async () => {
    const [host, url] = [scratch(), `git+${pathToFileURL(repository)}`]
    await run(host, "npm", ["install", "--prefix", ".", url])
    await run(host, "npx", ["--no", "plansafe", "init", join(base, "My Shop")])
    await useProject(join(base, "My Shop"), tofu)
  })
})
