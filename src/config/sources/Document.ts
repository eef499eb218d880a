/** One config file: its top level and its profiles, as tiers. */
import { existsSync, statSync } from "node:fs"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import { nearest } from "../../model/diagnostic/Suggestion.ts"
import * as Raw from "../Raw.ts"
import type * as Resolver from "../Resolver.ts"
import * as Tier from "../Tier.ts"
import type { Loading } from "./Loader.ts"
import { Malformed } from "./Syntax.ts"
import * as Tree from "./Tree.ts"

export interface Document {
  /** As messages show it. */
  readonly path: string
  readonly raw: Raw.Raw
  readonly fromCheckout: boolean
}

export const empty: Raw.Raw = { content: new Map() }

export const endings: ReadonlyArray<string> = ["json", "yaml", "yml"]

/** How a message shows all the names that a file may have. */
export const anyEnding = (stem: string): string => `${stem}.{${endings.join()}}`

/** Stands for a file that cannot be used, or not until `waitsFor` is known. It may hold anything, a kill switch too. */
export const unread = (label: string, waitsFor: ReadonlyArray<string> = []): Tier.Tier =>
  Tier.waiting({ source: "file", label, description: label }, waitsFor)

/** Undefined, with a report, if the file cannot be used. `named` is the setting in which an operator gave its path. */
export const parse = async (path: string, loading: Loading, named?: Resolver.Outcome): Promise<Raw.Raw | undefined> => {
  const { files, report, sought } = loading
  const refuse = (detail: string, subject = path, late = false): undefined => {
    sought(path, late ? "not found" : "unreadable")
    report(Diagnostic.error(`Cannot read ${subject}`, detail), late)
  }
  const location = files.locate(path)
  const stats = existsSync(location) ? statSync(location) : undefined
  // cosmiconfig opens the file again, and would wait for ever at a pipe that has been read.
  if (stats && !stats.isFile() && !stats.isDirectory()) return refuse(`${path} is not a regular file.`)
  const content = files.read(path)
  if ("problem" in content) {
    if (!named) return refuse(`${path} ${content.problem}. Correct it or remove it.`)
    const from = `${named.name}, from ${named.answers[0]?.origin.description}`
    const detail = `${from}, names a file that ${content.problem}: ${path}. Correct it or remove it.`
    return refuse(detail, named.name, content.absent)
  }
  try {
    const raw = await (await import("./Explorer.ts")).load(location, content.text)
    if (raw.content !== null && !Raw.isTable(raw.content))
      return refuse(`${path}:1 must hold settings by name, as in \`name: value\`.`)
    sought(path, "read")
    return raw.content === null ? empty : raw
  } catch (error) {
    if (!(error instanceof Malformed)) throw error
    return refuse(`${path}:${error.line} ${error.message}.`)
  }
}

const originIn =
  ({ path, fromCheckout }: Document, profile?: string, marks?: Partial<Tier.Origin>) =>
  ({ line }: Raw.Raw): Tier.Origin => {
    const label = line === undefined ? path : `${path}:${line}`
    const description = profile === undefined ? label : `${label} (profile ${profile})`
    return { source: "file", label, description, fromCheckout, ...marks }
  }

export const top = (document: Document, hasProfiles: boolean, { root, report }: Loading): Tier.Tier => {
  const own = hasProfiles ? ["$schema", "profiles"] : ["$schema"]
  for (const stray of Tree.strays(root.shape, document.raw, originIn(document), own)) report(stray)
  return Tree.tier(document.raw, originIn(document), document.path)
}

const profilesOf = ({ raw }: Document): Raw.Raw => Raw.member(raw, "profiles") ?? empty

export const mentions = (document: Document, name: string): boolean =>
  Raw.member(profilesOf(document), name) !== undefined

/** Undefined if the file has no such profile, or if that holds something other than settings. */
export const profile = (
  document: Document,
  name: string,
  { root, report }: Loading,
  marks?: Partial<Tier.Origin>
): Tier.Tier | undefined => {
  const raw = Raw.member(profilesOf(document), name)
  if (raw === undefined || !(raw.content === null || Raw.isTable(raw.content))) return undefined
  for (const stray of Tree.strays(root.shape, raw, originIn(document))) report(stray)
  return Tree.tier(raw, originIn(document, name, marks), `the profile ${name} of ${document.path}`)
}

/** Reports that none of these files has the chosen profile, and gives the tier that stands in its place. */
export const noProfile = (
  documents: ReadonlyArray<Document>,
  name: string,
  chosen: Resolver.Outcome,
  { report }: Loading
): Tier.Tier => {
  const names = documents.map(profilesOf).flatMap(({ content }) => (Raw.isTable(content) ? [...content.keys()] : []))
  const near = documents.some((document) => mentions(document, name)) ? undefined : nearest(name, names)
  const hint = near === undefined ? "Add its settings under `profiles`." : `Did you mean ${Prose.quote(near)}?`
  const paths = documents.map(({ path }) => path)
  const where = Prose.list(paths, "or")
  const detail = `${chosen.name}, from ${chosen.answers[0]?.origin.description}, is ${Prose.quote(name)}, which is no profile in ${where}. ${hint}`
  report(Diagnostic.error(`Invalid ${chosen.name}`, detail), true)
  return unread(where, [chosen.name])
}
