/** Compiles a provider's modules into an executable that carries Bun. */
import { execFile } from "node:child_process"
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { promisify } from "node:util"
import * as Bun from "./Bun.ts"
import * as Header from "./Header.ts"

/**
 * The parts of Bun that Node lacks, which a provider that was tested on Node cannot be using. The CLI checksums the
 * executable in every command, so its size is time. Bun could not tell by itself, because Effect reads `globalThis[name]`.
 * `bun-jsc` stays, because `node:v8` is made from it.
 */
const notInNode =
  "cli lint fmt check install repl create upgrade run bundler test inspector profiler image archive sql redis s3 html-rewriter ffi native-addons shell webview http3 password plugin fs-router terminal cron secrets markdown yaml toml json5 jsonc jsonl xml semver color cookie csrf"

/** Only Bun's own API, and not its command line, takes that list. */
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
      trim: { remove: notInNode.split(" ") }
    }
  }
  const folder = await mkdtemp(join(tmpdir(), "plansafe-package-"))
  try {
    await mkdir(join(folder, "modules"))
    for (const [name, text] of modules) await writeFile(join(folder, "modules", name), text)
    await writeFile(join(folder, "options.json"), JSON.stringify(options))
    await writeFile(join(folder, "compile.js"), script)
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(BUN_|NODE_)/.test(name)))
    await promisify(execFile)(own.path, ["compile.js"], { cwd: folder, env })
    return await readFile(join(folder, "provider.exe"))
  } catch (error) {
    const { stderr, message } = error as Error & { readonly stderr?: string }
    throw new Error(
      `Bun cannot compile the provider for ${platform}.${aot ? " Try --no-aot." : ""}\n${stderr?.trim() || message}`
    )
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}
