/** What an executable that is compiled ahead of time keeps of Bun. */
import { execFileSync } from "node:child_process"
import { writeFileSync } from "node:fs"
import { join, resolve } from "node:path"
import { expect, test } from "vitest"
import * as Bundle from "../../src/cli/Bundle.ts"
import * as Trim from "../../src/cli/bundle/Trim.ts"
import * as Executable from "../../src/cli/package/Executable.ts"
import * as Header from "../../src/cli/package/Header.ts"
import { project } from "./Project.ts"

test("a provider as the library alone makes it names no interpreter, and no global by a variable", async () => {
  const modules = await Bundle.modules("examples/azuread/provider.ts", Bundle.main("1.0.0", undefined))
  expect(await Trim.unused(modules, true)).toContain("interpreter")
  const code = [...Trim.legible(modules).values()].join("\n")
  expect(code).toContain('globalThis["~effect/Fiber/currentFiber"]')
  expect(code).not.toContain("globalThis[currentFiberTypeId")
})

test("commander's help is sorted without collation tables, and an author's own sorting keeps them", async () => {
  const folder = project({
    "main.ts": `import { Command } from "${resolve("node_modules/commander/esm.mjs")}"
      const help = new Command().configureHelp({ sortOptions: true }).option("--zone").option("--area").helpInformation()
      console.log(help.match(/--\\w+/g).join(), ["z", "ä"].sort((a, b) => a.localeCompare(b, "de")).join())`
  })
  const modules = await Bundle.modules(join(folder, "main.ts"), `import "${Bundle.entryModule}"`)
  expect([...modules.values()].join().match(/localeCompare/g)).toHaveLength(1)
  const executable = join(folder, "compiled")
  writeFileSync(executable, await Executable.compile(modules, Header.host, true), { mode: 0o755 })
  expect(execFileSync(executable, { encoding: "utf8" })).toBe("--area,--help,--zone ä,z\n")
}, 120_000)

test("mysql2, which writes its row parsers at run time, keeps the interpreter", async () => {
  const modules = await Bundle.modules("examples/mysql/provider.ts", Bundle.main("1.0.0", undefined))
  expect(await Trim.unused(modules, true)).not.toContain("interpreter")
})

test("code that makes a function from text, formats a number or compresses still runs", async () => {
  const folder = project({
    "main.ts": `import { brotliCompressSync, brotliDecompressSync } from "node:zlib"
      import * as Effect from "effect/Effect"
      const product = new Function("a", "return a * " + process.argv[2])(1000)
      const text = Effect.runSync(Effect.sync(() => product.toLocaleString("de")))
      console.log(String(brotliDecompressSync(brotliCompressSync(text))))`
  })
  const modules = await Bundle.modules(join(folder, "main.ts"), `import "${Bundle.entryModule}"`)
  const executable = join(folder, "compiled")
  writeFileSync(executable, await Executable.compile(modules, Header.host, true), { mode: 0o755 })
  expect(execFileSync(executable, ["1234"], { encoding: "utf8" })).toBe("1.234.000\n")
}, 120_000)
