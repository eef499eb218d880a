/** Finds where in the author's own files an error was thrown, because under `plansafe dev` the author reads it. */
import { dirname, relative } from "node:path"
import { fileURLToPath } from "node:url"

/** FILE:LINE:COLUMN of each frame that is in a file. The library's bundle is in none. */
const placesOf = (error: unknown): ReadonlyArray<string> =>
  Array.from(
    (error instanceof Error ? (error.stack ?? "") : "").matchAll(
      /^ +at (?:.*? \(|async )?((?:\/|file:).*:\d+:\d+)\)?$/gm
    ),
    ([, place = ""]) => (place.startsWith("file:") ? fileURLToPath(place) : place)
  )

const ownPlaces = (error: unknown, depth = 0): ReadonlyArray<string> => {
  const skipped = ["/node_modules/", dirname(process.argv[1] ?? "")]
  const own = placesOf(error).filter((place) => !skipped.some((part) => place.includes(part)))
  return own.length === 0 && error instanceof Error && depth < 4 ? ownPlaces(error.cause, depth + 1) : own
}

/** FILE:LINE:COLUMN of each frame, from the working directory. */
export const places = (error: unknown): ReadonlyArray<string> => ownPlaces(error).map((place) => relative(".", place))
