/** Reads an object back until the service shows what was written, for the stable API and for a gate's alike. */
import * as Effect from "effect/Effect"
import type { Violation } from "../../../model/contract/Violation.ts"
import * as Diagnostic from "../../../model/diagnostic/Diagnostic.ts"
import type { Gate } from "../../../model/schema/References.ts"
import type * as Value from "../../../model/value/Value.ts"
import { handlersOf } from "../../runtime/Definition.ts"
import * as HandlerInput from "../../runtime/HandlerInput.ts"
import * as Appearance from "../Appearance.ts"
import * as Recognition from "../Recognition.ts"
import * as Disagreement from "./Disagreement.ts"
import type { Finding, Part } from "./Evidence.ts"
import type { Step, Writing } from "./Writing.ts"

/** A read that found the object. */
export interface Reading extends Finding {
  readonly result: unknown
}

/** Why a read is no evidence. */
interface Miss {
  readonly doubt: Diagnostic.Diagnostic
}

const isMiss = (attempt: Reading | Miss): attempt is Miss => "doubt" in attempt

const isShown = ({ differences }: Reading): boolean => differences.length === 0

/**
 * The first read that `suffices`, or else the last one in the time allowed. Fails if that does not find the object.
 * With `part.only`, it reads those fields from `gate`. Without, it reads the whole object, which lives behind `gate`.
 */
export const read = (
  writing: Writing,
  gate: Gate | undefined,
  part: Part,
  suffices: (reading: Reading) => boolean = isShown
): Step<Reading> =>
  Effect.gen(function* () {
    const { call, operation, evidence, expected } = writing
    const { type, definition } = call
    const origin = { name: "read", gate } as const
    const awaited = writing.request.prior === null ? "object" : "value"
    const missing = (): Diagnostic.Diagnostic =>
      Diagnostic.error(
        `Cannot read ${type} after writing it`,
        `The ${gate ? `${gate.name} API` : "service"} says that it does not exist. It was given ${Appearance.limit(call, awaited)} to show it. If it needs longer, the provider's authors can set appearsWithin on ${type}.`
      )
    const attempt = Effect.gen(function* () {
      const result = yield* operation.invoke(
        `read ${type}${part.only ? ` from ${gate?.name}` : ""} after writing it`,
        { ...origin, handler: handlersOf(definition, gate).read },
        HandlerInput.state(definition.own, writing.findable(), part.except),
        { afterWrite: true }
      )
      if (result === null || result === undefined) return { doubt: missing() }
      const [, faults] = writing.merge(origin, expected, result, { ...part, filling: true })
      yield* call.report(faults)
      const doubt =
        Recognition.foreign(call, expected, result) ??
        (part.only ? Recognition.unrelated(call, result) : Recognition.blank(call, expected, result))
      return doubt ? { doubt } : { result, ...evidence.compare(origin, expected, result, part) }
    })
    const last = yield* Appearance.afterWrite<Reading | Miss>(call, attempt, (one) =>
      isMiss(one) ? awaited : suffices(one) ? undefined : "value"
    )
    if (!isMiss(last)) return last
    if (awaited === "object" && !part.only)
      writing.record(Recognition.isNameless(call, expected) ? null : writing.progress.state, [], true)
    return yield* new Diagnostic.Failure([last.doubt])
  })

/** Fails with an error for each difference between what was written and `result`. `state` is then what is true. */
export const insist = (
  writing: Writing,
  differences: ReadonlyArray<Violation>,
  result: Value.Value,
  state: () => Value.Value
): Step => {
  if (differences.length === 0) return Effect.void
  writing.record(state())
  return writing.call.report(Disagreement.errors(writing.call, differences, { ...writing.request, result }))
}
