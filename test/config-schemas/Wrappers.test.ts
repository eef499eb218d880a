/** What the ready wrappers take for their target, and that an operator's usual variables raise no error in them. */
import { readdirSync } from "node:fs"
import { join } from "node:path"
import aws from "plansafe/config-schemas/aws"
import helm from "plansafe/config-schemas/helm"
import postgresql from "plansafe/config-schemas/postgresql"
import vault from "plansafe/config-schemas/vault"
import { expect, test } from "vitest"
import * as Ready from "../../src/cli/run/Ready.ts"
import { project } from "../cli/Project.ts"
import { on } from "../config/Fixture.ts"
import { root } from "../support/Build.ts"

test("plansafe run knows every ready wrapper, and only from its own publisher", () => {
  expect(readdirSync(join(root, "config-schemas/wrappers")).sort()).toEqual(
    Ready.names.map((name) => `${name}.ts`).sort()
  )
  expect(["a/hashicorp/vault", "a/other/vault", "a/hashicorp/constructor"].map(Ready.covers)).toEqual([
    true,
    false,
    false
  ])
})

const set = (prefix: string, names: string) =>
  Object.fromEntries(names.split(/\s+/).map((name) => [prefix + name, "1"]))

const shell = {
  ...set("PG", "HOSTADDR PASSFILE SERVICE SSLCERT SSLKEY SSLROOTCERT APPNAME DATA OPTIONS TZ _HOME _VERSION _MAJOR"),
  ...set(
    "VAULT_",
    `CLIENT_CERT CLIENT_KEY CLIENT_TIMEOUT CACERT_BYTES TOKEN_FILE TOKEN_PATH FORMAT API_ADDR CLUSTER_ADDR
    PROXY_ADDR ROLE ROLE_ID SECRET_ID PATH AUTH_PATH VERSION`
  ),
  ...set(
    "AWS_",
    `CONFIG_FILE SHARED_CREDENTIALS_FILE ROLE_ARN SECURITY_TOKEN SESSION_EXPIRATION PAGER VAULT ACCOUNT_ID
    DEFAULT_OUTPUT ENDPOINT_URL WEB_IDENTITY_TOKEN_FILE SSO_REGION SSO_PROFILE EXECUTION_ENV`
  ),
  ...set("HELM_", "PLUGINS REGISTRY_CONFIG REPOSITORY_CONFIG NAMESPACE KUBETOKEN KUBECONTEXT CACHE_HOME DEBUG VERSION"),
  ...set("KUBE", "CONFIG _CONFIG _CONTEXT _EDITOR _NAMESPACE _URL _CA_PEM RNETES_PORT")
}

test.each(Object.entries({ aws, helm, postgresql, vault }))(
  "%s takes no other program's variable for a slip",
  async (_, config) => {
    const { warnings } = await on({ env: shell })((config as typeof aws).configure({}))
    expect(warnings).toEqual([])
  }
)

test("helm's target is the host, or else the server in the kubeconfigs as helm merges them", async () => {
  const kubeconfig = (name: string) =>
    JSON.stringify({
      "current-context": name,
      contexts: [{ name, context: { cluster: name } }],
      clusters: [{ name, cluster: { server: `https://${name}.test` } }]
    })
  const folder = project({ a: kubeconfig("a"), b: kubeconfig("b") })
  const [a, b] = [join(folder, "a"), join(folder, "b")]
  const server = async (kubernetes: object | null, env = {}) =>
    (await on({ env })(helm.configure({ kubernetes }))).settings.kubernetes_server
  expect(await server({ host: "c.test", config_path: a })).toMatchObject({ value: "c.test" })
  expect(await server({ config_path: a, config_paths: [b] })).toMatchObject({ value: "https://a.test" })
  expect(await server({ config_path: a, config_paths: [b], config_context: "b" })).toMatchObject({
    value: "https://b.test"
  })
  expect(await server(null, { KUBE_CONFIG_PATH: b })).toMatchObject({ value: "https://b.test" })
  expect(await server(null)).toMatchObject({ _tag: "Absent" })
})
