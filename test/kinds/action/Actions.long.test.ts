import { expect, test } from "vitest"
import { needs } from "../../support/Programs.ts"
import * as Vault from "../../support/vault/Vault.ts"

needs(["terraform-1.15"], "an action", (cli) => {
  const invoke = ["apply", "-auto-approve", "-no-color", "-invoke=action.vault_seal.a"]

  test("runs without a config block, shows its progress in order, and completes", async () => {
    const vault = await Vault.workspace(cli)
    vault.write('action "vault_seal" "a" {}')
    const { code, output } = await vault.run(invoke)
    expect([code, output]).toEqual([0, expect.stringMatching(/sealing with null.*sealed.*Action complete/s)])
    expect(vault.sent()).toEqual(["seal none"])
  })

  test("that fails does not pass for a success, and its progress has no secret", async () => {
    const vault = await Vault.workspace(cli)
    vault.write('action "vault_seal" "a" {\n config {\n reason = "jam"\n key = "hunter2"\n }\n}')
    const { code, output } = await vault.run(invoke)
    expect([code, output]).toEqual([1, expect.stringMatching(/sealing with \(sensitive\).*The door is jammed/s)])
    expect(output).not.toContain("hunter2")
  })

  const triggered = (argument: string, input: string) => `resource "terraform_data" "first" { input = ${input} }
action "vault_seal" "a" {
  config { ${argument} = terraform_data.first.output }
}
resource "terraform_data" "second" {
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.vault_seal.a]
    }
  }
}`

  test.each([
    ["reason", '"later"', "", ["seal later"]],
    ["reason", '"far too long a reason"', "Invalid reason", []],
    ["hard", "true", "hard needs beta features", []]
  ])("with %s unknown at plan and then %s is checked before it runs", async (argument, input, error, sent) => {
    const vault = await Vault.workspace(cli)
    vault.write(triggered(argument, input))
    const applied = await vault.apply()
    expect([applied.code === 0, Vault.said(applied)]).toEqual([error === "", expect.stringContaining(error)])
    expect(vault.sent()).toEqual(sent)
  })

  test("behind a closed gate is refused at plan, and with it open goes to the gate's handler", async () => {
    const vault = await Vault.workspace(cli)
    vault.write('action "vault_seal" "a" {\n config { hard = true }\n}')
    const planned = await vault.plan({ args: ["-invoke=action.vault_seal.a"] })
    expect([Vault.said(planned), vault.sent()]).toEqual([
      expect.stringContaining("error: hard needs beta features"),
      []
    ])
    await vault.run(invoke, { env: { VAULT_USE_BETA: "true" } })
    expect(vault.sent()).toEqual(["beta seal"])
  })
})
