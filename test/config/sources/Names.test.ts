import { getDefaultSearchPlaces } from "cosmiconfig/dist/defaults.js"
import { expect, test, vi } from "vitest"
import * as Search from "../../../src/config/sources/Search.ts"
import { make, near, optedIn, read, root, user } from "./Checkout.ts"

test.each([
  ["repo/live/eu/.acmerc", "host: a"],
  ["repo/.acmerc", '// ours\n{"host": "a",}'],
  ["repo/live/eu/.config/acmerc.yaml", "host: a"],
  ["repo/.config/acmerc", "host: a"],
  ["home/.acmerc.yml", "host: a"]
])("%s is read", async (path, content) => {
  const { value, errors, warnings } = await read({ [path]: content })
  expect([value("host"), errors, warnings]).toEqual(["a", [], []])
})

test.each(getDefaultSearchPlaces("acme"))("cosmiconfig's %s is read, or refused with the name to use", async (name) => {
  const content = name === "package.json" ? '{"acme": {"host": "a"}}' : '{"host": "a"}'
  const { value, errors } = await read({ [`repo/${name}`]: content, [user]: "host: b" })
  if (/rc(\.json|\.ya?ml)?$/.test(name)) expect([value("host"), errors]).toEqual(["a", []])
  else expect(errors).toEqual([expect.stringMatching(/Put its settings in \S+acmerc\.yaml/)])
})

test.each([
  ...[".acmerc.YAML", ".acmerc.yaml.txt", ".ACMERC", "acmerc.yml", ".acmerc.json.json", ".config/Acmerc.json"].map(
    (name) => `repo/${name}`
  ),
  "repo/.acmerc.toml",
  "home/.acmerc.ini",
  "home/.config/acme/config.yaml.txt",
  "repo/live/eu/.env.txt",
  "repo/live/eu/.ENV"
])("%s is an error that gives the right name, and opens no gate", async (path) => {
  const { errors, gate } = await read({ [path]: "ACME_HOST: a" }, optedIn)
  expect([errors, gate?.state]).toEqual([[expect.stringMatching(/Rename it to|Put its settings in/)], "undecided"])
})

test.each([
  ["repo/acme.config.ts", 'export default { host: "a" }', root],
  ["repo/.acme.yml", "host: a", root],
  ["repo/.config/acme/config.yaml", "host: a", root],
  ["repo/.config/acme.json", '{"host": "a"}', "repo/.config/acmerc.yaml"],
  ["home/.acmerc", "host: a", "home/.acmerc.yaml"],
  ["home/.config/acme/config", "[default]\nhost = a", user],
  ["home/.config/acme/config.toml", 'host = "a"', user],
  ["home/.config/acmerc.yaml", "host: a", user]
])("%s is an error only if its setting is wanted, and no file of ours is beside it", async (path, content, ours) => {
  expect((await read({ [path]: content })).errors).toEqual([expect.stringMatching(/^host seems to be set in a file/)])
  expect((await read({ [path]: content }, { env: { ACME_HOST: "b" } })).errors).toEqual([])
  expect((await read({ [path]: content, [ours]: "" })).errors).toEqual([])
})

test("in the machine's folder, only a kill switch makes a lookalike an error", async () => {
  expect((await read({ "etc/acme/config.toml": "host = '0.0.0.0'\nno_beta = false" })).errors).toEqual([])
  const { errors, gate } = await read({ "etc/acme/config.toml": "no_beta = true" }, optedIn)
  expect([errors, gate?.state]).toEqual([[expect.stringMatching(/^no_beta seems/)], "undecided"])
})

test("a lookalike that a setting names, or its default, is read", async () => {
  const files = { "repo/live/eu/acme.config.yaml": "host: a" }
  for (const given of [{ block: { path: "acme.config.yaml" } }, { provider: make("acme.config.yaml") }]) {
    const { value, errors } = await read(files, given)
    expect([value("host"), errors]).toEqual(["a", []])
  }
})

test("samples, backups and other tools' files are passed over", async () => {
  const names = [".acmerc.yaml.bak", ".acmerc.example.yaml", "acmerc", "acme.yaml", "live/eu/.env.example"]
  const files = {
    ...Object.fromEntries(names.map((name) => [`repo/${name}`, "host: a"])),
    "repo/package.json": '{"host": "a", "dependencies": {"acme": "1"}}',
    "home/.acmerc": "export ACME_HOST=a",
    "repo/live/eu/.env.txt": "A=b"
  }
  expect(await read(files)).toMatchObject({ errors: [], warnings: [] })
})

test("cosmiconfig searches only when there is a file for it to find", async () => {
  using search = vi.spyOn(Search, "search")
  await read({})
  expect(search).not.toHaveBeenCalled()
  search.mockResolvedValueOnce(new Set())
  expect((await read({ [near]: "host: a" })).value("host")).toBe(null)
})
