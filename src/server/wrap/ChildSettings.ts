/** Between the provider block as the child has it and our settings, which share most of their names. */
import * as Declaration from "../../config/Declaration.ts"
import * as Needs from "../../config/Needs.ts"
import type { Resolved } from "../../config/Phases.ts"
import * as Resolver from "../../config/Resolver.ts"
import * as Field from "../../model/schema/Field.ts"
import type * as Wire from "../../model/schema/Wire.ts"
import * as Value from "../../model/value/Value.ts"
import * as Places from "./Places.ts"

/** Every variable that the child must not see. It would read them beside its block, and by its own rules. */
export const variables = (declaration: Declaration.Declaration): ReadonlyArray<string> => [
  ...Field.descendants(declaration.root.shape).flatMap(([, field]) => Field.variables(field)),
  ...[Declaration.ignoreLocalFiles(declaration) ?? []].flat()
]

/** The operator's block as our declaration has it, less the settings that only we have, which nobody can write there. */
export const fromBlock = ({ root }: Declaration.Declaration, block: Value.Value): Value.Value =>
  new Map(
    [...root.shape.fields]
      .filter(([name]) => !Value.isEntries(block) || block.has(name))
      .map(([name, field]) => [name, Value.get(block, name) ?? Field.absent(field)])
  )

/** For the settings of the methods, what the child gets in place of their values. */
const byMethod = ({ declaration, choices, setting }: Resolved): ReadonlyMap<string, boolean | null> => {
  const imposed = new Map<string, boolean | null>()
  const chosen: Array<Declaration.Method> = []
  const isFlag = (name: string): boolean => setting(name).field.shape.kind === "bool"
  for (const [group, methods] of declaration.alternatives) {
    const choice = choices.get(group)
    for (const [name, method] of Object.entries(methods)) {
      if (choice?._tag === "Chosen" && choice.method === name) chosen.push(method)
      for (const one of Declaration.settingsOf(method)) imposed.set(one, null)
    }
    // The child may have a method on by default, or want a flag beside the token that selects one.
    for (const one of Object.values(methods).flatMap(Declaration.selectors).filter(isFlag)) imposed.set(one, false)
  }
  for (const one of chosen.flatMap(Declaration.settingsOf)) imposed.delete(one)
  for (const one of chosen.flatMap(Declaration.selectors).filter(isFlag)) imposed.set(one, true)
  return imposed
}

export interface Handed {
  /** The child's provider block: our resolved settings, and as written those that we do not declare. */
  readonly block: Value.Value
  /** The settings that are not known yet. While there are any, the child is not configured. */
  readonly waitsFor: ReadonlyArray<string>
}

export const toBlock = (resolved: Resolved, schema: Wire.Block, written: Value.Value): Handed => {
  const { root, alternatives } = resolved.declaration
  const { fields } = root.shape
  const imposed = new Map(byMethod(resolved))
  // We have read the file, or the old name, into the setting itself.
  for (const [name, { options }] of fields)
    for (const sibling of [options.file, options.formerly])
      if (sibling && Places.member(schema, name)) imposed.set(sibling, null)
  const names = Places.names(schema)
  const value = (name: string): Value.Value => {
    if (!fields.has(name)) return Value.get(written, name)
    return imposed.has(name) ? (imposed.get(name) ?? null) : Resolver.value(resolved.setting(name))
  }
  return {
    block: new Map(
      names.map((name) => [name, value(name) ?? Places.absent(Places.member(schema, name) as Places.Member)])
    ),
    waitsFor: [
      ...Needs.waiting(resolved, [
        ...names.filter((name) => fields.has(name) && !imposed.has(name)),
        ...alternatives.keys(),
        ...targets(resolved.declaration)
      ]),
      ...names.filter((name) => !fields.has(name) && !Value.isKnown(value(name)))
    ]
  }
}

const found = new WeakMap<Declaration.Declaration, ReadonlyArray<string>>()

/** The settings that say where the child's objects live. */
export const targets = (declaration: Declaration.Declaration): ReadonlyArray<string> => {
  const names =
    found.get(declaration) ??
    [...declaration.root.shape.fields].flatMap(([name, { options }]) => (options.target ? [name] : []))
  found.set(declaration, names)
  return names
}
