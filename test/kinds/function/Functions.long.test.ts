import { expect, test } from "vitest"
import { eachCli } from "../../support/Programs.ts"
import * as Vault from "../../support/vault/Vault.ts"

eachCli("a function", (cli) => {
  test("takes null, variadic, dynamic and unknown arguments, with no provider configured", async () => {
    const vault = await Vault.workspace(cli, { VAULT_JOURNAL: "" })
    vault.write(`resource "terraform_data" "later" { input = "z" }
output "plain" { value = provider::vault::join("a", "+", "b", "c") }
output "nulled" { value = provider::vault::join("a", null, "b") }
output "alone" { value = provider::vault::join("a", null) }
output "later" { value = provider::vault::join(terraform_data.later.output, null, "y") }
output "exact" { value = jsonencode(provider::vault::echo({ n = 9007199254740993, list = [0.1, null, true] })) }`)
    expect(await vault.apply()).toMatchObject({
      code: 0,
      outputs: {
        plain: "a+b+c",
        nulled: "a-b",
        alone: "a",
        later: "z-y",
        exact: '{"list":[0.1,null,true],"n":9007199254740993}'
      }
    })
  })

  test("blames the argument that is wrong, be it the first, another or a variadic one", async () => {
    const vault = await Vault.workspace(cli)
    vault.write(`output "a" { value = provider::vault::join("bad", null) }
output "b" { value = provider::vault::join("a", "?") }
output "c" { value = provider::vault::join("a", null, "b", "") }`)
    const details = (await vault.plan()).diagnostics.map(({ detail }) => detail).sort()
    expect(details).toEqual([
      expect.stringMatching(/^Invalid value for "head" parameter: Bad head: It must not be bad\.$/),
      expect.stringMatching(/^Invalid value for "parts" parameter: Invalid parts\[1\]/),
      expect.stringMatching(/^Invalid value for "separator" parameter: Bad separator/)
    ])
  })
})
