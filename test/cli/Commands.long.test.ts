import { readFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, test, vi } from "vitest"
import { plansafe, root } from "../support/Build.ts"
import { project } from "./Project.ts"

vi.stubEnv("NO_COLOR", "1")

const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"))
const folder = project({ file: "", "broken.ts": `throw new TypeError("broken")` })

/** For each command, arguments that are well formed and fail. */
const failing: Readonly<Record<string, ReadonlyArray<string>>> = {
  init: ["file"],
  generate: ["file"],
  run: ["--wrapper", "broken.ts", "--", "true"],
  guarded: ["broken.ts"],
  dev: ["broken.ts", "--", "true"],
  build: ["broken.ts", "--out", "out"],
  package: ["broken.ts", "--out", "out", "--release", "1.0.0"],
  gather: [".", "--out", "out"],
  docs: ["broken.ts", "--out", "out"],
  explain: ["broken.ts"],
  gates: ["broken.ts"],
  stages: ["file", "file"]
}

const run = async (...args: ReadonlyArray<string>) => {
  const ran = await plansafe(args, folder)
  expect(ran.stdout + ran.stderr).not.toContain("\x1b")
  expect(ran.stderr).not.toMatch(/^\s+at /m)
  return ran
}

describe.concurrent("the command line", () => {
  test("lists the commands that are tested here, and the manual has each", async () => {
    const listed = Array.from((await run("--help")).stdout.matchAll(/^ {2}(?!help)([a-z]+) /gm), ([, name]) => name)
    expect(listed).toEqual(Object.keys(failing))
    const manual = readFileSync(join(root, "docs/cli.md"), "utf8")
    for (const name of listed) expect(manual).toContain(`\`plansafe ${name} `)
  })

  test.each(Object.entries(failing))("%s has help, a version, 1 for a failure and 2 for misuse", async (name, args) => {
    const help = expect.stringContaining(`Usage: plansafe ${name} `)
    expect(await run(name, "--help")).toEqual({ code: 0, stdout: help, stderr: "" })
    expect(await run(name, "--version")).toEqual({ code: 0, stdout: `${version}\n`, stderr: "" })
    expect(await run(name, ...args)).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(/^error: /m) })
    // Only `guarded` needs no argument.
    const misuse = name === "guarded" ? ["--no-such-flag"] : []
    expect(await run(name, ...misuse)).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(/^error: .*--help/s)
    })
  })

  test.each([
    [[], "Usage: plansafe"],
    [["biuld"], "Did you mean build?"],
    [["init", "3d"], "--name"],
    [["dev", "provider.ts", "terraform", "plan", "-out=a"], "The CLI goes after --"],
    [["dev", "provider.ts", "--inspect-port", "70000", "--", "true"], "A port is from 0 to 65535"]
  ])("exits with 2 for %j", async (args, message) => {
    expect(await run(...args)).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) })
  })
})
