import { createServer } from "node:https"
import type { TLSSocket } from "node:tls"
import { Harness } from "plansafe/testing"
import { expect, onTestFinished, test } from "vitest"
import provider from "../../../examples/kubernetes/provider.ts"
import * as Certificate from "../../support/graph/Certificate.ts"
import * as Loopback from "../../support/graph/Loopback.ts"

const address = "kubernetes_config_map.app"
const resources = { [address]: { metadata: { name: "app" } } }
const notFound = { kind: "Status", apiVersion: "v1", message: "not found", reason: "NotFound" }

test.each([
  [404, "<h1>Not Found</h1>", false],
  [200, "<h1>Sign in</h1>", false],
  [404, { ...notFound, details: {} }, false],
  [404, { ...notFound, details: { kind: "namespaces", name: "app" } }, false],
  [404, { ...notFound, details: { kind: "configmaps", name: "other" } }, false],
  [404, { ...notFound, details: { kind: "configmaps", name: "app" } }, true]
])("whether %i %j means gone is %s", async (code, body, gone) => {
  let created = false
  await using server = await Loopback.serve(({ url }, reply) => {
    if (url?.endsWith("kube-system")) return void reply.writeHead(403).end()
    if (created) return void reply.writeHead(code).end(typeof body === "string" ? body : JSON.stringify(body))
    reply.end(JSON.stringify({ apiVersion: "v1", metadata: { name: "app", namespace: "default" } }))
  })
  await using harness = await Harness.open(provider, { env: { KUBE_HOST: server.url, KUBE_TOKEN: "secret" } })
  expect((await harness.apply({ resources })).diagnostics).toEqual([])
  created = true
  expect((await harness.plan({ resources })).ok).toBe(gone)
  expect((await harness.apply({ resources }, { destroy: true, refresh: false })).ok).toBe(gone)
  expect(Object.keys(harness.state())).toEqual(gone ? [] : [address])
})

test("a request that a busy server turns away is sent again", async () => {
  const methods: Array<unknown> = []
  await using server = await Loopback.serve(({ url, method }, reply) => {
    if (url?.endsWith("kube-system")) return void reply.writeHead(403).end()
    if (methods.push(method) < 3) return void reply.writeHead(429, { "retry-after": "0" }).end()
    reply.end(JSON.stringify({ apiVersion: "v1", metadata: { name: "app", namespace: "default" } }))
  })
  await using harness = await Harness.open(provider, { env: { KUBE_HOST: server.url, KUBE_TOKEN: "secret" } })
  expect((await harness.apply({ resources })).diagnostics).toEqual([])
  expect(methods.slice(0, 3)).toEqual(["POST", "POST", "POST"])
})

test("what is not implemented is refused by name, as is a name that leads elsewhere, and only the cluster's id is asked for", async () => {
  const asked = new Set<unknown>()
  await using server = await Loopback.serve(({ url }, reply) => {
    asked.add(url)
    reply.writeHead(403).end()
  })
  await using harness = await Harness.open(provider, {
    files: { ".env": "KUBE_TOKEN=secret", ".kubernetesrc.yaml": `host: ${server.url}` }
  })
  expect((await harness.plan({ resources })).diagnostics).toEqual([])
  const texts = [
    "config_path",
    "config_context",
    "config_context_auth_info",
    "config_context_cluster",
    "tls_server_name",
    "proxy_url"
  ]
  const others = {
    ...Object.fromEntries(texts.map((name) => [name, "x"])),
    config_paths: ["x"],
    ignore_labels: ["x"],
    ignore_annotations: ["x"],
    insecure: true,
    exec: { api_version: "v1", command: "x" },
    experiments: {}
  }
  for (const [name, value] of Object.entries(others)) {
    const { diagnostics } = await harness.apply({ provider: { [name]: value }, resources })
    expect(diagnostics, name).toMatchObject([
      { summary: expect.stringContaining("not supported"), detail: expect.stringContaining(name) }
    ])
  }
  for (const name of ["", ".", "..", "a/b"]) {
    expect((await harness.apply({ resources: { [address]: { metadata: { name } } } })).ok).toBe(false)
    const { diagnostics } = await harness.apply({ resources, import: { [address]: `default/${name}` } })
    expect(diagnostics).toMatchObject([{ summary: "Invalid import id" }])
  }
  expect([...asked]).toEqual(["/api/v1/namespaces/kube-system"])
})

const configMap = JSON.stringify({ apiVersion: "v1", metadata: { name: "app", namespace: "default" } })

test.each([
  [{ username: "ann", password: "pass:wörd" }, "Basic YW5uOnBhc3M6d8O2cmQ="],
  [{ token: "secret" }, "Bearer secret"],
  [{}, undefined]
])("a client certificate is presented beside %j, to a host with or without its scheme", async (login, header) => {
  const [own, client] = await Promise.all([Certificate.make(), Certificate.make()])
  for (const { remove } of [own, client]) onTestFinished(remove)
  const seen: Array<unknown> = []
  const tls = { key: own.key, cert: own.cert, ca: client.cert, requestCert: true, rejectUnauthorized: false }
  await using server = await Loopback.listen(
    createServer(tls, ({ socket, headers }, reply) => {
      seen.push([(socket as TLSSocket).getPeerX509Certificate()?.toString(), headers.authorization])
      reply.end(configMap)
    })
  )
  await using harness = await Harness.open(provider)
  const settings = {
    ...login,
    cluster_ca_certificate: own.cert,
    client_certificate: client.cert,
    client_key: client.key
  }
  const bare = { ...settings, host: new URL(server.url).host }
  expect((await harness.apply({ provider: bare, resources })).diagnostics).toEqual([])
  expect(seen).toEqual(Array(4).fill([client.cert, header]))
  expect(harness.state()[address]?.attributes.provider_target).toEqual({ host: server.url })
  expect((await harness.plan({ provider: { ...settings, host: server.url }, resources })).diagnostics).toEqual([])

  const { diagnostics } = await harness.plan({ provider: { ...bare, client_key: own.key }, resources })
  expect(diagnostics).toMatchObject([
    { detail: expect.stringContaining("client_certificate and client_key are not a certificate and its") }
  ])
})

test("a loopback host with no scheme and no certificate is plain HTTP, as kubectl proxy serves", async () => {
  await using server = await Loopback.serve((_, reply) => reply.end(configMap))
  await using harness = await Harness.open(provider, { env: { KUBE_HOST: new URL(server.url).host, KUBE_TOKEN: "t" } })
  expect((await harness.apply({ resources })).diagnostics).toEqual([])
})
