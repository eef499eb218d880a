/** Follows the operators' page, and the policy in docs/gates.md, with the azuread example and a real CLI. */
import { symlinkSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { type Env, Workspace } from "../../src/testing/Workspace.ts"
import { built, scratch } from "../support/Build.ts"
import * as Emulator from "../support/graph/Emulator.ts"
import { needs, oneCli } from "../support/Programs.ts"
import { blocksOf, read } from "./Blocks.ts"

const steps = ["docs/operating.md", "docs/gates.md"].flatMap((page) =>
  blocksOf(read(page), ["sh"]).map(({ code }) => code)
)

const main = (beta: boolean, url = "null") => `
provider "azuread" { use_beta_features = ${beta} }
resource "terraform_data" "url" { input = "https://example.com/saml" }
resource "azuread_application" "app" { display_name = "app" }
resource "azuread_service_principal" "app" {
  client_id         = azuread_application.app.client_id
  saml_metadata_url = ${url}
}`

needs(["jq"], "the operators' page", (jq) =>
  oneCli("its steps", (cli) => {
    test("find, close and forbid beta use, and show the credential", async () => {
      await using graph = await Emulator.start()
      const [bin, azuread] = [scratch(), await built("examples/azuread/provider.ts")]
      for (const [name, path] of Object.entries({ jq, terraform: cli, "terraform-provider-azuread": azuread }))
        symlinkSync(path, join(bin, name))
      const env = { ...graph.env, PATH: `${bin}:${process.env.PATH}` }
      await using workspace = await Workspace.make({ cli: "bash", providers: { azuread }, env })
      const shell = (script: string, more: Env = {}) => workspace.run(["-eo", "pipefail", "-c", script], { env: more })
      const step = (name: string) => shell(steps.find((code) => code.startsWith(`# ${name}.sh`)) ?? expect.fail(name))
      const succeeds = async (script: string) => expect(await shell(script)).toMatchObject({ code: 0 })
      const used = 'azuread_service_principal.app: {"beta":["saml_metadata_url"]}\n'

      expect((await step("gates")).output).toMatch(/azuread_service_principal.*saml_metadata_url/)
      workspace.write(main(true, "terraform_data.url.output"))
      await succeeds("git init -q && terraform plan -out=plan")
      expect(await step("no-gates")).toMatchObject({
        code: 1,
        output: "azuread_service_principal.app: not known until apply\n"
      })
      await succeeds("terraform apply plan && terraform plan -out=plan")
      expect(await step("no-gates")).toMatchObject({ code: 1, output: used })
      expect((await step("find")).output).toBe(used)
      expect((await step("requests")).output).toMatch(/gate=beta.*\n/)
      expect(await shell("terraform validate", { AAD_DISABLE_BETA_FEATURES: "true" })).toMatchObject({ code: 0 })

      workspace.write(main(true))
      graph.take()
      await succeeds("terraform plan -out=plan && terraform apply plan")
      expect(graph.take().map(({ body }) => body)).toContainEqual({ samlMetadataUrl: null })
      expect(await step("no-gates")).toMatchObject({ code: 0, output: "" })
      expect((await step("find")).output).toBe("")

      await step("forbid")
      workspace.write(main(true, '"https://example.com/saml"'))
      const { code, output } = await shell("terraform plan -no-color")
      expect([code, output.replace(/\s+/g, " ")]).toEqual([
        1,
        expect.stringMatching(/ask whoever keeps \S*\.azureadrc\.yaml:1/)
      ])
      expect(graph.take().filter(({ version }) => version === "beta")).toEqual([])
      expect((await step("explain")).output).toMatch(/client_secret +\(sensitive\) +ARM_CLIENT_SECRET/)
    })
  })
)
