/** Looks a setting up in one tier: by its name, by its old name (`formerly`), or in a file whose path another holds (`file`). */
import type * as Field from "../model/schema/Field.ts"
import * as Invariants from "../model/schema/Invariants.ts"
import * as Walk from "../model/schema/Walk.ts"
import * as Equality from "../model/value/Equality.ts"
import type { Path } from "../model/value/Path.ts"
import * as Value from "../model/value/Value.ts"
import { type Files, undecodable } from "./Files.ts"
import * as Programs from "./Programs.ts"
import * as Raw from "./Raw.ts"
import type { Place } from "./Tier.ts"
import * as Tier from "./Tier.ts"

/** A word from a fixed list is taken in any letter case. */
const spelled = (shape: Field.Shape, value: Value.Value): Value.Value =>
  Walk.transform(shape, value, (inner, { shape }) => {
    if (typeof inner !== "string" || shape.kind !== "string" || shape.literals?.includes(inner)) return inner
    return shape.literals?.find((word) => word.toLowerCase() === inner.trim().toLowerCase()) ?? inner
  })

const checked = (answer: Tier.Answer, { path, field }: Place): Tier.Answer => {
  if (answer.problem) return answer
  const value = spelled(field.shape, Tier.read(answer))
  const [problem] = Invariants.ofField({ field, value, path, hidden: false, secret: field.holdsSecret })
  return { ...answer, ...Tier.answer(answer.origin, value, problem && { problem }) }
}

const fromFile = (named: Tier.Answer, setting: string, place: Place, files: Files): Tier.Answer | undefined => {
  const path = Tier.read(named)
  if (typeof path !== "string")
    return Tier.answer(named.origin, Value.unknown, { waitsFor: named.waitsFor ?? [setting] })
  const { source, label, description } = named.origin
  const inCheckout = files.inCheckout(path)
  if (source === "default" && files.ignoreLocal && inCheckout) return undefined
  const origin = {
    ...named.origin,
    fromCheckout: inCheckout || named.origin.fromCheckout === true,
    label: `${path} (${label})`,
    description: `the file ${path}, named by ${setting} in ${description}`
  }
  const content = files.read(path)
  if ("absent" in content && content.absent && source === "default") return undefined
  // An editor ends the last line, and a token does not include that. Text of several lines, such as PEM, is left whole.
  const text = "text" in content ? content.text.replace(/^([^\r\n]*)[\r\n]+$/, "$1") : ""
  const why = "problem" in content ? content.problem : text.trim() === "" && "is empty"
  if (why)
    return Tier.answer(origin, null, {
      problem: { path: place.path, reason: `cannot be read: its file ${why}`, late: true }
    })
  return Raw.answer(origin, { content: text }, place.path, place.field, undecodable(text))
}

const renamed = (old: Tier.Answer, name: string): Tier.Answer => ({
  waitsFor: [name],
  ...old,
  origin: { ...old.origin, description: `${name} in ${old.origin.description}` }
})

const sibling = ({ path, parent }: Place, name: string): readonly [Path, Field.Field] => [
  [...path.slice(0, -1), name],
  parent.fields.get(name) as Field.Field
]

export const lookup = (tier: Tier.Tier, place: Place, files: Files): Tier.Answer | undefined => {
  const { path, field } = place
  const { formerly, file } = field.options
  const old = formerly === undefined ? undefined : tier.lookup(...sibling(place, formerly))
  const named = file === undefined ? undefined : tier.lookup(...sibling(place, file))
  const answers = [
    tier.lookup(path, field),
    old && renamed(old, formerly as string),
    named && fromFile(named, file as string, place, files)
  ].flatMap((answer) => (answer ? [Programs.checked(checked(answer, place), place, files)] : []))
  const first = answers.find(({ problem }) => problem) ?? answers.find((one) => !Value.isKnown(Tier.read(one)))
  if (first !== undefined || answers[0] === undefined) return first
  const value = Tier.read(answers[0])
  const other = answers.find((one) => !Equality.equals(field.shape.type, Tier.read(one), value))
  const reason = `differs from ${other?.origin.description}, so set only one of the two`
  return other ? { ...answers[0], problem: { path, reason } } : answers[0]
}

export const places = (tiers: ReadonlyArray<Tier.Tier>, { path, field }: Place): ReadonlyArray<string> => [
  ...new Set(tiers.flatMap((tier) => tier.places(path, field))),
  ...(field.options.file === undefined ? [] : [`a file named by ${field.options.file}`])
]
