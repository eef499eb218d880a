import { expect, test } from "vitest"
import type { Result } from "../../../src/testing/CliOutput.ts"
import { Workspace } from "../../../src/testing/Workspace.ts"
import { offered } from "../../model/rules/Bench.ts"
import { built } from "../../support/Build.ts"
import { eachCli } from "../../support/Programs.ts"

const block = (address: string, ...lines: Array<string>) =>
  `resource "storage_${address.replace(".", '" "')}" {\n${lines.join("\n")}\n}\n`
const lambda = (waiver = "") => block("function.new", 'name = "f"', 'runtime = "nodejs26.x"', waiver)
const volume = (waiver = "") => block("volume.io2", 'name = "v"', 'type = "io2"', "multi_attach_enabled = true", waiver)
const said = ({ diagnostics }: Result) =>
  [...new Set(diagnostics.map(({ address, severity, summary }) => `${address} ${severity}: ${summary}`))].sort()

eachCli("the storage example", (cli) => {
  test("ratchets old names, and takes the waivers that its errors offer", async () => {
    const providers = { storage: await built("examples/storage/provider.ts") }
    await using workspace = await Workspace.make({ cli, providers, env: { STORAGE_DIRECTORY: "objects" } })
    workspace.write(
      lambda() +
        volume() +
        block("bucket.typo", 'name = "a"', "ignore_validation = terraform_data.typo.input") +
        block("bucket.fixed", 'name = "b"', "ignore_validation = terraform_data.fixed.input") +
        'resource "terraform_data" "typo" { input = ["nmae"] }\nresource "terraform_data" "fixed" { input = ["labels"] }'
    )
    const refused = await workspace.plan()
    expect(said(refused)).toEqual([
      "storage_bucket.fixed error: labels cannot be waived",
      "storage_bucket.typo error: ignore_validation names no attribute or rule",
      "storage_function.new error: Invalid runtime",
      "storage_volume.io2 error: Invalid type and multi_attach_enabled"
    ])
    const error = (address: string) => refused.diagnostics.find((one) => one.address === address) ?? { detail: "" }
    expect(error("storage_bucket.typo").detail).toContain('Did you mean "name"?')
    expect([error("storage_function.new"), error("storage_volume.io2")]).toMatchObject([{ line: 3 }, { line: 9 }])
    const waived = lambda(offered(error("storage_function.new"))) + volume(offered(error("storage_volume.io2")))

    // The waiver, unknown at plan, stands in for the release whose rule still took this name.
    workspace.write('{ "id": "old_data", "name": "old_data" }', "objects/bucket.old_data.json")
    workspace.write('resource "terraform_data" "waiver" { input = ["name"] }', "waiver.tf")
    workspace.write(
      waived +
        block("bucket.made", 'name = "Old_Logs"', "ignore_validation = terraform_data.waiver.output") +
        block("bucket.found", 'name = "old_data"') +
        'import {\nto = storage_bucket.found\nid = "old_data"\n}'
    )
    const applied = await workspace.apply()
    expect([applied.code, said(applied)]).toEqual([
      0,
      [
        "storage_bucket.made warning: The rule name:pattern is waived",
        "storage_function.new warning: The rule runtime:one-of is waived",
        "storage_volume.io2 warning: The rule multi-attach-type is waived"
      ]
    ])

    const labelled = (name: string) =>
      waived +
      block("bucket.made", `name = "${name}"`, 'labels = { a = "b" }') +
      block("bucket.found", 'name = "old_data"', 'labels = { a = "b" }')
    workspace.write(labelled("Old_Logs"))
    const updated = await workspace.apply()
    expect([updated.code, said(updated), updated.changes]).toEqual([
      0,
      [],
      { "storage_bucket.made": "update", "storage_bucket.found": "update" }
    ])

    workspace.write(labelled("New_Logs"))
    expect(said(await workspace.plan({ args: ["-replace=storage_bucket.found"] }))).toEqual([
      "storage_bucket.found error: Invalid name",
      "storage_bucket.made error: Invalid name"
    ])
  })
})
