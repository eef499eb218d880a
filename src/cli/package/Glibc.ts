/**
 * The parts of glibc that Bun needs, which a Linux zip carries for systems that have none, such as Alpine. For this machine's
 * platform they are its own. For another they are AlmaLinux's, which micromamba gets from conda-forge.
 */
import { execFile } from "node:child_process"
import { existsSync, readFileSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { parseEnv, promisify } from "node:util"
import * as Header from "./Header.ts"
import * as Licences from "./Licences.ts"
import * as Pinned from "./Pinned.ts"

/** Each platform's loader, its package in conda-forge, that package's folder, and the SHA-256 of the files from there. */
const builds = {
  linux_amd64: {
    loader: "ld-linux-x86-64.so.2",
    spec: "sysroot_linux-64=2.34=h087de78_3",
    sysroot: "x86_64-conda-linux-gnu/sysroot/lib64",
    sha256: "541636069d97ba4fc50b592dfdc67784c565bb5775c5bc9aea79ebf3ff9e6877"
  },
  linux_arm64: {
    loader: "ld-linux-aarch64.so.1",
    spec: "sysroot_linux-aarch64=2.34=h96c1060_3",
    sysroot: "aarch64-conda-linux-gnu/sysroot/lib64",
    sha256: "22608c3cba2b05c27ac379634ee78ffc75412bd5f8a22076987fc3d76db861ce"
  }
} as const

export type Platform = keyof typeof builds

export const isFor = (platform: string): platform is Platform => platform in builds

const libraries = ["libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0"]
/** Before 2.34, glibc loads these to look up a host or a user. */
const resolvers = ["libnss_files.so.2", "libnss_dns.so.2", "libresolv.so.2"]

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

/** `origin` says whose build it is, and where its source is. */
const from = (platform: Platform, pathOf: (name: string) => string, origin: string): Glibc => {
  const { loader } = builds[platform]
  const read = (name: string): Buffer => readFileSync(pathOf(name))
  // Debian's and Ubuntu's banners have their package's version too.
  const [title = "GNU C Library", minor = 0] =
    /GNU C Library \([ -~]*? version 2\.(\d+)/.exec(read("libc.so.6").toString("latin1")) ?? []
  const names = [loader, ...libraries, ...(Number(minor) < 34 ? resolvers : [])]
  const text = `The files ld-linux-* and lib*.so.* beside this one are this library, by the Free Software Foundation and others,
without the tables that only a linker or a debugger reads. The provider links to it dynamically, and uses these files only on a
system that has no glibc of its own. You may replace them with another build.

${origin}

It is under the GNU Lesser General Public License, version 2.1 or later. That licence and its other notices follow.

${Licences.shipped("glibc.txt")}`
  return { loader, files: Object.fromEntries(names.map((name) => [name, loaded(read(name))])), notice: { title, text } }
}

/** The one that this process runs on, if it runs on one. */
const own = (platform: Platform): Glibc | undefined => {
  const { sharedObjects } = process.report.getReport() as { readonly sharedObjects: ReadonlyArray<string> }
  const inUse = (name: string) => sharedObjects.find((path) => basename(path) === name)
  const libc = inUse("libc.so.6")
  if (libc === undefined) return undefined
  const release = existsSync("/etc/os-release") ? readFileSync("/etc/os-release", "utf8") : ""
  const { PRETTY_NAME = "a Linux distribution", HOME_URL } = parseEnv(release) as NodeJS.Dict<string>
  const origin = `It is the build of ${PRETTY_NAME}${HOME_URL ? `, ${HOME_URL}` : ""}. Its source is that distribution's source
package glibc, which its package manager gets, as with \`apt-get source glibc\` or \`dnf download --source glibc\`.`
  // The loader may be in another folder than the rest.
  return from(platform, (name) => inUse(name) ?? join(dirname(libc), name), origin)
}

const create = "create --yes --quiet --no-deps --override-channels -c conda-forge --prefix".split(" ")

const fromCondaForge = async (platform: Platform): Promise<Glibc> => {
  const { loader, spec, sysroot, sha256 } = builds[platform]
  const folder = await Pinned.get({
    title: `glibc 2.34 for ${platform}`,
    folder: join("glibc-2.34", platform),
    files: [loader, ...libraries],
    sha256,
    origin: `${sysroot} in the conda-forge package ${spec}`,
    download: async (empty) => {
      // The package asks for a machine with glibc, though none of it is run.
      const env = { ...process.env, CONDA_OVERRIDE_GLIBC: "2.34" }
      await promisify(execFile)("micromamba", [...create, join(empty, "prefix"), spec], { env })
      return join(empty, "prefix", sysroot)
    }
  })
  const origin = `It is AlmaLinux's build. Its source is glibc-2.34-125.el9_5.8.alma.1.src.rpm, in
https://repo.almalinux.org/vault/9.5/BaseOS/Source/Packages/.`
  return from(platform, (name) => join(folder, name), origin)
}

/** Undefined if it would take micromamba, which is not installed. Throws an error that is worded for the author. */
export const get = async (platform: Platform): Promise<Glibc | undefined> =>
  (platform === Header.host ? own(platform) : undefined) ??
  fromCondaForge(platform).catch((error: Error) => {
    const { code, syscall } = (error.cause ?? {}) as NodeJS.ErrnoException
    if (code === "ENOENT" && syscall === "spawn micromamba") return undefined
    throw error
  })
