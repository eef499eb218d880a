/** Compares the descriptions of a stable and a beta API: as a whole, or along the paths from one type. */
import * as Description from "./Description.ts"
import { innermost, limits, type Pair, type Property, type Shape, type Type } from "./Description.ts"
import * as LikelyRenames from "./LikelyRenames.ts"

export interface Differences {
  readonly betaOnlyTypes: Array<{ name: string; kind: Type["kind"] }>
  readonly v1OnlyTypes: Differences["betaOnlyTypes"]
  readonly betaOnly: Array<{ path: string; type: string }>
  readonly v1Only: Differences["betaOnly"]
  readonly betaOnlyNavigation: Differences["betaOnly"]
  readonly v1OnlyNavigation: Differences["betaOnly"]
  readonly typeDiffers: Array<{ path: string; v1: string; beta: string }>
  readonly betaOnlyEnumMembers: Array<{ path: string; members: ReadonlyArray<string | number> }>
  readonly v1OnlyEnumMembers: Differences["betaOnlyEnumMembers"]
  /** CSDL has neither operations nor the descriptions that tell a rename, so it goes without these. */
  readonly betaOnlyOperations?: Array<string>
  readonly v1OnlyOperations?: Array<string>
  readonly likelyRenames?: Array<{ path: string; v1: string }>
}

const sides = [
  ["beta", "v1"],
  ["v1", "beta"]
] as const

type Side = keyof Pair

type Both<A> = Readonly<Record<Side, A>>

const none = (pair: Pair): Differences => ({
  betaOnlyTypes: [],
  betaOnly: [],
  betaOnlyNavigation: [],
  betaOnlyEnumMembers: [],
  typeDiffers: [],
  v1OnlyTypes: [],
  v1Only: [],
  v1OnlyNavigation: [],
  v1OnlyEnumMembers: [],
  ...(pair.v1.format !== "CSDL" && { betaOnlyOperations: [], v1OnlyOperations: [], likelyRenames: [] })
})

/** The members of an enum that its counterpart lacks. What is no enum takes every value. */
export const membersBeyond = ({ members }: Shape, other: Shape): ReadonlyArray<string | number> => {
  const theirs = new Set(other.members)
  return theirs.size > 0 ? members.filter((member) => !theirs.has(member)) : []
}

const noteMembers = (found: Differences, side: Side, path: string, ours?: Shape, theirs?: Shape): void => {
  const members = ours && theirs ? membersBeyond(ours, theirs) : []
  if (members.length > 0) found[`${side}OnlyEnumMembers`].push({ path, members })
}

interface Start {
  readonly shapes: Both<Shape | undefined>
  /** Those of each side's properties to look at, if not all. */
  readonly only?: Both<ReadonlyMap<string, Property>>
  readonly prefix: string
}

/** Notes the differences in two objects, and in the objects inside them that `enters` picks. */
const walker = (found: Differences, enters: (shapes: Both<Shape>) => boolean, tooMany: () => never) => {
  let paths = 0
  const walk = ({ shapes, only, prefix }: Start, above: ReadonlyArray<Both<unknown>>): void => {
    const here = {
      v1: shapes.v1 && Description.identityOf(shapes.v1),
      beta: shapes.beta && Description.identityOf(shapes.beta)
    }
    if (above.some(({ v1, beta }) => v1 === here.v1 && beta === here.beta)) return
    const has: Both<Shape["properties"]> = {
      v1: shapes.v1?.properties ?? new Map(),
      beta: shapes.beta?.properties ?? new Map()
    }
    paths += only ? 0 : has.v1.size + has.beta.size
    if (paths > 2 * limits.paths || above.length > limits.nesting) tooMany()
    const renamed = found.likelyRenames && LikelyRenames.between(has.beta, has.v1)
    for (const [side, opposite] of sides) {
      for (const { name, shape, navigation } of (only ?? has)[side].values()) {
        const [path, other] = [prefix + name, has[opposite].get(name)]
        if (other === undefined) {
          found[`${side}Only${navigation ? "Navigation" : ""}`].push({ path, type: shape.label })
          const v1 = side === "beta" && renamed?.(name)
          if (v1) found.likelyRenames?.push({ path, v1 })
          continue
        }
        if (side === "beta" && other.shape.label !== shape.label)
          found.typeDiffers.push({ path, v1: other.shape.label, beta: shape.label })
        const [ours, theirs] = [innermost(shape), innermost(other.shape)]
        const inside = side === "beta" ? { beta: ours.shape, v1: theirs.shape } : { v1: ours.shape, beta: theirs.shape }
        if (navigation || other.navigation || !enters(inside)) continue
        noteMembers(found, side, path, ours.shape, theirs.shape)
        if (side === "beta" && ours.shape.kind === "object" && theirs.shape.kind === "object")
          walk({ shapes: inside, prefix: `${path}${ours.steps}.` }, [...above, here])
      }
    }
  }
  return (start: Start): void => walk(start, [])
}

const tooMany = (name: string, wayOut: string): never => {
  throw new Description.Unusable(
    `${name} has more than ${limits.paths} paths, or one more than ${limits.nesting} deep, which is the limit. ${wayOut}`
  )
}

/** A type that changes kind is on each side only, but an entity and a complex type still share their properties. */
const counterpart = ({ types }: Description.Description, { name, kind }: Type): Type | undefined => {
  const other = types.get(name)
  return (other?.kind === "enum") === (kind === "enum") ? other : undefined
}

/** Each property once, as `TYPE/PROPERTY` on the type that declares it. What has no name of its own is part of that type. */
export const all = (pair: Pair): Differences => {
  const found = none(pair)
  const isListed = (shapes: Both<Shape>): boolean =>
    shapes.v1.name === shapes.beta.name
      ? sides.every(([side]) => pair[side].types.has(shapes[side].name ?? ""))
      : pair.v1.format === "CSDL"
  const walk = walker(
    found,
    (shapes) => !isListed(shapes),
    () => tooMany("The description", "Name a type with --type.")
  )
  for (const [side, opposite] of sides) {
    for (const type of pair[side].types.values()) {
      const { name, kind, shape, declared } = type
      const other = counterpart(pair[opposite], type)
      if (other?.kind !== kind) found[`${side}OnlyTypes`].push({ name, kind })
      if (other === undefined) continue
      noteMembers(found, side, name, shape, other.shape)
      const ofSide = <A>(ours: A, theirs: A): Both<A> =>
        side === "beta" ? { beta: ours, v1: theirs } : { v1: ours, beta: theirs }
      walk({ shapes: ofSide(shape, other.shape), only: ofSide(declared, new Map()), prefix: `${name}/` })
    }
    // A kind's operations are those of every kind.
    const theirs = new Set(pair[opposite].operations.map(Description.keyOf))
    for (const operation of pair[side].operations) {
      if (!operation.kubernetes && !theirs.has(Description.keyOf(operation)))
        found[`${side}OnlyOperations`]?.push(`${operation.method} ${operation.path}`)
    }
  }
  return found
}

export const totals = (pair: Pair, found: Differences): Readonly<Record<string, number>> => {
  const sum = <A>(items: ReadonlyArray<A>, size: (item: A) => number) => items.reduce((n, item) => n + size(item), 0)
  const added = [...pair.beta.types.values()].filter((type) => counterpart(pair.v1, type) === undefined)
  const ofKind = (kind: Type["kind"]) => {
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
    ...(pair.v1.format === "CSDL" ? { ...ofKind("complex"), ...ofKind("entity") } : ofKind("object")),
    enumMembersInBetaOnlyEnums: sum(added, ({ shape }) => shape.members.length),
    ...ofKind("enum"),
    propertiesDeclaredOnBetaOnlyTypes: sum(added, ({ declared }) => declared.size),
    typeDiffersOnSharedTypes: found.typeDiffers.length,
    v1OnlyEnumMembersInSharedEnums: sum(found.v1OnlyEnumMembers, ({ members }) => members.length),
    v1OnlyPropertiesOnSharedTypes: found.v1Only.length + found.v1OnlyNavigation.length
  }
}

/** The paths from one type through the objects that both sides have. A one-sided subtree is listed at its top. */
export const from = (pair: Pair, name: string): Differences => {
  const found = none(pair)
  for (const [side, opposite] of sides) {
    const [type, other] = [pair[side].types.get(name), pair[opposite].types.get(name)]
    if (type && type.kind !== other?.kind) found[`${side}OnlyTypes`].push({ name, kind: type.kind })
    noteMembers(found, side, name, type?.shape, other?.shape)
  }
  const isEntity = (shapes: Both<Shape>) =>
    sides.some(([side]) => pair[side].types.get(shapes[side].name ?? "")?.kind === "entity")
  const walk = walker(
    found,
    (shapes) => !isEntity(shapes),
    () => tooMany(name, "Name a type inside it, or leave --type out.")
  )
  walk({ shapes: { v1: pair.v1.types.get(name)?.shape, beta: pair.beta.types.get(name)?.shape }, prefix: "" })
  return found
}
