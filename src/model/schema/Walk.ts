/**
 * The one way to go through a value along its declaration. A module that needs to states its rule as a function, and
 * leaves the recursion to one of these:
 *
 * - `walk` only looks, at every value, parents first.
 * - `transform` rebuilds, from every value, innermost first.
 * - `beside` rebuilds a value while looking at a counterpart, such as a plan beside the prior state.
 * - `visit` and `mapFields` are `walk` and `transform` for rules about attributes and blocks alone. They take what an
 *   attribute holds as one value, so they never step through a long list of strings.
 *
 * None changes its input or enters a dynamic value, which has no declaration: `Value.some` and `Value.mapOpen` do that.
 * Elements keep their positions, even in a set, so a result lines up with its source; a rule that can make two
 * elements of a set equal must remove the repeat itself. Members that an object's shape does not declare, such as
 * `timeouts` beside the author's attributes, are not shown to the rule and stay as they are.
 */
import type { Path, Step } from "../value/Path.ts"
import * as Value from "../value/Value.ts"
import * as Field from "./Field.ts"

type Key = string | number

/** Where a walk is. */
export interface Place {
  readonly shape: Field.Shape
  /** The attribute, block or member of an object that is here. Undefined for an element, and where the walk began. */
  readonly field: Field.Field | undefined
  /** The name, map key or position in `parent`. */
  readonly key: Key
  readonly parent: Place | undefined
}

/** A key as a step of a path, which tells a map's key from an attribute's name. */
export const step = (shape: Field.Shape, key: Key): Step => (shape.kind === "map" ? { key: String(key) } : key)

/** The path from where the walk began. It is built on demand, since most rules need it only to report a problem. */
export const pathOf = ({ parent, key }: Place): Path => (parent ? [...pathOf(parent), step(parent.shape, key)] : [])

/** The shape of the member at `key`. Inside a dynamic value, everything is dynamic. */
export const member = (shape: Field.Shape, key: Key): Field.Shape => {
  if ("element" in shape) return shape.element
  if (shape.kind === "tuple") return shape.elements[Number(key)] ?? shape
  return (shape.kind === "object" ? shape.fields.get(String(key))?.shape : undefined) ?? shape
}

const start = (shape: Field.Shape): Place => ({ shape, field: undefined, key: "", parent: undefined })

/** The place of a member. Undefined if the declaration says nothing of it. */
const placeIn = (parent: Place, key: Key): Place | undefined => {
  const { shape } = parent
  if (shape.kind === "object") {
    const field = shape.fields.get(String(key))
    return field && { shape: field.shape, field, key, parent }
  }
  return "element" in shape || shape.kind === "tuple"
    ? { shape: member(shape, key), field: undefined, key, parent }
    : undefined
}

/** Calls `see` for the value and for each value inside it, parents first. `false` skips what is inside. */
export const walk = <L extends Value.Marker = never>(
  shape: Field.Shape,
  value: Value.Value<L>,
  see: (value: Value.Value<L>, place: Place) => unknown
): void => {
  const enter = (current: Value.Value<L>, place: Place): void => {
    if (see(current, place) === false) return
    for (const [key, inner] of Value.members(current)) {
      const next = placeIn(place, key)
      if (next) enter(inner, next)
    }
  }
  enter(value, start(shape))
}

/** Replaces the value and each value inside it by what `rule` returns. A parent is seen with its new members. */
export const transform = <L extends Value.Marker = never>(
  shape: Field.Shape,
  value: Value.Value<L>,
  rule: (value: Value.Value<L>, place: Place) => Value.Value<NoInfer<L>>
): Value.Value<L> => {
  const enter = (current: Value.Value<L>, place: Place): Value.Value<L> => {
    if (current === null || typeof current !== "object") return rule(current, place)
    const rebuilt = Value.mapMembers<L>(current, (inner, key) => {
      const next = placeIn(place, key)
      return next ? enter(inner, next) : inner
    })
    return rule(rebuilt, place)
  }
  return enter(value, start(shape))
}

/** Like `Value.mapMembers`, for the members that an object declares. One that it lacks is null, and is added. */
const mapDeclared = <L extends Value.Marker>(
  { fields }: Field.ObjectShape,
  object: Value.Entries<L>,
  f: (member: Value.Value<L>, field: Field.Field, name: string) => Value.Value<L>
): Value.Entries<L> => {
  let changed: Map<string, Value.Value<L>> | undefined
  for (const [name, field] of fields) {
    const before = object.get(name)
    const after = f(before ?? null, field, name)
    if (after !== before) changed = (changed ?? new Map(object)).set(name, after)
  }
  return changed ?? object
}

/** For positions in one list or set, the position of the same element in another. One that is left out has none. */
export type Counterparts = ReadonlyMap<number, number>

/** A value, its counterpart, and what a rule hands down to the values inside. */
export interface Sides<L extends Value.Marker, M extends Value.Marker, C> {
  readonly shape: Field.Shape
  readonly value: Value.Value<L>
  /** Null where there is no counterpart. */
  readonly other: Value.Value<M>
  readonly context: C
}

/** Where `beside` is. */
export class Pair<L extends Value.Marker, M extends Value.Marker, C> implements Place, Sides<L, M, C> {
  readonly shape: Field.Shape
  readonly field: Field.Field | undefined
  readonly key: Key
  readonly parent: Pair<L, M, C> | undefined
  readonly value: Value.Value<L>
  readonly other: Value.Value<M>
  readonly context: C
  private readonly rule: (pair: Pair<L, M, C>) => Value.Value<L>

  constructor(
    rule: (pair: Pair<L, M, C>) => Value.Value<L>,
    sides: Sides<L, M, C>,
    parent?: Pair<L, M, C>,
    key: Key = "",
    field?: Field.Field
  ) {
    this.rule = rule
    this.shape = sides.shape
    this.value = sides.value
    this.other = sides.other
    this.context = sides.context
    this.parent = parent
    this.key = key
    this.field = field
  }

  /**
   * The value with the rule applied to each of its members; a value without members comes back as it is. Members meet
   * the counterpart of the same name, key or position, unless `counterparts` pairs the elements otherwise. The rule may
   * first put something else in the place of any of the sides.
   */
  descend(
    instead: Partial<Sides<L, M, C>> & { readonly counterparts?: Counterparts | undefined } = {}
  ): Value.Value<L> {
    const { shape = this.shape, value = this.value, other = this.other, context = this.context, counterparts } = instead
    if (shape.kind !== "object") {
      return Value.mapMembers<L>(value, (element, key) => {
        const counterpart = Value.get(other, counterparts ? (counterparts.get(Number(key)) ?? -1) : key)
        const sides = { shape: member(shape, key), value: element, other: counterpart, context }
        return this.rule(new Pair(this.rule, sides, this, key))
      })
    }
    if (!Value.isEntries(value)) return value
    return mapDeclared(shape, value, (inner, field, name) => {
      const sides = { shape: field.shape, value: inner, other: Value.get(other, name), context }
      return this.rule(new Pair(this.rule, sides, this, name, field))
    })
  }
}

/**
 * Rebuilds `value` beside `other`, parents first. `rule` returns the new value of each place, and goes further in only
 * by calling `descend`, so it can stop early, hand a context down, and amend what comes back.
 */
export const beside = <L extends Value.Marker, M extends Value.Marker, C>(
  sides: Sides<L, M, C>,
  rule: (pair: Pair<L, M, C>) => Value.Value<L>
): Value.Value<L> => rule(new Pair(rule, sides))

/** One attribute or block of a value. */
export interface Site<L extends Value.Marker = never> {
  readonly field: Field.Field
  readonly value: Value.Value<L>
  readonly path: Path
  /** Whether a parent is unknown, so that this place may not exist at all. */
  readonly hidden: boolean
  /** Whether the CLI could print a secret if a diagnostic pointed at this line. */
  readonly secret: boolean
}

/**
 * Calls `see` for the root and every attribute and block beneath it, parents first. `false` skips what is inside.
 * Unlike `walk` it enters an unknown object, whose attributes are then unknown and `hidden`.
 */
export const visit = <L extends Value.Marker = never>(
  root: Field.Field,
  value: Value.Value<L>,
  see: (site: Site<L>) => unknown
): void => {
  const enter = (site: Site<L>, top: boolean): void => {
    const object = Field.nested(site.field.shape)
    if (see(site) === false || object === undefined) return
    // An attribute is printed whole, but each line of a block stands alone.
    const secret = site.secret && !top && !Field.isBlock(site.field)
    const fieldsOf = (parent: Value.Value<L>, path: Path): void => {
      if (parent === null) return
      const hidden = site.hidden || Value.isOpen(parent)
      for (const [name, field] of object.fields) {
        const value = Value.get(parent, name)
        enter({ field, value, path: [...path, name], hidden, secret: secret || field.holdsSecret }, false)
      }
    }
    const { shape } = site.field
    if (shape === object || Value.isOpen(site.value)) fieldsOf(site.value, site.path)
    else for (const [key, element] of Value.members(site.value)) fieldsOf(element, [...site.path, step(shape, key)])
  }
  enter({ field: root, value, path: [], hidden: false, secret: root.holdsSecret }, true)
}

/**
 * Replaces every attribute and block by what `rule` returns, innermost first. `rule` also gets the object that the
 * field stands in, as it was.
 */
export const mapFields = <L extends Value.Marker = never>(
  shape: Field.Shape,
  value: Value.Value<L>,
  rule: (field: Field.Field, value: Value.Value<L>, parent: Value.Entries<L>) => Value.Value<NoInfer<L>>
): Value.Value<L> => {
  const object = Field.nested(shape)
  if (object === undefined) return value
  if (shape !== object) return Value.mapMembers<L>(value, (element) => mapFields(object, element, rule))
  if (!Value.isEntries(value)) return value
  return mapDeclared(object, value, (inner, field) => rule(field, mapFields<L>(field.shape, inner, rule), value))
}

/** The value at a path: null where there is none, and unknown inside an unknown. */
export const at = (value: Value.Value, path: Path): Value.Value =>
  path.reduce((inner: Value.Value, next) => Value.get(inner, typeof next === "object" ? next.key : next), value)

/** The attributes on the way to a place, outermost first. */
export const along = (shape: Field.Shape, [first, ...rest]: Path): ReadonlyArray<readonly [string, Field.Field]> => {
  if (first === undefined) return []
  const key = typeof first === "object" ? first.key : first
  const field = shape.kind === "object" ? shape.fields.get(String(key)) : undefined
  return [...(field ? [[String(key), field] as const] : []), ...along(member(shape, key), rest)]
}

/** The object inside a single nesting: a `one` block keeps it in a list. */
export const only = <L extends Value.Marker = never>(shape: Field.Shape, value: Value.Value<L>): Value.Value<L> =>
  shape.kind === "one" ? Value.get(value, 0) : value

/** Whether there is nothing in a value but nulls, empty text and empty collections. */
export const isEmpty = (shape: Field.Shape, value: Value.Value): boolean => {
  const inner = Value.bare(value)
  if (inner === null || inner === "") return true
  if (!Value.isArray(inner) && !Value.isEntries(inner)) return false
  const hollow = shape.kind === "object" || shape.kind === "one"
  for (const [key, child] of inner.entries()) if (!hollow || !isEmpty(member(shape, key), child)) return false
  return true
}

/** Whether the operator wrote the field: `false` and an unknown count, and a block that is not there does not. */
export const isWritten = (field: Field.Field, value: Value.Value): boolean => {
  if (Value.bare(value) === null) return false
  if (field.mode === "group") return !isEmpty(field.shape, value)
  const many = field.mode === "block" && field.shape.kind !== "object" && !Value.isUnknown(value)
  return !many || !Value.members(value)[Symbol.iterator]().next().done
}
