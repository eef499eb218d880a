/**
 * The life of the process that the CLI launches: listen on a socket, print the handshake, serve calls, and leave when
 * told to or orphaned. The CLI waits for the handshake at every launch, so Effect, gRPC and the provider load after it.
 */
import * as GlobalFetch from "../../network/GlobalFetch.ts"
import type { Protocol } from "../protocol/Protocol.ts"
import type { Grpc, Method } from "./Grpc.ts"
import type * as GrpcService from "./GrpcService.ts"
import * as Handshake from "./Handshake.ts"
import * as Listener from "./Listener.ts"
import type { Mutual } from "./MutualTls.ts"
import * as Output from "./Output.ts"

/** How long calls in flight get to reply, and clients to close, once the process has been told to end. */
const graceMillis = 5000
/** Nobody waits for an orphan, and an ephemeral resource that is still opening must finish before it can be released. */
const orphanGraceMillis = 30_000
const parentPollMillis = 250

const exists = (pid: number): boolean => {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH"
  }
}

/** An orphan gets a new parent on Unix. On Windows it keeps the id of the dead one. */
const onOrphaned = (parent: number, action: () => void): void => {
  const watch = setInterval(() => {
    if (process.platform === "win32" ? exists(parent) : process.ppid === parent) return
    clearInterval(watch)
    action()
  }, parentPollMillis)
}

export interface Launch {
  readonly protocol: Protocol
  readonly output: Output.Output
  readonly tls: Mutual | undefined
  /** The methods that end the process, by their paths. */
  readonly control: ReadonlyMap<string, Method>
}

/** Loads and starts what answers the CLI, once the handshake is out. Its `drain` also releases all that it holds. */
export type Open = (launch: Launch) => Promise<Grpc>

const start = async (output: Output.Output, open: Open, only: number | undefined): Promise<void> => {
  const parent = process.ppid
  const { protocol, clientCertificate } = Handshake.read(process.env, only)

  // Ctrl-C reaches the whole process group. The CLI answers it by calling Stop.
  process.on("SIGINT", () => {})
  process.on("uncaughtException", (error) => output.log("error", `Uncaught exception: ${Output.describe(error)}`))
  process.on("unhandledRejection", (error) => output.log("error", `Unhandled rejection: ${Output.describe(error)}`))

  let drain = async (): Promise<void> => {}
  let ending = false
  const endWithin = (millis: number) => (): void => {
    setTimeout(() => process.exit(0), millis)
    if (ending) return
    ending = true
    drain()
      .finally(output.flush)
      .finally(() => process.exit(0))
  }
  const end = endWithin(graceMillis)
  process.on("SIGTERM", end).on("SIGHUP", end)
  onOrphaned(parent, endWithin(orphanGraceMillis))

  const tls: Mutual | undefined =
    clientCertificate === undefined
      ? undefined
      : { ...(await import("./Certificate.ts")).make(), client: clientCertificate }
  const listener = await Listener.open()
  // This fails if the CLI died before `parent` was read, which the watch on it cannot notice.
  await output.announce(Handshake.line(protocol, listener, tls?.certificate))

  const shutdown: Method = {
    kind: "unary",
    answer: async () => {
      end()
      return new Uint8Array()
    }
  }
  const server = await open({ protocol, output, tls, control: new Map([[Handshake.shutdownPath, shutdown]]) })
  listener.accept(server.take)
  drain = () => {
    // First, because the CLI kills a provider that is slow to leave.
    listener.close()
    return server.drain()
  }
}

/** `only` is the one version of the protocol to speak. */
export const runWith = (open: Open, only?: number): void => {
  // A 0 that another tool left in the shell would have every TLS client here trust any server.
  if (process.env.NODE_TLS_REJECT_UNAUTHORIZED !== undefined) process.env.NODE_TLS_REJECT_UNAUTHORIZED = "1"
  GlobalFetch.intercept()
  const output = Output.capture()
  start(output, open, only).catch(async (error) => {
    const reason = Output.describe(error)
    process.stderr.write(`${reason}\n`)
    // The CLI shows what stands in place of the handshake, and keeps stderr for its log. A `|` would make the text read
    // as a handshake.
    if (!Handshake.isByHand(process.env)) await output.announce(`${reason.replace(/[|\s]+/g, " ")}\n`).catch(() => {})
    process.exit(1)
  })
}

/**
 * Lets the event loop finish its turn, accept the CLI's connection, and answer the first message of TLS. The provider
 * then loads while the CLI works on its signature.
 */
const afterGreeting = async (): Promise<void> => {
  for (let turn = 0; turn < 3; turn++) await new Promise((resolve) => setImmediate(resolve))
}

export const run = (load: GrpcService.Load): void =>
  runWith(async ({ protocol, output, tls, control }) => {
    const { make } = await import("./Grpc.ts")
    const opened = afterGreeting().then(async () => (await import("./GrpcService.ts")).open(protocol, load, output))
    const server = make(
      control,
      tls,
      opened.then(({ methods }) => ({ method: (path) => methods.get(path) }))
    )
    return {
      take: server.take,
      drain: async () => {
        const service = await opened
        await Promise.all([service.stop(), server.drain()])
        await service.close()
      }
    }
  })
