import { once } from "node:events"
import { type AddressInfo, connect, createServer } from "node:net"
import { pipeline } from "node:stream"
import { Harness } from "plansafe/testing"
import { beforeAll, describe, expect, test } from "vitest"
import provider from "../../../examples/kubernetes/provider.ts"
import { Workspace } from "../../../src/testing/Workspace.ts"
import { packaged } from "../../support/Build.ts"
import * as Loopback from "../../support/graph/Loopback.ts"
import * as Kubernetes from "../../support/Kubernetes.ts"
import { eachCli, needs } from "../../support/Programs.ts"
import { clean } from "./Cluster.ts"

const main = (name: string) => `
variable "cluster" { type = map(string) }
variable "generation" { default = 1 }

resource "terraform_data" "cluster" {
  input            = var.cluster
  triggers_replace = var.generation
}

provider "kubernetes" {
  host                   = terraform_data.cluster.output.host
  token                  = terraform_data.cluster.output.token
  cluster_ca_certificate = terraform_data.cluster.output.cluster_ca_certificate
}

resource "kubernetes_config_map" "app" {
  metadata { name = "${name}" }
  data = { colour = "green" }
}`

const address = "kubernetes_config_map.app"

needs(["kubernetes", "etcd"], "a real API server", (apiServer, etcd) => {
  let server: Kubernetes.Kubernetes
  beforeAll(async () => {
    server = await Kubernetes.start(apiServer, etcd)
    return server.stop
  })
  const config = (metadata: object, data?: object) => ({
    provider: server.settings,
    resources: { [address]: { metadata, data } }
  })

  eachCli("settings from another resource", (cli) => {
    test("work in one apply and survive its replacement, and KUBE_HOST is never dialled", async () => {
      await using decoy = await Loopback.serve((_, reply) => reply.writeHead(404).end())
      await using workspace = await Workspace.make({
        cli,
        providers: { kubernetes: await packaged("examples/kubernetes/provider.ts") },
        env: { KUBE_HOST: decoy.url, KUBE_TOKEN: "decoy" }
      })
      const name = crypto.randomUUID()
      workspace.write(main(name))
      workspace.write(JSON.stringify({ cluster: server.settings }), "terraform.tfvars.json")
      expect(await workspace.apply()).toMatchObject({ code: 0, diagnostics: [] })
      const created = await server.configMap(`default/${name}`)
      expect(created.data).toEqual({ colour: "green" })
      const before = workspace.state()[address]
      expect(before?.attributes).toMatchObject({ id: `default/${name}`, metadata: [{ name, namespace: "default" }] })

      const replaced = await workspace.apply({ args: ["-var=generation=2"] })
      expect(replaced.code, replaced.output).toBe(0)
      expect(replaced.changes).toEqual({ "terraform_data.cluster": "replace" })
      expect(replaced.diagnostics).toMatchObject([{ severity: "warning", detail: expect.stringContaining("host") }])
      expect(workspace.state()[address]).toEqual(before)
      expect(await server.configMap(`default/${name}`)).toEqual(created)

      expect(await workspace.destroy({ args: ["-var=generation=2"] })).toMatchObject({ code: 0 })
      expect(await server.configMap(`default/${name}`)).toMatchObject({ reason: "NotFound" })
      expect(decoy.connections()).toBe(0)
    })
  })

  describe("and a second one", () => {
    let second: Kubernetes.Kubernetes
    beforeAll(async () => {
      second = await Kubernetes.start(apiServer, etcd)
      return second.stop
    })

    eachCli("the cluster's own id", (cli) => {
      test("tells a new port from a new cluster, which gets its config maps back in one accepted apply", async () => {
        let behind = server
        await using front = createServer((socket) =>
          pipeline(socket, connect(Number(new URL(behind.settings.host).port), "127.0.0.1"), socket, () => {})
        ).listen(0, "127.0.0.1")
        await once(front, "listening")
        const host = `https://127.0.0.1:${(front.address() as AddressInfo).port}`
        await using workspace = await Workspace.make({
          cli,
          providers: { kubernetes: await packaged("examples/kubernetes/provider.ts") }
        })
        const names = [crypto.randomUUID(), crypto.randomUUID()]
        const use = (settings: object) =>
          workspace.write(JSON.stringify({ provider: { kubernetes: settings } }), "provider.tf.json")
        workspace.write(
          `resource "kubernetes_config_map" "app" {\ncount = 2\nmetadata { name = ${JSON.stringify(names)}[count.index] }\n}`
        )
        const kinds = (on: Kubernetes.Kubernetes) =>
          Promise.all(names.map(async (name) => (await on.configMap(`default/${name}`)).kind))
        use(server.settings)
        await clean(workspace.apply())
        use({ ...server.settings, host })
        expect(await clean(workspace.apply())).toEqual({})

        behind = second
        use({ ...second.settings, host })
        const { diagnostics } = await workspace.apply()
        expect(diagnostics).toMatchObject(names.map(() => ({ severity: "error", summary: "target_id changed" })))
        expect([await kinds(second), Object.keys(workspace.state()).length]).toEqual([["Status", "Status"], 2])

        const [, id = ""] = /KUBE_ACCEPT_EMPTY_TARGET=(\S+)/.exec(diagnostics[0]?.detail ?? "") ?? []
        expect(await second.send("/api/v1/namespaces/kube-system")).toMatchObject({ metadata: { uid: id } })
        const changes = await clean(workspace.apply({ env: { KUBE_ACCEPT_EMPTY_TARGET: id } }))
        expect([Object.values(changes), await kinds(second)]).toEqual([
          ["create", "create"],
          ["ConfigMap", "ConfigMap"]
        ])
        expect(await clean(workspace.plan())).toEqual({})
      })
    })
  })

  test("an update removes keys and keeps labels, and a new namespace replaces", async () => {
    await using harness = await Harness.open(provider)
    const metadata = { name: "keys" }
    const first = JSON.parse('{ "a": "1", "b": "two\\nlines é", "__proto__": "x" }')
    expect((await harness.apply(config(metadata, first))).diagnostics).toEqual([])
    expect(Object.keys((await server.configMap("default/keys")).data as object)).toEqual(["__proto__", "a", "b"])
    await server.configMap("default/keys", "PATCH", { metadata: { labels: { owner: "other" } } })
    for (const data of [{ a: "2" }, undefined, { c: "" }, {}]) {
      expect(await harness.apply(config(metadata, data))).toMatchObject({ ok: true, changes: { [address]: "update" } })
      const stored = await server.configMap("default/keys")
      expect(stored.data ?? {}).toEqual(data ?? {})
      expect(stored.metadata).toMatchObject({ labels: { owner: "other" } })
      expect((await harness.plan(config(metadata, data))).changes).toEqual({})
    }
    const moved = await harness.apply(config({ ...metadata, namespace: "kube-public" }))
    expect(moved).toMatchObject({ ok: true, changes: { [address]: "replace" } })
    expect(await server.configMap("default/keys")).toMatchObject({ reason: "NotFound" })
    expect(await server.configMap("kube-public/keys")).toMatchObject({ kind: "ConfigMap" })
  })

  test("a config map is imported, its drift is seen, and so is its deletion", async () => {
    await using first = await Harness.open(provider)
    await using second = await Harness.open(provider)
    const wanted = config({ name: "shared" }, { a: "1" })
    await first.apply(wanted)
    expect((await second.apply({ ...wanted, import: { [address]: "default/shared" } })).diagnostics).toEqual([])
    expect(second.state()[address]?.attributes).toEqual(first.state()[address]?.attributes)
    await server.configMap("default/shared", "PATCH", { data: { b: "2" } })
    expect((await second.plan(wanted)).changes).toEqual({ [address]: "update" })
    await server.configMap("default/shared", "DELETE")
    expect((await second.plan(wanted)).changes).toEqual({ [address]: "create" })
    expect(await first.apply(wanted, { destroy: true, refresh: false })).toMatchObject({ ok: true })
  })

  test.each([
    [{ token: "wrong" }, "Unauthorized"],
    [{ cluster_ca_certificate: null }, "name the CA in cluster_ca_certificate"],
    [{ cluster_ca_certificate: "LS0tLS1CRUdJTg==" }, "cluster_ca_certificate holds no PEM certificate"]
  ])("%j fails a refresh and keeps the state", async (change, message) => {
    await using harness = await Harness.open(provider)
    const wanted = config({ name: crypto.randomUUID() })
    await harness.apply(wanted)
    const { diagnostics } = await harness.apply({ ...wanted, provider: { ...server.settings, ...change } })
    expect(diagnostics).toMatchObject([{ severity: "error", detail: expect.stringContaining(message) }])
    expect(harness.state()).toHaveProperty([address])
  })
})
