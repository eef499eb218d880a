/** `plansafe run`: a CLI command, with a wrapper in front of each installed provider that has one. */
import { hash } from "node:crypto"
import { writeFileSync } from "node:fs"
import { basename, join } from "node:path"
import * as CliConfig from "./dev/CliConfig.ts"
import * as Foreground from "./Foreground.ts"
import * as Cache from "./launcher/Cache.ts"
import * as Installed from "./run/Installed.ts"
import * as Prepared from "./run/Prepared.ts"
import * as Ready from "./run/Ready.ts"
import { stamp } from "./Stamp.ts"
import * as Wrapped from "./Wrapped.ts"

export interface Options {
  /** Modules whose default export is from `Provider.wrap`. */
  readonly wrapper?: ReadonlyArray<string>
  /** Providers to leave unwrapped, each by the end of its address. */
  readonly bare?: ReadonlyArray<string>
}

/** These launch no provider, and an override would change what they write: the lock file, or the CLI's configuration. */
const managesInstallation = ([, ...args]: Foreground.Command): boolean =>
  /^(init|login|logout|providers (lock|mirror))( |$)/.test(args.filter((word) => !word.startsWith("-")).join(" "))

const savesPlan = (command: Foreground.Command): boolean => command.some((word) => /^--?out(=|$)/.test(word))

const load = async (entry: string) => (await import("./Entry.ts")).load(entry)

const ready = (type: string): Prepared.Wrapper => {
  const entry = Ready.entry(type)
  return { entry, fingerprint: stamp(entry), load: () => load(entry) }
}

const named = async (entry: string): Promise<readonly [string, Prepared.Wrapper]> => {
  const [loaded, script] = await Promise.all([load(entry), (await import("./Bundle.ts")).served(entry, undefined)])
  if (loaded.provider.wrapping === undefined)
    throw new Error(`${entry} wraps no provider. --wrapper takes one that is made with Provider.wrap.`)
  return [loaded.provider.name, { entry, fingerprint: hash("sha256", script), load: async () => loaded }]
}

const isCalled = ({ address }: Installed.Locked, name: string): boolean =>
  `/${address}`.endsWith(`/${name.toLowerCase()}`)

const shortName = ({ address }: Installed.Locked): string => address.slice(address.indexOf("/") + 1)

export const run = async (command: Foreground.Command, options: Options): Promise<void> => {
  // Before a wrapper's module can change it.
  const env = { ...process.env }
  if (managesInstallation(command)) {
    process.exitCode = await Foreground.run(command, env)
    return
  }
  const root = Foreground.rootOf(command)
  const locked = Installed.locked(root)
  const own = new Map(await Promise.all((options.wrapper ?? []).map(named)))
  for (const name of own.keys()) {
    if (!locked.some(({ type }) => type === name))
      throw new Error(`--wrapper gives a wrapper of ${name}, which is not in ${Installed.lockFile}. Run init first.`)
  }
  // One command line may serve many root modules, so a provider with a ready wrapper need not be in this one.
  for (const name of options.bare ?? []) {
    if (!locked.some((one) => isCalled(one, name)) && !Ready.names.includes(basename(name).toLowerCase()))
      throw new Error(`--bare names ${name}, which is not in ${Installed.lockFile} and has no ready wrapper.`)
  }

  const user = { env, isTofu: basename(command[0]).includes("tofu") }
  const overridden = CliConfig.overridden(user)
  const folder = Foreground.temporaryFolder("plansafe-run-")
  const store = Cache.privateFolder(env, "wrappers") ?? folder
  const folders = new Map<string, string>()
  const fates: Record<"wrapped" | "bare" | "left as you installed it", Array<string>> = {
    wrapped: [],
    bare: [],
    "left as you installed it": []
  }
  for (const one of locked) {
    const wrapper = own.get(one.type) ?? (Ready.covers(one.address) ? ready(one.type) : undefined)
    if (wrapper === undefined || options.bare?.some((name) => isCalled(one, name))) {
      fates.bare.push(shortName(one))
      continue
    }
    const child = overridden.some((name) => isCalled(one, name)) ? undefined : Installed.find(root, one)
    if (child === undefined || child.files.includes(Wrapped.fileName(one.type, false))) {
      fates["left as you installed it"].push(shortName(one))
      continue
    }
    folders.set(one.address, await Prepared.folderOf(wrapper, child, store))
    fates.wrapped.push(shortName(one))
  }
  const told = Object.entries(fates).flatMap(([fate, all]) => (all.length > 0 ? `${fate}: ${all.join(", ")}` : []))
  console.error(`plansafe: ${told.join("; ") || `nothing is wrapped, because ${Installed.lockFile} names no provider`}`)

  if (folders.size > 0) {
    const config = CliConfig.overriding(user, folders)
    env.TF_CLI_CONFIG_FILE = join(folder, "run.tfrc")
    writeFileSync(env.TF_CLI_CONFIG_FILE, config, { mode: 0o600 })
  }
  const code = await Foreground.run(command, env)
  // The CLI's last words are a command to paste, which would apply the plan with the bare providers.
  if (folders.size > 0 && savesPlan(command) && (code === 0 || code === 2))
    console.error("plansafe: apply this plan through plansafe run too. Without it, no target is checked or recorded.")
  process.exitCode = code
}
