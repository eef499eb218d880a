/** The packages in a provider's bundle, and those among them that cannot work from inside an executable. */
import { existsSync, readFileSync } from "node:fs"
import { dirname, join, relative, resolve } from "node:path"
import * as Bundle from "../Bundle.ts"

export interface Package {
  readonly folder: string
  readonly name: string
  readonly version: string | undefined
  /** As its package.json names it. */
  readonly licence: string | undefined
}

const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined)

/** The nearest package with a name. Packages keep nameless package.json files in their folders, to set a module type. */
export const around = (folder: string): Package | undefined => {
  const file = join(folder, "package.json")
  const manifest = existsSync(file) ? JSON.parse(new TextDecoder().decode(readFileSync(file))) : {}
  const name = text(manifest?.name)
  if (name) return { folder, name, version: text(manifest.version), licence: text(manifest.license) }
  return dirname(folder) === folder ? undefined : around(dirname(folder))
}

/** Sorted by name. */
const packagesOf = (files: ReadonlyArray<string>): ReadonlyArray<Package> => {
  const found = [...new Set(files.filter((file) => existsSync(file)).map((file) => dirname(resolve(file))))].flatMap(
    (folder) => around(folder) ?? []
  )
  const distinct = new Map(found.map((one) => [`${one.name} ${one.version}`, one]))
  return [...distinct.keys()].sort().flatMap((key) => distinct.get(key) ?? [])
}

/**
 * Each package that has code in `Bundle.modules`. That is more than in `Bundle.contents`: what is imported on demand gets a
 * module even if the code that would import it is left out.
 */
export const shipped = async (entry: string, source: string): Promise<ReadonlyArray<Package>> => {
  const options = { splitting: true, outdir: "modules", metafile: true, loader: { ".node": "empty" } } as const
  const { metafile } = await Bundle.build(entry, source, options)
  return packagesOf(Bundle.usedInputs(metafile))
}

/** An addon is found by a computed path, often inside a `try` where the bundler says nothing of it. */
const isNative = ({ folder }: Package): boolean =>
  ["binding.gyp", "prebuilds"].some((name) => existsSync(join(folder, name)))

/** A line for each thing that would fail at an operator's first run, except in the packages that are `allowed`. */
export const obstacles = (contents: Bundle.Contents, allowed: ReadonlyArray<string>): ReadonlyArray<string> => {
  const inCode = contents.gaps.map(({ file, line, what }) => {
    const owner = around(dirname(file))
    return { name: owner?.name, what: `${relative(owner?.folder ?? ".", file)}${line ? `:${line}` : ""} ${what}` }
  })
  const native = packagesOf(contents.files)
    .filter(isNative)
    .map(({ name }) => ({ name, what: "has a native addon" }))
  return [
    ...new Set(
      [...native, ...inCode].flatMap(({ name, what }) =>
        name && allowed.includes(name) ? [] : `${name ? `${name}: ` : ""}${what}`
      )
    )
  ]
}
