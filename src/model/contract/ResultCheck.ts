/**
 * What the CLI demands of an applied result, or of the second plan that it asks for during an apply: a known value
 * stays as planned, and an unknown becomes something that its refinements allow. The plan and the result come in, and
 * every violation comes out. The CLI would stop with "Provider produced inconsistent result after apply".
 */
import * as Wire from "../schema/Wire.ts"
import * as Num from "../value/Num.ts"
import type { Step } from "../value/Path.ts"
import * as Type from "../value/Type.ts"
import * as Value from "../value/Value.ts"
import * as ActualType from "./ActualType.ts"
import * as SetCounterparts from "./SetCounterparts.ts"
import { both, byName, byPosition, complete, type Found, here, none, type Violation, within } from "./Violation.ts"

const unplanned = "has an element that was not planned"
const grown = "has more elements than were planned"

/** Whether a violation is only of something more in a collection. */
export const isAddition = ({ reason }: Violation): boolean => reason === unplanned || reason === grown

type Check = (planned: Value.Value, result: Value.Value) => Found

const isPast = (n: Num.Num, bound: Value.Bound | undefined, side: -1 | 1): boolean => {
  if (bound === undefined) return false
  const order = Num.compare(n, bound.value)
  return order === side || (order === 0 && !bound.inclusive)
}

/** Whether the refinements leave room for the value. What is still unknown gets the benefit of the doubt. */
const allows = (type: Type.Type, refinements: Value.Refinements, value: Value.Value): boolean => {
  const { isNull, prefix = "", min, max, minLength = 0, maxLength = Infinity } = refinements
  if (Value.isUnknown(value)) return true
  if (value === null || isNull) return isNull !== (value !== null)
  if (typeof value === "string") return value.startsWith(prefix)
  if (Num.is(value)) return !isPast(value, min, -1) && !isPast(value, max, 1)
  const most = Value.size(value)
  const least = type.kind === "set" && !Value.isKnown(value) ? 1 : most
  return most >= minLength && least <= maxLength
}

const has = (collection: Value.Value, key: string | number): boolean =>
  Value.isEntries(collection) ? collection.has(String(key)) : Number(key) < Value.size(collection)

/** A list or a map keeps its keys. */
const sameKeys: Check = (planned, result) => {
  const found: Array<Found[number]> = []
  for (const [key] of Value.members(planned)) {
    if (!has(Value.bare(result), key)) found.push(...here("lost a planned element", planned, result))
  }
  for (const [key] of Value.members(result)) {
    if (!has(Value.bare(planned), key)) found.push(...here(unplanned, planned, result))
  }
  return found
}

/** Each element of a set has a counterpart on the other side, and the set does not grow. */
const set = (element: Type.Type, planned: Value.Value, result: Value.Value, check: Check): Found => {
  if (!Value.isArray(planned) || !Value.isArray(result)) return none
  const left = SetCounterparts.unmatched(element, planned, result, (before, after) => check(before, after).length === 0)
  return both(
    left.planned.length > 0
      ? left.planned.flatMap((lost) => here("lost a planned element", lost, result))
      : left.results.flatMap((added) => here(unplanned, planned, added)),
    result.length > planned.length ? here(grown, planned, result) : none
  )
}

const stepIn = (type: Type.Type): ((key: string | number) => Step) => (type.kind === "object" ? String : byPosition)

/** A known value stays as it is, and an unknown one becomes what its refinements allow. The types already agree. */
const value = (declared: Type.Type, wrapped: Value.Value, given: Value.Value): Found => {
  const type = wrapped instanceof Value.Dynamic ? wrapped.type : declared
  const planned = Value.bare(wrapped)
  const result = Value.bare(given)
  if (planned === result || type.kind === "dynamic") return none
  if (Value.isUnknown(planned)) {
    return allows(type, planned.refinements, result) ? none : here("is outside the planned range", planned, result)
  }
  if (result === null) return here("was planned with a value, but is now null", planned, result)
  if (planned === null) return here("was planned as null, but now has a value", planned, result)
  if (Value.isUnknown(result)) return here("was known in the plan, but is now unknown", planned, result)
  if (type.kind === "set") return set(type.element, planned, result, (a, b) => value(type.element, a, b))
  if (!Value.isArray(planned) && !Value.isEntries(planned)) {
    const same = Num.is(planned) && Num.is(result) && Num.compare(planned, result) === 0
    return same ? none : here("differs from the plan", planned, result)
  }
  const inside = within(Value.members(planned), stepIn(type), (member, key) =>
    type.kind === "object" || has(result, key) ? value(Type.member(type, key), member, Value.get(result, key)) : none
  )
  return type.kind === "object" ? inside : both(inside, sameKeys(planned, result))
}

/** Whether a planned value leaves room for another of its type. */
export const couldBecome = (type: Type.Type, planned: Value.Value, result: Value.Value): boolean =>
  value(type, planned, result).length === 0

const holdsSensitive = ({ sensitive, nested }: Wire.Attribute, given: Value.Value): boolean => {
  if (sensitive || nested === undefined) return Boolean(sensitive)
  const objects = nested.nesting === "single" ? [given] : Array.from(Value.members(given), ([, member]) => member)
  return objects.some(
    (object) =>
      Value.size(object) > 0 &&
      [...nested.attributes].some(([name, inner]) => holdsSensitive(inner, Value.get(object, name)))
  )
}

const attribute = (declared: Wire.Attribute, planned: Value.Value, result: Value.Value): Found => {
  if (planned === result) return none
  const { type } = declared
  if (!ActualType.conforms(ActualType.of(type, result), ActualType.of(type, planned))) {
    return here("has another type than was planned", planned, result)
  }
  const found = value(type, planned, result)
  // A path into a secret could give away its keys.
  const secret = found.length > 0 && (holdsSensitive(declared, planned) || holdsSensitive(declared, result))
  return secret ? here("differs from the plan", planned, result) : found
}

const nestedBlock = ({ nesting, block }: Wire.NestedBlock, planned: Value.Value, result: Value.Value): Found => {
  const [before, after] = [Value.bare(planned), Value.bare(result)]
  if (nesting === "single" || nesting === "group") {
    return Value.isUnknown(before) && after === null ? none : object(block, planned, result)
  }
  // The CLI does not look into a collection of blocks that is null or unknown on either side.
  if (before === null || after === null || Value.isUnknown(before) || Value.isUnknown(after)) return none
  if (nesting === "set") return set(Wire.impliedType(block), before, after, (a, b) => object(block, a, b))
  const byKeys = nesting === "map" && Type.hasDynamic(Wire.impliedType(block))
  if (!byKeys && Value.size(before) !== Value.size(after)) {
    return here("has another number of blocks than was planned", planned, result)
  }
  const inside = within(Value.members(before), byPosition, (_, key) =>
    has(after, key) ? object(block, Value.getTyped(planned, key), Value.getTyped(result, key)) : none
  )
  return byKeys ? both(inside, sameKeys(planned, result)) : inside
}

const object = (block: Wire.Block, planned: Value.Value, result: Value.Value): Found => {
  if (planned === result) return none
  const [wasNull, isNull] = [Value.bare(planned) === null, Value.bare(result) === null]
  if (wasNull) return isNull ? none : here("was not planned, but is now present", planned, result)
  if (isNull) return here("was planned, but is now absent", planned, result)
  return both(
    within(block.attributes, byName, (declared, name) =>
      attribute(declared, Value.getTyped(planned, name), Value.getTyped(result, name))
    ),
    within(block.blocks, byName, (nested, name) =>
      nestedBlock(nested, Value.getTyped(planned, name), Value.getTyped(result, name))
    )
  )
}

const unknowns = (declared: Type.Type, given: Value.Value): Found => {
  if (Value.isUnknown(Value.bare(given))) return here("is still unknown", null, given)
  const type = given instanceof Value.Dynamic ? given.type : declared
  return within(Value.members(given), stepIn(type), (member, key) => unknowns(Type.member(type, key), member))
}

/** Every way in which a final plan or an applied result breaks the plan's promises. An unknown may stay unknown. */
export const checkResult = (block: Wire.Block, planned: Value.Value, result: Value.Value): ReadonlyArray<Violation> =>
  complete(block, object(block, planned, result))

/** The same, and what the CLI lets pass although it is another object: a map of blocks with other labels. */
export const checkKept = (block: Wire.Block, planned: Value.Value, result: Value.Value): ReadonlyArray<Violation> => {
  const found = checkResult(block, planned, result)
  return found.length > 0 || block.blocks.size === 0
    ? found
    : complete(block, value(Wire.impliedType(block), planned, result))
}

/** Every unknown in a state. The CLI refuses these after an apply or a read, before it compares anything. */
export const checkKnown = (block: Wire.Block, state: Value.Value): ReadonlyArray<Violation> =>
  Value.isKnown(state) ? [] : complete(block, unknowns(Wire.impliedType(block), state))
