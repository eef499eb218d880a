import { expect, test } from "vitest"
import { needs } from "../../support/Programs.ts"
import * as Vault from "../../support/vault/Vault.ts"

needs(["terraform-1.15"], "terraform query", (cli) => {
  const query = async (body: string, ...args: ReadonlyArray<string>) => {
    const vault = await Vault.workspace(cli)
    vault.write('provider "vault" {}')
    vault.write(`list "vault_box" "all" {\n provider = vault\n ${body}\n}`, "main.tfquery.hcl")
    return { vault, ...(await vault.run(["query", "-no-color", ...args])) }
  }

  test("stops at its limit, and what it generates imports with no change", async () => {
    const { vault, code, output } = await query("limit = 3", "-generate-config-out=generated.tf")
    expect(code, output).toBe(0)
    expect(output).toMatch(/kind=Box,name=b1a,zone=main +b1a\/main/)
    expect(vault.sent()).toEqual(["page 0", "page 1", "close cursor"])
    // The service gives both of two attributes that exclude each other.
    const planned = await vault.plan()
    expect([planned.diagnostics, Object.values(planned.changes)]).toEqual([[], ["import", "import", "import"]])
  })

  test.each([
    ['config { how = "failing" }', 1, "The index is being rebuilt", ["page 0", "page 1", "close cursor"]],
    ['config { how = "partial" }', 0, "One zone did not answer", ["page 0", "page 1", "close cursor"]],
    ["config { hidden = true }", 1, "hidden needs beta features", []]
  ])("with %s", async (body, expected, message, sent) => {
    const { vault, code, output } = await query(body)
    expect([code, output, vault.sent()]).toEqual([expected, expect.stringContaining(message), sent])
  })
})
