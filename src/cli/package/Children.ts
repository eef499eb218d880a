/** The released provider that a wrapper's release carries: one executable for each platform, from `--wrapped`. */

import { hash } from "node:crypto"
import { readFileSync } from "node:fs"
import { dirname } from "node:path"
import type { Misused } from "../../server/command/CommandLine.ts"
import type * as Bundle from "../Bundle.ts"
import type * as Entry from "../Entry.ts"
import * as Wrapped from "../Wrapped.ts"
import * as Header from "./Header.ts"
import * as Licences from "./Licences.ts"
import type * as ReleaseFiles from "./ReleaseFiles.ts"

export interface Child {
  readonly carried: Bundle.Child
  /** What goes into the zip beside the wrapper. */
  readonly files: ReleaseFiles.Files
  /** Its licence, if that lies beside it, as it does in a registry's zip. */
  readonly licence: string | undefined
}

export interface Children {
  /** The major version of the protocol that they speak. */
  readonly protocol: number
  readonly byPlatform: ReadonlyMap<string, Child>
}

const read = (given: string, misused: Misused) => {
  const [, label, path = given] = /^([a-z]+_[a-z0-9]+)=(.*)$/s.exec(given) ?? []
  if (label !== undefined && !Header.platforms.includes(label))
    misused(`--wrapped names the platform ${label}. Use one of ${Header.platforms.join(", ")}.`)
  let bytes: Buffer
  try {
    bytes = readFileSync(path)
  } catch (error) {
    throw new Error(
      `--wrapped ${path} cannot be read (${(error as NodeJS.ErrnoException).code}). Give the executable of a released provider.`
    )
  }
  // A script has no header.
  const found = Header.platformsIn(bytes)
  const platform = label ?? found[0] ?? Header.host
  if (found.length > 0 && !found.includes(platform))
    throw new Error(`--wrapped ${path} is for ${found[0] ?? "another platform"}, not ${platform}.`)
  return { platform, path, bytes }
}

/** Undefined for a provider that wraps none. The child for this machine is launched, to check the declaration against it. */
export const of = async (
  loaded: Entry.Loaded,
  given: ReadonlyArray<string>,
  platforms: ReadonlyArray<string>,
  misused: Misused
): Promise<Children | undefined> => {
  const all = given.map((one) => read(one, misused))
  const twice = all.find((one) => all.find(({ platform }) => platform === one.platform) !== one)
  if (twice) misused(`--wrapped is given twice for ${twice.platform}. Give one executable for each platform.`)
  const lacking = [...new Set([Header.host, ...platforms])].filter(
    (platform) => !all.some((one) => one.platform === platform)
  )
  if (all.length > 0 && lacking.length > 0 && loaded.provider.wrapping)
    misused(
      `Add --wrapped for ${lacking.join(", ")}: each platform needs the released provider's executable, and so does this machine.`
    )
  const inspected = await Wrapped.childOf(
    loaded,
    (all.find(({ platform }) => platform === Header.host) ?? all[0])?.path
  )
  if (inspected === undefined) return undefined
  const protocol = inspected.protocol.version
  const child = ({ platform, path, bytes }: (typeof all)[number]): Child => {
    const executable = Wrapped.fileName(loaded.provider.name, platform.startsWith("windows"))
    const carried = { executable, protocol, sha256: hash("sha256", bytes) }
    return { licence: Licences.inFolder(dirname(path)), carried, files: Wrapped.files(carried, bytes) }
  }
  return { protocol, byPlatform: new Map(all.map((one) => [one.platform, child(one)])) }
}
