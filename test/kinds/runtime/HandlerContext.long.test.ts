import { expect, test } from "vitest"
import { oneCli } from "../../support/Programs.ts"
import * as Vault from "../../support/vault/Vault.ts"

const box = (body: string, name = "a") => `resource "vault_box" "a" {\n name = "${name}"\n ${body}\n}\n`

oneCli("a handler", (cli) => {
  test("reads provider_meta and the CLI's version, keeps private data, warns and logs, and its client is closed", async () => {
    const vault = await Vault.workspace(cli)
    vault.write(
      'terraform {\n provider_meta "vault" { module_name = "shelf" }\n}\ndata "vault_pause" "p" { seconds = 0 }\noutput "module" { value = data.vault_pause.p.module }',
      "meta.tf"
    )
    vault.write(box(""))
    expect((await vault.apply()).outputs).toEqual({ module: "shelf" })
    expect(vault.all().slice(-2)).toEqual(["create a etag=undefined module=shelf", "disconnect"])

    vault.write(box('size = 1\n note = "old"'))
    const updated = await vault.apply({ env: { TF_LOG_PROVIDER: "INFO" } })
    expect(updated.diagnostics).toContainEqual(
      expect.objectContaining({ severity: "warning", summary: "The box was repacked", line: 3 })
    )
    expect(Vault.said(updated)).toContain("Use label instead.")
    expect(updated.output).toMatch(/\[INFO\].*repacked:.*box=a/)
    expect(vault.sent()).toEqual([expect.stringMatching(/^update a etag=1 cli=1\.\d+\.\d+$/)])

    // The delete of a replacement has the old object's data, and its create has none.
    vault.write("", "meta.tf")
    vault.write(box("", "b"))
    expect((await vault.apply()).code).toBe(0)
    expect(vault.sent()).toEqual(["delete a etag=2", "create b etag=undefined module=undefined"])
  })

  test("is cut off by timeouts.default", async () => {
    const vault = await Vault.workspace(cli)
    vault.write(box('size = 60\n timeouts { default = "50ms" }'))
    expect(Vault.said(await vault.apply())).toContain("timed out after 50ms")
  })
})

oneCli("a check that asks the service", (cli) => {
  test("refuses the plan, can be waived, and is not asked about an object that does not change", async () => {
    const vault = await Vault.workspace(cli, { VAULT_RELEASE: "14" })
    vault.write(box("size = 100"))
    expect(Vault.said(await vault.plan())).toMatch(
      /^error: .*needs release 15 for a size of 100, and the server has 14.*ignore_validation = \["large-boxes"\]/s
    )
    expect(vault.sent()).toEqual(["ask release"])
    const waived = await vault.apply({ env: { VAULT_IGNORE_VALIDATION: "vault_box.large-boxes" } })
    expect([waived.code, Vault.said(waived)]).toEqual([0, expect.stringContaining("The rule large-boxes is waived")])
    vault.sent()
    expect([(await vault.plan()).code, vault.sent()]).toEqual([0, []])
  })

  test("is skipped while a setting is unknown, and stops the write once it is known", async () => {
    const vault = await Vault.workspace(cli)
    vault.write(
      `resource "terraform_data" "n" { input = 14 }\nprovider "vault" { release = terraform_data.n.output }\n${box("size = 100")}`
    )
    expect([(await vault.plan({ args: ["-out=saved"] })).diagnostics, vault.sent()]).toEqual([[], []])
    expect(Vault.said(await vault.apply({ args: ["saved"] }))).toContain("needs release 15")
    expect(vault.sent()).toEqual(["ask release"])
  })
})
