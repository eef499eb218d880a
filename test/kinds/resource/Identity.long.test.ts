import { readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { eachCli, needs } from "../../support/Programs.ts"
import * as Vault from "../../support/vault/Vault.ts"

const box = (name: string, body = "") => `resource "vault_box" "${name}" {\n name = "${name}"\n ${body}\n}\n`

const statePath = ({ directory }: { directory: string }) => join(directory, "terraform.tfstate")
const stateOf = (vault: { directory: string }) => JSON.parse(readFileSync(statePath(vault), "utf8"))
const identities = (vault: { directory: string }) =>
  Object.fromEntries(
    stateOf(vault).resources.map(({ name, instances: [one] }) => [
      name,
      one.identity && [one.identity_schema_version, one.identity]
    ])
  )
const identity = (name: string, zone = "main") => [1, { kind: "Box", name, zone }]

needs(["terraform-1.15", "tofu-1.11"], "identity", (terraform, tofu) => {
  test("is stored by a create, a failed one, an update and a read, and never for a type without one", async () => {
    const vault = await Vault.workspace(terraform)
    const crate = 'resource "vault_crate" "c" { name = "c" }\n'
    vault.write(`${box("a")}${box("broken")}${crate}`)
    expect((await vault.apply()).code).toBe(1)
    expect(identities(vault)).toEqual({ a: identity("a"), broken: identity("broken"), c: undefined })

    // OpenTofu strips it, and Terraform then asks to upgrade an identity that is not there.
    vault.write(`${box("a", "size = 1")}${crate}`)
    const other = await Vault.workspace(tofu)
    other.write(`${box("a", "size = 1")}${crate}`)
    other.write(readFileSync(statePath(vault), "utf8"), "terraform.tfstate")
    expect((await other.apply()).code).toBe(0)
    expect(identities(other).a).toBeUndefined()
    vault.write(readFileSync(statePath(other), "utf8"), "terraform.tfstate")
    expect((await vault.apply({ args: ["-refresh-only"] })).diagnostics).toEqual([])
    expect(identities(vault).a).toEqual(identity("a"))

    const old = stateOf(vault)
    Object.assign(old.resources[0].instances[0], {
      identity_schema_version: 0,
      identity: { kind: "Box", title: "a", zone: "main" }
    })
    vault.write(JSON.stringify(old), "terraform.tfstate")
    vault.write(`${box("a", "size = 2")}${crate}`)
    expect((await vault.apply({ args: ["-refresh=false"] })).code).toBe(0)
    expect(identities(vault).a).toEqual(identity("a"))
  })

  test("imports, with or without its optional part, beside an import by id", async () => {
    const vault = await Vault.workspace(terraform)
    const importing = (name: string, how: string) => `import {\n to = vault_box.${name}\n ${how}\n}\n`
    vault.write(box("a") + importing("a", 'identity = { name = "a", kind = "Crate" }'))
    expect(Vault.said(await vault.plan())).toContain('In the identity, kind must be "Box" for this type.')
    vault.write(
      box("a") +
        box("b", 'zone = "east"') +
        box("c") +
        importing("a", 'identity = { name = "a", kind = "Box" }') +
        importing("b", 'identity = { name = "b", kind = "Box", zone = "east" }') +
        importing("c", 'id = "c"')
    )
    expect(Object.values((await vault.apply()).changes)).toEqual(["import", "import", "import"])
    expect([identities(vault), vault.sent()]).toEqual([
      { a: identity("a"), b: identity("b", "east"), c: identity("c") },
      []
    ])
  })
})

eachCli("a moved block", (cli) => {
  const moved = (from: string, to: string) => `${box(to)}moved {\n from = ${from}\n to = vault_box.${to}\n}\n`

  test("takes a type of the same schema and a converted one, refuses others, and sends nothing", async () => {
    const vault = await Vault.workspace(cli)
    const [sack, jar] = ["sack", "jar"].map((type) => `resource "vault_${type}" "x" { name = "${type}" }\n`)
    // Terraform finds the provider of a type that is no longer configured by the start of its name.
    vault.write(
      `resource "vault_crate" "x" { name = "a" }\nresource "other_tin" "x" {\n provider = vault\n title = "b"\n}\n${sack}${jar}`
    )
    expect((await vault.apply()).code).toBe(0)

    const taken = moved("vault_crate.x", "a") + moved("other_tin.x", "b")
    vault.write(taken + moved("vault_sack.x", "sack") + moved("vault_jar.x", "jar"))
    const refusals = (await vault.plan()).diagnostics.map(({ summary }) => summary)
    expect(refusals).toContain("Cannot move vault_sack to vault_box")
    // OpenTofu 1.11.5 does not say which provider a source belongs to.
    expect(refusals.includes("Cannot move vault_jar to vault_box")).toBe(!cli.endsWith("tofu"))

    vault.write(taken + sack + jar)
    const applied = await vault.apply()
    expect([applied.diagnostics, vault.sent()]).toEqual([[], []])
    expect(vault.state()).toMatchObject({
      "vault_box.a": { attributes: { id: "id-a" } },
      "vault_box.b": { attributes: { id: "id-b" } }
    })
  })
})
