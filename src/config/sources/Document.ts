/** One config file: its top level and its profiles, as tiers. */
import { existsSync, statSync } from "node:fs"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import { nearest } from "../../model/diagnostic/Suggestion.ts"
import * as Raw from "../Raw.ts"
import type * as Resolver from "../Resolver.ts"
import * as Tier from "../Tier.ts"
import * as Keys from "./Keys.ts"
import type { Loading } from "./Loader.ts"
import { Malformed } from "./Syntax.ts"
import * as Tree from "./Tree.ts"

export interface Document {
  /** As messages show it. */
  readonly path: string
  readonly raw: Raw.Raw
  readonly fromCheckout: boolean
  /** The NAME in `.NAMErc`. */
  readonly program: string
}

export const empty: Raw.Raw = { content: new Map() }

export const endings: ReadonlyArray<string> = ["json", "yaml", "yml"]

/** How a message shows all the names that a file may have. */
export const anyEnding = (stem: string): string => `${stem}.{${endings.join()}}`

/** Stands for a file that cannot be used, or not until `waitsFor` is known. It may hold anything, a kill switch too. */
export const unread = (label: string, waitsFor: ReadonlyArray<string> = []): Tier.Tier =>
  Tier.waiting({ source: "file", label, description: label }, waitsFor)

/** Why a file cannot be used. `missing` is a file that an operator named, which `validate` does not need. */
export interface Refusal {
  readonly error: Diagnostic.Diagnostic
  readonly missing: boolean
}

/** `named` is the setting in which an operator gave its path. */
export const parse = async (path: string, { files }: Loading, named?: Resolver.Outcome): Promise<Raw.Raw | Refusal> => {
  const refuse = (detail: string, subject = path, missing = false): Refusal => ({
    error: Diagnostic.error(`Cannot read ${subject}`, detail),
    missing
  })
  const location = files.locate(path)
  const stats = existsSync(location) ? statSync(location) : undefined
  if (stats && !stats.isFile() && !stats.isDirectory()) return refuse(`${path} is not a regular file.`)
  const content = files.read(path)
  if ("problem" in content) {
    if (!named) return refuse(`${path} ${content.problem}. Correct it or remove it.`)
    const from = `${named.name}, from ${named.answers[0]?.origin.description}`
    const detail = `${from}, names a file that ${content.problem}: ${path}. Correct it or remove it.`
    return refuse(detail, named.name, content.absent)
  }
  try {
    // JSON is a part of YAML, but only its own parser takes comments. A file with no ending shows which it is by its start.
    const isJson =
      /\.jsonc?$/i.test(path) || (!/\.ya?ml$/i.test(path) && /^\s*(\/[/*]|\{\s*("|\/[/*]))/.test(content.text))
    const { parse } = isJson ? await import("./JsonFile.ts") : await import("./YamlFile.ts")
    const raw = content.text.trim() === "" ? empty : parse(content.text)
    if (raw.content !== null && !Raw.isTable(raw.content))
      return refuse(`${path}:1 must hold settings by name, as in \`name: value\`.`)
    return raw.content === null ? empty : raw
  } catch (error) {
    if (!(error instanceof Malformed)) throw error
    return refuse(`${path}:${error.line} ${error.message}.`)
  }
}

const originIn =
  ({ path, fromCheckout }: Document, profile?: string) =>
  ({ line }: Raw.Raw): Tier.Origin => {
    const label = line === undefined ? path : `${path}:${line}`
    const description = profile === undefined ? label : `${label} (profile ${profile})`
    return { source: "file", label, description, fromCheckout, holder: path, profile }
  }

/** `own` are the keys that belong to the file, and name no setting. */
const tierOf = (
  document: Document,
  written: Raw.Raw,
  profile: string | undefined,
  own: ReadonlyArray<string>,
  { root: { shape }, killSwitches }: Loading
): Tier.Tier => {
  const origin = originIn(document, profile)
  const members = new Map(Raw.isTable(written.content) ? written.content : [])
  const warnings: Array<Diagnostic.Diagnostic> = []
  for (const name of killSwitches.keys()) {
    const [meant] = Keys.killing(shape, name, written, own)
    if (meant === undefined) continue
    const { label } = origin(meant)
    const detail = `The key at ${label} is not a setting. It is taken for the kill switch ${name}, which counts as true. Correct it.`
    warnings.push(Diagnostic.warning(`Unknown setting at ${label}`, detail))
    for (const [key, at] of members) if (at === meant || key.toLowerCase() === name) members.delete(key)
    members.set(name, { ...meant, content: "true", doubt: undefined })
  }
  const unwrapped = Keys.unwrapped(shape, { ...written, content: members }, document.program)
  const raw = Keys.corrected(shape, unwrapped, [...own, ...killSwitches.keys()])
  const place = profile === undefined ? document.path : `the profile ${profile} of ${document.path}`
  const diagnostics = [...warnings, ...Tree.strays(shape, raw, originIn(document), own)]
  return { ...Tree.tier(raw, origin, place), diagnostics }
}

export const top = (document: Document, hasProfiles: boolean, loading: Loading): Tier.Tier =>
  tierOf(document, document.raw, undefined, hasProfiles ? ["$schema", "profiles"] : ["$schema"], loading)

const profilesOf = ({ raw }: Document): Raw.Raw => Raw.member(raw, "profiles") ?? empty

export const mentions = (document: Document, name: string): boolean =>
  Raw.member(profilesOf(document), name) !== undefined

/** Undefined if the file has no such profile, or if that holds something other than settings. */
export const profile = (document: Document, name: string, loading: Loading): Tier.Tier | undefined => {
  const raw = Raw.member(profilesOf(document), name)
  return raw && (raw.content === null || Raw.isTable(raw.content))
    ? tierOf(document, raw, name, [], loading)
    : undefined
}

/** Stands for the chosen profile, which none of these files has. */
export const noProfile = (documents: ReadonlyArray<Document>, name: string, chosen: Resolver.Outcome): Tier.Tier => {
  const names = documents.map(profilesOf).flatMap(({ content }) => (Raw.isTable(content) ? [...content.keys()] : []))
  const near = documents.some((document) => mentions(document, name)) ? undefined : nearest(name, names)
  const hint = near === undefined ? "Add its settings under `profiles`." : `Did you mean ${Prose.quote(near)}?`
  const paths = documents.map(({ path }) => path)
  const where = Prose.list(paths, "or")
  const detail = `${chosen.name}, from ${chosen.answers[0]?.origin.description}, is ${Prose.quote(name)}, which is no profile in ${where}. ${hint}`
  return { ...unread(where, [chosen.name]), late: [Diagnostic.error(`Invalid ${chosen.name}`, detail)] }
}
