/**
 * Whether two values are equal as the CLI sees it, which decides whether a plan shows a change and whether a set has an
 * element twice. `key` gives a text to look values up by, so that large sets are not compared pairwise. For the looser
 * sameness of a service, see `model/schema/SemanticEquality.ts`.
 */
import * as TypeJson from "./json/TypeJson.ts"
import * as Num from "./Num.ts"
import * as Text from "./Text.ts"
import * as Type from "./Type.ts"
import {
  type Bound,
  Dynamic,
  isArray,
  isEntries,
  isKnown,
  isOpen,
  isUnknown,
  type Marker,
  type Refinements,
  type Value
} from "./Value.ts"

/** A marker equals only itself. */
type Any = Value<Marker>

const boundKey = (bound: Bound | undefined): unknown => bound && [Num.format(bound.value), bound.inclusive]

const refinementsKey = ({ isNull, prefix, min, max, minLength, maxLength }: Refinements): string =>
  JSON.stringify([isNull, prefix || undefined, boundKey(min), boundKey(max), minLength || undefined, maxLength])

/**
 * Writes a value's key. Each part has a length or a closing mark, so parts need no separator. Where the declared type
 * is dynamic (`open`), a null, an unknown or an empty collection adds its type: a null string is not a null number.
 */
const write = (type: Type.Type, value: Any, open: boolean): string => {
  if (typeof value === "string") return `${value.length}"${value}`
  if (typeof value === "boolean") return value ? "t" : "f"
  if (typeof value === "number") return `#${value};`
  if (value instanceof Dynamic) return write(value.type, value.value, open || type.kind === "dynamic")
  const own = (): string => (open && type.kind !== "dynamic" ? `<${TypeJson.encode(type)}>` : "")
  if (value === null) return `~${own()}`
  if (isUnknown(value)) return `?${refinementsKey(value.refinements)}${own()}`
  if (isOpen(value)) return `!${value._tag};`
  if (isArray(value)) {
    const parts = value.map((element, index) => write(Type.member(type, index), element, open))
    if (type.kind === "set") parts.sort()
    return `${type.kind}(${parts.join("") || own()})`
  }
  if (!isEntries(value)) return `#${value.value}e${-value.scale};`
  const members =
    type.kind === "object"
      ? Type.sortedAttributes(type.attributes)
      : Text.sortedEntries(value).map(([name]) => [name, Type.member(type, name)] as const)
  const named = open || type.kind !== "object"
  let parts = ""
  for (const [name, member] of members) {
    parts += (named ? `${name.length}"${name}` : "") + write(member, value.get(name) ?? null, open)
  }
  return `${type.kind}(${parts || own()})`
}

/** A text that two values of one type share exactly when `equals` holds. */
export const key = (type: Type.Type, value: Any): string => write(type, value, false)

const sameSet = (element: Type.Type, a: ReadonlyArray<Any>, b: ReadonlyArray<Any>): boolean => {
  const start = a.findIndex((value, index) => !equals(element, value, b[index] ?? null))
  if (start === -1) return true
  const keys = (values: ReadonlyArray<Any>): Array<string> =>
    values
      .slice(start)
      .map((value) => key(element, value))
      .sort()
  const others = keys(b)
  return keys(a).every((text, index) => text === others[index])
}

/**
 * The CLI's raw equality. A set's order does not count; the type of a dynamic value does, and so do refinements.
 * Two unknowns are equal here although they may end up different.
 */
export const equals = (type: Type.Type, a: Any, b: Any): boolean => {
  if (a === b) return true
  if (a instanceof Dynamic || b instanceof Dynamic) {
    const [left, right] = [
      a instanceof Dynamic ? a : new Dynamic(type, a as Value),
      b instanceof Dynamic ? b : new Dynamic(type, b as Value)
    ]
    if (TypeJson.encode(left.type) === TypeJson.encode(right.type)) return equals(left.type, left.value, right.value)
    // A type that still says dynamic inside leaves that part to the members, which may agree after all.
    const undecided = Type.hasDynamic(left.type) || Type.hasDynamic(right.type)
    return undecided && key(Type.dynamic, left) === key(Type.dynamic, right)
  }
  if (a === null || b === null || typeof a !== "object" || typeof b !== "object") return false
  if (isUnknown(a)) return isUnknown(b) && refinementsKey(a.refinements) === refinementsKey(b.refinements)
  if (isOpen(a)) return false
  if (isArray(a)) {
    if (!isArray(b) || a.length !== b.length) return false
    if (type.kind === "set") return sameSet(type.element, a, b)
    return a.every((element, index) => equals(Type.member(type, index), element, b[index] ?? null))
  }
  if (!isEntries(a)) return Num.is(b) && Num.compare(a, b) === 0
  if (!isEntries(b)) return false
  if (type.kind === "object") {
    for (const [name, member] of type.attributes) {
      if (!equals(member, a.get(name) ?? null, b.get(name) ?? null)) return false
    }
    return true
  }
  if (a.size !== b.size) return false
  for (const [name, member] of a) {
    const other = b.get(name)
    if (other === undefined || !equals(Type.member(type, name), member, other)) return false
  }
  return true
}

/** The elements of a set, in their order. One that holds an unknown is never a repeat: it may end up different. */
export const distinct = <L extends Marker = never>(
  elementType: Type.Type,
  values: ReadonlyArray<Value<L>>
): Array<Value<L>> => {
  if (values.length < 2) return [...values]
  const seen = new Set<Any>()
  const primitive = elementType.kind === "string" || elementType.kind === "bool"
  return values.filter((value) => {
    if (!isKnown(value)) return true
    const before = seen.size
    return seen.add(primitive ? value : key(elementType, value)).size > before
  })
}
