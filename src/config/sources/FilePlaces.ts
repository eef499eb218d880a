/** Where a provider's config files may be, and what is there: the file, none, or one whose name is nearly right. */
import { accessSync, constants, lstatSync, statSync } from "node:fs"
import { basename, dirname, join, relative } from "node:path"
import { entriesOf, type Files, maxBytes, plainName } from "../Files.ts"
import { anyEnding, endings } from "./Document.ts"

export type Place = {
  /** As messages show it. */
  readonly path: string
  readonly fromCheckout: boolean
} & (
  | { readonly state: "found" }
  /** It is in a folder that cannot be entered. */
  | { readonly state: "denied" }
  /** `lookedIn` names the usual file of a folder that has none. */
  | { readonly state: "absent"; readonly lookedIn?: string }
  /**
   * `misnamed` has a typing mistake in its name, and `foreign` the ending of another format. A `lookalike` may as well be
   * another tool's. `right` is the path at which its settings would be read.
   */
  | { readonly state: "misnamed" | "foreign" | "lookalike"; readonly right: string }
)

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
export const at = (path: string, files: Files): Place => {
  const state = look(files.locate(path))
  return { path, fromCheckout: files.inCheckout(path), state: state === "file" || state === "unsafe" ? "found" : state }
}

/** The names of one config file in one folder. */
interface Spot {
  readonly folder: string
  /** Its name without an ending. */
  readonly stem: string
  readonly names: ReadonlyArray<string>
  /** Paths from the folder, with no ending or any, that a user might try, and that other tools take too. */
  readonly lookalikes: ReadonlyArray<string>
}

const spot = (folder: string, stem: string, bare: boolean, lookalikes: ReadonlyArray<string>): Spot => ({
  folder,
  stem,
  names: [...(bare ? [stem] : []), ...endings.map((end) => `${stem}.${end}`)],
  lookalikes
})

const localSpots = (name: string, folder: string): ReadonlyArray<Spot> => [
  spot(folder, `.${name}rc`, true, [`.${name}`, `${name}.config`, "package.json", `.config/${name}/config`]),
  spot(join(folder, ".config"), `${name}rc`, true, [name, `.${name}rc`])
]

/** Outside a repository, a name with no ending is often another tool's file, in a format of its own. */
const sharedSpots = (name: string, { shared, locate }: Files): ReadonlyArray<Spot> => [
  spot(join(shared.user, name), "config", false, ["config", `.${name}rc`, `../${name}`, `../${name}rc`]),
  spot(locate("~"), `.${name}rc`, false, [`.${name}rc`, `.${name}`]),
  spot(join(shared.machine, name), "config", false, ["config", `.${name}rc`])
]

const upTo = (folder: string, root: string): ReadonlyArray<string> =>
  folder === root || dirname(folder) === folder ? [folder] : [folder, ...upTo(dirname(folder), root)]

const otherFormat = /\.([cm]?[jt]s|toml|ini|hcl|tfvars|conf|cfg|env|properties|xml)$/i

/** The files that are not read, but may have been meant for this spot, by their paths from its folder. */
const mistakesAt = ({ folder, stem, names, lookalikes }: Spot, list: typeof entriesOf) => {
  const like = (path: string): ReadonlyArray<string> => {
    const start = basename(path).replace(/^\./, "").toLowerCase()
    return list(join(folder, dirname(path)))
      .filter((entry) => entry.toLowerCase().includes(start))
      .filter((entry) => {
        const plain = plainName(entry.replace(otherFormat, ".yaml"))
        // `acme.yaml` is not `.acme.yaml`, but `acmerc.yaml` is nothing else than `.acmerc.yaml`.
        const isDotted = path === stem || entry.startsWith(".") === basename(path).startsWith(".")
        return isDotted && [".yaml", ""].some((end) => plain === plainName(basename(path) + end))
      })
      .map((entry) => join(dirname(path), entry))
  }
  const isMisnamed = (entry: string): boolean => names.some((name) => plainName(name) === plainName(entry))
  return new Map<string, "misnamed" | "foreign" | "lookalike">([
    ...lookalikes.flatMap(like).map((entry) => [entry, "lookalike"] as const),
    ...like(stem).flatMap((entry): ReadonlyArray<[string, "misnamed" | "foreign"]> => {
      if (isMisnamed(entry)) return [[entry, "misnamed"]]
      return stem !== "config" && otherFormat.test(entry) ? [[entry, "foreign"]] : []
    })
  ])
}

/** Every place where the config files of `name` may be, highest first: the repository's, then the user's and the machine's. */
export const search = async (
  name: string,
  files: Files
): Promise<Readonly<Record<"local" | "shared", ReadonlyArray<Place>>>> => {
  const from = files.locate(".")
  const local = upTo(from, files.root).flatMap((folder) => localSpots(name, folder))
  const shared = sharedSpots(name, files)
  const locations = (spots: ReadonlyArray<Spot>): ReadonlyArray<string> =>
    spots.flatMap(({ folder, names }) => names.map((one) => join(folder, one)))
  const states = new Map(locations([...local, ...shared]).map((location) => [location, look(location)]))
  const safe = new Set([...states.keys()].filter((location) => states.get(location) === "file"))
  // Loading cosmiconfig takes longer than all the rest of Configure, so that waits until it has something to find.
  const found =
    safe.size === 0
      ? safe
      : await (await import("./Search.ts")).search({
          from,
          stopDir: files.root,
          searchPlaces: locations(localSpots(name, ".")),
          shared: locations(shared),
          safe
        })

  const listed = new Map<string, ReadonlyArray<string>>()
  const list = (folder: string) => listed.get(folder) ?? (listed.set(folder, entriesOf(folder)).get(folder) as [])
  const placesIn = (spot: Spot, isShared: boolean): ReadonlyArray<Place> => {
    const { folder, stem, names } = spot
    // A parent's file is shown by its whole path: under -chdir, the operator's shell is in another folder.
    const near = relative(from, folder)
    const shown = (entry: string): string => join(isShared || near.startsWith("..") ? folder : near, entry)
    const inCheckout = !isShared || files.inRepository(folder)
    const file = (entry: string) => ({
      path: shown(entry),
      fromCheckout: inCheckout || files.inRepository(shown(entry))
    })
    const read = names.map((entry): Place => {
      const state = states.get(join(folder, entry))
      if (state === "unsafe" || found.has(join(folder, entry))) return { ...file(entry), state: "found" }
      return { path: shown(entry), fromCheckout: inCheckout, state: state === "denied" ? state : "absent" }
    })
    const isEmpty = read.every(({ state }) => state === "absent")
    const mistakes = [...mistakesAt(spot, list)].flatMap(([entry, state]): ReadonlyArray<Place> => {
      // Beside a file of ours, a lookalike is another tool's.
      if (states.has(join(folder, entry)) || (state === "lookalike" && !isEmpty)) return []
      const ending = state === "misnamed" && /\.json/i.test(entry) ? "json" : "yaml"
      return [{ ...file(entry), state, right: shown(`${stem}.${ending}`) }]
    })
    const isUsual = isEmpty && (isShared ? stem === "config" : basename(folder) !== ".config")
    const lookedIn = anyEnding(shown(stem))
    return [...mistakes, ...read.map((place, index) => (isUsual && index === 0 ? { ...place, lookedIn } : place))]
  }
  return {
    local: local.flatMap((spot) => placesIn(spot, false)),
    shared: shared.flatMap((spot) => placesIn(spot, true))
  }
}
