import { readdirSync, statSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { describe, expect, test } from "vitest"
import { launch } from "../server/plugin/Launched.ts"
import { built, plansafe, scratch } from "../support/Build.ts"
import { project } from "./Project.ts"

const provider = `import { Provider, ProviderConfig } from "plansafe"
export default Provider.make("demo", { config: ProviderConfig.make({}), resources: [] })
`

const expectServed = async (executable: string) => {
  const { call } = await launch(executable, {}, { cwd: scratch() })
  const { diagnostics, provider } = await call("GetProviderSchema")
  expect(diagnostics).toBeUndefined()
  expect(provider).toBeDefined()
}

describe("plansafe build", () => {
  test("writes one executable, which runs from any folder and in any kind of package", async () => {
    const folder = project({
      "my provider/provider.ts": `\ufeffimport "./side effects.ts"\n${provider}`.replaceAll("\n", "\r\n"),
      "my provider/side effects.ts": `import { createRequire } from "node:module"
        const require = createRequire(import.meta.url)
        console.log(await Promise.resolve(require("node:path").basename("a/printed")))
        setInterval(() => {}, 1000)`
    })
    const executable = join("out dir", "deep", "terraform-provider-demo")
    expect(await plansafe(["build", "my provider/provider.ts", "--out", "out dir/deep"], folder)).toEqual({
      code: 0,
      stdout: `${executable}\n`,
      stderr: "printed\nBundling my provider/provider.ts…\n"
    })
    const path = join(folder, executable)
    expect(readdirSync(dirname(path))).toEqual(["terraform-provider-demo"])
    expect(statSync(path).mode & 0o100).toBe(0o100)
    await expectServed(path)
    for (const type of ["module", "commonjs"]) {
      writeFileSync(join(folder, "package.json"), JSON.stringify({ type }))
      await expectServed(path)
    }
  })

  test.each<[string, Record<string, string>, RegExp]>([
    ["a missing entry", {}, /^error: There is no file provider\.ts\. ENTRY is/],
    ["a folder as the entry", { "provider.ts/a": "" }, /^error: There is no file provider\.ts/],
    ["a syntax error", { "provider.ts": "\nconst = 1" }, /^error: Cannot build provider\.ts:\nprovider\.ts:2:7: /],
    ["a missing import", { "provider.ts": `import "./gone.ts"` }, /provider\.ts:1:8: Could not resolve "\.\/gone\.ts"/],
    ["no default export", { "provider.ts": "export const a = 1" }, /has no default export\. End it with: export/],
    ["another default export", { "provider.ts": `export default { name: "a" }` }, /export that is not a provider/],
    ["a module that throws", { "provider.ts": `throw new Error("no")` }, /failed while it was loading: no\n$/],
    ["a rejection left behind", { "provider.ts": `Promise.reject(new Error("no"))\n${provider}` }, /^error: no\n$/],
    ["a folder that cannot be made", { "provider.ts": provider, out: "" }, /^error: Cannot write out.+Give --out/]
  ])("refuses %s without a stack, and writes nothing", async (_, files, message) => {
    const folder = project(files)
    const before = readdirSync(folder, { recursive: true })
    const { code, stdout, stderr } = await plansafe(["build", "provider.ts", "--out", "out"], folder)
    expect(stderr.replace("Bundling provider.ts…\n", "")).toMatch(message)
    expect(stderr).not.toMatch(/^\s+at /m)
    expect({ code, stdout }).toEqual({ code: 1, stdout: "" })
    expect(readdirSync(folder, { recursive: true })).toEqual(before)
  })

  test("leaves no draft when the executable's name is taken by a folder", async () => {
    const folder = project({ "provider.ts": provider, "out/terraform-provider-demo/a": "" })
    await expect(plansafe(["build", "provider.ts", "--out", "out"], folder)).resolves.toMatchObject({ code: 1 })
    expect(readdirSync(join(folder, "out"))).toEqual(["terraform-provider-demo"])
  })

  test("keeps the names of classes, and finds a file beside the entry and then beside the script", async () => {
    const folder = project({
      "word.txt": "source",
      "out/word.txt": "built",
      "provider.ts": `import { readFileSync } from "node:fs"
        import { Provider, ProviderConfig } from "plansafe"
        class NotFoundError extends Error {
          static make = () => new NotFoundError()
          name = this.constructor.name
        }
        const description = NotFoundError.make().name + " " + readFileSync(new URL("word.txt", import.meta.url))
        console.log(description)
        export default Provider.make("demo", { config: ProviderConfig.make({}, { description }) })`
    })
    const { stderr } = await plansafe(["build", "provider.ts", "--out", "out"], folder)
    expect(stderr).toMatch(/^NotFoundError source\n/)
    const { call } = await launch(join(folder, "out/terraform-provider-demo"), {}, { cwd: scratch() })
    expect((await call("GetProviderSchema")).provider?.block?.description).toBe("NotFoundError built")
  })

  test("takes absolute paths", async () => {
    await expectServed(await built(join(project({ "provider.ts": provider }), "provider.ts")))
  })
})
