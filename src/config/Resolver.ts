/** The one resolver: the first tier that has an answer wins. Unknown is an answer, so nothing below it counts. */

import * as Redacted from "effect/Redacted"
import * as Thrown from "../model/diagnostic/Thrown.ts"
import * as Declare from "../model/schema/Declare.ts"
import * as Field from "../model/schema/Field.ts"
import * as Plain from "../model/schema/Plain.ts"
import * as Walk from "../model/schema/Walk.ts"
import * as Sync from "../model/task/Sync.ts"
import * as Path from "../model/value/Path.ts"
import * as Value from "../model/value/Value.ts"
import type { Files } from "./Files.ts"
import * as Siblings from "./Siblings.ts"
import * as Tier from "./Tier.ts"

/** The part of a declaration that the resolver reads. */
export interface Declared {
  readonly root: Field.Root
  /** The author's functions for the defaults that depend on other settings. */
  readonly defaults: ReadonlyMap<string, (settings: never) => unknown>
}

/** The setting with this name. `user` is the part of the declaration that names it. */
export const fieldOf = ({ root }: Declared, name: string, user = "The declaration"): Field.Field =>
  root.shape.fields.get(name) ?? Declare.refuse(`${user} names ${name}, which is not a setting.`)

/** How one setting resolved. */
export interface Outcome {
  /** The path as text. */
  readonly name: string
  readonly path: Path.Path
  readonly field: Field.Field
  readonly held: Redacted.Redacted<Value.Value>
  /** From every tier that has one, highest first. */
  readonly answers: ReadonlyArray<Tier.Answer>
  /** The position of the first answer's tier. A default, or no answer, ranks last. */
  readonly rank: number
  readonly places: ReadonlyArray<string>
  /** The attributes of its objects, in the order in which its value has them. */
  readonly inside: ReadonlyArray<Outcome>
}

export const value = (outcome: Outcome): Value.Value => Redacted.value(outcome.held)

/** A setting as a rule reads it: plain, with no secret redacted, or else unknown. */
export const revealed = (outcome: Outcome): unknown =>
  Value.isKnown(value(outcome)) ? Plain.toPlain(outcome.field.shape, value(outcome), { reveal: true }) : Value.unknown

export const flatten = (outcome: Outcome): ReadonlyArray<Outcome> => [outcome, ...outcome.inside.flatMap(flatten)]

/** The outcome of every setting, and of every attribute inside one. */
export const all = ({ root }: Declared, setting: (name: string) => Outcome): ReadonlyArray<Outcome> =>
  [...root.shape.fields.keys()].flatMap((name) => flatten(setting(name)))

/** The unknown settings behind an outcome. */
export const waitsFor = (outcome: Outcome): ReadonlyArray<string> => {
  if (Value.isKnown(value(outcome))) return []
  if (outcome.answers[0]?.problem) return [outcome.name]
  const inside = [...new Set(outcome.inside.flatMap(waitsFor))]
  return inside.length > 0 ? inside : (outcome.answers[0]?.waitsFor ?? [outcome.name])
}

/** Whether a source, and not a default, supplied it. */
export const isGiven = ({ answers: [first], inside }: Outcome): boolean =>
  (first !== undefined && first.origin.source !== "default") || inside.some(isGiven)

/** The highest source that supplied it, or else the first of its attributes that has one. */
export const givenBy = (outcome: Outcome): Tier.Origin | undefined =>
  flatten(outcome)
    .map(({ answers }) => answers[0]?.origin)
    .find((origin) => origin !== undefined && origin.source !== "default")

/** The value without its defaults. */
export const written = (outcome: Outcome): Value.Value => {
  if (!isGiven(outcome)) return Field.absent(outcome.field)
  const members = outcome.inside.map(written).values()
  const object = (one: Value.Value): Value.Value => Value.mapMembers(one, () => members.next().value ?? null)
  if (outcome.inside.length === 0) return value(outcome)
  return outcome.field.shape.kind === "object" ? object(value(outcome)) : Value.mapMembers(value(outcome), object)
}

export const byDefault: Tier.Origin = { source: "default", label: "default", description: "its default" }

/** Runs an author's function over the other settings, which stops at the first one that has no value yet. */
const computed = (name: string, declaration: Declared, setting: (name: string) => Outcome) => {
  let blocked: Outcome | undefined
  const settings = {}
  for (const [other, field] of declaration.root.shape.fields) {
    const get = (): unknown => {
      const outcome = setting(other)
      const found = value(outcome)
      if (Value.isKnown(found) && (found !== null || field.mode !== "required")) return revealed(outcome)
      blocked = outcome
      throw outcome
    }
    Object.defineProperty(settings, other, { get })
  }
  let plain: unknown
  try {
    plain = Sync.result("its function", declaration.defaults.get(name)?.(settings as never))
  } catch (error) {
    if (error instanceof Field.DeclarationError) throw error
    if (blocked === undefined) {
      const reason = `has a default that cannot be worked out: ${Thrown.describe(error)}`
      return Tier.answer(byDefault, null, { problem: { path: [name], reason } })
    }
  }
  if (blocked)
    return value(blocked) === null ? undefined : Tier.answer(byDefault, Value.unknown, { waitsFor: waitsFor(blocked) })
  const problems: Array<Plain.Problem> = []
  const found = Plain.fromPlain(fieldOf(declaration, name).shape, plain, { problems }, [name])
  return found === null ? undefined : Tier.answer(byDefault, found, problems[0] && { problem: problems[0] })
}

/** What a setting is when no source gives it. */
export const defaultOf = (
  declaration: Declared,
  [name, ...rest]: Path.Path,
  { fallback }: Field.Field,
  setting: (name: string) => Outcome
): Tier.Answer | undefined => {
  if (rest.length === 0 && declaration.defaults.has(name as string))
    return computed(name as string, declaration, setting)
  return fallback === null ? undefined : Tier.answer(byDefault, fallback)
}

/** An answer that holds whole objects, as a tier for their attributes. */
const within = (answer: Tier.Answer, depth: number): Tier.Tier => ({
  ambient: false,
  lookup: (path, field) => {
    if (answer.problem) return answer
    const found = Walk.at(Tier.read(answer), path.slice(depth))
    return Walk.isWritten(field, found) ? Tier.answer(answer.origin, found) : undefined
  },
  places: () => []
})

/** Gives the outcome of each top-level setting. Those in `fixed` told a source where to look, so no later tier may change them. */
export const make = (
  declaration: Declared,
  tiers: ReadonlyArray<Tier.Tier>,
  files: Files,
  fixed: ReadonlyMap<string, Outcome>
): ((name: string) => Outcome) => {
  const defaults: Tier.Tier = {
    ambient: true,
    lookup: (path, field) => defaultOf(declaration, path, field, setting),
    places: () => []
  }

  const resolve = (place: Tier.Place, reach: ReadonlyArray<Tier.Tier>): Outcome => {
    const { path, field } = place
    const heard = reach.flatMap((tier) => {
      const answer = Siblings.lookup(tier, place, files)
      return answer ? [{ tier, answer }] : []
    })
    const fallback = heard.length === 0 ? Siblings.lookup(defaults, place, files) : undefined
    const said = fallback ? [{ tier: defaults, answer: fallback }] : heard
    const [first] = said
    const found = first ? Tier.read(first.answer) : null
    const own = {
      name: Path.format(path),
      path,
      field,
      answers: said.map(({ answer }) => answer),
      rank: first && tiers.includes(first.tier) ? tiers.indexOf(first.tier) : Infinity,
      places: first ? [] : Siblings.places(reach, place)
    }
    const object = Field.nested(field.shape)
    if (object === undefined) return { ...own, held: Redacted.make(found), inside: [] }
    const single = Field.isSingle(field.shape)
    const at = field.shape.kind === "one" ? [...path, 0] : path
    if (Value.isUnknown(found)) {
      // A variable may have given one of its attributes, and so its rank, above the tier that is unknown.
      const members = single ? [...object.fields] : []
      const ranks = members.map(([name, field]) => resolve({ path: [...at, name], field, parent: object }, reach).rank)
      return { ...own, rank: Math.min(own.rank, ...ranks), held: Redacted.make(found), inside: [] }
    }

    // One object takes each attribute from the highest tier that has it. The elements of a collection cannot be
    // matched across tiers, so they come from one.
    const below = [...reach, defaults].flatMap((tier) => {
      const counts = single || tier === first?.tier
      const answer = counts ? said.find((one) => one.tier === tier)?.answer : undefined
      const supplied = answer && (tier.ambient || answer.problem) ? [within(answer, path.length)] : []
      return tier !== defaults && (counts || tier.ambient) ? [...supplied, tier] : supplied
    })
    const inside: Array<Outcome> = []
    const build = (under: Path.Path): Value.Value =>
      new Map(
        Array.from(object.fields, ([name, member]) => {
          const outcome = resolve({ path: [...under, name], field: member, parent: object }, below)
          inside.push(outcome)
          return [name, value(outcome)]
        })
      )
    const element = (given: Value.Value, key: string | number): Value.Value =>
      Value.isEntries(given) ? build([...path, Walk.step(field.shape, key)]) : given
    if (!single) return { ...own, held: Redacted.make(Value.mapMembers(found, element) ?? Field.absent(field)), inside }
    const built = field.shape.kind === "one" ? [build(at)] : build(at)
    const given = inside.filter(isGiven)
    const present = first !== undefined || field.mode === "group" || given.some((one) => Value.isKnown(value(one)))
    const rank = Math.min(own.rank, ...given.map((one) => one.rank))
    if (present || given.length > 0)
      return { ...own, rank, held: Redacted.make(present ? built : Value.unknown), inside }
    return { ...own, held: Redacted.make(Field.absent(field)), inside: [] }
  }

  const done = new Map<string, Outcome | undefined>(fixed)
  const setting = (name: string): Outcome => {
    const field = fieldOf(declaration, name)
    if (!done.has(name)) {
      done.set(name, undefined)
      done.set(name, resolve({ path: [name], field, parent: declaration.root.shape }, tiers))
    }
    const outcome = done.get(name)
    if (outcome === undefined) throw new Field.DeclarationError(`The default of ${name} depends on itself.`)
    return outcome
  }
  return setting
}
