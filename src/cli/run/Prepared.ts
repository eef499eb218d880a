/**
 * A folder that the CLI can take for a provider: a wrapper, built around the installed child. Building reads all of the
 * child and launches it, so the folder is kept for as long as neither changes.
 */
import { hash } from "node:crypto"
import * as Fs from "node:fs"
import { join } from "node:path"
import type * as Entry from "../Entry.ts"
import * as Shell from "../Shell.ts"
import * as Wrapped from "../Wrapped.ts"
import * as Installed from "./Installed.ts"

export interface Wrapper {
  readonly entry: string
  /** Changes whenever its code does. */
  readonly fingerprint: string
  load(): Promise<Entry.Loaded>
}

const keptMillis = 30 * 24 * 60 * 60 * 1000

/** By its last use, so that no folder goes while a command runs from it. */
const prune = (store: string): void => {
  for (const folder of Fs.readdirSync(store).map((name) => join(store, name))) {
    const used = Fs.statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()
    if (Date.now() - used > keptMillis) Fs.rmSync(folder, { recursive: true, force: true })
  }
}

/** A declaration may have settings that its child lacks, so it would also fit a provider of something else. */
const fitted = async (wrapper: Wrapper, { type, executable }: Installed.Package) => {
  const child = await Wrapped.fitted(await wrapper.load(), executable)
  const types = [...child.schema.names("resources"), ...child.schema.names("dataSources")]
  if (types.length === 0 || types.some((name) => name.split("_")[0] === type.split("-")[0])) return child
  throw new Error(`The declaration does not fit ${executable}, which has no type of ${type}.`)
}

const build = async (wrapper: Wrapper, child: Installed.Package, store: string, folder: string): Promise<void> => {
  await Installed.verify(child)
  const { protocol, sha256, schema } = await fitted(wrapper, child).catch((error) => {
    throw new Error(
      `Cannot wrap ${child.address} ${child.version}. ${error.message}\nName a wrapper of your own with --wrapper, or add --bare ${child.type}.`
    )
  })
  const carried = { executable: child.executable, protocol: protocol.version, sha256, schema: join(folder, "schema") }
  const Launcher = await import("../Launcher.ts")
  const text = await Launcher.textOf(wrapper.entry, child.version, carried)
  // Ctrl-C is the CLI's to answer, from the first statement on.
  const script = `process.on("SIGINT", () => {});\n${await Launcher.reading(join(folder, "bundle"), text)}`
  const launcher = `#!/bin/sh\nexec ${[process.execPath, join(folder, "wrapper")].map(Shell.quote).join(" ")} "$@"\n`
  const draft = Fs.mkdtempSync(join(store, "draft-"))
  try {
    Fs.writeFileSync(join(draft, "schema"), schema.bytes)
    Fs.writeFileSync(join(draft, "bundle"), text)
    Fs.writeFileSync(join(draft, "wrapper"), script)
    Fs.writeFileSync(join(draft, `terraform-provider-${child.type}`), launcher, { mode: 0o700 })
    Fs.renameSync(draft, folder)
  } catch (error) {
    Fs.rmSync(draft, { recursive: true, force: true })
    // Another command may have built the same in the meantime.
    if (!Fs.existsSync(folder)) throw error
  }
  prune(store)
}

/** `store` is a private folder. Throws if the child is not the locked one, or the wrapper does not fit it. */
export const folderOf = async (wrapper: Wrapper, child: Installed.Package, store: string): Promise<string> => {
  const inputs = [wrapper.fingerprint, Installed.fingerprint(child), child.hashes, process.execPath]
  const folder = join(store, `${child.type}-${hash("sha256", JSON.stringify(inputs)).slice(0, 32)}`)
  if (Fs.existsSync(folder)) Fs.utimesSync(folder, new Date(), new Date())
  else await build(wrapper, child, store, folder)
  return folder
}
