/** `plansafe build`: a provider as one executable script, which runs on the Node that is installed. */
import { readFile } from "node:fs/promises"
import { join } from "node:path"
import * as Entry from "./Entry.ts"
import * as Launcher from "./Launcher.ts"
import * as OutFolder from "./OutFolder.ts"
import * as VersionAndAddress from "./package/VersionAndAddress.ts"
import * as Wrapped from "./Wrapped.ts"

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
  await OutFolder.make(options.out)
  const beside = child && carried ? Wrapped.files(carried, await readFile(child.path)) : {}
  for (const [file, content] of Object.entries(beside))
    await OutFolder.put(join(options.out, file), content, file === executable ? 0o755 : undefined)
  const path = join(options.out, `terraform-provider-${name}`)
  await OutFolder.put(path, `#!/usr/bin/env node\n${script}`, 0o755)
  console.log(path)
}
