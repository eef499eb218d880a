/** Picks one way to sign in, or another such method. The highest tier that selects one wins; lower ones may add its settings. */
import * as Prose from "../model/diagnostic/Prose.ts"
import * as Walk from "../model/schema/Walk.ts"
import * as Path from "../model/value/Path.ts"
import * as Value from "../model/value/Value.ts"
import * as Declaration from "./Declaration.ts"
import * as Resolver from "./Resolver.ts"

export type Choice =
  | {
      readonly _tag: "Chosen"
      readonly method: string
      readonly by: Resolver.Outcome | undefined
      /** What else decided it, to follow the name of `by`: " with aws://". Operators never see `method`. */
      readonly qualifier: string
      /** The other methods' settings go unused if they rank below this. */
      readonly rank: number
    }
  | { readonly _tag: "Unknown"; readonly waitsFor: ReadonlyArray<string>; readonly rank: number }
  | { readonly _tag: "Conflict"; readonly between: ReadonlyArray<Resolver.Outcome> }
  | { readonly _tag: "Absent" }

type Chosen = Extract<Choice, { _tag: "Chosen" }>
type Setting = (name: string) => Resolver.Outcome

/** Whether a selector may yet turn out to be unset. A group is set only by what is in it. */
const isOpen = (outcome: Resolver.Outcome): boolean => {
  const value = Resolver.value(outcome)
  return outcome.field.mode === "group" ? !Value.isKnown(value) : Value.isUnknown(Value.bare(value))
}

const topOf = (path: string): string => path.replace(/\W.*/s, "")

const prefix = (startsWith: string | undefined): string => (startsWith === undefined ? "" : ` with ${startsWith}`)

const waitingOn = (open: ReadonlyArray<Resolver.Outcome>, rank: number): Choice => ({
  _tag: "Unknown",
  rank,
  waitsFor: [...new Set(open.flatMap(Resolver.waitsFor))]
})

/** The settings that a method cannot do without, and that are not set. */
export const lacking = ({ needs = [] }: Declaration.Method, setting: Setting): ReadonlyArray<string> =>
  needs.filter((name) => !Walk.isWritten(setting(name).field, Resolver.value(setting(name))))

/**
 * The method that `by` stands for, of the `names` that list it, as `use_oidc` may mean a token or a CI system: the first
 * that has all it needs. Failing that, the first for which something of its own is set, so that the error asks for the rest.
 */
const among = (
  methods: Declaration.Methods,
  names: ReadonlyArray<string>,
  by: Resolver.Outcome,
  setting: Setting
): Choice => {
  const [first = ""] = names
  const needs = (method: string) => methods[method]?.needs ?? []
  const absent = (method: string) => lacking(methods[method] ?? {}, setting)
  const chosen = (method: string): Choice => {
    const present = method === first ? [] : needs(method).filter((name) => !absent(method).includes(name))
    const qualifier = present.length > 0 ? ` with ${Prose.list(present)}` : ""
    return { _tag: "Chosen", method, by, qualifier, rank: by.rank }
  }
  if (names.length === 1) return chosen(first)
  for (const method of names) {
    const open = needs(method).map(setting).filter(isOpen)
    if (open.length > 0) return waitingOn(open, by.rank)
    if (absent(method).length === 0) return chosen(method)
  }
  const isOwn = (name: string) => names.filter((method) => needs(method).includes(name)).length === 1
  const isBegun = (method: string) => needs(method).some((name) => isOwn(name) && !absent(method).includes(name))
  return chosen(names.find(isBegun) ?? first)
}

const bySelectors = (methods: Declaration.Methods, setting: Setting): Choice => {
  const votes = Object.entries(methods).flatMap(([method, declared]) => {
    const outcomes = Declaration.selectors(declared).map(setting)
    // `use_oidc = false` rules its method out, for its own tier and those below.
    const vetoes = outcomes.filter((one) => Resolver.value(one) === false && Resolver.isGiven(one))
    return outcomes
      .filter((one) => Walk.isWritten(one.field, Resolver.value(one)) && Resolver.value(one) !== false)
      .filter((one) => !vetoes.some((veto) => veto.rank <= one.rank))
      .map((outcome) => ({ method, outcome, yields: declared.yields === true }))
  })
  const rank = Math.min(...votes.map(({ outcome }) => outcome.rank))
  const highest = votes.filter(({ outcome }) => outcome.rank === rank)
  const firm = highest.filter(({ yields }) => !yields)
  const counted = firm.length > 0 ? firm : highest.filter(({ method }) => method === highest[0]?.method)
  const selectors = [...new Set(counted.map(({ outcome }) => outcome))]
  if (selectors.some(isOpen)) return waitingOn(selectors.filter(isOpen), rank)
  const choices = selectors.map((by) => {
    const names = counted.filter(({ outcome }) => outcome === by).map(({ method }) => method)
    return among(methods, names, by, setting)
  })
  const [first] = choices
  if (first === undefined) {
    const [method] =
      Object.entries(methods).find(([, one]) => !one.when && Declaration.selectors(one).length === 0) ?? []
    return method === undefined ? { _tag: "Absent" } : { _tag: "Chosen", method, by: undefined, qualifier: "", rank }
  }
  const open = choices.find(({ _tag }) => _tag === "Unknown")
  if (open) return open
  const agree = new Set(choices.map((one) => (one as Chosen).method)).size === 1
  return agree ? first : { _tag: "Conflict", between: selectors }
}

/** A method's `when` outranks every tier: an endpoint that starts with `aws://` leaves no use for a password. */
const outright = -1

export const choose = (methods: Declaration.Methods, setting: Setting): Choice => {
  const otherwise = bySelectors(methods, setting)
  for (const [method, { when = [] }] of Object.entries(methods)) {
    for (const { setting: name, startsWith } of when) {
      // The setting itself, or else the nearest block around it, which is then absent or unknown.
      const reaches = ({ path }: Resolver.Outcome) => `${name}.`.startsWith(`${Path.names(path)}.`)
      const by = Resolver.flatten(setting(topOf(name))).findLast(reaches) as Resolver.Outcome
      if (isOpen(by)) {
        const also = otherwise._tag === "Unknown" ? otherwise.waitsFor : []
        return { _tag: "Unknown", rank: outright, waitsFor: [...new Set([...Resolver.waitsFor(by), ...also])] }
      }
      const value = Resolver.value(by)
      if (startsWith === undefined ? value === true : typeof value === "string" && value.startsWith(startsWith))
        return { _tag: "Chosen", method, by, qualifier: prefix(startsWith), rank: outright }
    }
  }
  return otherwise
}

/** The settings that only the methods which lost would have used. While the choice is open, that may be any of them. */
export const unused = (methods: Declaration.Methods, choice: Choice, setting: Setting): ReadonlyArray<string> => {
  if (choice._tag !== "Chosen" && choice._tag !== "Unknown") return []
  const each = Object.values(methods).map(Declaration.settingsOf)
  const all = each.flat()
  // A malformed setting reads as unknown, and its error must still be reported if the choice waits for it.
  const kept =
    choice._tag === "Chosen"
      ? Declaration.settingsOf(methods[choice.method] ?? {})
      : [...choice.waitsFor.map(topOf), ...all.filter((name) => each.every((names) => names.includes(name)))]
  return all.filter((name) => !kept.includes(name) && setting(name).rank > choice.rank)
}

/** What an operator knows a chosen method by: the settings that chose it. */
export const label = ({ by, qualifier }: Chosen): string => (by ? `${by.name}${qualifier}` : "default")

/** Each thing that an operator can set to choose this method. `code` marks up a name or a value. */
export const ways = (method: Declaration.Method, code = (text: string): string => text): ReadonlyArray<string> => [
  ...Declaration.selectors(method).map((name) => code(name)),
  ...(method.when ?? []).map(({ setting, startsWith }) => `${code(setting)}${prefix(startsWith && code(startsWith))}`)
]
