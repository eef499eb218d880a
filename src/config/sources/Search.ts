/**
 * Finds config files with cosmiconfig, without letting it run code. Its `cosmiconfig()` function executes
 * `.config/config.js` from the working directory, so the explorer is built directly, with no loader that evaluates a file.
 * It only finds them: `Document.ts` parses each, since messages need line numbers.
 */
import { isDeepStrictEqual } from "node:util"
import { Explorer, type Folder } from "cosmiconfig/dist/Explorer.js"

export interface Options {
  readonly from: string
  readonly stopDir: string
  /** Relative to each folder from `from` up to `stopDir`. */
  readonly searchPlaces: ReadonlyArray<string>
  /** The absolute paths of the user's files and the machine's. */
  readonly shared: ReadonlyArray<string>
  /** The paths that it may open. */
  readonly safe: ReadonlySet<string>
}

const explore = async ({ from, stopDir, searchPlaces, shared, safe }: Options): Promise<ReadonlySet<string>> => {
  const found = new Set<string>()
  class Search extends Explorer {
    override getGlobalConfigDir(): string {
      return from
    }
    override getSearchPlacesForDir(folder: Folder): ReadonlyArray<string> {
      return (folder.isGlobalConfig ? shared : super.getSearchPlacesForDir(folder)).filter((one) => safe.has(one))
    }
    /** With no result it searches on, so that a nearer file cannot hide a farther one's kill switch. */
    override toCosmiconfigResult(location: string): null {
      found.add(location)
      return null
    }
  }
  const loaders = { default: () => null }
  await new Search({ searchPlaces, searchStrategy: "global", stopDir, transform: () => null, loaders }).search(from)
  return found
}

/** Prepare and Configure ask the same, and the answer depends on nothing else. */
let last: { readonly options: Options; readonly found: ReadonlySet<string> } | undefined

/** The absolute path of every file that it finds. */
export const search = async (options: Options): Promise<ReadonlySet<string>> => {
  if (last && isDeepStrictEqual(last.options, options)) return last.found
  const found = await explore(options)
  last = { options, found }
  return found
}
