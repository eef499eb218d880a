/** Settings as a source holds them: text that has no type until the declared one parses it. */
import type * as Field from "../model/schema/Field.ts"
import * as Plain from "../model/schema/Plain.ts"
import * as Walk from "../model/schema/Walk.ts"
import * as Equality from "../model/value/Equality.ts"
import * as ValueJson from "../model/value/json/ValueJson.ts"
import * as Num from "../model/value/Num.ts"
import type { Path } from "../model/value/Path.ts"
import * as Value from "../model/value/Value.ts"
import { ValueError } from "../model/value/ValueError.ts"
import * as Tier from "./Tier.ts"

export interface Raw {
  readonly content: null | string | ReadonlyArray<Raw> | ReadonlyMap<string, Raw>
  readonly line?: number
  /** Text that had no quotes, so that a dynamic setting may read it as a number or a boolean. */
  readonly unquoted?: boolean
  /** Why this is probably not what the operator meant, to follow the setting's name. */
  readonly doubt?: string | undefined
}

export const isList = (content: Raw["content"]): content is ReadonlyArray<Raw> => Array.isArray(content)
export const isTable = (content: Raw["content"]): content is ReadonlyMap<string, Raw> => content instanceof Map

export const fromValue = (value: Value.Value): Raw => {
  const inner = Value.bare(value)
  if (Value.isArray(inner)) return { content: inner.map(fromValue) }
  if (Value.isEntries(inner)) return { content: new Map(Array.from(inner, ([key, at]) => [key, fromValue(at)])) }
  if (Num.is(inner)) return { content: Num.format(inner), unquoted: true }
  if (typeof inner === "boolean") return { content: String(inner), unquoted: true }
  return { content: typeof inner === "string" ? inner : null }
}

/** Each table by its keys in lower case, since it is asked for every setting that it lacks. So a table must not change. */
const folded = new WeakMap<object, ReadonlyMap<string, Raw>>()

/** The member with this name, or else the first that has it in another letter case. */
export const member = ({ content }: Raw, name: string): Raw | undefined => {
  if (!isTable(content)) return undefined
  if (!folded.has(content))
    folded.set(content, new Map(Array.from(content, ([key, one]) => [key.toLowerCase(), one] as const).reverse()))
  return content.get(name) ?? folded.get(content)?.get(name.toLowerCase())
}

const booleans = new Map([
  ...["true", "1", "yes", "on"].map((word) => [word, true] as const),
  ...["false", "0", "no", "off"].map((word) => [word, false] as const)
])

export const isFalse = (text: string): boolean => booleans.get(text.trim().toLowerCase()) === false
export const isTrue = (text: string): boolean => booleans.get(text.trim().toLowerCase()) === true

const expected = (shape: Field.Shape): string => {
  if (shape.kind === "bool") return "true or false (or 1/0, yes/no, on/off)"
  return shape.kind === "number" ? "a decimal number, such as 30 or 0.5" : Plain.noun(shape)
}

const untyped = ({ content, unquoted }: Raw): unknown => {
  if (isList(content)) return content.map(untyped)
  if (isTable(content)) return Object.fromEntries(Array.from(content, ([key, at]) => [key, untyped(at)]))
  if (content === null || !unquoted) return content
  if (/^(true|false)$/i.test(content)) return content.toLowerCase() === "true"
  return (/^-?0\d/.test(content) ? undefined : Num.parse(content)) ?? content
}

/** The structure in one piece of text: JSON, `a,b` or `key=a,other=b`. */
const split = (shape: Field.Shape, text: string, separator: string): Raw => {
  if (/^\s*[[{]/.test(text)) return fromValue(ValueJson.parse(text.trim()))
  const parts = text.split(separator).flatMap((part) => part.trim() || [])
  if (shape.kind !== "map" && shape.kind !== "object") return { content: parts.map((content) => ({ content })) }
  const pairs = parts.map((part): [string, Raw] => {
    const at = part.indexOf("=")
    if (at < 1) throw new ValueError(`write it as JSON, or as key=value${separator}other=value`)
    return [part.slice(0, at).trim(), { content: part.slice(at + 1).trim() }]
  })
  return { content: new Map(pairs) }
}

const build = (shape: Field.Shape, raw: Raw, problems: Array<Plain.Problem>, path: Path): Value.Value | undefined => {
  const { content } = raw
  const inner = (key: string | number, at: Raw | undefined): Value.Value =>
    at ? parse(Walk.member(shape, key), at, problems, [...path, Walk.step(shape, key)]) : null
  switch (shape.kind) {
    case "string":
      return typeof content === "string" ? content : undefined
    case "bool":
      return typeof content === "string" ? booleans.get(content.trim().toLowerCase()) : undefined
    case "number":
      return typeof content === "string" ? Num.parse(content.trim()) : undefined
    case "dynamic":
      return Plain.infer(untyped(raw))
    case "map":
      return isTable(content) ? new Map(Array.from(content, ([key, at]) => [key, inner(key, at)])) : undefined
    case "object":
      if (!isTable(content)) return undefined
      return new Map(Array.from(shape.fields.keys(), (name) => [name, inner(name, member(raw, name))]))
    default: {
      // One block may be written without a list around it.
      const elements = isList(content) ? content : [raw]
      const most = shape.kind === "tuple" ? shape.elements.length : shape.kind === "one" ? 1 : Infinity
      if (elements.length > most || (shape.kind === "tuple" && elements.length < most)) return undefined
      const values = elements.map((element, index) => inner(index, element))
      return shape.kind === "set" ? Equality.distinct(shape.element.type, values) : values
    }
  }
}

const holdsText = ({ kind }: Field.Shape): boolean => ["string", "bool", "number", "dynamic"].includes(kind)

/** What cannot be read becomes unknown, and adds a problem that never quotes it. */
export const parse = (
  shape: Field.Shape,
  raw: Raw,
  problems: Array<Plain.Problem>,
  path: Path,
  separator = ","
): Value.Value => {
  const { content } = raw
  if (content === null) return null
  try {
    const structured = typeof content === "string" && !holdsText(shape) ? split(shape, content, separator) : raw
    const value = build(shape, structured, problems, path)
    if (value !== undefined) return value
    problems.push({ path, reason: `must be ${expected(shape)}` })
  } catch (error) {
    if (!(error instanceof ValueError)) throw error
    problems.push({ path, reason: `cannot be read as ${Plain.noun(shape)}: ${error.message}` })
  }
  return Value.unknown
}

/** What a source says about a setting, in its declared type. With a `doubt`, that is the answer's problem. */
export const answer = (
  origin: Tier.Origin,
  raw: Raw,
  path: Path,
  field: Field.Field,
  doubt: string | undefined
): Tier.Answer => {
  const problems: Array<Plain.Problem> = doubt ? [{ path, reason: doubt }] : []
  const value = parse(field.shape, raw, problems, path, field.options.separator)
  return Tier.answer(origin, value, problems[0] && { problem: problems[0] })
}
