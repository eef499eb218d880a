import { symlinkSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import * as AzureAd from "../../support/AzureAd.ts"
import { scratch } from "../../support/Build.ts"
import { clientId, clientSecret, tenantId } from "../../support/graph/Emulator.ts"
import * as StandIns from "../../support/graph/StandIns.ts"
import { oneCli } from "../../support/Programs.ts"

const main = 'resource "azuread_group" "team" {\n  display_name = "Team"\n  security_enabled = true\n}\n'
const apply = ["apply", "-auto-approve", "-no-color"]

/** The start of each of the emulator's access tokens. */
const header = Buffer.from(JSON.stringify({ alg: "none", typ: "JWT" })).toString("base64url")

oneCli("the built azuread provider", (cli) => {
  test("takes its credentials from .env and .azureadrc.yaml in the root module", async () => {
    await using azuread = await AzureAd.start(cli, { env: AzureAd.signedOut })
    const { workspace, graph } = azuread
    workspace.write(`ARM_CLIENT_SECRET="${clientSecret}"\r\n`, ".env")
    workspace.write(`tenant_id: ${tenantId}\nclient_id: ${clientId}\nclient_secret: overridden\n`, ".azureadrc.yaml")
    workspace.write(main)
    const { code, output } = await workspace.apply()
    expect(code, output).toBe(0)
    expect(azuread.sent().filter(({ version }) => version === "login")).toMatchObject([
      { tenant: tenantId, body: { client_id: clientId, client_secret: clientSecret } }
    ])
    expect(graph.objects("groups")).toMatchObject([{ displayName: "Team" }])
  })

  test("signs in as a GitHub Actions job, and logs none of the three tokens", async () => {
    await using job = await StandIns.job()
    await using azuread = await AzureAd.start(cli, {
      env: { ...job.env, ARM_CLIENT_SECRET: undefined },
      emulator: { assertions: StandIns.oidcTokens }
    })
    const { workspace, graph } = azuread
    workspace.write(main)
    const { code, output } = await workspace.run(apply, { env: { TF_LOG: "TRACE" } })
    expect(code, output.slice(-3000)).toBe(0)
    expect([job.asked.length, graph.objects("groups").length]).toEqual([1, 1])
    expect(output).toContain("/idtoken")
    expect([StandIns.requestToken, "oidc.token", header].filter((secret) => output.includes(secret))).toEqual([])
  })

  test("signs in through the Azure CLI, not an az in the root module, and logs no token", async () => {
    const folder = scratch()
    symlinkSync(process.execPath, join(folder, "node"))
    await using azuread = await AzureAd.start(cli, {
      env: { ARM_USE_CLI: "true", ARM_CLIENT_ID: undefined, ARM_CLIENT_SECRET: undefined, PATH: `.:${folder}` }
    })
    const { workspace, graph } = azuread
    const stdout = StandIns.printed(await StandIns.accessToken(graph))
    const [planted, installed] = [StandIns.az(workspace.directory, { stdout }), StandIns.az(folder, { stdout })]
    workspace.write(main)
    const { code, output } = await workspace.run(apply, { env: { TF_LOG: "TRACE" } })
    expect(code, output.slice(-3000)).toBe(0)
    expect([planted(), installed()[1], graph.objects("groups").length]).toEqual([[], "get-access-token", 1])
    expect(output).toContain("/v1.0/groups")
    expect(output.split("\n").filter((line) => line.includes(header))).toEqual([])
  })
})
