/** Writes a release's files under the names that registries expect, and a filesystem mirror to install from. */
import { hash } from "node:crypto"
import { readdir, readFile } from "node:fs/promises"
import { join, resolve } from "node:path"
import { crc32, deflateRawSync } from "node:zlib"
import { Zip, type ZipInputFile } from "fflate"
import * as OutFolder from "../OutFolder.ts"

export interface Release {
  readonly name: string
  readonly version: string
  readonly address: string
  /** Major versions of the plugin protocol. */
  readonly protocols: ReadonlyArray<number>
}

export interface Written {
  readonly paths: ReadonlyArray<string>
  readonly mirror: string
  /** What an earlier run or its author left, which no longer belongs to this version's sums. */
  readonly stale: ReadonlyArray<string>
}

/** By name. Bytes are a program, unless they are a zip. */
export type Files = Readonly<Record<string, Uint8Array | string>>

export const executableName = ({ name, version }: Release, platform: string): string =>
  `terraform-provider-${name}_v${version}${platform.startsWith("windows") ? ".exe" : ""}`

/** The same bytes for the same files. fflate lays out the zip, and zlib compresses, in less than half its time. */
export const archive = (files: Files): Uint8Array => {
  const chunks: Array<Uint8Array> = []
  const zipper = new Zip((error, chunk) => {
    if (error) throw error
    chunks.push(chunk)
  })
  for (const [filename, content] of Object.entries(files)) {
    const isProgram = typeof content !== "string" && !filename.endsWith(".zip")
    const entry: ZipInputFile = {
      filename,
      size: Buffer.byteLength(content),
      crc: crc32(content),
      compression: 8,
      // System 3 is Unix, whose mode fills the upper 16 bits.
      os: 3,
      attrs: (isProgram ? 0o100755 : 0o100644) * 0x10000,
      // A zip holds local time, so this is the same in every zone.
      mtime: new Date(2000, 0, 1, 12)
    }
    zipper.add(entry)
    entry.ondata?.(null, deflateRawSync(content), true)
  }
  zipper.end()
  return Buffer.concat(chunks)
}

export const zip = (release: Release, platform: string, executable: Uint8Array, beside: Files = {}): Uint8Array =>
  archive({ [executableName(release, platform)]: executable, ...beside })

/** Makes the folders, and returns the provider's own in the mirror. */
export const prepare = async (out: string, { address }: Release): Promise<string> => {
  const folder = join(out, "mirror", address)
  await OutFolder.make(folder)
  return folder
}

/** `zips` is by platform. Replaces the files that it names, and removes none. */
export const write = async (out: string, release: Release, zips: ReadonlyMap<string, Uint8Array>): Promise<Written> => {
  const mirrored = await prepare(out, release)
  const prefix = `terraform-provider-${release.name}_${release.version}_`
  const manifest = { version: 1, metadata: { protocol_versions: release.protocols.map((major) => `${major}.0`) } }
  const files = new Map<string, Uint8Array | string>([
    ...[...zips.keys()].sort().map((platform) => [`${prefix}${platform}.zip`, zips.get(platform) ?? ""] as const),
    [`${prefix}manifest.json`, `${JSON.stringify(manifest, null, 2)}\n`]
  ])
  const sums = [...files].map(([file, content]) => `${hash("sha256", content)}  ${file}\n`)
  const sumsFile = `${prefix}SHA256SUMS`
  const earlierSums = await readFile(join(out, sumsFile), "utf8").catch(() => undefined)
  files.set(sumsFile, sums.join(""))

  for (const [file, content] of files) {
    await OutFolder.put(join(out, file), content)
    if (file.endsWith(".zip")) await OutFolder.put(join(mirrored, file), content)
  }

  const isStale = (file: string): boolean =>
    file === `${sumsFile}.sig`
      ? earlierSums !== files.get(sumsFile)
      : file.startsWith(prefix) && file.endsWith(".zip") && !files.has(file)
  const stale = await Promise.all(
    [out, mirrored].map(async (folder) => (await readdir(folder)).filter(isStale).map((file) => join(folder, file)))
  )
  return { paths: [...files.keys()].map((file) => join(out, file)), mirror: join(out, "mirror"), stale: stale.flat() }
}

const usage = ({ name, version, address }: Release, mirror: string): string => `
To install it from the mirror, put this in ~/.terraformrc, or in the file that TF_CLI_CONFIG_FILE names:

provider_installation {
  filesystem_mirror {
    path    = ${JSON.stringify(resolve(mirror))}
    include = ["${address}"]
  }
  direct {
    exclude = ["${address}"]
  }
}

and this in required_providers:

${name} = { source = "${address}", version = "${version}" }`

/** The paths go to stdout, and the rest to stderr. */
export const report = (release: Release, { paths, mirror, stale }: Written): void => {
  for (const path of stale) {
    const advice = path.endsWith(".sig")
      ? "signs earlier sums. Sign them again."
      : "is from an earlier run, and is not in the sums. Remove it, or add it with plansafe gather."
    console.error(`warning: ${path} ${advice}`)
  }
  console.log([...paths, mirror].join("\n"))
  console.error(usage(release, mirror))
}
