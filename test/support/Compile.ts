/**
 * The program behind `packaged` in Build.ts: `Compile.ts OUT aot|bytecode ENTRY [WRAPPED]`. It leaves in OUT what a release's zip
 * for this machine holds to run. Its last file is `done`, which is empty unless there is an error to tell.
 */
import { renameSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Bundle from "../../src/cli/Bundle.ts"
import * as Entry from "../../src/cli/Entry.ts"
import * as Children from "../../src/cli/package/Children.ts"
import * as Executable from "../../src/cli/package/Executable.ts"
import { host } from "../../src/cli/package/Header.ts"
import * as VersionAndAddress from "../../src/cli/package/VersionAndAddress.ts"

const [out = "", form, entry = "", ...wrapped] = process.argv.slice(2)

const misused = (problem: string): never => {
  throw new Error(problem)
}

const compile = async (): Promise<string> => {
  const children = wrapped.length > 0 ? await Children.of(await Entry.load(entry), wrapped, [host], misused) : undefined
  const child = children?.byPlatform.get(host)
  const modules = await Bundle.modules(entry, Bundle.main(VersionAndAddress.buildVersion(entry), child?.carried))
  const files = { ...child?.files, provider: await Executable.compile(modules, host, form === "aot") }
  for (const [name, content] of Object.entries(files)) writeFileSync(join(out, name), content, { mode: 0o755 })
  return ""
}

writeFileSync(join(out, "draft"), await compile().catch(String))
renameSync(join(out, "draft"), join(out, "done"))
