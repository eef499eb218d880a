/**
 * The steps of a create or an update: the stable handler, the evidence that the service kept what it was sent, each
 * gate's `write`, and the reads that fill in what none of those returned.
 */
import * as Effect from "effect/Effect"
import { checkKept } from "../../../model/contract/ResultCheck.ts"
import type { Violation } from "../../../model/contract/Violation.ts"
import type * as Field from "../../../model/schema/Field.ts"
import * as Value from "../../../model/value/Value.ts"
import { handlersOf } from "../../runtime/Definition.ts"
import * as HandlerInput from "../../runtime/HandlerInput.ts"
import * as ProviderFault from "../../runtime/ProviderFault.ts"
import * as Merge from "../../state/Merge.ts"
import * as GatedRead from "../GatedRead.ts"
import * as Recognition from "../Recognition.ts"
import * as Confirm from "./Confirm.ts"
import * as GatedWrites from "./GatedWrites.ts"
import { lacksIds, lastingInElements, reopened, withShownOnce } from "./Unreturned.ts"
import type { Progress, Step, Writing } from "./Writing.ts"

/** For a `create` that returned nothing: each computed attribute that it should have returned. */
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

/** The parts of an object that the result of `create` or `update` speaks for. */
const sides = (writing: Writing): ReadonlyArray<Merge.Side> => {
  const { destination, withheld, computed } = writing.routing
  return destination ? [{ except: computed(destination) }, writing.computed(destination)] : [{ except: withheld }]
}

const invoke = (
  writing: Writing,
  name: "create" | "update",
  context: (input: Readonly<Record<string, unknown>>) => object
) => {
  const { call, routing, request } = writing
  const gate = routing.destination
  const input = HandlerInput.input(
    call.definition.own,
    writing.complete(request.planned),
    routing.unsent(request.planned)
  )
  const callee = { name, gate, handler: handlersOf(call.definition, gate)[name] }
  return writing.operation.invoke(`${name} ${call.type}`, callee, input, {
    ...writing.whole(request.planned),
    ...context(input)
  })
}

const create = (writing: Writing): Step =>
  Effect.gen(function* () {
    const { call, request } = writing
    const checkpoint = (result: unknown): void => {
      // First without the result, so that an object exists in state even if its result cannot be read.
      if (writing.progress.state === null) writing.record(writing.expected)
      writing.advance(...writing.merge({ name: "create" }, writing.expected, result, ...sides(writing)))
    }
    const result = yield* invoke(writing, "create", () => ({ checkpoint }))
    if (writing.progress.state === null && (result ?? null) === null)
      writing.record(
        writing.expected,
        ProviderFault.unusable(call, "create", unanswered(call.definition.own.shape, request.planned))
      )
    checkpoint(result)
    yield* writing.stopAtFault()
    const { expected, progress } = writing
    yield* Confirm.insist(writing, checkKept(call.block, request.planned, expected), expected, () => progress.state)
  })

/** Gives whether the handler's own result shows the update. Until something does, state has the prior values. */
const update = (writing: Writing): Step<boolean> =>
  Effect.gen(function* () {
    const { call, request, changed, evidence } = writing
    const { prior, planned } = request
    const { own } = call.definition
    const [origin, except] = [{ name: "update" } as const, writing.routing.withheld]
    const told = (result: unknown) =>
      writing.merge(origin, writing.progress.state, result, { except, reading: true, unconfirmed: true })
    const result = yield* invoke(writing, "update", (input) => ({
      state: HandlerInput.state(own, prior, except),
      changes: Object.fromEntries(changed.filter((name) => name in input).map((name) => [name, input[name]])),
      checkpoint: (result: unknown) => writing.record(...told(result))
    }))
    const foreign = Recognition.foreign(call, planned, result) && Recognition.foreign(call, prior, result)
    if (foreign) yield* call.report([foreign])
    const [answered, faults] = writing.merge(origin, planned, result, ...sides(writing))
    writing.record(writing.settled(withShownOnce(own.shape, told(result)[0], answered)), faults)
    yield* writing.stopAtFault()

    const broken = checkKept(call.block, planned, answered)
    const old = new Set<unknown>(broken.length > 0 ? evidence.unchanged(answered, changed) : [])
    if (old.size > 0 && broken.every(({ path }) => old.has(path[0]))) {
      // The result is from before the update, so only what it shows once is taken from it.
      const [filled] = writing.merge(
        origin,
        planned,
        result,
        ...sides(writing).map((side) => ({ ...side, filling: true }))
      )
      writing.expected = reopened(own.shape, planned, filled, ({ options }) => !options.unread)
      return false
    }
    yield* Confirm.insist(writing, broken, answered, () => writing.progress.state)
    writing.expected = answered
    const confirmed = evidence.confirms(origin, answered, result, { except })
    if (confirmed) writing.advance(answered)
    return confirmed
  })

/** Reads the object until it is as written, and takes from that what `open` leaves unknown. */
const readBack = (writing: Writing, open: Value.Value = writing.expected): Step =>
  Effect.gen(function* () {
    const { destination: gate, withheld: except } = writing.routing
    const origin = { name: "read", gate } as const
    const { result, seen, differences } = yield* Confirm.read(writing, gate, { except })
    yield* Confirm.insist(writing, differences, seen, () =>
      writing.evidence.seen(origin, writing.progress.state, result, { except })
    )
    const [fresh] = writing.merge(origin, open, result, { except, filling: true })
    writing.advance(Merge.merge(writing.call.definition.own.shape, fresh, writing.expected, { filling: true }))
  })

/** With `mustRead`, the object is read back even if no handler has anything to write. */
export const write = (writing: Writing, mustRead: boolean): Step<Progress> =>
  Effect.gen(function* () {
    const { call, routing, changed } = writing
    const { prior, planned } = writing.request
    const { own } = call.definition
    const confirmed =
      prior === null
        ? yield* Effect.as(create(writing), false)
        : changed.length === 0
          ? !mustRead
          : yield* update(writing)
    const answered = writing.expected
    const writes = [...writing.unconfirmed].filter(({ changes }) => changes)
    const readsFirst = !confirmed || writes.some(({ fields }) => lacksIds(own, answered, fields))
    if (readsFirst) yield* readBack(writing)

    const { wrote, read, suspicious } = yield* GatedWrites.run(writing)
    // A gate's write may have changed what was read before it, and a volatile attribute such as an ETag.
    const open = wrote
      ? reopened(
          own.shape,
          planned,
          reopened(own.shape, answered, writing.expected, () => true),
          ({ options }) => options.volatile === true
        )
      : writing.expected
    if (suspicious || ((wrote || !readsFirst) && routing.awaitsRead(open))) yield* readBack(writing, open)
    let object = writing.expected
    if (!routing.destination) object = yield* GatedRead.read(call, writing.operation, routing, object, "written", read)
    if (prior !== null && !Value.isKnown(object))
      object = Merge.merge(own.shape, object, lastingInElements(own.shape, prior), { filling: true })
    writing.advance(object)
    return writing.progress
  })
