/** `plansafe build`: a provider as one executable script, which runs on the Node that is installed. */
import { chmod, copyFile, mkdir, rename, rm, writeFile } from "node:fs/promises"
import { join } from "node:path"
import * as Entry from "./Entry.ts"
import * as Launcher from "./Launcher.ts"
import * as VersionAndAddress from "./package/VersionAndAddress.ts"
import * as Wrapped from "./Wrapped.ts"

/** Written aside and renamed, so that a CLI never launches half of it. The CLI ignores a name with a leading dot. */
const place = async (folder: string, name: string, write: (draft: string) => Promise<void>): Promise<string> => {
  const [path, draft] = [join(folder, name), join(folder, `.draft-${process.pid}`)]
  try {
    await mkdir(folder, { recursive: true })
    await write(draft)
      .then(() => rename(draft, path))
      .finally(() => rm(draft, { force: true }))
    return path
  } catch (error) {
    throw new Error(`Cannot write ${path}. Give --out a folder that you can write to. ${(error as Error).message}`)
  }
}

export const run = async (
  entry: string,
  options: { readonly out: string; readonly wrapped?: string }
): Promise<void> => {
  const loaded = await Entry.load(entry)
  const { name } = loaded.provider
  const child = await Wrapped.childOf(loaded, options.wrapped)
  const executable = Wrapped.fileName(name, process.platform === "win32")
  console.error(`Bundling ${entry}…`)
  const carried = child && { executable, protocol: child.protocol.version, sha256: child.sha256 }
  const script = await Launcher.make(entry, VersionAndAddress.buildVersion(entry), carried)
  if (child) {
    await place(options.out, executable, (draft) => copyFile(child.path, draft).then(() => chmod(draft, 0o755)))
    await place(options.out, `${executable}.sha256`, (draft) => writeFile(draft, `${child.sha256}  ${executable}\n`))
  }
  const write = (draft: string) => writeFile(draft, `#!/usr/bin/env node\n${script}`, { mode: 0o755 })
  console.log(await place(options.out, `terraform-provider-${name}`, write))
}
