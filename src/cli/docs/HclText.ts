/** Values and types as an operator writes them. */
import { quote } from "../../model/diagnostic/Prose.ts"
import * as Num from "../../model/value/Num.ts"
import type { Type } from "../../model/value/Type.ts"
import * as Value from "../../model/value/Value.ts"

// A bare `for` would start a for expression, and a bare `null` would be no key.
const key = (name: string): string => (/^(?!(for|null)$)[a-z_]\w*$/i.test(name) ? name : quote(name))

const braces = (members: ReadonlyArray<string>): string => (members.length === 0 ? "{}" : `{ ${members.join(", ")} }`)

/** A known value, on one line. */
export const value = (given: Value.Value): string => {
  const bare = Value.bare(given)
  if (typeof bare === "string") return quote(bare)
  if (Num.is(bare)) return Num.format(bare)
  if (Value.isArray(bare)) return `[${bare.map(value).join(", ")}]`
  if (Value.isEntries(bare)) return braces(Array.from(bare, ([name, member]) => `${key(name)} = ${value(member)}`))
  return String(bare)
}

export const type = (given: Type): string => {
  if ("element" in given) return `${given.kind}(${type(given.element)})`
  if (given.kind === "tuple") return `tuple([${given.elements.map(type).join(", ")}])`
  if (given.kind !== "object") return given.kind === "dynamic" ? "any" : given.kind
  return `object(${braces(Array.from(given.attributes, ([name, member]) => `${key(name)} = ${type(member)}`))})`
}
