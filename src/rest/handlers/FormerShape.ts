/**
 * Clears the gated values of a shape that gives way to another. A service that merges would keep them, the stable API
 * must not hear of them, and afterwards no read shows them, since they belong to a shape that the object no longer has.
 */
import * as Effect from "effect/Effect"
import * as Field from "../../model/schema/Field.ts"
import type { Gate } from "../../model/schema/References.ts"
import * as Task from "../../model/task/Task.ts"
import type { Json } from "../Api.ts"
import { at, reveal } from "../Json.ts"
import type { Member } from "../Names.ts"
import type { Handler } from "./Lifecycle.ts"

/** Null for each value behind `gate` in a shape that is left. Undefined if there is none. */
const leftBehind = (
  members: ReadonlyArray<Member>,
  gate: Gate,
  prior: unknown,
  planned: unknown,
  isLeft = false
): Json | undefined => {
  const entries = members.flatMap(({ name, field, members, when }): Array<[string, unknown]> => {
    const [was, is] = [prior, planned].map((one) => reveal(at(one, name)) ?? null)
    if (was === null || field.mode === "computed") return []
    if (field.options.gate)
      return isLeft && field.options.gate === gate && !field.options.gatedValues ? [[name, null]] : []
    const inner =
      Field.isSingle(field.shape) && leftBehind(members, gate, was, is, isLeft || (when !== undefined && is === null))
    return inner ? [[name, inner]] : []
  })
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}

/** `update`, after the gate's `write` has cleared them, while the object still has the old shape. */
export const clearing =
  (members: ReadonlyArray<Member>, gate: Gate, write: Handler, update: Handler): Handler =>
  (input, context) => {
    const whole = context.whole?.()
    const left = whole && !whole.closed.includes(gate.name) && leftBehind(members, gate, whole.prior, whole.planned)
    return left
      ? Effect.andThen(
          Task.run(() => write(left, context)) as ReturnType<Handler>,
          () => Task.run(() => update(input, context)) as ReturnType<Handler>
        )
      : update(input, context)
  }
