import { join } from "node:path"
import { expect, test } from "vitest"
import { namespace, Workspace } from "../../src/testing/Workspace.ts"
import { built } from "../support/Build.ts"
import { oneCli } from "../support/Programs.ts"
import { blocksOf, projectOf, read } from "./Blocks.ts"

const project = projectOf(blocksOf(read("docs/from-go.md")))

/** An object in the shape that SDKv2 stores: a zero value, a list of one block, and time-outs in its private bytes. */
const stored = (name: string, version: number, own: object) => ({
  mode: "managed",
  type: "acme_site",
  name,
  provider: `provider["${namespace}/acme"]`,
  instances: [
    {
      schema_version: version,
      attributes: { id: "s-1", description: "", web: [{ url: "u" }], timeouts: { create: "5m" }, ...own },
      private: btoa(JSON.stringify({ "e2bfb730-ecaa-11e6-8f88-34363bc7c4c0": { create: 3e11 }, schema_version: "1" }))
    }
  ]
})

const block = (name: string) => `resource "acme_site" "${name}" {
  name = "a"
  web { url = "u" }
  timeouts { create = "5m" }
}
`

oneCli("the page for Go authors", (cli) => {
  test("SDKv2's state opens with no changes, although it has a zero value for what nobody set", async () => {
    await using workspace = await Workspace.make({
      cli,
      providers: { acme: await built(join(project, "takeover.ts")) }
    })
    const resources = [stored("v0", 0, { title: "a" }), stored("v1", 1, { name: "a" })]
    workspace.write(JSON.stringify({ version: 4, serial: 1, lineage: "l", resources }), "terraform.tfstate")
    workspace.write(resources.map(({ name }) => block(name)).join(""))
    const { code, output, changes } = await workspace.plan()
    expect(code, output).toBe(0)
    expect(changes).toEqual({})
  })
})
