/**
 * A plan in the making. It starts as the configuration with a slot for each computed attribute that is not set, and the
 * planner then fills slots from the prior state and the plan hook.
 *
 * On the wire a slot is just an unknown, but the planner must tell the two apart: an unknown that the operator wrote is
 * a change, and may force a replacement, while a slot only means that the service decides. A `Draft` is not a `Value`,
 * so it cannot reach the CLI, the state or a handler except through one of the conversions below.
 */
import * as Value from "./Value.ts"

export type Draft = Value.Value<Value.Slot>

/** The draft as the CLI is told it: what is still open is known after apply. */
export const slotsAsUnknown = (draft: Draft): Value.Value =>
  Value.mapOpen(draft, (open) => (Value.isSlot(open) ? Value.unknown : open))

/** What the operator asked for: an attribute that is left to the service reads as not set. */
export const slotsAsNull = (draft: Draft): Value.Value =>
  Value.mapOpen(draft, (open) => (Value.isSlot(open) ? null : open))

/** Whether the operator wrote an unknown anywhere in it. Slots do not count. */
export const hasUnknown = (draft: Draft): boolean => Value.some(draft, Value.isUnknown)
