/** Decides which proxy a request goes through, from the variables that Go programs read, and whether it may go without TLS. */
import { BlockList, isIP } from "node:net"
import { domainToASCII } from "node:url"

export interface NamedProxy {
  /** The variable or setting that names it. */
  readonly origin: string
  /** Undefined if the value is not the URL of a proxy. */
  readonly url: URL | undefined
}

/** A value with no scheme of its own is an HTTP proxy. */
export const namedProxy = (origin: string, given: string | null | undefined): NamedProxy | undefined => {
  const value = given?.trim()
  if (!value) return undefined
  const text = value.includes("://") ? value : `http://${value}`
  const url = /^(https?|socks5h?):/i.test(text) && URL.canParse(text) ? new URL(text) : undefined
  return { origin, url: url?.hostname ? url : undefined }
}

/** The proxy for URLs of `scheme`. */
export const proxyFor = (scheme: "http" | "https", variables: NodeJS.ProcessEnv): NamedProxy | undefined => {
  const upper = `${scheme.toUpperCase()}_PROXY`
  const variable = variables[upper] ? upper : upper.toLowerCase()
  return namedProxy(variable, variables[variable])
}

export const portOf = (url: URL): string => url.port || (url.protocol === "https:" ? "443" : "80")

const isLoopback = (url: URL): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname)

export const unbracketed = (host: string): string => host.replace(/^\[(.*)\]$/, "$1")

const inRange = (host: string, address: string, bits: string | undefined): boolean => {
  const version = isIP(address)
  const width = version === 4 ? 32 : 128
  if (isIP(host) !== version || Number(bits) > width) return false
  const family = version === 4 ? "ipv4" : "ipv6"
  const range = new BlockList()
  range.addSubnet(address, Number(bits ?? width), family)
  return range.check(host, family)
}

const covers = (entry: string, url: URL): boolean => {
  const [, name = entry, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? []
  if (port !== undefined && port !== portOf(url)) return false
  const host = unbracketed(url.hostname)
  const [, address = "", bits] = /^(.*?)(?:\/(\d+))?$/.exec(unbracketed(name)) ?? []
  if (isIP(address) !== 0) return inRange(host, address, bits)
  if (name === "*") return true
  const bare = name.replace(/^\*?\./, "")
  const domain = /[^ -~]/.test(bare) ? domainToASCII(bare) : bare
  return isIP(host) === 0 && (host.endsWith(`.${domain}`) || (bare === name && host === domain))
}

const entries = (list: string): ReadonlyArray<string> =>
  list
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean)

/**
 * Whether a request goes through the proxy. Loopback never does, as in the CLIs themselves: a proxy's loopback is
 * another machine. `noProxy` lists addresses, CIDR ranges, `*` or domains. A domain covers its subdomains, and
 * with a leading dot covers only those.
 */
export const isProxied = (url: URL, noProxy: string): boolean =>
  !isLoopback(url) && !entries(noProxy).some((entry) => covers(entry, url))

/** Whether a URL may be sent credentials: https, or http to loopback or to a host that the operator has named. */
export const isPrivate = (url: URL, { PLANSAFE_ALLOW_HTTP: allowed = "" }: NodeJS.ProcessEnv): boolean =>
  url.protocol === "https:" ||
  (url.protocol === "http:" &&
    (isLoopback(url) || entries(allowed).some((entry) => entry !== "*" && covers(entry, url))))

export const plainHttp: string =
  "http:// is accepted only for localhost, 127.0.0.0/8 and [::1], or on a network that you trust, for a HOST or HOST:PORT that the environment variable PLANSAFE_ALLOW_HTTP lists"
