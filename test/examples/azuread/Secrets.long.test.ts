import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import * as AzureAd from "../../support/AzureAd.ts"
import { plansafe, root, scratch } from "../../support/Build.ts"
import { oneCli } from "../../support/Programs.ts"

const secret = 'block "S3CRET"'
const hcl = (given: string) => `
provider "azuread" {
  client_secret = ${JSON.stringify(given)}
}
resource "azuread_group" "team" {
  display_name     = "Team"
  security_enabled = true
}
`

/** The emulator's access tokens are JWTs with this header. */
const token = Buffer.from(JSON.stringify({ alg: "none", typ: "JWT" })).toString("base64url")
const leaks = (text: string) => text.split("\n").filter((line) => line.includes("S3CRET") || line.includes(token))

oneCli("the secrets of the azuread example", (cli) => {
  test("neither a secret nor an access token is in the log or in state, and DEBUG logs the explain table", async () => {
    const env = { ARM_CLIENT_SECRET: "variable-S3CRET" }
    await using azure = await AzureAd.start(cli, { env, emulator: { secrets: [secret] } })
    const { workspace } = azure
    workspace.write("ARM_CLIENT_SECRET=dotenv-S3CRET\n", ".env")
    workspace.write("client_secret: file-S3CRET\n", ".azureadrc.yaml")
    workspace.write(hcl(secret))
    const applied = await workspace.run(["apply", "-auto-approve", "-no-color"], { env: { TF_LOG: "TRACE" } })
    expect(applied.code, applied.output.slice(-3000)).toBe(0)
    expect(leaks(applied.output + readFileSync(join(workspace.directory, "terraform.tfstate"), "utf8"))).toEqual([])

    workspace.write(hcl("wrong\n'S3CRET'"))
    const { code, output } = await workspace.run(["plan", "-no-color"], { env: { TF_LOG: "DEBUG" } })
    expect([code, leaks(output)]).toEqual([1, []])
    expect(output).toMatch(/\[DEBUG\].*tenant_id +11111111-\S+ +ARM_TENANT_ID/)
    expect(output).toMatch(
      /\[DEBUG\].*client_secret +\(sensitive\).*overrides ARM_CLIENT_SECRET, \.env:1, \.azureadrc\.yaml:1/
    )
    expect(output).toMatch(/\[DEBUG\].*gate beta +closed/)
  })
})

test.each([[[]], [["--json"]]])("explain %j shows where secrets come from, and none of them", async (flags) => {
  const folder = scratch()
  writeFileSync(join(folder, ".env"), 'ARM_CLIENT_SECRET="dotenv\\nS3CRET"\n')
  writeFileSync(join(folder, ".azureadrc.yaml"), "client_secret: [file-S3CRET]\noidc_token: { S3CRET: S3CRET }\n")
  const { stdout, stderr } = await plansafe(["explain", join(root, "examples/azuread/provider.ts"), ...flags], folder)
  expect(stdout, stderr).toContain(".env:1")
  expect(leaks(stdout + stderr)).toEqual([])
})
