/**
 * Takes the text of an address apart: a URL, `host:port`, a socket's path or a connection string. `Addresses.ts` says which
 * settings hold one. State records `normal`, which must give the same for an address and for any release's record of it.
 */

const scheme = /^[a-z][a-z\d+.-]*:\/\//i

const urlOf = (text: string): URL | undefined => (scheme.test(text) && URL.canParse(text) ? new URL(text) : undefined)

export const isUrl = (text: string): boolean => urlOf(text) !== undefined

/** Without its `user:password@`, or the `password=` of a connection string. A password may keep a URL from parsing. */
export const withoutLogin = (text: string): string => {
  if (isUrl(text)) return text.replace(/\/\/[^/?#]*@/, "//")
  const [start = ""] = scheme.exec(text) ?? []
  const at = text.lastIndexOf("@")
  const isLogin = at > 0 && (start !== "" || text.slice(0, at).includes(":"))
  return (isLogin ? start + text.slice(at + 1) : text).replace(
    /(?<=\b(?:password|pwd)\s*=\s*)('[^']*'|"[^"]*"|[^;]*(?=;)|\S*)/gi,
    ""
  )
}

const place =
  /^(port|region|zone|location|cloud|environment|namespace|database|db|owner|tenant|project|account|subscription|org|organi[sz]ation|workspace|cluster)(_?(id|name))?$/i

/** Whether a setting or a query parameter with this name says where objects live. */
export const namesPlace = (name: string): boolean => place.test(name)

const credential = /auth|code|credential|key|pass|pwd|secret|sig|token/i

/** What stands before the query, and the query. That starts with `?name=`, since a `?` alone may be part of a plain name. */
export const aroundQuery = (text: string): readonly [base: string, query: string] => {
  const at = text.search(/\?[\w.-]+=/)
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at + 1)]
}

/** Without its login and a URL's fragment: what stands before the query, and the sorted parameters that are `wanted`. */
const split = (text: string, wanted: (name: string) => boolean) => {
  const bare = withoutLogin(text)
  const [base = "", query = ""] = scheme.test(bare)
    ? (/^([^?#]*)\??([^#]*)/.exec(bare)?.slice(1) ?? [])
    : aroundQuery(bare)
  const kept = query.split("&").filter((pair) => pair.includes("=") && wanted(pair.replace(/=.*/s, "")))
  return { base, query: kept.sort().join("&"), isCut: base !== bare }
}

const withoutFinalSlash = (text: string): string => text.replace(/(?<!\/)\/+$/, "")

/** The text as it is spelt, less the parts that may be credentials. */
export const withoutCredentials = (text: string): string => {
  const { base, query, isCut } = split(text, (name) => !credential.test(name))
  return isCut ? `${base}?${query}` : base
}

/** The form in which state records a target. Of a query it keeps only what is known to say where objects live. */
export const normal = (text: string): string => {
  const url = urlOf(text)
  const { base, query } = split(url ? text : text.toLowerCase(), namesPlace)
  return (
    withoutFinalSlash(url ? `${url.protocol}//${url.host.toLowerCase()}${url.pathname}` : base) + (query && `?${query}`)
  )
}

/** Without its port. A port that is a setting of its own leaves nothing. */
export const withoutPort = (text: string): string => text.replace(/(^|:)\d+(?=[/?]|$)/, "")

/** Its path and its query. */
export const afterHost = (text: string): string => text.replace(/^(.*?\/\/)?[^/?]*/, "")

/** Where a client would connect. A text that names no host, such as a socket's path, is all `server`. */
const destination = (text: string) => {
  const written = urlOf(text)
  const url = text.startsWith("/") || text.includes("://") ? written : urlOf(`https://${text}`)
  if (!url?.host) return { server: text, scheme: undefined, rest: "" }
  return {
    server: url.host.toLowerCase().replace(/^(127\.0\.0\.1|\[::1\])(?=:|$)/, "localhost"),
    scheme: written?.protocol,
    rest: withoutFinalSlash(url.pathname) + url.search
  }
}

/** Its host and port, however they are spelt. */
export const serverOf = (text: string): string => destination(text).server

/** Whether a secret that was given for the first address may go to the second. It never goes from https to http. */
export const isSameServer = (own: string, used: string): boolean => {
  const [one, other] = [destination(own), destination(used)]
  return one.server === other.server && !(one.scheme === "https:" && other.scheme === "http:")
}

/** Whether two addresses lead to the same objects, which another path or query on one server may not. */
export const isSame = (one: string, other: string): boolean =>
  isSameServer(one, other) && destination(one).rest === destination(other).rest
