/** Turns what a handler returned into a value, says what was wrong with it, and merges the rest into the object. */
import * as Violation from "../../model/contract/Violation.ts"
import type { Diagnostic } from "../../model/diagnostic/Diagnostic.ts"
import type * as Field from "../../model/schema/Field.ts"
import * as Plain from "../../model/schema/Plain.ts"
import type { Gate } from "../../model/schema/References.ts"
import * as Walk from "../../model/schema/Walk.ts"
import type { Path } from "../../model/value/Path.ts"
import * as Value from "../../model/value/Value.ts"
import { ValueError } from "../../model/value/ValueError.ts"
import * as Merge from "../state/Merge.ts"
import * as Replies from "../state/Replies.ts"
import type { Call } from "./Call.ts"
import * as Misspelling from "./Misspelling.ts"
import * as ProviderFault from "./ProviderFault.ts"

const showable = (plain: unknown): Value.Value => {
  try {
    return Plain.infer(plain) ?? String(plain)
  } catch (error) {
    if (!(error instanceof ValueError)) throw error
    return "(too large to show)"
  }
}

/** What was planned and what came back at `path`. Positions in a set do not line up, so the path ends at one. */
const compared = (
  shape: Field.Shape,
  expected: Value.Value,
  plain: unknown,
  path: Path,
  depth = 0
): Pick<Violation.Violation, "path" | "expected" | "actual"> => {
  const step = path[depth]
  if (step === undefined || shape.kind === "set")
    return { path: path.slice(0, depth), expected, actual: showable(plain) }
  const key = typeof step === "object" ? step.key : step
  const member = shape.kind === "one" ? plain : (plain as Readonly<Record<string, unknown>> | undefined)?.[key]
  return compared(Walk.member(shape, key), Value.get(expected, key), member, path, depth + 1)
}

const isInfinite = (value: Value.Value<Value.Marker>): boolean => typeof value === "number" && !Number.isFinite(value)

/** The CLI cannot write an infinity to its state file, so the object would go unrecorded. */
const finite = (shape: Field.Shape, typedResult: Merge.Result, problems: Array<Plain.Problem>): Merge.Result =>
  Walk.transform(shape, typedResult, (value, place) => {
    const { kind } = place.shape
    if ((kind !== "number" && kind !== "dynamic") || !Value.some(value, isInfinite)) return value
    problems.push({ path: Walk.pathOf(place), reason: "must be finite" })
    return Value.missing
  })

/** An id that came back as a number is still a fault, but without it nothing could find the object again. */
const withNumbersAsText = ({ fields }: Field.ObjectShape, typedResult: Merge.Result, result: unknown): Merge.Result =>
  Value.mapMembers(typedResult, (member, name) => {
    if (member !== Value.missing || fields.get(String(name))?.shape.kind !== "string") return member
    const given = (result as Readonly<Record<string, unknown>> | null | undefined)?.[name]
    return Number.isSafeInteger(given) || typeof given === "bigint" ? String(given) : member
  })

/** The handler that gave a result, and the gate under whose name the author gave it. */
export interface Origin {
  readonly name: "create" | "read" | "update" | "write" | "import" | "open"
  readonly gate?: Gate | undefined
}

/** As the author wrote it, such as `read` or `beta.write`. */
export const nameOf = ({ name, gate }: Origin): string => (gate ? `${gate.name}.${name}` : name)

const interpretationOf = ({ definition }: Call, { name }: Origin): Replies.Interpretation => ({
  from: name === "import" || name === "read" ? name : "write",
  zeroIsNull: definition.kind.managed ? "in the result" : undefined
})

/** Whether the place is in an unread attribute that is not taken from this result. Its mask may have any type. */
const isIgnored = (shape: Field.Shape, base: Value.Value, path: Path, { from }: Replies.Interpretation): boolean =>
  Walk.along(shape, path).some(([, { options }]) => options.unread) &&
  !(from === "write" && Value.isUnknown(Walk.at(base, path)))

export interface Merged {
  /** The object with every usable member of the result. */
  readonly state: Value.Value
  /** The members of the wrong type or under the wrong name, which were left out. */
  readonly problems: ReadonlyArray<Plain.Problem>
}

/** Lays the `result` of a handler over `base`, once for each side. */
export const merge = (
  call: Call,
  handler: Origin,
  base: Value.Value,
  result: unknown,
  sides: ReadonlyArray<Merge.Side>
): Merged => {
  const { shape } = call.definition.own
  const found: Array<Plain.Problem> = []
  const misspellings: Array<Plain.Misspelling> = []
  const given = Plain.fromPartial(shape, result ?? {}, { problems: found, misspellings })
  const typed = finite(shape, given, found)
  const interpretation = interpretationOf(call, handler)
  const problems = found.filter(({ path }) => !isIgnored(shape, base, path, interpretation))
  const usable = problems.length > 0 ? withNumbersAsText(shape, typed, result) : typed
  const typedResult = Replies.withKnownKeys(shape, base, usable)
  call.conceal(typedResult)
  return {
    state: sides.reduce(
      (value: Value.Value, side) => Merge.merge(shape, value, typedResult, { ...interpretation, ...side }),
      base
    ),
    problems: [...problems, ...Misspelling.problems(call.definition, misspellings, sides)]
      .slice(0, ProviderFault.mostShown)
      .map(({ path, reason }) => ({ path, reason: call.scrub(reason) }))
  }
}

/** Errors for the problems in the result of a write, each with what was planned and what came back. */
export const againstPlan = (
  call: Call,
  handler: string,
  planned: Value.Value,
  result: unknown,
  problems: ReadonlyArray<Plain.Problem>
): ReadonlyArray<Diagnostic> => {
  // Whether the values may be shown depends on all that they hold, which can be more than the path names.
  const found = problems.flatMap(({ path, reason }) =>
    Violation.complete(call.block, [{ reason, ...compared(call.definition.own.shape, planned, result, path) }]).map(
      (one) => ({ ...one, path })
    )
  )
  return ProviderFault.unusable(call, handler, found)
}
