/** A release's version and address. Both become parts of paths, so neither is taken unchecked. */

import { existsSync, readFileSync } from "node:fs"
import { dirname, join, resolve } from "node:path"
import type { Misused } from "../../server/command/CommandLine.ts"

const number = "(?:0|[1-9]\\d*)"
const label = "[a-z0-9]+(?:-+[a-z0-9]+)*"
/** Lower case, and no build metadata: the CLIs fold the case of a mirror's file names, and compare no metadata. */
const semver = new RegExp(`^v?(${number}\\.${number}\\.${number}(?:-${label}(?:\\.${label})*)?)$`)
const first = "0.1.0"
const example = "such as 1.2.3 or 1.2.3-beta.1"

/** The version in the nearest package.json, as it is written. Undefined if that file is not a JSON object. */
const nearest = (folder: string): { readonly file: string; readonly version: string | undefined } => {
  const file = join(folder, "package.json")
  if (!existsSync(file)) return dirname(folder) === folder ? { file, version: first } : nearest(dirname(folder))
  try {
    return { file, version: String(JSON.parse(readFileSync(file, "utf8").replace(/^\uFEFF/, "")).version ?? first) }
  } catch {
    return { file, version: undefined }
  }
}

const declared = (folder: string): string => {
  const { file, version } = nearest(folder)
  if (version === undefined)
    throw new Error(`Cannot read a version from ${file}, which is not a JSON object. Correct it, or give --release.`)
  const found = semver.exec(version)?.[1]
  if (found !== undefined) return found
  throw new Error(`The version in ${file} must be one ${example}. Correct it, or give --release.`)
}

/** The version that a built script reports. It becomes part of no path, so any single word will do. */
export const buildVersion = (entry: string): string | undefined =>
  /^(?:v(?=\d))?([\w.+-]+)$/.exec(nearest(dirname(resolve(entry))).version ?? "")?.[1]

/** `--release`, or else the version in the package.json nearest to `entry`. A tag's leading "v" is dropped. */
export const version = (entry: string, given: string | undefined, misused: Misused): string =>
  given === undefined
    ? declared(dirname(resolve(entry)))
    : (semver.exec(given)?.[1] ?? misused(`--release must be a version ${example}.`))

/** `HOST/NAMESPACE/NAME`, in lower case as the CLIs look for it. */
export const address = (name: string, given: string | undefined, misused: Misused): string => {
  const address = given?.toLowerCase() ?? `terraform.local/local/${name}`
  const type = new RegExp(`^${label}(?:\\.${label})*(?::\\d+)?/${label}/(${label})$`).exec(address)?.[1]
  if (type === undefined) {
    // No default host: Terraform's and OpenTofu's differ.
    misused(`--source must be HOST/NAMESPACE/${name}, such as registry.terraform.io/example/${name}.`)
  }
  return type === name ? address : misused(`--source must end in /${name}, the name given to Provider.make.`)
}
