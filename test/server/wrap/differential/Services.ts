/** Two real servers of each service, behind recorders that tell who asked which of them about which object. */
import { once } from "node:events"
import * as Http from "node:http"
import * as Https from "node:https"
import * as Net from "node:net"
import { pipeline } from "node:stream"
import { buffer } from "node:stream/consumers"
import * as Certificate from "../../../support/graph/Certificate.ts"
import * as Loopback from "../../../support/graph/Loopback.ts"
import * as Kubernetes from "../../../support/Kubernetes.ts"
import * as Postgres from "../../../support/Postgres.ts"
import * as VaultServer from "../../../support/VaultServer.ts"
import type { Login, Server } from "./Deal.ts"

export interface Heard {
  readonly server: Server
  readonly login: string
  readonly text: string
  readonly writes: boolean
}

/** Each setting's value, and its variable. */
export type Settings = Readonly<Record<string, readonly [value: string | number, variable: string]>>

/** One server, which has objects by name. Each holds one number. */
interface Store {
  /** Its recorder's. */
  readonly url: string
  put(objects: ReadonlyArray<readonly [string, number]>): Promise<unknown>
  get(names: ReadonlyArray<string>): Promise<ReadonlyArray<number | undefined>>
  stop(): Promise<unknown>
}

export interface Service {
  readonly name: string
  readonly type: string
  readonly stores: readonly [Store, Store]
  readonly heard: Array<Heard>
  /** Variables that every run has. */
  readonly env: Readonly<Record<string, string>>
  server(server: Server): Settings
  login(login: Login): Settings
  /** A setting that the connection does not need, with a value. */
  readonly harmless: readonly [string, unknown]
  body(name: string, value: number): string
}

const both = <A>(start: (server: Server) => Promise<A>) => Promise.all([start(0), start(1)] as const)
const tokenOf = (login: Login): string => `${login}-token-1234`

interface Upstream {
  readonly url: string
  readonly ca?: string
  readonly header: string
  /** Stands in for each login's own token, so that both logins work on both servers. */
  readonly token: string
}

const recorder = (heard: Array<Heard>, server: Server, { url, ca, header, token }: Upstream): Http.RequestListener => {
  const logins = new Map<string, string>((["alice", "bob"] as const).map((login) => [tokenOf(login), login]))
  return async (request, reply) => {
    const { method = "", headers } = request
    const [body, given] = [await buffer(request), String(headers[header] ?? "").replace("Bearer ", "")]
    const login = logins.get(given) ?? "nobody"
    heard.push({ server, login, text: `${request.url} ${body}`, writes: method !== "GET" })
    const own = given.endsWith("-1234") ? { [header]: String(headers[header]).replace(given, token) } : {}
    const options = {
      method,
      ca,
      headers: { ...headers, host: new URL(url).host, "accept-encoding": "identity", ...own }
    }
    const [answer] = await once((ca ? Https : Http).request(url + request.url, options).end(body), "response")
    const said = await buffer(answer)
    // Vault's provider works with a token of its own making.
    const made = /"client_token":"([^"]+)"/.exec(String(said))?.[1]
    if (made) logins.set(made, login)
    reply.writeHead(answer.statusCode, answer.headers).end(said)
  }
}

export const postgresql = async (postgres: string): Promise<Service> => {
  const heard: Array<Heard> = []
  const stores = await both(async (server): Promise<Store> => {
    const real = await Postgres.start(postgres)
    for (const login of ["alice", "bob"] as const)
      await real.sql(`CREATE ROLE ${login} SUPERUSER LOGIN PASSWORD '${tokenOf(login)}'`)
    const tap = Net.createServer({ noDelay: true }, (socket) => {
      let login: string | undefined
      socket.on("data", (bytes) => {
        const text = bytes.toString("latin1")
        login ??= /\0user\0(\w+)/.exec(text)?.[1]
        heard.push({ server, login: login ?? "nobody", text, writes: /\b(CREATE|ALTER|DROP) ROLE/.test(text) })
      })
      pipeline(socket, Net.connect({ port: real.port, host: real.host, noDelay: true }), socket, () => {})
    })
    const front = await Loopback.listen(tap as Http.Server)
    return {
      url: front.url,
      put: (objects) =>
        real.sql(objects.map(([name, value]) => `CREATE ROLE ${name} CONNECTION LIMIT ${value};`).join("")),
      get: async (names) => {
        const rows = new Map(
          (await real.sql("SELECT rolname, rolconnlimit FROM pg_roles")).map(
            (row) => row.split("|") as [string, string]
          )
        )
        return names.map((name) => (rows.has(name) ? Number(rows.get(name)) : undefined))
      },
      stop: () => Promise.all([front[Symbol.asyncDispose](), real.stop()])
    }
  })
  return {
    name: "postgresql",
    type: "postgresql_role",
    stores,
    heard,
    env: { PGSSLMODE: "disable", PGCONNECT_TIMEOUT: "5" },
    server: (server) => ({ host: ["127.0.0.1", "PGHOST"], port: [Number(new URL(stores[server].url).port), "PGPORT"] }),
    login: (login) => ({ username: [login, "PGUSER"], password: [tokenOf(login), "PGPASSWORD"] }),
    harmless: ["max_connections", 3],
    body: (name, value) => `name = "${name}"\nconnection_limit = ${value}`
  }
}

export const vault = async (executable: string): Promise<Service> => {
  const heard: Array<Heard> = []
  const stores = await both(async (server): Promise<Store> => {
    const real = await VaultServer.start(executable)
    const front = await Loopback.serve(recorder(heard, server, { ...real, header: "x-vault-token" }))
    const at = (name: string) => `/sys/policies/acl/${name}`
    return {
      url: front.url,
      put: (objects) =>
        Promise.all(objects.map(([name, value]) => real.api("PUT", at(name), { policy: `# ${value}` }))),
      get: (names) =>
        Promise.all(
          names.map((name) =>
            real.api("GET", at(name)).then((found) => (found ? Number(found.data.policy.slice(2)) : undefined))
          )
        ),
      stop: () => Promise.all([front[Symbol.asyncDispose](), real.stop()])
    }
  })
  return {
    name: "vault",
    type: "vault_policy",
    stores,
    heard,
    env: { VAULT_MAX_RETRIES: "0" },
    server: (server) => ({ address: [stores[server].url, "VAULT_ADDR"] }),
    login: (login) => ({ token: [tokenOf(login), "VAULT_TOKEN"] }),
    harmless: ["token_name", "differential"],
    body: (name, value) => `name = "${name}"\npolicy = "# ${value}"`
  }
}

export const kubernetes = async (apiServer: string, etcd: string): Promise<Service> => {
  const heard: Array<Heard> = []
  const { key, cert, remove } = await Certificate.make()
  await remove()
  const stores = await both(async (server): Promise<Store> => {
    const real = await Kubernetes.start(apiServer, etcd)
    const { host: url, token, cluster_ca_certificate: ca } = real.settings
    const front = await Loopback.listen(
      Https.createServer({ key, cert }, recorder(heard, server, { url, ca, token, header: "authorization" }))
    )
    return {
      url: front.url,
      put: (objects) =>
        real.create(
          "namespaces/default/configmaps",
          ...objects.map(([name, value]) => ({ metadata: { name }, data: { value: String(value) } }))
        ),
      get: (names) =>
        Promise.all(
          names.map((name) =>
            real.configMap(`default/${name}`).then(({ data }) => (data ? Number(Object.values(data)[0]) : undefined))
          )
        ),
      stop: () => Promise.all([front[Symbol.asyncDispose](), real.stop()])
    }
  })
  return {
    name: "kubernetes",
    type: "kubernetes_config_map_v1",
    stores,
    heard,
    env: { KUBE_CLUSTER_CA_CERT_DATA: cert },
    server: (server) => ({ host: [stores[server].url, "KUBE_HOST"] }),
    login: (login) => ({ token: [tokenOf(login), "KUBE_TOKEN"] }),
    harmless: ["ignore_labels", ["mesh/.*"]],
    body: (name, value) => `metadata { name = "${name}" }\ndata = { value = "${value}" }`
  }
}
