/**
 * The parts of glibc that Bun needs, which a Linux zip carries for systems that have none, such as Alpine. They are
 * AlmaLinux's build, from conda-forge, which never replaces a file. Since 2.34 glibc resolves names with no further library.
 */
import { readFileSync } from "node:fs"
import { writeFile } from "node:fs/promises"
import { join } from "node:path"
import { unzipSync } from "fflate"
import { EnvHttpProxyAgent, fetch } from "undici"
import * as Temporary from "../Temporary.ts"
import * as Bun from "./Bun.ts"
import * as Licences from "./Licences.ts"
import * as Pinned from "./Pinned.ts"

const version = "2.34"

/** scripts/install-tools.sh names the same packages, and licences/glibc.txt their source. */
const builds = {
  linux_amd64: {
    loader: "ld-linux-x86-64.so.2",
    archive: `sysroot_linux-64-${version}-h087de78_3.conda`,
    sha256: "08c50c314b331730eeb8f87c39a45e5426a5463e078392ab283e2552d753443e"
  },
  linux_arm64: {
    loader: "ld-linux-aarch64.so.1",
    archive: `sysroot_linux-aarch64-${version}-h96c1060_3.conda`,
    sha256: "5a7bd6d0e34aa517aef68f902659f65090c7a022cb194114cca858efa6faacd0"
  }
} as const

export type Platform = keyof typeof builds

export const isFor = (platform: string): platform is Platform => platform in builds

const libraries = ["libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0"]
const licences = ["COPYING.LIB", "LICENSES"]

const pinned = (platform: Platform): Pinned.Pinned => {
  const { archive, sha256 } = builds[platform]
  const inChannel = `conda-forge/noarch/${archive}`
  const host = "https://conda.anaconda.org"
  return {
    title: `glibc ${version} for ${platform}`,
    file: join("glibc", archive),
    sha256,
    origin: `${host}/${inChannel}`,
    download: async (folder) => {
      // conda's own variable for a mirror.
      const base = (process.env.CONDA_CHANNEL_ALIAS || host).replace(/\/$/, "")
      const reply = await fetch(`${base}/${inChannel}`, { dispatcher: new EnvHttpProxyAgent() })
      if (!reply.ok) throw new Error(`The server answered ${reply.status}.`)
      await writeFile(join(folder, archive), reply.body ?? "")
      return join(folder, archive)
    }
  }
}

/** Node 20 cannot read Zstandard. */
const unpack = `const tar = new Bun.Archive(Bun.zstdDecompressSync(await Bun.file("files.tar.zst").bytes()))
for (const [path, file] of await tar.files(await Bun.file("wanted.json").json())) await Bun.write(path.split("/").pop(), file)`

/** An ELF file up to the end of its last segment. The rest is for linkers and debuggers, and the CLI would checksum it. */
const loaded = (file: Buffer): Buffer => {
  const number = (at: number): number => Number(file.readBigUInt64LE(at))
  const headers = Array.from({ length: file.readUInt16LE(56) }, (_, index) => number(32) + 56 * index)
  const end = Math.max(...headers.map((at) => number(at + 8) + number(at + 32)))
  // The header then points to no table of sections.
  return file.subarray(0, end).fill(0, 40, 48).fill(0, 60, 64)
}

export interface Glibc {
  readonly loader: string
  /** By name, the loader among them. */
  readonly files: Readonly<Record<string, Uint8Array>>
  readonly notice: Licences.Notice
}

/** Throws an error that is worded for the author. */
export const get = async (platform: Platform): Promise<Glibc> => {
  const { loader } = builds[platform]
  const names = [loader, ...libraries]
  const archive = readFileSync(await Pinned.get(pinned(platform)))
  const [tar = ""] = Object.values(unzipSync(archive, { filter: ({ name }) => name.startsWith("pkg-") }))
  return Temporary.inFolder(async (folder) => {
    await writeFile(join(folder, "files.tar.zst"), tar)
    const wanted = [...names.map((name) => `*/sysroot/lib64/${name}`), "*/sysroot/usr/share/licenses/glibc/*"]
    await writeFile(join(folder, "wanted.json"), JSON.stringify(wanted))
    await Bun.run(unpack, folder)
    const read = (name: string): Buffer => readFileSync(join(folder, name))
    const text = [Licences.shipped("glibc.txt"), ...licences.map(read)].join("\n\n")
    return {
      loader,
      files: Object.fromEntries(names.map((name) => [name, loaded(read(name))])),
      notice: { title: `The GNU C Library ${version}`, text }
    }
  })
}
