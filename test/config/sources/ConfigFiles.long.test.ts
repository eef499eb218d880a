import { cpSync, readdirSync, renameSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import provider from "../../../examples/azuread/provider.ts"
import * as Harness from "../../../src/testing/Harness.ts"
import * as AzureAd from "../../support/AzureAd.ts"
import * as Emulator from "../../support/graph/Emulator.ts"
import { oneCli } from "../../support/Programs.ts"
import { folder } from "./Folder.ts"

const principal = { client_id: "00000000-0000-0000-0000-000000000001", saml_metadata_url: "https://example.com/saml" }
const resource = `resource "azuread_service_principal" "a" {
  client_id         = "${principal.client_id}"
  saml_metadata_url = "${principal.saml_metadata_url}"
}
`

oneCli("the azuread example's files", (cli) => {
  test("under -chdir, a kill switch in the root or the user's file closes the gate, and the error names it", async () => {
    await using azuread = await AzureAd.start(cli)
    const { workspace } = azuread
    const generated = readdirSync(workspace.directory).filter((name) => name.includes(".tf"))
    workspace.write(`provider "azuread" {\n  use_beta_features = true\n}\n${resource}`, "live/main.tf")
    for (const name of generated) renameSync(join(workspace.directory, name), join(workspace.directory, "live", name))
    workspace.write("gitdir: elsewhere", ".git")
    workspace.write("disable_beta_features: false", "live/.azureadrc.yaml")
    const plan = (env = {}) => workspace.start(["-chdir=live", "plan", "-json"], { env }).done
    const details = async (env = {}) => (await plan(env)).diagnostics.map(({ detail }) => detail)
    expect(await details()).toEqual([])

    const HOME = folder({ ".config/azuread/config.json": '{"disable_beta_features": true}' })
    expect(await details({ HOME })).toEqual([expect.stringContaining(join(HOME, ".config/azuread/config.json:1"))])
    workspace.write("disable_beta_features: true", ".azureadrc.yaml")
    expect(await details()).toEqual([expect.stringContaining(join(workspace.directory, ".azureadrc.yaml:1"))])
  })

  test("a kill switch in the machine's file closes the gate, and the error names it", async () => {
    const graph = await Emulator.start()
    try {
      const files = {
        "etc/azuread/config.yaml": "disable_beta_features: true",
        ".azureadrc.yaml": "disable_beta_features: false"
      }
      await using harness = await Harness.open(provider, { cli, env: graph.env, files })
      const { ok, diagnostics } = await harness.plan({
        provider: { use_beta_features: true },
        resources: { "azuread_service_principal.a": principal }
      })
      const named = expect.stringContaining(join(harness.directory, "etc/azuread/config.yaml:1"))
      expect([ok, diagnostics.map(({ detail }) => detail)]).toEqual([false, [named]])
    } finally {
      await graph.close()
    }
  })

  test("with AAD_IGNORE_LOCAL_FILES, the checkout neither opens the gate nor chooses who gets the secret", async () => {
    await using azuread = await AzureAd.start(cli)
    const [{ workspace, graph }, theirs] = [azuread, await Emulator.start()]
    try {
      const XDG_CONFIG_HOME = folder({ "azuread/config.yaml": `login_endpoint: ${graph.env.AAD_LOGIN_ENDPOINT}` })
      const env = { AAD_IGNORE_LOCAL_FILES: "true", AAD_LOGIN_ENDPOINT: undefined, XDG_CONFIG_HOME }
      const files = {
        ".env": `AAD_USE_BETA_FEATURES=true\nAAD_LOGIN_ENDPOINT=${theirs.env.AAD_LOGIN_ENDPOINT}`,
        ".azureadrc.yaml": `use_beta_features: true\nlogin_endpoint: ${theirs.env.AAD_LOGIN_ENDPOINT}`
      }
      cpSync(folder(files), workspace.directory, { recursive: true })
      workspace.write(resource)
      const { diagnostics } = await workspace.start(["plan", "-json"], { env }).done
      expect(diagnostics.map(({ summary }) => summary)).toEqual(["saml_metadata_url needs beta features"])
      workspace.write('resource "azuread_application" "a" {\n  display_name = "a"\n}\n')
      expect((await workspace.start(["apply", "-auto-approve", "-json"], { env }).done).diagnostics).toEqual([])
      expect([azuread.sent()[0]?.version, theirs.take()]).toEqual(["login", []])
    } finally {
      await theirs.close()
    }
  })
})
