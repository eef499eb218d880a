/**
 * The parts of undici that the transport uses. They are imported by file: the package's index would double its share
 * of every bundle and install a global dispatcher, and Bun answers the bare name with a stand-in of its own. Its files
 * have no types and are outside its semver promise, so package.json holds it to one minor version.
 */
import type { Socket } from "node:net"
import type * as Undici from "undici"
// @ts-expect-error
import connector from "undici/lib/core/connect.js"
// @ts-expect-error
import agent from "undici/lib/dispatcher/agent.js"

export type Dispatcher = Undici.Dispatcher
export type Connector = Undici.buildConnector.connector
export type Destination = Undici.buildConnector.Options

export const Agent: typeof Undici.Agent = agent
export const buildConnector: typeof Undici.buildConnector = connector

/** A socket to `host` through a SOCKS5 proxy, which looks the name up. `connect` reaches the proxy. */
export const socks = async (proxy: URL, connect: Connector, host: string, port: number): Promise<Socket> => {
  // @ts-expect-error
  const { default: Socks5ProxyAgent } = await import("undici/lib/dispatcher/socks5-proxy-agent.js")
  return new Socks5ProxyAgent(proxy, { connect }).createSocks5Connection(host, port)
}

const tiering = ["wasm-lazy-compilation", "wasm-dynamic-tiering", "wasm-tier-up"]
let compiled = false

/**
 * Runs `handOver`, which gives undici a socket. At the first one it compiles its HTTP parser, which is WebAssembly.
 * V8 would soon compile that again to optimise it, which costs a launch over 30 MiB and more time than all its
 * requests. The flags are put back at once, since V8 refuses cached code that was made under other flags.
 */
export const withoutOptimising = (handOver: () => void): void => {
  // Bun has no V8, and its stand-in for the module needs a part of Bun that a packaged provider leaves out.
  if (compiled || process.versions.bun) return void handOver()
  compiled = true
  const { setFlagsFromString } = process.getBuiltinModule("node:v8")
  for (const flag of tiering) setFlagsFromString(`--no-${flag}`)
  try {
    handOver()
  } finally {
    for (const flag of tiering) setFlagsFromString(`--${flag}`)
  }
}
