/**
 * A provider's sources as two bundles, so that an edit costs little. The modules of plansafe and Effect take most of the
 * time to bundle and to compile, so they are a bundle of their own that is kept between commands. All the rest is bundled
 * each time, with a source map.
 */
import { writeFileSync } from "node:fs"
import { dirname, join, resolve, sep } from "node:path"
import * as Esbuild from "esbuild"
import * as Bundle from "../Bundle.ts"
import * as Plugins from "../bundle/Plugins.ts"
import * as Launcher from "../Launcher.ts"
import * as Cache from "../launcher/Cache.ts"
import { stamp } from "../Stamp.ts"

/** Where the library's bundle leaves a function for each of its modules, by the module's path. */
const table = 'globalThis[Symbol.for("plansafe.modules")]'

const namespace = "library"

/** Takes the library's modules from the table. An `index` only names others, so it stays, and those that are unused go. */
const fromTable = (entry: string): Esbuild.Plugin => ({
  name: "from-table",
  setup(build) {
    let folders: ReadonlyArray<string> = []
    const find = async (path: string): Promise<string> =>
      (await build.resolve(path, { resolveDir: dirname(resolve(entry)), kind: "import-statement" })).path
    build.onStart(async () => {
      folders = [join(await find(Bundle.internalsModule), "../.."), dirname(await find("effect/Effect"))]
    })
    build.onLoad({ filter: /\.[jt]s$/, namespace: "file" }, ({ path }) =>
      folders.some((folder) => path.startsWith(folder + sep)) && !/[\\/]index\.[jt]s$/.test(path)
        ? { contents: `export * from ${JSON.stringify(`${namespace}:${path}`)}` }
        : undefined
    )
    // esbuild lets only a CommonJS module have exports that it cannot see.
    build.onResolve({ filter: new RegExp(`^${namespace}:`) }, ({ path }) => ({
      path: path.slice(namespace.length + 1),
      namespace
    }))
    build.onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: `module.exports = ${table}[${JSON.stringify(path)}]()`
    }))
  }
})

/** The source of a function that fills the table. It is made again when any file that went into it has changed. */
const library = async (entry: string, modules: ReadonlyArray<string>): Promise<string> => {
  const members = modules.map((path) => JSON.stringify(path)).map((path) => `${path}: () => require(${path})`)
  const source = `${table} = { ${members.join()} }`
  const cache = Cache.open(`${Esbuild.version} ${source}`, process.env)
  const kept = cache?.read()
  if (kept?.covers.every((one) => stamp(one.slice(0, one.lastIndexOf("\n"))) === one)) return kept.code.toString()
  const { outputFiles, metafile } = await Bundle.build(entry, source, {
    minify: true,
    keepNames: true,
    metafile: true,
    banner: { js: Bundle.banner("process.argv[1]") },
    plugins: [Plugins.builtins]
  })
  const text = await Bundle.toFunction(outputFiles[0]?.text ?? "")
  cache?.write({
    covers: Object.keys(metafile?.inputs ?? {}).map((file) => stamp(resolve(file))),
    code: Buffer.from(text)
  })
  return text
}

const source = `export const load = () => import("${Bundle.entryModule}")
export const internals = () => import("${Bundle.internalsModule}")
export const served = () => import("${Bundle.devModule}")`

/** Writes both to `folder`, and gives the path of a module with the exports in `source`. */
export const write = async (entry: string, folder: string): Promise<string> => {
  const outfile = join(folder, "provider.mjs")
  const { outputFiles, metafile } = await Bundle.build(entry, source, {
    outfile,
    sourcemap: "inline",
    keepNames: true,
    metafile: true,
    banner: { js: `import "./library.mjs"\n${Bundle.banner(JSON.stringify(resolve(entry)))}` },
    plugins: [Plugins.builtins, fromTable(entry)]
  })
  const modules = Bundle.usedInputs(metafile)
    .filter((name) => name.startsWith(`${namespace}:`))
    .map((name) => name.slice(namespace.length + 1))
  const [text, textFile] = [await library(entry, modules.sort()), join(folder, "library.txt")]
  writeFileSync(textFile, text)
  writeFileSync(join(folder, "library.mjs"), await Launcher.reading(textFile, text))
  writeFileSync(outfile, outputFiles[0]?.contents ?? "")
  return outfile
}
