import { execFileSync } from "node:child_process"
import { readdirSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { afterEach, expect, test, vi } from "vitest"
import * as Layers from "../../src/cli/dev/Layers.ts"
import { scratch } from "../support/Build.ts"
import { project } from "./Project.ts"

afterEach(() => void vi.unstubAllEnvs())

const evaluated = async (folder: string): Promise<string> => {
  const script = pathToFileURL(await Layers.write(join(folder, "provider.ts"), scratch()))
  const print = `console.log((await (await import("${script}")).load()).default)`
  return execFileSync(process.execPath, ["--input-type=module", "-e", print, script.pathname], {
    encoding: "utf8"
  }).trim()
}

test("the library is bundled again only when one of its files, or the set of its modules, has changed", async () => {
  const library = "node_modules/plansafe"
  const folder = project({
    "provider.ts": 'import { One } from "plansafe"\nexport default One.word',
    "node_modules/effect/Effect.js": "",
    [`${library}/package.json`]: JSON.stringify({
      type: "module",
      sideEffects: false,
      exports: { ".": "./src/index.js", "./server": "./src/server/index.js" }
    }),
    [`${library}/src/index.js`]: 'export * as One from "./One.js"\nexport * as Two from "./Two.js"',
    [`${library}/src/One.js`]: 'export { word } from "./Inner.js"',
    [`${library}/src/Inner.js`]: 'export const word = "old"',
    [`${library}/src/Two.js`]: 'export const word = "two"',
    ...Object.fromEntries(
      ["server/index", "cli/Internals", "cli/dev/Served"].map((one) => [`${library}/src/${one}.js`, ""])
    )
  })
  const cache = join(folder, "plansafe/code")
  vi.stubEnv("XDG_CACHE_HOME", folder)
  const kept = () => readdirSync(cache).map((name) => statSync(join(cache, name)).ino)
  expect(await evaluated(folder)).toBe("old")
  const first = kept()

  writeFileSync(join(folder, "provider.ts"), 'import { One } from "plansafe"\nexport default One.word + "!"')
  expect([await evaluated(folder), kept()]).toEqual(["old!", first])
  writeFileSync(join(folder, library, "src/Inner.js"), 'export const word = "new"')
  expect(await evaluated(folder)).toBe("new!")
  writeFileSync(join(folder, "provider.ts"), 'import { One, Two } from "plansafe"\nexport default One.word + Two.word')
  expect(await evaluated(folder)).toBe("newtwo")
})

test("an author's code and a package share one Effect, however they import it, and no cache is needed", async () => {
  vi.stubEnv("NODE_DISABLE_COMPILE_CACHE", "1")
  const folder = project({
    "node_modules/old/index.js": 'exports.String = require("effect/Schema").String',
    "provider.ts": `import { Schema } from "effect"
import { String } from "effect/Schema"
import old from "old"
import wrapper from "plansafe/config-schemas/wrappers/vault"
const { Attribute } = await import("plansafe")
export default [Schema.String === String, old.String === String, typeof Attribute.required, wrapper.name].join()`
  })
  expect(await evaluated(folder)).toBe("true,true,function,vault")
})

test("a name that plansafe does not export is refused at its line", async () => {
  const folder = project({ "provider.ts": 'import { Atribute } from "plansafe"\nexport default Atribute' })
  await expect(evaluated(folder)).rejects.toThrow(/provider\.ts:1:10: No matching export .* "Atribute"/)
})
