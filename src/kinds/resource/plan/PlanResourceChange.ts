/** Answers a plan. It works whatever is unknown, and sends no request but those of the author's checks. */

import * as Effect from "effect/Effect"
import * as GateRecord from "../../../gates/GateRecord.ts"
import type { Routing } from "../../../gates/Routing.ts"
import * as Admission from "../../../guard/Admission.ts"
import * as Successor from "../../../guard/Successor.ts"
import { checkPlan } from "../../../model/contract/PlanCheck.ts"
import { couldBecome } from "../../../model/contract/ResultCheck.ts"
import * as Diagnostic from "../../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../../model/diagnostic/Prose.ts"
import * as Findings from "../../../model/rules/Findings.ts"
import * as Walk from "../../../model/schema/Walk.ts"
import * as Draft from "../../../model/value/Draft.ts"
import * as Value from "../../../model/value/Value.ts"
import type { Work } from "../../runtime/Answer.ts"
import * as Inherited from "../../runtime/Inherited.ts"
import * as ProviderFault from "../../runtime/ProviderFault.ts"
import * as Validate from "../../runtime/Validate.ts"
import * as Private from "../../state/Private.ts"
import * as Removal from "../Removal.ts"
import type { ResourceCall } from "../ResourceDefinition.ts"
import type { Planned, PlanRequest } from "../ResourceRequests.ts"
import * as Adoption from "./Adoption.ts"
import * as PlanHook from "./PlanHook.ts"
import { type Proposal, propose } from "./ProposedNew.ts"
import * as ServiceChecks from "./ServiceChecks.ts"
import * as UnknownInherited from "./UnknownInherited.ts"
import * as Vouching from "./Vouching.ts"

type Diagnostics = ReadonlyArray<Diagnostic.Diagnostic>

const deletesFirst =
  "This object is replaced, and the old one is deleted before that is known. Set create_before_destroy in its lifecycle block, or apply what it depends on first."

/** The same call, and the names of the settings that defaults, rules and the plan hook read through it. */
const watch = (call: ResourceCall): readonly [ResourceCall, ReadonlySet<string>] => {
  const read = new Set<string>()
  const noting =
    <A>(get: (name: string) => A) =>
    (name: string): A => {
      read.add(name)
      return get(name)
    }
  const { runtime } = call
  return [{ ...call, runtime: { ...runtime, value: noting(runtime.value), revealed: noting(runtime.revealed) } }, read]
}

const undecidedRules = (findings: ReadonlyArray<Findings.Finding>): Diagnostics => {
  if (findings.length === 0) return []
  const [ids, subjects] = [findings.map(({ id }) => id), findings.map(Findings.subjectOf)].map((all) =>
    Prose.list([...new Set(all)].slice(0, 10))
  )
  const detail = `Whether ${subjects || "the object"} passes ${ids} is not known until apply. ${deletesFirst}`
  return [Diagnostic.warning("A rule cannot be checked before this replacement", detail)]
}

/** `provider_gates` never makes a change of its own, so that state from before it existed plans empty. */
const gateRecord = (
  call: ResourceCall,
  routing: Routing,
  filled: Draft.Draft,
  { planned, changing }: Proposal,
  prior: Value.Value,
  doubts: Adoption.Doubts,
  settingsRead: ReadonlySet<string>
): Value.Value => {
  const { own, root } = call.definition
  const before = Value.get(prior, GateRecord.attribute)
  if (!changing) return before
  const record = routing.record(routing.dropped(filled))
  // Unknown inputs may turn out to change nothing but what is adopted, and the final plan then keeps the prior record.
  const mayStay =
    prior !== null &&
    !routing.clearsUnread &&
    (Draft.hasUnknown(filled) || [...settingsRead].some((name) => !Value.isKnown(call.runtime.value(name)))) &&
    couldBecome(own.shape.type, Draft.slotsAsUnknown(Adoption.without(doubts, planned, prior, "sent")), prior)
  return mayStay && !couldBecome(Walk.member(root.shape, GateRecord.attribute).type, record, before)
    ? Value.unknown
    : record
}

export const plan = (given: ResourceCall, request: PlanRequest): Work<Planned> =>
  Effect.gen(function* () {
    const [call, settingsRead] = watch(given)
    const { definition } = call
    const { prior, config, deferralAllowed } = request
    const stored = yield* Private.decode(request.private)
    const known = Private.ofObject(stored)
    const routing = Removal.route(call, config, prior, known)
    if (config === null) {
      const verdict = Admission.admit(call, {
        patience: Admission.planning(false),
        needs: routing.objectNeeds,
        deferralAllowed
      })
      yield* call.report([...verdict.diagnostics, ...call.target.unconfirmed()])
      return {
        planned: null,
        replace: [],
        private: Private.revise(request.private, stored, known),
        deferred: verdict.outcome === "defer"
      }
    }

    const { filled, inherited } = Inherited.fill(call, config)
    const doubts = Adoption.doubts(call, known)
    const wanted = Adoption.withoutGuesses(doubts, filled, prior, config)
    const proposal = yield* propose(call, wanted, prior, doubts, routing.clearsUnread)
    const { changing, hooked } = proposal
    const unknown = inherited.filter((name) => !Value.isKnown(call.runtime.value(name)))
    const unchanged =
      proposal.replace.length > 0 && unknown.length > 0 && UnknownInherited.unchanged(call, unknown, config, prior)
    const { replace } = unchanged
      ? yield* propose(
          call,
          Adoption.withoutGuesses(doubts, unchanged, prior, config),
          prior,
          doubts,
          routing.clearsUnread
        )
      : proposal
    const planned = GateRecord.set(definition, proposal.planned, () =>
      gateRecord(call, routing, filled, proposal, prior, doubts, settingsRead)
    )
    const replacing = replace.length > 0
    // An object that has moved needs its gate only to be changed, and a value that needs it has already said so.
    const touched = definition.gate || (changing && !routing.valueNeeds.some(({ certain }) => certain))
    const needs = [...(touched ? routing.objectNeeds : []), ...routing.valueNeeds]
    // Under -replace, the CLI goes on from a plan with no change to a create, and only the bytes tell of the old object.
    if (prior === null) needs.push(...routing.predecessorNeeds())
    const verdict = Admission.admit(call, {
      patience: Admission.planning(replacing),
      needs,
      settings: inherited,
      deferralAllowed
    })
    const rules = Validate.rules(call, config, filled, prior, replacing)
    yield* call.report([
      ...verdict.diagnostics,
      ...(changing ? call.target.unconfirmed() : []),
      ...(replacing ? [] : Removal.review(call, routing, filled, known)),
      ...(changing && !replacing && verdict.outcome !== "refuse" ? routing.moving() : []),
      ...(unchanged && !replacing ? [UnknownInherited.warning(call.type, unknown)] : []),
      ...(replacing
        ? []
        : Vouching.errors(call, config, Adoption.unproven(doubts, wanted, prior, known.fresh === true))),
      ...(replacing || hooked.length === 0 || !Value.isKnown(config)
        ? []
        : PlanHook.unwritten(call, Removal.route(call, config, prior, { ...known, hooked }), hooked, prior, planned)),
      ...rules.diagnostics,
      ...(replacing ? undecidedRules(rules.undecided) : []),
      ...ProviderFault.plan(call, checkPlan(call.block, prior, config, planned))
    ])
    const found = changing ? yield* ServiceChecks.run(call, routing, { config, prior, planned }, replacing) : []
    const checks = Validate.waive(call, config, found)
    if (found.length > 0)
      yield* call.report([...checks.diagnostics, ...(replacing ? undecidedRules(checks.undecided) : [])])

    // The delete of a replacement gets the bytes of the create's first plan, so they carry both what that relies on
    // and what is known of the old object. A tainted object's own bytes do not get this far. That case is told by there
    // being none, so the plan of an object that exists is always stamped.
    const successor = prior === null && {
      ...(request.private.length === 0 && { spelling: call.target.spelling }),
      ...Successor.record(call, needs, [...rules.reliedOn, ...checks.reliedOn], settingsRead)
    }
    const encode = prior === null ? Private.encode : Private.stamped
    return {
      planned,
      replace,
      private: encode({ ...known, imported: undefined, hooked: replacing ? undefined : hooked, ...successor }),
      deferred: verdict.outcome === "defer"
    }
  })
