/** Says which settings name a server. An address is the target by default, and a secret stays with the one beside it. */
import * as Field from "../model/schema/Field.ts"

export const usualNames: ReadonlySet<string> = new Set([
  "host",
  "hostname",
  "endpoint",
  "url",
  "base_url",
  "api_url",
  "address",
  "server"
])

/** Whether the setting with this dotted name is a `Network.endpoint`, or a string with one of the usual names. */
export const is = (name: string, { shape }: Field.Field): boolean =>
  shape.kind === "string" && (shape.endpoint === true || usualNames.has(name.slice(name.lastIndexOf(".") + 1)))

/** Every address among a provider's settings, at any depth, with its dotted name. */
export const of = (root: Field.Root): ReadonlyArray<readonly [string, Field.Field]> =>
  Field.descendants(root.shape).filter(([name, field]) => is(name, field))

export const isTenant = (name: string): boolean => /(^|\.)tenant(_id)?$/.test(name)

/** The part of a declaration that says what a client is built from. */
interface Declared {
  readonly root: Field.Root
  readonly alternatives: ReadonlyMap<string, Readonly<Record<string, Partial<Record<"needs" | "takes", Names>>>>>
}

type Names = ReadonlyArray<string>

/** The strings and numbers in these settings that have one place each, and so can be a target. */
export const single = (shape: Field.Shape, names?: Names, prefix = ""): ReadonlyArray<readonly [string, Field.Field]> =>
  [...(Field.nested(shape)?.fields ?? [])].flatMap(([name, field]) => {
    if (names && !names.includes(name)) return []
    if (Field.isSingle(field.shape)) return single(field.shape, undefined, `${prefix}${name}.`)
    return ["string", "number"].includes(field.shape.kind) ? [[prefix + name, field] as const] : []
  })

/**
 * The dotted names of the target, among the settings and groups that a client `needs`: those that are marked, or else the
 * addresses and the tenant. A group's own count only where there are no others, since most say where to sign in.
 */
export const targets = ({ root, alternatives }: Declared, needs: Names): Names => {
  const methods = needs.flatMap((name) => Object.values(alternatives.get(name) ?? {}))
  const [direct, grouped] = [needs, methods.flatMap(({ needs = [], takes = [] }) => [...needs, ...takes])]
  const marked = single(root.shape, [...direct, ...grouped]).filter(([, { options }]) => options.target)
  const usual = (names: Names) =>
    single(root.shape, names).filter(
      ([name, field]) => field.options.target !== false && (is(name, field) || isTenant(name))
    )
  return ([marked, usual(direct)].find((found) => found.length > 0) ?? usual(grouped)).map(([name]) => name)
}

/** The target of a client that needs every setting and group, as a wrapped provider does. */
export const allTargets = (declared: Declared): Names => {
  const methods = [...declared.alternatives.values()].flatMap((group) => Object.values(group))
  const grouped = new Set(methods.flatMap(({ needs = [], takes = [] }) => [...needs, ...takes]))
  const direct = [...declared.root.shape.fields.keys()].filter((name) => !grouped.has(name))
  return targets(declared, [...direct, ...declared.alternatives.keys()])
}
