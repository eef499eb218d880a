/** How the provider's target differs from the one that an object has recorded. */
import { aroundQuery, withoutPort } from "../config/AddressText.ts"
import { targetName } from "../config/Declaration.ts"
import * as Value from "../model/value/Value.ts"
import type { Part, Target } from "./Target.ts"

/** The key under which an object records the service's own id. */
export const targetId = "target_id"

/** What `identify` answered: null if the service would not say, and unknown until it is asked. Undefined without one. */
export type Id = string | null | Value.Unknown | undefined

export interface Move extends Pick<Part, "name" | "kind" | "origin" | "normal"> {
  readonly then: string
  readonly now: string
  /** Only the port differs, and the operator has just set `target_name`, so the move needs no `accept_target_change`. */
  readonly named?: boolean
}

const isSameHost = (one: string, other: string): boolean => withoutPort(one) === withoutPort(other)

const ofLabel = (name: string, now: Value.Value | undefined, then: Value.Value, origin: string): ReadonlyArray<Move> =>
  typeof now === "string" && typeof then === "string" && now !== then
    ? [{ name, kind: "other", origin, normal: (text) => text.trim(), now, then }]
    : []

/** What is known to differ. A part that either side lacks is not compared, so that older state gains it at a refresh. */
export const between = ({ parts, name }: Target, id: Id, recorded: Value.Value): ReadonlyArray<Move> => {
  const [storedId, storedName] = [Value.get(recorded, targetId), Value.get(recorded, targetName)]
  const byId = storedId !== null && (id ?? null) !== null
  const byName = storedName !== null && name !== null
  const moved = parts.flatMap((part): ReadonlyArray<Move> => {
    const { kind, now } = part
    const stored = Value.get(recorded, part.name)
    if (typeof now !== "string" || typeof stored !== "string" || now === stored) return []
    const then = part.recorded(stored)
    const [[oldBase, oldQuery], [base, query]] = [aroundQuery(then), aroundQuery(now)]
    // Earlier releases recorded no query, so a record without one matches any.
    const sameQuery = oldQuery === "" || oldQuery === query
    const standsIn = (byId && kind !== "other") || (byName && kind === "address")
    if (sameQuery && (standsIn || oldBase === base)) return []
    return [{ ...part, then, now, named: name !== null && kind === "address" && isSameHost(then, now) }]
  })
  const label = byId
    ? ofLabel(targetId, id, storedId, "the service itself")
    : ofLabel(targetName, name, storedName, "the provider's settings")
  return [...moved, ...label]
}

/** The addresses that differ in more than their port, even if `target_name` or the service's id is the same. */
export const toOtherHosts = (target: Target, recorded: Value.Value): ReadonlyArray<Move> =>
  between({ ...target, name: null }, undefined, recorded).filter(({ then, now }) => !isSameHost(then, now))
