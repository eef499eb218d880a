/** The licence files of a release: its author's own, and one for the runtime and every package that is in the executable. */
import { existsSync, readdirSync, readFileSync } from "node:fs"
import { dirname, join, resolve } from "node:path"
import { fileURLToPath } from "node:url"
import * as Dependencies from "./Dependencies.ts"
import type * as ReleaseFiles from "./ReleaseFiles.ts"

export interface Notice {
  readonly title: string
  readonly text: string
}

/** The licences and notices in a folder, or undefined if it has none. */
export const inFolder = (folder: string): string | undefined => {
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []
  const files = entries.filter(
    (entry) =>
      !entry.isDirectory() && /^(licen[cs]e|copying|notice)\b/i.test(entry.name) && !/\.[cm]?[jt]s$/.test(entry.name)
  )
  const texts = files
    .map(({ name }) => name)
    .sort()
    .map((name) => new TextDecoder().decode(readFileSync(join(folder, name))).trim())
  return texts.length > 0 ? texts.join("\n\n") : undefined
}

/** One of the texts that plansafe ships for this purpose. */
export const shipped = (name: string): string =>
  readFileSync(
    join(Dependencies.around(dirname(fileURLToPath(import.meta.url)))?.folder ?? "", "licences", name),
    "utf8"
  ).trim()

const ofPackage = ({ folder, name, version, licence }: Dependencies.Package): Notice => ({
  title: [name, version].filter(Boolean).join(" "),
  text:
    inFolder(folder) ??
    // This licence is the same for every holder, and asks for a copy. One of plansafe's own dependencies has none.
    (licence === "Apache-2.0" ? shipped("Apache-2.0.txt") : undefined) ??
    `The package has no licence file. Its package.json gives its licence as ${licence ?? "nothing"}.`
})

/** `others` are the runtime, and a wrapped provider. */
export const files = (
  entry: string,
  packages: ReadonlyArray<Dependencies.Package>,
  others: ReadonlyArray<Notice>
): ReleaseFiles.Files => {
  const project = Dependencies.around(dirname(resolve(entry)))
  const own = inFolder(project?.folder ?? dirname(resolve(entry)))
  // An example in plansafe's own repository has plansafe for its project.
  const bundled = packages.filter(({ folder, name }) => folder !== project?.folder || name === "plansafe")
  const sections = [...others, ...bundled.map(ofPackage)].map(
    ({ title, text }) => `${"=".repeat(80)}\n${title}\n\n${text}\n`
  )
  return {
    ...(own !== undefined && { "LICENSE.txt": `${own}\n` }),
    "THIRD_PARTY_LICENSES.txt": [
      "This provider holds the following software, each part under its own licence.\n",
      ...sections
    ].join("\n")
  }
}
