/** A real PostgreSQL on loopback, with one superuser. */
import { execFile } from "node:child_process"
import { randomUUID } from "node:crypto"
import { writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { promisify } from "node:util"
import { scratch } from "./Build.ts"
import * as Daemon from "./Daemon.ts"

export interface Postgres {
  readonly host: string
  readonly port: number
  /** For `Namespace.forward`. */
  readonly url: string
  readonly username: string
  readonly password: string
  /** Runs one statement as the superuser, and gives its rows, with `|` between the columns. */
  sql(statement: string): Promise<ReadonlyArray<string>>
  stop(): Promise<void>
}

const run = promisify(execFile)

/** `postgres` is the server's executable. It has no TLS, so a provider needs `sslmode = "disable"`. */
export const start = async (postgres: string, password: string = randomUUID()): Promise<Postgres> => {
  const folder = scratch()
  const [data, secret] = [join(folder, "data"), join(folder, "password")]
  // PostgreSQL refuses to run as root. In a user namespace root is nobody, and can still enter the checkout.
  const asUser = (name: string, ...args: ReadonlyArray<string>): [string, Array<string>] => {
    const program = join(dirname(postgres), name)
    return process.getuid?.() === 0 ? ["unshare", ["--map-user=65534", program, ...args]] : [program, [...args]]
  }
  const env = { PATH: "/usr/bin:/bin" }
  const [host, username, [port = 0]] = ["127.0.0.1", "postgres", await Daemon.freePorts(1)] as const
  writeFileSync(secret, password)
  await run(...asUser("initdb", "-D", data, "-U", username, "-A", "password", "--pwfile", secret, "--no-sync"), { env })
  const settings = ["-D", data, "-h", host, "-p", String(port), "-k", "", "-F", "-c", "shared_buffers=8MB"]
  const stop = await Daemon.start(...asUser("postgres", ...settings), (log) => log.includes("ready to accept"), { env })
  const sql: Postgres["sql"] = async (statement) => {
    const args = ["-X", "-At", "-h", host, "-p", String(port), "-U", username, "-c", statement]
    const { stdout } = await run(join(dirname(postgres), "psql"), args, { env: { PGPASSWORD: password } })
    return stdout.split("\n").filter(Boolean)
  }
  return { host, port, url: `postgres://${host}:${port}`, username, password, sql, stop }
}
