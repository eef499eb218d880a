/**
 * Takes over everything that the process prints. Stdout belongs to the handshake, so a stray `console.log` is sent to
 * stderr, which the CLI copies into its own log (`TF_LOG`). Secrets are removed on the way.
 */
import { closeSync, openSync } from "node:fs"
import { devNull } from "node:os"

export type Level = "trace" | "debug" | "info" | "warn" | "error"

export interface Output {
  /** Writes to the real stdout, once. Rejects when nothing is reading it. */
  announce(line: string): Promise<void>
  /** One record in the JSON form of HashiCorp's loggers, which keeps its level across several lines of text. */
  log(level: Level, message: string, fields?: Readonly<Record<string, unknown>>): void
  /** Resolves when all has left the process. An exit drops what is still queued for a pipe. */
  flush(): Promise<void>
  /** Applied to all that is printed. It is replaced once there is a session that knows the secrets. */
  scrub: (text: string) => string
}

/** An error's message, without its stack. */
export const describe = (error: unknown): string => {
  try {
    return String(error instanceof Error ? error.message : error)
  } catch {
    // Anything can be thrown, and a throw from the handler of uncaught exceptions would end the process.
    return "an error with no message"
  }
}

/**
 * For what goes round `process.stdout`, such as a child process. The CLIs stop reading at a line of 64 KiB, after
 * which a write to their pipe fails or never returns. A new descriptor gets the lowest number that is free.
 */
const discardStdout = (): void => {
  closeSync(1)
  openSync(devNull, "w")
}

/** Each string, number and key of a JSON value is scrubbed before it is escaped, so that the record stays JSON. */
const scrubbed = (value: unknown, scrub: Output["scrub"]): unknown => {
  if (typeof value === "string") return scrub(value)
  if (typeof value === "number") return scrub(String(value)) === String(value) ? value : scrub(String(value))
  if (Array.isArray(value)) return value.map((member) => scrubbed(member, scrub))
  if (typeof value !== "object" || value === null) return value
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [scrub(key), scrubbed(member, scrub)]))
}

/** From here on, what any code writes to either stream goes to stderr, scrubbed. */
export const capture = (): Output => {
  const stdout = process.stdout.write.bind(process.stdout)
  const stderr = process.stderr.write.bind(process.stderr)
  const output: Output = {
    announce: async (line) => {
      await new Promise<void>((resolve, reject) => stdout(line, (error) => (error ? reject(error) : resolve())))
      discardStdout()
    },
    log: (level, message, fields) => {
      const timestamp = new Date().toISOString().replace("Z", "000Z")
      const own = { "@level": level, "@message": output.scrub(message), "@timestamp": timestamp }
      stderr(`${JSON.stringify({ ...(scrubbed(fields, output.scrub) as object), ...own })}\n`)
    },
    flush: () => new Promise((resolve) => stderr("", () => resolve())),
    scrub: (text) => text
  }
  const write = (chunk: string | Uint8Array, ...rest: ReadonlyArray<unknown>): boolean => {
    const written = rest.find((argument) => typeof argument === "function") as (() => void) | undefined
    stderr(output.scrub(typeof chunk === "string" ? chunk : Buffer.from(chunk).toString()), written)
    // Never false: the caller would wait for a `drain` that stdout will not emit.
    return true
  }
  for (const stream of [process.stdout, process.stderr]) {
    stream.write = write
    // The pipe breaks when the CLI is killed, and there is then nowhere to report that.
    stream.on("error", () => {})
  }
  return output
}
