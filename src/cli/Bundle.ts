/** Bundles a provider and all that it imports into one script. With `bundle/`, the only code that knows esbuild. */
import { readFileSync, statSync } from "node:fs"
import { isBuiltin } from "node:module"
import { basename, dirname, join, resolve } from "node:path"
import * as Esbuild from "esbuild"
import type { Carried } from "../server/plugin/ServeWrapped.ts"
import * as CreateRequire from "./bundle/CreateRequire.ts"
import * as Plugins from "./bundle/Plugins.ts"

export { devModule, entryModule, internalsModule } from "./bundle/Plugins.ts"

export interface Options {
  /** Whether the script runs on its own. If not, it is temporary: it is not minified, and takes the entry's path for its own. */
  readonly standalone: boolean
}

/**
 * Node runs a file without an extension as CommonJS or as a module, depending on the nearest package.json. So a bundle
 * uses neither `import` nor Node's own `require`, and is strict either way.
 */
export const banner = (path: string): string => `"use strict";
var __filename = process.getBuiltinModule("node:fs").realpathSync(${path}),
  __dirname = process.getBuiltinModule("node:path").dirname(__filename),
  __fileUrl = process.getBuiltinModule("node:url").pathToFileURL(__filename).href,
  require = process.getBuiltinModule("node:module").createRequire(__filename);`

const define = {
  "import.meta.url": "__fileUrl",
  "import.meta.filename": "__filename",
  "import.meta.dirname": "__dirname"
}

const describe = ({ text, location }: Esbuild.Message): string =>
  location === null ? text : `${location.file}:${location.line}:${location.column + 1}: ${text}`

/** Bundles `source` and all that it imports. Throws an error that is worded for the author. */
export const build = async (
  entry: string,
  source: string,
  options: Esbuild.BuildOptions
): Promise<Esbuild.BuildResult<{ write: false }>> => {
  const path = resolve(entry)
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw new Error(`There is no file ${entry}. ENTRY is the module whose default export is the provider.`)
  }
  try {
    return await Esbuild.build({
      // The folder's own tsconfig.json applies only to a source that is said to be a file there.
      stdin: { contents: source, resolveDir: dirname(path), sourcefile: join(dirname(path), "plansafe-main.js") },
      bundle: true,
      platform: "node",
      target: "node20.19",
      // Not "cjs", which refuses a top-level await in the author's modules.
      format: "esm",
      define,
      logLevel: "silent",
      ...options,
      write: false,
      plugins: [Plugins.library(path), Plugins.noCompiler, Plugins.noLoaders, ...(options.plugins ?? [])]
    })
  } catch (error) {
    const { errors } = error as Partial<Esbuild.BuildFailure>
    throw errors === undefined ? error : new Error(`Cannot build ${entry}:\n${errors.map(describe).join("\n")}`)
  }
}

/** The inputs of a build that have code in its output, by esbuild's names for them. */
export const usedInputs = (metafile: Esbuild.Metafile | undefined): ReadonlyArray<string> =>
  Object.values(metafile?.outputs ?? {})
    .flatMap(({ inputs }) => Object.entries(inputs))
    .flatMap(([file, { bytesInOutput }]) => (bytesInOutput > 0 ? [file] : []))

/** `source` and all that it imports, as one script. */
export const make = async (entry: string, source: string, { standalone }: Options): Promise<string> => {
  const { outputFiles } = await build(entry, source, {
    minify: standalone,
    keepNames: !standalone,
    banner: { js: banner(standalone ? "process.argv[1]" : JSON.stringify(resolve(entry))) },
    plugins: [Plugins.builtins, ...(standalone ? [Plugins.keptNames] : [])]
  })
  return outputFiles.map(({ text }) => text).join("")
}

/**
 * What each module of a packaged provider starts with. A package that is optional and not installed is not in the bundle,
 * and Bun's own `require` would look for it in the operator's working directory.
 */
const packagedBanner = `import { dirname as __dirnameOf } from "node:path"; import { pathToFileURL as __urlOf } from "node:url";
const __filename = process.execPath, __dirname = /* @__PURE__ */ __dirnameOf(__filename), __fileUrl = /* @__PURE__ */ String(/* @__PURE__ */ __urlOf(__filename)),
  require = ${CreateRequire.builtinsOnly};`

/** The same as modules by their file names, starting at `main.js`. What is imported on demand stays apart. */
export const modules = async (entry: string, source: string): Promise<ReadonlyMap<string, string>> => {
  const { outputFiles } = await build(entry, source, {
    splitting: true,
    outdir: "modules",
    entryNames: "main",
    target: "es2024",
    // Only an addon that `--allow-unbundled` has let through gets this far.
    loader: { ".node": "empty" },
    banner: { js: packagedBanner },
    plugins: [CreateRequire.confined, Plugins.requiredBuiltins, Plugins.noCollation, Plugins.keptNames]
  })
  return new Map(outputFiles.map(({ path, text }) => [basename(path), text]))
}

export interface Contents {
  /** Each file that has code in the bundle. */
  readonly files: ReadonlyArray<string>
  /** Each place that loads code which is not in it. */
  readonly gaps: ReadonlyArray<{ readonly file: string; readonly line?: number; readonly what: string }>
}

const computed = { "unsupported-dynamic-import": "imports", "unsupported-require-call": "requires" } as const

/**
 * A package may hide an optional dependency from bundlers by adding an empty constant to its name, inside a `try`, as mysql2
 * does. It has chosen to do without it in a bundle.
 */
const isHiddenOnPurpose = ({ file, line, lineText }: Esbuild.Location): boolean => {
  const [, constant] = /\brequire\(`[\w@/-]+\$\{(\w+)\}`\)/.exec(lineText) ?? []
  if (constant === undefined) return false
  const before = readFileSync(file, "utf8")
    .split("\n", line - 1)
    .join("\n")
  return new RegExp(`\\btry \\{[^{}]*\\bconst ${constant} = (''|"")[^{}]*$`).test(before)
}

/** What goes into the bundle of `source`, and what cannot. */
export const contents = async (entry: string, source: string): Promise<Contents> => {
  const logOverride = Object.fromEntries(Object.keys(computed).map((id) => [id, "warning" as const]))
  const { metafile, warnings } = await build(entry, source, {
    metafile: true,
    logOverride,
    loader: { ".node": "empty" }
  })
  const used = new Set(usedInputs(metafile))
  const imports = [...used].flatMap((file) => (metafile?.inputs[file]?.imports ?? []).map((one) => ({ ...one, file })))
  const requiring = await Promise.all(
    imports
      .filter(({ path }) => /^(node:)?module$/.test(path))
      .map(async ({ file }) =>
        (await CreateRequire.loadsFiles(file))
          ? [{ file, what: "uses createRequire, which loads files at run time" }]
          : []
      )
  )
  const gaps = [
    ...requiring.flat(),
    ...warnings.flatMap(({ id, location }) =>
      id in computed && location && used.has(location.file) && !isHiddenOnPurpose(location)
        ? [
            {
              file: location.file,
              line: location.line,
              what: `${computed[id as keyof typeof computed]} a path that is computed at run time`
            }
          ]
        : []
    ),
    ...imports.flatMap(({ file, path, kind, external }) => {
      if (path.endsWith(".node")) return [{ file, what: `loads the native addon ${basename(path)}` }]
      return external && kind === "dynamic-import" && !isBuiltin(path)
        ? [{ file, what: `imports ${path}, which is not installed` }]
        : []
    })
  ]
  return {
    files: [...used].map((file) => resolve(file)),
    gaps: gaps.map((gap) => ({ ...gap, file: resolve(gap.file) }))
  }
}

/** A wrapper's child. Its `executable` is a path from the wrapper's own folder. */
export type Child = Carried

/** The source of the executable's main module. */
export const main = (version: string | undefined, child: Child | undefined): string => {
  const load = `() => import("${Plugins.entryModule}")`
  if (child === undefined)
    return `import { serve } from "plansafe/server"; serve(${load}, ${JSON.stringify({ version })})`
  const carried = `{ ...${JSON.stringify(child)}, executable: resolve(import.meta.dirname, ${JSON.stringify(child.executable)}) }`
  return `import { resolve } from "node:path"; import { serve } from "${Plugins.wrapperModule}"; serve(${load}, { version: ${JSON.stringify(version)}, carried: ${carried} })`
}

/** The provider together with its server. */
export const served = (entry: string, version: string | undefined, child?: Child): Promise<string> =>
  make(entry, main(version, child), { standalone: true })

/**
 * A bundle as the source of a function, whose argument does the work of `import()`: in cached code, Node 20 cannot.
 * `import.meta` has only `url`, `filename` and `dirname`.
 */
export const toFunction = async (bundle: string): Promise<string> => {
  // esbuild can replace a name but not a keyword. So all that looks like the keyword is given a name, and what
  // esbuild then leaves alone, being a string or a method, is put back.
  const disguise = "__plansafeKeyword"
  const { code } = await Esbuild.transform(bundle.replaceAll(/\bimport\(/g, `${disguise}(`), {
    minifyWhitespace: true,
    target: "node20.19",
    define: { [disguise]: "__import", "import.meta": "__meta" }
  })
  const meta =
    "{ get url() { return __fileUrl }, get filename() { return __filename }, get dirname() { return __dirname } }"
  return `(async function (__import) {"use strict"; const __meta = ${meta};\n${code.replaceAll(disguise, "import")}\n})`
}
