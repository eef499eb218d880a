/** A real Kubernetes API server and its etcd, on loopback. */
import { generateKeyPairSync, randomUUID } from "node:crypto"
import { readdirSync, readFileSync, writeFileSync } from "node:fs"
import { Agent, request } from "node:https"
import { join } from "node:path"
import { json } from "node:stream/consumers"
import { scratch } from "./Build.ts"
import * as Daemon from "./Daemon.ts"

export interface Kubernetes {
  /** A provider block for a user who may do anything. */
  readonly settings: { host: string; token: string; cluster_ca_certificate: string }
  /** Sends a request about the config map `NAMESPACE/NAME`, without the code under test. A PATCH merges. */
  configMap(id: string, method?: string, body?: object): Promise<Record<string, unknown>>
  /** The same for any path. */
  send(path: string, method?: string, body?: object): Promise<Record<string, unknown>>
  /** A second user who may do anything, and whose requests the server writes to its audit log. */
  readonly audited: {
    readonly token: string
    /** The verb and URL of each so far. The server logs a request before it acts on it. */
    requests(): ReadonlyArray<Logged>
  }
  /** The same log for every service account, with the account's name. */
  byServiceAccounts(): ReadonlyArray<Logged & { readonly user: { readonly username: string } }>
  /** Creates the objects in this collection, such as `namespaces`, many at once. */
  create(collection: string, ...objects: ReadonlyArray<object>): Promise<void>
  stop(): Promise<void>
}

interface Logged {
  readonly verb: string
  readonly requestURI: string
}

/** The released provider's executable, in the mirror of the program `provider-kubernetes`. */
export const released = (mirror: string): string => {
  const files = readdirSync(mirror, { recursive: true, encoding: "utf8" })
  return join(mirror, files.find((file) => file.endsWith("terraform-provider-kubernetes_v3.1.0")) ?? "3.1.0")
}

const auditPolicy = {
  apiVersion: "audit.k8s.io/v1",
  kind: "Policy",
  omitStages: ["ResponseStarted", "ResponseComplete"],
  rules: [
    { level: "Metadata", users: ["audited"] },
    { level: "Metadata", userGroups: ["system:serviceaccounts"] }
  ]
}

/** `flags` are further ones for the API server. */
export const start = async (apiServer: string, etcd: string, ...flags: ReadonlyArray<string>): Promise<Kubernetes> => {
  const folder = scratch()
  const at = (name: string) => join(folder, name)
  const [port, ...others] = await Daemon.freePorts(3)
  const [client, peer] = others.map((other) => `http://127.0.0.1:${other}`)
  const host = `https://127.0.0.1:${port}`
  const [token, auditedToken] = [randomUUID(), randomUUID()]
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 })
  writeFileSync(at("key.pem"), privateKey.export({ type: "pkcs1", format: "pem" }))
  writeFileSync(at("tokens.csv"), `${token},admin,1,"system:masters"\n${auditedToken},audited,2,"system:masters"\n`)
  writeFileSync(at("audit.json"), JSON.stringify(auditPolicy))
  const ca = () => readFileSync(at("apiserver.crt"), "utf8")
  const send = (path: string, method = "GET", body?: object, agent: Agent | false = false) =>
    new Promise<Record<string, unknown>>((resolve, reject) => {
      const headers = {
        authorization: `Bearer ${token}`,
        ...(body && { "content-type": method === "PATCH" ? "application/merge-patch+json" : "application/json" })
      }
      request(`${host}${path}`, { method, headers, ca: ca(), agent }, (reply) =>
        resolve(json(reply) as Promise<Record<string, unknown>>)
      )
        .on("error", reject)
        .end(body && JSON.stringify(body))
    })
  // The server makes its namespaces only after it reports that it is ready.
  const exists = (namespace: string) =>
    send(`/api/v1/namespaces/${namespace}`).then(
      ({ kind }) => kind === "Namespace",
      () => false
    )

  const stopEtcd = await Daemon.start(
    etcd,
    [
      `--data-dir=${at("etcd")}`,
      `--listen-client-urls=${client}`,
      `--advertise-client-urls=${client}`,
      `--listen-peer-urls=${peer}`,
      `--initial-advertise-peer-urls=${peer}`,
      `--initial-cluster=default=${peer}`
    ],
    (log) => log.includes("ready to serve client requests")
  )
  const stopServer = await Daemon.start(
    apiServer,
    [
      `--etcd-servers=${client}`,
      `--cert-dir=${folder}`,
      `--secure-port=${port}`,
      "--bind-address=127.0.0.1",
      "--advertise-address=127.0.0.1",
      "--endpoint-reconciler-type=none",
      `--token-auth-file=${at("tokens.csv")}`,
      `--service-account-key-file=${at("key.pem")}`,
      `--service-account-signing-key-file=${at("key.pem")}`,
      `--service-account-issuer=${host}`,
      `--audit-policy-file=${at("audit.json")}`,
      `--audit-log-path=${at("audit.log")}`,
      "--audit-log-mode=blocking-strict",
      "--service-cluster-ip-range=10.0.0.0/24",
      ...flags
    ],
    async () => (await exists("default")) && (await exists("kube-public")) && (await exists("kube-system"))
  ).catch(async (error) => {
    await stopEtcd()
    throw error
  })
  const logged = (): ReturnType<Kubernetes["byServiceAccounts"]> =>
    readFileSync(at("audit.log"), "utf8")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line))
  return {
    settings: { host, token, cluster_ca_certificate: ca() },
    configMap: (id, method, body) => send(`/api/v1/namespaces/${id.replace("/", "/configmaps/")}`, method, body),
    send,
    audited: { token: auditedToken, requests: () => logged().filter(({ user }) => user.username === "audited") },
    byServiceAccounts: () => logged().filter(({ user }) => user.username !== "audited"),
    create: async (collection, ...objects) => {
      const agent = new Agent({ keepAlive: true, maxSockets: 32 })
      const replies = await Promise.all(objects.map((object) => send(`/api/v1/${collection}`, "POST", object, agent)))
      agent.destroy()
      const refusal = replies.find(({ kind }) => kind === "Status")
      if (refusal) throw new Error(String(refusal.message))
    },
    stop: () => stopServer().then(stopEtcd)
  }
}
