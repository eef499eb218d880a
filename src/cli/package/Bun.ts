/**
 * Gets the one release of Bun that plansafe is tested with, for any platform, from its makers' npm packages. It is fetched
 * when a release first needs it, so installing plansafe costs none of its 160 MB a platform.
 */
import { execFile } from "node:child_process"
import { join } from "node:path"
import { promisify } from "node:util"
import * as Licences from "./Licences.ts"
import * as Pinned from "./Pinned.ts"

export const version = "1.5.0"

/** Each platform's name in Bun's packages, and the SHA-256 of its executable. */
const builds: Readonly<Record<string, readonly [name: string, sha256: string]>> = {
  linux_amd64: ["linux-x64", "323303f7f3d43ff465f76d452a6a3a4a95c1493f76a4441b3f819f9a4e197f63"],
  linux_arm64: ["linux-aarch64", "7f88e16aa5cf5a683d25b6896d10f1c9bd3d3c060055f668c309904da4d04a29"],
  darwin_amd64: ["darwin-x64", "c446966a6e02f8c630c70668432c847c5a2e1638d0495bcd29ba48db4debba5d"],
  darwin_arm64: ["darwin-aarch64", "1a41a4c12c8d5ea97ae760da50fdd914a8c912214ac12581026530f75f3a3a00"],
  windows_amd64: ["windows-x64", "19c7f6a954e07af88d7bd7dbdbef6fc8f77a361a2dbd0d11d96f45cb45d0734e"],
  windows_arm64: ["windows-aarch64", "6f5e9c6bdcbbf050e0e7d1202119a0a80a39423d190eaa6c6c994c80fda71b5c"]
}

export interface Bun {
  readonly path: string
  /** Bun's word for the platform, as in `bun-linux-x64`. */
  readonly target: string
}

/** npm knows the author's registry, proxy and credentials. It refuses another platform's package unless it is forced. */
const install = "install --prefix=. --force --no-save --ignore-scripts --no-audit --no-fund".split(" ")

/** Throws an error that is worded for the author. */
export const get = async (platform: string): Promise<Bun> => {
  const build = builds[platform]
  if (build === undefined) throw new Error(`Bun has no build that plansafe knows for ${platform}.`)
  const [name, sha256] = build
  const [source, file] = [`@oven/bun-${name}`, platform.startsWith("windows") ? "bun.exe" : "bun"]
  const folder = await Pinned.get({
    title: `Bun ${version} for ${platform}`,
    folder: join(`bun-${version}`, platform),
    files: [file],
    sha256,
    origin: `bin in the npm package ${source}@${version}`,
    download: async (cwd) => {
      // On Windows npm is a batch file. No argument comes from the author.
      await promisify(execFile)("npm", [...install, `${source}@${version}`], {
        cwd,
        shell: process.platform === "win32"
      })
      return join(cwd, "node_modules", source, "bin")
    }
  })
  return { path: join(folder, file), target: `bun-${name}` }
}

export const notices = (): ReadonlyArray<Licences.Notice> => [
  { title: `Bun ${version}`, text: Licences.shipped("bun.txt") },
  { title: "JavaScriptCore and WebKit, in Bun", text: Licences.shipped("LGPL-2.0.txt") },
  { title: "The other libraries in Bun", text: Licences.shipped("bun-libraries.txt") },
  { title: "The Apache License, for the parts that name it", text: Licences.shipped("Apache-2.0.txt") }
]
