/** How the service writes and shows one object. It knows an element by its name or label, and never by its position. */
import type { Dice } from "../generated/Dice.ts"
import type { Member, Shape, Tree } from "./Design.ts"
import {
  collect,
  type Design,
  defaults,
  elements,
  gatedRoles,
  isComputed,
  isEmpty,
  isOrdered,
  needsBeta,
  ownLabel,
  usesBeta
} from "./Design.ts"

export class BadRequest extends Error {}

export interface Writing {
  readonly design: Design
  /** The upload that digests are made of. */
  readonly file: unknown
  /** Collects the tokens that the write makes. */
  readonly made: Set<unknown>
  /** The console, and the beta API of an unmixed type, take gated values too. */
  readonly by: "stable" | "beta" | "hand"
  serial(): number
}

const withoutNulls = ({ type }: Member, value: unknown): unknown =>
  type === "labels" && value
    ? Object.fromEntries(Object.entries(value).filter(([key, one]) => one !== null && key !== ownLabel))
    : value

/**
 * Replaces each member and collection that `body` holds at the top, and each element whole. Only an undeclared member
 * stays unless it is named. `body` is undefined for an element of a collection that the write does not hold.
 */
export const write = (shape: Shape, old: Tree | undefined, body: Tree | undefined, how: Writing, path = ""): Tree => {
  const { drops, renumbers } = how.design.manners
  const top = path === ""
  const rewritten = body !== undefined && !top && how.by !== "hand"
  const tree: Tree = {}
  for (const member of shape.members) {
    const { name, role } = member
    const was = old?.[name] ?? null
    const absent = body === undefined || ((top || role === "undeclared") && !(name in body))
    const given = absent ? was : withoutNulls(member, body[name] ?? null)
    const next = () => `${path}@${role}${how.serial()}`
    if (how.by === "stable" && needsBeta(member, body?.[name]))
      throw new BadRequest(`The stable API does not take this ${name}.`)
    if (role === "id") tree[name] = was === null || (renumbers && rewritten) ? next() : was
    else if (role === "digest") tree[name] = how.file
    else if (isComputed(member)) tree[name] = was ?? next()
    else if (role === "undeclared") tree[name] = old ? given : next()
    else if (role === "chosen") tree[name] = given ?? was ?? next()
    else if (role === "writeOnly") tree[name] = given ?? was
    else if (role === "defaulted") tree[name] = given ?? defaults[member.type]
    else if (role === "initial") tree[name] = old ? was : given
    else if (how.by !== "stable" || !gatedRoles.includes(role)) tree[name] = given
    else if (role === "gatedValue" && !absent) tree[name] = given
    else tree[name] = needsBeta(member, was) && (drops === "all" || (drops === "written" && rewritten)) ? null : was
    if (role === "token" && was === null) how.made.add(tree[name])
  }
  for (const collection of shape.collections) {
    const { name } = collection
    const before = new Map(elements(collection, old?.[name]))
    const held = body !== undefined && (!top || name in body)
    const entries = held ? elements(collection, body[name]) : [...before]
    if (new Map(entries).size < entries.length) throw new BadRequest(`Two elements of ${name} have one name.`)
    const written = entries.map(([label, one]) => {
      const place = `${path}${name}[${label}].`
      return [label, write(collection, before.get(label), held ? one : undefined, how, place)] as const
    })
    tree[name] = collect(collection, written)
  }
  return tree
}

/** Sets the gated and undeclared members that `body` holds, in the elements that it names by id or else by name. */
export const writeGated = (shape: Shape, old: Tree, body: Tree): Tree => {
  const tree = { ...old }
  for (const { name, role } of shape.members)
    if ((gatedRoles.includes(role) || role === "undeclared") && name in body) tree[name] = body[name]
  for (const collection of shape.collections) {
    const entries = elements(collection, old[collection.name])
    for (const [label, one] of elements(collection, body[collection.name])) {
      const entry = entries.find(([other, { id }]) => ("id" in one ? id === one.id : other === label))
      // There is nothing to clear in a single block that is gone.
      if (!entry && collection.kind === "single" && !usesBeta(collection, one)) continue
      if (!entry) throw new BadRequest(`${collection.name} has no element ${"id" in one ? one.id : label}.`)
      entry[1] = writeGated(collection, entry[1], one)
    }
    tree[collection.name] = collect(collection, entries)
  }
  return tree
}

export interface Showing {
  readonly design: Design
  readonly dice: Dice
  readonly beta: boolean
  /** The tokens to show. */
  readonly made: ReadonlySet<unknown>
}

export const show = (shape: Shape, tree: Tree, how: Showing): Tree => {
  const { omits, masks, reorders } = how.design.manners
  const view: Tree = {}
  const put = (name: string, value: unknown): void => {
    if (!(omits && isEmpty(value))) view[name] = value
  }
  for (const { name, role, type } of shape.members) {
    if (role === "secret" || role === "initial") {
      if (masks) put(name, tree[name] === null ? null : "****")
    } else if (role === "token") {
      if (how.made.has(tree[name])) put(name, tree[name])
    } else if (type === "label") {
      if (tree[name]) view.labels = { ...(tree.labels as Tree | null), [ownLabel]: tree[name] }
    } else if (role === "gatedDefault") {
      if (how.beta) put(name, tree[name] ?? defaults[type])
    } else if (role !== "writeOnly" && (how.beta || (role !== "gated" && role !== "rating"))) put(name, tree[name])
  }
  for (const collection of shape.collections) {
    const entries = elements(collection, tree[collection.name]).map(
      ([label, one]) => [label, show(collection, one, how)] as const
    )
    put(collection.name, collect(collection, reorders && !isOrdered(collection) ? how.dice.shuffle(entries) : entries))
  }
  return view
}
