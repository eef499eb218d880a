import { join } from "node:path"
import { expect, test } from "vitest"
import * as CliConfig from "../../src/cli/dev/CliConfig.ts"
import * as SourceAddresses from "../../src/cli/dev/SourceAddresses.ts"
import { project } from "./Project.ts"

const requires = (body: string) => `terraform {\n  required_providers {\n${body}\n  }\n}\n`
const shop = requires(`shop = { source = "me/shop" }`)

test.each<[string, Record<string, string>, Array<string>]>([
  ["no requirement", { "a.tf": "" }, ["terraform.local/local/shop", "hashicorp/shop"]],
  ["a BOM, CRLF and capitals", { "a.tf": `\ufeff${shop.replace("me", "Me").replaceAll("\n", "\r\n")}` }, ["me/shop"]],
  ["another local name", { "a.tofu": requires(`s = { version = "1", source = "a.b/c/shop" }`) }, ["a.b/c/shop"]],
  [
    "another type",
    { "a.tf": requires(`shop = {\nconfiguration_aliases = [shop.a]\nsource = "me/store"\n}\nb = { source = "me/b" }`) },
    ["me/store"]
  ],
  ["a type alone", { "a.tf": requires(`shop = { source = "shop" }`) }, ["hashicorp/shop"]],
  [
    "JSON",
    {
      "a.tf.json": JSON.stringify({ terraform: [{ required_providers: [{ shop: { source: "me/shop" } }] }] }, null, 1)
    },
    ["me/shop"]
  ],
  [
    "comments, heredocs and a module of that name",
    {
      "a.tf": `locals {\n a = <<-T\n${shop.replace("me/", "doc/")}\n T\n b = "{ # \\""\n}\nmodule "m" { source = "x/y/shop" }
        ${requires(`# shop = { source = "old/shop" }\n/* shop = { source = "older/shop" } */ shop = { source = "me/shop" }`)}`
    },
    ["me/shop"]
  ],
  [
    "local and installed modules",
    {
      "a.tf": `module "m" {\n a = var.a\n source = "./m"\n}`,
      "m/a.tf": `${shop}module "loop" { source = "../m" }`,
      ".terraform/modules/modules.json": `{"Modules":[{"Key":"far","Dir":".terraform/modules/far"}]}`,
      ".terraform/modules/far/a.tf": shop.replace("me/", "far/")
    },
    ["me/shop", "far/shop"]
  ]
])("the address is found with %s", (_, files, addresses) => {
  expect(SourceAddresses.of("shop", project(files))).toEqual(addresses)
})

test("each CLI keeps the files that it would have read", () => {
  const HOME = project({
    ".terraformrc": "# classic",
    ".tofurc": "# tofu",
    named: "# named",
    ".terraform.d/more.tfrc": "# more",
    "xdg/opentofu/tofurc": "# xdg",
    "xdg/opentofu/a.tfrc": "# beside"
  })
  const read = (isTofu: boolean, env = {}) =>
    CliConfig.make({ isTofu, env: { HOME, ...env } }, ["me/shop"], "/dev").match(/(?<=# )\w+/g)
  expect(read(false)).toEqual(["classic", "more"])
  expect(read(true)).toEqual(["tofu", "more"])
  expect(read(true, { TF_CLI_CONFIG_FILE: join(HOME, "named") })).toEqual(["named"])
  expect(read(true, { HOME: project({}), XDG_CONFIG_HOME: join(HOME, "xdg") })).toEqual(["xdg", "beside"])
})

test("a broken file of tokens is named, and not quoted", () => {
  const HOME = project({ ".terraform.d/credentials.tfrc.json": '{"token": hunter2}' })
  expect(() => CliConfig.make({ isTofu: false, env: { HOME } }, [], "")).toThrow(
    /^(?!.*hunter2).*tfrc\.json is not valid/
  )
})
