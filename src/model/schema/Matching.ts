/**
 * Compares values that are partly open, and matches up two bags of them. One side is made of patterns, in which whatever
 * is open (an unknown, a slot or a missing attribute) matches anything; the rest must agree by `SemanticEquality`.
 * `Pairing.ts` builds the identity of elements on this.
 *
 * This is a matching in a bipartite graph, with indexes that keep a set of thousands from being compared pairwise.
 */
import * as Value from "../value/Value.ts"
import * as Compare from "./Compare.ts"
import type * as Field from "./Field.ts"
import * as SemanticEquality from "./SemanticEquality.ts"
import * as Walk from "./Walk.ts"

type Any = Value.Value<Value.Marker>

/**
 * Adds to `found` the innermost field around each open value, so that an index can leave those fields out. True if one
 * lies outside any field, as in a list of strings.
 */
const findOpen = (shape: Field.Shape, value: Any, found: Set<Field.Field>): boolean => {
  if (Value.isOpen(Value.bare(value))) return true
  let open = false
  for (const [at, member] of Value.members(value)) {
    if (!findOpen(Walk.member(shape, at), member, found)) continue
    const field = shape.kind === "object" ? shape.fields.get(String(at)) : undefined
    if (field) found.add(field)
    else open = true
  }
  return open
}

/** Whether two values are the same wherever both are known. */
export const fits = (shape: Field.Shape, pattern: Any, value: Any, text: Compare.Text): boolean => {
  if (pattern === value || Value.isOpen(Value.bare(pattern)) || Value.isOpen(Value.bare(value))) return true
  if (Value.isKnown(pattern) && Value.isKnown(value))
    return SemanticEquality.key(shape, pattern, text) === SemanticEquality.key(shape, value, text)
  if (shape.kind === "object") {
    return [...shape.fields].every(([name, field]) =>
      fits(field.shape, Value.get(pattern, name), Value.get(value, name), Compare.of(field, text))
    )
  }
  if (shape.kind === "one") return fits(shape.element, Value.get(pattern, 0), Value.get(value, 0), text)
  const patterns = [...Value.members(pattern)]
  const values = Array.from(Value.members(value), ([, member]) => member)
  if (patterns.length !== values.length) return false
  const entries = Value.bare(value)
  if (Value.isEntries(entries) && !patterns.every(([key]) => entries.has(String(key)))) return false
  if (shape.kind !== "set") {
    return patterns.every(([at, member]) => fits(Walk.member(shape, at), member, Value.get(value, at), text))
  }
  const elements = patterns.map(([, member]) => member)
  return pair(shape.element, elements, values, text).size === values.length
}

/** The positions of the values that share a key. */
interface Bucket {
  readonly indexes: Array<number>
  /** Those before this position are taken. */
  free: number
}

/** How many patterns in a row may be moved to another value to make room for one. It bounds the stack. */
const longestChain = 64

/**
 * The known parts of a value, each as a text with its place, such as `/ports/0=80`. With `outermost`, a known part is
 * not taken apart further. A value can fit a pattern only if it has every outermost part of that pattern.
 */
const knownParts = (
  shape: Field.Shape,
  value: Any,
  text: Compare.Text,
  outermost: boolean,
  place = ""
): ReadonlyArray<string> => {
  const own = place !== "" && Value.isKnown(value) ? SemanticEquality.key(shape, value, text) : undefined
  const found = own ? [`${place}=${own}`] : []
  if (own !== undefined && outermost) return found
  const inner = [...Value.members(value)].flatMap(([at, member]) => {
    const field = shape.kind === "object" ? shape.fields.get(String(at)) : undefined
    if (shape.kind === "object" && field === undefined) return []
    const next = `${place}/${shape.kind === "set" ? "" : at}`
    return knownParts(Walk.member(shape, at), member, field ? Compare.of(field, text) : text, outermost, next)
  })
  return [...found, ...inner]
}

const indexed = (
  values: ReadonlyArray<Any>,
  keysOf: (value: Any) => ReadonlyArray<string>
): ReadonlyMap<string, Bucket> => {
  const table = new Map<string, Bucket>()
  for (const [at, value] of values.entries()) {
    for (const found of keysOf(value)) {
      const bucket = table.get(found) ?? { indexes: [], free: 0 }
      table.set(found, bucket)
      bucket.indexes.push(at)
    }
  }
  return table
}

/** A bucket of this size is cheaper to search than to narrow. */
const few = 8

/**
 * Gives as many patterns as possible a value of their own that fits, as a map from a value's index to a pattern's.
 * Values are indexed by the fields that each kind of pattern knows, and where that leaves many, by the rarest part that
 * it knows, so the work is not pairwise.
 */
export const pair = (
  shape: Field.Shape,
  patterns: ReadonlyArray<Any>,
  values: ReadonlyArray<Any>,
  text: Compare.Text
): ReadonlyMap<number, number> => {
  const silent = new Set<Field.Field>()
  for (const value of values) findOpen(shape, value, silent)
  const numbers = new Map<Field.Field, number>()
  const numberOf = (field: Field.Field) => numbers.get(field) ?? numbers.set(field, numbers.size).size - 1
  const tables = new Map<string, ReadonlyMap<string, Bucket>>()
  const allKnown = values.every(Value.isKnown)
  let byPart: ReadonlyMap<string, Bucket> | undefined
  const narrowed = (pattern: Any, bucket: Bucket | undefined): Bucket | undefined => {
    if (bucket === undefined || bucket.indexes.length <= few || !allKnown) return bucket
    let smallest = bucket
    for (const part of knownParts(shape, pattern, text, true)) {
      byPart ??= indexed(values, (value) => knownParts(shape, value, text, false))
      const found = byPart.get(part)
      if (found === undefined) return undefined
      if (found.indexes.length < smallest.indexes.length) smallest = found
    }
    return smallest
  }
  const sought = patterns.map((pattern, index) => {
    const skip = new Set(silent)
    const whole = findOpen(shape, pattern, skip)
    const keyOf = (value: Any) => (whole ? "" : SemanticEquality.key(shape, value, text, skip))
    const mask = whole ? "*" : Array.from(skip, numberOf).sort().join()
    const table = tables.get(mask) ?? indexed(values, (value) => [keyOf(value)])
    tables.set(mask, table)
    const bucket = table.get(keyOf(pattern))
    const open = whole ? Infinity : skip.size
    return { index, pattern, bucket: open > 0 ? narrowed(pattern, bucket) : bucket, open }
  })

  const owners = new Map<number, number>()
  const tried = new Set<number>()
  const place = (index: number, depth: number): boolean => {
    const { pattern, bucket, open } = sought[index] as (typeof sought)[number]
    if (bucket === undefined) return false
    const suits = (at: number) => open === 0 || fits(shape, pattern, values[at] ?? null, text)
    while (owners.has(bucket.indexes[bucket.free] ?? -1)) bucket.free++
    let chosen: number | undefined
    for (let next = bucket.free; chosen === undefined && next < bucket.indexes.length; next++) {
      const at = bucket.indexes[next] as number
      if (!owners.has(at) && suits(at)) chosen = at
    }
    // All are taken: see whether an owner can make do with another value.
    const vacated = (at: number) =>
      owners.has(at) && !tried.has(at) && suits(at) && tried.add(at) && place(owners.get(at) as number, depth + 1)
    if (depth < longestChain && tried.size < owners.size) chosen ??= bucket.indexes.find(vacated)
    if (chosen !== undefined) owners.set(chosen, index)
    return chosen !== undefined
  }
  for (const { index } of sought.toSorted((a, b) => (a.open === b.open ? 0 : a.open - b.open))) {
    if (place(index, 0)) tried.clear()
  }
  return owners
}
