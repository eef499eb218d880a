/** Works out the target from the settings, and compares it with a recorded one. `kinds/runtime/TargetGuard.ts` applies this to objects. */

import { createHash } from "node:crypto"
import * as Diagnostic from "../model/diagnostic/Diagnostic.ts"
import * as Prose from "../model/diagnostic/Prose.ts"
import type * as Field from "../model/schema/Field.ts"
import * as Sync from "../model/task/Sync.ts"
import * as Num from "../model/value/Num.ts"
import * as Value from "../model/value/Value.ts"
import { acceptTargetChange } from "./Declaration.ts"
import type { Resolved } from "./Phases.ts"
import * as Resolver from "./Resolver.ts"

/** The computed attribute that records it. Private state would not reach the delete of a tainted object. */
export const attribute = "provider_target"

const withoutSlash = (text: string): string => text.replace(/(?<!\/)\/+$/, "")

const scheme = /^[a-z][a-z\d+.-]*:\/\//i

const isUrl = (text: string): boolean => scheme.test(text) && URL.canParse(text)

/** Without the `user:password@` of an address such as a database's, or of a URL whose password keeps it from parsing. */
const withoutLogin = (text: string): string => {
  const [start = ""] = scheme.exec(text) ?? []
  const at = text.lastIndexOf("@")
  const isLogin = at > 0 && (start !== "" || text.slice(0, at).includes(":"))
  return isLogin ? start + text.slice(at + 1) : text
}

/** The text as it is spelt, less the parts of an address that may be credentials: its login, and what follows a `?`. */
export const withoutCredentials = (text: string): string =>
  (isUrl(text) ? text.replace(/\/\/[^/?#]*@/, "//") : withoutLogin(text)).replace(/([?#]).*/s, "$1")

/** Stands for a text in private state, where all that matters is whether it has changed. */
export const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 16)

const usual = (text: string): string => {
  if (!isUrl(text)) return withoutSlash(withoutLogin(text).toLowerCase())
  // The user, password and query are left out: they may be credentials, and this goes into state.
  const { protocol, host, pathname } = new URL(text)
  return `${protocol}//${host.toLowerCase()}${withoutSlash(pathname)}`
}

const normal = ({ options: { target } }: Field.Field, text: string): string =>
  Sync.result("A target function", (typeof target === "function" ? target : usual)(text.trim())).normalize()

const normalAll = ({ setting }: Resolved, names: ReadonlyArray<string>): Value.Entries =>
  new Map(
    names.map((name) => {
      const value = Resolver.value(setting(name))
      const text = Num.is(value) ? Num.format(value) : value
      return [name, typeof text === "string" ? normal(setting(name).field, text) : text === null ? "" : Value.unknown]
    })
  )

type OfTarget<A> = (resolved: Resolved, names: ReadonlyArray<string>) => A

/** Every call on a resource asks, with its client's list of names. */
const remembered = <A>(work: OfTarget<A>): OfTarget<A> => {
  const worked = new WeakMap<Resolved, Map<ReadonlyArray<string>, A>>()
  return (resolved, names) => {
    const byNames = worked.get(resolved) ?? new Map<ReadonlyArray<string>, A>()
    if (!byNames.has(names)) worked.set(resolved, byNames.set(names, work(resolved, names)))
    return byNames.get(names) as A
  }
}

/** The normal form of each of these settings: empty if it is absent, and unknown while it is. */
export const current: OfTarget<Value.Entries> = remembered(normalAll)

/**
 * A digest of how these settings are spelt, or undefined if each is in its normal form. Two spellings of one target can
 * still reach different places, as when an author joins a URL with a final slash to a path.
 */
export const spelling: OfTarget<string | undefined> = remembered((resolved, names) => {
  const unusual = [...current(resolved, names)].flatMap(([name, now]) => {
    const value = Resolver.value(resolved.setting(name))
    return typeof value === "string" && withoutCredentials(value) !== now ? [[name, withoutCredentials(value)]] : []
  })
  return unusual.length === 0 ? undefined : digest(JSON.stringify(unusual.sort()))
})

export interface Move {
  readonly name: string
  readonly then: string
  readonly now: string
}

/** The settings that are known to point elsewhere than `recorded`. */
export const moves = (resolved: Resolved, names: ReadonlyArray<string>, recorded: Value.Value): ReadonlyArray<Move> =>
  [...current(resolved, names)].flatMap(([name, now]) => {
    const stored = Value.get(recorded, name)
    if (typeof now !== "string" || typeof stored !== "string" || now === stored) return []
    // The first release recorded the login of an address that is no URL.
    const then = isUrl(stored) ? stored : withoutLogin(stored)
    return now === then ? [] : [{ name, now, then }]
  })

/** A sentence for each move, with where the new value comes from. */
export const describe = (resolved: Resolved, moved: ReadonlyArray<Move>): string =>
  moved
    .map(({ name, now, then }) => {
      const from = resolved.setting(name).answers[0]?.origin.description
      return `${name} was ${Prose.quote(then)} and is now ${from ? `${Prose.quote(now)}, from ${from}` : "not set"}.`
    })
    .join(" ")

const isAny = (text: string): boolean => text.trim().toLowerCase() === "any"

/** A warning for as long as the operator accepts any target, since that is easily left in place. */
export const unguarded = (resolved: Resolved): ReadonlyArray<Diagnostic.Diagnostic> => {
  const accept = resolved.setting(acceptTargetChange)
  const given = Resolver.value(accept)
  if (typeof given !== "string" || !given.split(",").some(isAny)) return []
  const detail = `${acceptTargetChange} is "any", from ${accept.answers[0]?.origin.description}, so objects follow the provider to whichever server or tenant it points at. Remove it once they have moved.`
  return [Diagnostic.warning("Any change of target is accepted", detail)]
}

/** An error if the provider is known to point elsewhere than `recorded`, and the operator has not accepted that. */
export const check = (
  resolved: Resolved,
  names: ReadonlyArray<string>,
  recorded: Value.Value,
  object: string
): ReadonlyArray<Diagnostic.Diagnostic> => {
  const moved = moves(resolved, names, recorded)
  if (moved.length === 0) return []
  const accept = resolved.setting(acceptTargetChange)
  const given = Resolver.value(accept)
  const accepted = typeof given === "string" ? [given, ...given.split(",")].filter((text) => text.trim() !== "") : []
  const covers = (name: string, now: string) => (text: string) =>
    isAny(text) || text.trim() === now || normal(resolved.setting(name).field, text) === now
  if (moved.every(({ name, now }) => accepted.some(covers(name, now)))) return []
  const paste = moved.some(({ now }) => now === "" || now.includes(",")) ? "any" : moved.map(({ now }) => now).join(",")
  const { env } = accept.field.options
  const how = resolved.declaration.foreignBlock
    ? `the variable ${env} to ${Prose.quote(paste)}`
    : `${acceptTargetChange} = ${Prose.quote(paste)} in the provider block, or the variable ${env},`
  const detail =
    `${object} lives on another target than the provider points at, so nothing was sent. ${describe(resolved, moved)}\n\n` +
    `Point the provider back. If the object has really moved, set ${how} for one apply.` +
    (Value.isKnown(given) ? "" : ` It must be known at plan time, and ${acceptTargetChange} is not.`)
  return [Diagnostic.error(`${Prose.list(moved.map(({ name }) => name))} changed`, detail)]
}

/** For a write to an object that no refresh has found on the accepted target. */
export const notYetFound = (object: string, moved: ReadonlyArray<Move>, cause: string): Diagnostic.Diagnostic =>
  Diagnostic.error(
    `${Prose.list(moved.map(({ name }) => name))} changed`,
    `${object} has not been found on the accepted target yet, so nothing was sent. ${cause}\n\nMake a new plan without -refresh=false, once the provider's settings are known. Its refresh records the move.`
  )

/** For a read that found nothing, where the wrong server may have answered. */
export const inDoubt = (type: string, object: string, cause: string): Diagnostic.Diagnostic =>
  Diagnostic.error(
    `Cannot tell whether this ${type} is gone`,
    `${object} was not found, but the wrong server may have answered, so it stays in state. ${cause}\n\nSet the provider back as it was. If the object is really gone, run \`terraform state rm\` or \`tofu state rm\` with its address.`
  )
