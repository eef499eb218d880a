/** Which dependencies can go into an executable. */
import { existsSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import * as Bundle from "../../src/cli/Bundle.ts"
import * as CreateRequire from "../../src/cli/bundle/CreateRequire.ts"
import * as Dependencies from "../../src/cli/package/Dependencies.ts"
import * as Licences from "../../src/cli/package/Licences.ts"
import { plansafe, root } from "../support/Build.ts"
import { project } from "./Project.ts"

test("each package that loads code from outside the bundle fails the packaging by its name", async () => {
  const packages = {
    addon: 'module.exports = require("./fast.node")',
    built: "module.exports = 1",
    importer: "exports.load = (name) => import(name)",
    requirer: "exports.load = (name) => require(name)",
    prefixed: 'exports.load = (name) => require("driver-" + name)',
    creator: 'exports.load = () => require("node:module").createRequire(__filename)("./more.js")',
    waived: "exports.load = (name) => import(name)"
  }
  const folder = project({
    ...Object.fromEntries(
      Object.entries(packages).flatMap(([name, code]) => [
        [`node_modules/${name}/package.json`, JSON.stringify({ name })],
        [`node_modules/${name}/index.js`, code]
      ])
    ),
    "node_modules/addon/fast.node": "",
    "node_modules/built/binding.gyp": "",
    "provider.ts": `globalThis.later = () => [${Object.keys(packages).map((name) => `require("${name}")`)}]
      export { default } from ${JSON.stringify(join(root, "examples/storage/provider.ts"))}`
  })
  const command = ["package", "provider.ts", "--out", "release", "--allow-unbundled", "waived"]
  const { code, stderr } = await plansafe(command, folder)
  expect(stderr.match(/^- .*/gm)?.sort(), stderr).toEqual([
    "- addon: index.js loads the native addon fast.node",
    "- built: has a native addon",
    "- creator: index.js uses createRequire, which loads files at run time",
    "- importer: index.js:1 imports a path that is computed at run time",
    "- prefixed: index.js:1 requires a path that is computed at run time",
    "- requirer: index.js:1 requires a path that is computed at run time"
  ])
  expect([code, existsSync(join(folder, "release"))]).toEqual([1, false])
})

test("ordinary packages pass", async () => {
  const names = ["@microsoft/microsoft-graph-client", "mysql2", "undici", "yaml"]
  const source = names.map((name, index) => `export * as a${index} from "${name}"`).join("\n")
  const entry = join(root, "examples/storage/provider.ts")
  const contents = await Bundle.contents(entry, source)
  expect((await Dependencies.shipped(entry, source)).map(({ name }) => name)).toEqual(expect.arrayContaining(names))
  expect(Dependencies.obstacles(contents, [])).toEqual([])
})

test.each([
  [false, "const require = createRequire(import.meta.url); require('fs'); require('node:os') // require(x)"],
  [false, "const fs = createRequire(import.meta.url)('fs')"],
  [false, "var $r = /* @__PURE__ */ createRequire(new URL(import.meta.url)); export const a = 1"],
  [true, "const require = createRequire(import.meta.url); require('fs'); require('./package.json')"],
  [true, "const $r = createRequire(import.meta.url); export const load = (name) => $r(name)"],
  [true, "const r = createRequire(import.meta.url); r.resolve('fs')"],
  [true, "export const r = createRequire(import.meta.url)"],
  [true, "const r = createRequire(import.meta.url); export { r }"],
  [true, "globalThis.require = createRequire(import.meta.url)"],
  [true, "const make = createRequire; make(import.meta.url)('a')"]
])("createRequire loads files is %s for %s", async (loads, code) => {
  const folder = project({ "a.js": `import { createRequire } from "node:module"\n${code}` })
  expect(await CreateRequire.loadsFiles(join(folder, "a.js"))).toBe(loads)
})

test("every package that plansafe itself brings into a provider has its licence's text", async () => {
  const entry = join(root, "examples/storage/provider.ts")
  const packages = await Dependencies.shipped(entry, Bundle.main("1.0.0", undefined))
  const notices = String(Licences.files(entry, packages, [])["THIRD_PARTY_LICENSES.txt"])
  expect(notices).toMatch(/momoa .*\s+Apache License\s+Version 2\.0/)
  expect(notices.match(/.*\n\n.*has no licence file/g)).toBeNull()
})

test("each package with code in the modules is named, even one that nothing can reach", async () => {
  const entry = join(
    project({
      "provider.ts": 'import { used } from "sdk"; export default used',
      "node_modules/sdk/package.json": '{ "name": "sdk", "type": "module" }',
      "node_modules/sdk/index.js": 'export const used = 1; export const unused = () => import("parser")',
      "node_modules/parser/package.json": '{ "name": "parser", "type": "module" }',
      "node_modules/parser/index.js": "export const parse = (text) => text"
    }),
    "provider.ts"
  )
  const source = Bundle.main("1.0.0", undefined)
  const code = [...(await Bundle.modules(entry, source)).values()].join("\n")
  // The bundler writes each file's path above its code.
  const inCode = Array.from(code.matchAll(/^\/\/ .*node_modules\/((?:@[^/]+\/)?[^/]+)\//gm), ([, name]) => name)
  const named = (await Dependencies.shipped(entry, source)).map(({ name }) => name)
  expect(inCode).toContain("parser")
  expect(named).toEqual(expect.arrayContaining(inCode))
})
