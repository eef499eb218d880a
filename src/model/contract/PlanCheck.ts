/**
 * What the CLI demands of a plan: the prior state, the configuration and the plan come in, and every violation comes
 * out. The CLI would stop with "Provider produced invalid plan"; checking first lets the library name the attribute and
 * say whose fault it is.
 *
 * The checks in this folder follow the CLI's own cases over the wire schema, so they do not use `model/schema/Walk.ts`, which
 * follows a declaration.
 */
import { memoize } from "effect/Function"
import * as Wire from "../schema/Wire.ts"
import * as Equality from "../value/Equality.ts"
import * as Refinement from "../value/Refinement.ts"
import * as Type from "../value/Type.ts"
import { bare, get, getTyped, isEntries, isKnown, isUnknown, members, size, type Value } from "../value/Value.ts"
import { both, byName, byPosition, complete, type Found, here, none, type Violation, within } from "./Violation.ts"

export type { Violation }

type Attributes = Wire.Block["attributes"]

interface Values {
  readonly prior: Value
  readonly config: Value
  readonly planned: Value
}

const at = ({ prior, config, planned }: Values, key: string | number): Values => ({
  prior: getTyped(prior, key),
  config: getTyped(config, key),
  planned: getTyped(planned, key)
})

const refuse = (reason: string, { config, planned }: Values): Found => here(reason, config, planned)

const isNull = (value: Value): boolean => bare(value) === null

const isOpen = (value: Value): boolean => isUnknown(bare(value))

const hasKey = (value: Value, key: string | number): boolean => {
  const inner = bare(value)
  return isEntries(inner) ? inner.has(String(key)) : Number(key) < size(inner)
}

/** An object is planned exactly when it is configured. Undefined if it is both, so that there is more to check. */
const presence = (values: Values): Found | undefined => {
  if (isNull(values.config)) return isNull(values.planned) ? none : refuse("is planned but not configured", values)
  return isNull(values.planned) ? refuse("is configured but not planned", values) : undefined
}

const otherCount = (values: Values): Found => refuse("is planned with another number of elements", values)

const keysLacking = (from: Value, other: Value): Array<string | number> =>
  Array.from(members(from), ([key]) => key).filter((key) => !hasKey(other, key))

const droppedKeys = (values: Values): Found =>
  keysLacking(values.config, values.planned).flatMap(() => refuse("is planned without a configured key", values))

const addedKeys = (values: Values): Found =>
  keysLacking(values.planned, values.config).flatMap(() =>
    refuse("is planned with a key that is not configured", values)
  )

/** The plan of a list or a map has the configured keys, and each element passes `check`. */
const elements = (values: Values, check: (element: Values) => Found): Found => [
  ...addedKeys(values),
  ...droppedKeys(values),
  ...within(members(values.planned), byPosition, (_, key) =>
    hasKey(values.config, key) ? check(at(values, key)) : none
  )
]

/** How few and how many elements a set may end up with. Those that hold an unknown may turn out to be the same. */
const countRange = (set: Value): readonly [number, number] => {
  const inner = bare(set)
  if (isUnknown(inner)) return [inner.refinements.minLength ?? 0, inner.refinements.maxLength ?? Infinity]
  return [isKnown(set) ? size(set) : 1, size(set)]
}

const nestedAttribute = ({ nesting, attributes }: NonNullable<Wire.Attribute["nested"]>, values: Values): Found => {
  const { config, planned } = values
  const absent = presence(values)
  if (absent) return absent
  if (isOpen(planned) && !isOpen(config)) return refuse("is configured but planned as unknown", values)
  if (nesting === "single") return eachAttribute(attributes, values)
  if (nesting === "set") {
    // The CLI cannot tell which element of a set is which, so it looks at their number alone.
    const [least, most] = countRange(planned)
    const [wantedLeast, wantedMost] = countRange(config)
    return wantedLeast === wantedMost && (wantedMost < least || wantedMost > most) ? otherCount(values) : none
  }
  if (isOpen(config) || size(config) !== size(planned)) return otherCount(values)
  return elements(values, (element) => eachAttribute(attributes, element))
}

const attribute = (declared: Wire.Attribute, given: Values): Found => {
  const { type, nested } = declared
  const { prior, config } = given
  if (declared.writeOnly || given.planned === config) return none
  // An attribute that cannot be configured still reads as unknown inside an unknown object.
  if (declared.computed && (isNull(config) || !declared.optional)) return none
  const planned = Refinement.collapse(type, given.planned)
  const values = { prior, config, planned }
  const reason =
    isNull(config) && !isNull(planned)
      ? "is planned although it is neither configured nor computed"
      : "is planned with another value than is configured"
  // Looking inside first spares a valid plan the comparison of whole sets.
  const found = nested && !isNull(config) ? nestedAttribute(nested, values) : refuse(reason, values)
  const allowed =
    found.length === 0 ||
    Equality.equals(type, Refinement.strip(type, planned), Refinement.strip(type, config)) ||
    (!isNull(config) && !isNull(prior) && Equality.equals(type, planned, prior))
  return allowed ? none : found
}

const eachAttribute = (attributes: Attributes, values: Values): Found =>
  within(attributes, byName, (declared, name) => attribute(declared, at(values, name)))

const unknownBlock = (values: Values): Found => refuse("is a block, which cannot be planned as unknown", values)

const changedBlock = ({ nesting, block }: Wire.NestedBlock, values: Values): Found => {
  const { config, planned } = values
  if (isOpen(config)) return refuse("is an unknown block, which must be planned exactly as it is", values)
  if (isOpen(planned)) return unknownBlock(values)
  if (nesting === "single" || nesting === "group") return object(block, values)
  if (isNull(planned)) return refuse("is a collection of blocks, which may be empty but not null", values)
  if (nesting === "set") {
    return within(members(planned), byPosition, (element) =>
      isOpen(element) ? unknownBlock({ ...values, planned: element }) : none
    )
  }
  const each = (element: Values) => (isOpen(element.planned) ? unknownBlock(element) : object(block, element))
  // A map of blocks with a dynamic attribute is an object to the CLI, which compares its keys and not its size.
  if (nesting === "map" && Type.hasDynamic(Wire.impliedType(block))) return elements(values, each)
  if (size(config) !== size(planned)) return otherCount(values)
  return both(
    within(members(planned), byPosition, (_, key) => each(at(values, key))),
    droppedKeys(values)
  )
}

const nestedBlock = (nested: Wire.NestedBlock, values: Values): Found => {
  const found = values.planned === values.config ? none : changedBlock(nested, values)
  if (found.length === 0) return none
  const type = Wire.nestedBlockType(nested.nesting, Wire.impliedType(nested.block))
  return Equality.equals(type, values.planned, values.config) ? none : found
}

const object = (block: Wire.Block, values: Values): Found =>
  presence(values) ??
  both(
    eachAttribute(block.attributes, values),
    within(block.blocks, byName, (nested, name) => nestedBlock(nested, at(values, name)))
  )

type Body = Pick<Wire.Block, "attributes"> & Partial<Wire.Block>

const hasWriteOnly: (body: Body) => boolean = memoize(
  ({ attributes, blocks }: Body) =>
    [...attributes.values()].some(({ writeOnly, nested }) => writeOnly || (nested && hasWriteOnly(nested))) ||
    [...(blocks?.values() ?? [])].some(({ block }) => hasWriteOnly(block))
)

const writeOnlyInside = (nesting: Wire.Nesting, body: Body, value: Value): Found => {
  if (size(value) === 0 || !hasWriteOnly(body)) return none
  if (nesting === "single" || nesting === "group") return writeOnlyValues(body, value)
  return within(members(value), byPosition, (element) => writeOnlyValues(body, element))
}

/** A write-only attribute is null, at any depth. In an unknown element it is unknown, which the CLI refuses too. */
const writeOnlyValues = ({ attributes, blocks }: Body, value: Value): Found => {
  if (size(value) === 0 && !isOpen(value)) return none
  return both(
    within(attributes, byName, ({ writeOnly, nested }, name) => {
      const member = get(value, name)
      if (writeOnly) return isNull(member) ? none : here("is write-only, so it must be null", null, member)
      return nested ? writeOnlyInside(nested.nesting, nested, member) : none
    }),
    within(blocks ?? [], byName, ({ nesting, block }, name) => writeOnlyInside(nesting, block, get(value, name)))
  )
}

/** Every write-only attribute that has a value in a plan or a state. */
export const checkWriteOnly = (block: Wire.Block, value: Value): ReadonlyArray<Violation> =>
  hasWriteOnly(block) ? complete(block, writeOnlyValues(block, value)) : []

/** Every reason for which the CLI would refuse this plan. Like the CLI, it stops at a write-only value. */
export const checkPlan = (block: Wire.Block, prior: Value, config: Value, planned: Value): ReadonlyArray<Violation> => {
  const leaked = checkWriteOnly(block, planned)
  return leaked.length > 0 ? leaked : complete(block, object(block, { prior, config, planned }))
}
