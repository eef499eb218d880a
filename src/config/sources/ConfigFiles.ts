/** `Source.files`: every config file of the repository, the user and the machine, so that a kill switch in any holds. */
import { basename, dirname, relative } from "node:path"
import * as Effect from "effect/Effect"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Value from "../../model/value/Value.ts"
import * as Resolver from "../Resolver.ts"
import type * as Tier from "../Tier.ts"
import * as Document from "./Document.ts"
import * as KillSwitches from "./KillSwitches.ts"
import type { Loading, Source } from "./Loader.ts"
import * as Profiles from "./Profiles.ts"
import type { Place } from "./Search.ts"

export interface Options {
  /** The setting that names one more file, which comes before the others. They are still read. */
  readonly path?: string
  /** The setting that picks one of the files' `profiles`, which ranks just below the source that named it. */
  readonly profile?: string
}

const layersOf = async (name: string, options: Options, loading: Loading): Promise<ReadonlyArray<Profiles.Layer>> => {
  const { files, sought, report, killSwitches } = loading
  const Search = await import("./Search.ts")
  const layers: Array<Profiles.Layer> = []
  const seen = new Set<string>()
  const open = async (path: string, fromCheckout: boolean, using: Loading, named?: Resolver.Outcome) => {
    seen.add(files.locate(path))
    const raw = await Document.parse(path, using, named)
    if (raw === undefined) return undefined
    const document = { path, raw, fromCheckout, program: name }
    return { top: Document.top(document, options.profile !== undefined, using), document }
  }
  const read = async (path: string, fromCheckout: boolean, named?: Resolver.Outcome): Promise<void> =>
    void layers.push((await open(path, fromCheckout, loading, named)) ?? { top: Document.unread(path), unread: true })
  /** The file's settings go unused, and it can only close a gate. */
  const passOver = async (path: string): Promise<void> => {
    sought(path, "ignored")
    if (killSwitches.size === 0) return
    const layer = await open(path, true, KillSwitches.silently(loading))
    const top = layer ? KillSwitches.only(layer.top, loading) : KillSwitches.assumed("file", path, loading)
    layers.push({ ...layer, top, ignored: true })
  }
  const visit = async (path: string, state: Place["state"], fromCheckout: boolean): Promise<void> => {
    const ignored = fromCheckout && files.ignoreLocal
    const folder = dirname(files.locate(path))
    if (state === "absent") return sought(path, "not found")
    if (state === "denied") {
      sought(path, "unreadable")
      if (seen.has(folder)) return
      seen.add(folder)
      report(KillSwitches.notRead("file", folder, "this user cannot enter it", loading))
      return void layers.push({ top: KillSwitches.assumed("file", folder, loading) })
    }
    if (seen.has(files.locate(path))) return
    if (ignored) return passOver(path)
    if (state === "found") return read(path, fromCheckout)
    sought(path, "unreadable")
    const stem = /^config\./i.test(basename(path)) ? "config" : `${basename(folder) === ".config" ? "" : "."}${name}rc`
    const detail = `${path} is not read under that name. Rename it to ${stem}.${/\.json/i.test(basename(path)) ? "json" : "yaml"}, or remove it.`
    report(Diagnostic.error(`Cannot read ${path}`, detail))
    layers.push({ top: Document.unread(path), unread: true })
  }
  const stateOf = (path: string): Place["state"] => Search.stateOf(files.locate(path))

  const named = options.path === undefined ? undefined : loading.setting(options.path, loading.above)
  const given = named ? Resolver.value(named) : null
  if (named && !Value.isKnown(given)) {
    layers.push({ top: Document.unread(`the file in ${named.name}`, Resolver.waitsFor(named)), unread: true })
  } else if (named && typeof given === "string" && Resolver.isGiven(named)) {
    await read(given, files.inCheckout(given) || named.answers[0]?.origin.fromCheckout === true, named)
  }

  const places = await Search.search(name, files)
  const visitAll = async (among: ReadonlyArray<Place>): Promise<void> => {
    for (const { location, state, shared } of among) {
      // A parent's file is shown by its whole path: under -chdir, the operator's shell is in another folder.
      const near = relative(files.locate("."), location)
      const path = shared || near.startsWith("..") ? location : near
      const fromCheckout = !shared || files.inRepository(path)
      await visit(path, state, fromCheckout)
      // "Looked in" gives the usual name for each folder that has no such file.
      const stem = path.replace(/\.json$/, "")
      const isUsual = stem !== path && basename(stem) === (shared ? "config" : `.${name}rc`)
      const isEmpty =
        isUsual && !among.some((one) => one.state !== "absent" && dirname(one.location) === dirname(location))
      if (isEmpty && !(fromCheckout && files.ignoreLocal))
        layers.push({ top: { ambient: false, lookup: () => undefined, places: () => [Document.anyEnding(stem)] } })
    }
  }
  await visitAll(places.filter(({ shared }) => !shared))
  if (named && typeof given === "string" && !Resolver.isGiven(named))
    await visit(given, stateOf(given), files.inCheckout(given))
  await visitAll(places.filter(({ shared }) => shared))
  for (const path of named ? loading.everyChoice(named.name, loading.above, true) : [])
    if (!seen.has(files.locate(path)) && stateOf(path) !== "absent") await passOver(path)
  return layers
}

/**
 * Reads every one of these that exists, highest first: `.NAMErc` and `.config/NAMErc` in the working directory and in each
 * parent up to the repository's root, `NAME/config.*` in `XDG_CONFIG_HOME` or `~/.config`, `~/.NAMErc.*`, and
 * `/etc/NAME/config.*`. Each is JSON or YAML.
 */
export const files = (name: string, options: Options = {}): Source => ({
  kind: "file",
  names: Document.endings.map((end) => `.${name}rc.${end}`),
  program: name,
  needs: [options.path, options.profile].filter((setting) => setting !== undefined),
  profile: options.profile,
  load: (loading) =>
    Effect.map(
      Effect.promise(() => layersOf(name, options, loading)),
      (layers): ReadonlyArray<Tier.Tier> =>
        options.profile === undefined
          ? [...loading.above, ...layers.map(({ top }) => top)]
          : Profiles.arrange(name, options.profile, layers, loading)
    )
})
