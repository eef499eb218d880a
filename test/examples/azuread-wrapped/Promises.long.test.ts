/** The released azuread on the same cases, bare and wrapped. Its waits are long and idle, so the tests run together. */
import { describe, test } from "vitest"
import type { Workspace } from "../../../src/testing/Workspace.ts"
import * as Emulator from "../../support/graph/Emulator.ts"
import * as Namespace from "../../support/Namespace.ts"
import { needs, oneCli } from "../../support/Programs.ts"
import { copyState, open, said } from "./Tenant.ts"

const optIn = { AAD_USE_BETA_FEATURES: "true" }
const otherTenant = "99999999-9999-4999-8999-999999999999"

const group = (name: string) =>
  `resource "azuread_group" "a" {\n display_name = "${name}"\n security_enabled = true\n}\n`

/** A new `round` replaces the source of the secret, which makes it unknown again. */
const unknownSecret = (round: number) => `
resource "terraform_data" "secret" {
  input            = sensitive(file("secret.txt"))
  triggers_replace = ${round}
}
provider "azuread" { client_secret = terraform_data.secret.output }
`

/** Its plan is made up in the same way as a group's, and it has blocks in lists and sets. */
const application = `
resource "azuread_application" "b" {
  display_name = "app"
  web { redirect_uris = ["https://example.com/back"] }
  required_resource_access {
    resource_app_id = "${Emulator.clientId}"
    resource_access {
      id   = "${otherTenant}"
      type = "Role"
    }
  }
}
`

const toBeta = (lines: ReadonlyArray<string>) => lines.filter((line) => line.includes(" beta "))

const schemaOf = async (workspace: Workspace) => {
  const { output } = await workspace.run(["providers", "schema", "-json"])
  const [schema] = Object.values(JSON.parse(output.match(/^\{.*$/m)?.[0] ?? output).provider_schemas)
  return schema as { resource_schemas: object; data_source_schemas: object }
}

describe.concurrent("azuread behind a wrapper", { timeout: 300_000 }, () =>
  needs(["provider-azuread"], "3.8.0", (mirror) =>
    Namespace.allowed("in a namespace", () =>
      oneCli("under", (cli) => {
        test("an unknown secret is waited for, and an OIDC token does not stand in", async (context) => {
          const { expect } = context
          const { graph, bare, wrapped, write, credentials } = await open(cli, mirror, context)
          const env = {
            ...optIn,
            ARM_CLIENT_SECRET: undefined,
            ARM_USE_OIDC: "true",
            ARM_OIDC_TOKEN: Emulator.assertion
          }
          for (const one of [bare, wrapped]) one.write(Emulator.clientSecret, "secret.txt")
          write(unknownSecret(1) + group("first") + application)
          expect(await bare.plan({ env })).toMatchObject({ code: 0, diagnostics: [] })
          expect(credentials()).toEqual([Emulator.assertion])
          graph.take()

          const plan = await wrapped.plan({ env, args: ["-out=saved"] })
          expect(said(plan)).toMatch(
            /warning: The plan of this azuread_group is incomplete until client_secret is known/
          )
          expect(plan).toMatchObject({ code: 0, changes: { "azuread_group.a": "create" } })
          expect(graph.take()).toEqual([])
          expect(await wrapped.apply({ env, args: ["saved"] })).toMatchObject({ code: 0, diagnostics: [] })
          expect(credentials()).toEqual([Emulator.clientSecret])
          expect(graph.objects("applications")).toMatchObject([{ web: { redirectUris: ["https://example.com/back"] } }])
          expect(graph.objects("groups")).toMatchObject([{ displayName: "first", securityEnabled: true }])
          graph.take()

          write(unknownSecret(2) + group("second") + application)
          const edited = await wrapped.apply({ env })
          expect(edited.diagnostics.filter(({ severity }) => severity === "error")).toMatchObject([
            { summary: "Cannot plan this azuread_group until client_secret is known" }
          ])
          write(unknownSecret(2) + group("first") + application)
          expect(await wrapped.plan({ env })).toMatchObject({
            code: 0,
            changes: { "terraform_data.secret": "replace" }
          })
          expect(graph.take()).toEqual([])
        })

        test("nothing goes to beta without the opt-in, and the kill switch wins", async (context) => {
          const { expect } = context
          const { graph, bare, wrapped, write } = await open(cli, mirror, context)
          const properties = { mailEnabled: false, mailNickname: "staff", securityEnabled: true }
          const { id } = graph.seed("groups", { displayName: "staff", ...properties })
          const imported = `${group("staff")}import {\n to = azuread_group.a\n id = "/groups/${id}"\n}\n`
          const lookup = `data "azuread_group" "b" { object_id = "${id}" }\n`
          write(`${imported}${lookup}resource "azuread_application" "c" { display_name = "new" }`)
          const refused = await wrapped.apply()
          expect(refused.diagnostics.map(({ summary }) => summary).sort()).toEqual(
            ["application", "group", "group"].map((type) => `azuread_${type} needs beta features`)
          )
          expect(said(refused)).toContain("AAD_USE_BETA_FEATURES=true")
          expect(said(refused)).not.toContain("provider block")
          expect(graph.take()).toEqual([])

          write(imported + lookup)
          expect(await bare.apply()).toMatchObject({ code: 0, diagnostics: [] })
          expect(toBeta(graph.lines())).toContain("GET beta /groups/{id}")
          copyState(bare, wrapped)
          write(group("staff"))
          expect(await wrapped.plan({ env: optIn })).toMatchObject({ code: 0, diagnostics: [] })
          expect(toBeta(graph.lines())).toContain("GET beta /groups/{id}")
          expect(said(await wrapped.plan({ args: ["-refresh-only"] }))).toMatch(
            /^warning: azuread_group was not refreshed/
          )
          const env = { ...optIn, AAD_DISABLE_BETA_FEATURES: "true" }
          expect(said(await wrapped.destroy({ env }))).toMatch(
            /error: azuread_group needs beta features.*AAD_DISABLE_BETA_FEATURES/s
          )
          expect(graph.take()).toEqual([])

          write(group("renamed"))
          await wrapped.plan({ env: optIn, args: ["-out=saved", "-refresh=false"] })
          graph.take()
          wrapped.write("disable_beta_features: true", ".azureadrc.yaml")
          const killed = await wrapped.apply({ env: optIn, args: ["saved"] })
          expect(said(killed)).toMatch(/^error: azuread_group needs beta features.*\.azureadrc\.yaml/s)
          expect(graph.take()).toEqual([])
        })

        test("a stable type needs no opt-in, logs no secret, and stays in its tenant and cloud", async (context) => {
          const { expect } = context
          const { graph, bare, wrapped, write, credentials } = await open(cli, mirror, context)
          // The released provider logs each body, and this puts the secret into one.
          write(
            'resource "azuread_application_registration" "a" {\n display_name = "app"\n notes = sensitive(file("secret.txt"))\n}'
          )
          for (const one of [bare, wrapped]) one.write(Emulator.clientSecret, "secret.txt")
          wrapped.write(`ARM_CLIENT_SECRET=${Emulator.clientSecret}`, ".env")
          const applied = await wrapped.apply({ env: { ARM_CLIENT_SECRET: undefined, TF_LOG: "trace" } })
          expect(applied).toMatchObject({ code: 0, diagnostics: [] })
          expect(applied.output).toContain("POST /v1.0/applications")
          expect(applied.output).not.toContain(Emulator.clientSecret)
          // Each access token of the emulator starts with this header.
          expect(applied.output).not.toContain(Buffer.from('{"alg":"none"').toString("base64url").slice(0, 16))
          expect(graph.objects("applications")).toMatchObject([{ displayName: "app" }])
          // Another name for the same cloud is no move.
          const again = await wrapped.plan({ env: { ARM_ENVIRONMENT: "Public" } })
          expect([again.code, again.diagnostics, again.changes]).toEqual([0, [], {}])
          expect(toBeta(graph.lines())).toEqual([])
          copyState(wrapped, bare)

          const moved = await wrapped.plan({ env: { ARM_TENANT_ID: otherTenant } })
          expect(said(moved)).toMatch(/^error: tenant_id changed.*ARM_TENANT_ID.*AAD_ACCEPT_TARGET_CHANGE/s)
          expect(said(moved)).not.toContain("provider block")
          const cloud = { ARM_ENVIRONMENT: "China", ARM_METADATA_HOSTNAME: "127.0.0.1:80" }
          expect(said(await wrapped.destroy({ env: cloud, args: ["-refresh=false"] }))).toMatch(
            /^error: environment and metadata_host changed/
          )
          expect(graph.take()).toEqual([])

          const logged = await bare.plan({ env: { TF_LOG: "trace" } })
          expect([logged.code, logged.changes, logged.output.includes(Emulator.clientSecret)]).toEqual([0, {}, true])
          graph.take()
          expect(await bare.plan({ env: { ARM_TENANT_ID: otherTenant } })).toMatchObject({
            code: 0,
            changes: { "azuread_application_registration.a": "create" }
          })
          expect(credentials()).toEqual([Emulator.clientSecret])
          expect(graph.take().at(-1)).toMatchObject({ tenant: otherTenant, status: 404 })
        })

        test("serves the schema of the released provider", async (context) => {
          const { bare, wrapped } = await open(cli, mirror, context)
          const theirs = await schemaOf(bare)
          context.expect(await schemaOf(wrapped)).toEqual(theirs)
          context
            .expect([theirs.resource_schemas, theirs.data_source_schemas].map((one) => Object.keys(one).length))
            .toEqual([54, 20])
        })
      })
    )
  )
)
