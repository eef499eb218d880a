/** Makes configurations, and changes them as an operator would. Also what someone does in the service's console. */
import { later } from "plansafe/testing"
import type { Dice } from "../generated/Dice.ts"
import type { Member, Role, Shape, Tree } from "./Design.ts"
import { type Collection, collect, elements, identity, isComputed, isNamed, needsBeta, secretMark } from "./Design.ts"

/** Two of them would not survive being taken for the name of a property, and spelt in another case. */
const names = ["a", "b", "c_c", "dD", "e"]

/** Few values, so that elements often look alike. A chosen one names its owner, since no configuration may hold it later. */
const value = (dice: Dice, { role, type }: Member, path: string): unknown => {
  const letter = () => dice.pick(["x", "y", "z"])
  if (role === "ruled") return dice.pick(["old", "new", "newer"])
  if (role === "required" || role === "version") return letter()
  if (role === "writeOnly") return secretMark + letter()
  if (dice.percent(role === "chosen" ? 60 : 30)) return null
  if (role === "chosen") return `${path}@${dice.below(3)}`
  if (role === "secret") return secretMark + letter()
  if (role === "gatedDefault") return dice.pick(["standard", "standard", "x"])
  if (role === "gatedValue") return letter()
  if (type === "labels") return Object.fromEntries(dice.several(0, 3, () => [dice.pick(names), letter()]))
  if (type === "block") return { level: letter() }
  if (type === "blocks") return dice.several(1, 2, () => ({ level: letter() }))
  if (type === "boolean") return dice.percent(65)
  return type === "number" ? dice.below(4) : dice.pick(["x", "y", "z", "x", "y", "z", ""])
}

const isConfigured = (member: Member): boolean =>
  member.role !== "identity" && member.role !== "undeclared" && !isComputed(member)

const fresh = (dice: Dice, shape: Shape, path: string, given: Tree): Tree => {
  const tree = { ...given }
  for (const member of shape.members.filter(isConfigured)) tree[member.name] = value(dice, member, path)
  for (const collection of shape.collections) {
    const entries: Array<[string, Tree]> = []
    for (let count = dice.pick(path === "" ? [0, 1, 2, 2, 3, 3] : [0, 1, 2]); count > 0; count--)
      entries.push(...another(dice, collection, path, entries))
    tree[collection.name] = entries.length === 0 && dice.percent(50) ? null : collect(collection, entries)
  }
  return tree
}

/** A new element, unless the name that comes up is taken. */
const another = (
  dice: Dice,
  collection: Collection,
  path: string,
  taken: ReadonlyArray<[string, Tree]>
): Array<[string, Tree]> => {
  const keys = collection.members.filter(({ role }) => role === "identity")
  const given = Object.fromEntries(
    keys.map(({ name }) => [name, dice.pick(keys.length > 1 ? names.slice(0, 2) : names)])
  )
  const label = isNamed(collection) ? identity(collection, given) : collection.kind === "map" ? dice.pick(names) : "it"
  if (taken.some(([other]) => other === label)) return []
  return [[label, fresh(dice, collection, `${path}${collection.name}[${label}].`, given)]]
}

export const first = (dice: Dice, shape: Shape): Tree => fresh(dice, shape, "", { name: "one" })

export interface Limits {
  /** Whether a member that has this value may be given another. */
  mayChange(role: Role, now: unknown): boolean
  mayReorder(collection: Collection): boolean
  /** What becomes of a new element. */
  inserted(collection: Collection, element: Tree): Tree
}

/** One insertion, removal, move, rename or change, at any depth. Gives a new tree, and adds what it did to `log`. */
export const edit = (dice: Dice, shape: Shape, tree: Tree, limits: Limits, log: Array<string>, path = ""): Tree => {
  if (shape.collections.length === 0 || dice.percent(path === "" ? 20 : 50)) {
    const open = shape.members.filter(
      (member) => isConfigured(member) && limits.mayChange(member.role, tree[member.name])
    )
    if (open.length === 0) return tree
    const member = dice.pick(open)
    const next = value(dice, member, path)
    log.push(`set ${path}${member.name}=${JSON.stringify(next)}`)
    return { ...tree, [member.name]: next }
  }
  const collection = dice.pick(shape.collections)
  const place = `${path}${collection.name}`
  let entries = elements(collection, tree[collection.name])
  const at = dice.below(entries.length)
  const [label, element] = entries[at] ?? []
  const kind = element
    ? dice.pick(["insert", "remove", "reorder", "swap for another", "change", "change", "change"])
    : "insert"
  if (kind === "change" && label && element)
    entries[at] = [label, edit(dice, collection, element, limits, log, `${place}[${label}].`)]
  else if (kind === "reorder") {
    if (limits.mayReorder(collection)) entries = dice.percent(50) ? entries.toReversed() : dice.shuffle(entries)
  } else {
    const added = kind === "remove" ? [] : another(dice, collection, path, entries)
    if (kind !== "insert") entries.splice(at, 1)
    const where = limits.mayReorder(collection) ? at : entries.length
    for (const [name, one] of added) entries.splice(where, 0, [name, limits.inserted(collection, one)])
  }
  if (kind !== "change") log.push(`${kind} in ${place}, leaving ${entries.map(([name]) => name).join() || "none"}`)
  return { ...tree, [collection.name]: collect(collection, entries) }
}

/** The tree with null for each value that `goes`. By default those are the ones that need the beta API. */
export const without = (
  shape: Shape,
  tree: Tree,
  goes: (member: Member, value: unknown) => boolean = needsBeta
): Tree => {
  const copy = { ...tree }
  for (const member of shape.members) if (goes(member, tree[member.name])) copy[member.name] = null
  for (const collection of shape.collections) {
    const held = tree[collection.name]
    if (!held) continue
    const entries = elements(collection, held).map(([label, one]) => [label, without(collection, one, goes)] as const)
    copy[collection.name] = collect(collection, entries)
  }
  return copy
}

/** The tree with what `choose` gives for each secret. `theirs` is that secret in `other`, if that has the element. */
export const withSecrets = (
  shape: Shape,
  tree: Tree,
  choose: (ours: unknown, theirs: { readonly value: unknown } | undefined) => unknown,
  other?: Tree
): Tree => {
  const copy = { ...tree }
  for (const { name, role } of shape.members)
    if (role === "secret") copy[name] = choose(tree[name], other && { value: other[name] })
  for (const collection of shape.collections.filter(({ name }) => tree[name])) {
    const others = new Map(elements(collection, other?.[collection.name]))
    const entries = elements(collection, tree[collection.name])
    copy[collection.name] = collect(
      collection,
      entries.map(([label, one]) => [label, withSecrets(collection, one, choose, others.get(label))])
    )
  }
  return copy
}

/** The configuration with some values, and some whole collections, unknown until the apply. */
export const obscure = (dice: Dice, shape: Shape, tree: Tree, chance: number, log: Array<string>, path = ""): Tree => {
  const copy = { ...tree }
  const hide = (name: string): void => {
    log.push(`later ${path}${name}`)
    copy[name] = later(tree[name])
  }
  for (const { name, role } of shape.members.filter(({ role }) => role !== "writeOnly")) {
    // An element whose name is unknown is the hardest to recognise.
    if ((tree[name] ?? null) !== null && dice.percent(role === "identity" && path !== "" ? chance * 3 : chance))
      hide(name)
  }
  for (const collection of shape.collections) {
    const { name } = collection
    if (!tree[name]) continue
    if (dice.percent(chance / 2) && !(collection.kind === "single" && collection.block)) hide(name)
    else {
      const entries = elements(collection, tree[name]).map(
        ([label, one]) => [label, obscure(dice, collection, one, chance, log, `${path}${name}[${label}].`)] as const
      )
      copy[name] = collect(collection, entries)
    }
  }
  return copy
}
