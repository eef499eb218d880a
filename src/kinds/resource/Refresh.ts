/** How the result of a `read` is understood when it refreshes an object: what it leaves out is empty, within limits. */
import * as Effect from "effect/Effect"
import type * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Field from "../../model/schema/Field.ts"
import type { Gate } from "../../model/schema/References.ts"
import * as Equality from "../../model/value/Equality.ts"
import * as Value from "../../model/value/Value.ts"
import type { Call } from "../runtime/Call.ts"
import type { Operation } from "../runtime/Operation.ts"
import type * as Merge from "../state/Merge.ts"
import * as RequiresReplace from "./plan/RequiresReplace.ts"
import * as Silence from "./Silence.ts"

/**
 * Lays a read's result over `base`. Where emptying what it leaves out would replace the object, that stays as it was.
 * A data source keeps all of it, since its arguments are no drift.
 */
export const merge = (
  { definition }: Call,
  operation: Operation,
  gate: Gate | undefined,
  base: Value.Value,
  result: unknown,
  side: Merge.Side
): Effect.Effect<Value.Value, Diagnostic.Failure> =>
  Effect.gen(function* () {
    const { own, kind } = definition
    const read = (keeps: Merge.Side["keeps"]) =>
      operation.merge({ name: "read", gate }, base, result, { ...side, reading: true, keeps })
    if (!kind.managed) return yield* read(undefined)
    const { unshown, replacing } = Silence.of(definition)
    const emptied = yield* read(
      (field, value) =>
        Field.isComputed(field) ||
        unshown.has(field) ||
        (replacing.has(field) && (value === null || field.options.replace === true))
    )
    if (replacing.size === 0 || Equality.equals(own.shape.type, emptied, base)) return emptied
    const endangered = new Set(RequiresReplace.paths(own, emptied, base).map(([name]) => name))
    if (endangered.size === 0) return emptied
    const kept = yield* read((field) => Field.isComputed(field) || unshown.has(field) || replacing.has(field))
    return Value.mapMembers(emptied, (value, name) => (endangered.has(name) ? Value.get(kept, name) : value))
  })
