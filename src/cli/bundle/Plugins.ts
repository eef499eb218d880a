/** How a bundle finds plansafe, Node's own modules and the names that it must keep. */
import { readFile } from "node:fs/promises"
import { isBuiltin } from "node:module"
import { dirname, extname, join } from "node:path"
import { fileURLToPath } from "node:url"
import * as Esbuild from "esbuild"

/** What `source` imports to get the author's module. */
export const entryModule = "plansafe:entry"
/** What `source` imports to get `Internals.ts` from the copy of plansafe that the author's module uses. */
export const internalsModule = "plansafe:internals"
/** The same for `dev/Served.ts`. */
export const devModule = "plansafe:dev"

/** The same for `server/plugin/ServeWrapped.ts`. */
export const wrapperModule = "plansafe:wrapper"

const insideLibrary = new Map([
  [wrapperModule, "server/plugin/ServeWrapped"],
  [internalsModule, "cli/Internals"],
  [devModule, "cli/dev/Served"]
])

const self = fileURLToPath(import.meta.url)

/** Turns the import of a built-in module into a `require`, which also puts it off until it is needed. */
export const builtins: Esbuild.Plugin = {
  name: "builtins",
  setup(build) {
    build.onResolve({ filter: /^[a-z]/ }, ({ path, kind }) =>
      isBuiltin(path) && kind !== "require-call" ? { path, namespace: "builtin" } : undefined
    )
    build.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = require(${JSON.stringify(path)})`
    }))
  }
}

/** cosmiconfig can compile a TypeScript config file. A provider runs no config file, so it needs no compiler. */
export const noCompiler: Esbuild.Plugin = {
  name: "no-compiler",
  setup(build) {
    build.onResolve({ filter: /^typescript$/ }, ({ importer }) =>
      /[\\/]cosmiconfig[\\/]/.test(importer) ? { external: true } : undefined
    )
  }
}

/** One copy of plansafe for the provider and its server: the entry's own, or else this command's, with its effect. */
export const library = (entry: string): Esbuild.Plugin => ({
  name: "library",
  setup(build) {
    const nested = Symbol()
    const find = (path: string, resolveDir: string): Promise<Esbuild.ResolveResult> =>
      build.resolve(path, { resolveDir, kind: "import-statement", pluginData: nested })
    let installed: Promise<Esbuild.ResolveResult> | undefined
    const isInstalled = async (): Promise<boolean> => {
      installed ??= find("plansafe/server", dirname(entry))
      return (await installed).path !== ""
    }
    const own = async (module: string): Promise<string> => {
      const server = (await find("plansafe/server", dirname((await isInstalled()) ? entry : self))).path
      return join(server, `../../${module}${extname(server)}`)
    }

    build.onResolve({ filter: /^(plansafe|effect)($|[/:])/ }, async ({ path, pluginData }) => {
      if (pluginData === nested) return undefined
      if (path === entryModule) return { path: entry }
      const inside = insideLibrary.get(path)
      if (inside !== undefined) return { path: await own(inside) }
      if (await isInstalled()) return undefined
      const found = await find(path, dirname(self))
      return found.path === "" ? undefined : found
    })
  }
})

/**
 * An SDK's errors are often told apart by `constructor.name`, and even unminified, esbuild renames a class that refers to
 * itself or whose name another module has. Keeping names costs a call for each closure that is made, so it is done file by
 * file, and not for the code that every protocol call runs, which does not read them.
 */
export const keptNames: Esbuild.Plugin = {
  name: "kept-names",
  setup(build) {
    const isOurs = (path: string): boolean =>
      path.startsWith(join(self, "../../../")) || /[\\/]node_modules[\\/](effect|pbf|plansafe)[\\/]/.test(path)
    build.onLoad({ filter: /\.[cm]?[jt]sx?$/, namespace: "file" }, async ({ path }) => {
      if (isOurs(path)) return undefined
      // Not `transform`, which would not find the file's tsconfig.json.
      return Esbuild.build({
        entryPoints: [path],
        keepNames: true,
        // For a browser, esbuild would put "development" in place of `process.env.NODE_ENV`.
        platform: "node",
        write: false,
        target: "node20.19",
        logLevel: "silent"
      }).then(
        ({ outputFiles }) => ({ contents: outputFiles[0]?.text ?? "", loader: "js" as const }),
        // The bundling itself then reports the fault, at its place in the source.
        () => undefined
      )
    })
  }
}

/**
 * For modules that another bundler takes up. esbuild's output cannot say `require` in a way that Bun follows, so a package
 * that requires a built-in module gets it by a call that needs none.
 */
export const requiredBuiltins: Esbuild.Plugin = {
  name: "required-builtins",
  setup(build) {
    build.onResolve({ filter: /^[a-z]/ }, ({ path, kind }) =>
      isBuiltin(path) && kind === "require-call" ? { path, namespace: "builtin" } : undefined
    )
    build.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule(${JSON.stringify(path)})`
    }))
  }
}

/** commander sorts its help by the locale, for which Bun would keep 2.6 MB of collation tables in every executable. */
export const noCollation: Esbuild.Plugin = {
  name: "no-collation",
  setup(build) {
    build.onLoad({ filter: /[\\/]commander[\\/]lib[\\/](help|suggestSimilar)\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8")).replace(/\.localeCompare\(((?:[^()]|\([^()]*\))*)\)/g, " < $1 ? -1 : 1")
    }))
  }
}

/**
 * Leaves out two parts of cosmiconfig that plansafe replaces and never calls. Its own loaders can run a file, and
 * `env-paths` throws as it loads for a user who has no home.
 */
export const noLoaders: Esbuild.Plugin = {
  name: "no-loaders",
  setup(build) {
    build.onResolve({ filter: /^(\.\/loaders|env-paths)$/ }, ({ path, importer }) =>
      /[\\/]cosmiconfig[\\/]dist[\\/](defaults|ExplorerBase)\.js$/.test(importer)
        ? { path, namespace: "empty" }
        : undefined
    )
    build.onLoad({ filter: /./, namespace: "empty" }, () => ({ contents: "" }))
  }
}
