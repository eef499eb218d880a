/** `Source.files`: every config file of the repository, the user and the machine, so that a kill switch in any holds. */
import { dirname } from "node:path"
import * as Effect from "effect/Effect"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Value from "../../model/value/Value.ts"
import type { Sought } from "../Files.ts"
import * as Resolver from "../Resolver.ts"
import * as Document from "./Document.ts"
import * as FilePlaces from "./FilePlaces.ts"
import * as KillSwitches from "./KillSwitches.ts"
import type { Loading, Source } from "./Loader.ts"
import * as Lookalikes from "./Lookalikes.ts"
import * as Profiles from "./Profiles.ts"

export interface Options {
  /** The setting that names one more file, which comes before the others. They are still read. */
  readonly path?: string
  /** The setting that picks one of the files' `profiles`, which ranks just below the source that named it. */
  readonly profile?: string
}

/** What came of one place. */
interface Visit {
  readonly sought?: Sought
  readonly layer?: Profiles.Layer
}

interface File {
  readonly path: string
  readonly fromCheckout: boolean
}

const refused = (path: string, { error, missing }: Document.Refusal): Visit => ({
  sought: { path, state: missing ? "not found" : "unreadable" },
  layer: { top: { ...Document.unread(path), [missing ? "late" : "diagnostics"]: [error] }, unread: true }
})

const visitsOf = async (name: string, options: Options, loading: Loading): Promise<ReadonlyArray<Visit>> => {
  const { files } = loading
  const seen = new Set<string>()
  /** True only the first time that a file or folder is met, under any spelling of its path. */
  const isNew = (path: string): boolean => seen.size < seen.add(files.locate(path)).size

  const read = async ({ path, fromCheckout }: File, named?: Resolver.Outcome): Promise<Visit> => {
    const raw = await Document.parse(path, loading, named)
    if ("error" in raw) return refused(path, raw)
    const document = { path, raw, fromCheckout, program: name }
    const top = Document.top(document, options.profile !== undefined, loading)
    return { sought: { path, state: "read" }, layer: { top, document } }
  }
  /** The file's settings go unused, and it can only close a gate. */
  const passOver = async (path: string, open: () => Promise<Visit> | Visit): Promise<Visit> => {
    const sought = { path, state: "ignored" } as const
    const { layer } = loading.killSwitches.size > 0 ? await open() : {}
    if (layer === undefined) return { sought }
    const top = layer.unread ? KillSwitches.assumed("file", path, loading) : KillSwitches.only(layer.top, loading)
    return { sought, layer: { ...layer, top, unread: false, ignored: true } }
  }
  const visit = async (place: FilePlaces.Place): Promise<Visit> => {
    const { path, fromCheckout } = place
    const ignored = fromCheckout && files.ignoreLocal
    const heed = (open: () => Promise<Visit> | Visit) => {
      if (!isNew(path)) return {}
      return ignored ? passOver(path, open) : open()
    }
    switch (place.state) {
      case "absent": {
        const sought = { path, state: "not found" } as const
        const { lookedIn } = place
        if (lookedIn === undefined || ignored) return { sought }
        return { sought, layer: { top: { ambient: false, lookup: () => undefined, places: () => [lookedIn] } } }
      }
      case "denied": {
        const folder = dirname(files.locate(path))
        const top = KillSwitches.notRead("file", folder, "this user cannot enter it", loading)
        return { sought: { path, state: "unreadable" }, ...(isNew(folder) && { layer: { top } }) }
      }
      case "found":
        return heed(() => read(place))
      case "misnamed": {
        const detail = `${path} is not read under that name. Rename it to ${place.right}, or remove it.`
        const error = Diagnostic.error(`Cannot read ${path}`, detail)
        return heed(() => (ignored ? read(place) : refused(path, { error, missing: false })))
      }
      case "foreign": {
        const detail = `${path} is not read, because a config file is YAML or JSON, and is never run as code. Put its settings in ${place.right}, and remove it.`
        return heed(() => refused(path, { error: Diagnostic.error(`Cannot read ${path}`, detail), missing: false }))
      }
      case "lookalike": {
        const top = Lookalikes.tier(place, name, loading)
        return top ? heed(() => ({ sought: { path, state: "ignored" }, layer: { top } })) : {}
      }
    }
  }

  const visits: Array<Visit> = []
  const named = options.path === undefined ? undefined : loading.setting(options.path, loading.above)
  const given = named ? Resolver.value(named) : null
  if (named && !Value.isKnown(given)) {
    visits.push({
      layer: { top: Document.unread(`the file in ${named.name}`, Resolver.waitsFor(named)), unread: true }
    })
  } else if (named && typeof given === "string" && Resolver.isGiven(named) && isNew(given)) {
    const fromCheckout = files.inCheckout(given) || named.answers[0]?.origin.fromCheckout === true
    visits.push(await read({ path: given, fromCheckout }, named))
  }
  const { local, shared } = await FilePlaces.search(name, files)
  const byDefault = named && typeof given === "string" && !Resolver.isGiven(named) ? [FilePlaces.at(given, files)] : []
  const isOwn = ({ path }: FilePlaces.Place): boolean =>
    byDefault.some((one) => files.locate(one.path) === files.locate(path))
  const nearer = local.filter((place) => place.state === "found" || !isOwn(place))
  for (const place of [...nearer, ...byDefault, ...shared]) visits.push(await visit(place))
  for (const path of named ? loading.everyChoice(named.name, loading.above, true) : [])
    if (FilePlaces.at(path, files).state !== "absent" && isNew(path))
      visits.push(await passOver(path, () => read({ path, fromCheckout: true })))
  return visits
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
    Effect.promise(async () => {
      const visits = await visitsOf(name, options, loading)
      const layers = visits.flatMap(({ layer }) => layer ?? [])
      return {
        tiers:
          options.profile === undefined
            ? [...loading.above, ...layers.map(({ top }) => top)]
            : Profiles.arrange(name, options.profile, layers, loading),
        sought: [...new Map(visits.flatMap(({ sought }) => (sought ? [[sought.path, sought] as const] : []))).values()]
      }
    })
})
