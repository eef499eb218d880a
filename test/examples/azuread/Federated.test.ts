/** Signing in with a token from elsewhere: a GitHub Actions job, or the Azure CLI. */
import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { Harness } from "plansafe/testing"
import { describe, expect, onTestFinished, test } from "vitest"
import provider from "../../../examples/azuread/provider.ts"
import { scratch } from "../../support/Build.ts"
import * as Emulator from "../../support/graph/Emulator.ts"
import * as StandIns from "../../support/graph/StandIns.ts"

const resources = { "azuread_group.team": { display_name: "Team", security_enabled: true } }

const start = async (env: Harness.Options["env"], options?: Emulator.Options) => {
  const graph = await Emulator.start(options)
  const harness = await Harness.open(provider, { env: { ...graph.env, ARM_CLIENT_SECRET: undefined, ...env } })
  onTestFinished(() => harness.close().then(graph.close))
  /** The text of the apply's diagnostics. */
  const apply = async () =>
    (await harness.apply({ resources })).diagnostics.map(({ summary, detail }) => `${summary}\n${detail}`).join("\n")
  return { graph, directory: harness.directory, apply }
}

describe("GitHub Actions", () => {
  const trusting = { assertions: StandIns.oidcTokens }

  test("is asked for a token for Entra ID, and for a fresh one at each renewal", async () => {
    await using job = await StandIns.job()
    const { graph, apply } = await start(job.env, trusting)
    graph.fault = ({ version }) => (version !== "login" && job.asked.length === 1 ? 401 : undefined)
    expect(await apply()).toBe("")
    const url = "/idtoken?api-version=2.0&audience=api%3A%2F%2FAzureADTokenExchange"
    expect(job.asked).toEqual(Array(2).fill({ url, authorization: `Bearer ${StandIns.requestToken}` }))
    const logins = graph.take().filter(({ version }) => version === "login")
    expect(logins.map(({ body }) => body?.client_assertion)).toEqual(StandIns.oidcTokens.slice(0, 2))
    expect(graph.objects("groups")).toHaveLength(1)
  })

  test("is not asked without use_oidc", async () => {
    await using job = await StandIns.job()
    const { apply } = await start({ ...job.env, ARM_USE_OIDC: undefined, ARM_CLIENT_SECRET: Emulator.clientSecret })
    expect([await apply(), job.asked]).toEqual(["", []])
  })

  test("its refusal is quoted without the request token, and names the permission", async () => {
    await using job = await StandIns.job()
    const { graph, apply } = await start({ ...job.env, ACTIONS_ID_TOKEN_REQUEST_TOKEN: "stale-S3CRET" }, trusting)
    const said = await apply()
    expect(said).toMatch(/GitHub Actions gave no OIDC token.*403.*is not allowed.*id-token: write/s)
    expect(said).not.toContain("S3CRET")
    expect(graph.requests).toEqual([])
  })

  test("a token that Entra ID refuses points to the federated credential, and is not shown", async () => {
    await using job = await StandIns.job()
    const { graph, apply } = await start(job.env)
    graph.fault = ({ body }) => ({ status: 401, code: `refused:${body?.client_assertion}` })
    const said = await apply()
    expect(said).toMatch(/refused:.*Check tenant_id, client_id and the application's federated credential/s)
    expect(said).not.toContain("oidc.token")
  })
})

describe("the Azure CLI", () => {
  const withPath = async (path = (folder: string) => folder) => {
    const folder = scratch()
    return { folder, ...(await start({ ARM_USE_CLI: "true", ARM_CLIENT_ID: undefined, PATH: path(folder) })) }
  }

  test("is run once, for this tenant and this Graph, and needs no client id", async () => {
    const { folder, graph, apply } = await withPath()
    const args = StandIns.az(folder, { stdout: StandIns.printed(await StandIns.accessToken(graph)) })
    expect(await apply()).toBe("")
    expect(args()).toEqual([
      "account",
      "get-access-token",
      "--tenant",
      Emulator.tenantId,
      "--scope",
      `${graph.url}/.default`,
      "--output",
      "json"
    ])
    expect(graph.take()).toMatchObject([{ method: "POST", path: "/groups", status: 201 }, { method: "GET" }])
  })

  test.each([
    [Emulator.tenantId, /^$/, 1],
    ["99999999-9999-4999-8999-999999999999", /az gave a token for another tenant/, 0]
  ])("in Cloud Shell, which refuses --tenant, its token counts only for our tenant: %s", async (tenant, said, made) => {
    const { folder, graph, apply } = await withPath()
    StandIns.az(folder, { stdout: JSON.stringify({ accessToken: await StandIns.accessToken(graph), tenant }) })
    const refusal = `case "$*" in *--tenant*) echo "Tenant shouldn't be specified for Cloud Shell account" >&2; exit 1; esac`
    writeFileSync(
      join(folder, "az"),
      readFileSync(join(folder, "az"), "utf8").replace("\n", () => `\n${refusal}\n`)
    )
    expect(await apply()).toMatch(said)
    expect(graph.objects("groups")).toHaveLength(made)
  })

  test("its token is not shown where Graph quotes it", async () => {
    const { folder, graph, apply } = await withPath()
    const token = await StandIns.accessToken(graph)
    StandIns.az(folder, { stdout: StandIns.printed(token) })
    graph.fault = () => ({ status: 400, code: `refused:${token}` })
    const said = await apply()
    expect(said).toContain("refused:")
    expect(said).not.toContain(token.slice(-36))
  })

  test("when it is not logged in, says so in its own words", async () => {
    const { folder, graph, apply } = await withPath()
    StandIns.az(folder, { stderr: "ERROR: Please run 'az login' to setup account.", code: 1 })
    expect(await apply()).toMatch(/az failed \(exit code 1\): ERROR: Please run 'az login'.*for this tenant/s)
    expect(graph.requests).toEqual([])
  })

  test("when it is not installed, the error says to install it", async () => {
    const { apply } = await withPath()
    expect(await apply()).toMatch(/az was not found on the PATH.*Install the Azure CLI/s)
  })

  test.each([".", ""])("an az in the working directory is not run with %j on the PATH", async (entry) => {
    const { folder, directory, graph, apply } = await withPath((folder) => `${entry}:${folder}`)
    const output = { stdout: StandIns.printed(await StandIns.accessToken(graph)) }
    const [planted, installed] = [StandIns.az(directory, output), StandIns.az(folder, output)]
    expect([await apply(), planted(), installed()[0]]).toEqual(["", [], "account"])
  })
})
