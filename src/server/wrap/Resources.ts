/**
 * The read, plan and apply of one of the child's resources, or of ours that replaces it. Each takes our marks out of the
 * private state, checks the target and the gates, asks the child, and marks its reply. `Arrivals.ts` has the other calls.
 */
import * as Consent from "../../gates/Consent.ts"
import * as Admission from "../../kinds/runtime/Admission.ts"
import * as Calls from "../protocol/Calls.ts"
import { fromCapabilities, toDeferred, toDiagnostics } from "../protocol/Convert.ts"
import * as Guard from "./Guard.ts"
import * as Link from "./Link.ts"
import * as Marks from "./Marks.ts"
import * as Postponed from "./Postponed.ts"
import type { Intercept, Wrapper } from "./Subject.ts"
import * as Validators from "./Validators.ts"

const untilApply = Admission.untilApply(
  () => "If it is needed and they are off, the apply fails before it sends anything for this object."
)

const nonEmpty = (names: ReadonlyArray<string>): ReadonlyArray<string> | undefined =>
  names.length > 0 ? [...new Set(names)] : undefined

export const make = ({ protocol, link }: Wrapper): ReadonlyArray<readonly [string, Intercept]> => {
  const Read = Link.codec(Calls.ReadResource, protocol)
  const Plan = Link.codec(Calls.PlanResourceChange, protocol)
  const Apply = Link.codec(Calls.ApplyResourceChange, protocol)

  const read: Intercept = async (subject, bytes) => {
    const { type } = subject
    const { request, marks, sent, mark } = Marks.unmark(Read, bytes)
    const configured = subject.configured()
    const warnings = Guard.check(configured, type, marks)
    const { outcome, diagnostics } = subject.admit({
      patience: Admission.keepsState,
      needs: subject.gated.whole,
      ...fromCapabilities(request.client)
    })
    if (outcome !== "proceed") {
      const { prior: value, identity } = request
      return Read.reply.encode({
        value,
        identity,
        private: request.private,
        deferred: toDeferred({ deferred: outcome === "defer" }),
        diagnostics: toDiagnostics(diagnostics)
      })
    }
    await subject.conceal(request.prior)
    const reply = await subject.ask(Read, sent, warnings)
    const { value, deferred, diagnostics: said = [] } = Read.reply.decode(reply)
    await subject.concealInReply(value)
    const failed = said.some(Validators.isError)
    if (!failed && Link.isNull(value)) Guard.gone(configured, type, marks)
    // Only a read that reached the service records the target. A replacement of ours answers even while it has to wait.
    const found = !failed && !deferred && configured.waitsFor.length === 0
    return mark(reply, (found ? Guard.here(configured) : undefined) ?? Marks.whereabouts(marks))
  }

  const plan: Intercept = async (subject, bytes) => {
    const { type } = subject
    const { request, marks, sent, mark } = Marks.unmark(Plan, bytes)
    const configured = subject.configured()
    const warnings = Guard.check(configured, type, marks)
    const needs = await subject.needs(request.config)
    const { outcome, diagnostics } = subject.admit({
      patience: untilApply,
      needs,
      ...fromCapabilities(request.client)
    })
    await subject.conceal(request.prior, request.config)
    // The child may send requests as it plans, so it is not asked while it cannot be configured or its type is gated.
    const held =
      configured.waitsFor.length > 0 ||
      subject.gated.whole.some(({ gate }) => configured.runtime.decide(gate).state !== "open")
    let reply =
      held && !subject.replacement
        ? Plan.warned(await Postponed.plan(link, Plan, subject, sent), toDiagnostics([...warnings, ...diagnostics]))
        : await subject.ask(Plan, sent, [...warnings, ...diagnostics])
    if (outcome === "defer") reply = Plan.inReply(reply, { deferred: toDeferred({ deferred: true }) })
    if (!Link.isNull(request.prior)) return mark(reply, Marks.whereabouts(marks))

    // The delete of a replacement gets the bytes of its create's plan, so they keep the old object's target,
    // and name the gates and waivers without which the create would fail after that delete.
    const { names } = configured.runtime.waivers
    const schema = names.length > 0 && !subject.replacement ? await subject.described() : undefined
    const waivers = schema
      ? Validators.inUse(type, schema.block, Link.decode(schema.type, request.config, "configuration"), names)
      : []
    const gates = needs.flatMap(({ gate }) => (configured.runtime.decide(gate).state === "closed" ? [] : gate.name))
    return mark(reply, {
      ...(Marks.whereabouts(marks) ?? Guard.here(configured)),
      gates: nonEmpty(gates),
      waivers: nonEmpty(waivers)
    })
  }

  const apply: Intercept = async (subject, bytes) => {
    const { type } = subject
    const { request, marks, sent, mark } = Marks.unmark(Apply, bytes)
    const configured = subject.configured()
    const action = Link.isNull(request.prior) ? "create" : Link.isNull(request.planned) ? "delete" : "update"
    const warnings = Guard.check(configured, type, marks)
    if (action !== "create") Guard.found(configured, type, marks)
    if (action === "delete") Guard.successor(configured, type, marks)
    // The gates that the create of a replacement needs must be open before its delete.
    const pending =
      action === "delete"
        ? configured.runtime.resolved.declaration.gates.filter(({ name }) => marks.gates?.includes(name))
        : []
    const needs = [...(await subject.needs(request.config)), ...pending.map((gate) => Consent.ofSuccessor(gate, type))]
    subject.admit({ patience: Admission.cannotWait(action), needs })
    await subject.conceal(request.prior, request.config)
    const reply = await subject.ask(Apply, sent, warnings)
    await subject.concealInReply(Apply.reply.decode(reply).value)
    // A write that failed has not found the object, so the spelling of its target is left for a read to renew.
    return mark(reply, (action === "create" ? undefined : Marks.whereabouts(marks)) ?? Guard.here(configured))
  }

  return [
    ["ReadResource", read],
    ["PlanResourceChange", plan],
    ["ApplyResourceChange", apply]
  ]
}
