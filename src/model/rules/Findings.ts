/**
 * Runs a declaration's rules over a configuration, and returns a finding for each place where one fails or must wait
 * for an unknown. A failing value that the prior state already has is let through ("ratcheted"), so that a stricter
 * rule in a new release does not block objects that exist. `Waivers.ts` turns findings into diagnostics.
 */
import * as Prose from "../diagnostic/Prose.ts"
import * as Compare from "../schema/Compare.ts"
import * as Field from "../schema/Field.ts"
import * as Matching from "../schema/Matching.ts"
import type { ReadSetting, Rule, Setting } from "../schema/References.ts"
import * as Walk from "../schema/Walk.ts"
import * as Draft from "../value/Draft.ts"
import * as Path from "../value/Path.ts"
import * as Value from "../value/Value.ts"
import * as Judge from "./Judge.ts"

/** A rule that did not pass, at one place. */
export interface Finding {
  readonly rule: Rule<never>
  readonly id: string
  /** A rule that threw counts as failed, so that it too can be ratcheted and waived. */
  readonly verdict: Exclude<Judge.Verdict, "pass"> | "threw"
  /** The attributes that the rule is about: one, or the members of a cross-field rule. */
  readonly paths: ReadonlyArray<Path.Path>
  /** The line to point at, unless it could hold a secret. */
  readonly line: Path.Path | undefined
}

export interface Case {
  readonly root: Field.Field
  /** The configuration with its defaults, lined up with `written`. */
  readonly value: Draft.Draft
  readonly written: Value.Value
  /** A value that is already here passes whatever the rule says. Null for a new object. */
  readonly prior: Value.Value
  readonly select: (rule: Rule<never>) => boolean
  /** A setting as a plain value, or an unknown. */
  readonly setting: (name: string) => unknown
}

/** The id of a rule on the field with the dotted name `name`. */
export const idOf = (rule: Rule<never>, name: string): string => {
  const about = [name, rule.members.join("+")].filter((part) => part !== "").join(".")
  return rule.id ?? `${about}:${rule.kind}`
}

export const subjectOf = ({ paths }: Finding): string => Prose.list(paths.map(Path.format))

interface Place {
  readonly shape: Field.Shape
  readonly value: Draft.Draft
  readonly path: Path.Path
}

/**
 * The values that a rule looks at: the attribute itself, or with `Rule.each` the elements `depth` levels down. Nulls and
 * slots are skipped, and an unknown collection counts as one unknown element.
 */
const placesOf = (place: Place, depth: number): ReadonlyArray<Place> => {
  const { shape, value, path } = place
  if (Value.bare(value) === null || Value.isSlot(value)) return []
  if (shape.kind === "one")
    return placesOf({ shape: shape.element, value: Value.get(value, 0), path: [...path, 0] }, depth)
  if (depth === 0) return [place]
  if (Value.isUnknown(value)) return [{ shape: Walk.member(shape, 0), value: Value.unknown, path }]
  return [...Value.members(value)].flatMap(([key, member]) =>
    placesOf({ shape: Walk.member(shape, key), value: member, path: [...path, Walk.step(shape, key)] }, depth - 1)
  )
}

const judge = (rule: Rule<never>, { shape, value, path }: Place, given: Case): Judge.Verdict | "threw" => {
  let waiting = false
  const setting: ReadSetting = <A>({ name }: Setting<A>) => {
    const found = given.setting(name)
    if (!Value.isUnknown(found)) return found as A
    waiting = true
    throw found
  }
  try {
    const text = Compare.at(given.root, path)
    const verdict = Judge.verdict(rule, { shape, value, written: Walk.at(given.written, path), text, setting })
    return waiting ? "undecided" : verdict
  } catch {
    // What was thrown is not shown: it may quote the value, and rules see secrets.
    return waiting ? "undecided" : "threw"
  }
}

type Failed = Place & { readonly finding: Finding }

/** The failures whose values the prior state does not already have, wherever they stood in a collection. */
const notRatcheted = (field: Field.Field, rule: Rule<never>, failed: ReadonlyArray<Failed>, given: Case) => {
  const [first] = failed
  if (first === undefined || rule.invariant || given.prior === null) return failed
  const priors: Array<Place> = []
  Walk.visit(given.root, given.prior, (site) => {
    if (site.field !== field) return
    for (const place of placesOf({ ...site, shape: field.shape }, rule.depth)) priors.push(place)
  })
  const text = Compare.at(given.root, first.path)
  const masked = (value: Draft.Draft, others: Value.Value): Draft.Draft =>
    rule.members.length === 0
      ? value
      : Value.mapMembers(value, (member, name) => (rule.members.includes(String(name)) ? member : others))
  const judged = failed.map((failure) => {
    const pattern = masked(failure.value, Value.unknown)
    const before = Walk.at(given.prior, failure.path)
    const inPlace = before !== null && Matching.fits(first.shape, pattern, before, text)
    const known = !Draft.hasUnknown(masked(failure.value, null))
    return { failure, pattern, inPlace, known }
  })
  // Of two equal values, the one that has not moved is the old one, so it gets the first pick.
  const candidates = judged.filter(({ known }) => known).sort((a, b) => Number(b.inPlace) - Number(a.inPlace))
  const patterns = candidates.map(({ pattern }) => pattern)
  const values = priors.map(({ value }) => value)
  const old = new Set(Array.from(Matching.pair(first.shape, patterns, values, text).values(), (at) => candidates[at]))
  // A value that holds an unknown may yet turn out to be any old one that fails. Only the apply can tell.
  const asItWas = { ...given, written: given.prior }
  const mayBeOld = candidates.length < judged.length && priors.some((place) => judge(rule, place, asItWas) !== "pass")
  return judged.flatMap((one): ReadonlyArray<Failed> => {
    const { failure, known, inPlace } = one
    if (known) return old.has(one) ? [] : [failure]
    return [inPlace || mayBeOld ? { ...failure, finding: { ...failure.finding, verdict: "undecided" } } : failure]
  })
}

/** Runs the selected rules of a declaration over a configuration. */
export const find = (given: Case): ReadonlyArray<Finding> => {
  if (Field.rules(given.root).length === 0) return []
  const undecided: Array<Finding> = []
  const failures = new Map<Field.Field, Map<Rule<never>, Array<Failed>>>()
  Walk.visit(given.root, given.value, ({ field, value, path, hidden, secret }) => {
    for (const rule of field.options.rules ?? []) {
      if (!given.select(rule)) continue
      for (const place of placesOf({ shape: field.shape, value, path }, rule.depth)) {
        const verdict = hidden ? "undecided" : judge(rule, place, given)
        if (verdict === "pass") continue
        const paths = rule.members.length > 0 ? rule.members.map((name) => [...place.path, name]) : [place.path]
        const ownLines = rule.members.length > 0 && (field === given.root || Field.isBlock(field))
        const members = Field.nested(field.shape)?.fields
        const quiet = ownLines ? rule.members.some((name) => members?.get(name)?.holdsSecret) : secret
        const line = quiet ? undefined : (paths.findLast((at) => Walk.at(given.written, at) !== null) ?? place.path)
        const finding = { rule, id: idOf(rule, Path.names(path)), verdict, paths, line }
        if (verdict === "undecided") undecided.push(finding)
        else {
          const byRule = failures.get(field) ?? new Map<Rule<never>, Array<Failed>>()
          const failed = byRule.get(rule) ?? []
          failures.set(field, byRule.set(rule, failed))
          failed.push({ ...place, finding })
        }
      }
    }
    return !Value.isSlot(value)
  })
  const failed = [...failures].flatMap(([field, byRule]) =>
    [...byRule].flatMap(([rule, places]) => notRatcheted(field, rule, places, given).map(({ finding }) => finding))
  )
  return [...failed, ...undecided]
}
