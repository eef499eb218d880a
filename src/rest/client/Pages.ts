/** Reads a list one page at a time, by a link, a cursor, a page number or an offset. It ends whole, or with an error. */
import { hash } from "node:crypto"
import * as Effect from "effect/Effect"
import type { Limit } from "../../network/Exchange.ts"
import type { Paging, Reply } from "../Api.ts"
import * as Json from "../Json.ts"
import * as Address from "./Address.ts"
import * as Extent from "./Extent.ts"
import * as Fault from "./Fault.ts"
import * as Refusal from "./Refusal.ts"

const mostPages = 10_000
const mostItems = 250_000
/** Of the pages that are held at once. */
const mostMiB = 64

const tooLarge = `larger than ${mostMiB} MiB. Narrow it with a filter`

type Attempt<A> = Effect.Effect<A, Fault.Fault>
type Items = ReadonlyArray<unknown>

export interface Reader {
  readonly paging: Paging
  readonly speaker: Fault.Speaker
  /** The base that no link may leave. */
  readonly base: string
  /** The list's URL, with its filter. */
  readonly url: string
  readonly key: ((item: unknown) => string | undefined) | undefined
  read(url: string, limit: Limit): Attempt<Reply>
  /** The URL of a link, if it may be followed. */
  follow(link: string, from: string): string | undefined
}

export interface Page {
  /** Without those that an earlier page had. */
  readonly items: Items
  /** The same items, from the page's text, which takes a fraction of their memory. */
  again(): Items
  /** Undefined after the last page of a whole list. */
  readonly next: Attempt<Page> | undefined
}

/** Go's encoder writes an empty list as null. */
export const itemsOf = ({ items }: Paging, page: unknown): Items | undefined => {
  const arrays = () =>
    Object.entries(page as object).filter(
      ([key, one]) => Array.isArray(one) && !/^_?(errors|warnings|messages|links)$/.test(key)
    )
  const lone = (found: ReadonlyArray<[string, unknown]>) => (found.length === 1 ? found[0]?.[1] : undefined)
  const found = items !== undefined ? Json.at(page ?? {}, items) : Json.isObject(page) ? lone(arrays()) : page
  return found === null ? [] : Array.isArray(found) ? found : undefined
}

const textAt = (item: unknown, ...keys: ReadonlyArray<string>): string | undefined => Json.text(Json.at(item, keys))

/** Short, because it is kept after its page has gone. */
const usualKey = (item: unknown): string =>
  textAt(item, "id") ||
  textAt(item, "uuid") ||
  textAt(item, "metadata", "uid") ||
  hash("sha256", Json.stringify([item]), "base64")

/** The target of `rel="next"` in a `Link` header (RFC 8288). */
const linked = (header = ""): string | undefined =>
  [...header.matchAll(/<([^<>]*)>([^<]*)/g)].find(([, , parameters = ""]) => {
    const [, quoted, bare] = /;\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]+))/i.exec(parameters) ?? []
    return (quoted ?? bare)?.toLowerCase().split(/\s+/).includes("next")
  })?.[1]

const withParameters = (url: string, parameters: Readonly<Record<string, string>>): string =>
  url + Address.query(parameters).replace("?", url.includes("?") ? "&" : "?")

/** The parameter that asks for what follows so many pages and items, if the list is read by counting. */
const position = ({ page, offset }: Paging, pages: number, items: number): Record<string, string> | undefined =>
  page ? { [page.parameter]: String((page.first ?? 1) + pages) } : offset && { [offset.parameter]: String(items) }

const cursorIn = (
  cursor: NonNullable<Paging["cursor"]>,
  { json, headers }: Reply,
  items: Items
): string | undefined => {
  if ("header" in cursor) return headers[cursor.header.toLowerCase()]
  return Json.text("at" in cursor ? Json.at(json, cursor.at) : Json.at(items.at(-1), cursor.ofLast))
}

/** Apart, so that it holds nothing else of its page. */
const reparser = (paging: Paging, source: string, isNew: ReadonlyArray<boolean>) => (): Items =>
  (itemsOf(paging, Json.parse(source)) ?? []).filter((_, at) => isNew[at])

const refuse = (detail: string, kind: Fault.Fault["kind"] = "final") => Effect.fail({ ...Fault.final(detail), kind })

const declare = "The provider's authors should check the client's paging option."

/**
 * A list that changed while it was read fails as `lag`, since it may be whole when it is read again. If the caller `keeps`
 * each page, their sizes add up.
 */
export const first = (reader: Reader, keeps = false): Attempt<Page> =>
  Effect.suspend(() => {
    const { paging, speaker, key } = reader
    const start = withParameters(reader.url, paging.parameters ?? {})
    const visited = new Set<string>()
    const keys = new Set<string>()
    const totals = new Set<number>()
    let [received, distinct, room] = [0, 0, mostMiB * 2 ** 20]

    const keyOf = (item: unknown): string => key?.(item) ?? usualKey(item)

    const linkOn = (
      reply: Reply,
      items: Items,
      { total, pages, more, pointsOn }: Extent.Extent
    ): string | undefined => {
      const { cursor, link } = paging
      const counted = position(paging, visited.size, received)
      if (!counted && !cursor)
        return link === undefined ? linked(reply.headers.link) : Json.text(Json.at(reply.json, link))
      if (more === false) return undefined
      if (cursor) {
        const value = cursorIn(cursor, reply, items)
        return value && withParameters(start, { [cursor.parameter]: value })
      }
      // A short page proves nothing, since a service may cap the size that was asked for.
      const isLast =
        items.length === 0 || (!pointsOn && (distinct >= (total ?? Infinity) || visited.size >= (pages ?? Infinity)))
      return isLast && !more ? undefined : withParameters(start, counted ?? {})
    }

    const shortfall = ({ total = 0, pages = 0, more, pointsOn }: Extent.Extent, isEmpty: boolean) => {
      // When an earlier item is deleted, the later ones move up, and one is passed over.
      const wanted = paging.cursor ? total : Math.max(total, ...totals)
      const isCut =
        more ??
        (!(isEmpty && visited.size > 1) && (pointsOn || visited.size < pages) && (distinct !== total || !totals.size))
      if (distinct >= wanted && !isCut) return undefined
      const what = `The service gave ${distinct}${distinct < wanted ? ` of ${wanted}` : ""} items of the list`
      return totals.size > 1 || received > distinct
        ? refuse(`${what}, which changed while it was read. Try again.`, "lag")
        : refuse(
            `${what}, and has more, but no next page was found. The list may have changed meanwhile, or a gateway may have cut it, so try again. If that does not help, the provider's authors should check the client's paging option.`
          )
    }

    const read = (url: string): Attempt<Page> =>
      Effect.gen(function* () {
        if (visited.has(url)) return yield* refuse("The link to the next page leads to an earlier one.")
        if (visited.size === mostPages) return yield* refuse(`The list has more than ${mostPages} pages.`)
        visited.add(url)
        const reply = yield* reader.read(url, { bytes: Math.max(room, 1), why: `the list is ${tooLarge}` })
        const { source } = reply
        if (source.length > room) return yield* refuse(`The list is ${tooLarge}.`)
        if (keeps) room -= source.length
        if (Refusal.mentionsError(reply.json)) return yield* Effect.fail(Fault.of(speaker, reply))
        // Only a list that is empty as a whole may be null.
        const found =
          reply.json === null && received > 0 && !position(paging, 0, 0) ? undefined : itemsOf(paging, reply.json)
        const extent = Extent.of(paging, reply, found?.length ?? 0)
        const mayLack = Json.isObject(reply.json) && (paging.omitsEmpty || extent.total === 0)
        if (!found && !mayLack) return yield* Effect.fail(Fault.unexpected(speaker, reply, "it has no list of items"))
        const given = found ?? []
        if (received + given.length > mostItems)
          return yield* refuse(`The list has more than ${mostItems} items. Narrow it with a filter.`)
        const isNew = given.map((item) => keys.size === 0 || !keys.has(keyOf(item)))
        const items = given.filter((_, at) => isNew[at])
        const page = { items, again: reparser(paging, source, isNew) }
        received += given.length
        distinct += items.length
        if (extent.total !== undefined) totals.add(extent.total)
        if (items.length === 0 && given.length > 0 && totals.size < 2 && position(paging, 0, 0))
          return yield* refuse(`The service gave the same items for another page. ${declare}`)
        const link = linkOn(reply, given, extent)
        if (!link) return { ...page, next: shortfall(extent, given.length === 0) }
        for (const item of items) keys.add(keyOf(item))
        const next = reader.follow(link, reply.url)
        const outside = `The link to the next page leads outside ${reader.base}, and was not followed.`
        return { ...page, next: next ? read(next) : refuse(outside) }
      })

    return read(withParameters(start, position(paging, 0, 0) ?? {}))
  })

/** Until the list has ended, its pages are held as text. */
export const all = (reader: Reader): Attempt<Items> =>
  Effect.gen(function* () {
    const earlier: Array<Page["again"]> = []
    for (let next = first(reader, true); ; ) {
      const page: Page = yield* next
      if (page.next === undefined) return [...earlier.flatMap((again) => again()), ...page.items]
      earlier.push(page.again)
      next = page.next
    }
  }).pipe(Effect.retry({ while: ({ kind, status }) => kind === "lag" && status === undefined, times: 2 }))
