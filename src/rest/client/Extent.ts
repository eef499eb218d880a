/** What a page says of the list beyond it, under the names in common use. A list is not taken as whole against these. */
import type { Paging, Reply } from "../Api.ts"
import * as Json from "../Json.ts"

export interface Extent {
  /** Of the items on all pages. */
  readonly total: number | undefined
  readonly pages: number | undefined
  /** A flag such as `has_more`. */
  readonly more: boolean | undefined
  /** Whether there is something like a link or a cursor. */
  readonly pointsOn: boolean
}

type Entry = readonly [name: string, value: unknown]

const holder = /^(meta(data)?|responsemetadata|pagination|paging|pages?|(page|result)info|links|cursors?)$/

/** The entries of a page, and of the parts of it that hold its metadata, by their names in small letters only. */
const entries = (part: unknown): ReadonlyArray<Entry> =>
  Object.entries(Json.isObject(part) ? part : {}).flatMap(([key, value]) => {
    const name = key.toLowerCase().replace(/^(@odata\.|x-(pagination-)?)|[^a-z]/g, "")
    return holder.test(name) && Json.isObject(value) ? entries(value) : [[name, value] as const]
  })

const count = (value: unknown): number | undefined => {
  const text = Json.text(value)
  return text && /^\d+$/.test(text) ? Number(text) : undefined
}

/** `size` is the number of the page's own items, which is what some services mean by `count`. */
export const of = ({ total, items = [] }: Paging, { json, headers, status }: Reply, size: number): Extent => {
  const around = [items].flat().slice(0, -1)
  const [, ranged] = /^(?!bytes)[^/]*\/(\d+)$/.exec(headers["content-range"] ?? "") ?? []
  const all = [
    ...entries(json),
    ...(around.length > 0 ? entries(Json.at(json, around)) : []),
    ...entries({ total: ranged, ...headers })
  ]
  const named = (name: RegExp) => all.flatMap(([key, value]) => (name.test(key) ? [value] : []))
  const number = (name: RegExp) =>
    named(name)
      .map(count)
      .find((one) => one !== undefined)
  const flag = (name: RegExp) => named(name).find((one) => typeof one === "boolean")
  const counted = number(/^count$/)
  const usual =
    number(/^(total(count|size|results|entries|items|elements|records|rows|hits)?|numfound)$/) ??
    (counted === size && size > 0 ? undefined : counted)
  const isLast = flag(/^(is)?last(page)?$/)
  return {
    total: total === undefined ? usual : total === false ? undefined : count(Json.at(json, total)),
    pages: total === false ? undefined : number(/^(totalpages|pagecount|lastpage)$/),
    more:
      flag(/^((has)?(more|next)(pages?|results|items)?|(is)?truncated)$/) ??
      (isLast === undefined ? undefined : !isLast),
    pointsOn:
      (status === 206 && usual === undefined) ||
      named(/links$/)
        .flat()
        .some((link) => Json.at(link, "rel") === "next") ||
      named(/^(next(page)?(link|ur[il]|cursor|token|marker|offset|range)?|continue|continuation(token)?)$/).some(
        (one) => one && one !== "0" && !Json.isBlank(one)
      )
  }
}
