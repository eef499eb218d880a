import { createHash } from "node:crypto"
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { basename, join } from "node:path"
import * as Schema from "effect/Schema"
import { unzipSync } from "fflate"
import { Attribute, Block, Provider, ProviderConfig } from "plansafe"
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest"
import * as Gather from "../../src/cli/Gather.ts"
import * as internals from "../../src/cli/Internals.ts"
import { protocolsOf } from "../../src/cli/Package.ts"
import * as Header from "../../src/cli/package/Header.ts"
import * as Layout from "../../src/cli/package/Layout.ts"
import * as Pinned from "../../src/cli/package/Pinned.ts"
import * as ReleaseFiles from "../../src/cli/package/ReleaseFiles.ts"
import * as VersionAndAddress from "../../src/cli/package/VersionAndAddress.ts"
import { scratch } from "../support/Build.ts"

const misused = (problem: string): never => {
  throw new Error(`usage: ${problem}`)
}

const file = (content: Buffer | string, name = "file"): string => {
  const path = join(scratch(), name)
  writeFileSync(path, content)
  return path
}

test.each<[string, string, ReadonlyArray<string | undefined>]>([
  ["ELF", `7f454c4602010100${"00".repeat(10)}3e00`, ["linux_amd64"]],
  ["ELF with GNU's mark", `7f454c4602010103${"00".repeat(10)}b700`, ["linux_arm64"]],
  ["32-bit ELF", `7f454c4601010100${"00".repeat(10)}2800`, [undefined]],
  ["FreeBSD's ELF", `7f454c4602010109${"00".repeat(10)}3e00`, [undefined]],
  ["Mach-O", "cffaedfe0c000001", ["darwin_arm64"]],
  ["universal Mach-O", `cafebabe0000000201000007${"00".repeat(16)}0100000c`, ["darwin_amd64", "darwin_arm64"]],
  ["PE", `4d5a${"00".repeat(58)}400000005045000064aa`, ["windows_arm64"]],
  ["a script", Buffer.from("#!/bin/sh").toString("hex"), []]
])("the platforms of a wrapped executable are read from its header: %s", (_, header, platforms) => {
  expect(Header.platformsIn(Buffer.from(header.padEnd(256, "0"), "hex"))).toEqual(platforms)
})

describe("the version and address", () => {
  const versionBelow = (json: string) =>
    VersionAndAddress.version(join(file(json, "package.json"), "../a/b.ts"), undefined, misused)

  test("the version is --release, or the nearest package.json's, or 0.1.0", () => {
    expect(VersionAndAddress.version("a.ts", "v2.0.0-beta.1", misused)).toBe("2.0.0-beta.1")
    expect(versionBelow(`\uFEFF{\r\n"version": "3.4.5"}`)).toBe("3.4.5")
    expect(versionBelow("{}")).toBe("0.1.0")
    expect(VersionAndAddress.version("/provider.ts", undefined, misused)).toBe("0.1.0")
  })

  test.each(["{", "null", `{"version":"1.0"}`])("a package.json of %s is named, with the way out", (json) => {
    expect(() => versionBelow(json)).toThrow(/package\.json.*give --release/)
  })

  test.each(["", "1.2", "01.2.3", "1.2.3-a_b", "1.2.3/../x", "1.2.3+build"])("--release '%s' is refused", (given) => {
    expect(() => VersionAndAddress.version("a.ts", given, misused)).toThrow(/^usage: --release/)
  })

  test("the address is local unless --source gives one, in any case", () => {
    expect(VersionAndAddress.address("dns", undefined, misused)).toBe("terraform.local/local/dns")
    expect(VersionAndAddress.address("dns", "Example.com:8443/My-Org/DNS", misused)).toBe("example.com:8443/my-org/dns")
  })

  test.each(["org/dns", "../org/dns", "a.com/../dns", "a.com/org/other"])("--source %s is refused", (given) => {
    expect(() => VersionAndAddress.address("dns", given, misused)).toThrow(/^usage: --source must/)
  })
})

test("protocol 5 is claimed only for a schema without a nested attribute, at any depth", async () => {
  const inner = { name: Attribute.optional(Schema.String) }
  const nested = { object: Attribute.optional(Attribute.object(inner)) }
  const claimed = (config: ProviderConfig.Any) => protocolsOf({ provider: Provider.make("a", { config }), internals })
  expect(await claimed(ProviderConfig.make({ block: Block.list(inner) }))).toEqual([5, 6])
  expect(await claimed(ProviderConfig.make(nested))).toEqual([6])
  expect(await claimed(ProviderConfig.make({ block: Block.list(nested) }))).toEqual([6])
})

beforeEach(() => {
  for (const stream of ["log", "error"] as const) vi.spyOn(console, stream).mockImplementation(() => {})
})
afterEach(() => {
  vi.restoreAllMocks()
  vi.unstubAllEnvs()
})

describe("a download", () => {
  let cache: string
  beforeEach(() => {
    cache = scratch()
    vi.stubEnv("XDG_CACHE_HOME", cache)
  })

  test("is made once, and is checked at every use", async () => {
    const download = vi.fn(async (folder: string) => {
      for (const name of ["a", "b"]) writeFileSync(join(folder, name), name)
      return folder
    })
    const sha256 = createHash("sha256").update("ab").digest("hex")
    const get = () => Pinned.get({ title: "Tool 1", folder: "tool", files: ["a", "b"], origin: "it", sha256, download })
    const folder = join(cache, "plansafe/tool")
    expect([await get(), await get(), download.mock.calls.length]).toEqual([folder, folder, 1])
    writeFileSync(join(folder, "b"), "changed")
    await expect(get()).rejects.toThrow(`${folder} does not hold the Tool 1 that its makers published. Delete it`)
  })

  const other = Header.host === "linux_arm64" ? "linux_amd64" : "linux_arm64"
  const compiled = Buffer.from("compiled")

  test.runIf(process.platform === "linux")(
    "is not needed for this machine's glibc, whose source is named",
    async () => {
      vi.stubEnv("PATH", scratch())
      const { beside, notices } = await Layout.of(Header.host, compiled)
      expect(Header.platformsIn(Buffer.from(beside["libc.so.6"] ?? ""))).toEqual([Header.host])
      const [, distribution] = /^PRETTY_NAME="(.*)"/m.exec(readFileSync("/etc/os-release", "utf8")) ?? []
      expect(notices.at(-1)?.title).toMatch(/^GNU C Library .* version 2\.\d+$/)
      expect(notices.at(-1)?.text).toContain(`It is the build of ${distribution}`)
      expect([readdirSync(cache), vi.mocked(console.error).mock.calls]).toEqual([[], []])
    }
  )

  test("of another platform's glibc is left out, with a warning, if there is no micromamba", async () => {
    vi.stubEnv("PATH", scratch())
    expect(await Layout.of(other, compiled)).toMatchObject({ executable: compiled, beside: {} })
    expect(console.error).toHaveBeenLastCalledWith(expect.stringMatching(/^warning: .*Alpine.*Install micromamba/))
  })

  test.each([
    ["echo offline >&2; exit 1", "offline"],
    [
      `for arg; do prefix=$last; last=$arg; done
      for processor in x86_64 aarch64; do
        mkdir -p "$prefix/$processor-conda-linux-gnu/sysroot/lib64" && cd "$prefix/$processor-conda-linux-gnu/sysroot/lib64"
        touch ld-linux-x86-64.so.2 ld-linux-aarch64.so.1 libc.so.6 libm.so.6 libdl.so.2 libpthread.so.0
      done`,
      "not what its makers published"
    ]
  ])("that goes wrong says where to put the files, and leaves none: %#", async (script, why) => {
    const bin = scratch()
    writeFileSync(join(bin, "micromamba"), `#!/bin/sh\n${script}`, { mode: 0o755 })
    vi.stubEnv("PATH", `${bin}:${process.env.PATH}`)
    const { message } = await Layout.of(other, compiled).catch((error) => error)
    expect(message).toMatch(/^Cannot get glibc 2\.34 for linux_\w+\. Check the network, or copy ld-linux.*conda-forge/)
    expect(message).toContain(why)
    expect(readdirSync(join(cache, "plansafe/glibc-2.34", other))).toEqual([])
  })
})

describe("a release's files", () => {
  const release = { name: "dns", version: "1.0.0", address: "a.com/org/dns", protocols: [6] }
  const prefix = "terraform-provider-dns_1.0.0_"
  const zips = (content: string, ...platforms: ReadonlyArray<string>) =>
    new Map(platforms.map((platform) => [platform, ReleaseFiles.zip(release, platform, Buffer.from(content))]))

  test("a zip is the same at any time, and names a Windows executable .exe", () => {
    const first = ReleaseFiles.zip(release, "windows_amd64", Buffer.from("a"))
    vi.setSystemTime("2031-05-06T07:08:09Z")
    const second = ReleaseFiles.zip(release, "windows_amd64", Buffer.from("a"))
    vi.useRealTimers()
    expect(second).toEqual(first)
    expect(Object.keys(unzipSync(first))).toEqual(["terraform-provider-dns_v1.0.0.exe"])
  })

  test("a second run sums only its own files, removes nothing and names what is stale", async () => {
    const out = scratch()
    const both = zips("old", "linux_amd64", "linux_arm64")
    await ReleaseFiles.write(out, { ...release, version: "1.0.0-rc.1" }, both)
    await ReleaseFiles.write(out, release, both)
    for (const name of ["notes.txt", `${prefix}SHA256SUMS.sig`]) writeFileSync(join(out, name), "mine")
    expect((await ReleaseFiles.write(out, release, both)).stale).toEqual([])

    const before = readdirSync(out, { recursive: true }).sort()
    const { paths, stale } = await ReleaseFiles.write(out, release, zips("new", "linux_amd64"))
    expect(readdirSync(out, { recursive: true }).sort()).toEqual(before)
    expect([...stale].sort()).toEqual([
      join(out, "mirror/a.com/org/dns", `${prefix}linux_arm64.zip`),
      join(out, `${prefix}SHA256SUMS.sig`),
      join(out, `${prefix}linux_arm64.zip`)
    ])
    const line = (path: string) =>
      `${createHash("sha256").update(readFileSync(path)).digest("hex")}  ${basename(path)}\n`
    expect(paths.map((path) => basename(path).slice(prefix.length))).toEqual([
      "linux_amd64.zip",
      "manifest.json",
      "SHA256SUMS"
    ])
    expect(readFileSync(join(out, `${prefix}SHA256SUMS`), "utf8")).toBe(paths.slice(0, 2).map(line).join(""))
  })

  const made = async (platform: string, content = "a", changes = {}) => {
    const [out, changed] = [scratch(), { ...release, ...changes }]
    const zip = ReleaseFiles.zip(changed, platform, Buffer.from(content))
    await ReleaseFiles.write(out, changed, new Map([[platform, zip]]))
    return out
  }
  const gather = (folders: ReadonlyArray<string>, out: string) =>
    Gather.run(folders, { out, source: release.address }, misused)

  test("gather gives what one run for every platform would, also in place", async () => {
    const [whole, first] = [scratch(), await made("linux_amd64")]
    await ReleaseFiles.write(whole, release, zips("a", "linux_amd64", "windows_arm64"))
    await gather([first, await made("windows_arm64")], first)
    const contents = (folder: string) =>
      readdirSync(folder, { recursive: true, encoding: "utf8" })
        .filter((path) => path.includes(prefix))
        .sort()
        .map((path) => [path, readFileSync(join(folder, path))])
    expect(contents(first)).toEqual(contents(whole))
  })

  const edited = (name: string, content: string) => async () => {
    const folder = await made("linux_arm64")
    writeFileSync(join(folder, prefix + name), content)
    return folder
  }

  test.each<[RegExp, () => Promise<string>]>([
    [/hold dns 1\.0\.0 and dns 2\.0\.0/, () => made("linux_arm64", "a", { version: "2.0.0" })],
    [/name different protocols/, () => made("linux_arm64", "a", { protocols: [5] })],
    [/two different zips for linux_amd64/, () => made("linux_amd64", "b")],
    [/linux_arm64\.zip is not a zip with terraform-provider-dns_v1\.0\.0/, edited("linux_arm64.zip", "PK")],
    [/manifest\.json names no protocol/, edited("manifest.json", "{")],
    [/holds no zip/, async () => scratch()],
    [/^usage: There is no folder/, async () => join(scratch(), "absent")]
  ])("gather writes nothing, and says %s", async (message, other) => {
    const out = scratch()
    await expect(gather([await made("linux_amd64"), await other()], out)).rejects.toThrow(message)
    expect(readdirSync(out)).toEqual([])
  })

  test("a place that cannot be written is named, and no draft is left", async () => {
    await expect(ReleaseFiles.prepare(file("a file"), release)).rejects.toThrow(/^Cannot write .*Give --out/)
    const out = scratch()
    mkdirSync(join(out, `${prefix}manifest.json`))
    await expect(ReleaseFiles.write(out, release, new Map())).rejects.toThrow(/^Cannot write .*manifest\.json/)
    expect(readdirSync(out).sort()).toEqual(["mirror", `${prefix}manifest.json`])
  })
})
