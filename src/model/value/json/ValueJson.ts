/**
 * Between typed values and JSON, the form in which the CLI stores state and hands it over for an upgrade. Reading has
 * two steps, `parse` and then `conform`, so that an author's upgrade functions can run between them, on state that does
 * not fit today's schema.
 */
import * as Equality from "../Equality.ts"
import * as Limits from "../Limits.ts"
import * as Num from "../Num.ts"
import type { Step } from "../Path.ts"
import * as Text from "../Text.ts"
import * as Type from "../Type.ts"
import { bare, Dynamic, type Entries, isArray, isEntries, isUnknown, type Value } from "../Value.ts"
import { located, mismatch, tooDeep, undeclared, ValueError } from "../ValueError.ts"
import { parse } from "./JsonText.ts"
import * as TypeJson from "./TypeJson.ts"

export { parse }

export interface Options {
  /** For state that an older schema wrote. Without it, an attribute that the type lacks is an error. */
  readonly dropUnknownAttributes?: boolean
}

const bools: ReadonlyMap<Value, boolean> = new Map<Value, boolean>([
  [true, true],
  ["true", true],
  ["1", true],
  [false, false],
  ["false", false],
  ["0", false]
])

/** An attribute may have changed between string, number and bool since it was stored. Like the CLI, this converts it. */
const primitive = (type: Type.Type, value: Value): Value | undefined => {
  if (type.kind === "bool") return bools.get(value)
  if (type.kind === "number") return typeof value === "string" ? Num.parse(value) : Num.is(value) ? value : undefined
  if (type.kind !== "string") return undefined
  if (typeof value === "string") return Text.normalize(value)
  return typeof value === "boolean" ? String(value) : Num.is(value) ? Num.format(value) : undefined
}

/** Gives a type to what `parse` returned. A missing attribute is null. Throws `ValueError`. */
export const conform = (rootType: Type.Type, untyped: Value, options: Options = {}): Value => {
  const trail: Array<Step> = []

  const member = (step: Step, type: Type.Type, value: Value): Value => {
    if (trail.push(step) > Limits.depth) throw tooDeep()
    const typed = read(type, value)
    trail.pop()
    return typed
  }

  const dynamic = (wrapper: Entries): Value => {
    const value = wrapper.get("value")
    if (value === undefined || !wrapper.has("type") || wrapper.size > 2) throw mismatch(Type.dynamic)
    const type = TypeJson.decode(wrapper.get("type"))
    return type.kind === "dynamic" ? read(type, value) : new Dynamic(type, read(type, value))
  }

  const object = (attributes: ReadonlyMap<string, Type.Type>, entries: Entries): Value => {
    if (!options.dropUnknownAttributes) {
      for (const name of entries.keys()) if (!attributes.has(name)) throw undeclared(name)
    }
    const typed = new Map<string, Value>()
    for (const [name, type] of attributes) typed.set(name, member(name, type, entries.get(name) ?? null))
    return typed
  }

  const read = (type: Type.Type, value: Value): Value => {
    if (value === null) return null
    if (isEntries(value)) {
      if (type.kind === "dynamic") return dynamic(value)
      if (type.kind === "object") return object(type.attributes, value)
      if (type.kind !== "map") throw mismatch(type)
      return new Map([...value].map(([key, element]) => [Text.normalize(key), member({ key }, type.element, element)]))
    }
    if (isArray(value) && Type.holdsElements(type, value.length)) {
      const elements = value.map((element, index) => member(index, Type.member(type, index), element))
      return type.kind === "set" ? Equality.distinct(type.element, elements) : elements
    }
    const converted = primitive(type, value)
    if (converted === undefined) throw mismatch(type)
    return converted
  }

  return located(trail, () => read(rootType, untyped))
}

/** Reads stored state, or a value that the CLI sent as JSON. Throws `ValueError`. */
export const decode = (type: Type.Type, text: string, options: Options = {}): Value =>
  conform(type, parse(text), options)

const stringify = (rootType: Type.Type, root: Value, withTypes: boolean): string => {
  const trail: Array<Step> = []

  const member = (step: Step, type: Type.Type, value: Value): string => {
    if (trail.push(step) > Limits.depth) throw tooDeep()
    const text = write(type, value)
    trail.pop()
    return text
  }

  const write = (type: Type.Type, given: Value): string => {
    const value = bare(given)
    if (type.kind === "dynamic" && given instanceof Dynamic) {
      const text = write(given.type, value)
      return withTypes ? `{"value":${text},"type":${TypeJson.encode(given.type)}}` : text
    }
    if (value === null) return "null"
    if (isUnknown(value)) throw new ValueError("an unknown value has no JSON form")
    if (value === Infinity || value === -Infinity) throw new ValueError("an infinity has no JSON form")
    if (type.kind === "string" && typeof value === "string") return Text.quote(value)
    if (type.kind === "bool" && typeof value === "boolean") return String(value)
    if (type.kind === "number" && Num.is(value)) return Num.format(value)
    if (isArray(value) && Type.holdsElements(type, value.length)) {
      return `[${value.map((element, index) => member(index, Type.member(type, index), element))}]`
    }
    if (type.kind === "map" && isEntries(value)) {
      const entries = Text.sortedEntries(value)
      return `{${entries.map(([key, element]) => `${Text.quote(key)}:${member({ key }, type.element, element)}`)}}`
    }
    if (type.kind !== "object" || !isEntries(value)) throw mismatch(type)
    for (const name of value.keys()) if (!type.attributes.has(name)) throw undeclared(name)
    const attributes = Type.sortedAttributes(type.attributes)
    return `{${attributes.map(([name, own]) => `${Text.quote(name)}:${member(name, own, value.get(name) ?? null)}`)}}`
  }

  return located(trail, () => write(rootType, root))
}

/** As state stores it, with each dynamic value beside its type. Throws `ValueError` for an unknown or an infinity. */
export const encode = (type: Type.Type, value: Value): string => stringify(type, value, true)

/** As `jsonencode()` writes it: like `encode`, without the types of dynamic values. */
export const encodePlain = (type: Type.Type, value: Value): string => stringify(type, value, false)
