/** Built-in types from the description that a real Kubernetes API server gives of itself. */
import type { Provider } from "plansafe"
import { Scenario } from "plansafe/testing"
import { beforeAll, expect, test } from "vitest"
import * as DescriptionFiles from "../../src/stages/DescriptionFiles.ts"
import * as Candidates from "../../src/stages/generate/Candidates.ts"
import { project } from "../cli/Project.ts"
import * as Kubernetes from "../support/Kubernetes.ts"
import { needs } from "../support/Programs.ts"
import { judgeOf, settingsOf } from "./Cluster.ts"
import * as Generated from "./Generated.ts"
import { cases, schemas } from "./KubernetesCases.ts"
import { steps } from "./Lifecycle.ts"

needs(["kubernetes", "etcd", "terraform-1.15"], "built-in Kubernetes types", (apiServer, etcd, cli) => {
  let server: Kubernetes.Kubernetes
  let candidates: ReadonlyArray<Candidates.Candidate>
  let [plain, corrected]: Array<Provider.Provider> = []
  beforeAll(async () => {
    server = await Kubernetes.start(apiServer, etcd)
    return server.stop
  })
  beforeAll(async () => {
    const groups = Object.keys((await server.send("/openapi/v3")).paths as object)
    const texts = await Promise.all(
      groups.map(async (one) => [`${one}.json`, JSON.stringify(await server.send(`/openapi/v3/${one}`))])
    )
    const from = project(Object.fromEntries(texts))
    candidates = Candidates.all(await DescriptionFiles.read(from))
    const made = await Generated.init("k8s", { from, type: Object.keys(cases) })
    plain = await made.load()
    await made.generate({ schemas })
    corrected = await made.load()
  }, 300_000)

  const run = (provider: Provider.Provider | undefined, kind: string, name: string, options: object = {}) => {
    const { name: type, home } = Candidates.named(candidates, kind)
    const { made, changed = {}, removed = {} } = cases[kind] ?? {}
    const all = steps(
      `k8s_${type}.a`,
      settingsOf(server),
      { made: { name, ...made }, changed, removed },
      judgeOf(server, home.read.base + home.read.path)
    )
    return Scenario.run(provider as Provider.Provider, all, options)
  }

  test("there are at least 20, with at most 65 corrections", () => {
    expect(Object.keys(cases).length).toBeGreaterThanOrEqual(20)
    expect(Object.values(schemas).flatMap((one) => Object.values(one).flatMap(Object.keys)).length).toBeLessThanOrEqual(
      65
    )
  })

  test.each(Object.keys(cases))("%s goes through its life", (kind) => run(corrected, kind, "corrected", { cli }))

  test("these need no correction", async () => {
    const results = await Promise.allSettled(Object.keys(cases).map((kind) => run(plain, kind, "plain")))
    expect(
      Object.keys(cases)
        .filter((_, at) => results[at]?.status === "fulfilled")
        .map((kind) => kind.split(".")[0])
    ).toEqual([
      "ConfigMap",
      "ServiceAccount",
      "ResourceQuota",
      "Role",
      "ClusterRole",
      "Ingress",
      "PodDisruptionBudget",
      "Lease"
    ])
  })
})
