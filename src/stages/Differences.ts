/** Compares the OData schemas of a stable and a beta API: as a whole, or along the paths from one type. */
import * as Csdl from "./Csdl.ts"

export interface Pair {
  readonly v1: Csdl.Model
  readonly beta: Csdl.Model
}

export interface Differences {
  readonly betaOnlyTypes: Array<{ name: string; kind: Csdl.Type["kind"] }>
  readonly v1OnlyTypes: Differences["betaOnlyTypes"]
  readonly betaOnly: Array<{ path: string; type: string }>
  readonly v1Only: Differences["betaOnly"]
  readonly betaOnlyNavigation: Differences["betaOnly"]
  readonly v1OnlyNavigation: Differences["betaOnly"]
  readonly typeDiffers: Array<{ path: string; v1: string; beta: string }>
  readonly betaOnlyEnumMembers: Array<{ path: string; members: ReadonlyArray<string> }>
  readonly v1OnlyEnumMembers: Differences["betaOnlyEnumMembers"]
}

/** Types that contain one another can have exponentially many paths. */
const limits = { paths: 200_000, depth: 100 } as const

const sides = [
  ["beta", "v1"],
  ["v1", "beta"]
] as const

type Side = keyof Pair

const none = (): Differences => ({
  betaOnlyTypes: [],
  betaOnly: [],
  betaOnlyNavigation: [],
  betaOnlyEnumMembers: [],
  typeDiffers: [],
  v1OnlyTypes: [],
  v1Only: [],
  v1OnlyNavigation: [],
  v1OnlyEnumMembers: []
})

const noteProperty = (
  found: Differences,
  side: Side,
  path: string,
  { type, navigation }: Csdl.Property,
  other: Csdl.Property | undefined
): void => {
  if (other === undefined) found[`${side}Only${navigation ? "Navigation" : ""}`].push({ path, type })
  else if (side === "beta" && other.type !== type) found.typeDiffers.push({ path, v1: other.type, beta: type })
}

const noteMembers = (found: Differences, side: Side, path: string, type?: Csdl.Type, other?: Csdl.Type): void => {
  if (type?.kind !== "enum" || other?.kind !== "enum") return
  const members = [...type.members].filter((member) => !other.members.has(member))
  if (members.length > 0) found[`${side}OnlyEnumMembers`].push({ path, members })
}

/** A type that changes kind is on each side only, but an entity and a complex type still share their properties. */
const counterpart = (model: Csdl.Model, { name, kind }: Csdl.Type): Csdl.Type | undefined => {
  const other = model.types.get(name)
  return (other?.kind === "enum") === (kind === "enum") ? other : undefined
}

/** Each property once, as `TYPE/PROPERTY` on the type that declares it. */
export const all = (pair: Pair): Differences => {
  const found = none()
  for (const [side, opposite] of sides) {
    for (const type of pair[side].types.values()) {
      const { name, kind } = type
      const other = counterpart(pair[opposite], type)
      if (other?.kind !== kind) found[`${side}OnlyTypes`].push({ name, kind })
      if (other === undefined) continue
      noteMembers(found, side, name, type, other)
      const theirs = Csdl.properties(pair[opposite], name)
      for (const property of type.declared.values())
        noteProperty(found, side, `${name}/${property.name}`, property, theirs.get(property.name))
    }
  }
  return found
}

export const totals = (pair: Pair, found: Differences): Readonly<Record<string, number>> => {
  const sum = <A>(items: ReadonlyArray<A>, size: (item: A) => number) => items.reduce((n, item) => n + size(item), 0)
  const added = [...pair.beta.types.values()].filter((type) => counterpart(pair.v1, type) === undefined)
  const ofKind = (kind: Csdl.Type["kind"]) => {
    const count = (types: Iterable<{ kind: string }>) => [...types].filter((type) => type.kind === kind).length
    return {
      [`${kind}Types_beta`]: count(pair.beta.types.values()),
      [`${kind}Types_betaOnly`]: count(found.betaOnlyTypes),
      [`${kind}Types_v1`]: count(pair.v1.types.values()),
      [`${kind}Types_v1Only`]: count(found.v1OnlyTypes)
    }
  }
  return {
    betaOnlyEnumMembersInSharedEnums: sum(found.betaOnlyEnumMembers, ({ members }) => members.length),
    betaOnlyNavigationOnSharedTypes: found.betaOnlyNavigation.length,
    betaOnlyStructuralOnSharedTypes: found.betaOnly.length,
    ...ofKind("complex"),
    ...ofKind("entity"),
    enumMembersInBetaOnlyEnums: sum(added, ({ members }) => members.size),
    ...ofKind("enum"),
    propertiesDeclaredOnBetaOnlyTypes: sum(added, ({ declared }) => declared.size),
    typeDiffersOnSharedTypes: found.typeDiffers.length,
    v1OnlyEnumMembersInSharedEnums: sum(found.v1OnlyEnumMembers, ({ members }) => members.length),
    v1OnlyPropertiesOnSharedTypes: found.v1Only.length + found.v1OnlyNavigation.length
  }
}

/** The paths from one type through the complex types that both sides have. A one-sided subtree is listed at its top. */
export const from = (pair: Pair, name: string): Differences => {
  const found = none()
  for (const [side, opposite] of sides) {
    const [type, other] = [pair[side].types.get(name), pair[opposite].types.get(name)]
    if (type && type.kind !== other?.kind) found[`${side}OnlyTypes`].push({ name, kind: type.kind })
    noteMembers(found, side, name, type, other)
  }
  let paths = 0
  const walk = (names: Readonly<Record<Side, string>>, prefix: string, above: ReadonlyArray<string>): void => {
    const key = `${names.v1} ${names.beta}`
    if (above.includes(key)) return
    const has = { v1: Csdl.properties(pair.v1, names.v1), beta: Csdl.properties(pair.beta, names.beta) }
    paths += has.v1.size + has.beta.size
    if (paths > 2 * limits.paths || above.length > limits.depth) {
      throw new Error(
        `${name} has more than ${limits.paths} paths, or one more than ${limits.depth} deep, which is the limit. Name a type inside it, or leave --type out.`
      )
    }
    for (const [side, opposite] of sides) {
      for (const property of has[side].values()) {
        const path = prefix + property.name
        const other = has[opposite].get(property.name)
        noteProperty(found, side, path, property, other)
        if (other === undefined || property.navigation || other.navigation) continue
        const [ours, theirs] = [pair[side].types.get(property.element), pair[opposite].types.get(other.element)]
        noteMembers(found, side, path, ours, theirs)
        if (side === "beta" && ours?.kind === "complex" && theirs?.kind === "complex")
          walk({ beta: ours.name, v1: theirs.name }, `${path}${property.collection ? "[]" : ""}.`, [...above, key])
      }
    }
  }
  walk({ v1: name, beta: name }, "", [])
  return found
}
