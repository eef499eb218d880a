/** Finds the cluster and the user that the settings choose in kubeconfig files. */
import { existsSync, readFileSync } from "node:fs"
import { homedir } from "node:os"
import { dirname, resolve } from "node:path"
import * as Schema from "effect/Schema"
import * as Yaml from "yaml"

export interface Exec {
  readonly api_version: string
  readonly command: string
  readonly args: ReadonlyArray<string> | null
  readonly env: Readonly<Record<string, string>> | null
}

export interface User {
  readonly token?: string | undefined
  readonly username?: string | undefined
  readonly password?: string | undefined
  readonly certificate?: string | undefined
  readonly key?: string | undefined
  readonly exec?: Exec | undefined
}

export interface Choice {
  readonly config_path?: string | null
  readonly config_paths?: ReadonlyArray<string> | null
  readonly config_context: string | null
  readonly config_context_cluster: string | null
  readonly config_context_auth_info: string | null
}

const maybe = <S extends Schema.Top>(schema: S) => Schema.optional(Schema.NullOr(schema))
const Entry = Schema.Record(Schema.String, Schema.Unknown)
const Named = maybe(
  Schema.Array(Schema.Struct({ name: Schema.String, cluster: maybe(Entry), context: maybe(Entry), user: maybe(Entry) }))
)
const File = Schema.Struct({ "current-context": maybe(Schema.String), clusters: Named, contexts: Named, users: Named })
const Exec = Schema.Struct({
  apiVersion: Schema.String,
  command: Schema.String,
  args: maybe(Schema.Array(Schema.String)),
  env: maybe(Schema.Array(Schema.Struct({ name: Schema.String, value: Schema.String })))
})

/** The parser's own message would quote the file, which holds secrets. */
const parse = (path: string): typeof File.Type => {
  const document = Yaml.parseDocument(readFileSync(path, "utf8"), { uniqueKeys: false })
  const content: unknown = document.errors.length === 0 && (document.toJS() ?? {})
  if (Schema.is(File)(content)) return content
  throw new Error(`${path} is not a kubeconfig. Correct it, or change config_path.`)
}

export interface Chosen {
  readonly server: string
  readonly tlsServerName: string | undefined
  ca(): string | undefined
  user(): User
  /** The keys in use that only the released provider acts on. */
  readonly others: ReadonlyArray<string>
}

const others = ["insecure-skip-tls-verify", "tls-server-name", "proxy-url", "auth-provider", "as", "as-groups"]

/** Undefined if none of the files exists. As in kubectl, the first file that has a name wins. */
export const read = (choice: Choice): Chosen | undefined => {
  const files = (choice.config_path ? [choice.config_path] : (choice.config_paths ?? []))
    .map((path) => resolve(path.replace(/^~(?=$|[\\/])/, homedir)))
    .filter((path) => existsSync(path))
    .map((path) => ({ path, ...parse(path) }))
  if (files.length === 0) return undefined

  const find = (kind: "cluster" | "context" | "user", name: unknown) => {
    const file = files.find((one) => one[`${kind}s`]?.some((entry) => entry.name === name))
    const entry = file?.[`${kind}s`]?.find((one) => one.name === name)?.[kind] ?? {}
    const text = (key: string) => (typeof entry[key] === "string" && entry[key]) || undefined
    const path = (relative: string) => resolve(dirname(file?.path ?? ""), relative)
    const content = (key: string) => {
      const [data, name] = [text(`${key}-data`), text(key)]
      return data ? Buffer.from(data, "base64").toString() : name && readFileSync(path(name), "utf8")
    }
    return { entry, text, path, content, lacking: file || !name ? undefined : String(name) }
  }
  const name = choice.config_context || files.find((file) => file["current-context"])?.["current-context"]
  const context = find("context", name)
  const cluster = find("cluster", choice.config_context_cluster || context.text("cluster"))
  const user = find("user", choice.config_context_auth_info || context.text("user"))
  const server = cluster.text("server")
  if (server === undefined) {
    const paths = files.map(({ path }) => path).join(", ")
    throw new Error(`No server is in ${paths} for the context "${name ?? ""}". Check config_context.`)
  }
  const exec = (given: unknown): User["exec"] => {
    if (!Schema.is(Exec)(given)) throw new Error("The kubeconfig's exec needs an apiVersion and a command.")
    const command = /[\\/]/.test(given.command) ? user.path(given.command) : given.command
    const env = Object.fromEntries((given.env ?? []).map(({ name, value }) => [name, value]))
    return { api_version: given.apiVersion, command, args: given.args ?? [], env }
  }
  return {
    server,
    tlsServerName: cluster.text("tls-server-name"),
    ca: () => cluster.content("certificate-authority"),
    user: () => {
      if (user.lacking)
        throw new Error(
          `The kubeconfig has no user "${user.lacking}". Check its context, and config_context_auth_info.`
        )
      return {
        token: user.content("tokenFile")?.trim() ?? user.text("token"),
        username: user.text("username"),
        password: user.text("password"),
        certificate: user.content("client-certificate"),
        key: user.content("client-key"),
        exec: user.entry.exec ? exec(user.entry.exec) : undefined
      }
    },
    others: others.filter((key) => cluster.entry[key] || user.entry[key])
  }
}

/** The same, and also undefined for a faulty file. If the file is needed, whatever needs it reports that. */
export const readIfSound = (choice: Choice): Chosen | undefined => {
  try {
    return read(choice)
  } catch {
    return undefined
  }
}
