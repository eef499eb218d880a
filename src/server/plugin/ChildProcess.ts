/** Launches a released provider as the CLI would, and is its gRPC client. */
import { type ChildProcessByStdio, spawn } from "node:child_process"
import { once } from "node:events"
import { rmSync } from "node:fs"
import * as Http2 from "node:http2"
import { unescape as unescaped } from "node:querystring"
import { createInterface } from "node:readline"
import { PassThrough, type Readable } from "node:stream"
import { bytes, message, type Optional } from "../protocol/Protobuf.ts"
import type { Protocol } from "../protocol/Protocol.ts"
import { codes, Status } from "../protocol/Status.ts"
import { type Child, Crash } from "../wrap/Child.ts"
import { dial } from "./Dial.ts"
import * as Frames from "./Frames.ts"
import * as Handshake from "./Handshake.ts"
import * as Listener from "./Listener.ts"

export interface Options {
  readonly executable: string
  readonly args?: ReadonlyArray<string>
  /** The versions to offer it. */
  readonly protocols: ReadonlyArray<Protocol>
  readonly env: NodeJS.ProcessEnv
  /** Takes each line that it prints. */
  log(line: string): void
}

export interface Launched extends Child {
  /** The version that it picked. */
  protocol(): Promise<Protocol>
  /** Opens a call whose bytes the caller moves itself. */
  request(headers: Http2.OutgoingHttpHeaders): Promise<Http2.ClientHttp2Stream>
}

const shutdownMillis = 1000
const keptLines = 12
const panic = /^(panic|fatal error): /

/**
 * Ends the child and removes its folder if this process is killed, when no code of ours can run: the shell's read returns
 * once our end of its pipe is gone. Windows ends a process's children with it.
 */
const watch = (pid: number, folder: string): (() => void) => {
  if (process.platform === "win32") return () => {}
  const script = 'read -r _; kill -9 "$0"; rm -rf "$1"'
  const watchdog = spawn("/bin/sh", ["-c", script, String(pid), folder], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true
  })
  return () => watchdog.on("error", () => {}).kill("SIGKILL")
}

interface Running {
  readonly session: Http2.ClientHttp2Session
  readonly protocol: Protocol
  readonly ended: Promise<Crash>
  /** Takes a line that it printed. */
  hear(line: string): void
}

/**
 * A Unix socket is in a private folder, and needs no TLS. A port is open to every program on the machine, so a child that
 * listens on one, as go-plugin does on Windows, must take only our certificate.
 */
const start = async (options: Options, onPort: boolean, killed: AbortSignal): Promise<Running> => {
  const { executable, args = [], protocols, env, log } = options
  const own = onPort ? (await import("./Certificate.ts")).make() : undefined
  const folder = Listener.privateFolder(env)
  const { PLUGIN_CLIENT_CERT: _, PLUGIN_UNIX_SOCKET_GROUP: __, ...inherited } = env
  const child: ChildProcessByStdio<null, Readable, Readable> = spawn(executable, args, {
    env: {
      ...inherited,
      ...Handshake.offer(protocols),
      PLUGIN_UNIX_SOCKET_DIR: folder,
      ...(own && { PLUGIN_CLIENT_CERT: own.certificate.toString() })
    },
    stdio: ["ignore", "pipe", "pipe"]
  })
  const unwatch = child.pid === undefined ? () => {} : watch(child.pid, folder)
  /** What a crash report quotes: the last few lines that are no log records, or the first few of a panic. */
  let words: Array<string> = []
  const hear = (line: string): void => {
    log(line)
    if (panic.test(line)) words = [line]
    else if (!/^\{|\[(TRACE|DEBUG|INFO|WARN)\]/.test(line))
      words = panic.test(words[0] ?? "") ? [...words, line].slice(0, keptLines) : [...words, line].slice(-keptLines)
  }
  createInterface({ input: child.stderr }).on("line", hear)
  const ended: Promise<Crash> = once(child, "close")
    .then(
      ([code, signal]) => (signal ? `was ended by ${signal}` : `exited with code ${code}`),
      (error: Error) => `could not be started: ${error.message}`
    )
    .then((how) => {
      unwatch()
      rmSync(folder, { recursive: true, force: true })
      const said = words.length > 0 ? `\n\n${words.join("\n").trim()}` : ""
      return new Crash({
        message: `The released provider inside this one ${how}. A request that it had sent may have been carried out.${said}`
      })
    })
  const kill = (): void => void child.kill("SIGKILL")
  killed.addEventListener("abort", kill)

  const crashed = ended.then((crash) => Promise.reject(crash))
  const [line] = await Promise.race([once(createInterface({ input: child.stdout }), "line"), crashed])
  let refusal: Crash | undefined
  try {
    const announced = Handshake.parse(line, protocols)
    if (announced === undefined) throw new Error(`it printed this in place of a handshake: ${line}`)
    if (onPort || announced.network !== "tcp")
      return { session: dial(announced, own), protocol: announced.protocol, ended, hear }
  } catch (error) {
    refusal = new Crash({
      message: `The released provider inside this one could not be started: ${(error as Error).message}`
    })
  }
  kill()
  await ended
  if (refusal) throw refusal
  return start(options, true, killed)
}

const stdioData = message<Optional<{ data: Uint8Array }>>({ data: [2, bytes] })

export const launch = (options: Options): Launched => {
  const killer = new AbortController()
  const running = start(options, process.platform === "win32", killer.signal)
  const killSoon = (): NodeJS.Timeout => setTimeout(() => killer.abort(), shutdownMillis)
  const request: Launched["request"] = async (headers) => {
    const { session, ended } = await running
    if (session.closed || session.destroyed) throw await ended
    return session.request({ "content-type": Frames.contentType, te: "trailers", ...headers, ":method": "POST" })
  }
  const exchange = async (
    path: string,
    sent: Uint8Array,
    cancelled: AbortSignal | undefined,
    take: Parameters<typeof Frames.read>[1]
  ): Promise<void> => {
    const stream = await request({ ":path": path })
    return new Promise((resolve, reject) => {
      let status: Http2.IncomingHttpHeaders = {}
      const note = (headers: Http2.IncomingHttpHeaders): void => {
        status = headers
      }
      const cancel = (): void => stream.close(Http2.constants.NGHTTP2_CANCEL)
      cancelled?.addEventListener("abort", cancel)
      stream
        .on("response", note)
        .on("trailers", note)
        .on("error", () => {})
      stream.on("close", () => {
        cancelled?.removeEventListener("abort", cancel)
        const code = status["grpc-status"]
        if (code === "0") resolve()
        else if (code !== undefined) reject(new Status(Number(code), unescaped(String(status["grpc-message"] ?? ""))))
        else if (cancelled?.aborted) reject(new Status(codes.cancelled, "The call was cancelled."))
        else {
          // A child whose connection has broken is of no more use, even if it lives.
          killSoon().unref()
          running.then(({ ended }) => ended).then(reject)
        }
      })
      Frames.read(stream, take, reject)
      stream.end(Frames.frame(sent))
      if (cancelled?.aborted) cancel()
    })
  }
  const call: Child["call"] = async (path, sent, cancelled) => {
    let reply: Uint8Array = new Uint8Array()
    await exchange(path, sent, cancelled, (one) => {
      reply = one
      return undefined
    })
    return reply
  }

  // Once it serves, go-plugin sends what the provider prints through this call, and blocks it if nobody listens.
  const printed = new PassThrough()
  createInterface({ input: printed }).on("line", async (line) => (await running).hear(line))
  exchange(
    "/plugin.GRPCStdio/StreamStdio",
    new Uint8Array(),
    undefined,
    (one) => void printed.write(stdioData.decode(one).data ?? "")
  ).catch(() => {})

  return {
    call,
    stream: exchange,
    request,
    protocol: async () => (await running).protocol,
    close: async () => {
      const late = killSoon()
      await call(Handshake.shutdownPath, new Uint8Array()).catch(() => {})
      const started = await running.catch(() => undefined)
      started?.session.destroy()
      await started?.ended
      clearTimeout(late)
    }
  }
}
