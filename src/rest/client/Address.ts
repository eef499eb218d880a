/** Builds URLs in which an operator's text stays text, and decides whether a link from the service may be followed. */
import { unescape as percentDecode } from "node:querystring"
import * as Effect from "effect/Effect"
import { Environment } from "../../config/Host.ts"
import * as Route from "../../network/Route.ts"
import type { Path } from "../Api.ts"

/** A base URL, taken apart. */
export interface Root {
  /** Without its query, or a slash at the end. */
  readonly href: string
  /** Names the version in messages, such as `/v1.0`. */
  readonly label: string
  readonly parameters: Readonly<Record<string, string>>
}

/** Fails unless the URL is fit to be sent credentials. The message does not quote it. */
export const checked = (url: string, what: string): Effect.Effect<URL, Error> =>
  Effect.flatMap(Environment, (environment) =>
    URL.canParse(url) && Route.isPrivate(new URL(url), environment)
      ? Effect.succeed(new URL(url))
      : Effect.fail(new Error(`${what} must be an https:// URL. ${Route.plainHttp}.`))
  )

export const root = (url: URL): Root => {
  const path = url.pathname.replace(/\/+/g, "/").replace(/\/$/, "")
  return { href: url.origin + path, label: path, parameters: Object.fromEntries(url.searchParams) }
}

/** A URL parser drops or resolves these however they are encoded, and half a surrogate pair has no encoding. */
export const isSegment = (text: string): boolean => !/^\.{0,2}$|\p{Surrogate}/u.test(text)

/** Every segment must pass `isSegment`. `$`, `:` and `@` need no escape, and some services do not read one. */
export const path = (segments: Path): string =>
  segments.map((one) => `/${encodeURIComponent(one).replace(/%(24|3A|40)/g, decodeURIComponent)}`).join("")

/** A form writes a space as "+", which not every service reads as one. */
export const query = (parameters: Readonly<Record<string, string>>): string => {
  const text = new URLSearchParams(parameters).toString().replaceAll("+", "%20").replaceAll("%24", "$")
  return text === "" ? "" : `?${text}`
}

export const isBelow = ({ href }: Root, url: URL): boolean => `${url.origin}${url.pathname}/`.startsWith(`${href}/`)

/** The segments of a URL below the base. Undefined if it is not below it. */
export const pathOf = (root: Root, href: string): Path | undefined => {
  const url = new URL(href)
  if (!isBelow(root, url)) return undefined
  return (url.origin + url.pathname)
    .slice(root.href.length)
    .split("/")
    .filter(Boolean)
    .map((one) => percentDecode(one))
}

/** Whether a link leads to one of the other versions, which the operator may not have agreed to. */
const leadsToOther = (own: Root, others: ReadonlyArray<Root>, url: URL): boolean =>
  Object.entries(own.parameters).some(
    ([name, value]) =>
      url.searchParams.get(name) !== value &&
      others.some(({ parameters }) => parameters[name] === url.searchParams.get(name))
  ) || others.some((other) => isBelow(other, url) && (other.href.length > own.href.length || !isBelow(own, url)))

/**
 * The URL of a link that was found at `from`. Undefined if it leaves the version, or with `origin`, if it leaves the
 * server or enters another version.
 */
export const follow = (
  link: string,
  from: string,
  within: "version" | "origin",
  own: Root,
  others: ReadonlyArray<Root>
): string | undefined => {
  if (!URL.canParse(link, from)) return undefined
  const url = new URL(link, from)
  const inside = within === "version" ? isBelow(own, url) : url.origin === new URL(own.href).origin
  if (!inside || url.username !== "" || url.password !== "" || leadsToOther(own, others, url)) return undefined
  for (const [name, value] of Object.entries(own.parameters)) {
    if (!url.searchParams.has(name)) url.searchParams.set(name, value)
  }
  return url.href
}
