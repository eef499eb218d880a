import { readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test, vi } from "vitest"
import { eachCli } from "../../support/Programs.ts"
import * as Vault from "../../support/vault/Vault.ts"

const using = (role: string) => `ephemeral "vault_token" "t" { role = "${role}" }
resource "vault_holder" "h" { token = ephemeral.vault_token.t.value }
`

eachCli("an ephemeral resource", (cli) => {
  const isTofu = cli.endsWith("tofu")

  test("is opened at plan and at apply, renewed while in use, closed, and in no state or log", async () => {
    const vault = await Vault.workspace(cli, { TF_LOG_PROVIDER: "TRACE" })
    vault.write(using("renewed"))
    const { code, output } = await vault.apply()
    expect(code, output).toBe(0)
    const sent = vault.sent()
    expect(sent.filter((line) => !line.startsWith("renew"))).toEqual([
      "lease renewed",
      "revoke renewed",
      "lease renewed",
      "use s3cret-renewed",
      "revoke renewed"
    ])
    expect(sent.slice(-4, -2)).toEqual(["renew renewed", "renew renewed"])
    expect(output).toContain("renewed (sensitive)")
    expect(output + readFileSync(join(vault.directory, "terraform.tfstate"), "utf8")).not.toContain("s3cret")
  })

  test("fails the run with one error after a failed renewal, and is closed", async () => {
    const vault = await Vault.workspace(cli, { TF_LOG_PROVIDER: "ERROR" })
    vault.write(using("expiring"))
    const { code, output, diagnostics } = await vault.apply()
    expect([code, diagnostics.map(({ summary }) => summary)]).toEqual([1, ["Cannot renew vault_token"]])
    expect(output).toMatch(/\[ERROR\].*Cannot renew vault_token/s)
    const sent = vault.sent()
    expect(sent.filter((line) => line === "revoke expiring")).toHaveLength(
      sent.filter((line) => line === "lease expiring").length
    )
    expect(sent.at(-1)).toBe("revoke expiring")
  })

  test("is released if the CLI is killed while it opens", async () => {
    const vault = await Vault.workspace(cli)
    vault.write(using("orphaned"))
    await vault.plan()
    const seen: Array<string> = []
    await vi.waitFor(() => {
      seen.push(...vault.all())
      expect(seen).toEqual(["lease orphaned", "revoke orphaned", "disconnect"])
    }, 25_000)
  })

  test("with an unknown setting is not opened at plan, which only Terraform accepts", async () => {
    const vault = await Vault.workspace(cli)
    vault.write(
      `resource "terraform_data" "n" { input = 15 }\nprovider "vault" { release = terraform_data.n.output }\n${using("a")}`
    )
    const planned = await vault.plan()
    expect(Vault.said(planned)).toContain("warning: vault_token is not opened until release is known")
    expect([planned.code === 0, vault.sent()]).toEqual([!isTofu, []])
    // The way out that the warning gives.
    if (isTofu)
      vault.write(
        `resource "terraform_data" "n" { input = 15 }\nprovider "vault" { release = terraform_data.n.output }\n${using("a").replace('{ role = "a" }', '{\n role = "a"\n depends_on = [terraform_data.n]\n}')}`
      )
    expect((await vault.apply()).code).toBe(0)
    expect(vault.sent()).toEqual(["lease a", "use s3cret-a", "revoke a"])
  })

  test("sends nothing while its gate is closed, and is released when its open fails", async () => {
    const vault = await Vault.workspace(cli)
    vault.write(
      `ephemeral "vault_token" "t" {\n role = "a"\n scope = "wide"\n}\nephemeral "vault_token" "u" { role = "refused" }`
    )
    expect(Vault.said(await vault.plan())).toMatch(/scope needs beta features/)
    expect(vault.sent()).toEqual(["lease refused", "revoke refused"])
  })
})
