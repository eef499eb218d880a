/** Ranks the chosen profile of each config file among the other sources. */
import * as Value from "../../model/value/Value.ts"
import * as Resolver from "../Resolver.ts"
import type { Tier } from "../Tier.ts"
import * as Document from "./Document.ts"
import * as KillSwitches from "./KillSwitches.ts"
import type { Loading } from "./Loader.ts"

/** One config file, or a place where there is none. */
export interface Layer {
  readonly top: Tier
  readonly document?: Document.Document
  /** It cannot be read, or not yet, so it may hold any profile. */
  readonly unread?: boolean
  /** Only its kill switches count. */
  readonly ignored?: boolean
}

/** Other tools use a profile called `default` unasked, so what only that gives is an error, and does not fall through. */
const unselected = ({ top, document, ignored }: Layer, setting: string, loading: Loading): Tier | undefined => {
  const tier = document && Document.profile(document, "default", loading)
  if (tier === undefined) return undefined
  const closing = KillSwitches.only(tier, loading)
  const reason = "is in the profile default, which nothing selects"
  const wayOut = `Set ${setting} to "default", or move it to the top level.`
  return {
    ambient: false,
    lookup: (path, field) => {
      if (ignored || loading.killSwitches.has(String(path[0]))) return closing.lookup(path, field)
      const answer = top.lookup(path, field) ? undefined : tier.lookup(path, field)
      return answer && { ...answer, problem: { path, reason, wayOut } }
    },
    places: () => []
  }
}

/** For each layer, what it has for the chosen profile. An error stands in the first one's place if none has it. */
const entriesOf = (
  program: string,
  chosen: Resolver.Outcome,
  layers: ReadonlyArray<Layer>,
  loading: Loading
): ReadonlyArray<Tier | undefined> => {
  const profile = Resolver.value(chosen)
  const waitsFor = Resolver.waitsFor(chosen)
  // With nothing to wait for, it is unknown because a file cannot be read, and that file's tier already makes all else unknown.
  if (Value.isUnknown(profile)) return waitsFor.length > 0 ? [Document.unread("an unknown profile", waitsFor)] : []
  if (typeof profile !== "string") return layers.map((layer) => unselected(layer, chosen.name, loading))
  const entries = layers.map(({ top, document, unread, ignored }) => {
    if (unread) return { ...top, diagnostics: [], late: [] }
    if (!document || ignored || !Document.mentions(document, profile)) return undefined
    return Document.profile(document, profile, loading) ?? Document.noProfile([document], profile, chosen)
  })
  if (entries.some(Boolean) || !Resolver.isGiven(chosen)) return entries
  const documents = layers.flatMap(({ document, ignored }) => (document && !ignored ? [document] : []))
  const none = { path: Document.anyEnding(`.${program}rc`), raw: Document.empty, fromCheckout: true, program }
  return [Document.noProfile(documents.length > 0 ? documents : [none], profile, chosen)]
}

/**
 * Every tier so far, highest first. Each file's entry goes just below the tier that named the profile, and never below
 * that file's own top level. A profile that an outranked source names gives only its kill switches.
 */
export const arrange = (
  program: string,
  setting: string,
  layers: ReadonlyArray<Layer>,
  loading: Loading
): ReadonlyArray<Tier> => {
  const tiers = [...loading.above, ...layers.map(({ top }) => top)]
  const chosen = loading.setting(setting, tiers)
  const entries = entriesOf(program, chosen, layers, loading)
  const before = (rank: number): ReadonlyArray<Tier> =>
    entries.flatMap((entry, index) =>
      entry && Math.min(chosen.rank + 1, loading.above.length + index) === rank ? [entry] : []
    )
  // The checkout cannot lead an operator away from the kill switch of their default profile either.
  const names = loading.everyChoice(setting, tiers, Resolver.givenBy(chosen)?.fromCheckout === true)
  const closing = layers.flatMap(({ document, ignored }) =>
    [...new Set([...names, Resolver.value(chosen)])].flatMap((name) => {
      if (!document || typeof name !== "string" || (name === Resolver.value(chosen) && !ignored)) return []
      const tier = Document.profile(document, name, loading)
      return tier ? [KillSwitches.only(tier, loading)] : []
    })
  )
  return [...tiers.flatMap((tier, rank) => [...before(rank), tier]), ...before(tiers.length), ...closing]
}
