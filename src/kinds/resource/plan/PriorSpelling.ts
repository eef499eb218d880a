/**
 * Gives each string and number of a draft the spelling that it has in the prior state, where `compare` equates the two, so that
 * `ABC` for `abc` is not planned as a change. In a list it goes by position and not by counterpart, because the CLI lets
 * a plan differ from the configuration only by the prior value at the same place.
 *
 * In a set, a string is looked up among all that its attribute has in the prior set, and not in a counterpart. Which
 * element is the counterpart can depend on an unknown beside the string, and a spelling must not change between the
 * plan and the apply.
 */
import * as Compare from "../../../model/schema/Compare.ts"
import * as Field from "../../../model/schema/Field.ts"
import * as Walk from "../../../model/schema/Walk.ts"
import * as Draft from "../../../model/value/Draft.ts"
import * as Equality from "../../../model/value/Equality.ts"
import * as Num from "../../../model/value/Num.ts"
import * as Value from "../../../model/value/Value.ts"

type Drafts = ReadonlyArray<Draft.Draft>
type Respell = (value: Draft.Draft) => Draft.Draft

/** Whether any attribute inside the shape has a `compare` option. */
const compares = Field.anywhere(({ options }) => options.compare)

/** A string or number as it is written, and its form under `compare`. Undefined if `compare` is not about it. */
const spell = (shape: Field.Shape, value: Draft.Draft, text: Compare.Text) => {
  if (typeof value === "string") return { written: value, form: () => text(value) }
  const { number } = text
  return number && Num.is(value) ? { written: Num.format(value), form: () => number(shape, value) } : undefined
}

/** Gives a string or number the spelling of an equivalent one among `priors`. */
const respeller = (shape: Field.Shape, priors: ReadonlyArray<Value.Value>, text: Compare.Text): Respell => {
  const spellings = new Map(
    priors.flatMap((prior) => {
      const spelling = spell(shape, prior, text)
      return spelling ? [[spelling.written, { ...spelling, prior }] as const] : []
    })
  )
  let byForm: ReadonlyMap<string, Value.Value> | undefined
  return (value) => {
    if (spellings.size === 0) return value
    // An unknown may end up with a prior spelling, so it cannot promise a prefix or a range.
    if (Value.isUnknown(value)) return Value.unknown
    const own = spell(shape, value, text)
    if (own === undefined || spellings.has(own.written)) return value
    byForm ??= new Map(
      [...spellings].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, { form, prior }]) => [form(), prior])
    )
    return byForm.get(own.form()) ?? value
  }
}

/**
 * Respelling can make several elements of a set equal, and the CLI would then count too few. So one of them takes the
 * prior spelling, which the first plan promised while the others may have been unknown. The others stay as they are
 * written and go last, so that the prior element pairs with the respelled one.
 */
const apart = (shape: Field.Shape, written: Drafts, respelled: Drafts): Drafts => {
  if (respelled.every((element, at) => element === written[at])) return written
  const keyOf = (element: Draft.Draft = null): string => Equality.key(shape.type, element)
  const rank = (at: number): string => (respelled[at] === written[at] ? "" : keyOf(written[at]))
  const keys = respelled.map((element, at) => (Draft.hasUnknown(element) ? at : keyOf(element)))
  const winners = new Map<string | number, number>()
  for (const [at, key] of keys.entries()) {
    const rival = winners.get(key)
    if (rival === undefined || rank(at) < rank(rival)) winners.set(key, at)
  }
  const wins = (_: unknown, at: number): boolean => winners.get(keys[at] ?? at) === at
  return [...respelled.filter(wins), ...written.filter((element, at) => !wins(element, at))]
}

/** All the values that one attribute has, in any element of the prior set. */
interface Pool {
  readonly priors: ReadonlyArray<Value.Value>
  readonly text: Compare.Text
  /** The pools of the attributes inside, and this one's respeller. Each is made once, and serves every element. */
  readonly inside: Map<string | number, Pool>
  respell?: Respell
}

const poolOf = (outer: Pool, name: string | number, field: Field.Field): Pool => {
  const known = outer.inside.get(name)
  if (known) return known
  const values = outer.priors.map((prior) => Value.get(prior, name))
  const many = field.shape.kind !== "object" && Field.nested(field.shape) !== undefined
  const priors = many ? values.flatMap((value) => Array.from(Value.members(value), ([, element]) => element)) : values
  const pool: Pool = { priors, text: Compare.of(field, outer.text), inside: new Map() }
  outer.inside.set(name, pool)
  return pool
}

const inSet = (pair: Walk.Pair<Value.Slot, never, Pool>): Draft.Draft => {
  const { shape, field, key, value, context } = pair
  if (context.text === Compare.exactly && !field?.options.compare && !compares(shape)) return value
  const pool = field ? poolOf(context, key, field) : context
  if (shape.kind === "string" || shape.kind === "number") {
    pool.respell ??= respeller(shape, pool.priors, pool.text)
    return pool.respell(value)
  }
  if (Field.nested(shape) === undefined) return value
  const respelled = pair.descend({ context: pool })
  return shape.kind === "set" && Value.isArray(value) && Value.isArray(respelled)
    ? apart(shape.element, value, respelled)
    : respelled
}

/** The elements of a set of objects, respelled. `text` is the equivalence that the set itself has or inherits. */
const set = (
  shape: Field.Shape,
  elements: Drafts,
  priors: ReadonlyArray<Value.Value>,
  text: Compare.Text
): Draft.Draft =>
  Walk.beside({ shape, value: elements, other: null, context: { priors, text, inside: new Map() } }, inSet)

const inPlace = (pair: Walk.Pair<Value.Slot, never, Compare.Text>): Draft.Draft => {
  const { shape, field, value, other: prior, context: outer } = pair
  const text = field ? Compare.of(field, outer) : outer
  if (prior === null || (text === Compare.exactly && !compares(shape))) return value
  // Only a whole attribute can give way: the first plan may already have promised the known part of a collection.
  if (Field.nested(shape) === undefined) return respeller(shape, [prior], text)(value)
  if (shape.kind !== "set") return pair.descend({ context: text })
  return Value.isArray(value) && Value.isArray(prior) ? set(shape, value, prior, text) : value
}

export const respell = (shape: Field.ObjectShape, draft: Draft.Draft, prior: Value.Value): Draft.Draft =>
  Walk.beside({ shape, value: draft, other: prior, context: Compare.exactly }, inPlace)
