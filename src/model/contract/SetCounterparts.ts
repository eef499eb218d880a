/**
 * For `ResultCheck.ts`: which elements of a planned set, and of its result, have no counterpart on the other side. The
 * CLI only asks that each has some counterpart, so unlike in `model/schema/Pairing.ts` one element may serve several.
 *
 * Trying every pair is too slow for thousands of elements. So each planned element lists clues, its known strings,
 * numbers and booleans, which a counterpart must show as well. The lists form a trie, and a result element is tried
 * only against those whose clues it shows in full. Places and clues are small hashes; a collision costs only a wasted
 * try.
 */
import * as Equality from "../value/Equality.ts"
import * as Num from "../value/Num.ts"
import * as Type from "../value/Type.ts"
import { bare, Dynamic, isArray, isEntries, isUnknown, type Value } from "../value/Value.ts"

type Elements = ReadonlyArray<Value>

/** FNV-1a over the start of the text, cut to 30 bits. */
const hash = (seed: number, text: string, length = text.length): number => {
  let state = Math.imul(seed ^ 0x811c9dc5, 0x01000193)
  for (let at = 0; at < length; at++) state = Math.imul(state ^ text.charCodeAt(at), 0x01000193)
  return (state ^ (state >>> 15)) & 0x3fffffff
}

const top = 0

/** Gets a value with its type and its place in the element, and answers whether to go on into its members. */
type Visit = (type: Type.Type, value: Value, place: number) => boolean

/** All elements of an inner set share one place. */
const walk = (declared: Type.Type, given: Value, place: number, visit: Visit): void => {
  const type = given instanceof Dynamic ? given.type : declared
  const value = bare(given)
  if (!visit(type, value, place) || !(isArray(value) || isEntries(value))) return
  value.forEach((member: Value, key: string | number) => {
    walk(Type.member(type, key), member, hash(place, type.kind === "set" ? "" : String(key)), visit)
  })
}

const leafClue = (type: Type.Type, value: Value, place: number): number | undefined => {
  if (isUnknown(value) || (type.kind !== "string" && type.kind !== "number" && type.kind !== "bool")) return undefined
  return hash(place, Num.is(value) ? Num.format(value) : String(value))
}

/** A planned element, standing for all that are identical to it. */
interface Pattern {
  readonly value: Value
  matched: boolean
}

class Node {
  readonly clue: number
  /** Most nodes have one child, which needs no table. */
  first: Node | undefined
  others: Map<number, Node> | undefined
  /** The patterns whose clues end here. Those before `done` are matched. */
  patterns: Array<Pattern> | undefined
  done = 0
  /** The patterns by `Equality.key`, once there is a second. */
  private distinct: Map<string, Pattern> | undefined

  constructor(clue: number) {
    this.clue = clue
  }

  child(clue: number): Node {
    this.first ??= new Node(clue)
    if (this.first.clue === clue) return this.first
    this.others ??= new Map()
    const child = this.others.get(clue) ?? new Node(clue)
    this.others.set(clue, child)
    return child
  }

  /** Adds the pattern, unless an identical one is here. Returns the one that is here afterwards. */
  add(element: Type.Type, pattern: Pattern): Pattern {
    if (this.patterns === undefined) {
      this.patterns = [pattern]
      return pattern
    }
    this.distinct ??= new Map(this.patterns.map((own) => [Equality.key(element, own.value), own]))
    const key = Equality.key(element, pattern.value)
    const twin = this.distinct.get(key)
    if (twin) return twin
    this.distinct.set(key, pattern)
    this.patterns.push(pattern)
    return pattern
  }

  /** Tries the result on every unmatched pattern here, and answers whether it fitted one. */
  match(fits: (pattern: Pattern) => boolean): boolean {
    const { patterns } = this
    let found = false
    for (let at = this.done; patterns && at < patterns.length; at++) {
      const pattern = patterns[at] as Pattern
      if (!pattern.matched && fits(pattern)) pattern.matched = found = true
      if (!pattern.matched) continue
      patterns[at] = patterns[this.done] as Pattern
      patterns[this.done++] = pattern
    }
    return found
  }
}

interface Index {
  readonly root: Node
  /** By place, the lengths of the prefixes that unknown strings promise. */
  readonly prefixes: Map<number, Set<number>>
}

/**
 * Adds a planned element's clues to the trie, and returns the node where they end. `trusted` says whether a counterpart
 * must show what is inside the value at a place, or the prefix that an unknown there promises.
 */
const nodeFor = (element: Type.Type, { root, prefixes }: Index, planned: Value, trusted: Visit): Node => {
  let node = root
  walk(element, planned, top, (type, value, place) => {
    const clue = leafClue(type, value, place)
    if (clue !== undefined) node = node.child(clue)
    if (clue !== undefined || !trusted(type, value, place)) return false
    const prefix = isUnknown(value) ? value.refinements.prefix : undefined
    if (prefix) {
      prefixes.set(place, (prefixes.get(place) ?? new Set<number>()).add(prefix.length))
      node = node.child(hash(place, prefix))
    }
    return true
  })
  return node
}

/** The nodes whose clues this result element shows in full. */
const candidates = (element: Type.Type, { root, prefixes }: Index, result: Value): Array<Node> => {
  const shown = new Set<number>()
  walk(element, result, top, (type, value, place) => {
    const clue = leafClue(type, value, place)
    if (clue !== undefined) shown.add(clue)
    const text = isUnknown(value) ? value.refinements.prefix : value
    if (typeof text !== "string") return true
    for (const length of prefixes.get(place) ?? []) if (length <= text.length) shown.add(hash(place, text, length))
    return true
  })
  const reached = [root]
  for (const { first, others } of reached) {
    if (first && shown.has(first.clue)) reached.push(first)
    if (others === undefined) continue
    for (const clue of others.size < shown.size ? others.keys() : shown) {
      const child = shown.has(clue) && others.get(clue)
      if (child) reached.push(child)
    }
  }
  return reached
}

/**
 * Which places still give reliable clues, for the second search. The CLI does not look into a collection of blocks that
 * is null or unknown in the result, and checks a map of blocks by its size and not by its keys. A counterpart need not
 * show the clues inside those, so they are left out.
 */
const certain = (element: Type.Type, results: Elements): Visit => {
  const loose = new Set<number>()
  for (const result of results) {
    walk(element, result, top, (_, value, place) => {
      if (isUnknown(value) || (value === null && result !== null)) loose.add(place)
      return true
    })
  }
  return (type, _, place) => !loose.has(place) && !(type.kind === "map" && type.element.kind === "object")
}

/** The elements on each side that `fits` pairs with none on the other. */
export const unmatched = (
  element: Type.Type,
  planned: Elements,
  results: Elements,
  fits: (planned: Value, result: Value) => boolean
): { readonly planned: Elements; readonly results: Elements } => {
  if (planned.length === results.length && planned.every((value, at) => fits(value, results[at] ?? null))) {
    return { planned: [], results: [] }
  }
  let patterns = planned.map((value): Pattern => ({ value, matched: false }))
  const matched = results.map(() => false)

  const search = (trusted: Visit): void => {
    const index: Index = { root: new Node(top), prefixes: new Map() }
    patterns = patterns.map((pattern) => nodeFor(element, index, pattern.value, trusted).add(element, pattern))
    for (const [at, result] of results.entries()) {
      const fitsResult = ({ value }: Pattern) => fits(value, result)
      for (const node of candidates(element, index, result)) {
        matched[at] = node.match(fitsResult) || matched[at] || (node.patterns?.some(fitsResult) ?? false)
      }
    }
  }

  // Nearly every counterpart shows every clue. The CLI allows a few that do not, which the second search finds.
  search(() => true)
  if (matched.includes(false) || patterns.some((pattern) => !pattern.matched)) search(certain(element, results))
  return {
    planned: planned.filter((_, at) => !patterns[at]?.matched),
    results: results.filter((_, at) => !matched[at])
  }
}
