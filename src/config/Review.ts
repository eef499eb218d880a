/** Everything that is wrong with a set of resolved settings, in words for the operator. */

import { abridge } from "../model/diagnostic/Abridge.ts"
import * as Diagnostic from "../model/diagnostic/Diagnostic.ts"
import * as Prose from "../model/diagnostic/Prose.ts"
import type { Scrub } from "../model/diagnostic/Scrubber.ts"
import { nearest } from "../model/diagnostic/Suggestion.ts"
import * as Findings from "../model/rules/Findings.ts"
import * as Waivers from "../model/rules/Waivers.ts"
import * as Field from "../model/schema/Field.ts"
import { isOnLine } from "../model/schema/Secrets.ts"
import * as Walk from "../model/schema/Walk.ts"
import * as Path from "../model/value/Path.ts"
import * as Value from "../model/value/Value.ts"
import type * as Alternatives from "./Alternatives.ts"
import type * as Declaration from "./Declaration.ts"
import * as MethodProblems from "./MethodProblems.ts"
import * as Resolver from "./Resolver.ts"
import * as Secrecy from "./Secrecy.ts"
import * as Tier from "./Tier.ts"

export interface Review {
  /** Reported by both phases. */
  readonly early: Array<Diagnostic.Diagnostic>
  /** Reported by Configure alone. */
  readonly late: Array<Diagnostic.Diagnostic>
  /** Reported by the first call that plans, reads or writes an object. */
  readonly missing: Array<Diagnostic.Diagnostic>
}

export interface Subject {
  readonly declaration: Declaration.Declaration
  readonly setting: (name: string) => Resolver.Outcome
  readonly choices: ReadonlyMap<string, Alternatives.Choice>
  /** The settings of methods that lost to a higher tier. Nothing reads them, so nothing in them is an error. */
  readonly unused: ReadonlySet<string>
  readonly scrub: Scrub
}

/** The line to underline: only the provider block has lines, and the CLI would print one that holds a secret. */
export const lineOf = (
  { root }: Declaration.Declaration,
  path: Path.Path,
  origin: Tier.Origin | undefined
): Path.Path | undefined => (origin?.source === "block" && !isOnLine(root, path) ? path : undefined)

const ofOutcome = (outcome: Resolver.Outcome, { declaration, scrub }: Subject, review: Review): void => {
  const { name, path, field, answers } = outcome
  const value = Resolver.value(outcome)
  // A kill switch is read from every tier, so it must be well formed in each.
  const everyTier = declaration.gates.some(({ disable }) => disable === name)
  for (const { problem, origin } of everyTier ? answers : answers.slice(0, 1)) {
    if (problem === undefined) continue
    const reason =
      field.holdsSecret || Secrecy.isSecret(outcome) || origin.source === "default"
        ? scrub(problem.reason)
        : problem.reason
    const { wayOut = origin.source === "default" ? `Set ${name} yourself.` : "Correct it there, or remove it." } =
      problem
    const detail = `${Prose.sentence(`${Path.format(problem.path)} ${reason}`)} It comes from ${origin.description}. ${wayOut}`
    review[problem.late ? "late" : "early"].push(
      Diagnostic.error(`Invalid ${name}`, detail, lineOf(declaration, path, origin))
    )
  }
  const origin = Resolver.givenBy(outcome)
  if (origin && !Value.isUnknown(value)) {
    const set = `${name} is set by ${origin.description}`
    const line = lineOf(declaration, path, origin)
    const { deprecated } = field.options
    if (deprecated !== undefined)
      review.early.push(Diagnostic.warning(`${name} is deprecated`, `${set}. ${deprecated}`, line))
    if (declaration.unsupported.has(name) && value !== false) {
      review.early.push(
        Diagnostic.error(
          `${name} is not supported`,
          `${set}, and this provider does not implement it. Remove it.`,
          line
        )
      )
    }
  }
  if ((field.mode === "required" || field.options.minItems) && !Walk.isWritten(field, value)) {
    const detail = `${name} is required, and is not set. It was looked for in ${Prose.list(outcome.places)}. Set it in one of these.`
    review.missing.push(Diagnostic.error(`Missing ${name}`, detail))
  }
}

const provenance = ({ name, answers: [first], places }: Resolver.Outcome): string => {
  if (first) return ` ${name} comes from ${first.origin.description}.`
  return places.length > 0 ? ` ${name} was looked for in ${Prose.list(places)}.` : ""
}

/** Whether a rule fails only for want of a setting, which `validate` does not ask for. */
const wantsMore = ({ rule: { kind } }: Findings.Finding, about: ReadonlyArray<Resolver.Outcome>): boolean =>
  ["required-with", "required-if", "at-least-one"].includes(kind) ||
  (kind === "exactly-one" && !about.some(Resolver.isGiven))

/** The provider's `ignore_validation`. It is a list, so one source gives all of it. */
export const waiversOf = ({ declaration, setting }: Subject): Waivers.Listed => {
  const outcome = declaration.root.shape.fields.has(Waivers.attribute) ? setting(Waivers.attribute) : undefined
  const origin = (outcome && Resolver.givenBy(outcome)) ?? Resolver.byDefault
  return { ...Waivers.fromValue(outcome ? Resolver.value(outcome) : null), origin: origin.description }
}

const ofRules = (subject: Subject, outcomes: ReadonlyMap<string, Resolver.Outcome>, review: Review): void => {
  const { declaration, setting, unused } = subject
  const { root } = declaration
  const all = (read: (outcome: Resolver.Outcome) => Value.Value): Value.Value =>
    new Map(
      Array.from(root.shape.fields, ([name, field]) => [
        name,
        unused.has(name) ? Field.absent(field) : read(setting(name))
      ])
    )
  const findings = Findings.find({
    root,
    value: all(Resolver.value),
    written: all(Resolver.written),
    prior: null,
    select: () => true,
    setting: (name) => Resolver.revealed(setting(name))
  })
  const own = root.shape.fields.has(Waivers.attribute) ? waiversOf(subject) : undefined
  const waivers = own && { lists: [own], own: own.names, holder: "provider" }
  const outcomeAt = (path: Path.Path): Resolver.Outcome | undefined =>
    path.length === 0 ? undefined : (outcomes.get(Path.format(path)) ?? outcomeAt(path.slice(0, -1)))
  const about = ({ paths }: Findings.Finding) => paths.flatMap((path) => outcomeAt(path) ?? [])
  const placed = findings.map(({ line, ...finding }) => ({
    ...finding,
    line: line && lineOf(declaration, line, outcomeAt(line)?.answers[0]?.origin)
  }))
  for (const lacking of [false, true]) {
    const alike = placed.filter((finding) => wantsMore(finding, about(finding)) === lacking)
    const { diagnostics } = Waivers.report(alike, waivers, (finding) => about(finding).map(provenance).join(""))
    for (const diagnostic of diagnostics)
      review[lacking && Diagnostic.isError(diagnostic) ? "missing" : "early"].push(diagnostic)
  }
}

const ofGates = ({ declaration, setting }: Subject, review: Review): void => {
  const inBlock = (name: string | undefined): boolean =>
    name !== undefined && setting(name).answers.some((one) => one.origin.source === "block" && Tier.read(one) === true)
  for (const { enable, disable } of declaration.gates) {
    if (!inBlock(enable) || !inBlock(disable)) continue
    const detail = `The provider block sets both ${enable} and ${disable} to true. Remove one of them.`
    review.early.push(Diagnostic.error(`${enable} conflicts with ${disable}`, detail, [disable as string]))
  }
}

/** A name in a list of gates that is none of them opens nothing. Another release of the provider may know it. */
const ofLists = ({ declaration, setting }: Subject, review: Review): void => {
  for (const list of new Set(declaration.gates.flatMap(({ listed, enable }) => (listed && enable ? [enable] : [])))) {
    const names = declaration.gates.filter(({ enable }) => enable === list).map(({ name }) => name)
    const outcome = setting(list)
    const origin = outcome.answers[0]?.origin
    const strays = Array.from(Value.members(Resolver.value(outcome)), ([, entry]) => entry)
      .filter((entry) => typeof entry === "string")
      .filter((entry) => !names.some((name) => name.toLowerCase() === entry.trim().toLowerCase()))
    const warning = (entry: string): Diagnostic.Diagnostic => {
      const near = nearest(entry, names)
      const hint = near
        ? `Did you mean ${Prose.quote(near)}?`
        : `It can name ${Prose.list(names.map(Prose.quote), "or")}.`
      const detail = `${list}, from ${origin?.description}, names ${Prose.quote(entry)}, which opens nothing. ${hint}`
      return Diagnostic.warning(`${list} names no feature`, detail, lineOf(declaration, outcome.path, origin))
    }
    review.early.push(...abridge(strays, () => list, warning))
  }
}

export const run = (subject: Subject, review: Review): void => {
  const { declaration, setting, choices, unused } = subject
  const all = Resolver.all(declaration, setting)
  for (const outcome of all) if (!unused.has(String(outcome.path[0]))) ofOutcome(outcome, subject, review)
  for (const [group, choice] of choices) {
    const { errors, missing } = MethodProblems.of(group, declaration, choice, setting)
    review.early.push(...errors)
    review.missing.push(...missing)
  }
  ofRules(subject, new Map(all.map((outcome) => [outcome.name, outcome])), review)
  ofGates(subject, review)
  ofLists(subject, review)
}
