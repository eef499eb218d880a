/** The providers that `init` has installed for a root module, as its lock file names them. */
import { createHash } from "node:crypto"
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs"
import { join, resolve } from "node:path"
import * as Header from "../package/Header.ts"
import { sha256 } from "../Sha256.ts"
import { stamp } from "../Stamp.ts"

export interface Locked {
  /** HOST/NAMESPACE/TYPE. */
  readonly address: string
  readonly type: string
  readonly version: string
  readonly hashes: ReadonlyArray<string>
}

export const lockFile = ".terraform.lock.hcl"

/** A checksum may hold `//`, so a comment is told from a string. */
const withoutComments = (text: string): string =>
  text.replace(/("[^"\n]*")|#.*|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, (_, string = " ") => string)

/** None if there is no lock file. The CLI reports one that is malformed. */
export const locked = (root: string): ReadonlyArray<Locked> => {
  const path = join(root, lockFile)
  const text = existsSync(path) ? withoutComments(readFileSync(path, "utf8")) : ""
  return Array.from(text.matchAll(/\bprovider\s*"([^"]+)"\s*\{([^{}]*)\}/g), ([, address = "", body = ""]) => ({
    address,
    type: address.slice(address.lastIndexOf("/") + 1),
    version: /\bversion\s*=\s*"([^"]*)"/.exec(body)?.[1] ?? "",
    hashes: body.match(/(?<=")\w+:[^"]+(?=")/g) ?? []
  }))
}

export interface Package extends Locked {
  /** With links followed, so it may be in the plugin cache or a mirror. */
  readonly folder: string
  /** Every file in it, in order. */
  readonly files: ReadonlyArray<string>
  readonly executable: string
}

/** Throws if it is not installed. */
export const find = (root: string, one: Locked): Package => {
  const place = resolve(
    root,
    process.env.TF_DATA_DIR || ".terraform",
    "providers",
    one.address,
    one.version,
    Header.host
  )
  const folder = existsSync(place) ? realpathSync(place) : undefined
  const files = (folder ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [])
    .filter((file) => statSync(join(place, file)).isFile())
    .sort()
  const program = files.find((file) => file.split(/[_.]/)[0] === `terraform-provider-${one.type}`)
  if (folder === undefined || program === undefined)
    throw new Error(`${one.address} ${one.version} is in ${lockFile}, but is not installed. Run init first.`)
  return { ...one, folder, files, executable: join(folder, program) }
}

/** Changes whenever a file of the package may have. */
export const fingerprint = ({ folder, files }: Package): string =>
  files.map((file) => stamp(join(folder, file))).join("\n")

/** The check that the CLI makes before it runs a provider, and leaves out for an overridden one. Throws if it fails. */
export const verify = async ({ address, version, hashes, folder, files }: Package): Promise<void> => {
  // The `h1:` scheme is Go's hash of a folder: that of the lines which `sha256sum` prints for its files.
  const listing = createHash("sha256")
  for (const file of files) listing.update(`${await sha256(join(folder, file))}  ${file}\n`)
  if (hashes.length === 0 || hashes.includes(`h1:${listing.digest("base64")}`)) return
  throw new Error(
    `${address} ${version} in ${folder} matches no checksum in ${lockFile}, so it was not run. Remove that folder, and run init.`
  )
}
