/** Translates between the child's provider block and our settings, which share most of their names. */

import * as Addresses from "../../config/Addresses.ts"
import * as Declaration from "../../config/Declaration.ts"
import * as Needs from "../../config/Needs.ts"
import type { Resolved } from "../../config/Phases.ts"
import * as Resolver from "../../config/Resolver.ts"
import * as Secrecy from "../../config/Secrecy.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Secrets from "../../model/schema/Secrets.ts"
import type * as Wire from "../../model/schema/Wire.ts"
import * as Path from "../../model/value/Path.ts"
import * as Value from "../../model/value/Value.ts"
import type { Wrapping } from "../../provider/Wrapping.ts"
import type { Variables } from "./Link.ts"
import * as Places from "./Places.ts"

/** The variables of a setting, and of those inside it. */
export const variables = (field: Field.Field): ReadonlyArray<string> =>
  [field, ...Field.descendants(field.shape).map(([, inner]) => inner)].flatMap(Field.variables)

export const withValue = (names: ReadonlyArray<string>, text: string | undefined): Variables =>
  Object.fromEntries(names.map((name) => [name, text]))

/** The operator's block as our declaration has it, less the settings that only we have, which nobody can write there. */
export const fromBlock = ({ root }: Declaration.Declaration, block: Value.Value): Value.Value =>
  new Map(
    [...root.shape.fields]
      .filter(([name]) => !Value.isEntries(block) || block.has(name))
      .map(([name, field]) => [name, Value.get(block, name) ?? Field.absent(field)])
  )

/** The secrets in the operator's block. Few providers mark theirs, so a name tells too. */
export const secrets = (block: Wire.Block, written: Value.Value): ReadonlyArray<string> =>
  Places.set(block, written).flatMap((place) =>
    Places.isSecret(place) ||
    (place.attribute?.type.kind === "string" && Secrecy.isSecretName(place.name.replace(/.*\./, "")))
      ? Secrets.textsIn(place.value)
      : []
  )

/** What the child gets so that it uses the chosen methods: null for the others' settings, and each selecting flag spelt out. */
const byMethod = ({ declaration, choices, setting }: Resolved): ReadonlyMap<string, boolean | null> => {
  const imposed = new Map<string, boolean | null>()
  const chosen: Array<Declaration.Method> = []
  const isFlag = (name: string): boolean => setting(name).field.shape.kind === "bool"
  for (const [group, methods] of declaration.alternatives) {
    const choice = choices.get(group)
    for (const [name, method] of Object.entries(methods)) {
      if (choice?._tag === "Chosen" && choice.method === name) chosen.push(method)
      for (const one of Declaration.settingsOf(method)) imposed.set(one, null)
    }
    // The child may have a method on by default, or want a flag beside the token that selects one.
    for (const one of Object.values(methods).flatMap(Declaration.selectors).filter(isFlag)) imposed.set(one, false)
  }
  for (const one of chosen.flatMap(Declaration.settingsOf)) imposed.delete(one)
  for (const one of chosen.flatMap(Declaration.selectors).filter(isFlag)) imposed.set(one, true)
  return imposed
}

interface Child extends Pick<Wrapping, "connection" | "credentials"> {
  /** The schema of its provider block, and that block as the operator wrote it. */
  readonly block: Wire.Block
  readonly written: Value.Value
  readonly targets: ReadonlyArray<string>
  /** What it was started with. */
  readonly environment: Variables
}

export interface Handed {
  /** The child's provider block: our resolved settings, and as written those that we do not declare. */
  readonly block: Value.Value
  /** What must change in its environment. */
  readonly variables: Variables
  /** The settings of its connection that are not known yet. While there are any, the child is not configured. */
  readonly waitsFor: ReadonlyArray<string>
}

/** How a setting's variables must change, so that none overrides what the child is handed or stands in for an unknown. */
const overridden = (outcome: Resolver.Outcome, targets: ReadonlyArray<string>): Variables => {
  const { path, field, answers, inside } = outcome
  const value = Resolver.value(outcome)
  if (Value.isUnknown(value)) return withValue(variables(field), undefined)
  const source = answers[0]?.origin.source
  // The child ranks the operator's own block and variables as it would bare, but none may name a second target.
  const isTarget = targets.includes(Path.names(path)) && (typeof value === "string" || typeof value === "number")
  const isOwn = source === "environment" || (source === "block" && !isTarget)
  const own = withValue(isOwn ? [] : Field.variables(field), isTarget ? String(value) : undefined)
  return Object.assign({}, own, ...inside.map((inner) => overridden(inner, targets)))
}

/** The block and the variables that the child is to be configured with. */
export const hand = (resolved: Resolved, child: Child): Handed => {
  const { block, written, targets, connection = { allExcept: [] }, credentials = [], environment } = child
  const { root, alternatives } = resolved.declaration
  const { fields } = root.shape
  const imposed = new Map(byMethod(resolved))
  // We have read the file, or the old name, into the setting itself.
  for (const [name, { options }] of fields)
    for (const sibling of [options.file, options.formerly])
      if (sibling && Places.member(block, name)) imposed.set(sibling, null)
  // The bare provider reads none of our files, so they must not outrank what it would sign in with.
  const isOwn = (name: string) => /^(block|environment)$/.test(Resolver.givenBy(resolved.setting(name))?.source ?? "")
  if (credentials.some(isOwn))
    for (const name of credentials)
      if (!isOwn(name) && Resolver.isGiven(resolved.setting(name))) imposed.set(name, null)
  const grouped = Declaration.settingsOfGroup(resolved.declaration)
  const names = Places.names(block)
  const handed = new Map(names.map((name) => [name, Value.get(written, name)]))
  const changes: Record<string, string | undefined> = {}
  for (const [name, field] of fields) {
    const outcome = resolved.setting(name)
    const value = imposed.has(name) ? (imposed.get(name) ?? null) : Resolver.value(outcome)
    const wanted =
      value === Resolver.value(outcome) ? overridden(outcome, targets) : withValue(variables(field), undefined)
    for (const [variable, text] of Object.entries(wanted))
      if (environment[variable] && environment[variable] !== text) changes[variable] = text
    const member = Places.member(block, name)
    if (member === undefined) continue

    // A provider ranks its block above its variables, so moving a value there could change whom it signs in as.
    // Where the declaration has chosen the method itself, or has read a file, the block is what says so.
    const source = outcome.answers[0]?.origin.source
    const [variable] = Field.variables(field)
    const isPlain = !grouped.includes(name) && !field.options.file && !field.options.formerly
    const isVariable =
      isPlain && variable && typeof value === "string" && (source === "environment" || source === "dotenv")
    if (isVariable && source === "dotenv") changes[variable] = value
    // The server that we guard is never left to the child to find.
    const isPinned = targets.includes(name) || Addresses.is(name, field) || member.attribute?.required
    handed.set(name, isVariable && !isPinned ? null : (value ?? Places.absent(member)))
  }
  const needed = names.filter((name) =>
    "allExcept" in connection ? !connection.allExcept.includes(name) : connection.includes(name)
  )
  return {
    block: handed,
    variables: changes,
    waitsFor: [
      ...Needs.waiting(resolved, [
        ...needed.filter((name) => fields.has(name) && !imposed.has(name)),
        ...alternatives.keys(),
        ...targets.map((name) => name.replace(/\..*/, "")).filter((name) => !resolved.unused.has(name)),
        ...(targets.length > 0 ? [Declaration.targetName] : [])
      ]),
      ...needed.filter((name) => !fields.has(name) && !Value.isKnown(Value.get(written, name)))
    ]
  }
}
