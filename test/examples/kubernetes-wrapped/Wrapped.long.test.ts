/** The wrapped kubernetes provider beside the bare one, on two real API servers. Both run in a network namespace. */

import { spawnSync } from "node:child_process"
import { copyFileSync, existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { beforeAll, expect, onTestFinished, test } from "vitest"
import type { Result } from "../../../src/testing/CliOutput.ts"
import { type Env, Workspace } from "../../../src/testing/Workspace.ts"
import { packaged } from "../../support/Build.ts"
import * as Kubernetes from "../../support/Kubernetes.ts"
import * as Namespace from "../../support/Namespace.ts"
import { eachCli, everything, needs } from "../../support/Programs.ts"
import { said } from "../../support/vault/Vault.ts"
import { clean, watch, writes } from "../kubernetes/Cluster.ts"
import * as Files from "./Files.ts"

const errors = ({ diagnostics }: Result) => diagnostics.filter(({ severity }) => severity === "error")
const passes = async (run: Promise<Result>): Promise<Result> => {
  const result = await run
  expect(result.code, said(result) || result.output).toBe(0)
  return result
}
const stateOf = ({ directory }: Workspace) => join(directory, "terraform.tfstate")
const printed = ({ output }: Result) => JSON.parse(output.match(/^\{.*/m)?.[0] ?? output)
/** The dotted paths at which two JSON values differ. */
const differences = (a: unknown, b: unknown, path: ReadonlyArray<string> = []): ReadonlyArray<string> => {
  if (!(a instanceof Object && b instanceof Object)) return a === b ? [] : [path.join(".")]
  return Object.keys({ ...a, ...b }).flatMap((key) =>
    differences(Reflect.get(a, key), Reflect.get(b, key), [...path, key])
  )
}
const both = ["kubernetes_config_map_v1.a", "kubernetes_secret_v1.a"]
const each = (action: string) => Object.fromEntries(both.map((address) => [address, action]))

needs(["kubernetes", "etcd", "provider-kubernetes"], "kubernetes 3.1.0", (apiServer, etcd, mirror) =>
  Namespace.allowed("wrapped and bare", () => {
    let first: Kubernetes.Kubernetes
    let second: Kubernetes.Kubernetes
    let executable: string
    beforeAll(async () => {
      executable = await packaged("examples/kubernetes-wrapped/provider.ts", Kubernetes.released(mirror))
      ;[first, second] = await Promise.all([Kubernetes.start(apiServer, etcd), Kubernetes.start(apiServer, etcd)])
      return () => Promise.all([first.stop(), second.stop()])
    })

    eachCli("under", (cli) => {
      // The first test is the main scenario. OpenTofu runs the others only in `test:all`.
      const detail = test.runIf(everything || cli.endsWith("terraform"))

      /** Two workspaces, a namespace on the first server, and what each server has been sent since it was last asked. */
      const open = async (env: Env = {}) => {
        const inside = await Namespace.make(first.settings.host, second.settings.host)
        const make = (kubernetes: string) => Workspace.make({ cli: inside.wrap(cli), providers: { kubernetes }, env })
        const [wrapped, bare] = [await make(executable), await make(Kubernetes.released(mirror))]
        onTestFinished(async () => {
          for (const one of [wrapped, bare, inside]) await one[Symbol.asyncDispose]()
        })
        const space = crypto.randomUUID()
        await first.create("namespaces", { metadata: { name: space } })
        const write = (text: string, file?: string) => {
          for (const one of [wrapped, bare]) one.write(text, file)
        }
        return { inside, wrapped, bare, space, write, toFirst: watch(first), toSecond: watch(second) }
      }

      test("settings from another resource: one apply creates all, and replacing it keeps the state", async () => {
        const { inside, wrapped, bare, space, write, toFirst, toSecond } = await open()
        const env = { KUBE_CONFIG_PATH: "other.yaml" }
        write(Files.kubeconfig({ second }), "other.yaml")
        write(Files.fromResource(first) + Files.pair(space) + Files.deployment(space, "TCP"))
        write(Files.manifest(space), "manifest.tf")
        const created = await passes(wrapped.apply({ env }))
        expect(said(created)).toContain("The plan of this kubernetes_manifest is incomplete until")
        expect(Files.targets(writes(toFirst()))).toEqual([
          "create configmaps",
          "create deployments",
          "create secrets",
          "patch configmaps/manifest"
        ])

        const args = ["-replace=terraform_data.cluster"]
        const planned = await passes(wrapped.plan({ env, args }))
        expect(planned.changes).toEqual({ "terraform_data.cluster": "replace" })
        expect(said(planned)).toMatch(/host.* not known until apply/)
        expect([toFirst(), toSecond(), inside.contacts()]).toEqual([[], [], []])

        copyFileSync(stateOf(wrapped), stateOf(bare))
        const lost = await bare.plan({ env, args })
        expect(lost.changes).toMatchObject(each("create"))
        expect(errors(lost).map(({ address }) => address)).toContain("kubernetes_manifest.a")
        expect(toSecond()).toContain(`get /api/v1/namespaces/${space}/secrets/a`)
        expect((await bare.plan({ args })).changes).toMatchObject(each("create"))
        expect(inside.contacts()).toContainEqual({
          port: 80,
          line: `GET /api/v1/namespaces/${space}/secrets/a HTTP/1.1`
        })
      })

      detail("an empty block works from files, and so do a kubeconfig and an exec plugin", async () => {
        const { inside, wrapped, bare, space, write, toFirst, toSecond } = await open()
        write(`provider "kubernetes" {}\n${Files.pair(space)}`)
        write(`KUBE_TOKEN=${first.audited.token}\n`, ".env")
        const { host, cluster_ca_certificate } = first.settings
        write(JSON.stringify({ host, cluster_ca_certificate }), ".kubernetesrc.json")
        expect(await clean(wrapped.apply())).toEqual(each("create"))
        expect(Files.targets(writes(toFirst()))).toEqual(["create configmaps", "create secrets"])
        const explain = () =>
          spawnSync(inside.wrap(executable), ["explain"], {
            cwd: wrapped.directory,
            env: { PATH: process.env.PATH },
            encoding: "utf8"
          }).stdout
        const explained = explain()
        expect(explained).toMatch(/^host .*\.kubernetesrc\.json/m)
        expect(explained).toMatch(/^token +\(sensitive\) +\.env:1/m)
        expect(explained).not.toContain(first.audited.token)

        const exec = { api_version: "client.authentication.k8s.io/v1beta1", command: "touch", args: ["ran"] }
        write("", ".env")
        write(JSON.stringify({ host, cluster_ca_certificate, exec }), ".kubernetesrc.json")
        expect(said(await wrapped.plan())).toContain("no file in the checkout may choose one")
        expect(existsSync(join(wrapped.directory, "ran"))).toBe(false)

        // The same objects, now through every other way. A kubeconfig's server is the same target as that host.
        write("{}", ".kubernetesrc.json")
        write(Files.kubeconfig({ second, first }), "kube/config")
        write(Files.plugin, "kube/plugin.cjs")
        const ways = Object.entries(Files.ways(first))
        write(
          `provider "kubernetes" {\n config_path = "kube/config"\n config_context = "first"\n}\n${Files.pair(space)}` +
            ways
              .map(
                ([way, block]) => `provider "kubernetes" {\n alias = "${way}"\n ${block}\n}\n${Files.pair(space, way)}`
              )
              .join("")
        )
        expect(Object.keys(await clean(wrapped.apply()))).toHaveLength(2 * ways.length)
        expect(writes(toFirst())).toHaveLength(2 * ways.length)

        // With no settings at all, and with one that the ported type lacks.
        write(Files.pair(space))
        expect(said(await wrapped.plan({ args: ["-state=none.tfstate"] }))).toContain("error: Missing host")
        const lacking = await wrapped.apply({
          args: ["-state=none.tfstate", `-target=${both[0]}`],
          env: { ...Files.variables(first), KUBE_TLS_SERVER_NAME: "kubernetes" }
        })
        expect(said(lacking)).toContain("error: kubernetes_config_map_v1 does not support tls_server_name")
        expect([toFirst(), toSecond(), inside.contacts()]).toEqual([[], [], []])

        write(`KUBE_TOKEN=${first.audited.token}\n`, ".env")
        write(JSON.stringify({ host, cluster_ca_certificate }), ".kubernetesrc.json")
        expect((await bare.apply()).code).toBe(1)
        expect(inside.contacts()).toContainEqual({
          port: 80,
          line: `POST /api/v1/namespaces/${space}/secrets HTTP/1.1`
        })
      })

      detail(
        "a second cluster is refused and sent nothing, even for a tainted object that is not refreshed",
        async () => {
          const { inside, wrapped, bare, space, write, toFirst, toSecond } = await open()
          write(Files.pair(space))
          write(Files.kubeconfig({ first, second }), "config")
          await clean(wrapped.apply({ env: { KUBE_CONFIG_PATH: "config" } }))
          toFirst()
          const refused = async (run: Promise<Result>) => {
            const result = await run
            expect(
              errors(result)
                .map(({ address, summary }) => `${address}: ${summary}`)
                .sort(),
              said(result)
            ).toEqual(both.map((address) => `${address}: host changed`))
            expect(said(result)).toContain(`host was "${first.settings.host}" and is now "${second.settings.host}"`)
          }
          const env = Files.variables(second)
          await refused(wrapped.plan({ env }))
          // Only the kubeconfig's current context has changed.
          write(Files.kubeconfig({ second, first }), "config")
          await refused(wrapped.destroy({ env: { KUBE_CONFIG_PATH: "config" }, args: ["-refresh=false"] }))
          expect([toFirst(), toSecond()]).toEqual([[], []])

          copyFileSync(stateOf(wrapped), stateOf(bare))
          expect((await bare.plan({ env })).changes).toEqual(each("create"))
          expect(Files.targets(toSecond())).toEqual(["get configmaps/a", "get secrets/a"])

          const state = JSON.parse(readFileSync(stateOf(wrapped), "utf8"))
          for (const { instances } of state.resources) instances[0].status = "tainted"
          wrapped.write(JSON.stringify(state), "terraform.tfstate")
          await refused(wrapped.plan({ env }))
          expect(toSecond()).toEqual([])
          await second.create("namespaces", { metadata: { name: space } })
          await second.create(`namespaces/${space}/secrets`, { metadata: { name: "a" } })
          // The CLI withholds a tainted object's private state from its plan and from its delete.
          const unplaced = async (run: Promise<Result>) => {
            const result = await run
            expect(errors(result), said(result)).toMatchObject(
              both.map(() => ({ summary: expect.stringContaining("Cannot tell where") }))
            )
            expect(toSecond()).toEqual([])
          }
          await unplaced(wrapped.apply({ env, args: ["-refresh=false"] }))
          await refused(wrapped.plan({ env }))
          write(Files.fromResource(second) + Files.pair(space))
          await unplaced(wrapped.apply())
          expect([toFirst(), inside.contacts()]).toEqual([[], []])
        }
      )

      detail(
        "SCTP is refused with a waiver to paste, which hides no other error and lets the server decide",
        async () => {
          const { inside, wrapped, bare, space, write } = await open(Files.variables(first))
          const waiver = "kubernetes_deployment_v1.spec.template.spec.container.port.protocol"
          const env = { KUBE_IGNORE_VALIDATION: waiver }
          write(Files.deployment(space, "SCTP"))
          expect(said(await bare.validate({ env }))).toMatch(/^error: .*got SCTP/)
          const refused = await wrapped.plan()
          expect(errors(refused)).toHaveLength(1)
          expect(said(refused)).toContain(`KUBE_IGNORE_VALIDATION=${waiver}\n`)
          const applied = await passes(wrapped.apply({ env }))
          expect(said(applied)).toMatch(/^warning: The check of .*protocol is waived.*may rely on that check/s)
          expect(await first.send(`/apis/apps/v1/namespaces/${space}/deployments/a`)).toMatchObject({
            spec: { template: { spec: { containers: [{ ports: [{ protocol: "SCTP" }] }] } } }
          })

          write(Files.deployment(space, "SCTP", "host_port = 70000"))
          const other = errors(await wrapped.validate({ env }))
          expect(other.length).toBeGreaterThan(0)
          for (const error of other) {
            expect(said({ diagnostics: [error] })).toContain(`=${waiver},${waiver.replace("protocol", "host_port")}\n`)
            expect(error.summary).not.toContain("SCTP")
          }
          expect(inside.contacts()).toEqual([])
        }
      )

      detail("state goes from bare to wrapped and back, with an update in between", async () => {
        const { inside, wrapped, bare, space, write, toFirst } = await open(Files.variables(first))
        write('provider "kubernetes" { ignore_labels = ["^mesh/"] }', "provider.tf")
        const main = (colour: string) => Files.pair(space, undefined, colour) + Files.deployment(space, "TCP")
        const takesOver = async (from: Workspace, to: Workspace) => {
          copyFileSync(stateOf(from), stateOf(to))
          const { resources } = printed(await passes(to.run(["show", "-json"]))).values.root_module
          expect(resources).toHaveLength(3)
          expect(await clean(to.plan({ args: ["-detailed-exitcode"] }))).toEqual({})
        }
        write(main("green"))
        await clean(bare.apply())
        await first.configMap(`${space}/a`, "PATCH", { metadata: { labels: { "mesh/theirs": "1" } } })
        await takesOver(bare, wrapped)
        toFirst()
        write(main("blue"))
        expect(await clean(wrapped.apply())).toEqual(each("update"))
        expect(Files.targets(writes(toFirst()))).toEqual(["patch configmaps/a", "patch secrets/a"])
        expect(await first.configMap(`${space}/a`)).toMatchObject({
          data: { colour: "blue" },
          metadata: { labels: { "mesh/theirs": "1", "mesh/ours": "blue" } }
        })
        await takesOver(wrapped, bare)
        expect(inside.contacts()).toEqual([])
      })

      detail(
        "the schema is the child's but for the ported type, and its other kinds of thing pass through",
        async () => {
          const { inside, wrapped, bare, space, write, toFirst } = await open(Files.variables(first))
          const schema = async (one: Workspace) =>
            printed(await one.run(["providers", "schema", "-json"])).provider_schemas["plansafe.test/local/kubernetes"]
          const [ours, theirs] = await Promise.all([schema(wrapped), schema(bare)])
          const type = "kubernetes_config_map_v1"
          const found = differences(ours, theirs)
          expect(found).toContain(`resource_schemas.${type}.block.description`)
          const worded = new RegExp(`^resource_(identity_)?schemas\\.${type}\\..*description(_kind)?$`)
          expect(found.filter((path) => !worded.test(path))).toEqual([
            // A config file may supply these, so the CLI must not demand them in the block.
            ...["api_version.optional", "api_version.required", "command.optional", "command.required"].map(
              (flag) => `provider.block.block_types.exec.block.attributes.${flag}`
            ),
            // Only SDKv2 may plan a default for an attribute that is not computed.
            `resource_schemas.${type}.block.block_types.metadata.block.attributes.namespace.computed`
          ])

          for (const kind of ["secrets", "configmaps", "serviceaccounts"])
            await first.create(`namespaces/${space}/${kind}`, { metadata: { name: "a" } })
          // OpenTofu 1.11 has no import by identity.
          write(Files.pair(space) + Files.passing(space, first, cli.endsWith("terraform")))
          const { outputs } = await passes(wrapped.apply())
          expect(outputs).toEqual({ kind: "Pod", name: "a" })
          const sent = Files.targets(writes(toFirst()))
          expect([...new Set(sent)]).toEqual([
            "create serviceaccounts/a/token",
            "patch configmaps/a",
            "patch secrets/a"
          ])
          expect(first.byServiceAccounts().map(({ user }) => user.username)).toContain(
            `system:serviceaccount:${space}:a`
          )
          for (const address of both) expect(wrapped.state()[address]?.private).toContain("plansafe_wrapper")
          expect(inside.contacts()).toEqual([])
        }
      )
    })
  })
)
