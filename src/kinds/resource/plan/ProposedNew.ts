/** Builds the planned value of an object: its configuration, the plan hook's answers, and what it keeps from its prior state. */

import * as Effect from "effect/Effect"
import * as Target from "../../../guard/Target.ts"
import * as TargetGuard from "../../../guard/TargetGuard.ts"
import * as Diagnostic from "../../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../../model/diagnostic/Prose.ts"
import * as Compare from "../../../model/schema/Compare.ts"
import * as Field from "../../../model/schema/Field.ts"
import * as Pairing from "../../../model/schema/Pairing.ts"
import * as Walk from "../../../model/schema/Walk.ts"
import * as Draft from "../../../model/value/Draft.ts"
import * as Equality from "../../../model/value/Equality.ts"
import * as Path from "../../../model/value/Path.ts"
import * as Value from "../../../model/value/Value.ts"
import type { ResourceCall } from "../ResourceDefinition.ts"
import * as Adoption from "./Adoption.ts"
import * as PlanHook from "./PlanHook.ts"
import * as PriorSpelling from "./PriorSpelling.ts"
import * as PriorValues from "./PriorValues.ts"
import * as RequiresReplace from "./RequiresReplace.ts"

export interface Proposal {
  readonly planned: Value.Value
  readonly replace: ReadonlyArray<Path.Path>
  /** Whether anything changes that a handler must hear of. */
  readonly changing: boolean
  /** The attributes that change because the plan hook says so. */
  readonly hooked: ReadonlyArray<string>
}

/** Why two elements of a collection cannot both be there: they share a key, or the CLI would count them as one. */
const repeat = (field: Field.Field, elements: ReadonlyArray<Draft.Draft>, text: Compare.Text): string | undefined => {
  const { shape } = field
  const [element, names] = [Walk.member(shape, 0) as Field.ObjectShape, Pairing.keyOf(field)]
  const keys = names.length === 0 ? [] : elements.flatMap((one) => Pairing.identity(element, names, one, text) ?? [])
  if (new Set(keys).size < keys.length) return `have the same ${Prose.list(names)}, which must identify one`
  const merges =
    shape.kind === "set" && Field.nested(shape) && Equality.distinct(element.type, elements).length < elements.length
  return merges ? "are the same once their defaults are filled in" : undefined
}

const mayRepeat = Field.anywhere((field) => field.shape.kind === "set" || Pairing.keyOf(field).length > 0)

const repeats = (root: Field.Field, filled: Draft.Draft): ReadonlyArray<Diagnostic.Diagnostic> => {
  const found: Array<Diagnostic.Diagnostic> = []
  if (!mayRepeat(root.shape)) return found
  Walk.visit(root, filled, ({ field, value, path, secret }) => {
    const why = Value.isArray(value) && value.length > 1 && repeat(field, value, Compare.at(root, path))
    if (!why) return
    const name = Path.format(path)
    const detail = `Two elements of ${name} ${why}. Remove one of them.`
    found.push(Diagnostic.error(`${name} has an element twice`, detail, secret ? undefined : path))
  })
  return found
}

/** The attributes in which the hook's answers differ from what the plan would have had without them. */
const hookedNames = (
  { fields }: Field.ObjectShape,
  withHook: Draft.Draft,
  without: Draft.Draft
): ReadonlyArray<string> =>
  [...fields]
    .filter(([name, { shape }]) => !Equality.equals(shape.type, Value.get(withHook, name), Value.get(without, name)))
    .map(([name]) => name)

/** The draft as a plan: each slot becomes an unknown, with what its `refine` option promises. */
const refined = (shape: Field.Shape, draft: Draft.Draft): Value.Value =>
  Draft.slotsAsUnknown(
    Walk.mapFields(shape, draft, ({ options: { refine } }, value) =>
      Value.isSlot(value) && refine ? new Value.Unknown(refine) : value
    )
  )

/** The CLI reads a write-only attribute of an unknown element as set, so that element is planned member by member. */
const withoutWriteOnly = ({ shape, options }: Field.Field, value: Draft.Draft): Draft.Draft => {
  if (options.writeOnly) return null
  const fields = Field.isSingle(shape) ? [] : [...(Field.nested(shape)?.fields ?? [])]
  if (!fields.some(([, field]) => field.options.writeOnly)) return value
  const spelledOut = new Map(fields.map(([name, field]) => [name, field.options.writeOnly ? null : Value.unknown]))
  return Value.mapMembers(value, (element) => (Value.isUnknown(element) ? spelledOut : element))
}

/** `filled` is the configuration with its defaults and slots. `forced` makes it an update although no value changes. */
export const propose = (
  call: ResourceCall,
  filled: Draft.Draft,
  prior: Value.Value,
  doubts: Adoption.Doubts,
  forced = false
): Effect.Effect<Proposal, Diagnostic.Failure> =>
  Effect.gen(function* () {
    const { own, options } = call.definition
    const { shape } = own
    const visible = own.holdsSecret ? Walk.mapFields(shape, filled, withoutWriteOnly) : filled
    const spelled = PriorSpelling.respell(shape, visible, prior)
    const wanted = options.plan
      ? PriorSpelling.respell(shape, yield* PlanHook.run(call, spelled, prior), prior)
      : spelled
    yield* call.report(repeats(own, wanted))
    if (prior === null)
      return {
        planned: TargetGuard.record(refined(shape, wanted), call.target.planned()),
        replace: [],
        changing: true,
        hooked: []
      }

    const steady = PriorValues.keep(shape, wanted, prior, PriorValues.always)
    const changing = forced || !Equality.equals(shape.type, Adoption.without(doubts, steady, prior, "sent"), prior)
    const planned = new Map(
      (changing
        ? refined(shape, PriorValues.keep(shape, wanted, prior, PriorValues.unlessInDoubt))
        : Draft.slotsAsUnknown(steady)) as Value.Entries
    )
    if (planned.has(Target.attribute)) planned.set(Target.attribute, Value.get(prior, Target.attribute))
    const hooked =
      options.plan && changing
        ? hookedNames(shape, steady, PriorValues.keep(shape, spelled, prior, PriorValues.always))
        : []
    return {
      planned,
      hooked,
      replace: changing ? RequiresReplace.paths(own, prior, Adoption.without(doubts, steady, prior, "replaced")) : [],
      changing
    }
  })
