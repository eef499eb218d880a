/** The configurations on the manual's pages for each kind of type run against the types beside them. */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { namespace, Workspace } from "../../src/testing/Workspace.ts"
import { built } from "../support/Build.ts"
import { needs } from "../support/Programs.ts"
import { blockOf, blocksOf, projectOf, read } from "./Blocks.ts"

/** Each example's name, and its page. */
const pages = {
  ephemeral: "docs/other-kinds.md",
  functions: "docs/other-kinds.md",
  identity: "docs/identity.md",
  actions: "docs/other-kinds.md",
  context: "docs/handlers.md",
  lists: "docs/other-kinds.md"
}

/** One provider for all the pages, because a build takes seconds. */
const provider = `import { Provider } from "plansafe"
import { purge } from "./actions.ts"
import { meta, page } from "./context.ts"
import { token } from "./ephemeral.ts"
import { join } from "./functions.ts"
import { record } from "./identity.ts"
import { zone, zones } from "./lists.ts"
export default Provider.make("acme", {
  meta,
  resources: [page, record, zone],
  ephemeralResources: [token],
  functions: [join],
  listResources: [zones],
  actions: [purge]
})`

const project = projectOf([
  { file: "provider.ts", code: provider },
  ...Object.entries(pages).map(([name, page]) => ({ file: `${name}.ts`, code: blockOf(page, `${name}.ts`) }))
])

const blocks = [...new Set(Object.values(pages))].flatMap((page) => blocksOf(read(page), ["hcl"]))

const hclOf = (kind: "query" | "module") =>
  blocks
    .filter(({ code }) => code.startsWith("list ") === (kind === "query"))
    .map(({ code }) => code)
    .join("\n")

needs(["terraform-1.15"], "the pages for each kind", (cli) => {
  const open = async () =>
    Workspace.make({
      cli,
      providers: { acme: await built(join(project, "provider.ts")) },
      env: { TF_LOG_PROVIDER: "INFO" }
    })

  test("one apply opens, calls, imports, moves, triggers and warns", async () => {
    await using workspace = await open()
    workspace.write(hclOf("module"))
    const host = {
      mode: "managed",
      type: "acme_host",
      name: "mail",
      provider: `provider["${namespace}/acme"]`,
      instances: [{ schema_version: 0, attributes: { domain: "example.com", label: "mail" } }]
    }
    workspace.write(JSON.stringify({ version: 4, serial: 1, lineage: "l", resources: [host] }), "terraform.tfstate")
    const { code, output, outputs, diagnostics } = await workspace.apply()
    expect(code, output).toBe(0)
    expect(outputs).toEqual({ path: "zones/east/www" })
    expect(diagnostics.map(({ summary }) => summary)).toEqual(["The page is long"])
    expect(output).toMatch(/revoked:.*lease=lease-deploy/)
    expect(output).toContain("purged /index.html")
    expect(output).toContain("1 imported, 2 added, 0 changed, 0 destroyed")
    expect(workspace.state()["acme_record.mail"]?.attributes).toMatchObject({ name: "mail", ttl: 300 })
  })

  test("a query finds the zones with the suffix", async () => {
    await using workspace = await open()
    workspace.write(hclOf("query"), "main.tfquery.hcl")
    const { code, output } = await workspace.run(["query", "-generate-config-out=found.tf"])
    expect(code, output).toBe(0)
    const found = readFileSync(join(workspace.directory, "found.tf"), "utf8").match(/(?<=name += ")[^"]+/g)
    expect([...new Set(found)]).toEqual(["a.example", "b.example", "d.example"])
  })
})
