/** Installs and builds all that is measured. */
import { execFileSync } from "node:child_process"
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs"
import { basename, dirname, join, resolve } from "node:path"
import { fileURLToPath } from "node:url"
import { unzipSync } from "fflate"
import * as Header from "../src/cli/package/Header.ts"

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
  /** Any entry, as a path from the repository's root, through `plansafe package` with these flags. One build for each label. */
  packaged(label: string, entry: string, ...flags: ReadonlyArray<string>): Program
  /** The same through `plansafe build`. */
  script(label: string, entry: string): Program
  /** A program that only repeats what this entry replies to a plan of one pet. */
  replayed(label: string, entry: string): Program
  /** Anything else that is slow to make. `build` fills an empty folder, and its result is kept as JSON. */
  built<A>(name: string, build: (into: string) => A): A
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

const tsx = (...args: ReadonlyArray<string>): string => run(process.execPath, "--import", "tsx", ...args)
const plansafe = (...args: ReadonlyArray<string>): string => tsx("src/cli/main.ts", ...args)

const inMirror = (mirror: string): string => {
  const files = readdirSync(mirror, { recursive: true, encoding: "utf8" })
  const file = files.find((path) => basename(path).startsWith("terraform-provider-"))
  if (file === undefined) throw new Error(`There is no provider in ${mirror}.`)
  return join(mirror, file)
}

/** A released Go provider. */
export const peer = (name: string): Program => {
  const executable = inMirror(join(install(`provider-${name}`), "plugins"))
  return {
    label: basename(executable).replace("terraform-provider-", "").replace("_v", " "),
    executable,
    beside: [],
    env: () => ({})
  }
}

const nameOf = (node: string): string => `Node ${run(node, "--print", "parseInt(process.versions.node)")}`

export interface Options {
  /** Where builds and compile caches go. */
  readonly folder: string
  /** Whether a build that an earlier run left there is used as it is. */
  readonly reuse: boolean
  /** Runs the script. */
  readonly node?: string | undefined
}

export const prepare = ({ folder, reuse, node = join(tools, "node-24/bin/node") }: Options): Programs => {
  run("bash", "scripts/install-tools.sh", "terraform-1.15", "node-24")
  const made = new Map<string, unknown>()
  const built = <A>(name: string, build: (into: string) => A): A => {
    const into = join(folder, name.replace(/\W+/g, "-"))
    const record = `${into}.json`
    if (!made.has(name) && !(reuse && existsSync(record))) {
      for (const path of [record, into]) rmSync(path, { recursive: true, force: true })
      mkdirSync(into, { recursive: true })
      writeFileSync(record, JSON.stringify(build(into)))
    }
    if (!made.has(name)) made.set(name, JSON.parse(readFileSync(record, "utf8")))
    return made.get(name) as A
  }
  const release = (into: string, entry: string, ...flags: ReadonlyArray<string>): ReadonlyArray<string> =>
    plansafe("package", entry, "--release", "0.0.1", "--out", into, ...flags)
      .split("\n")
      .filter((path) => path.endsWith(".zip"))
  const packaged: Programs["packaged"] = (label, entry, ...flags) => {
    const [executable = "", ...beside] = built(label, (into) => {
      const [zip = ""] = release(join(into, "release"), entry, ...flags)
      return Object.entries(unzipSync(readFileSync(zip))).map(([name, bytes]) => {
        writeFileSync(join(into, name), bytes, { mode: 0o755 })
        return join(into, name)
      })
    })
    return { label, executable, beside, env: () => ({}) }
  }
  const script: Programs["script"] = (label, entry) => ({
    label: `${label} on ${nameOf(node)}`,
    executable: built(label, (into) => plansafe("build", entry, "--out", into)),
    beside: [],
    env: () => ({ PATH: dirname(node), XDG_CACHE_HOME: folder })
  })
  const ours = (): Program => packaged("Bun, ahead of time", example)
  return {
    terraform: join(tools, "terraform-1.15/bin/terraform"),
    ours,
    variants: () => [ours(), packaged("Bun, bytecode", example, "--no-aot"), script("script", example)],
    packaged,
    script,
    replayed: (label, entry) => {
      const [executable = "", ...beside] = built(label, (into) => tsx("bench/Record.ts", entry, into).split("\n"))
      return { label, executable, beside, env: () => ({}) }
    },
    built,
    zips: () => {
      const others = Header.platforms.flatMap((platform) => (platform === Header.host ? [] : ["--platform", platform]))
      const own = join(ours().executable, "../release")
      const zips = [
        ...readdirSync(own).flatMap((name) => (name.endsWith(".zip") ? join(own, name) : [])),
        ...built("other platforms", (into) => release(into, example, ...others))
      ]
      return new Map(zips.map((path) => [/[a-z]+_[a-z\d]+(?=\.zip$)/.exec(path)?.[0] ?? path, statSync(path).size]))
    },
    azuread: peer("azuread"),
    random: peer("random")
  }
}

/** A Go provider without the trace that its SDK writes by default, and the CLI throws away. */
export const silenced = (program: Program): Program => ({
  ...program,
  label: `${program.label} with TF_LOG_SDK=off`,
  env: () => ({ ...program.env(), TF_LOG_SDK: "off" })
})
