/** `Source.files`: every config file of the repository, the user and the machine, so that a kill switch in any holds. */
import { lstatSync } from "node:fs"
import { dirname, join } from "node:path"
import * as Effect from "effect/Effect"
import * as Value from "../../model/value/Value.ts"
import * as Resolver from "../Resolver.ts"
import type * as Tier from "../Tier.ts"
import * as Document from "./Document.ts"
import * as KillSwitches from "./KillSwitches.ts"
import type { Loading, Source } from "./Loader.ts"

export interface Options {
  /** The setting that names one more file, which comes before the others. They are still read. */
  readonly path?: string
  /** The setting that picks one of the files' `profiles`, which ranks just below the source that named it. */
  readonly profile?: string
}

/** The names that one file may have. */
interface Place {
  readonly paths: ReadonlyArray<string>
  readonly label: string
  /** The user's or the machine's. */
  readonly shared?: boolean
}

interface Layer {
  readonly top: Tier.Tier
  readonly document?: Document.Document
  /** It cannot be read, or not yet, so it may hold any profile. */
  readonly unread?: boolean
}

const place = (stem: string): Place => ({
  paths: Document.endings.map((end) => `${stem}.${end}`),
  label: Document.anyEnding(stem)
})

/** A link that leads nowhere is there: someone meant a file to be read. */
const look = (location: string): "there" | "absent" | "denied" => {
  try {
    return lstatSync(location).isDirectory() ? "absent" : "there"
  } catch (error) {
    return ["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "") ? "absent" : "denied"
  }
}

const layersOf = async (name: string, options: Options, loading: Loading): Promise<ReadonlyArray<Layer>> => {
  const { files, sought } = loading
  const layers: Array<Layer> = []
  const seen = new Set<string>()
  const read = async (path: string, fromCheckout: boolean, named?: Resolver.Outcome): Promise<Layer> => {
    seen.add(files.locate(path))
    const raw = await Document.parse(path, loading, named)
    if (raw === undefined) return { top: Document.unread(path), unread: true }
    const document = { path, raw, fromCheckout }
    return { top: Document.top(document, options.profile !== undefined, loading), document }
  }

  const named = options.path === undefined ? undefined : loading.setting(options.path)
  const given = named ? Resolver.value(named) : null
  const byDefault: Array<Place> = []
  if (named && !Value.isKnown(given)) {
    layers.push({ top: Document.unread(`the file in ${named.name}`, Resolver.waitsFor(named)), unread: true })
  } else if (named && typeof given === "string") {
    const fromCheckout = files.inCheckout(given) || named.answers[0]?.origin.fromCheckout === true
    if (Resolver.isGiven(named)) layers.push(await read(given, fromCheckout, named))
    else byDefault.push({ paths: [given], label: given })
  }

  // A parent's file is shown by its whole path: under -chdir, the operator's shell is in another folder.
  const places: ReadonlyArray<Place> = [
    ...files.folders.map((folder, index) => place(index === 0 ? `.${name}rc` : join(folder, `.${name}rc`))),
    ...byDefault,
    ...files.shared.map((folder) => ({ ...place(join(folder, name, "config")), shared: true }))
  ]
  for (const { paths, label, shared } of places) {
    const looks = paths.map((path) => ({ path, found: look(files.locate(path)) }))
    if (looks.some(({ found }) => found === "denied")) {
      for (const path of paths) sought(path, "unreadable")
      const why = `the folder ${dirname(files.locate(label))} cannot be entered by this user`
      layers.push({ top: KillSwitches.assumed("file", label, why, loading) })
      continue
    }
    for (const { path, found } of looks) {
      if (seen.has(files.locate(path))) continue
      const fromCheckout = shared ? files.inRepository(path) : files.inCheckout(path)
      if (found === "absent") sought(path, "not found")
      else if (!(fromCheckout && files.ignoreLocal)) layers.push(await read(path, fromCheckout))
      else {
        // A home folder may be in the repository, as in some CI systems. Its file can then only close a gate.
        if (shared) layers.push({ top: KillSwitches.only((await read(path, true)).top, loading) })
        sought(path, "ignored")
      }
    }
    if (looks.every(({ found }) => found === "absent") && !(files.ignoreLocal && !shared && files.inCheckout(label)))
      layers.push({ top: { ambient: false, lookup: () => undefined, places: () => [label] } })
  }
  return layers
}

/** Each file's entry goes just below the tier that named the profile, and never below that file's own top level. */
const insertProfile = (name: string, setting: string, layers: ReadonlyArray<Layer>, loading: Loading): void => {
  const first = loading.count() - layers.length
  const chosen = loading.setting(setting)
  const profile = Resolver.value(chosen)
  const insert = (tier: Tier.Tier, index: number): void =>
    loading.insert(tier, Math.min(chosen.rank + 1, first + index))
  if (Value.isUnknown(profile)) insert(Document.unread(`the profile in ${setting}`, Resolver.waitsFor(chosen)), 0)
  if (typeof profile !== "string") return
  const entries = layers.map(({ top, document, unread }) => {
    if (unread) return top
    if (!document || !Document.mentions(document, profile)) return undefined
    return Document.profile(document, profile, loading) ?? Document.noProfile([document], profile, chosen, loading)
  })
  for (const [index, entry] of [...entries.entries()].reverse()) if (entry) insert(entry, index)
  if (entries.some(Boolean) || !Resolver.isGiven(chosen)) return
  const documents = layers.flatMap(({ document }) => document ?? [])
  const none = { path: Document.anyEnding(`.${name}rc`), raw: Document.empty, fromCheckout: true }
  insert(Document.noProfile(documents.length > 0 ? documents : [none], profile, chosen, loading), 0)
}

/**
 * Reads every one of these that exists, highest first: `.NAMErc.*` in the working directory and in each parent up to the
 * repository's root, `NAME/config.*` in `XDG_CONFIG_HOME` or `~/.config`, and `/etc/NAME/config.*`. Each is JSON or YAML.
 */
export const files = (name: string, options: Options = {}): Source => ({
  kind: "file",
  names: place(`.${name}rc`).paths,
  program: name,
  needs: [options.path, options.profile].filter((setting) => setting !== undefined),
  profile: options.profile,
  load: (loading) =>
    Effect.promise(async () => {
      const layers = await layersOf(name, options, loading)
      for (const { top } of layers) loading.insert(top, loading.count())
      if (options.profile !== undefined) insertProfile(name, options.profile, layers, loading)
      return []
    })
})
