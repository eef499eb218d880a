/** The package.json of a new project. */
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs"
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path"
import { fileURLToPath } from "node:url"

type Table = Readonly<Record<string, string>>

interface Manifest {
  readonly version?: string
  readonly type?: string
  readonly license?: string
  readonly scripts?: Table
  readonly dependencies?: Table
  readonly devDependencies?: Table
  readonly peerDependencies?: Table
  /** Only in a lock file. */
  readonly packages?: Readonly<Record<string, { readonly resolved?: string }>>
}

export const usual: Table = {
  test: "tsx --test *.test.ts",
  check: "tsc",
  dev: "plansafe dev provider.ts --",
  build: "plansafe build provider.ts --out dist",
  docs: "plansafe docs provider.ts --out docs",
  package: "plansafe package provider.ts --out release"
}

const textOf = (path: string): string => (existsSync(path) ? readFileSync(path, "utf8") : "")

const read = (path: string): Manifest => {
  const refusal = new Error(`${path} is not a JSON object. Mend it, and run this again. Nothing was written.`)
  let parsed: unknown
  try {
    parsed = JSON.parse(textOf(path).trim() || "{}")
  } catch {
    throw refusal
  }
  if (typeof parsed !== "object" || parsed === null || Array.isArray(parsed)) throw refusal
  return parsed
}

/** The same path with its links followed, as far as it exists. */
const real = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(real(dirname(path)), relative(dirname(path), path))

/** A spec that was written in the folder `from`, as it must be written in `to`. */
const rebase = (spec: string, from: string, to: string): string => {
  if (!/^(file:|\.\.?[\\/])/.test(spec)) return spec
  const path = spec.startsWith("file://") ? fileURLToPath(spec) : spec.replace(/^file:/, "")
  if (isAbsolute(path) || path.startsWith("~")) return spec
  return `file:${relative(real(to), resolve(from, path)).replaceAll(sep, "/")}`
}

/** How a project in `folder` gets the copy of plansafe that is in `home`, which may be on no registry. */
export const specOf = (home: string, folder: string): string => {
  if (!home.split(sep).includes("node_modules")) return `file:${home}`
  // npx also writes a package.json, in its cache. After --no-save there is only npm's own record.
  for (let host = dirname(home); host !== dirname(host); host = dirname(host)) {
    const { dependencies, devDependencies } = read(join(host, "package.json"))
    const { packages } = read(join(host, "node_modules/.package-lock.json"))
    const spec = dependencies?.plansafe ?? devDependencies?.plansafe ?? packages?.["node_modules/plansafe"]?.resolved
    if (spec !== undefined) return rebase(spec, host, folder)
  }
  return `^${read(join(home, "package.json")).version}`
}

export interface Merged {
  readonly text: string
  /** The one that it named already. */
  readonly licence: string | undefined
  /** The scripts that were there already, with another command. */
  readonly kept: ReadonlyArray<string>
}

/** What is in `folder` stays, with its indentation and line ends, and what a provider needs is added. */
export const merge = (home: string, folder: string, name: string, scripts: Table = usual): Merged => {
  const path = join(folder, "package.json")
  const [before, theirs, own] = [textOf(path), read(path), read(join(home, "package.json"))]
  if (before !== "" && theirs.type !== "module" && readdirSync(folder).some((file) => file.endsWith(".js"))) {
    throw new Error(
      `A provider needs "type": "module" in ${path}, which would change how the .js files beside it load. ` +
        "Set it yourself, or give a new folder. Nothing was written."
    )
  }
  const missing = (wanted: Readonly<Record<string, string | undefined>>): object =>
    Object.fromEntries(
      Object.entries(wanted).filter(([one]) => !(one in { ...theirs.dependencies, ...theirs.devDependencies }))
    )
  const { "@types/node": types, tsx, typescript } = own.devDependencies ?? {}
  // `npm init` writes a test script that only fails.
  const written = Object.entries(theirs.scripts ?? {}).filter(([, command]) => !/no test specified/.test(command))
  const merged = {
    name: `terraform-provider-${name}`,
    version: "0.1.0",
    private: true,
    ...theirs,
    type: "module",
    scripts: { ...scripts, ...Object.fromEntries(written) },
    dependencies: { ...missing({ ...own.peerDependencies, plansafe: specOf(home, folder) }), ...theirs.dependencies },
    devDependencies: { ...missing({ "@types/node": types, tsx, typescript }), ...theirs.devDependencies }
  }
  const text = `${JSON.stringify(merged, null, /^[ \t]+(?=")/m.exec(before)?.[0] ?? 2)}\n`
  return {
    text: before.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text,
    licence: theirs.license,
    kept: Object.keys(scripts).filter((script) => merged.scripts[script] !== scripts[script])
  }
}
