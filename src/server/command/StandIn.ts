/** Builds a provider block from `--set` and `--unknown` of `explain`. No message quotes them: they may be secret. */

import * as Data from "effect/Data"
import * as Raw from "../../config/Raw.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import { nearest } from "../../model/diagnostic/Suggestion.ts"
import * as Field from "../../model/schema/Field.ts"
import type { Problem } from "../../model/schema/Plain.ts"
import * as Walk from "../../model/schema/Walk.ts"
import * as Value from "../../model/value/Value.ts"
import type { Misused } from "./CommandLine.ts"

export interface Entry {
  /** Which option it is, for a message. */
  readonly option: string
  readonly name: string
  /** Undefined for an unknown. */
  readonly text: string | undefined
}

/** The entries that the flags stand for. `refuse` reports one that is written wrongly. */
export const entries = (
  { set = [], unknown = [] }: { readonly set?: ReadonlyArray<string>; readonly unknown?: ReadonlyArray<string> },
  refuse: Misused
): ReadonlyArray<Entry> => {
  const which = (flag: string, all: ReadonlyArray<string>, index: number): string =>
    all.length > 1 ? `${flag} number ${index + 1}` : flag
  return [
    ...set.map((pair, index) => {
      const [option, at] = [which("--set", set, index), pair.indexOf("=")]
      if (at < 1) refuse(`${option} must be written as name=value.`)
      return { option, name: pair.slice(0, at).trim(), text: pair.slice(at + 1) }
    }),
    ...unknown.map((name, index) => ({ option: which("--unknown", unknown, index), name, text: undefined }))
  ]
}

class BadEntry extends Data.TaggedError("BadEntry")<{ readonly message: string }> {}

/** The block, or what is wrong with an entry. Of two entries for one name, the later counts. */
export const block = (
  root: Field.Root,
  entries: ReadonlyArray<Entry>
): { readonly value: Value.Value } | { readonly problem: string } => {
  try {
    return { value: entries.reduce<Value.Value>((into, entry) => add(root, into, entry), Field.blank(root.shape)) }
  } catch (error) {
    if (error instanceof BadEntry) return { problem: error.message }
    throw error
  }
}

/** The block with one entry laid over it. `trail` is the part of the entry's name that is known to name a setting. */
const add = (root: Field.Root, block: Value.Value, { option, name, text }: Entry): Value.Value => {
  const misspelt = (): BadEntry => {
    const names = Field.descendants(root.shape).map(([known]) => known)
    const near = nearest(name, names)
    const hint = near === undefined ? "Run explain without it to see them all." : `Did you mean ${near}?`
    return new BadEntry({ message: `${option} names no setting. ${hint}` })
  }

  const parsed = (shape: Field.Shape, field: Field.Field, trail: string): Value.Value => {
    if (text === undefined) return Value.unknown
    const problems: Array<Problem> = []
    const value = Raw.parse(shape, { content: text, unquoted: true }, problems, [], field.options.separator)
    if (problems[0]) throw new BadEntry({ message: Prose.sentence(`${option}: ${trail} ${problems[0].reason}`) })
    return Walk.mapFields(shape, value, (inner, at) => at ?? Field.absent(inner))
  }

  const put = (
    shape: Field.Shape,
    field: Field.Field,
    into: Value.Value,
    steps: ReadonlyArray<string>,
    trail: string
  ): Value.Value => {
    const [step, ...rest] = steps
    if (step === undefined) return parsed(shape, field, trail)
    if (Value.isUnknown(into)) return into
    if (shape.kind === "object") {
      const member = shape.fields.get(step)
      if (member === undefined) throw misspelt()
      const object = new Map(Value.isEntries(into) ? into : Field.blank(shape))
      const inner = trail === "" ? step : `${trail}.${step}`
      return object.set(step, put(member.shape, member, object.get(step) ?? null, rest, inner))
    }
    if (!("element" in shape)) throw misspelt()
    if (shape.kind === "map") {
      // The key of a plain value may have dots of its own, as labels do.
      const [key, after] = shape.element.kind === "object" ? [step, rest] : [steps.join("."), []]
      const map = new Map(Value.isEntries(into) ? into : [])
      return map.set(key, put(shape.element, field, map.get(key) ?? null, after, trail))
    }
    const list = Value.isArray(into) ? [...into] : []
    const [index, after] = /^\d+$/.test(step) ? [Number(step), rest] : [0, steps]
    const last = shape.kind === "one" ? 0 : list.length
    if (index > last)
      throw new BadEntry({ message: `${option}: the index after ${trail} can be at most ${last} here.` })
    list[index] = put(shape.element, field, list[index] ?? null, after, trail)
    return list
  }
  return put(root.shape, root, block, name.replace(/\[(\d+)\]/g, ".$1").split("."), "")
}
