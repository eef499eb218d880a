/** `plansafe generate`: writes the folder `generated` from the descriptions and corrections that corrections.ts gives. */

import { existsSync } from "node:fs"
import { isAbsolute, join } from "node:path"
import * as Schema from "effect/Schema"
import { printable } from "../model/diagnostic/Prose.ts"
import type { Misused } from "../server/command/CommandLine.ts"
import { type Pair, refuse } from "../stages/Description.ts"
import * as DescriptionFiles from "../stages/DescriptionFiles.ts"
import * as Corrections from "../stages/generate/Corrections.ts"
import * as Generation from "../stages/generate/Generation.ts"
import { header } from "../stages/generate/Modules.ts"
import * as Report from "../stages/Report.ts"
import * as Folder from "./docs/Folder.ts"
import * as Entry from "./Entry.ts"

export interface Options {
  readonly check?: boolean
}

const GatesText = Schema.fromJsonString(Schema.Record(Schema.String, Schema.Array(Schema.String)))

const gatesIn = (path: string): Generation.Gates => {
  const text = Folder.read(path) ?? "{}"
  try {
    return Schema.decodeSync(GatesText)(text)
  } catch {
    return refuse(path, "this is not as plansafe generate wrote it. Restore it from version control.")
  }
}

export const warn = (pair: Pair, { notes }: Generation.Generated): void => {
  for (const warning of Report.warnings(pair)) console.error(`warning: ${warning}`)
  for (const note of notes) console.error(`note: ${printable(note)}`)
}

/** `directory` is the project's folder. */
export const run = async (directory: string | undefined, { check }: Options, misused: Misused): Promise<void> => {
  const at = (path: string): string => (isAbsolute(path) ? path : join(directory ?? ".", path))
  if (directory === undefined && !existsSync(Corrections.file))
    misused(
      `there is no ${Corrections.file} here. Run this in a project from plansafe init --from, or name its folder.`
    )
  const corrections = Corrections.decode(await Entry.defaultOf(at(Corrections.file)))
  const pair = await DescriptionFiles.read(at(corrections.stable), corrections.beta && at(corrections.beta))
  const generated = Generation.make(pair, corrections, gatesIn(at(Generation.gatesFile)))
  warn(pair, generated)

  const { files } = generated
  const resources = `${Generation.folder}/resources`
  const earlier = Folder.list(at(resources), "isFile")
    .map((name) => `${resources}/${name}`)
    .filter((file) => Folder.read(at(file))?.startsWith(header))
  const stale = [...new Set([...files.keys(), ...earlier])].filter((file) => Folder.read(at(file)) !== files.get(file))
  const foreign = stale.find((file) => file.endsWith(".ts") && Folder.read(at(file))?.startsWith(header) === false)
  if (foreign) refuse(at(foreign), "this was not written by plansafe generate. Move it away. Nothing was written.")
  if (check && stale.length > 0)
    throw new Error(`These files are out of date. Run plansafe generate.\n  ${stale.map(at).join("\n  ")}`)
  for (const file of stale) {
    Folder.write(at(file), files.get(file))
    console.log(`${files.has(file) ? "wrote" : "removed"} ${at(file)}`)
  }
  if (stale.length === 0) console.log("The generated files are up to date.")
}
