/** Moves a version that starts the paths of a description, such as `/api/v1`, into their base, so that two versions can be matched. */
import { type Description, type Pair, segmentsOf } from "./Description.ts"

export const isVersion = (segment: string): boolean => /^(v\d[\w.-]*|alpha|beta|preview|stable)$/i.test(segment)

/** Empty for a path with no version before its first hole, such as `/health`. */
const prefixOf = (path: string): string => {
  const segments = segmentsOf(path.replace(/\{.*/s, "{"))
  const prefix = `/${segments.slice(0, segments.findIndex(isVersion) + 1).join("/")}`
  return path.startsWith(`${prefix}/`) ? prefix : ""
}

const prefixesOf = ({ operations }: Description): ReadonlyArray<string> => [
  ...new Set(operations.map(({ path }) => prefixOf(path)).filter(Boolean))
]

/** Where a side has several versions of its own, nothing says which is whose counterpart, so the paths stay whole. */
export const split = (pair: Pair): Pair => {
  const stable = prefixesOf(pair.v1)
  if (stable.length > 1 || prefixesOf(pair.beta).filter((prefix) => prefix !== stable[0]).length > 1) return pair
  const rebased = (description: Description): Description => {
    const all = description.operations.map((operation) => ({ operation, prefix: prefixOf(operation.path) }))
    // A beta description may repeat the stable paths. Its own come later, and so count.
    all.sort((a, b) => Number(b.prefix === stable[0]) - Number(a.prefix === stable[0]))
    const operations = all.map(({ operation, prefix }) => ({
      ...operation,
      base: operation.base + prefix,
      path: operation.path.slice(prefix.length)
    }))
    return { ...description, operations }
  }
  return { v1: rebased(pair.v1), beta: rebased(pair.beta) }
}
