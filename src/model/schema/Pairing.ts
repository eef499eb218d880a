/**
 * The one answer to "which element is which?" for a list or set of objects. Planning asks it about the configuration
 * and the prior state, and merging about a state and a handler's result. A wrong answer gives one element another's id
 * or secret, so an element that none of these steps recognises has no counterpart:
 *
 * 1. The same `key`, if the author declared one. Two different keys never pair.
 * 2. The same members, and then the same configured stable members.
 * 3. Among the rest, the same label, which is the first required string, and then the same computed `id`.
 * 4. In lists of one length, the same position, unless the labels or ids say that the two differ.
 */
import * as Value from "../value/Value.ts"
import * as Compare from "./Compare.ts"
import type * as Field from "./Field.ts"
import * as Matching from "./Matching.ts"
import * as SemanticEquality from "./SemanticEquality.ts"
import * as Walk from "./Walk.ts"

type Element = Value.Value<Value.Marker>
type Elements = ReadonlyArray<Element>
type Ignored = (field: Field.Field) => boolean

export interface Counterpart {
  /** Its position among the others. */
  readonly at: number
  /** `equal` is by the first comparison, `alike` by a looser one, and `edited` by steps 3 and 4. */
  readonly by: "key" | "equal" | "alike" | "edited"
}

export interface Options {
  /** For each comparison of step 2, strictest first, the members that do not count in it. */
  readonly comparisons: ReadonlyArray<Ignored>
  readonly text: Compare.Text
  /** The others are the answer to a write of these elements, so position holds even against a label. */
  readonly echoed?: boolean
  /** The elements that hold an unknown. Only pairs are given that will stand whatever those turn out to be. */
  readonly undecided?: ReadonlySet<number>
}

/** The names in a field's `key` option. */
export const keyOf = ({ options }: Field.Field): ReadonlyArray<string> => [options.key ?? []].flat()

/** The member that an operator would call an element by. A word from a fixed list, such as a protocol, is none. */
const labelOf = ({ fields }: Field.ObjectShape): ReadonlyArray<string> => {
  const texts = [...fields].filter(
    ([, { shape, mode, options }]) =>
      shape.kind === "string" &&
      !shape.literals &&
      mode !== "computed" &&
      !(options.gate || options.writeOnly || options.unread)
  )
  const found = texts.find(([, { mode }]) => mode === "required") ?? texts[0]
  return found ? [found[0]] : []
}

/** A text for the values of these members. Undefined if one of them is open, or if all are empty. */
export const identity = (
  shape: Field.ObjectShape,
  names: ReadonlyArray<string>,
  element: Element,
  text: Compare.Text
): string | undefined => {
  const parts: Array<string> = []
  for (const name of names) {
    const [field, value] = [shape.fields.get(name) as Field.Field, Value.get(element, name)]
    if (!Value.isKnown(value)) return undefined
    parts.push(SemanticEquality.key(field.shape, value, Compare.of(field, text)))
  }
  return parts.some((part) => part !== "") ? JSON.stringify(parts) : undefined
}

type Identities = ReadonlyArray<string | undefined>

/** For each identity among these positions, its position, or undefined if several have it. */
const owners = (identities: Identities, positions: Iterable<number>): ReadonlyMap<string, number | undefined> => {
  const found = new Map<string, number | undefined>()
  for (const at of positions) {
    const own = identities[at]
    if (own !== undefined) found.set(own, found.has(own) ? undefined : at)
  }
  return found
}

/** The identities of the elements and of the others. */
type Sides = readonly [Identities, Identities]

const differ = ([ours, theirs]: Sides, at: number, other: number): boolean =>
  ours[at] !== undefined && theirs[other] !== undefined && ours[at] !== theirs[other]

/** Whether an element has a value left to compare. If not, it would be alike to any other. */
const saysAnything = (element: Element): boolean =>
  Value.some(
    element,
    (inner) => inner !== null && !Value.isOpen(inner) && !Value.isArray(inner) && !Value.isEntries(inner)
  )

/** For each position in `elements` that has one, its counterpart in `others`. `field` holds a list or set of objects. */
export const pair = (
  field: Field.Field,
  elements: Elements,
  others: Elements,
  { comparisons, text, echoed, undecided = new Set() }: Options
): ReadonlyMap<number, Counterpart> => {
  const shape = Walk.member(field.shape, 0) as Field.ObjectShape
  const isList = field.shape.kind === "list"
  const pairs = new Map<number, Counterpart>()
  const [left, free] = [new Set(elements.keys()), new Set(others.keys())]
  const isDone = (): boolean => left.size === 0 || free.size === 0
  const identities = (names: ReadonlyArray<string>): Sides => [
    elements.map((element) => identity(shape, names, element, text)),
    others.map((other) => identity(shape, names, other, text))
  ]
  const keys = identities(keyOf(field))
  const join = (at: number, other: number | undefined, by: Counterpart["by"]): void => {
    if (other === undefined || differ(keys, at, other)) return
    pairs.set(at, { at: other, by })
    left.delete(at)
    free.delete(other)
  }
  const joinUnique = ([ours, theirs]: Sides, by: Counterpart["by"]): void => {
    const candidates = owners(theirs, free)
    for (const [own, at] of owners(ours, left)) if (at !== undefined) join(at, candidates.get(own), by)
  }

  joinUnique(keys, "key")

  const label = labelOf(shape)
  const naming = new Set([...keyOf(field), ...label].map((name) => shape.fields.get(name)))
  for (const [round, ignored] of comparisons.entries()) {
    if (isDone()) break
    const by = round === 0 ? "equal" : "alike"
    const patterns = new Map<number, Element>()
    for (const at of left) {
      if (undecided.has(at)) continue
      const pattern = Walk.mapFields<Value.Marker>(shape, elements[at] ?? null, (member, value) =>
        ignored(member) && !naming.has(member) ? Value.unknown : value
      )
      if (round > 0 && !saysAnything(pattern)) continue
      if (isList && free.has(at) && Matching.fits(shape, pattern, others[at] ?? null, text)) join(at, at, by)
      else patterns.set(at, pattern)
    }
    const [seeking, offered] = [[...patterns.keys()], [...free]]
    const values = offered.map((at) => others[at] ?? null)
    for (const [other, at] of Matching.pair(shape, [...patterns.values()], values, text))
      join(seeking[at] as number, offered[other], by)
  }
  if (isDone() && undecided.size === 0) return pairs

  const labels = identities(label)
  const ids = identities(shape.fields.get("id")?.mode === "computed" ? ["id"] : [])
  joinUnique(labels, "edited")
  joinUnique(ids, "edited")
  for (const at of isList && elements.length === others.length ? left : []) {
    if (free.has(at) && (echoed || !(differ(labels, at, at) || differ(ids, at, at)))) join(at, at, "edited")
  }
  // A key that is still unknown may turn out to be a new one, whatever else the element has in common with another.
  for (const at of keyOf(field).length > 0 ? undecided : []) if (keys[0][at] === undefined) pairs.delete(at)
  return undecided.size === 0 ? pairs : certain(pairs, isList, labels, undecided)
}

/**
 * Leaves out the pairs that an unknown could undo, since the final plan must keep what the first one promised. An
 * element that holds one may turn out to be a better match for any prior element that has its label.
 */
const certain = (
  pairs: ReadonlyMap<number, Counterpart>,
  isList: boolean,
  [ours, theirs]: Sides,
  undecided: ReadonlySet<number>
): ReadonlyMap<number, Counterpart> => {
  const contested = new Set(Array.from(undecided, (at) => ours[at]))
  const [once, onceBefore] = [owners(ours, ours.keys()), owners(theirs, theirs.keys())]
  const stands = (at: number, counterpart: Counterpart): boolean => {
    if (counterpart.by === "key" || (counterpart.by === "equal" && (!isList || counterpart.at === at))) return true
    const label = ours[at]
    if (label === undefined || contested.has(undefined)) return false
    return !contested.has(label) || (once.get(label) === at && onceBefore.get(label) === counterpart.at)
  }
  return new Map([...pairs].filter(([at, counterpart]) => stands(at, counterpart)))
}

/** Only the positions, as `Walk.beside` takes them. */
export const positions = (pairs: ReadonlyMap<number, Counterpart>): Walk.Counterparts =>
  new Map(Array.from(pairs, ([at, counterpart]) => [at, counterpart.at]))
