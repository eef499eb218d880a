import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import mysql from "mysql2/promise"
import { Attribute, failure, Provider, ProviderConfig, Resource } from "plansafe"
import { fields, options } from "plansafe/config-schemas/mysql"

// No proxy is implemented, and HTTPS_PROXY and NO_PROXY are often set for other programs, so they are not read.
const proxy = Attribute.optional(Schema.String, { env: ["ALL_PROXY", "all_proxy"], sensitive: true })
const settings = { ...fields, proxy, no_proxy: Attribute.optional(Schema.String) }

const config = ProviderConfig.make(settings, {
  ...options,
  description: "Manages databases on a MySQL server.",
  unsupported: [
    "aws_iam",
    "rds_data_api",
    "cloud_sql",
    "entra",
    "aws_config",
    "azure_config",
    "authentication_plugin",
    "iam_database_authentication",
    "custom_tls",
    "proxy",
    "no_proxy",
    "private_ip",
    "conn_params",
    "connect_retry_timeout_sec",
    "max_conn_lifetime_sec",
    "max_open_conns"
  ]
})

const address = (endpoint: string): mysql.PoolOptions => {
  if (endpoint.startsWith("/")) return { socketPath: endpoint }
  const [, name, ipv6, port = "3306"] = /^(?:([\w.-]+)|\[([\da-f:.]+)\])(?::(\d+))?$/i.exec(endpoint) ?? []
  const host = name ?? ipv6
  if (host !== undefined && Number(port) > 0 && Number(port) < 65536) return { host, port: Number(port) }
  throw failure("Invalid endpoint", "Write endpoint as HOST, HOST:PORT or a socket's absolute path, with no scheme.")
}

const encryption = {
  true: { ssl: { rejectUnauthorized: true, verifyIdentity: true } },
  "skip-verify": { ssl: { rejectUnauthorized: false } },
  false: {}
}

/** The driver's advice names options of its own, which an operator cannot set. */
const reword = (error: mysql.QueryError): never => {
  if (error.code !== "PUBLIC_KEY_RETRIEVAL_NOT_ALLOWED") throw error
  throw failure(
    "The password needs TLS",
    'It cannot be sent safely while tls is "false". Set tls to "true" or "skip-verify".'
  )
}

const server = config.client(["endpoint", "username", "auth", "tls"], ({ endpoint, username, auth, tls }) => {
  const password = auth._tag === "password" ? Redacted.value(auth.password) : ""
  const connection = { ...address(endpoint), ...encryption[tls], user: username, password }
  return Effect.acquireRelease(
    Effect.sync(() => mysql.createPool(connection)),
    (pool) => Effect.ignore(Effect.tryPromise(() => pool.end()))
  ).pipe(Effect.map((pool) => ({ query: (sql: string) => pool.query(sql).catch(reword) })))
})

/** Without `true`, a dot would split the name in two. */
const quoted = (name: string): string => mysql.escapeId(name, true)

const database = Resource.make(
  "database",
  {
    id: Attribute.computed(Schema.String, { description: "The same as `name`." }),
    name: Attribute.required(Schema.NonEmptyString, { replace: true, description: "The database's name." })
  },
  {
    description: "A database. Destroying it drops its tables.",
    client: server,
    import: "name",
    create: ({ name }, { client }) => client.query(`CREATE DATABASE ${quoted(name)}`).then(() => ({ id: name })),
    // A list of databases leaves out those that the user may not see, which would then pass for gone.
    read: ({ name }, { client }) =>
      client.query(`SHOW CREATE DATABASE ${quoted(name)}`).then(
        () => ({ id: name }),
        (error: mysql.QueryError) => (error.code === "ER_BAD_DB_ERROR" ? null : Promise.reject(error))
      ),
    delete: ({ name }, { client }) => client.query(`DROP DATABASE IF EXISTS ${quoted(name)}`)
  }
)

export default Provider.make("mysql", { config, resources: [database] })
