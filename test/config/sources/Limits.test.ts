import { readdirSync } from "node:fs"
import { describe, expect, test } from "vitest"
import { plansafe, root, scratch } from "../../support/Build.ts"
import { folder, read } from "./Folder.ts"
import { explosion, nested, scripts } from "./Hostile.ts"

const mebibyte = 1024 * 1024

const explain = async (directory: string, ...args: Array<string>) => {
  const entry = `${root}test/config/sources/provider.ts`
  const { code, stdout } = await plansafe(["explain", entry, "--json", ...args], directory)
  return { code, details: JSON.parse(stdout).diagnostics.map(({ detail }: { detail: string }) => detail) }
}

describe("no code runs", () => {
  test.each([{}, { DEMO_CONFIG: "imports.json" }])("and no import is followed, with %j", async (env) => {
    const marks = scratch()
    const { values, errors } = await read(scripts(marks), env)
    expect(values.retries).not.toBeTypeOf("number")
    expect(errors).toContainEqual(expect.stringContaining("other files cannot be imported"))
    expect(readdirSync(marks)).toEqual([])
  })

  test.each(["named.js", "named.cjs", "named.mjs", "named.ts"])("when the named file is %s", async (name) => {
    const marks = scratch()
    const { errors } = await read(scripts(marks), { DEMO_CONFIG: name })
    expect(errors).toContainEqual(expect.stringContaining(`${name}:1`))
    expect(readdirSync(marks)).toEqual([])
  })

  // cosmiconfig looks in the process's own directory, which only another process can have.
  test("in the command's working directory", async () => {
    const marks = scratch()
    const ran = await explain(folder(scripts(marks)))
    expect(ran).toEqual({ code: 1, details: expect.arrayContaining([expect.stringContaining("never run as code")]) })
    expect(readdirSync(marks)).toEqual([])
  })
})

test.each([
  [".env", "DEMO_ACCOUNT=a\n#"],
  [".demorc.yaml", "account: a\n#"],
  [".demorc.json", '{"account": "a"}']
])("%s may have 1 MiB, and not a byte more", async (name, text) => {
  expect((await read({ [name]: text.padEnd(mebibyte) })).values).toEqual({ account: "a" })
  const { errors } = await read({ [name]: text.padEnd(mebibyte + 1) })
  expect(errors).toEqual([expect.stringContaining(`${name} is larger than the limit of 1 MiB`)])
})

test.each(Object.entries(nested))("%s may nest 64 levels, and no more", async (_, make) => {
  expect((await read(make(64))).errors).toEqual([])
  for (const depth of [65, 1000]) {
    const { errors } = await read(make(depth))
    expect(errors).toEqual([expect.stringMatching(/^\.demorc\.\w+:\d+ is nested more than 64 levels deep/)])
  }
})

test.each([".demorc.yaml", ".demorc.json"])("%s with nothing but opening brackets is refused", async (name) => {
  const { errors } = await read({ [name]: "[".repeat(mebibyte) })
  expect(errors).toEqual([`${name}:1 is nested more than 64 levels deep.`])
})

test("an alias explosion is refused", async () => {
  const { errors } = await read(explosion)
  expect(errors).toEqual([".demorc.yaml:7 has aliases that expand to more than 100000 values."])
})

test("so is one long text with many aliases", async () => {
  const { errors } = await read({
    ".demorc.yaml": `account: &a ${"x".repeat(500_000)}\nzones: [${"*a,".repeat(1000)}]`
  })
  expect(errors).toEqual([".demorc.yaml:2 has aliases that expand to more than 16 MiB."])
})

test("the command refuses files past a limit", async () => {
  expect(await explain(folder({ ...explosion, ".env": "\n".repeat(mebibyte + 1) }))).toEqual({
    code: 1,
    details: [expect.stringMatching(/^\.env is larger/), expect.stringMatching(/^\.demorc\.yaml:7 has aliases/)]
  })
})
