/** Follows each attribute of a kit type into the requests and replies of both versions. */
import { isInline, type Member } from "../../rest/Names.ts"
import { innermost, type Pair, type Shape } from "../Description.ts"
import * as LikelyRenames from "../LikelyRenames.ts"
import type { KitType, Request } from "./KitTypes.ts"
import type { Routes } from "./Routes.ts"

type Shapes = Readonly<Record<keyof Pair, ReadonlyArray<Shape>>>

/** What the descriptions have of one attribute. */
export interface Sighting extends Shapes {
  /** The service's name for it. */
  readonly property: string
  /** Why its absence proves nothing. */
  readonly doubt: string | undefined
  /** The stable API's name for it, if that looks like a rename. */
  readonly renamed: string | undefined
  /** Whether `encode` or `decode` stands between its values and the service's. */
  readonly recoded: boolean
  /** The names beside it. */
  readonly siblings: ReadonlyArray<string>
}

const inEach = (shapes: Shapes, step: (shape: Shape) => Shape | undefined): Shapes => ({
  v1: shapes.v1.flatMap((shape) => step(shape) ?? []),
  beta: shapes.beta.flatMap((shape) => step(shape) ?? [])
})

const follow = (shapes: Shapes, keys: ReadonlyArray<string>): Shapes =>
  keys.reduce(
    (outer, key) => inEach(outer, (one) => (one.kind === "map" ? one.element : one.properties.get(key)?.shape)),
    shapes
  )

const isOpen = ({ v1, beta }: Shapes): boolean => [...v1, ...beta].some(({ kind }) => kind === "any")

/** The way to `sought` in a value, within the few levels that an envelope has. */
const wayTo = (sought: unknown, value: unknown, depth = 0): ReadonlyArray<string> | undefined => {
  if (value === sought) return []
  if (typeof value !== "object" || value === null || depth > 3) return undefined
  for (const [key, inner] of Object.entries(value)) {
    const rest = wayTo(sought, inner, depth + 1)
    if (rest) return [key, ...rest]
  }
  return undefined
}

/** An author's function is tried on a made-up object, on which it may fail. */
const tried = <A>(work: () => A): A | undefined => {
  try {
    return work()
  } catch {
    return undefined
  }
}

/** Where `wrap` puts a property. Undefined if it makes something else of it. */
const wrapped = ({ wrap }: Request, key: string): ReadonlyArray<string> | undefined => {
  const marker = {}
  return wrap ? tried(() => wayTo(marker, wrap({ [key]: marker }, "stable"))) : [key]
}

/** The shape that `unwrap` picks from a reply. */
const unwrapped = ({ unwrap }: KitType, reply: Shape): Shape => {
  const shapes = new Map<unknown, Shape>()
  const sample = (shape: Shape, depth: number): Record<string, unknown> => {
    const inner = depth < 2 ? [...shape.properties.values()] : []
    const object = Object.fromEntries(inner.map(({ name, shape }) => [name, sample(shape, depth + 1)]))
    shapes.set(object, shape)
    return object
  }
  return (unwrap && shapes.get(tried(() => unwrap(sample(reply, 0))))) ?? reply
}

/** A page is an array, or has one. */
const itemOf = (page: Shape): Shape | undefined =>
  page.element ?? [...page.properties.values()].find(({ shape }) => shape.element?.kind === "object")?.shape.element

/** Each member that has a property of its own, with the start of its dotted name. */
const placed = (members: ReadonlyArray<Member>, prefix: string): ReadonlyArray<readonly [Member, string]> =>
  members.flatMap((member) => {
    if (isInline(member.keys)) return placed(member.members, `${prefix}${member.name}.`)
    return member.keys.length > 0 ? [[member, prefix]] : []
  })

/** By each attribute's dotted name. One that the service knows nothing of is not there. */
export const of = (type: KitType, found: ReadonlyArray<readonly [Request, Routes]>): ReadonlyMap<string, Sighting> => {
  const sightings = new Map<string, Sighting>()
  const look = (member: Member, keys: ReadonlyArray<string>, outer: Shapes, prefix: string, given?: string): void => {
    const parent = follow(outer, keys.slice(0, -1))
    const [here, name, key = ""] = [follow(outer, keys), prefix + member.name, keys.at(-1)]
    const isVague = keys.some((_, at) => isOpen(follow(outer, keys.slice(0, at))))
    const doubt = given ?? (isVague ? "the description does not say what lies there" : undefined)
    const [v1, beta] = [parent.v1[0]?.properties, parent.beta[0]?.properties]
    const before = sightings.get(name)
    const recoded = member.encode !== undefined || member.decode !== undefined
    sightings.set(name, {
      property: keys.join("."),
      v1: [...(before?.v1 ?? []), ...here.v1],
      beta: [...(before?.beta ?? []), ...here.beta],
      doubt: before?.doubt ?? doubt,
      recoded,
      renamed: before?.renamed ?? (v1 && beta && !v1.has(key) ? LikelyRenames.between(beta, v1)(key) : undefined),
      siblings: [...(before?.siblings ?? []), ...(v1?.keys() ?? []), ...(beta?.keys() ?? [])]
    })
    const inside = inEach(here, (shape) => innermost(shape).shape)
    for (const [inner, start] of placed(member.members, `${name}.`))
      look(inner, inner.keys, inside, start, given ?? (recoded ? `${name} has encode or decode` : undefined))
  }

  for (const [request, routes] of found) {
    const bodies = (side: keyof Pair): ReadonlyArray<Shape> =>
      routes[side].flatMap(({ request: sent, response }) => {
        if (!request.reads) return sent ?? []
        const object = response && request.reads === "list" ? itemOf(response) : response
        return object ? unwrapped(type, object) : []
      })
    const outer = { v1: bodies("v1"), beta: bodies("beta") }
    const isSilent = request.reads && outer.v1.length + outer.beta.length === 0
    for (const [member, prefix] of placed(request.members, type.prefix)) {
      const [first = "", ...rest] = member.keys
      const way = request.reads ? [first] : wrapped(request, first)
      const doubt = way ? (isSilent ? "the description has no schema for the reply" : undefined) : "wrap reshapes it"
      look(member, [...(way ?? [first]), ...rest], outer, prefix, doubt)
    }
  }
  return sightings
}
