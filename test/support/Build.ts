import { execFile } from "node:child_process"
import { createHash } from "node:crypto"
import { existsSync, linkSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { createRequire } from "node:module"
import { basename, dirname, join, resolve } from "node:path"
import { fileURLToPath, pathToFileURL } from "node:url"
import { inject, vi } from "vitest"
import { everything } from "./Programs.ts"

export const root: string = fileURLToPath(new URL("../..", import.meta.url))

const builds = new Map<string, Promise<string>>()

/** An empty folder that is removed after the run. */
export const scratch = (): string => mkdtempSync(join(inject("folder"), "test-"))

export interface Ran {
  readonly code: number | string | null | undefined
  readonly stdout: string
  readonly stderr: string
}

const tsx = (script: string, args: ReadonlyArray<string>, cwd: string = root): Promise<Ran> =>
  new Promise((done) => {
    const main = ["--import", pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href, join(root, script)]
    execFile(process.execPath, [...main, ...args], { cwd }, (error, stdout, stderr) =>
      done({ code: error === null ? 0 : error.code, stdout, stderr })
    )
  })

/** Runs the `plansafe` command from its sources. */
export const plansafe = (args: ReadonlyArray<string>, cwd: string = root): Promise<Ran> =>
  tsx("src/cli/main.ts", args, cwd)

const folderOf = (key: string): string =>
  join(inject("folder"), createHash("sha256").update(key).digest("hex").slice(0, 16))

const build = async (entry: string, wrapped: string | undefined): Promise<string> => {
  const out = folderOf(`${entry} ${wrapped}`)
  // The command renames its output into place, so what is there is whole, even if another worker is building it too.
  const ready = existsSync(out) && readdirSync(out).find((name) => name.startsWith("terraform-provider-"))
  if (ready) return join(out, ready)
  const { code, stdout, stderr } = await plansafe([
    "build",
    entry,
    "--out",
    out,
    ...(wrapped ? ["--wrapped", wrapped] : [])
  ])
  if (code !== 0) throw new Error(stderr)
  return stdout.trim()
}

/** The executable of a provider, shared by all test files of a run. A relative `entry` starts at the repository's root. `wrapped` is its child. */
export const built = (entry: string, wrapped?: string): Promise<string> => {
  const path = resolve(root, entry)
  const executable = builds.get(`${path} ${wrapped}`) ?? build(path, wrapped)
  builds.set(`${path} ${wrapped}`, executable)
  return executable
}

/** Does what only one worker may do, and says whether this was the one. */
const isFirstTo = (create: () => void): boolean => {
  try {
    create()
    return true
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false
    throw error
  }
}

/** Compiling ahead of time takes about 20 s. So outside `test:all` the others get bytecode, as a release's other platforms do. */
const aheadOfTime = ["examples/azuread/provider.ts", "examples/azuread-wrapped/provider.ts"].map((one) =>
  join(root, one)
)

/** The first worker to ask starts the compile, in a process that may outlive it, and all wait. */
const compiled = async (entry: string, wrapped: string | undefined, name: string): Promise<string> => {
  const out = folderOf(`packaged ${entry} ${wrapped}`)
  const [done, executable] = [join(out, "done"), join(out, `terraform-provider-${name}`)]
  if (isFirstTo(() => mkdirSync(out))) {
    const form = everything || aheadOfTime.includes(entry) ? "aot" : "bytecode"
    const { code, stderr } = await tsx("test/support/Compile.ts", [out, form, entry, ...(wrapped ? [wrapped] : [])])
    if (!existsSync(done)) writeFileSync(done, `The compile of ${entry} ended with ${code}.\n${stderr}`)
  }
  await vi.waitUntil(() => existsSync(done), { timeout: 600_000, interval: 200 })
  const error = readFileSync(done, "utf8")
  if (error !== "") throw new Error(error)
  isFirstTo(() => linkSync(join(out, "provider"), executable))
  return executable
}

/** With `PLANSAFE_RUNTIME=node`, what would be packaged is only built. That is quicker for one file, and needs no Bun. */
const onBun = process.env.PLANSAFE_RUNTIME !== "node"

/** `built` for an example, as a release has it: compiled with Bun. */
export const packaged = (entry: string, wrapped?: string): Promise<string> =>
  onBun
    ? compiled(resolve(root, entry), wrapped, basename(dirname(entry)).replace("-wrapped", ""))
    : built(entry, wrapped)

/** `packaged` for one of the providers in Fixtures.ts, which share a compile. */
export const fixture = (entry: string): Promise<string> =>
  onBun
    ? compiled(join(root, "test/support/Fixtures.ts"), undefined, basename(entry, ".ts").toLowerCase())
    : built(entry)

/** For `describe.each` and `test.each`: how to get such a provider on each runtime. */
export const runtimes: ReadonlyArray<readonly [string, typeof fixture]> = [
  ["built", built],
  ["packaged", fixture]
]
