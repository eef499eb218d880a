/** A real Vault on loopback, in memory and unsealed, with a version 2 key-value store at `secret/`. */
import { randomUUID } from "node:crypto"
import { scratch } from "./Build.ts"
import * as Daemon from "./Daemon.ts"

export interface VaultServer {
  readonly url: string
  /** The root token. */
  readonly token: string
  /** A request to a path under `/v1`, with that token. A 404 gives null, and any other failure throws. */
  api(method: string, path: string, body?: unknown): Promise<ReturnType<typeof JSON.parse>>
  stop(): Promise<void>
}

export const start = async (vault: string, token: string = randomUUID()): Promise<VaultServer> => {
  const [port] = await Daemon.freePorts(1)
  const url = `http://127.0.0.1:${port}`
  const dev = ["-dev", "-dev-no-store-token", `-dev-root-token-id=${token}`, `-dev-listen-address=127.0.0.1:${port}`]
  const isUp = (log: string) => log.includes("Development mode should NOT be used")
  const stop = await Daemon.start(vault, ["server", ...dev], isUp, { env: { HOME: scratch() } })
  const api: VaultServer["api"] = async (method, path, body) => {
    const sent = body === undefined ? null : JSON.stringify(body)
    const reply = await fetch(`${url}/v1${path}`, { method, headers: { "x-vault-token": token }, body: sent })
    const text = await reply.text()
    if (reply.status === 404) return null
    if (!reply.ok) throw new Error(`${method} ${path}: ${reply.status} ${text}`)
    return text === "" ? {} : JSON.parse(text)
  }
  return { url, token, api, stop }
}
