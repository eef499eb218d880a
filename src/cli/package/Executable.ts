/** Compiles a provider's modules into an executable that carries Bun. */
import { execFile } from "node:child_process"
import { mkdir, readFile, writeFile } from "node:fs/promises"
import { join } from "node:path"
import { promisify } from "node:util"
import * as Trim from "../bundle/Trim.ts"
import * as Temporary from "../Temporary.ts"
import * as Bun from "./Bun.ts"
import * as Header from "./Header.ts"

/** Only Bun's own API, and not its command line, takes a list of parts to remove. */
const script = `const { success, logs } = await Bun.build({ ...await Bun.file("options.json").json(), throw: false })
if (!success) { console.error(logs.filter((log) => log.level === "error").join("\\n")); process.exit(1) }`

/** With `aot` it is machine code, which Bun makes only for the machine that it runs on. Otherwise it is bytecode. */
export const compile = async (
  modules: ReadonlyMap<string, string>,
  platform: string,
  aot: boolean
): Promise<Buffer> => {
  const [own, carried] = [await Bun.get(Header.host), platform === Header.host ? undefined : await Bun.get(platform)]
  const options = {
    entrypoints: ["modules/main.js"],
    format: "esm",
    splitting: true,
    // The names that must be kept are set by the modules themselves.
    minify: true,
    ...(!aot && { bytecode: true }),
    // Bun would otherwise put this in place of an author's `process.env.NODE_ENV`.
    define: { "process.env.NODE_ENV": "process.env.NODE_ENV" },
    compile: {
      outfile: "provider.exe",
      ...(carried && { target: carried.target, executablePath: carried.path }),
      ...(aot && { aot, functionSource: false }),
      // Each would be read from the operator's working directory, and bunfig.toml can name code to run.
      autoloadDotenv: false,
      autoloadBunfig: false,
      autoloadTsconfig: false,
      autoloadPackageJson: false,
      trim: { remove: await Trim.unused(modules, aot) }
    }
  }
  return Temporary.inFolder(async (folder) => {
    await mkdir(join(folder, "modules"))
    for (const [name, text] of Trim.legible(modules)) await writeFile(join(folder, "modules", name), text)
    await writeFile(join(folder, "options.json"), JSON.stringify(options))
    await writeFile(join(folder, "compile.js"), script)
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(BUN_|NODE_)/.test(name)))
    await promisify(execFile)(own.path, ["compile.js"], { cwd: folder, env }).catch(({ stderr, message }) => {
      throw new Error(
        `Bun cannot compile the provider for ${platform}.${aot ? " Try --no-aot." : ""}\n${stderr?.trim() || message}`
      )
    })
    return readFile(join(folder, "provider.exe"))
  })
}
