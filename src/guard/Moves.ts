/** How the provider's target differs from the one that an object has recorded. */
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
  /** A tunnel has just been given its name, and only its port differs. That needs no other word from the operator. */
  readonly named?: boolean
}

const queryOf = (address: string): string => address.replace(/^[^?]*/, "")

/** Without its port, which may be a setting of its own. */
const hostOf = (address: string): string => address.replace(/(^|:)\d+(?=[/?]|$)/, "")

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
    // Earlier releases recorded no query, so one counts only against another.
    const sameQuery = queryOf(then) === "" || queryOf(then) === queryOf(now)
    const standsIn = (byId && kind !== "other") || (byName && kind === "address")
    if (sameQuery && (standsIn || then.split("?")[0] === now.split("?")[0])) return []
    return [{ ...part, then, now, named: name !== null && kind === "address" && hostOf(then) === hostOf(now) }]
  })
  const label = byId
    ? ofLabel(targetId, id, storedId, "the service itself")
    : ofLabel(targetName, name, storedName, "the provider's settings")
  return [...moved, ...label]
}

/** The addresses that differ in more than their port, whatever stands in for them. */
export const toOtherHosts = (target: Target, recorded: Value.Value): ReadonlyArray<Move> =>
  between({ ...target, name: null }, undefined, recorded).filter(({ then, now }) => hostOf(then) !== hostOf(now))
