import { readFileSync } from "node:fs"
import { join } from "node:path"
import { unzipSync } from "fflate"
import { beforeAll, expect, test } from "vitest"
import * as Kubernetes from "../../support/Kubernetes.ts"
import { eachCli, needs } from "../../support/Programs.ts"
import { clean, watch, workspace } from "./Cluster.ts"

const main = (name: string, more = "") => `
ephemeral "kubernetes_token_request_v1" "deployer" {
  metadata {
    name      = "${name}"
    namespace = "default"
  }
  ${more}
}

provider "kubernetes" {
  alias = "deployer"
  token = ephemeral.kubernetes_token_request_v1.deployer.token
}

resource "kubernetes_config_map_v1" "app" {
  provider = kubernetes.deployer
  metadata { name = "${name}" }
}`

/** The start of any token that the server signs: `{"alg":"RS256"` in base64. */
const signed = "eyJhbGciOiJSUzI1Ni"

needs(["kubernetes", "etcd"], "kubernetes_token_request_v1 on a real API server", (apiServer, etcd) => {
  let server: Kubernetes.Kubernetes
  beforeAll(async () => {
    server = await Kubernetes.start(apiServer, etcd)
    return server.stop
  })
  const account = async () => {
    const name = crypto.randomUUID()
    await server.create("namespaces/default/serviceaccounts", { metadata: { name } })
    const username = `system:serviceaccount:default:${name}`
    return {
      name,
      request: `create /api/v1/namespaces/default/serviceaccounts/${name}/token`,
      verbs: () => server.byServiceAccounts().flatMap(({ user, verb }) => (user.username === username ? [verb] : []))
    }
  }

  eachCli("a token", (cli) => {
    test("configures a second provider block, and is in no plan, state or log", async () => {
      await using ours = await workspace(cli, server)
      const { name, request, verbs } = await account()
      expect(await server.send(request.replace("create ", ""), "POST", {})).toMatchObject({
        status: { token: expect.stringMatching(`^${signed}`) }
      })
      await server.create("namespaces/default/secrets", { metadata: { name } })
      const spec = `spec {
        expiration_seconds = 600
        bound_object_ref {
          api_version = "v1"
          kind        = "Secret"
          name        = "${name}"
        }
      }
      lifecycle {
        postcondition {
          condition     = timecmp(self.expiration_timestamp, timeadd(plantimestamp(), "30m")) < 0 && length(self.spec.audiences) == 1
          error_message = "The spec was not used."
        }
      }`
      ours.write(main(name, spec))
      const sent = watch(server)
      const env = { TF_LOG: "trace" }
      const runs = [await ours.plan({ env, args: ["-out=plan"] }), await ours.apply({ env, args: ["plan"] })]
      expect(runs).toMatchObject(Array(2).fill({ code: 0, diagnostics: [] }))
      expect([sent(), verbs()]).toEqual([
        [request, request],
        ["get", "get", "create", "get"]
      ])
      expect(await server.configMap(`default/${name}`)).toMatchObject({ kind: "ConfigMap" })

      const read = (file: string) => readFileSync(join(ours.directory, file))
      const plan = Object.values(unzipSync(read("plan"))).map((bytes) => Buffer.from(bytes))
      for (const text of [runs.map(({ output }) => output), read("terraform.tfstate"), plan].map(String))
        expect([text.includes(name), text.includes(signed)]).toEqual([true, false])
    })

    test("is not requested while the host is unknown, and the plan says what it waits for", async () => {
      await using ours = await workspace(cli, server)
      const { name, request, verbs } = await account()
      const cluster = `
        resource "terraform_data" "cluster" { input = "${server.settings.host}" }
        provider "kubernetes" { host = terraform_data.cluster.output }`
      ours.write(cluster + main(name))
      // KUBE_HOST names the server too, so its log would show a request that fell back to the variable.
      const sent = watch(server)
      const planned = await ours.plan({ args: ["-out=plan"] })
      expect(planned.diagnostics).toContainEqual(
        expect.objectContaining({ summary: "kubernetes_token_request_v1 is not opened until host is known" })
      )
      expect(sent()).toEqual([])
      // OpenTofu refuses an unknown result, and the warning gives this way out.
      if (cli.endsWith("tofu")) {
        expect(planned.code).toBe(1)
        ours.write(cluster + main(name, "depends_on = [terraform_data.cluster]"))
        expect(await ours.plan({ args: ["-out=plan"] })).toMatchObject({ code: 0 })
        expect(sent()).toEqual([])
      }
      await clean(ours.apply({ args: ["plan"] }))
      expect([sent(), verbs()]).toEqual([[request], ["get", "create", "get"]])
    })
  })
})
