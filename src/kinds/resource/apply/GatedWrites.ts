/**
 * After the stable handler: each gate's `write`, and the evidence that its API holds every gated value. A stable update
 * may drop values that it does not know of, so those are read back, and written again if they are gone.
 */
import * as Effect from "effect/Effect"
import type { Write } from "../../../gates/Routing.ts"
import type { Gate } from "../../../model/schema/References.ts"
import * as Walk from "../../../model/schema/Walk.ts"
import * as Equality from "../../../model/value/Equality.ts"
import * as Value from "../../../model/value/Value.ts"
import { handlersOf } from "../../runtime/Definition.ts"
import * as HandlerInput from "../../runtime/HandlerInput.ts"
import * as Recognition from "../Recognition.ts"
import * as Confirm from "./Confirm.ts"
import type { Step, Writing } from "./Writing.ts"

export interface Outcome {
  readonly wrote: boolean
  /** The gates whose `read` has filled in their computed attributes. */
  readonly read: ReadonlySet<Gate>
  /** A gate's reply has the stable attributes, and not as they should be. Its write may have erased one. */
  readonly suspicious: boolean
}

const send = (writing: Writing, { gate, fields }: Write, changes: NonNullable<Write["changes"]>): Step<unknown> =>
  Effect.gen(function* () {
    const { type, definition } = writing.call
    const origin = { name: "write", gate } as const
    const object = writing.findable()
    const result = yield* writing.operation.invoke(
      `write the ${gate.name} properties of ${type}`,
      { ...origin, handler: handlersOf(definition, gate).write },
      changes,
      { state: HandlerInput.state(definition.own, object), ...writing.whole(object) }
    )
    if (Recognition.foreign(writing.call, writing.expected, result)) return undefined
    writing.advance(
      ...writing.merge(origin, writing.expected, result, { only: fields, filling: true }, writing.computed(gate))
    )
    yield* writing.stopAtFault()
    return result
  })

/** Whether a gate's read is from before the stable update, and so cannot say what that dropped. */
const isStale = (writing: Writing, gate: Gate, { result }: Confirm.Reading): boolean => {
  const { call, request, expected, changed, evidence, routing } = writing
  const [shown] = writing.merge({ name: "read", gate }, expected, result, { except: routing.withheld })
  // What the plan hook changed is computed, and `unchanged` does not look at such values.
  const hooked = evidence.unchanged(expected, changed)
  const isAsBefore = (object: Value.Value, name: string): boolean =>
    Equality.equals(
      Walk.member(call.definition.own.shape, name).type,
      Value.get(object, name),
      Value.get(request.prior, name)
    )
  return evidence
    .unchanged(shown, changed)
    .some((name) => !hooked.includes(name) || (isAsBefore(shown, name) && !isAsBefore(expected, name)))
}

export const run = (writing: Writing): Step<Outcome> =>
  Effect.gen(function* () {
    const { call, routing, evidence, changed } = writing
    const { shape } = call.definition.own
    const read = new Set<Gate>()
    let suspicious = false
    const results = new Map<Write, unknown>()
    let last: unknown
    const perform = (write: Write, changes: NonNullable<Write["changes"]>) =>
      Effect.map(send(writing, write, changes), (result) => {
        results.set(write, result)
        last = result
      })
    for (const write of writing.unconfirmed) if (write.changes) yield* perform(write, write.changes)

    for (const write of writing.unconfirmed) {
      const { gate, fields } = write
      const part = { only: fields }
      // A later write, to another gate, may have dropped what this one's result shows.
      const answered = (): boolean =>
        [...new Set([results.get(write), last])].every((result) =>
          evidence.confirms({ name: "write", gate }, writing.expected, result, part)
        )
      let reading: Confirm.Reading | undefined
      const isReadable = [...fields].some(({ options }) => !options.unread)
      if (isReadable && changed.length > 0 && !answered()) {
        reading = yield* Confirm.read(
          writing,
          gate,
          part,
          (one) => one.differences.length > 0 || !isStale(writing, gate, one)
        )
        const lost =
          reading.differences.length > 0 &&
          routing.rewrite(write, Value.openAsNull(reading.seen), Value.openAsNull(writing.expected))
        if (lost) {
          writing.record(evidence.seen({ name: "read", gate }, writing.progress.state, reading.result, part))
          yield* perform(write, lost)
          reading = undefined
        }
      }
      if (isReadable && reading === undefined && !answered()) reading = yield* Confirm.read(writing, gate, part)
      const origin = { name: "read", gate } as const
      if (reading) {
        const { differences, seen, result } = reading
        yield* Confirm.insist(writing, differences, seen, () =>
          evidence.seen(origin, writing.progress.state, result, part)
        )
        writing.expected = writing.merge(
          origin,
          writing.expected,
          result,
          { ...part, filling: true },
          writing.computed(gate)
        )[0]
        read.add(gate)
      }
      const reply = reading ? reading.result : last
      suspicious ||=
        results.has(write) &&
        Recognition.shown(shape, reply).some((field) => field.mode !== "computed" && field.gates.length === 0) &&
        !evidence.confirms(origin, writing.expected, reply, { except: routing.withheld })
      writing.unconfirmed.delete(write)
      writing.advance(writing.expected)
    }
    return { wrote: results.size > 0, read, suspicious }
  })
