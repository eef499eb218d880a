import { readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { oneCli } from "../../support/Programs.ts"
import * as Vault from "../../support/vault/Vault.ts"

oneCli("a stored attribute that the schema lacks", (cli) => {
  test("is named in a warning if the schema's version rose; otherwise the CLI removes it unseen", async () => {
    const vault = await Vault.workspace(cli)
    vault.write('resource "vault_crate" "a" { name = "a" }\nresource "vault_sack" "b" { name = "b" }')
    await vault.apply()
    const state = JSON.parse(readFileSync(join(vault.directory, "terraform.tfstate"), "utf8"))
    for (const { instances } of state.resources) {
      instances[0].schema_version = 0
      instances[0].attributes.colour = "red"
    }
    vault.write(JSON.stringify(state), "terraform.tfstate")
    expect(Vault.said(await vault.apply())).toMatch(
      /^warning: vault_sack has attributes that this provider lacks: colour is in its state[^\n]*$/
    )
    expect(JSON.stringify(vault.state())).not.toContain("colour")
  })
})
