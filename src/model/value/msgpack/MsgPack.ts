/**
 * Values as the plugin protocol carries them. This is written by hand because the general libraries lose what matters
 * here (unknowns, 64-bit integers, `__proto__`, a leading BOM), and because only the type tells a number's decimal text
 * from a string, or a set from a list.
 */
import { memoize } from "effect/Function"
import * as Equality from "../Equality.ts"
import * as TypeJson from "../json/TypeJson.ts"
import * as Limits from "../Limits.ts"
import * as Num from "../Num.ts"
import type { Step } from "../Path.ts"
import * as Text from "../Text.ts"
import * as Type from "../Type.ts"
import { bare, Dynamic, type Entries, isArray, isEntries, isUnknown, type Value } from "../Value.ts"
import { located, mismatch, tooDeep, undeclared, ValueError } from "../ValueError.ts"
import * as Float from "./Float.ts"
import { Reader } from "./MsgPackReader.ts"
import * as MsgPackUnknown from "./MsgPackUnknown.ts"
import { Writer } from "./MsgPackWriter.ts"

type Attributes = ReadonlyMap<string, Type.Type>

interface Field {
  readonly name: string
  readonly type: Type.Type
  readonly encodedName: Uint8Array
}

const layout = memoize(
  (attributes: Attributes): ReadonlyArray<Field> =>
    Type.sortedAttributes(attributes).map(([name, type]) => {
      const writer = new Writer()
      writer.string(name)
      return { name, type, encodedName: Uint8Array.from(writer.finish()) }
    })
)

const parseType = (text: string): Type.Type => {
  try {
    return TypeJson.decode(JSON.parse(text))
  } catch (error) {
    throw error instanceof SyntaxError ? new ValueError("its type is not valid JSON") : error
  }
}

export interface DecodeOptions {
  /** What a float means. The default, `Float.fromRequest`, is for bytes that the CLI wrote. */
  readonly readFloat?: (double: number) => Num.Num
}

/** Throws `ValueError`. */
export const decode = (rootType: Type.Type, bytes: Uint8Array, options: DecodeOptions = {}): Value => {
  const reader = new Reader(bytes, options.readFloat ?? Float.fromRequest)
  const trail: Array<Step> = []
  const types = new Map<string, Type.Type>()

  const member = (step: Step, type: Type.Type): Value => {
    if (trail.push(step) > Limits.depth) throw tooDeep()
    const value = read(type)
    trail.pop()
    return value
  }

  const elements = (type: Type.Type): Array<Value> => {
    const length = reader.arrayLength(`a ${type.kind}`)
    if (type.kind === "tuple" && length !== type.elements.length) throw mismatch(type)
    const values: Array<Value> = []
    for (let index = 0; index < length; index++) values.push(member(index, Type.member(type, index)))
    return values
  }

  const map = (element: Type.Type): Entries => {
    const entries = new Map<string, Value>()
    for (let count = reader.mapLength("a map"); count > 0; count--) {
      const key = reader.string("a string key")
      entries.set(key, member({ key }, element))
    }
    return entries
  }

  const object = (attributes: Attributes): Entries => {
    const fields = layout(attributes)
    const entries = new Map<string, Value>()
    const length = reader.mapLength("an object")
    for (let index = 0; index < length; index++) {
      const likely = fields[index]
      const name = likely && reader.literal(likely.encodedName) ? likely.name : reader.string("an attribute name")
      const type = name === likely?.name ? likely.type : attributes.get(name)
      if (type === undefined) throw undeclared(name)
      entries.set(name, member(name, type))
    }
    if (entries.size < fields.length) throw new ValueError(`an object of ${fields.length} attributes is required`)
    return entries
  }

  const dynamic = (): Value => {
    if (reader.arrayLength("a type with a value") !== 2) throw mismatch(Type.dynamic)
    const text = reader.string("a type")
    const type = types.get(text) ?? parseType(text)
    types.set(text, type)
    if (type.kind !== "dynamic") return new Dynamic(type, read(type))
    const untyped = reader.nil() ? null : MsgPackUnknown.read(reader)
    if (untyped === undefined) throw mismatch(type)
    return untyped
  }

  const read = (type: Type.Type): Value => {
    if (reader.nil()) return null
    const unknown = MsgPackUnknown.read(reader)
    if (unknown !== undefined) return unknown
    switch (type.kind) {
      case "string":
        return reader.string()
      case "number":
        return reader.number()
      case "bool":
        return reader.bool()
      case "dynamic":
        return dynamic()
      case "object":
        return object(type.attributes)
      case "map":
        return map(type.element)
      case "set":
        return Equality.distinct(type.element, elements(type))
      default:
        return elements(type)
    }
  }

  return located(trail, () => {
    if (bytes.length > Limits.messageBytes) throw new ValueError(`it is larger than ${Limits.messageBytes >> 20} MiB`)
    const value = read(rootType)
    if (reader.remaining > 0) throw new ValueError("the message goes on after the value")
    return value
  })
}

/** Keys may be in any order, and an attribute that an object lacks is null. Throws `ValueError`. */
export const encode = (rootType: Type.Type, root: Value): Uint8Array => {
  const writer = new Writer()
  const trail: Array<Step> = []

  const member = (step: Step, type: Type.Type, value: Value): void => {
    if (trail.push(step) > Limits.depth) throw tooDeep()
    write(type, value)
    trail.pop()
  }

  const object = (attributes: Attributes, entries: Entries): void => {
    for (const name of entries.keys()) if (!attributes.has(name)) throw undeclared(name)
    writer.mapLength(attributes.size)
    for (const { name, type, encodedName } of layout(attributes)) {
      writer.literal(encodedName)
      member(name, type, entries.get(name) ?? null)
    }
  }

  const write = (type: Type.Type, given: Value): void => {
    const value = bare(given)
    if (type.kind === "dynamic" && given instanceof Dynamic) {
      if (given.type.kind !== "dynamic") {
        writer.arrayLength(2)
        writer.binary(Buffer.from(TypeJson.encode(given.type)))
      }
      write(given.type, value)
    } else if (value === null) writer.nil()
    else if (type.kind === "string" && typeof value === "string") writer.string(value)
    else if (type.kind === "bool" && typeof value === "boolean") writer.bool(value)
    else if (isUnknown(value)) MsgPackUnknown.write(writer, type, value)
    else if (type.kind === "number" && Num.is(value)) writer.number(value)
    else if (type.kind === "object" && isEntries(value)) object(type.attributes, value)
    else if (type.kind === "map" && isEntries(value)) {
      writer.mapLength(value.size)
      for (const [key, element] of Text.sortedEntries(value)) {
        writer.string(key)
        member({ key }, type.element, element)
      }
    } else if (isArray(value) && Type.holdsElements(type, value.length)) {
      writer.arrayLength(value.length)
      for (let index = 0; index < value.length; index++) member(index, Type.member(type, index), value[index] ?? null)
    } else throw mismatch(type)
  }

  located(trail, () => write(rootType, root))
  return writer.finish()
}
