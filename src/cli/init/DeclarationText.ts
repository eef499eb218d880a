/** Writes the declaration of a released provider's settings as TypeScript. Every text of the child's goes into a string. */

import { controlNames } from "../../config/Declaration.ts"
import { isSecretName } from "../../config/Secrecy.ts"
import { isName } from "../../model/schema/Declare.ts"
import * as Wire from "../../model/schema/Wire.ts"
import * as Type from "../../model/value/Type.ts"
import { type Code, call, code, print } from "../../stages/generate/Code.ts"

const primitives = {
  string: "Schema.String",
  number: "Schema.Number",
  bool: "Schema.Boolean",
  dynamic: "Schema.Unknown"
}

const holds = (type: Type.Type): Code => {
  if ("element" in type) return call(`Attribute.${type.kind}`, holds(type.element))
  if (type.kind === "tuple") return call("Attribute.tuple", type.elements.map(holds))
  if (type.kind !== "object") return code(primitives[type.kind])
  return call("Attribute.struct", Object.fromEntries(Array.from(type.attributes, ([name, one]) => [name, holds(one)])))
}

/** Few providers mark their secrets. A map of variables, headers or parameters is where one is usually put. */
const looksSecret = (name: string, { type }: Wire.Attribute): boolean =>
  type.kind === "string" ? isSecretName(name) : type.kind === "map" && /(^|_)(env|headers|parameters)$/.test(name)

const attribute = (name: string, one: Wire.Attribute, isTop: boolean): Code => {
  const { type, nested, required, description } = one
  const object = nested && call("Attribute.object", members({ attributes: nested.attributes, blocks: new Map() }))
  const held =
    nested && nested.nesting !== "single" ? call(`Attribute.${nested.nesting}`, object) : (object ?? holds(type))
  // SDKv2 says "required" of a setting that one of its variables could supply. The child still demands what it lacks.
  const mode = required && !isTop ? "required" : "optional"
  const sensitive = one.sensitive || one.writeOnly || looksSecret(name, one)
  return call(`Attribute.${mode}`, held, { description: description || undefined, sensitive: sensitive || undefined })
}

const block = ({ nesting, maxItems, block: inner }: Wire.NestedBlock): Code => {
  const builder = nesting === "list" && maxItems === 1 ? "one" : nesting
  const most = (builder === "list" || builder === "set") && maxItems
  return call(`Block.${builder}`, members(inner), {
    description: inner.description || undefined,
    maxItems: most || undefined
  })
}

const members = ({ attributes, blocks }: Wire.Block, isTop = false): Readonly<Record<string, Code>> =>
  Object.fromEntries(
    [
      ...Array.from(attributes, ([name, one]) => [name, attribute(name, one, isTop)] as const),
      ...Array.from(blocks, ([name, one]) => [name, block(one)] as const)
    ].sort(([a], [b]) => (a < b ? -1 : 1))
  )

/** In an object literal, `__proto__` is no key. */
const canName = (name: string): boolean => isName(name) && name !== "__proto__"

const canDeclare = (type: Type.Type): boolean => {
  if ("element" in type) return !Type.hasDynamic(type.element) && canDeclare(type.element)
  if (type.kind === "tuple") return type.elements.every(canDeclare)
  return type.kind !== "object" || [...type.attributes].every(([name, one]) => canName(name) && canDeclare(one))
}

/** With each block as a collection, where `Wire.impliedType` would say only "dynamic" of some. */
const typesIn = ({ attributes, blocks }: Wire.Block): ReadonlyArray<readonly [string, Type.Type]> => [
  ...Array.from(attributes, ([name, { type }]) => [name, type] as const),
  ...Array.from(blocks, ([name, one]) => [name, Wire.nestedType(one.nesting, Type.object(typesIn(one.block)))] as const)
]

const taken: ReadonlyArray<string> = ["alias", "version", ...controlNames]

export interface Written {
  /** An object literal for `ProviderConfig.make`. */
  readonly code: string
  /** The settings that plansafe cannot declare. The child gets them as the operator writes them. */
  readonly leftOut: ReadonlyArray<string>
}

export const write = (provider: Wire.Block): Written => {
  const leftOut = typesIn(provider).flatMap(([name, type]) =>
    canName(name) && !taken.includes(name) && canDeclare(type) ? [] : name
  )
  const kept = <A>(all: ReadonlyMap<string, A>) => new Map([...all].filter(([name]) => !leftOut.includes(name)))
  return {
    code: print(members({ attributes: kept(provider.attributes), blocks: kept(provider.blocks) }, true)),
    leftOut
  }
}
