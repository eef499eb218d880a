/** Runs a real server for one test file. */
import { type SpawnOptions, spawn } from "node:child_process"
import { randomInt } from "node:crypto"
import { once } from "node:events"
import { type AddressInfo, createServer, type Server } from "node:net"
import { setTimeout } from "node:timers/promises"

/**
 * Listens on some port below those that the system hands out. A server takes seconds to bind its port, and in that time
 * one of the system's may go to a socket of another test.
 */
const reserve = (): Promise<Server> => {
  const server = createServer().listen(randomInt(10_000, 32_768), "127.0.0.1")
  return once(server, "listening").then(
    () => server,
    (error) => (error.code === "EADDRINUSE" ? reserve() : Promise.reject(error))
  )
}

/** Distinct loopback ports that were free a moment ago. */
export const freePorts = async (count: number): Promise<Array<number>> => {
  const servers = await Promise.all(Array.from({ length: count }, reserve))
  const ports = servers.map((server) => (server.address() as AddressInfo).port)
  await Promise.all(servers.map((server) => once(server.close(), "close")))
  return ports
}

/** Resolves, once `ready` does, to a function that kills the server. Fails with its log if it ends or takes 90 s. */
export const start = async (
  program: string,
  args: ReadonlyArray<string>,
  ready: (log: string) => unknown,
  options: Pick<SpawnOptions, "env" | "cwd" | "uid" | "gid"> = {}
): Promise<() => Promise<void>> => {
  const child = spawn(program, args, { env: {}, ...options, stdio: ["ignore", "pipe", "pipe"] })
  const closed = once(child, "close")
  let log = ""
  for (const output of [child.stdout, child.stderr])
    output.on("data", (text) => {
      log = (log + text).slice(-20_000)
    })
  const stop = async () => {
    child.kill("SIGKILL")
    await closed
  }
  for (const end = Date.now() + 90_000; Date.now() < end && (child.exitCode ?? child.signalCode) === null; ) {
    if (await ready(log)) return stop
    await setTimeout(100)
  }
  await stop()
  throw new Error(`${program} did not start:\n${log}`)
}
