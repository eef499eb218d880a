/** The docs folder on disk, in which authors' own pages may stand beside the generated ones. */
import * as Fs from "node:fs"
import { dirname, join } from "node:path"
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js"
import * as Kinds from "../../provider/Kinds.ts"

/** How a generated page starts. Only a page that starts so is ever overwritten or removed. */
export const marker = "---\n# Written by plansafe docs, which overwrites changes to this file."

/** A file's text, decoded as its BOM says and with LF line ends, or undefined if there is none. */
export const read = (path: string): string | undefined => {
  if (!Fs.existsSync(path)) return undefined
  try {
    return legacyHookDecode(Fs.readFileSync(path)).replaceAll("\r\n", "\n")
  } catch (error) {
    throw new Error(`Cannot read ${path}, which must be a text file. ${(error as Error).message}`)
  }
}

/** The files or folders directly in a folder, in an order that no locale changes. None if it is not there. */
export const list = (folder: string, kind: "isFile" | "isDirectory"): ReadonlyArray<string> => {
  const is = (path: string, what: typeof kind): boolean => Fs.existsSync(path) && Fs.statSync(path)[what]()
  return is(folder, "isDirectory")
    ? Fs.readdirSync(folder)
        .filter((name) => is(join(folder, name), kind))
        .sort()
    : []
}

export interface Difference {
  readonly page: string
  /** `foreign` is someone's own page, where a generated one belongs. */
  readonly state: "missing" | "stale" | "left over" | "foreign"
}

export const compare = (out: string, pages: ReadonlyMap<string, string>): ReadonlyArray<Difference> => {
  const present = Object.values(Kinds.table).flatMap(({ folder }) =>
    list(join(out, folder), "isFile")
      .filter((name) => name.endsWith(".md"))
      .map((name) => `${folder}/${name}`)
  )
  return [...new Set([...pages.keys(), ...present])].flatMap((page): ReadonlyArray<Difference> => {
    const [found, wanted] = [read(join(out, page)), pages.get(page)]
    if (found === wanted) return []
    if (found === undefined) return [{ page, state: "missing" }]
    if (found.startsWith(marker)) return [{ page, state: wanted === undefined ? "left over" : "stale" }]
    return wanted === undefined ? [] : [{ page, state: "foreign" }]
  })
}

/** Writes a page, or removes it if it has no text. */
export const write = (path: string, text: string | undefined): void => {
  try {
    Fs.mkdirSync(dirname(path), { recursive: true })
    if (text === undefined) Fs.rmSync(path)
    else Fs.writeFileSync(path, text)
  } catch (error) {
    throw new Error(`Cannot write ${path}. Give --out a folder that you can write to. ${(error as Error).message}`)
  }
}
