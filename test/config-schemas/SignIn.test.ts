/** The ready declarations choose a way to sign in as the providers that they describe do. Nothing here sends a request. */
import * as Effect from "effect/Effect"
import { ProviderConfig, unknown } from "plansafe"
import * as AzureAd from "plansafe/config-schemas/azuread"
import * as Kubernetes from "plansafe/config-schemas/kubernetes"
import * as MySql from "plansafe/config-schemas/mysql"
import { describe, expect, test } from "vitest"
import { config as example } from "../../examples/azuread/config.ts"
import { on, refusal, summaries } from "../config/Fixture.ts"

const chosen = (_tag: string, settings: object = {}) => ({ _tag: "Known", value: { _tag, ...settings } })
const waitsFor = (...names: ReadonlyArray<string>) => ({ _tag: "Unknown", waitsFor: names })

describe("azuread", () => {
  const config = ProviderConfig.make(AzureAd.fields, AzureAd.options)
  const ids = { tenant_id: "tenant", client_id: "client" }
  const github = { ACTIONS_ID_TOKEN_REQUEST_URL: "https://ci.test", ACTIONS_ID_TOKEN_REQUEST_TOKEN: "request" }
  const devops = { SYSTEM_OIDCREQUESTURI: "https://ci.test", SYSTEM_ACCESSTOKEN: "request" }
  const connection = { ARM_OIDC_AZURE_SERVICE_CONNECTION_ID: "c" }
  const oidc = { ARM_USE_OIDC: "true" }

  test.each([
    [{}, { ...oidc, ...github }, chosen("github_actions", { oidc_request_url: "https://ci.test" })],
    [{ use_oidc: true }, github, chosen("github_actions")],
    [{ use_oidc: true }, { ...github, ARM_OIDC_TOKEN: "t" }, chosen("oidc")],
    [{}, { ...oidc, ...github, ARM_OIDC_TOKEN: "t" }, chosen("oidc")],
    [{}, { ...github, ARM_CLIENT_SECRET: "s" }, chosen("secret")],
    [{}, github, { _tag: "Absent" }],
    [{ use_oidc: false }, { ...oidc, ...github }, { _tag: "Absent" }],
    [{}, { ...oidc, ...devops, ...connection }, chosen("azure_devops", { ado_pipeline_service_connection_id: "c" })],
    [{ use_oidc: true }, { ...devops, ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID: "c" }, chosen("azure_devops")],
    [{}, { ...devops, ...connection, ARM_CLIENT_SECRET: "s" }, chosen("secret")],
    [{}, { ARM_USE_CLI: "true", ARM_CLIENT_SECRET: "s" }, chosen("secret")],
    [{}, { ARM_USE_CLI: "true", ...oidc, ...github }, chosen("github_actions")],
    [{}, { ARM_USE_CLI: "true", ARM_USE_MSI: "true" }, chosen("managed_identity")],
    [{}, { ARM_USE_CLI: "true" }, chosen("azure_cli")],
    [{ use_cli: true }, { ARM_CLIENT_SECRET: "s" }, chosen("azure_cli")],
    [{ use_cli: unknown, client_secret: "s" }, {}, chosen("secret")],
    [{ use_cli: true, client_secret: unknown }, {}, waitsFor("client_secret")],
    [{ oidc_token: unknown }, { ...oidc, ...github }, waitsFor("oidc_token")],
    [
      { ado_pipeline_service_connection_id: unknown },
      { ...oidc, ...github },
      waitsFor("ado_pipeline_service_connection_id")
    ]
  ])("%j with %j", async (block, env, expected) => {
    expect((await on({ env })(config.configure({ ...ids, ...block }))).settings.auth).toMatchObject(expected)
  })

  test("ARM_USE_CLI beside a secret is no conflict in the default export either", async () => {
    const env = { ARM_USE_CLI: "true", ARM_CLIENT_SECRET: "s" }
    expect((await on({ env })(AzureAd.default.configure(ids))).settings.auth).toMatchObject(chosen("secret"))
  })

  test.each([
    [oidc, ["Missing oidc_token"], "Or set oidc_request_url and oidc_request_token instead."],
    [{ ...oidc, ...connection, SYSTEM_OIDCREQUESTURI: "u" }, ["Missing oidc_request_token"], "SYSTEM_ACCESSTOKEN"]
  ])("%j asks for the rest", async (env, expected, text) => {
    const diagnostics = await refusal(
      Effect.flatMap(config.configure(ids), ({ values }) => values("auth")),
      { env }
    )
    expect(summaries(diagnostics)).toEqual(expected)
    expect(diagnostics[0]?.detail).toContain(text)
  })

  test("a token file that cannot be read is an error, not a way to GitHub Actions", async () => {
    const env = { ...github, ARM_OIDC_TOKEN_FILE_PATH: "gone" }
    expect(summaries(await refusal(config.configure({ use_oidc: true }), { env }))).toEqual(["Invalid oidc_token"])
  })

  test.each([
    [{ ARM_CLIENT_CERTIFICATE: "c" }, "client_certificate is not supported"],
    [{ ARM_USE_MSI: "true" }, "use_msi is not supported"],
    [{ ARM_CLIENT_SECRET: "s", ARM_OIDC_TOKEN: "t" }, "Conflicting settings: client_secret and oidc_token"]
  ])("the example refuses %j in the words of settings", async (env, summary) => {
    const diagnostics = await refusal(example.configure(ids), { env })
    expect(summaries(diagnostics)).toEqual([summary])
    expect(diagnostics[0]?.detail).not.toMatch(/\b(auth|secret|oidc|github_actions|azure_cli|managed_identity)\b/)
  })

  test("canary is the public cloud with another Graph", async () => {
    const { settings } = await on({ env: { ARM_ENVIRONMENT: "canary" } })(config.configure(ids))
    expect(settings).toMatchObject({
      graph_endpoint: { value: "https://canary.graph.microsoft.com" },
      login_endpoint: { value: "https://login.microsoftonline.com" }
    })
  })
})

describe("kubernetes", () => {
  const config = ProviderConfig.make(Kubernetes.fields, Kubernetes.options)
  const pair = { client_certificate: "c", client_key: "k" }

  test.each([
    [{ ...pair, username: "u", password: "p" }, {}, chosen("basic", { username: "u", client_certificate: "c" })],
    [pair, {}, chosen("certificate", { client_certificate: "c" })],
    [{ client_certificate: "c", token: unknown }, { KUBE_CLIENT_KEY_DATA: "k" }, waitsFor("token")]
  ])("%j with %j", async (block, env, expected) => {
    const { settings, values } = await on({ env })(config.configure(block))
    expect(settings.auth).toMatchObject(expected)
    expect(await on()(values("host"))).toEqual({ host: null })
  })

  test("half of a client certificate is an error beside a token too", async () => {
    const { values } = await on()(config.configure({ token: "t", client_certificate: "c" }))
    expect((await refusal(values("auth")))[0]?.detail).toContain("client_certificate needs client_key")
  })

  test.each([
    ["cluster.test:6443", false, "https://cluster.test:6443"],
    ["10.0.0.1", true, "https://10.0.0.1"],
    ["[::1]:6443", true, "https://[::1]:6443"],
    ["localhost:8001", false, "http://localhost:8001"],
    ["https://localhost/k8s", false, "https://localhost/k8s"]
  ])("the host %s, with a certificate: %s, is %s", async (host, hasCertificate, url) => {
    expect((await on()(config.configure({ host }))).settings.host).toMatchObject({ value: host })
    expect(Kubernetes.serverUrl(host, hasCertificate)).toBe(url)
  })

  test.each(["", "a b", "ann:pw@cluster.test", "http://cluster.test", "ftp://cluster.test"])(
    "%j is no host",
    async (host) => {
      expect(summaries(await refusal(config.configure({ host })))).toEqual(["Invalid host"])
    }
  )

  test.each([
    ["HTTPS://Cluster.Test:443/K8s//", "https://cluster.test/K8s"],
    ["http://127.0.0.1:8001/", "http://127.0.0.1:8001"],
    ["Cluster.Test:6443", "https://cluster.test:6443"]
  ])("the target %s is recorded as %s", (host, recorded) => {
    expect(Kubernetes.host.options.target(host)).toBe(recorded)
  })
})

describe("mysql", () => {
  const config = ProviderConfig.make(MySql.fields, MySql.options)
  const env = { MYSQL_ENDPOINT: "db.test", MYSQL_USERNAME: "u" }
  const dataApi = { use_rds_data_api: true, cluster_arn: "c", secret_arn: "s" }

  test.each([
    [{ aws_config: { region: "r" }, azure_config: {}, password: "p" }, {}, chosen("password")],
    [{ aws_config: { aws_rds_iam_auth: false } }, {}, chosen("no_password")],
    [{ password: "p" }, { MYSQL_ENDPOINT: "aws://db.test" }, chosen("aws_iam", { aws_config: null })],
    [
      { password: "p", aws_config: { aws_rds_iam_auth: true, role_arn: "r" } },
      {},
      chosen("aws_iam", { aws_config: { role_arn: "r" } })
    ],
    [{ endpoint: "aws://db.test", aws_config: dataApi }, {}, chosen("rds_data_api", { aws_config: dataApi })],
    [{ endpoint: "azure://db.test" }, { MYSQL_PASSWORD: "p" }, chosen("entra")],
    [{ endpoint: "cloudsql://p:r:i", private_ip: true }, {}, chosen("cloud_sql", { private_ip: true })],
    [{ endpoint: unknown, password: "p" }, {}, waitsFor("endpoint")],
    [{ aws_config: unknown, password: "p" }, {}, waitsFor("aws_config")],
    [{ aws_config: { region: unknown }, password: "p" }, {}, chosen("password")]
  ])("%j with %j", async (block, more, expected) => {
    expect((await on({ env: { ...env, ...more } })(config.configure(block))).settings.auth).toMatchObject(expected)
  })

  test("the Data API needs its cluster and secret", async () => {
    const { values } = await on({ env })(config.configure({ aws_config: { use_rds_data_api: true, secret_arn: "s" } }))
    expect(await refusal(values("auth"))).toMatchObject([
      { detail: expect.stringContaining("cluster_arn is required if use_rds_data_api is true") }
    ])
  })

  test.each(["ALL_PROXY", "all_proxy", "HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy"])(
    "%s gives proxy",
    async (name) => {
      const { settings } = await on({ env: { [name]: "socks5://proxy.test:1", no_proxy: "a,b" } })(config.configure())
      expect(settings).toMatchObject({ proxy: { origin: { label: name } }, no_proxy: { value: "a,b" } })
    }
  )

  test("variables fill custom_tls", async () => {
    const tls = {
      MYSQL_TLS_CONFIG_KEY: "n",
      MYSQL_TLS_CA_CERT: "a",
      MYSQL_TLS_CLIENT_CERT: "c",
      MYSQL_TLS_CLIENT_KEY: "k"
    }
    expect((await on({ env: tls })(config.configure())).settings.custom_tls).toMatchObject({
      value: { config_key: "n", ca_cert: "a", client_cert: "c", client_key: expect.anything() }
    })
  })

  test("`when` must name a flag, or a string with a prefix", () => {
    const alternatives = { auth: { aws: { when: [{ setting: "aws_config.regoin", startsWith: "x" }] } } } as const
    expect(() => ProviderConfig.make(MySql.fields, { alternatives })).toThrow("aws_config.regoin")
  })
})
