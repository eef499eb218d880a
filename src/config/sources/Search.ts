/**
 * Finds config files with cosmiconfig, without letting it run code. Its `cosmiconfig()` function executes
 * `.config/config.js` from the working directory, so the explorer is built directly, with no loader that evaluates a file.
 */
import { accessSync, constants, lstatSync, statSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { getDefaultSearchPlaces } from "cosmiconfig/dist/defaults.js"
import { Explorer, type Folder } from "cosmiconfig/dist/Explorer.js"
import { type Files, maxBytes, misnamed } from "../Files.ts"
import { endings } from "./Document.ts"

export interface Place {
  readonly location: string
  /** `denied` is a folder that cannot be entered. `misnamed` is a file whose name is nearly one of those that are read. */
  readonly state: "found" | "absent" | "denied" | "misnamed"
  /** The user's or the machine's. */
  readonly shared: boolean
}

/**
 * `unsafe` is what cosmiconfig must not open: it would wait at a pipe, read a device without end, and pass over a file
 * that it cannot read or a link that leads nowhere, either of which may stand for a kill switch.
 */
const look = (location: string): "file" | "unsafe" | "absent" | "denied" => {
  try {
    if (lstatSync(location, { throwIfNoEntry: false })?.isDirectory() !== false) return "absent"
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOTDIR" ? "absent" : "denied"
  }
  try {
    accessSync(location, constants.R_OK)
    const stats = statSync(location)
    return stats.isFile() && stats.size <= maxBytes ? "file" : "unsafe"
  } catch {
    return "unsafe"
  }
}

/** For a path that a setting gives, which takes no search. */
export const stateOf = (location: string): Place["state"] => {
  const state = look(location)
  return state === "file" || state === "unsafe" ? "found" : state
}

/** Every place where the config files of `name` may be, highest first. */
export const search = async (name: string, files: Files): Promise<ReadonlyArray<Place>> => {
  const from = files.locate(".")
  // Outside a repository, a name with no ending is often another tool's file, in a format of its own.
  const shared = [
    join(files.shared.user, name, "config"),
    files.locate(`~/.${name}rc`),
    join(files.shared.machine, name, "config")
  ].flatMap((stem) => endings.map((end) => `${stem}.${end}`))
  const places = new Map<string, Place>()
  const note = (location: string, state: Place["state"], shared: boolean) =>
    places.set(location, { location, state, shared })

  class Search extends Explorer {
    override getGlobalConfigDir(): string {
      return from
    }
    override getSearchPlacesForDir(folder: Folder): ReadonlyArray<string> {
      const all = folder.isGlobalConfig ? shared : super.getSearchPlacesForDir(folder)
      const fresh = all.filter((location) => !places.has(location))
      for (const parent of new Set(fresh.map((location) => dirname(location)))) {
        const names = fresh.filter((location) => dirname(location) === parent).map((location) => basename(location))
        for (const location of misnamed(parent, names)) note(location, "misnamed", folder.isGlobalConfig)
      }
      return fresh.filter((location) => {
        const state = look(location)
        note(location, state === "unsafe" ? "found" : state === "file" ? "absent" : state, folder.isGlobalConfig)
        return state === "file"
      })
    }
    /** With no result it searches on, so that a nearer file cannot hide a farther one's kill switch. */
    override toCosmiconfigResult(location: string): null {
      note(location, "found", places.get(location)?.shared === true)
      return null
    }
  }
  await new Search({
    searchPlaces: getDefaultSearchPlaces(name).filter((place) => /rc(\.json|\.ya?ml)?$/.test(place)),
    searchStrategy: "global",
    stopDir: files.root,
    transform: () => null,
    loaders: { default: () => null }
  }).search(from)
  return [...places.values()]
}
