/** `plansafe gather`: one release from zips that `plansafe package` made on several machines, or that were signed since. */

import { readdirSync, readFileSync, statSync } from "node:fs"
import { basename, join } from "node:path"
import { unzipSync } from "fflate"
import type { Misused } from "../server/command/CommandLine.ts"
import * as ReleaseFiles from "./package/ReleaseFiles.ts"
import * as VersionAndAddress from "./package/VersionAndAddress.ts"

export interface Options {
  readonly out: string
  readonly source?: string
}

const named = /^terraform-provider-([a-z\d-]+)_([a-z\d.-]+)_(?:([a-z]+_[a-z\d]+)\.zip|manifest\.json)$/

/** The files of releases in a folder and the folders in it. A mirror's are only copies, and may be of earlier runs. */
const filesIn = (folder: string): ReadonlyArray<string> =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name)
    if (entry.isDirectory()) return entry.name === "mirror" ? [] : filesIn(path)
    return named.test(entry.name) ? [path] : []
  })

const refuse = (problem: string): never => {
  throw new Error(`${problem} Nothing was written.`)
}

/** What `read` makes of a file, which is undefined if the file is damaged. */
const parsed = <A>(read: () => A): A | undefined => {
  try {
    return read()
  } catch {
    return undefined
  }
}

const protocolsIn = (manifest: string): ReadonlyArray<number> => {
  const text = new TextDecoder().decode(readFileSync(manifest))
  const majors = parsed<ReadonlyArray<number>>(() => JSON.parse(text).metadata.protocol_versions.map(Number))
  return majors?.length && majors.every(Number.isInteger) ? majors : refuse(`${manifest} names no protocol versions.`)
}

export const run = async (folders: ReadonlyArray<string>, options: Options, misused: Misused): Promise<void> => {
  const found = folders.flatMap((folder) => {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) misused(`There is no folder ${folder}.`)
    const files = filesIn(folder).map((path) => {
      const [, name = "", version = "", platform] = named.exec(basename(path)) ?? []
      return { path, name, version, platform }
    })
    return files.some(({ platform }) => platform) ? files : refuse(`${folder} holds no zip from plansafe package.`)
  })
  const releases = [...new Set(found.map(({ name, version }) => `${name} ${version}`))]
  if (releases.length > 1)
    refuse(`These folders hold ${releases.sort().join(" and ")}. Leave the files of one release.`)
  const { name = "", version = "" } = found[0] ?? {}

  const [manifest, ...others] = found.flatMap(({ path, platform }) => (platform ? [] : path))
  if (manifest === undefined) return refuse("The release's manifest.json is missing. Copy it along with the zips.")
  const protocols = protocolsIn(manifest)
  const odd = others.find((other) => String(protocolsIn(other)) !== String(protocols))
  if (odd) refuse(`${manifest} and ${odd} name different protocols. Package every platform from the same sources.`)
  const release = { name, version, protocols, address: VersionAndAddress.address(name, options.source, misused) }

  const zips = new Map<string, Uint8Array>()
  for (const { path, platform } of found) {
    if (platform === undefined) continue
    const [zip, executable] = [readFileSync(path), ReleaseFiles.executableName(release, platform)]
    if (!parsed(() => unzipSync(zip, { filter: (entry) => entry.name === executable })[executable]))
      refuse(`${path} is not a zip with ${executable} at its top.`)
    if (!zip.equals(zips.get(platform) ?? zip)) refuse(`There are two different zips for ${platform}. Remove one.`)
    zips.set(platform, zip)
  }
  console.error(`Gathered ${name} ${version} for ${[...zips.keys()].sort().join(", ")}`)
  ReleaseFiles.report(release, await ReleaseFiles.write(options.out, release, zips))
}
