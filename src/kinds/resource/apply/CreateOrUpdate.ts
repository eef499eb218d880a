/**
 * The steps of a create or an update: the stable handler, each gate's `write`, and the reads that fill in what those did
 * not return. After each step a checkpoint says what is true by then, so that any exit can report it.
 */

import * as Effect from "effect/Effect"
import type { Routing } from "../../../gates/Routing.ts"
import { checkResult } from "../../../model/contract/ResultCheck.ts"
import type { Violation } from "../../../model/contract/Violation.ts"
import * as Diagnostic from "../../../model/diagnostic/Diagnostic.ts"
import type * as Field from "../../../model/schema/Field.ts"
import type { Gate } from "../../../model/schema/References.ts"
import * as Value from "../../../model/value/Value.ts"
import { handlersOf } from "../../runtime/Definition.ts"
import * as HandlerInput from "../../runtime/HandlerInput.ts"
import * as HandlerResult from "../../runtime/HandlerResult.ts"
import type { Operation } from "../../runtime/Operation.ts"
import * as ProviderFault from "../../runtime/ProviderFault.ts"
import * as Merge from "../../state/Merge.ts"
import * as Appearance from "../Appearance.ts"
import * as GatedRead from "../GatedRead.ts"
import * as Removal from "../Removal.ts"
import type { ResourceCall } from "../ResourceDefinition.ts"
import type { ApplyRequest } from "../ResourceRequests.ts"
import { lacksIds, lastingInElements, withVolatileOpen, withWriteOnly } from "./Unreturned.ts"

export interface Progress {
  /** What is true of the object. Null until it exists. */
  readonly state: Value.Value
  /** The gate whose API it lives in. */
  readonly home: Gate | undefined
  /** Errors for the members of results that could not be used. */
  readonly faults: ReadonlyArray<Diagnostic.Diagnostic>
}

/** What a create that said nothing left open, and that only it could have told. */
const unanswered = ({ fields }: Field.ObjectShape, planned: Value.Value): ReadonlyArray<Violation> =>
  [...fields]
    .filter(
      ([name, { mode, options }]) => mode === "computed" && !options.gate && !Value.isKnown(Value.get(planned, name))
    )
    .map(([name]) => ({
      path: [name],
      reason: "is computed, but the handler returned nothing",
      expected: Value.unknown,
      actual: null,
      sensitive: false
    }))

export const write = (
  call: ResourceCall,
  operation: Operation<Progress>,
  { prior, planned, config }: ApplyRequest,
  routing: Routing,
  adopted: boolean
): Effect.Effect<Progress, Diagnostic.Failure> =>
  Effect.gen(function* () {
    const { type, definition } = call
    const { own } = definition
    const { resendGated = false } = definition.options
    const { shape } = own
    const { destination, withheld: except } = routing
    const handlers = handlersOf(definition, destination)
    const unwritten = new Set(routing.writes(Value.openAsNull(planned), resendGated))

    /** The object as it will be once every write is done. */
    let expected = planned
    let progress: Progress = { state: prior, home: routing.home, faults: [] }
    const record = (state: Value.Value, faults: Progress["faults"] = []): void => {
      progress = { state, home: destination, faults: [...progress.faults, ...faults] }
      operation.checkpoint(progress)
    }
    const changed = prior === null ? [] : routing.changed(Value.openAsNull(planned))
    /** Until a gate's write is done, its attributes have their prior values, unless the stable write drops those. */
    const advance = (next: Value.Value, faults?: Progress["faults"]): void => {
      expected = next
      const only = new Set([...unwritten].flatMap(({ fields }) => [...fields]))
      const before = resendGated && changed.length > 0 ? null : prior
      record(
        only.size === 0 ? next : Merge.distinct(shape, Merge.merge(shape, next, before, { only, restoring: true })),
        faults
      )
    }
    const merge = (
      handler: HandlerResult.Origin,
      base: Value.Value,
      result: unknown,
      ...sides: ReadonlyArray<Merge.Side>
    ) => {
      const { state, problems } = HandlerResult.merge(call, handler, base, result, sides)
      return [state, HandlerResult.againstPlan(call, HandlerResult.nameOf(handler), base, result, problems)] as const
    }
    /** After a fault the next handler might get no id, and ask the service about an object named "null". */
    const stopAtFault = Effect.suspend(() =>
      progress.faults.length > 0 ? Effect.fail(new Diagnostic.Failure([])) : Effect.void
    )
    // The plan has promised the prior value of a gated computed attribute, even a null from before the gate was used.
    const computed = (gate: Gate) => ({ only: routing.computed(gate), filling: true })
    const sides = destination ? [{ except: routing.computed(destination) }, computed(destination)] : [{ except }]

    const complete = (object: Value.Value) => (own.holdsSecret ? withWriteOnly(shape, object, config) : object)
    const whole = (object: Value.Value) => ({
      whole: (): HandlerInput.Whole => ({
        prior: prior === null ? null : HandlerInput.state(own, prior),
        planned: HandlerInput.state(own, complete(object)),
        config: HandlerInput.state(own, config),
        adopted,
        closed: Removal.record(call, prior).closed ?? []
      })
    })
    const input = HandlerInput.input(own, complete(planned), except)
    if (prior === null) {
      const checkpoint = (result: unknown): void => {
        // First without the result, so that an object exists in state even if its result cannot be read.
        if (progress.state === null) record(expected)
        advance(...merge({ name: "create" }, expected, result, ...sides))
      }
      const result = yield* operation.invoke(
        `create ${type}`,
        { name: "create", gate: destination, handler: handlers.create },
        input,
        { checkpoint, ...whole(planned) }
      )
      if (progress.state === null && (result ?? null) === null)
        record(expected, ProviderFault.unusable(call, "create", unanswered(shape, planned)))
      checkpoint(result)
    } else if (changed.length > 0) {
      const result = yield* operation.invoke(
        `update ${type}`,
        { name: "update", gate: destination, handler: handlers.update },
        input,
        {
          ...whole(planned),
          state: HandlerInput.state(own, prior, except),
          changes: Object.fromEntries(changed.filter((name) => name in input).map((name) => [name, input[name]])),
          checkpoint: (result: unknown) =>
            record(...merge({ name: "update" }, progress.state, result, { except, reading: true }))
        }
      )
      advance(...merge({ name: "update" }, expected, result, ...sides))
    } else if (unwritten.size === 0) advance(planned)
    yield* stopAtFault

    /** What no handler has told yet is taken from the prior state, so that the next one can still find the object. */
    const findable = (object: Value.Value) => Merge.merge(shape, object, prior ?? object, { filling: true })
    /** A read supplies what the writes did not return. It may be stale, so it changes nothing that was planned. */
    const readBack = (base: Value.Value) =>
      Effect.gen(function* () {
        const read = operation.invoke(
          `read ${type} after writing it`,
          { name: "read", gate: destination, handler: handlers.read },
          HandlerInput.state(own, findable(expected), except)
        )
        return merge({ name: "read" }, base, yield* Appearance.afterWrite(call, prior === null, read), {
          except,
          filling: true
        })
      })

    let stale: Value.Value | undefined
    if (unwritten.size > 0) {
      // The changes list elements in the plan's order, so they would reach the wrong ones of any other state.
      const broken = checkResult(call.block, planned, expected)
      yield* call.report(ProviderFault.result(call, broken, { config, planned, result: expected }))
      const lagging = prior === null && Appearance.lags(call)
      const [withIds, faults] =
        lagging || [...unwritten].some(({ fields }) => lacksIds(own, expected, fields))
          ? yield* readBack(expected)
          : [expected, []]
      yield* call.report(faults)
      for (const pending of unwritten) {
        const { gate, fields, changes } = pending
        const action = `write the ${gate.name} properties of ${type}`
        const object = findable(
          withIds === expected ? expected : Merge.merge(shape, expected, withIds, { filling: true })
        )
        const result = yield* operation.invoke(
          action,
          { name: "write", gate, handler: handlersOf(definition, gate).write },
          changes,
          { state: HandlerInput.state(own, object), ...whole(object) }
        )
        unwritten.delete(pending)
        advance(...merge({ name: "write", gate }, expected, result, { only: fields }, computed(gate)))
        yield* stopAtFault
      }
      // Those writes may have changed a volatile attribute, such as an ETag, since the stable handler returned it.
      stale = withVolatileOpen(shape, planned, expected)
    }
    if (routing.awaitsRead(stale ?? expected)) {
      const [fresh, faults] = yield* readBack(stale ?? expected)
      advance(Merge.merge(shape, fresh, expected, { filling: true }), faults)
      yield* stopAtFault
    }
    if (!destination) advance(yield* GatedRead.read(call, operation, routing, expected, "written"))
    if (prior !== null && !Value.isKnown(expected))
      advance(Merge.merge(shape, expected, lastingInElements(shape, prior), { filling: true }))
    return progress
  })
