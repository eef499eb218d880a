/** The ported type signs in from a kubeconfig as client-go does. */
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { Provider } from "plansafe"
import { config } from "plansafe/config-schemas/wrappers/kubernetes"
import { Harness } from "plansafe/testing"
import { expect, test } from "vitest"
import { configMapV1 } from "../../../examples/kubernetes/configMapV1.ts"
import { api } from "../../../examples/kubernetes-wrapped/client.ts"
import { signIn } from "../../../examples/kubernetes-wrapped/user.ts"
import { project } from "../../cli/Project.ts"
import { scratch } from "../../support/Build.ts"
import * as Loopback from "../../support/graph/Loopback.ts"

/** It prints the tokens `1`, `11` and so on. */
const plugin = (runs: string) => ({
  command: "/bin/sh",
  args: ["-c", `printf 1 >> "$0"; read -r token < "$0"; echo '{"status":{"token":"'$token'"}}'`, runs]
})

const apply = async (users: ReadonlyArray<object>) => {
  const sent: Array<unknown> = []
  await using server = await Loopback.serve(({ headers }, reply) => {
    sent.push(headers.authorization)
    if (headers.authorization === "Bearer 1") return void reply.writeHead(401).end()
    reply.end(
      JSON.stringify({
        apiVersion: "v1",
        metadata: { name: "a", namespace: "default", uid: "u", resourceVersion: "1" }
      })
    )
  })
  const kubeconfig = JSON.stringify({
    "current-context": "a",
    contexts: [{ name: "a", context: { cluster: "a", user: "a" } }],
    clusters: [{ name: "a", cluster: { server: server.url } }],
    users
  })
  await using harness = await Harness.open(Provider.make("kubernetes", { config, resources: [configMapV1(api)] }), {
    env: { KUBE_CONFIG_PATH: join(project({ kubeconfig }), "kubeconfig") }
  })
  const { diagnostics } = await harness.apply({
    resources: { "kubernetes_config_map_v1.a": { metadata: { name: "a" } } }
  })
  return { diagnostics, sent }
}

test("a user that the kubeconfig lacks is an error, and nothing is sent as anonymous", async () => {
  expect(await apply([])).toMatchObject({ diagnostics: [{ detail: expect.stringContaining('no user "a"') }], sent: [] })
})

test("the exec plugin is run again after a 401", async () => {
  const runs = join(scratch(), "runs")
  const { diagnostics, sent } = await apply([{ name: "a", user: { exec: { apiVersion: "v1", ...plugin(runs) } } }])
  expect([diagnostics, sent.slice(0, 2), readFileSync(runs, "utf8")]).toEqual([[], ["Bearer 1", "Bearer 11"], "11"])
})

test.each([{ token: "t" }, { username: "u" }, { certificate: "c", key: "k" }])(
  "it is not run beside %j",
  async (user) => {
    const runs = join(scratch(), "runs")
    const { renew } = await signIn(
      { ...user, exec: { api_version: "v1", env: null, ...plugin(runs) } },
      AbortSignal.any([])
    )
    expect([renew, existsSync(runs)]).toEqual([undefined, false])
  }
)
