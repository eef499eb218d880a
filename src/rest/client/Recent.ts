/** Remembers what a client has just written, by which it tells a replica that lags from the truth. */
import type { Json, Path } from "../Api.ts"
import { isBlank, isObject, at as lookUp } from "../Json.ts"

interface Leaf {
  readonly keys: ReadonlyArray<string>
  readonly value: unknown
  readonly at: number
}

const leaves = (value: unknown, keys: ReadonlyArray<string>, at: number): ReadonlyArray<Leaf> => {
  if (!isObject(value)) return value === undefined ? [] : [{ keys, value, at }]
  return Object.entries(value).flatMap(([key, inner]) => leaves(inner, [...keys, key], at))
}

/** The texts, numbers and booleans in a value, by their places. An item has all those of one that it shows. */
const marks = (value: unknown, place = "", found = new Map<string, Set<unknown>>()): typeof found => {
  if (Array.isArray(value)) for (const item of value) marks(item, `${place}[]`, found)
  else if (isObject(value)) for (const [key, inner] of Object.entries(value)) marks(inner, `${place}.${key}`, found)
  else if (value !== undefined && !isBlank(value)) found.set(place, (found.get(place) ?? new Set()).add(value))
  return found
}

/** The items that have certain marks, and, once it is asked for, how they divide by the marks at one more place. */
interface Group {
  readonly members: Array<{ readonly item: unknown; readonly marks: ReturnType<typeof marks> }>
  readonly parts: Map<string, ReadonlyMap<unknown, Group>>
}

const group = (members: Group["members"] = []): Group => ({ members, parts: new Map() })

const divided = ({ members, parts }: Group, place: string): ReadonlyMap<unknown, Group> => {
  const known = parts.get(place)
  if (known) return known
  const made = new Map<unknown, Group>()
  for (const member of members)
    for (const mark of member.marks.get(place) ?? [])
      (made.get(mark) ?? made.set(mark, group()).get(mark))?.members.push(member)
  parts.set(place, made)
  return made
}

/** So few items are as soon compared as divided. */
const few = 4
/** Of the marks in an inner array, so many are enough to tell items apart. */
const mostAtOnePlace = 16

/** Finds the few items that can show a written one, so that long arrays are not compared pairwise. */
const index = (items: ReadonlyArray<unknown>): ((written: unknown) => ReadonlyArray<{ readonly item: unknown }>) => {
  const all = group(items.map((item) => ({ item, marks: marks(item) })))
  return (written) => {
    let found = all
    for (const [place, values] of marks(written))
      for (const mark of [...values].slice(0, mostAtOnePlace))
        if (found.members.length > few) found = divided(found, place).get(mark) ?? group()
    return found.members
  }
}

/** A service may reorder a collection, add defaults to its items, and spell "nothing" in its own way. */
const shows = (read: unknown, written: unknown): boolean => {
  if (isBlank(written)) return read === undefined || isBlank(read)
  if (Array.isArray(written)) {
    if (!Array.isArray(read) || read.length !== written.length) return false
    const candidates = index(read)
    return written.every((item) => candidates(item).some((one) => shows(one.item, item)))
  }
  if (!isObject(written)) return read === written
  return Object.entries(written).every(([key, value]) => shows(lookUp(read, [key]), value))
}

const overlap = (a: Leaf, b: Leaf): boolean => a.keys.every((key, index) => (b.keys[index] ?? key) === key)

/** Times are in milliseconds. A property that a read does not show may be unselected, or belong to another version. */
export class Recent {
  /** For how long a write may be missing from some replicas. With 0, nothing is remembered. */
  readonly #lag: number
  readonly #created = new Map<string, { readonly collection: string; readonly body: Json; readonly at: number }>()
  /** By address: what was written and no read has shown yet. */
  readonly #unseen = new Map<string, ReadonlyArray<Leaf>>()
  /** The ids of what was created, and the addresses of what was deleted, until a read finds them. */
  readonly #missing = new Set<string>()

  constructor(lag: number) {
    this.#lag = lag
  }

  created(collection: Path, id: string, body: object, now: number): void {
    this.#missing.add(id)
    if (this.#lag === 0) return
    this.#created.set(id, { collection: collection.join("/"), body: { ...body }, at: now })
  }

  changed(path: Path, body: object, now: number): void {
    if (this.#lag === 0) return
    const written = leaves(body, [], now).filter(({ keys }) => keys.length > 0)
    const earlier = this.#unseen.get(path.join("/"))?.filter((leaf) => !written.some((one) => overlap(leaf, one)))
    this.#unseen.set(path.join("/"), [...(earlier ?? []), ...written])
    const id = path.at(-1) ?? ""
    const creation = this.#created.get(id)
    if (creation) this.#created.set(id, { ...creation, body: { ...creation.body, ...body } })
  }

  deleted(path: Path): void {
    this.#missing.add(`/${path.join("/")}`)
    this.#created.delete(path.at(-1) ?? "")
    this.#unseen.delete(path.join("/"))
  }

  /** Whether a write of this client explains a 404. */
  mayBeMissing(path: Path): boolean {
    return this.#missing.has(path.at(-1) ?? "") || this.#missing.has(`/${path.join("/")}`)
  }

  /** Whether a path leads to or through an object that has just been created. */
  isNew(path: Path, now: number): boolean {
    return path.some((segment) => now - (this.#created.get(segment)?.at ?? -Infinity) < this.#lag)
  }

  /** How many objects that have just been created a list should hold. */
  expected(collection: Path, where: Readonly<Record<string, string>>, now: number): number {
    const address = collection.join("/")
    const wanted = Object.entries(where)
    return [...this.#created.values()].filter(
      ({ collection, body, at }) =>
        collection === address && now - at < this.#lag && wanted.every(([key, text]) => body[key] === text)
    ).length
  }

  /** Whether an object that was read contradicts a write that has just been made. */
  isStale(path: Path, object: unknown, now: number): boolean {
    return (this.#unseen.get(path.join("/")) ?? []).some(({ keys, value, at }) => {
      const read = lookUp(object, keys)
      return now - at < this.#lag && read !== undefined && !shows(read, value)
    })
  }

  /** Takes an object as the truth about the properties that it shows. */
  accept(path: Path, object: unknown): void {
    for (const key of [path.at(-1) ?? "", `/${path.join("/")}`]) this.#missing.delete(key)
    const rest = this.#unseen.get(path.join("/"))?.filter(({ keys }) => lookUp(object, keys) === undefined)
    if (rest?.length) this.#unseen.set(path.join("/"), rest)
    else this.#unseen.delete(path.join("/"))
  }
}
