/** A real Gitea on loopback, with SQLite and one administrator. It needs `git` in /usr/bin. */
import { execFile } from "node:child_process"
import { randomUUID } from "node:crypto"
import { chownSync, copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import * as Daemon from "./Daemon.ts"

export interface Gitea {
  /** Its origin. The API is under `/api/v1`, and its description at `/swagger.v1.json`. */
  readonly url: string
  readonly username: string
  readonly password: string
  /** The administrator's, with every scope. */
  readonly token: string
  /** A request to a path under `/api/v1`, as the administrator. A 404 gives null, and any other failure throws. */
  api(method: string, path: string, body?: unknown): Promise<ReturnType<typeof JSON.parse>>
  stop(): Promise<void>
}

const settings = (folder: string, port: number): string => `WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = MEMORY
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$1$50
[oauth2]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
[log.console]
STDERR = true
`

export const start = async (gitea: string): Promise<Gitea> => {
  // Gitea must not run as root, and `nobody` may not be able to enter the checkout or TMPDIR. So all it needs is in /tmp.
  const user = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined
  const folder = mkdtempSync("/tmp/plansafe-gitea-")
  const remove = () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
  try {
    const [program, config] = [join(folder, "gitea"), join(folder, "app.ini")]
    const [port = 0] = await Daemon.freePorts(1)
    copyFileSync(gitea, program)
    writeFileSync(config, settings(folder, port))
    if (user) for (const path of [folder, program, config]) chownSync(path, user.uid, user.gid)
    const options = { ...user, cwd: folder, env: { PATH: "/usr/bin:/bin", HOME: folder, USER: "gitea" } }
    const [url, username, password] = [`http://127.0.0.1:${port}`, "boss", randomUUID()]

    const isUp = () =>
      fetch(`${url}/api/healthz`).then(
        ({ ok }) => ok,
        () => false
      )
    const kill = await Daemon.start(program, ["--config", config, "web"], isUp, options)
    const account = ["--admin", "--username", username, "--password", password, "--email", "boss@example.com"]
    const { stdout } = await promisify(execFile)(
      program,
      ["--config", config, "admin", "user", "create", ...account, "--access-token"],
      options
    ).catch((error) => kill().then(() => Promise.reject(error)))

    // Only a password may manage tokens.
    const headers = { authorization: `Basic ${btoa(`${username}:${password}`)}`, "content-type": "application/json" }
    const api: Gitea["api"] = async (method, path, body) => {
      const reply = await fetch(`${url}/api/v1${path}`, {
        method,
        headers,
        body: body === undefined ? null : JSON.stringify(body)
      })
      const text = await reply.text()
      if (reply.status === 404) return null
      if (!reply.ok) throw new Error(`${method} ${path}: ${reply.status} ${text}`)
      return text === "" ? {} : JSON.parse(text)
    }
    return {
      url,
      username,
      password,
      token: /\b[\da-f]{40}\b/.exec(stdout)?.[0] ?? "",
      api,
      stop: () => kill().finally(remove)
    }
  } catch (error) {
    remove()
    throw error
  }
}
