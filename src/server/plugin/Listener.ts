/**
 * The socket that the CLI connects to: a Unix socket in a private folder, or a loopback port on Windows. It is opened
 * apart from the gRPC server, so that the handshake can name it before gRPC has loaded.
 */
import { once } from "node:events"
import { chmodSync, mkdtempSync, rmSync } from "node:fs"
import { type AddressInfo, createServer, type Server, type Socket } from "node:net"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"

export interface Address {
  readonly network: "unix" | "tcp"
  readonly address: string
}

export interface Listener extends Address {
  /** Hands over every connection, including those that came while the gRPC server was still loading. */
  accept(take: (socket: Socket) => void): void
  close(): void
}

/** A socket's path holds about 100 bytes, and a longer one is cut short, which would put it outside its folder. */
const maxBaseBytes = 75

/** A folder that only this user can enter. A host that sandboxes its plugins says where it must be. */
export const privateFolder = ({ PLUGIN_UNIX_SOCKET_DIR: given }: NodeJS.ProcessEnv): string => {
  const base = resolve(given || tmpdir())
  try {
    const tooLong = Buffer.byteLength(base) > maxBaseBytes
    if (tooLong && given) throw new Error(`Its path may have at most ${maxBaseBytes} bytes.`)
    return mkdtempSync(join(tooLong ? "/tmp" : base, "plansafe-"))
  } catch (error) {
    const variable = given ? "PLUGIN_UNIX_SOCKET_DIR" : "TMPDIR"
    throw new Error(
      `Cannot make the provider's socket. Set ${variable} to a writable folder. ${(error as Error).message}`
    )
  }
}

/** Lets a group, by name or number, reach the socket. Node cannot look up a group's name, and `chgrp` can. */
const share = async (group: string, folder: string, socket: string): Promise<void> => {
  const { spawnSync } = await import("node:child_process")
  const { status, stderr, error } = spawnSync("chgrp", ["--", group, folder, socket], { encoding: "utf8" })
  if (status !== 0)
    throw new Error(`Cannot give the provider's socket to PLUGIN_UNIX_SOCKET_GROUP. ${error?.message ?? stderr.trim()}`)
  chmodSync(socket, 0o660)
  chmodSync(folder, 0o710)
}

/** The first free loopback port in the range that the CLI gives. Without a range, any. */
export const onPort = async (server: Server, env: NodeJS.ProcessEnv): Promise<void> => {
  const [min = 0, max = 0] = [env.PLUGIN_MIN_PORT, env.PLUGIN_MAX_PORT].map((text) => Number(text || 0))
  if (![min, max].every((port) => Number.isInteger(port) && port >= 0 && port < 65_536) || min > max)
    throw new Error("PLUGIN_MIN_PORT and PLUGIN_MAX_PORT must be ports, with the lower one first.")
  for (let port = min; port <= max; port++) {
    server.listen({ host: "127.0.0.1", port })
    if (await once(server, "listening").catch(() => false)) return
  }
  throw new Error(`No port from ${min} to ${max} is free. Widen PLUGIN_MIN_PORT and PLUGIN_MAX_PORT.`)
}

export const open = async (): Promise<Listener> => {
  const waiting: Array<Socket> = []
  let take = (socket: Socket): void => void waiting.push(socket)
  const server = createServer({ noDelay: true }, (socket) => take(socket))

  const folder = process.platform === "win32" ? undefined : privateFolder(process.env)
  const close = (): void => {
    process.off("exit", close)
    server.close()
    if (folder !== undefined) rmSync(folder, { recursive: true, force: true })
  }
  process.on("exit", close)
  if (folder === undefined) await onPort(server, process.env)
  else {
    const path = join(folder, "socket")
    await once(server.listen({ path }), "listening")
    if (process.env.PLUGIN_UNIX_SOCKET_GROUP) await share(process.env.PLUGIN_UNIX_SOCKET_GROUP, folder, path)
  }

  const bound = server.address() as string | AddressInfo
  return {
    network: typeof bound === "string" ? "unix" : "tcp",
    address: typeof bound === "string" ? bound : `${bound.address}:${bound.port}`,
    accept: (next) => {
      take = next
      waiting.splice(0).forEach(next)
    },
    close
  }
}
