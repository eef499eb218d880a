/** Finds a value for an example by trying likely ones against an attribute's own schema and rules. */
import * as Findings from "../../model/rules/Findings.ts"
import type * as Field from "../../model/schema/Field.ts"
import * as Invariants from "../../model/schema/Invariants.ts"
import type { Rule } from "../../model/schema/References.ts"
import * as Value from "../../model/value/Value.ts"

const usual = [
  "example",
  "example-2",
  "example-3",
  "https://example.com",
  "user@example.com",
  "example.com",
  "00000000-0000-0000-0000-000000000000",
  "192.0.2.1",
  "192.0.2.0/24",
  "2030-01-01T00:00:00Z",
  "EXAMPLE",
  "1"
]

const captures = (text: string, pattern: RegExp): ReadonlyArray<string> =>
  Array.from(text.matchAll(pattern), ([, found = ""]) => found)

/** The values that a rule points to: those that it allows, its limits, and what an author's own message mentions. */
const hinted = (
  { allowed = [], bounds, ownMessage, message }: Rule<never>,
  mention: RegExp
): ReadonlyArray<string | number> => [
  ...(ownMessage ? captures(message, mention) : []),
  ...allowed,
  ...[bounds?.min, bounds?.max].filter((limit) => limit !== undefined)
]

/** The values to try, best first. */
const candidates = (
  shape: Field.Shape,
  { description = "", rules = [] }: Field.Options
): ReadonlyArray<Value.Value> => {
  const hints = (mention: RegExp) => rules.flatMap((rule) => hinted(rule, mention))
  const suggested = captures(description, /such as `([^`]+)`/gi)
  if (shape.kind === "bool") return [true, false]
  if (shape.kind === "string" && shape.literals) return shape.literals
  if (shape.kind !== "number")
    return [...suggested, ...usual, ...hints(/"([^"]+)"/g).filter((hint) => typeof hint === "string")]
  return [...suggested, 1, 2, 3, ...hints(/(-?\d+(?:\.\d+)?)/g), 0].map(Number).filter(Number.isFinite)
}

const fails = (root: Field.Field, value: Value.Value): boolean =>
  Findings.find({ root, value, written: value, prior: null, select: () => true, setting: () => Value.unknown }).some(
    ({ verdict }) => verdict !== "undecided"
  )

/** How many elements or blocks an example gives a collection. */
export const count = ({ options: { minItems = 1, rules = [] } }: Field.Field): number => {
  const sizes = rules.filter(({ kind, depth }) => kind === "size" && depth === 0)
  return Math.max(1, minItems, ...sizes.map(({ bounds }) => bounds?.min ?? 1))
}

const build = (shape: Field.Shape, field: Field.Field, turn: number): Value.Value => {
  if (shape.kind === "tuple") return shape.elements.map((element) => build(element, field, turn))
  if (shape.kind === "object")
    return new Map(Array.from(shape.fields, ([name, member]) => [name, build(member.shape, field, turn)]))
  if ("element" in shape) {
    const length = shape === field.shape ? count(field) : 1
    const elements = Array.from({ length }, (_, index) => build(shape.element, field, turn + index))
    return shape.kind === "map" ? new Map(elements.map((one, index) => [`key${index || ""}`, one])) : elements
  }
  const fitting = candidates(shape, field.options).filter(
    (value) =>
      !field.options.gatedValues?.includes(value as string) && Invariants.ofValue(shape, value, []).length === 0
  )
  return fitting[turn % fitting.length] ?? Value.unknown
}

const turns = 40

/** Undefined if nothing that was tried passes. Each `variant` gets another value, while there are any. */
export const find = (field: Field.Field, variant: number): Value.Value | undefined => {
  let skip = variant
  for (let turn = 0; turn < turns; turn++) {
    const value = build(field.shape, field, turn)
    if (!Value.isKnown(value)) return undefined
    if (Invariants.ofValue(field.shape, value, []).length === 0 && !fails(field, value) && skip-- === 0) return value
  }
  return undefined
}
