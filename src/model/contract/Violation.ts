/**
 * What the checks in this folder return, and the helpers that collect it. A violation says where a plan or a result
 * breaks the CLI's rules, with both values, and whether they are secret. `ProviderFault.ts` words it.
 */
import type * as Wire from "../schema/Wire.ts"
import type { Path, Step } from "../value/Path.ts"
import type { Value } from "../value/Value.ts"

/** Something in a plan or a result that the CLI would refuse. */
export interface Violation {
  readonly path: Path
  /** A short clause that follows the attribute's name. It quotes no value. */
  readonly reason: string
  readonly expected: Value
  readonly actual: Value
  /** The attribute, a parent or something inside it is sensitive or write-only, so neither value may be shown. */
  readonly sensitive: boolean
}

/** Violations whose paths start at the value that was checked, so that a valid value builds no path. */
export type Found = ReadonlyArray<Omit<Violation, "sensitive">>

export const none: Found = []

export const here = (reason: string, expected: Value, actual: Value): Found => [{ path: [], reason, expected, actual }]

/** What `check` finds in each member, under that member's step. */
export const within = <K, A>(
  members: Iterable<readonly [K, A]>,
  step: (key: K) => Step,
  check: (member: A, key: K) => Found
): Found => {
  let all: Array<Found[number]> | undefined
  for (const [key, member] of members) {
    for (const found of check(member, key)) {
      all ??= []
      all.push({ ...found, path: [step(key), ...found.path] })
    }
  }
  return all ?? none
}

export const both = (first: Found, second: Found): Found => (second.length === 0 ? first : [...first, ...second])

export const byName = (name: string): Step => name

export const byPosition = (key: string | number): Step => (typeof key === "string" ? { key } : key)

const isSecret = (attribute: Wire.Attribute, names: ReadonlyArray<string>): boolean =>
  Boolean(attribute.sensitive || attribute.writeOnly || (attribute.nested && touchesSecret(attribute.nested, names)))

const touchesSecret = (
  { attributes, blocks }: Pick<Wire.Block, "attributes"> & Partial<Wire.Block>,
  [name, ...rest]: ReadonlyArray<string>
): boolean => {
  const onPath = (own: string) => name === undefined || own === name
  return (
    [...attributes].some(([own, attribute]) => onPath(own) && isSecret(attribute, rest)) ||
    [...(blocks ?? [])].some(([own, nested]) => onPath(own) && touchesSecret(nested.block, rest))
  )
}

/** Completes what was found in a value of this block. */
export const complete = (block: Wire.Block, found: Found): ReadonlyArray<Violation> =>
  found.map((violation) => {
    const names = violation.path.filter((step) => typeof step === "string")
    return { ...violation, sensitive: touchesSecret(block, names) }
  })
