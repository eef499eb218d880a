import { execFileSync, spawnSync } from "node:child_process"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import * as Glibc from "../../src/cli/package/Glibc.ts"
import { scratch } from "../support/Build.ts"
import { skipOutsideCi } from "../support/Skip.ts"

if (["micromamba", "qemu-aarch64"].some((program) => spawnSync(program, ["--version"]).status !== 0))
  skipOutsideCi("glibc for arm64", "needs micromamba and qemu-user")
else
  test("glibc for arm64 runs, cut down as a zip has it", { timeout: 300_000 }, async () => {
    const { loader, files } = (await Glibc.get("linux_arm64")) ?? expect.fail()
    const cwd = scratch()
    for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content, { mode: 0o755 })
    expect(String(execFileSync("qemu-aarch64", [loader, "./libc.so.6"], { cwd }))).toMatch(/^GNU C Library/)
  })
