/** Gateway API, whose two channels share one URL. */
import { setTimeout } from "node:timers/promises"
import type { Provider } from "plansafe"
import { Scenario } from "plansafe/testing"
import { beforeAll, expect, test } from "vitest"
import { parse } from "yaml"
import { plansafe } from "../support/Build.ts"
import * as Kubernetes from "../support/Kubernetes.ts"
import { eachCli, needs } from "../support/Programs.ts"
import { withShared } from "../support/Shared.ts"
import { judgeOf, settingsOf } from "./Cluster.ts"
import * as Generated from "./Generated.ts"
import { steps } from "./Lifecycle.ts"

withShared("Gateway API", (shared) => {
  const channels = (version: string) => ({
    from: shared.path(`apis/gateway-api/${version}/standard`),
    beta: shared.path(`apis/gateway-api/${version}/experimental`)
  })

  test("the gates of 1.2.1 have 14 graduations and 3 withdrawals in 1.6.1", async () => {
    const { folder } = await Generated.init("gateway", channels("1.2.1"))
    const check = async (version: string) => {
      const args = ["stages", ...Object.values(channels(version)), "--check", "provider.ts", "--json"]
      const { code, stdout } = await plansafe(args, folder)
      return { code, findings: JSON.parse(stdout).findings as ReadonlyArray<{ kind: string; subject: string }> }
    }
    expect(await check("1.2.1")).toEqual({ code: 0, findings: [] })
    const { code, findings } = await check("1.6.1")
    const subjects = (kind: string) => findings.filter((one) => one.kind === kind).map(({ subject }) => subject)
    expect(code).toBe(1)
    expect(subjects("graduated")).toHaveLength(14)
    expect(subjects("withdrawn").sort()).toEqual([
      "gateway_backend_lb_policy",
      "gateway_gateway.spec.backend_tls",
      "gateway_gateway.spec.listeners.tls.frontend_validation",
      // These two had no gate of their own. They went from inside a property that is still experimental.
      "gateway_grpc_route.spec.rules.session_persistence.idle_timeout",
      "gateway_http_route.spec.rules.session_persistence.idle_timeout"
    ])
    expect(findings).toHaveLength(19)
  })

  needs(["kubernetes", "etcd"], "HTTPRoute with no correction", (apiServer, etcd) => {
    const routes = "/apis/gateway.networking.k8s.io/v1/namespaces/default/httproutes"
    let server: Kubernetes.Kubernetes
    let provider: Provider.Provider
    beforeAll(async () => {
      server = await Kubernetes.start(apiServer, etcd)
      return server.stop
    })
    beforeAll(async () => {
      const standard = parse(shared.text("apis/gateway-api/1.6.1/standard/gateway.networking.k8s.io_httproutes.yaml"))
      const made = await server.send("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", "POST", standard)
      expect(made).toMatchObject({ kind: "CustomResourceDefinition" })
      provider = await (await Generated.init("gateway", { ...channels("1.6.1"), type: ["HTTPRoute"] })).load()
      while (
        !(await server.send(routes).then(
          ({ items }) => items,
          () => null
        ))
      )
        await setTimeout(100)
    })

    const spec = (port: number, more: object = {}, rule: object = {}) => ({
      spec: { parent_refs: [{ name: "main" }], rules: [{ backend_refs: [{ name: "web", port }], ...rule }], ...more }
    })
    const address = "gateway_http_route.a"

    eachCli("on the standard CRD", (cli) => {
      test("goes through its life, and retry is refused or found dropped", () => {
        const hostnames = ["a.test"]
        const life = {
          made: { name: "a", ...spec(80, { hostnames }) },
          changed: spec(81, { hostnames }),
          removed: spec(81)
        }
        const resources = { [address]: { name: "b", ...spec(80, {}, { retry: { attempts: 2 } }) } }
        const settings = settingsOf(server)
        return Scenario.run(
          provider,
          [
            ...steps(address, settings, life, judgeOf(server, `${routes}/{name}`)),
            { provider: settings, resources, planOnly: true, expect: { errors: [/retry needs beta features/] } },
            { provider: { ...settings, use_beta: true }, resources, expect: { errors: [/did not keep.*retry/s] } }
          ],
          { cli }
        )
      })
    })
  })
})
