import { cpSync, readdirSync } from "node:fs"
import { expect, test } from "vitest"
import { Workspace } from "../../../src/testing/Workspace.ts"
import { built, scratch } from "../../support/Build.ts"
import { oneCli } from "../../support/Programs.ts"
import { folder } from "./Folder.ts"
import { explosion, nested, scripts } from "./Hostile.ts"

oneCli("a built provider", (cli) => {
  test("runs no code from its working directory, and refuses files past a limit", async () => {
    const providers = { demo: await built("test/config/sources/provider.ts") }
    await using workspace = await Workspace.make({ cli, providers })
    const marks = scratch()
    cpSync(folder(scripts(marks)), workspace.directory, { recursive: true })
    workspace.write(String(explosion[".demorc.yaml"]), "aliases.yaml")
    workspace.write(String(nested.JSON?.(65)[".demorc.json"]), "deep.json")
    workspace.write("\n".repeat(1024 * 1024 + 1), "large.yaml")
    const blocks = ["named.js", "aliases.yaml", "deep.json", "large.yaml", ".demorc.yaml"].map(
      (path, index) => `provider "demo" {\n  alias = "a${index}"\n  config_path = "${path}"\n}
data "demo_nothing" "a${index}" {\n  provider = demo.a${index}\n}\n`
    )
    workspace.write(blocks.join(""))
    const { diagnostics } = await workspace.start(["validate", "-json"]).done
    const said = diagnostics.map(({ detail }) => detail).join("\n")
    expect(said).toContain("named.js:1 ")
    expect(said).toContain("aliases.yaml:7 has aliases")
    expect(said).toContain("deep.json:1 is nested more than 64")
    expect(said).toContain("larger than the limit of 1 MiB: large.yaml")
    expect(said).toContain("other files cannot be imported")
    expect(readdirSync(marks)).toEqual([])
  })
})
