/** The first program of a Linux zip, with stand-ins for the files beside it. */
import { execFileSync, spawnSync } from "node:child_process"
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, test } from "vitest"
import * as Header from "../../src/cli/package/Header.ts"
import * as Trampoline from "../../src/cli/package/Trampoline.ts"
import { scratch } from "../support/Build.ts"
import * as Namespace from "../support/Namespace.ts"
import { skipOutsideCi } from "../support/Skip.ts"

const has = (program: string): boolean => spawnSync(program, ["--version"]).status === 0

describe.each([
  ["linux_amd64", "x86_64", ".intel_syntax noprefix"],
  ["linux_arm64", "aarch64", ""]
] as const)("%s", (platform, processor, syntax) => {
  const emulator = platform === Header.host ? [] : [`qemu-${processor}`]
  const binutils = `${processor}-linux-gnu-`
  if (![`${binutils}as`, ...emulator].every(has))
    return skipOutsideCi(platform, `needs qemu-user, and binutils for ${processor}`)

  test("the bytes of the listing are those of its instructions", () => {
    const cwd = scratch()
    const { listing } = Trampoline.machines[platform]
    const texts = Trampoline.labels.map((label) => `.org ${Trampoline.offsetOf(label)}\n${label}:`)
    const input = [syntax, listing.replace(/^ +[\da-f]+ |\/\/.*/gm, ""), ...texts, ""].join("\n")
    execFileSync(`${binutils}as`, ["-o", "code.o"], { cwd, input })
    execFileSync(`${binutils}objcopy`, ["-O", "binary", "code.o", "code"], { cwd })
    const written = Buffer.alloc(Trampoline.offsetOf("message"))
    Trampoline.codeOf(listing).copy(written)
    expect(written).toEqual(readFileSync(join(cwd, "code")))
  })

  Namespace.allowed("run", () => {
    const unpacked = () => {
      const folder = join(scratch(), "a b:443")
      const [first, link] = [join(folder, "first"), join(scratch(), "link")]
      mkdirSync(folder)
      writeFileSync(first, Trampoline.make(platform, "provider", "loader"), { mode: 0o755 })
      symlinkSync(first, link)
      const standIn = `#!/bin/bash\nprintf '%s\\n' "$0" "$@"; /usr/bin/printenv odd-name.1`
      for (const name of ["provider", "loader"]) writeFileSync(join(folder, name), standIn, { mode: 0o755 })
      return { folder, first, link }
    }
    /** `hidden` are folders that are empty for it. */
    const run = (file: string, ...hidden: Array<string>) => {
      const script = `${hidden.map((one) => `mount -t tmpfs none ${one} && `).join("")}exec env odd-name.1=kept "$@"`
      const args = ["--map-root-user", "--mount", "sh", "-c", script, "sh", ...emulator, file, "explain", "a b"]
      const { status, stdout, stderr } = spawnSync("unshare", args, { encoding: "utf8" })
      return { status, lines: stdout.split("\n").slice(0, -1), stderr }
    }
    const rest = ["explain", "a b", "kept"]

    test("with glibc, it becomes the provider beside its real self, with the same arguments and variables", () => {
      const { folder, link } = unpacked()
      expect(run(link).lines).toEqual([join(folder, "provider"), ...rest])
    })

    test.each([[["/etc"]], [["/etc", "/proc"]]])("without %j, it becomes the loader", (hidden) => {
      const { folder, first } = unpacked()
      const loading = [join(folder, "loader"), "--library-path", "$ORIGIN", join(folder, "provider")]
      expect(run(first, ...hidden).lines).toEqual([...loading, ...rest])
    })

    test("alone, it says what it needs", () => {
      const { folder, first } = unpacked()
      for (const name of ["provider", "loader"]) rmSync(join(folder, name))
      expect(run(first)).toEqual({
        status: 127,
        lines: [],
        stderr: expect.stringMatching(/^Cannot start.*executable\.\n$/)
      })
    })
  })
})
