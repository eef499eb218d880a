/** Random configurations for a declaration, as plain values. */
import { type Body, later } from "plansafe/testing"
import type * as Compare from "../../src/model/schema/Compare.ts"
import * as Defaults from "../../src/model/schema/Defaults.ts"
import * as Field from "../../src/model/schema/Field.ts"
import * as Matching from "../../src/model/schema/Matching.ts"
import * as Plain from "../../src/model/schema/Plain.ts"
import * as Walk from "../../src/model/schema/Walk.ts"
import { isRecord } from "../../src/testing/Config.ts"
import type { Dice } from "./Dice.ts"

/** What a refined string starts with. */
export const prefix = "id-"

export const mapMembers = (plain: unknown, f: (member: unknown, key: string | number) => unknown): unknown => {
  if (Array.isArray(plain)) return plain.map(f)
  return isRecord(plain) ? Object.fromEntries(Object.entries(plain).map(([key, at]) => [key, f(at, key)])) : plain
}

export const filled = (shape: Field.Shape, plain: unknown) =>
  Defaults.fill(shape, Plain.fromPlain(shape, plain, { problems: [] }), () => null)

/** Drops the elements of a set that a service could take for an earlier one. */
const distinct = (shape: Field.Shape, plain: unknown): unknown => {
  if (shape.kind !== "set" || !Array.isArray(plain)) return plain
  const values = plain.map((element) => filled(shape.element, element))
  const lower: Compare.Text = (text) => text.toLowerCase()
  return plain.filter(
    (_, at) => !values.slice(0, at).some((other) => Matching.fits(shape.element, other, values[at] ?? null, lower))
  )
}

const ofField = (dice: Dice, field: Field.Field): unknown => {
  if (field.mode === "computed") return null
  const needed = field.mode === "required" || field.options.minItems || field.mode === "group"
  const repeated = Field.isBlock(field) && !Field.isSingle(field.shape)
  return needed || repeated || dice.percent(60) ? value(dice, field.shape) : null
}

/**
 * Both CLIs panic while they decode a map of blocks, before the provider is asked, if a repeated block with a nested
 * attribute is there under one label and not under another. Limits.long.test.ts shows it.
 */
const mostLabels = (shape: Field.Shape): number => {
  const within = (outer: Field.Shape) => Field.descendants(outer).map(([, field]) => field)
  const repeated = within(shape).filter((field) => Field.isBlock(field) && field.shape.kind !== "object")
  const inside = repeated.flatMap((field) => within(field.shape))
  return inside.some((field) => !Field.isBlock(field) && Field.nested(field.shape)) ? 1 : 3
}

/** Never null itself. */
export const value = (dice: Dice, shape: Field.Shape): unknown => {
  const member = (inner: Field.Shape) => (inner.nullable && dice.percent(20) ? null : value(dice, inner))
  switch (shape.kind) {
    case "string":
      return dice.pick(["", "a", "A", "b", "Mixed", 'é "%', "c", "d"])
    case "number":
      return shape.as === "bigint" ? dice.pick([0n, 1n, -1n, 2n ** 63n + 1n]) : dice.pick([0, 1, -1, 0.1, 2.5, 443])
    case "bool":
      return dice.percent(50)
    case "dynamic":
      return dice.pick(["", "a", "1", 1, true, [], {}, ["a", 1], { k: "a" }, { k: [null, { n: 0.1 }] }])
    case "one":
      return value(dice, shape.element)
    case "tuple":
      return shape.elements.map(member)
    case "object":
      return Object.fromEntries(
        Array.from(shape.fields, ([name, field]) => [name, shape.plain ? member(field.shape) : ofField(dice, field)])
      )
    case "map":
      return Object.fromEntries(
        dice.several(0, mostLabels(shape), () => [dice.pick(["k", "K", "team", "a b"]), member(shape.element)])
      )
    default:
      return distinct(
        shape,
        dice.several(0, 3, () => member(shape.element))
      )
  }
}

export const fieldAt = (shape: Field.Shape, key: string | number): Field.Field | undefined =>
  shape.kind === "object" && !shape.plain ? shape.fields.get(String(key)) : undefined

/** Writes about `chance` in a hundred of the attributes anew, and adds, drops and moves elements. */
export const edit = (dice: Dice, shape: Field.Shape, plain: unknown, chance: number): unknown => {
  if (shape.kind === "one") return edit(dice, shape.element, plain, chance)
  if (shape.kind === "dynamic") return plain
  const edited = mapMembers(plain, (member, key) => {
    const field = fieldAt(shape, key)
    if (!dice.percent(Field.nested(Walk.member(shape, key)) ? chance / 3 : chance))
      return edit(dice, Walk.member(shape, key), member, chance)
    return field ? ofField(dice, field) : value(dice, Walk.member(shape, key))
  })
  if (!("element" in shape) || !Array.isArray(edited)) return edited
  const moved = dice.percent(chance) ? dice.shuffle([...edited, value(dice, shape.element)]) : edited
  return distinct(shape, moved.slice(0, moved.length > edited.length ? 1 + dice.below(3) : undefined))
}

/**
 * Both CLIs plan an unknown single block as present, and fail if it ends up absent, whatever the provider does.
 * Limits.long.test.ts shows it.
 */
const vanishes = (field: Field.Field | undefined, plain: unknown): boolean => {
  if (field === undefined || !Field.isBlock(field) || field.shape.kind !== "object") return false
  return plain === null || [...field.shape.fields].some(([name, inner]) => vanishes(inner, (plain as Body)[name]))
}

/** Makes about `chance` in a hundred of the values unknown during the plan, and leaves out half of the nulls. */
export const obscure = (dice: Dice, shape: Field.Shape, plain: unknown, chance: number): Body => {
  if (shape.kind === "one") return obscure(dice, shape.element, plain, chance)
  return mapMembers(plain, (member, key) => {
    const field = fieldAt(shape, key)
    if (field?.mode === "computed") return undefined
    if (dice.percent(chance) && !vanishes(field, member)) return later(member)
    if (field && member === null && dice.percent(50)) return undefined
    return obscure(dice, Walk.member(shape, key), member, chance)
  }) as Body
}
