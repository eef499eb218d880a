/** `plansafe init`: a working provider, from the files in `template/` or from the description of an API, or a wrapper of a released one. */

import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { createRequire } from "node:module"
import { basename, dirname, join, resolve } from "node:path"
import { printable } from "../model/diagnostic/Prose.ts"
import type { Misused } from "../server/command/CommandLine.ts"
import * as DescriptionFiles from "../stages/DescriptionFiles.ts"
import { literal } from "../stages/generate/Code.ts"
import * as Generation from "../stages/generate/Generation.ts"
import * as Generate from "./Generate.ts"
import * as GeneratedProject from "./init/GeneratedProject.ts"
import * as Manifest from "./init/Manifest.ts"
import * as Workflow from "./init/Workflow.ts"
import * as WrapperProject from "./init/WrapperProject.ts"
import * as Licences from "./package/Licences.ts"
import * as Shell from "./Shell.ts"

export interface Options {
  readonly name?: string
  readonly wrapped?: string
  readonly from?: string
  readonly beta?: string
  readonly type?: ReadonlyArray<string>
}

const home = dirname(createRequire(import.meta.url).resolve("plansafe/package.json"))

/** The provider's name for a folder's, if it has one. The CLIs keep `terraform` and `terraform-…` for themselves. */
export const nameOf = (folder: string): string | undefined => {
  const name = folder
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-?(terraform-(provider-)?)*|-$/g, "")
  return /^[a-z][a-z0-9-]*$/.test(name) && name !== "terraform" ? name : undefined
}

const isTaken = (path: string): boolean =>
  existsSync(dirname(path)) &&
  readdirSync(dirname(path)).some((file) => file.toLowerCase() === basename(path).toLowerCase())

const named = (given: string, refuse: Misused): string =>
  nameOf(given) ??
  refuse(
    `"${given}" cannot name a provider. A name starts with a letter, has only a-z, digits and hyphens, ` +
      'and is not "terraform". Give one with --name.'
  )

const prefixOf = (name: string): string => name.toUpperCase().replaceAll("-", "_")

const template = (name: string): ReadonlyMap<string, string> =>
  new Map(
    readdirSync(join(home, "template")).map((source) => [
      // npm leaves a .gitignore out of a package.
      source === "gitignore" ? ".gitignore" : source,
      readFileSync(join(home, "template", source), "utf8").replace(/acme|ACME/g, (word) =>
        word === "acme" ? name : prefixOf(name)
      )
    ])
  )

/** What every project has from the template. */
const shared = (name: string): ReadonlyArray<readonly [string, string]> =>
  [...template(name)].filter(([file]) => [".gitignore", "tsconfig.json", "LICENSE"].includes(file))

const write = (
  directory: string,
  name: string,
  files: ReadonlyMap<string, string>,
  scripts?: WrapperProject.Project["scripts"]
): void => {
  const folder = resolve(directory)
  if (existsSync(folder) && !existsSync(`${folder}/`)) throw new Error(`${directory} is a file. Give a folder.`)
  const code = [...files.keys()].find((file) => file.endsWith(".ts") && isTaken(join(folder, file)))
  if (code) throw new Error(`${join(directory, code)} is there already. Give another folder. Nothing was written.`)

  const manifest = Manifest.merge(home, folder, name, scripts)
  const kept = manifest.kept.map((script) => `"${script}" script`)
  try {
    for (const [file, text] of files) {
      const path = join(folder, file)
      mkdirSync(dirname(path), { recursive: true })
      if (file === "LICENSE" && Licences.inFolder(folder) !== undefined) kept.push("licence")
      else if (file === "LICENSE" && (manifest.licence ?? "MIT") !== "MIT")
        console.error("Your package.json names a licence other than MIT. Put its text in a file named LICENSE.")
      else if (isTaken(path)) kept.push(file)
      else writeFileSync(path, text, { flag: "wx" })
    }
    writeFileSync(join(folder, "package.json"), manifest.text)
  } catch (error) {
    throw new Error(`Cannot write to ${directory}. Give a folder that you can write to. ${(error as Error).message}`)
  }

  for (const one of kept) console.error(`Kept your ${one}, in place of the template's.`)
  const steps = [
    ...(folder === process.cwd() ? [] : [`cd ${Shell.quote(directory.replace(/^-/, "./-"))}`]),
    "npm install",
    "npm test",
    `npm run dev -- terraform ${scripts ? "plan" : "apply"}   # or tofu`
  ]
  console.log(`Wrote the provider ${name} to ${join(directory, "provider.ts")}. Next:\n\n  ${steps.join("\n  ")}`)
}

const wrapping = async (
  directory: string,
  wrapped: string,
  given: string | undefined,
  refuse: Misused
): Promise<void> => {
  const child = await (await import("./Inspect.ts")).inspect(wrapped)
  const name = named(given ?? WrapperProject.nameOf(child) ?? basename(resolve(directory)), refuse)
  const { files, scripts, leftOut } = await WrapperProject.make(
    child,
    wrapped,
    resolve(directory),
    name,
    prefixOf(name)
  )
  write(directory, name, new Map([...shared(name), ...files]), scripts)
  for (const setting of leftOut)
    console.error(
      `warning: plansafe cannot declare the setting ${literal(setting)}. It works only in the provider block.`
    )
}

const generating = async (directory: string, name: string, from: string, { beta, type }: Options): Promise<void> => {
  const pair = await DescriptionFiles.read(from, beta)
  const chosen = Generation.choose(pair, type)
  const plan = { name, prefix: prefixOf(name), folder: resolve(directory), from, beta, chosen }
  const { generated, files, scripts, outside } = GeneratedProject.make(pair, plan)
  write(directory, name, new Map([...shared(name), ...files, [Workflow.path, Workflow.ofProvider]]), {
    ...Manifest.usual,
    ...scripts
  })
  Generate.warn(pair, generated)
  for (const { name, problem } of chosen)
    if (problem) console.error(`warning: ${name} is commented out in corrections.ts. ${printable(problem)}`)
  for (const path of outside)
    console.error(
      `note: ${printable(path)} is outside the project, and the workflows need it. Unless it is in the same repository, move it in, and change its path in corrections.ts and package.json.`
    )
}

export const run = (directory: string, options: Options, refuse: Misused): Promise<void> | void => {
  if (options.from === undefined && (options.beta ?? options.type) !== undefined)
    refuse("--beta and --type need --from.")
  if (options.wrapped !== undefined) return wrapping(directory, options.wrapped, options.name, refuse)
  const name = named(options.name ?? basename(resolve(directory)), refuse)
  if (options.from !== undefined) return generating(directory, name, options.from, options)
  write(directory, name, new Map([...template(name), [Workflow.path, Workflow.ofProvider]]))
}
