import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { pages } from "../../src/cli/Internals.ts"
import { Workspace } from "../../src/testing/Workspace.ts"
import { built, plansafe, root, scratch } from "../support/Build.ts"
import { needs } from "../support/Programs.ts"
import inn from "./DocsKinds.ts"

const odd = "test/cli/DocsProvider.ts"
const kinds = "test/cli/DocsKinds.ts"
const examples = ["azuread", "firewall", "gitea", "kubernetes", "mysql", "storage"]

/** The first example of each page. That of a list belongs in another kind of file. */
const usages = (docs: string): ReadonlyArray<string> =>
  readdirSync(docs, { recursive: true, encoding: "utf8" })
    .filter((page) => page.endsWith(".md") && !page.startsWith("list-resources"))
    .map((page) => /```terraform\n(.*?)```/s.exec(readFileSync(join(docs, page), "utf8"))?.[1] ?? `${page} has none`)

needs(["terraform-1.15"], "plansafe docs", (cli) => {
  test("fails its check until it has written, and Terraform finds every example valid and formatted", async () => {
    const out = scratch()
    const args = ["docs", odd, "--out", out]
    expect(await plansafe([...args, "--check"])).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining("index.md is missing")
    })
    expect(await plansafe(args)).toMatchObject({ code: 0, stderr: "" })

    const providers: Record<string, string> = { odd: await built(odd) }
    for (const name of examples) providers[name] = await built(`examples/${name}/provider.ts`)
    await using workspace = await Workspace.make({ cli, providers })
    const blocks = [out, ...examples.map((name) => join(root, "examples", name, "docs"))].flatMap(usages)
    // Two pages may each declare a variable or an output of one name.
    const text = blocks
      .map((block, index) => block.replace(/(variable "|output "|var\.)/g, `$1page${index}_`))
      .join("\n")
    workspace.write(text)

    const validated = await workspace.validate()
    expect(validated.code, validated.output).toBe(0)
    expect(await workspace.run(["fmt", "-check", "-diff"])).toMatchObject({ code: 0, output: "" })
    workspace.write(text.replace("= 1024", "= 1"))
    expect((await workspace.validate()).output).toContain("must be at least 1024")
  })

  test("Terraform plans the examples of every kind, with their imports, moves and provider_meta, and runs the query", async () => {
    await using workspace = await Workspace.make({ cli, providers: { inn: await built(kinds) } })
    for (const [index, [page, text]] of [...pages(inn, new Map())].entries()) {
      const blocks = Array.from(text.matchAll(/```terraform\n(.*?)```/gs), ([, block]) => block)
      const ending = page.startsWith("list-resources") ? "tfquery.hcl" : "tf"
      workspace.write(blocks.join("\n").replace('output "example"', `output "page${index}"`), `page${index}.${ending}`)
    }
    const env = { TF_VAR_code: "c", TF_VAR_key: "k", TF_VAR_more: '["m"]' }
    const planned = await workspace.plan({ env })
    expect([planned.code, planned.changes["inn_room.example"]], planned.output).toEqual([0, "import"])
    const queried = await workspace.run(["query"], { env })
    expect(queried.code, queried.output).toBe(0)
    expect(await workspace.run(["fmt", "-check", "-diff"])).toMatchObject({ code: 0, output: "" })
  })
})
