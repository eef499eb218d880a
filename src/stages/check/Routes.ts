/** Finds what a description says of a request that a provider makes. The provider's base URL is not known here. */

import { isVersion } from "../Bases.ts"
import {
  type Description,
  innermost,
  type Operation,
  type Pair,
  type Shape,
  segmentsOf,
  withBlankHoles
} from "../Description.ts"

export interface Route {
  readonly request: Shape | undefined
  readonly response: Shape | undefined
}

export type Routes = Readonly<Record<keyof Pair, ReadonlyArray<Route>>>

const segments = (path: string): ReadonlyArray<string> => segmentsOf(withBlankHoles(path.replace(/\?.*/s, "")))

/**
 * How well a declared path fits an operation: 0 for its path, with or without some of its base, 1 if a constant stands in
 * one of its holes, 2 for only the end of its path, and infinite for no fit.
 */
const distance = (declared: ReadonlyArray<string>, { base, path }: Operation): number => {
  const whole = segments(base + path)
  const end = whole.slice(whole.length - declared.length)
  const isSame = (segment: string, at: number) =>
    segment === end[at] || (isVersion(segment) && isVersion(end[at] ?? ""))
  const fits =
    declared.length <= whole.length && declared.every((segment, at) => isSame(segment, at) || end[at] === "{}")
  if (!fits) return Infinity
  const isWhole = declared.length >= segments(path).length
  if (declared.every(isSame)) return isWhole ? 0 : 2
  // A constant may fill a hole only if it is not the last one, or any missing collection would pass for a value of `/{name}`.
  const lastConstant = declared.findLastIndex((one) => one !== "{}")
  return isWhole && isSame(declared[lastConstant] ?? "", lastConstant) ? 1 : Infinity
}

/** OData: after a collection comes a key, as a segment or in parentheses. */
const navigate = ({ root }: Description, path: string): ReadonlyArray<Route> => {
  const names = segments(path.replace(/\([^()]*\)/g, "/{}"))
  const shape = names.reduce<Shape | undefined>(
    (outer, name) => outer?.element ?? outer?.properties.get(name)?.shape,
    root
  )
  return shape ? [{ request: innermost(shape).shape, response: shape }] : []
}

/** `paths` has the request's path in each version. Undefined if it could be one of several. */
export const find = (pair: Pair, method: string, paths: Readonly<Record<keyof Pair, string>>): Routes | undefined => {
  if (pair.v1.root) return { v1: navigate(pair.v1, paths.v1), beta: navigate(pair.beta, paths.beta) }
  const measured = (side: keyof Pair) => {
    const declared = segments(paths[side])
    const same = pair[side].operations.filter((operation) => operation.method === method)
    return same.map((operation) => ({ operation, distance: distance(declared, operation) }))
  }
  const [v1, beta] = [measured("v1"), measured("beta")]
  const least = [...v1, ...beta].reduce((best, one) => Math.min(best, one.distance), Number.MAX_VALUE)
  const closest = (all: typeof v1) => all.filter((one) => one.distance === least).map(({ operation }) => operation)
  const found = { v1: closest(v1), beta: closest(beta) }
  const distinct = new Set([...found.v1, ...found.beta].map(({ path }) => withBlankHoles(path)))
  return least > 0 && paths.v1 === paths.beta && distinct.size > 1 ? undefined : found
}
