/** The main scenarios under old CLIs and later versions of Node. Terraform 0.13 has no `-json` and no `terraform_data`. */
import { readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { expect, test } from "vitest"
import provider from "../../../examples/azuread/provider.ts"
import * as MsgPack from "../../../src/model/value/msgpack/MsgPack.ts"
import * as Value from "../../../src/model/value/Value.ts"
import { type Env, Workspace } from "../../../src/testing/Workspace.ts"
import { launch } from "../../server/plugin/Launched.ts"
import { writes } from "../../support/AzureAd.ts"
import { built, scratch } from "../../support/Build.ts"
import * as Emulator from "../../support/graph/Emulator.ts"
import { needs } from "../../support/Programs.ts"
import { appId } from "./Tenant.ts"

const entry = "examples/azuread/provider.ts"
const url = "https://example.com/saml"
const tenant = "99999999-9999-4999-8999-999999999999"

const principal = (settings: string) => `provider "azuread" { ${settings} }
resource "azuread_service_principal" "app" {
  application_id    = "${appId}"
  saml_metadata_url = "${url}"
}
`

const group = `resource "azuread_group" "team" {
  display_name     = "Team"
  mail_nickname    = "team"
  security_enabled = true
}
`

/** With the principal, one of each resource. */
const others = `${group}
resource "azuread_connector_group" "proxy" { name = "Proxy" }
resource "azuread_application" "app" {
  display_name = "App"
  web {
    redirect_uris = ["${url}"]
    implicit_grant { id_token_issuance_enabled = true }
  }
}
resource "azuread_conditional_access_policy" "mfa" {
  display_name = "MFA"
  state        = "disabled"
  conditions {
    client_app_types = ["all"]
    applications { included_applications = ["All"] }
    users { included_users = ["All"] }
  }
  grant_controls {
    operator          = "OR"
    built_in_controls = ["mfa"]
  }
}
data "azuread_group" "found" { object_id = azuread_group.team.object_id }
`

const open = async (cli: string, graph: Emulator.Emulator, env: Env = {}) => {
  const providers = { azuread: await built(entry) }
  const workspace = await Workspace.make({ cli, providers, install: "mirror", env: { ...graph.env, ...env } })
  const run = async (code: number, [command = "", ...args]: ReadonlyArray<string>, more: Env = {}) => {
    const result = await workspace.run([command, "-no-color", ...args], { env: more })
    expect(result.code, result.output).toBe(code)
    return result.output
  }
  return Object.assign(workspace, { expecting: run })
}

const sent = (graph: Emulator.Emulator) => graph.take().flatMap<Emulator.Request>((one) => one.parts ?? [one])

const mainScenarios = (cli: string, protocol: number, node: string = process.execPath) => {
  // With no other `node` to be found, the provider can only run on this one.
  const env = { PATH: dirname(node) }

  test.concurrent("a beta property fails the plan at its line, and with the opt-in it alone goes to beta", async () => {
    await using graph = await Emulator.start()
    await using workspace = await open(cli, graph, env)
    workspace.write(principal(""))
    // On stderr, Terraform 0.13 may put lines of its log in the middle of an error.
    const TF_LOG_PATH = join(scratch(), "log")
    const refused = await workspace.expecting(1, ["plan"], { TF_LOG: "TRACE", TF_LOG_PATH })
    const log = readFileSync(TF_LOG_PATH, "utf8")
    expect(refused).toMatch(/Error: saml_metadata_url needs beta features\n[\s\S]{0,100}on main.tf line 4,/)
    expect(log).toContain(`using plugin: version=${protocol}`)
    expect(log).toContain(protocol === 5 ? "GRPCProvider: PrepareProviderConfig" : "v6: ValidateProviderConfig")
    expect(graph.connections()).toBe(0)

    workspace.write(principal("use_beta_features = true"))
    await workspace.expecting(0, ["apply", "-auto-approve"])
    expect(writes(sent(graph))).toEqual([
      { to: "POST v1.0 /servicePrincipals", body: { appId } },
      {
        to: `PATCH beta /servicePrincipals/${graph.objects("servicePrincipals")[0]?.id}`,
        body: { samlMetadataUrl: url }
      }
    ])
  })

  test.concurrent("an unknown tenant plans offline, and ARM_TENANT_ID never stands in for it", async () => {
    await using graph = await Emulator.start()
    await using workspace = await open(cli, graph, env)
    workspace.write(`provider "azuread" { tenant_id = timestamp() == "" ? "" : "${tenant}" }\n${group}`)
    expect(await workspace.expecting(0, ["plan", "-out=saved"])).toMatch(/"tenant_id" += \(known after apply\)/)
    expect(graph.connections()).toBe(0)
    await workspace.expecting(0, ["apply", "saved"])
    const requests = sent(graph)
    expect(new Set(requests.map((one) => `${one.version} ${one.tenant}`))).toEqual(
      new Set([`login ${tenant}`, `v1.0 ${tenant}`])
    )
    expect(writes(requests).map(({ to }) => to)).toEqual(["POST v1.0 /groups"])

    await workspace.expecting(0, ["plan", "-detailed-exitcode"])
    expect(sent(graph).filter((one) => one.tenant !== tenant)).toEqual([])
  })
}

needs(["terraform-0.13"], "azuread under Terraform 0.13 and protocol 5", (cli) => mainScenarios(cli, 5))
needs(["terraform-1.5"], "azuread under Terraform 1.5", (cli) => mainScenarios(cli, 6))
needs(["terraform-1.15", "node-22"], "azuread on Node 22", (cli, node) => mainScenarios(cli, 6, node))
needs(["tofu-1.11", "node-24"], "azuread on Node 24", (cli, node) => mainScenarios(cli, 6, node))

needs(["terraform-0.13", "terraform-1.15"], "state that Terraform 0.13 wrote", (old, current) => {
  test("holds every resource, and opens under 1.15 with an empty plan", async () => {
    await using graph = await Emulator.start()
    await using before = await open(old, graph)
    await using after = await open(current, graph)
    for (const workspace of [before, after]) workspace.write(principal("use_beta_features = true") + others)
    await before.expecting(0, ["apply", "-auto-approve"])
    await before.expecting(0, ["plan", "-detailed-exitcode"])
    expect(Object.keys(before.state())).toHaveLength(provider.types.resources.size + 1)
    const state = readFileSync(join(before.directory, "terraform.tfstate"), "utf8")
    expect(JSON.parse(state).terraform_version).toMatch(/^0\.13\./)
    after.write(state, "terraform.tfstate")
    graph.take()
    expect(await after.plan({ args: ["-detailed-exitcode"] })).toMatchObject({ code: 0, diagnostics: [] })
    expect(graph.lines()).toContain("GET beta /servicePrincipals/{id}")
    await before.expecting(0, ["destroy", "-auto-approve"])
    expect([before.state(), graph.objects("groups")]).toEqual([{}, []])
  })
})

test("PrepareProviderConfig's reply has defaults where no source answers, and the unknowns untouched", async () => {
  const { type, fields } = provider.declaration.root.shape
  const env = { PLUGIN_PROTOCOL_VERSIONS: "5", ARM_TENANT_ID: tenant, AAD_LOGIN_ENDPOINT: "http://127.0.0.1:1" }
  const { call } = await launch(await built(entry), env, { cwd: scratch() })
  const prepare = async (given: Record<string, Value.Value>) => {
    const block = new Map(Array.from(fields.keys(), (name) => [name, given[name] ?? null]))
    const { value, diagnostics } = await call("ValidateProviderConfig", {
      config: { msgpack: MsgPack.encode(type, block) }
    })
    expect(diagnostics).toBeUndefined()
    const reply = Value.members(MsgPack.decode(type, value?.msgpack ?? new Uint8Array()))
    return Object.fromEntries([...reply].filter(([, member]) => member !== null))
  }
  const refined = new Value.Unknown({ isNull: false, prefix: "9999" })
  const given = { tenant_id: refined, use_beta_features: Value.unknown, client_id: "mine" }
  // login_endpoint has a default too, but its variable answers.
  expect(await prepare(given)).toEqual({
    ...given,
    environment: "global",
    graph_endpoint: "https://graph.microsoft.com"
  })
  // The default of graph_endpoint depends on environment.
  expect(await prepare({ environment: Value.unknown })).toEqual({ environment: Value.unknown })
})
