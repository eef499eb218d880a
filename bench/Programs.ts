/** Installs and builds all that is measured. */
import { execFileSync } from "node:child_process"
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { basename, dirname, join, resolve } from "node:path"
import { fileURLToPath } from "node:url"
import { unzipSync } from "fflate"

/** A provider, and the variables that it is launched with. */
export interface Program {
  readonly label: string
  readonly executable: string
  /** The other files of its release, which the CLI checksums too. */
  readonly beside: ReadonlyArray<string>
  env(): Readonly<Record<string, string>>
}

/** Each of ours is built when a row first asks for it. */
export interface Programs {
  readonly terraform: string
  /** The azuread example, packaged with Bun and compiled ahead of time. The targets apply to it. */
  ours(): Program
  /** `ours`, then the same as bytecode, and built as a script. */
  variants(): ReadonlyArray<Program>
  scaled(): Program
  /** `random` behind a packaged wrapper. */
  wrapper(): Program
  /** The size in bytes of the example's zip for each platform. */
  zips(): ReadonlyMap<string, number>
  readonly azuread: Program
  readonly random: Program
}

export const root: string = fileURLToPath(new URL("..", import.meta.url))
const tools = resolve(process.env.PLANSAFE_TOOLS || join(root, ".tools"))
const example = "examples/azuread/provider.ts"

const run = (program: string, ...args: ReadonlyArray<string>): string =>
  execFileSync(program, args, { cwd: root, encoding: "utf8", stdio: "pipe" }).trim()

/** Installs a program that only some rows need, and gives its folder. */
export const install = (name: string): string => {
  run("bash", "scripts/install-tools.sh", name)
  return join(tools, name)
}

const plansafe = (...args: ReadonlyArray<string>): string =>
  run(process.execPath, "--import", "tsx", "src/cli/main.ts", ...args)

const inMirror = (mirror: string): string => {
  const files = readdirSync(mirror, { recursive: true, encoding: "utf8" })
  const file = files.find((path) => basename(path).startsWith("terraform-provider-"))
  if (file === undefined) throw new Error(`There is no provider in ${mirror}.`)
  return join(mirror, file)
}

const peer = (name: string): Program => {
  const executable = inMirror(join(tools, `provider-${name}`, "plugins"))
  return {
    label: basename(executable).replace("terraform-provider-", "").replace("_v", " "),
    executable,
    beside: [],
    env: () => ({})
  }
}

const once = <A>(make: () => A): (() => A) => {
  let made: A | undefined
  return () => {
    made ??= make()
    return made
  }
}

const nameOf = (node: string): string => `Node ${run(node, "--print", "parseInt(process.versions.node)")}`

/** Builds and compile caches go to `folder`. `node` runs the script. */
export const prepare = (folder: string, node: string = join(tools, "node-24/bin/node")): Programs => {
  run("bash", "scripts/install-tools.sh", "terraform-1.15", "node-24", "provider-azuread", "provider-random")
  const release = (name: string, entry: string, ...flags: ReadonlyArray<string>): ReadonlyArray<string> =>
    plansafe("package", entry, "--release", "0.0.1", "--out", join(folder, name), ...flags)
      .split("\n")
      .filter((path) => path.endsWith(".zip"))
  const packaged = (label: string, entry: string, ...flags: ReadonlyArray<string>) =>
    once((): Program => {
      const [zip = ""] = release(label, entry, ...flags)
      const into = join(folder, label, "unpacked")
      mkdirSync(into)
      const [executable = "", ...beside] = Object.entries(unzipSync(readFileSync(zip))).map(([name, bytes]) => {
        writeFileSync(join(into, name), bytes, { mode: 0o755 })
        return join(into, name)
      })
      return { label, executable, beside, env: () => ({}) }
    })
  const script = once(
    (): Program => ({
      label: `script on ${nameOf(node)}`,
      executable: plansafe("build", example, "--out", folder),
      beside: [],
      env: () => ({ PATH: dirname(node), XDG_CACHE_HOME: folder })
    })
  )
  const random = peer("random")
  const ours = packaged("Bun, ahead of time", example)
  const variants = [ours, packaged("Bun, bytecode", example, "--no-aot"), script]
  return {
    terraform: join(tools, "terraform-1.15/bin/terraform"),
    ours,
    variants: () => variants.map((make) => make()),
    scaled: packaged("scaled", "bench/Scaled.ts"),
    wrapper: packaged("packaged wrapper", "bench/Wrapper.ts", "--wrapped", random.executable),
    zips: () =>
      new Map(
        release("all", example, "--platform", "all").map((path) => [
          /[a-z]+_[a-z\d]+(?=\.zip$)/.exec(path)?.[0] ?? path,
          statSync(path).size
        ])
      ),
    azuread: peer("azuread"),
    random
  }
}
