/** Recorded plans and results: whether the checks refuse what the CLIs refused, and at the same places. */
import { isDeepStrictEqual } from "node:util"
import { checkPlan, checkWriteOnly } from "../../src/model/contract/PlanCheck.ts"
import { checkKnown, checkResult } from "../../src/model/contract/ResultCheck.ts"
import * as Wire from "../../src/model/schema/Wire.ts"
import * as Equality from "../../src/model/value/Equality.ts"
import type { Path } from "../../src/model/value/Path.ts"
import * as Type from "../../src/model/value/Type.ts"
import * as Value from "../../src/model/value/Value.ts"
import { ValueError } from "../../src/model/value/ValueError.ts"
import { compare, compareType, demand, type Problems, parts, type RecordedPath, reply, request } from "./Recording.ts"
import { type BlockJson, toBlock } from "./SchemaJson.ts"

interface Outcome {
  readonly verdict: string
  readonly errors: ReadonlyArray<{ readonly path: RecordedPath }>
}

export interface Case extends Outcome {
  readonly block: BlockJson
  readonly type: unknown
  readonly prior?: string
  readonly config: string
  readonly proposed_new_state?: string
  readonly planned: string
  readonly planned_as_sent?: string
  readonly new_state?: string
  /** With this flag the CLI forgives a reply that disagrees with what came before, but not one that is invalid. */
  readonly legacy_type_system?: boolean
  readonly tofu?: Outcome
  readonly clis_agree?: boolean
}

type Check = (answer: Value.Value) => ReadonlyArray<{ readonly path: Path }>

/** The recordings write `null` for an element of a set. */
const recordedPath = (declared: Type.Type, value: Value.Value, [step, ...rest]: Path): RecordedPath => {
  if (step === undefined) return []
  const type = value instanceof Value.Dynamic ? value.type : declared
  const key = typeof step === "object" ? step.key : step
  return [type.kind === "set" ? null : key, ...recordedPath(Type.member(type, key), Value.get(value, key), rest)]
}

const judge = (type: Type.Type, hex: string, check: Check): Outcome => {
  const outcome = (answer: Value.Value, found: ReturnType<Check>): Outcome => ({
    verdict: found.length === 0 ? "accepted" : "rejected",
    errors: found.map(({ path }) => ({ path: recordedPath(type, answer, path) }))
  })
  try {
    const answer = reply(type, hex)
    return outcome(answer, check(answer))
  } catch (error) {
    if (error instanceof ValueError) return outcome(null, [error])
    throw error
  }
}

const essence = ({ verdict, errors }: Outcome) => ({
  verdict,
  paths: errors.map(({ path }) => path).sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1))
})

const outcomes = (recorded: Case, found: Outcome): Problems => {
  const { tofu = recorded, clis_agree = true } = recorded
  return [
    ...compare("verdict", recorded.verdict, found.verdict),
    ...compare("error paths", essence(recorded).paths, essence(found).paths),
    ...compare("clis_agree", clis_agree, isDeepStrictEqual(essence(recorded), essence(tofu)))
  ]
}

const plan = (recorded: Case, block: Wire.Block, type: Type.Type): Problems => {
  const prior = request(type, recorded.prior ?? "c0")
  const config = request(type, recorded.config)
  const proposed = request(type, recorded.proposed_new_state ?? recorded.config)
  // The CLI's proposal still holds write-only values, and is otherwise a valid plan.
  const proposalHolds =
    prior === null
      ? Equality.equals(type, proposed, config)
      : checkPlan(block, prior, config, proposed).length === checkWriteOnly(block, proposed).length
  const found = judge(type, recorded.planned, (planned) =>
    recorded.legacy_type_system ? checkWriteOnly(block, planned) : checkPlan(block, prior, config, planned)
  )
  return [
    ...demand(proposalHolds, "proposed_new_state: it does not follow from the configuration"),
    ...outcomes(recorded, found)
  ]
}

const isRefined = (value: Value.Value): boolean => Value.isUnknown(value) && Object.keys(value.refinements).length > 0

const apply = (recorded: Case, newState: string, block: Wire.Block, type: Type.Type): Problems => {
  const legacy = recorded.legacy_type_system
  const prepared = reply(type, recorded.planned)
  const planned = reply(type, recorded.planned_as_sent ?? recorded.planned)
  // The CLI replaces an unknown whose refinements leave only one possibility.
  const narrowed = [...parts(prepared)].some(([, part]) => isRefined(Value.bare(part)))
  const sentAsPrepared = narrowed
    ? checkResult(block, prepared, planned).length === 0
    : Equality.equals(type, prepared, planned)
  const refused = checkPlan(block, request(type, recorded.prior ?? "c0"), request(type, recorded.config), prepared)
  const found = judge(type, newState, (state) => {
    const stages = [
      checkWriteOnly(block, state),
      checkKnown(block, state),
      legacy ? [] : checkResult(block, planned, state)
    ]
    return stages.find((violations) => violations.length > 0) ?? []
  })
  return [
    ...demand(legacy || refused.length === 0, "planned: the CLIs accepted it, and the plan check does not"),
    ...demand(sentAsPrepared, "planned_as_sent: it is not the prepared plan"),
    ...outcomes(recorded, found)
  ]
}

export const check = (recorded: Case): Problems => {
  const block = toBlock(recorded.block)
  const type = Wire.impliedType(block)
  const { new_state: newState } = recorded
  return [
    ...compareType(recorded.type, block),
    ...(newState === undefined ? plan(recorded, block, type) : apply(recorded, newState, block, type))
  ]
}
