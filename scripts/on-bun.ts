/**
 * `npm run on-bun -- SCRIPT [ARGUMENT]...`: compiles a script ahead of time, as a release for this machine is, and runs it.
 * It puts the checks that run in process, such as scripts/conformance.ts, on the runtime that operators get.
 */
import { spawnSync } from "node:child_process"
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as Bundle from "../src/cli/Bundle.ts"
import * as Executable from "../src/cli/package/Executable.ts"
import { host } from "../src/cli/package/Header.ts"

const [script, ...args] = process.argv.slice(2)
if (script === undefined) {
  console.error("Usage: npm run on-bun -- SCRIPT [ARGUMENT]...")
  process.exit(2)
}

const compiled = await Executable.compile(await Bundle.modules(script, `import "${Bundle.entryModule}"`), host, true)
const folder = mkdtempSync(join(tmpdir(), "plansafe-on-bun-"))
try {
  const executable = join(folder, "script.exe")
  writeFileSync(executable, compiled, { mode: 0o755 })
  const { status, error } = spawnSync(executable, args, { stdio: "inherit" })
  if (error) throw error
  process.exitCode = status ?? 1
} finally {
  rmSync(folder, { recursive: true, force: true })
}
