import { readFileSync } from "node:fs"
import { join } from "node:path"
import { Harness } from "plansafe/testing"
import { beforeAll, expect, test } from "vitest"
import provider from "../../../examples/kubernetes/provider.ts"
import * as Kubernetes from "../../support/Kubernetes.ts"
import { everything, needs, oneCli } from "../../support/Programs.ts"
import { askingItsId, clean, watch, workspace, writes } from "./Cluster.ts"

const type = "kubernetes_config_map_v1"
const address = `${type}.app`

needs(["kubernetes", "etcd"], `${type} on a real API server`, (apiServer, etcd) => {
  let server: Kubernetes.Kubernetes
  beforeAll(async () => {
    server = await Kubernetes.start(apiServer, etcd)
    return server.stop
  })
  const config = (body: object) => ({ provider: server.settings, resources: { [address]: { ...body } } })

  test("an immutable one is replaced for its contents, and updated for its labels", async () => {
    await using harness = await Harness.open(provider)
    let body = { metadata: { generate_name: "frozen-" } }
    const uids = new Set<unknown>()
    for (const [change, action, count] of [
      [{ data: { a: "1" }, immutable: false }, "create", 1],
      [{ data: { a: "2" }, immutable: true }, "update", 1],
      [{ metadata: { generate_name: "frozen-", labels: { a: "1" } } }, "update", 1],
      [{ data: { a: "3" } }, "replace", 2],
      [{ binary_data: { b: "QR==" } }, "replace", 3],
      [{ metadata: { generate_name: "frozen-" } }, "update", 3],
      [{ immutable: null }, "replace", 4],
      [{ data: null, binary_data: null }, "update", 4]
    ] as const) {
      body = { ...body, ...change }
      const { diagnostics, changes } = await harness.apply(config(body))
      expect([change, diagnostics, changes]).toEqual([change, [], { [address]: action }])
      expect((await harness.plan(config(body))).changes).toEqual({})
      const { metadata } = await server.configMap(String(harness.state()[address]?.attributes.id))
      expect(uids.add((metadata as { uid: string }).uid).size).toBe(count)
    }
    const id = String(harness.state()[address]?.attributes.id)
    expect(Object.keys(await server.configMap(id))).toEqual(["kind", "apiVersion", "metadata"])
    await harness.apply(config(body), { destroy: true })
    expect(await server.configMap(id)).toMatchObject({ reason: "NotFound" })
  })

  test("someone else's label is drift unless it is the cluster's, and so is a deletion", async () => {
    await using harness = await Harness.open(provider)
    const wanted = config({ metadata: { name: "drift" } })
    await harness.apply(wanted)
    for (const [key, changes] of [
      ["kubernetes.io/a", {}],
      ["app.kubernetes.io/a", { [address]: "update" }],
      ["kubernetes.io.example.com/a", { [address]: "update" }]
    ] as const) {
      await server.configMap("default/drift", "PATCH", { metadata: { labels: { [key]: "1" } } })
      expect((await harness.apply(wanted)).changes).toEqual(changes)
      expect((await server.configMap("default/drift")).metadata).toHaveProperty("labels", { "kubernetes.io/a": "1" })
    }
    await server.configMap("default/drift", "DELETE")
    expect((await harness.plan(wanted)).changes).toEqual({ [address]: "create" })
  })

  oneCli("a move from kubernetes_config_map", (cli) => {
    test("changes nothing on the server", async () => {
      await using ours = await workspace(cli, server)
      const name = crypto.randomUUID()
      const body = `"app" {\n metadata { name = "${name}" }\n data = { a = "1" }\n}\n`
      ours.write(`resource "kubernetes_config_map" ${body}`)
      await clean(ours.apply())
      const [before, sent] = [await server.configMap(`default/${name}`), watch(server)]
      ours.write(`resource "${type}" ${body}moved {\n from = kubernetes_config_map.app\n to = ${address}\n}`)
      expect(await clean(ours.apply())).toEqual({ [address]: "move" })
      expect(sent()).toEqual([askingItsId, `get /api/v1/namespaces/default/configmaps/${name}`])
      expect(await server.configMap(`default/${name}`)).toEqual(before)
      const { uid } = before.metadata as { uid: string }
      expect(ours.state()).toEqual({ [address]: expect.anything() })
      expect(ours.state()[address]?.attributes).toMatchObject({ metadata: [{ name, uid }], data: { a: "1" } })
    })
  })

  needs(["terraform-1.15"], "under Terraform", (cli) => {
    test("it is imported by identity, whose namespace may be left out", async () => {
      await using ours = await workspace(cli, server)
      await server.create("namespaces/default/configmaps", { metadata: { name: "known" }, data: { a: "1" } })
      await server.create("namespaces/kube-public/configmaps", { metadata: { name: "known" }, data: { a: "2" } })
      const imported = (label: string, identity: string, namespace: string, a: string) => `
        import {
          to       = ${type}.${label}
          identity = { api_version = "v1", kind = "ConfigMap", ${identity} }
        }
        resource "${type}" "${label}" {
          metadata {
            name      = "known"
            namespace = "${namespace}"
          }
          data = { a = "${a}" }
        }`
      const sent = watch(server)
      ours.write(imported("up", 'name = ".."', "default", "1"))
      expect((await ours.plan()).diagnostics).toMatchObject([{ summary: "Invalid name" }])
      expect(sent()).toEqual([askingItsId])
      ours.write(
        imported("a", 'name = "known"', "default", "1") +
          imported("b", 'name = "known", namespace = "kube-public"', "kube-public", "2")
      )
      expect(await clean(ours.apply())).toEqual({ [`${type}.a`]: "import", [`${type}.b`]: "import" })
      expect(ours.state()[`${type}.b`]?.attributes.id).toBe("kube-public/known")
      expect(writes(sent())).toEqual([])
    })

    const list = (namespace: string, limit: string) =>
      `list "${type}" "all" {\n provider = kubernetes\n ${limit}\n config { namespace = "${namespace}" }\n}`

    test("a query pages through 1,200, stops requesting at its limit, and generates their imports", async () => {
      await using ours = await workspace(cli, server)
      const names = Array.from({ length: 1200 }, (_, at) => `m${String(at).padStart(4, "0")}`)
      await server.create("namespaces", { metadata: { name: "many" } })
      await server.create("namespaces/many/configmaps", ...names.map((name) => ({ metadata: { name } })))
      ours.write('provider "kubernetes" {}')
      const sent = watch(server)
      const [first, next] = ["limit=500", "limit=500&continue"]
      for (const [limit, found, pages, ...flags] of [
        ["", 100, ["limit=100"]],
        ["limit = 1000", 1000, [first, next]],
        ["limit = 5000", 1200, [first, next, next], "-generate-config-out=generated.tf"]
      ] as const) {
        ours.write(list("many", limit), "main.tfquery.hcl")
        const { code, output } = await ours.run(["query", "-no-color", ...flags])
        expect(code, output).toBe(0)
        expect(output.match(/(?<=name=)m\d+/g)).toEqual(names.slice(0, found))
        expect(sent().map((line) => line.replace(/(?<=continue)=.*/, ""))).toEqual(
          pages.map((query) => `list /api/v1/namespaces/many/configmaps?${query}`)
        )
      }
      if (everything) expect(Object.values(await clean(ours.plan()))).toEqual(Array(1200).fill("import"))
    })

    test("what a query generates for unusual config maps imports with no change", async () => {
      await using ours = await workspace(cli, server)
      await server.create("namespaces", { metadata: { name: "varied" } })
      await server.create(
        "namespaces/varied/configmaps",
        { metadata: { name: "bare" }, immutable: false },
        { metadata: { generateName: "made-" }, immutable: true, binaryData: { b: "AP8=" } },
        { metadata: { name: "internal", annotations: { "kubectl.kubernetes.io/last-applied-configuration": "{}" } } },
        {
          metadata: { name: "texts", labels: { "app.kubernetes.io/name": "shop" }, annotations: { note: "" } },
          data: { "run.sh": `echo "$\{HOME}" %{x}\n`, json: '{ "b": 1,\n "a": [2] }', empty: "" }
        }
      )
      ours.write('provider "kubernetes" {}')
      ours.write(list("varied", ""), "main.tfquery.hcl")
      const sent = watch(server)
      const { code, output } = await ours.run(["query", "-no-color", "-generate-config-out=generated.tf"])
      expect(code, output).toBe(0)
      const generated = readFileSync(join(ours.directory, "generated.tf"), "utf8")
      expect(Object.values(await clean(ours.apply())), generated).toEqual(Array(4).fill("import"))
      expect(writes(sent())).toEqual([])
    })

    test("kubernetes_annotate runs by a trigger and by -invoke, and in no plan", async () => {
      await using ours = await workspace(cli, server)
      await server.create("namespaces/kube-public/configmaps", { metadata: { name: "log", annotations: { a: "1" } } })
      const annotate = (label: string, name: string) => `
        action "kubernetes_annotate" "${label}" {
          config {
            namespace   = "kube-public"
            config_map  = "${name}"
            annotations = { ${label} = "yes" }
          }
        }`
      ours.write(`${annotate("triggered", "log")}${annotate("invoked", "log")}${annotate("lost", "absent")}
        resource "${type}" "app" {
          metadata { generate_name = "app-" }
          lifecycle {
            action_trigger {
              events  = [after_create]
              actions = [action.kubernetes_annotate.triggered]
            }
          }
        }`)
      const annotations = async () =>
        ((await server.configMap("kube-public/log")).metadata as { annotations: object }).annotations
      const sent = watch(server)
      await clean(ours.plan({ args: ["-out=plan"] }))
      expect(sent()).toEqual([askingItsId])
      await clean(ours.apply({ args: ["plan"] }))
      expect(await annotations()).toEqual({ a: "1", triggered: "yes" })

      const invoked = ours.apply({ args: ["-invoke=action.kubernetes_annotate.invoked"] })
      await clean(invoked)
      expect((await invoked).output).toContain("Annotating kube-public/log")
      expect(await annotations()).toEqual({ a: "1", triggered: "yes", invoked: "yes" })
      expect(await ours.apply({ args: ["-invoke=action.kubernetes_annotate.lost"] })).toMatchObject({
        code: 1,
        diagnostics: [{ detail: expect.stringContaining('configmaps "absent" not found') }]
      })
    })
  })
})
