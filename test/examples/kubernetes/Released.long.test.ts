/** The example beside the released provider 3.1.0, which runs in a network namespace of its own. */
import { copyFileSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { beforeAll, expect, test } from "vitest"
import type { Workspace } from "../../../src/testing/Workspace.ts"
import * as Kubernetes from "../../support/Kubernetes.ts"
import * as Namespace from "../../support/Namespace.ts"
import { needs, oneCli } from "../../support/Programs.ts"
import { clean, watch, workspace, writes } from "./Cluster.ts"
import { alike, head } from "./Manifests.ts"

const type = "kubernetes_config_map_v1"

const main = (namespace: string, colour: string, last = type) => `
resource "${type}" "full" {
  metadata {
    name        = "full"
    namespace   = "${namespace}"
    labels      = { "app.kubernetes.io/name" = "shop", ${colour} = "yes" }
    annotations = { "kubernetes.io/description" = "${colour}" }
  }
  data        = { colour = "${colour}", ${colour} = "" }
  binary_data = { "${colour}.bin" = "AP8=" }
}
resource "${type}" "generated" {
  metadata {
    generate_name = "made-"
    namespace     = "${namespace}"
    labels        = { colour = "${colour}" }
  }
  data      = { fixed = "1" }
  immutable = true
}
resource "${type}" "bare" {
  metadata { name = "${namespace}" }
}
resource "${last}" "old" {
  metadata {
    name      = "old"
    namespace = "${namespace}"
  }
  data = { a = "1" }
}
output "decoded" {
  value = [for text in jsondecode(file("manifests.json")) : provider::kubernetes::manifest_decode(text).value]
}`

const stateOf = ({ directory }: Workspace) => join(directory, "terraform.tfstate")

/** What a configuration or a state depends on. */
const bare = (schema: unknown, ...without: ReadonlyArray<string>) =>
  JSON.parse(JSON.stringify(schema), (key, value) =>
    ["description", "description_kind", "summary", ...without].includes(key) ? undefined : value
  )

needs(["kubernetes", "etcd", "provider-kubernetes"], "the released provider", (apiServer, etcd, mirror) =>
  Namespace.allowed("in a namespace", () => {
    let server: Kubernetes.Kubernetes
    beforeAll(async () => {
      server = await Kubernetes.start(apiServer, etcd)
      return server.stop
    })

    needs(["terraform-1.15"], "under Terraform", (cli) => {
      test("has the same schemas, and with no host it meets the decoy", async () => {
        await using inside = await Namespace.make()
        await using theirs = await workspace(inside.wrap(cli), server, Kubernetes.released(mirror))
        await using ours = await workspace(cli, server)
        const schemas = async (one: Workspace) => {
          const { output } = await one.run(["providers", "schema", "-json"])
          return JSON.parse(output.match(/^\{.*/m)?.[0] ?? output).provider_schemas["plansafe.test/local/kubernetes"]
        }
        const [expected, actual] = await Promise.all([schemas(theirs), schemas(ours)])
        // Only SDKv2 may plan a default for an attribute that is not computed.
        expected.resource_schemas[type].block.block_types.metadata.block.attributes.namespace.computed = true
        const added = ["ignore_validation", "provider_target", "timeouts"]
        expect(bare(actual.resource_schemas[type], ...added)).toEqual(bare(expected.resource_schemas[type]))
        expect(bare(actual.resource_identity_schemas[type])).toEqual(bare(expected.resource_identity_schemas[type]))
        expect(actual.resource_identity_schemas[type].version).toBe(1)
        expect(bare(actual.functions.manifest_decode)).toEqual(bare(expected.functions.manifest_decode))
        // Here the token is sensitive, and neither it nor its expiry can be configured.
        const token = ({ ephemeral_resource_schemas: all }: typeof actual) =>
          bare(all.kubernetes_token_request_v1, ...added, "optional", "sensitive", "min_items", "max_items")
        expect(token(actual)).toEqual(token(expected))

        theirs.write(`resource "${type}" "lost" {\n metadata { name = "lost" }\n}`)
        expect((await theirs.apply({ env: { KUBE_HOST: undefined, KUBE_CLUSTER_CA_CERT_DATA: undefined } })).code).toBe(
          1
        )
        expect(inside.contacts()).toEqual([{ port: 80, line: "POST /api/v1/namespaces/default/configmaps HTTP/1.1" }])
      })
    })

    oneCli("and the example", (cli) => {
      test("plan nothing on each other's state, and decode YAML alike", async () => {
        await using inside = await Namespace.make(server.settings.host)
        await using theirs = await workspace(inside.wrap(cli), server, Kubernetes.released(mirror))
        await using ours = await workspace(cli, server)
        const name = crypto.randomUUID()
        await server.create("namespaces", { metadata: { name } })
        for (const one of [theirs, ours])
          one.write(JSON.stringify(alike.map(([yaml]) => `${head}value: ${yaml}`)), "manifests.json")

        theirs.write(main(name, "green", "kubernetes_config_map"))
        const created = await theirs.apply()
        expect(created.diagnostics.filter(({ severity }) => severity === "error")).toEqual([])
        expect(created.outputs.decoded).toEqual(alike.map(([, value]) => value))
        const internal = { "node.kubernetes.io/seen": "1" }
        await server.configMap(`${name}/full`, "PATCH", { metadata: { labels: internal, annotations: internal } })

        copyFileSync(stateOf(theirs), stateOf(ours))
        const sent = watch(server)
        ours.write(`moved {\n from = kubernetes_config_map.old\n to = ${type}.old\n}`, "moved.tf")
        ours.write(main(name, "green"))
        expect(await clean(ours.plan())).toEqual({ [`${type}.old`]: "move" })
        ours.write(main(name, "blue"))
        const updated = await ours.apply()
        expect(updated.diagnostics).toEqual([])
        expect(updated.outputs).toEqual(created.outputs)
        expect(writes(sent()).toSorted()).toEqual([
          `patch /api/v1/namespaces/${name}/configmaps/full`,
          expect.stringContaining(`patch /api/v1/namespaces/${name}/configmaps/made-`)
        ])
        const { metadata, data, binaryData } = await server.configMap(`${name}/full`)
        expect([data, binaryData]).toEqual([{ colour: "blue", blue: "" }, { "blue.bin": "AP8=" }])
        expect(metadata).toEqual(
          expect.objectContaining({
            labels: { "app.kubernetes.io/name": "shop", blue: "yes", ...internal },
            annotations: { "kubernetes.io/description": "blue", ...internal }
          })
        )
        const identities = (one: Workspace) =>
          JSON.parse(readFileSync(stateOf(one), "utf8")).resources.find((at: { name: string }) => at.name === "full")
            .instances[0].identity
        expect(identities(ours)).toEqual(identities(theirs))

        copyFileSync(stateOf(ours), stateOf(theirs))
        theirs.write(main(name, "blue"))
        expect(await clean(theirs.plan({ args: ["-detailed-exitcode"] }))).toEqual({})
        expect(inside.contacts()).toEqual([])
      })
    })
  })
)
