/**
 * One create or update while it runs: what the object is to be, and what is known to be true of it so far. Each change
 * of the latter is a checkpoint, so that any exit can report it.
 */
import * as Effect from "effect/Effect"
import type { Routing, Write } from "../../../gates/Routing.ts"
import * as Uses from "../../../gates/Uses.ts"
import * as Diagnostic from "../../../model/diagnostic/Diagnostic.ts"
import type { Gate } from "../../../model/schema/References.ts"
import * as Walk from "../../../model/schema/Walk.ts"
import * as Value from "../../../model/value/Value.ts"
import * as HandlerInput from "../../runtime/HandlerInput.ts"
import * as HandlerResult from "../../runtime/HandlerResult.ts"
import type { Operation } from "../../runtime/Operation.ts"
import * as Merge from "../../state/Merge.ts"
import * as Removal from "../Removal.ts"
import type { ResourceCall } from "../ResourceDefinition.ts"
import type { ApplyRequest } from "../ResourceRequests.ts"
import * as WriteOnly from "../WriteOnly.ts"
import * as Evidence from "./Evidence.ts"

export interface Progress {
  /** What is true of the object. Null until it exists. */
  readonly state: Value.Value
  /** The gate whose API it lives in. */
  readonly home: Gate | undefined
  /** Errors for the members of results that could not be used. */
  readonly faults: ReadonlyArray<Diagnostic.Diagnostic>
  /** The create was answered, and no read has found the object. */
  readonly unfound?: boolean
}

export type Step<A = void> = Effect.Effect<A, Diagnostic.Failure>

export class Writing {
  readonly call: ResourceCall
  readonly operation: Operation<Progress>
  readonly request: ApplyRequest
  readonly routing: Routing
  readonly evidence: Evidence.Evidence
  /** The names of the attributes that the `update` handler hears of. */
  readonly changed: ReadonlyArray<string>
  /** The gates' writes that the service has yet to show. */
  readonly unconfirmed: Set<Write>
  /** The object as it will be once every write is done. */
  expected: Value.Value
  progress: Progress
  private readonly adopted: boolean

  /** `adopted` is whether the object was made elsewhere. */
  constructor(
    call: ResourceCall,
    operation: Operation<Progress>,
    request: ApplyRequest,
    routing: Routing,
    adopted: boolean
  ) {
    const { prior, planned } = request
    this.call = call
    this.operation = operation
    this.request = request
    this.routing = routing
    this.adopted = adopted
    this.evidence = Evidence.make(call, request, routing.withheld)
    this.changed = prior === null ? [] : routing.changed(Value.openAsNull(planned))
    this.unconfirmed = new Set(routing.writes(Value.openAsNull(planned)))
    this.expected = planned
    this.progress = { state: prior, home: routing.home, faults: [] }
  }

  record(state: Value.Value, faults: Progress["faults"] = [], unfound = false): void {
    this.progress = { state, home: this.routing.destination, faults: [...this.progress.faults, ...faults], unfound }
    this.operation.checkpoint(this.progress)
  }

  /** The object with the prior values behind each gate whose write is not confirmed. */
  settled(object: Value.Value): Value.Value {
    const { shape } = this.call.definition.own
    const restore = (value: Value.Value, fields: ReadonlyArray<Uses.Use["field"]>, before: Value.Value) =>
      fields.length === 0
        ? value
        : Merge.distinct(shape, Merge.merge(shape, value, before, { only: new Set(fields), restoring: true }))
    const fields = [...this.unconfirmed].flatMap((write) => [...write.fields])
    // A stable update may have dropped an unread value, and no refresh would notice.
    const doubtful = this.changed.length > 0 ? fields.filter(Uses.isUnread) : []
    const restored = restore(restore(object, fields, this.request.prior), doubtful, null)
    // A new block that holds nothing but gated values is not there until they are.
    return this.request.prior === null && fields.length > 0
      ? Walk.mapFields(shape, restored, (field, value) => Uses.without(field, value, () => false))
      : restored
  }

  /** Takes `next` for the expected object, whose stable part is true. */
  advance(next: Value.Value, faults?: Progress["faults"]): void {
    this.expected = next
    this.record(this.settled(next), faults)
  }

  /** `base` with a handler's result over it, and errors for the members that could not be used. */
  merge(
    origin: HandlerResult.Origin,
    base: Value.Value,
    result: unknown,
    ...sides: ReadonlyArray<Merge.Side>
  ): readonly [Value.Value, Progress["faults"]] {
    const { state, problems } = HandlerResult.merge(this.call, origin, base, result, sides)
    return [state, HandlerResult.againstPlan(this.call, HandlerResult.nameOf(origin), base, result, problems)]
  }

  /** The plan has promised the prior value of a gated computed attribute, even a null from before the gate was used. */
  computed(gate: Gate): Merge.Side {
    return { only: this.routing.computed(gate), filling: true }
  }

  /** After a fault the next handler might get no id, and ask the service about an object named "null". */
  stopAtFault(): Step {
    return this.progress.faults.length > 0 ? Effect.fail(new Diagnostic.Failure([])) : Effect.void
  }

  /** The expected object with the prior value of what no handler has told yet, so that the next one can find it. */
  findable(): Value.Value {
    const { expected, request } = this
    return request.prior === null
      ? expected
      : Merge.merge(this.call.definition.own.shape, expected, request.prior, { filling: true })
  }

  /** The object with the write-only values that this write sends. */
  complete(object: Value.Value): Value.Value {
    return WriteOnly.withDue(this.call.definition.own, object, this.request.config, this.request.prior)
  }

  /** What the context of each write has. */
  whole(object: Value.Value): { whole(): HandlerInput.Whole } {
    const { call, adopted } = this
    const { prior, config } = this.request
    const view = (value: Value.Value) => HandlerInput.state(call.definition.own, value)
    return {
      whole: () => ({
        prior: prior === null ? null : view(prior),
        planned: view(this.complete(object)),
        config: view(config),
        adopted,
        closed: Removal.record(call, prior).closed ?? []
      })
    }
  }
}
