/** Resolves every setting, when the CLI validates the provider block (Prepare) and when it configures the provider. */

import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Diagnostic from "../model/diagnostic/Diagnostic.ts"
import * as Scrubber from "../model/diagnostic/Scrubber.ts"
import * as Field from "../model/schema/Field.ts"
import * as Secrets from "../model/schema/Secrets.ts"
import * as Path from "../model/value/Path.ts"
import * as Value from "../model/value/Value.ts"
import * as Alternatives from "./Alternatives.ts"
import * as Declaration from "./Declaration.ts"
import * as Files from "./Files.ts"
import { Environment } from "./Host.ts"
import * as Mixing from "./Mixing.ts"
import * as Raw from "./Raw.ts"
import * as Resolver from "./Resolver.ts"
import * as Review from "./Review.ts"
import * as Secrecy from "./Secrecy.ts"
import type { Loading } from "./sources/Loader.ts"
import * as Misspellings from "./sources/Misspellings.ts"
import * as ProviderBlock from "./sources/ProviderBlock.ts"
import * as Variables from "./sources/Variables.ts"
import type { Tier } from "./Tier.ts"

export interface Resolved extends Review.Subject {
  readonly review: Readonly<Record<keyof Review.Review, ReadonlyArray<Diagnostic.Diagnostic>>>
  /** Every file that a source looked for, highest first. */
  readonly files: ReadonlyArray<Files.Sought>
}

const secretsIn = (outcome: Resolver.Outcome, inherited = false): ReadonlyArray<string> => {
  const secret = inherited || Secrecy.isSecret(outcome)
  const own = outcome.answers
    .map(({ held }) => Redacted.value(held))
    .flatMap((value) => [
      ...(secret ? Secrets.textsIn(value) : []),
      ...(outcome.inside.length === 0 ? Secrecy.within(value) : [])
    ])
  return [...own, ...outcome.inside.flatMap((inner) => secretsIn(inner, secret))]
}

/** The settings of methods that lost, except those that another group, a source or another setting depends on. */
const unusedIn = (
  declaration: Declaration.Declaration,
  choices: ReadonlyMap<string, Alternatives.Choice>,
  setting: (name: string) => Resolver.Outcome
): ReadonlySet<string> => {
  const { root, sources, alternatives } = declaration
  const groups = Array.from(choices, ([group, choice]) => {
    const lost = Alternatives.unused(alternatives.get(group) ?? {}, choice, setting)
    const kept = Declaration.settingsOfGroup(declaration, group).filter((name) => !lost.includes(name))
    return { lost, kept }
  })
  const unused = new Set(groups.flatMap(({ lost }) => lost))
  for (const name of [...groups.flatMap(({ kept }) => kept), ...sources.flatMap(({ needs }) => needs)])
    unused.delete(name)
  // A malformed setting makes a default that reads it unknown, and only its own error can say why.
  const awaited = [...root.shape.fields.keys()].flatMap((name) =>
    unused.has(name) ? [] : Resolver.waitsFor(setting(name))
  )
  for (const path of awaited) unused.delete(path.replace(/\W.*/s, ""))
  return unused
}

/** Reads every source, and gives the resolver over their tiers with what was noticed on the way. */
const load = (declaration: Declaration.Declaration, block: Value.Value) =>
  Effect.gen(function* () {
    const { root, gates } = declaration
    const environment = yield* Environment
    const ignoreVariable = Declaration.ignoreLocalFiles(declaration)
    const asked = (ignoreVariable && environment[ignoreVariable]?.trim()) || "false"
    const detail = `The environment variable ${ignoreVariable} must be true or false (or 1/0, yes/no, on/off). Correct it, or unset it.`
    const invalid =
      Raw.isTrue(asked) || Raw.isFalse(asked) ? [] : [Diagnostic.error(`Invalid ${ignoreVariable}`, detail)]
    const files = yield* Files.make(!Raw.isFalse(asked))

    const killSwitches = new Map(
      [...root.shape.fields].filter(([name]) => gates.some(({ disable }) => disable === name))
    )
    const vocabulary = Misspellings.vocabulary(
      root,
      killSwitches.values(),
      Declaration.prefixOf(declaration),
      ignoreVariable
    )

    let tiers: ReadonlyArray<Tier> = [ProviderBlock.tier(block), Variables.environment(environment, vocabulary)]
    const steering = new Map<string, { readonly outcome: Resolver.Outcome; readonly tier: Tier | undefined }>()
    const resolver = (among: ReadonlyArray<Tier>) => {
      const fixed = Array.from(steering, ([name, { outcome, tier }]) => {
        const rank = tier && among.includes(tier) ? among.indexOf(tier) : Infinity
        return [name, { ...outcome, rank }] as const
      })
      return Resolver.make(declaration, among, files, new Map(fixed))
    }
    const loading: Omit<Loading, "above"> = {
      root,
      files,
      killSwitches,
      vocabulary,
      setting: (name, among) => {
        const outcome = resolver(among)(name)
        steering.set(name, { outcome, tier: among[outcome.rank] })
        return outcome
      },
      everyChoice: (name, among, withDefault) => {
        const field = Resolver.fieldOf(declaration, name)
        const answers = among.flatMap((tier) => (tier.whole ?? tier).lookup([name], field) ?? [])
        const fallback = withDefault ? Resolver.defaultOf(declaration, [name], field, resolver(among)) : undefined
        return [...answers, ...(fallback ? [fallback] : [])]
          .map(({ held }) => Redacted.value(held))
          .filter((value) => typeof value === "string")
      }
    }
    const sought: Array<Files.Sought> = []
    for (const source of declaration.sources) {
      const loaded = yield* source.load({ ...loading, above: tiers })
      tiers = loaded.tiers
      sought.push(...loaded.sought)
    }
    return { setting: resolver(tiers), tiers, invalid, files: sought }
  })

/** Reads every source and resolves every setting. It makes no network request. */
export const resolve = (declaration: Declaration.Declaration, block: Value.Value): Effect.Effect<Resolved> =>
  Effect.gen(function* () {
    const { setting, tiers, invalid, files } = yield* load(declaration, block)
    const choices = new Map(
      Array.from(declaration.alternatives, ([group, methods]) => [group, Alternatives.choose(methods, setting)])
    )
    const unused = unusedIn(declaration, choices, setting)
    const scrub = Scrubber.scrubber(
      [...declaration.root.shape.fields.keys()].flatMap((name) => secretsIn(setting(name)))
    )
    const review: Review.Review = {
      early: [...invalid, ...tiers.flatMap(({ diagnostics = [] }) => diagnostics)],
      late: tiers.flatMap(({ late = [] }) => late.map((one) => ({ ...one, detail: scrub(one.detail) }))),
      missing: []
    }
    const subject = { declaration, setting, choices, unused, scrub }
    Review.run(subject, review)
    review.late.push(...Mixing.errors(subject, tiers))
    return { ...subject, review, files }
  })

/** The dotted names of the settings whose default must not be written into the block, where it would count as the operator's. */
const leftUnfilled = (declaration: Declaration.Declaration): ReadonlySet<string> => {
  const { root, sources, defaults, gates, unsupported } = declaration
  const steering = sources.flatMap(({ needs }) => needs)
  const related = [["", root] as const, ...Field.descendants(root.shape)].flatMap(([name, { options }]) => {
    const { file, formerly, deprecated, rules = [] } = options
    const siblings = [file, formerly].flatMap((other) => (other ? [name, name.replace(/\w+$/, other)] : []))
    const members = rules.flatMap((rule) => rule.members).map((member) => (name ? `${name}.${member}` : member))
    return [...siblings, ...members, ...(deprecated === undefined ? [] : [name])]
  })
  return new Set([
    ...steering,
    // A default that steers a source is worked out before that source is read, along with the defaults it reads.
    ...(steering.some((name) => defaults.has(name)) ? defaults.keys() : []),
    ...Declaration.settingsOfGroup(declaration),
    ...gates.flatMap(({ enable, disable }) => [enable ?? [], disable ?? []].flat()),
    ...unsupported,
    ...related
  ])
}

const put = (into: Value.Value, [step, ...rest]: Path.Path, value: Value.Value): Value.Value => {
  if (step === undefined) return value
  const key = typeof step === "object" ? step.key : step
  return Value.mapMembers(into, (member, at) => (at === key ? put(member, rest, value) : member))
}

/** The block with its unknowns untouched, and a default wherever every source is known to have no answer. */
export const prepared = ({ declaration, setting, files }: Resolved, block: Value.Value): Value.Value => {
  if (files.some(({ state }) => state === "unreadable")) return block
  const kept = leftUnfilled(declaration)
  const fill = (into: Value.Value, outcome: Resolver.Outcome): Value.Value => {
    if (kept.has(Path.names(outcome.path))) return into
    if (outcome.inside.length > 0) return outcome.inside.reduce(fill, into)
    const value = Resolver.value(outcome)
    return outcome.answers[0]?.origin.source === "default" && Value.isKnown(value)
      ? put(into, outcome.path, value)
      : into
  }
  return [...declaration.root.shape.fields.keys()].map(setting).reduce(fill, block)
}
