import * as Fs from "node:fs"
import { dirname, join } from "node:path"
import * as Schema from "effect/Schema"
import { beforeAll, beforeEach, describe, expect, test, vi } from "vitest"
import { parse } from "yaml"
import * as Docs from "../../src/cli/Docs.ts"
import * as internals from "../../src/cli/Internals.ts"
import { Attribute, Provider, ProviderConfig } from "../../src/index.ts"
import { root, scratch } from "../support/Build.ts"
import * as Memory from "../support/Memory.ts"
import odd, { loads } from "./DocsProvider.ts"

let printed: Array<string> = []

beforeEach(() => {
  printed = []
  for (const stream of ["log", "error"] as const)
    vi.spyOn(console, stream).mockImplementation((line) => void printed.push(line))
})

const project = (files: Record<string, string | Uint8Array> = {}) => {
  const folder = scratch()
  const at = (path: string) => join(folder, path)
  const write = (path: string, text: string | Uint8Array) => {
    Fs.mkdirSync(dirname(at(path)), { recursive: true })
    Fs.writeFileSync(at(path), text)
  }
  for (const [path, text] of Object.entries(files)) write(path, text)
  return {
    at,
    write,
    read: (path: string) => Fs.readFileSync(at(path), "utf8"),
    files: () =>
      Fs.readdirSync(at("docs"), { recursive: true, encoding: "utf8" })
        .filter((name) => name.endsWith(".md"))
        .sort(),
    docs: (check = false, provider = odd) =>
      Docs.update({ provider, internals }, at("my provider.ts"), { out: at("docs"), check })
  }
}

test("a gate that its list names by default is shown as open", async () => {
  const { docs, read } = project()
  const config = ProviderConfig.make({
    features: Attribute.optional(Attribute.set(Schema.String), { default: ["Glow"] })
  })
  for (const name of ["glow", "tint"]) config.feature(name, { enable: "features", default: "closed" })
  await docs(false, Provider.make("lamp", { config }))
  expect(read("docs/index.md")).toMatch(/Glow features are allowed .* set `features` without `"glow"`/)
  expect(read("docs/index.md")).toMatch(/Tint features are refused .* add `"tint"` to `features`/)
})

test("a compound import id is shown in its form", async () => {
  const { docs, read } = project()
  const { resource } = Memory.resource(
    "record",
    { zone: Attribute.required(Schema.String) },
    { import: ["zone", "id"] }
  )
  await docs(false, Provider.make("dns", { resources: [resource] }))
  expect(read("docs/resources/record.md")).toMatch(
    /has the form `ZONE\/ID`: the values of `zone` and `id`.*import .*ZONE\/ID/s
  )
})

const examples = Fs.readdirSync(join(root, "examples")).filter(
  (name) => !name.endsWith("-wrapped") && Fs.existsSync(join(root, "examples", name, "provider.ts"))
)

test.each(examples)("the committed docs of the %s example are current (npm run example-docs)", async (name) => {
  const entry = join(root, "examples", name, "provider.ts")
  const out = join(root, "examples", name, "docs")
  await Docs.update({ provider: (await import(entry)).default, internals }, entry, { out, check: true })
  expect(printed).toEqual([`The pages in ${out} are up to date.`])
})

describe("the pages", () => {
  let index: string
  let thing: string

  beforeAll(async () => {
    const pages = internals.pages(odd, new Map())
    index = pages.get("index.md") as string
    thing = pages.get("resources/thing.md") as string
  })

  test("keep a description as text in the front matter", () => {
    expect(parse(index.split(/^---$/m)[1] as string)).toEqual({
      page_title: "odd Provider",
      description: 'Says "yes": # no --- key: value'
    })
  })

  test("show no secret default, however it is nested", () => {
    expect(index).toContain("- `token` (`string`, sensitive) It has a default.")
    expect(index + thing).not.toContain("hunter2")
  })

  test("give the sources in their declared order, and run none of the author's", () => {
    expect(index).toMatch(
      /^3\. Every one of .*`\.oddrc\.json`.*`config_file` names one more.*`profile` picks.*\n4\. .*`odd\.env`.*\n5\. From the vault\.\n6\. The default/m
    )
    expect(loads).toEqual([])
  })

  test.each([
    "the first that is set wins: `ODD_REGION`, `ODD_DEFAULT_REGION`. Its old name is `zone`.",
    "- `zone` (`string`) **Deprecated.** Use `region`.",
    '`";"` separates the elements',
    "\n| `use_oidc` | `client_id` |",
    "use_oidc  = true",
    "To turn them off, set `preview = false` in the provider block (or `ODD_PREVIEW=false`)."
  ])("say of the provider: %s", (text) => expect(index).toContain(text))

  test.each([
    "~> **Deprecated.** Use another.",
    '**Preview** value: `"fast"`.',
    '= "a\\"\\u0024{b}"',
    "= var.version_value",
    "= var.password",
    "- `password` (`string`, write-only)",
    "Like \\<name> or `<id>`.\n\n  # No heading of the page\n\n  Changing it may force replacement.",
    "| `a\\|b` | `label` must match /^(a\\|b)\\*\\_\\$/. |",
    '`ignore_validation = ["a|b"]`. In the provider block, `"odd_thing.a|b"`',
    "- Set at least one of `left` and `label`.",
    "If it is not set, it inherits the provider's `region`.",
    "It holds the provider's `tags`, with the entries of `tags` laid over them.",
    "- `disk` (set of blocks, at least 2, at most 4) See [its schema](#nested-disk).",
    '<a id="nested-status"></a>\n\n### Nested Schema for `status`\n\nRead-Only:\n\n- `name`',
    "`1h` to create, `20m` to read",
    "This resource cannot be imported."
  ])("say of a resource: %s", (text) => expect(thing).toContain(text))
})

describe("the folder", () => {
  test("takes the author's examples, notes and import command, from files with a BOM, CRLF or UTF-16 too", async () => {
    const { docs, read } = project({
      "examples/resources/odd_thing/resource.tf": "\uFEFF# ```\r\nmain\r\n",
      "examples/resources/odd_thing/resource-more.tf": Buffer.from("\uFEFFmore", "utf16le"),
      "examples/resources/odd_thing/notes.md": "\uFEFF---\r\nsubcategory: 'A: b'\r\n---\r\n\r\n## Mine\r\n",
      "examples/provider/notes.md": "About it.\n\n---\n\nMore.\n\n---\n",
      "examples/resources/thing/resource.tf": "misplaced"
    })
    await docs()
    expect(read("docs/resources/thing.md")).toContain(
      "````terraform\n# ```\nmain\n````\n\n```terraform\nmore\n```\n\n## Mine\n\n## Schema"
    )
    expect(read("docs/resources/thing.md")).toContain('\nsubcategory: "A: b"\n')
    expect(read("docs/index.md")).toContain("About it.\n\n---\n\nMore.")
    expect(printed[0]).toMatch(/^warning: .*resources.thing is not used/)
  })

  test.each(["title: x", "subcategory: [", "subcategory: [a]", "words"])(
    "refuses the front matter %s by the file's name",
    async (line) => {
      const { docs } = project({ "examples/provider/notes.md": `---\n${line}\n---\n` })
      await expect(docs()).rejects.toThrow(/notes\.md can hold only/)
    }
  )

  test("loses the pages of types that are gone, and none of the author's", async () => {
    const { docs, files } = project({ "docs/guides/start.md": "mine", "docs/resources/old.md": "mine" })
    await docs()
    expect(files()).toEqual([
      "data-sources/bare.md",
      "guides/start.md",
      "index.md",
      "resources/old.md",
      "resources/thing.md"
    ])
    await docs(false, Provider.make("odd", {}))
    expect(files()).toEqual(["guides/start.md", "index.md", "resources/old.md"])
  })

  test("is left as it is if a page of the author's is in the way", async () => {
    const { docs, files, read } = project({ "docs/resources/thing.md": "mine" })
    await expect(docs()).rejects.toThrow(/Nothing was written.*\n.*thing\.md was not written by plansafe docs\nMove/)
    expect(files()).toEqual(["resources/thing.md"])
    expect(read("docs/resources/thing.md")).toBe("mine")
  })

  test("is checked without a write, naming each page and the command", async () => {
    const { docs, at, read, write, files } = project()
    await docs()
    Fs.renameSync(at("docs/resources/thing.md"), at("docs/resources/gone.md"))
    write("docs/index.md", `${read("docs/index.md")}edited`)
    const before = files()
    expect(await docs(true).catch(({ message }) => message.split("\n"))).toEqual([
      "The docs are out of date:",
      `  ${at("docs/index.md")} is stale`,
      `  ${at("docs/resources/thing.md")} is missing`,
      `  ${at("docs/resources/gone.md")} is left over`,
      `To update them, run: plansafe docs '${at("my provider.ts")}' --out ${at("docs")}`
    ])
    expect(files()).toEqual(before)
    expect(read("docs/index.md")).toMatch(/edited$/)
    await docs()
    await expect(docs(true)).resolves.toBeUndefined()
  })

  test("is current with CRLF and a BOM, and is not rewritten", async () => {
    const { docs, read, write } = project()
    await docs()
    const checkedOut = `\uFEFF${read("docs/index.md").replaceAll("\n", "\r\n")}`
    write("docs/index.md", checkedOut)
    await docs(true)
    await docs()
    expect(read("docs/index.md")).toBe(checkedOut)
  })

  test("must be a folder", async () => {
    await expect(project({ docs: "a file" }).docs()).rejects.toThrow(/Cannot write .*Give --out a folder/)
  })
})
