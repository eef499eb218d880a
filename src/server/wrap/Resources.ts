/**
 * The read, plan and apply of one of the child's resources, or of ours that replaces it. Each takes our marks out of the
 * private state, passes the guard, asks the child, and marks its reply. `Arrivals.ts` has the other calls.
 */

import * as Effect from "effect/Effect"
import * as Admission from "../../guard/Admission.ts"
import * as Successor from "../../guard/Successor.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Value from "../../model/value/Value.ts"
import * as Calls from "../protocol/Calls.ts"
import { fromCapabilities, toDeferred } from "../protocol/Convert.ts"
import * as Gating from "./Gating.ts"
import * as Link from "./Link.ts"
import * as Marks from "./Marks.ts"
import * as Postponed from "./Postponed.ts"
import * as SavedPlan from "./SavedPlan.ts"
import type { Intercept, Wrapper } from "./Subject.ts"
import * as Validators from "./Validators.ts"
import { idOf, locate, textsOf } from "./Whereabouts.ts"

const nonEmpty = (names: ReadonlyArray<string>) => (names.length > 0 ? names : undefined)

export const make = ({ protocol, link }: Wrapper): ReadonlyArray<readonly [string, Intercept]> => {
  const Read = Link.codec(Calls.ReadResource, protocol)
  const Plan = Link.codec(Calls.PlanResourceChange, protocol)
  const Apply = Link.codec(Calls.ApplyResourceChange, protocol)
  /** For each type that this launch has refreshed, whether every object proved to be on the provider's target. */
  const vouched = new Map<string, boolean>()
  const savedCreates = Effect.runSync(Effect.cached(SavedPlan.creates))

  const read: Intercept = Effect.fnUntraced(function* (subject, bytes) {
    const { type } = subject
    const { request, marks, sent, mark } = yield* Marks.unmark(Read, bytes)
    const { call, target, here } = yield* locate(subject, marks)
    const outcome = yield* subject.admit({
      patience: Admission.keepsState,
      needs: subject.gated.whole,
      ...fromCapabilities(request.client)
    })
    yield* subject.conceal(request.prior)
    const reply =
      outcome === "proceed"
        ? yield* subject.ask(Read.path, sent)
        : Read.reply.encode({
            value: request.prior,
            identity: request.identity,
            private: Read.request.decode(sent).private,
            deferred: toDeferred({ deferred: outcome === "defer" })
          })
    const { value, deferred, diagnostics: said = [] } = Read.reply.decode(reply)
    yield* subject.concealInReply(value)
    const failed = said.some(Link.isError)
    if (!failed && Link.isNull(value)) yield* subject.report(target.doubts(marks.spelling))
    // Only a read that reached the service records the target. A replacement of ours answers even while it has to wait.
    const unread = call.waitsFor.length > 0
    const found = outcome === "proceed" && !failed && !deferred && !unread
    const matches = marks.target !== undefined && here !== undefined && target.unconfirmed().length === 0
    vouched.set(type, (found || matches) && (vouched.get(type) ?? true))
    return mark(reply, { ...Marks.ofObject(marks), ...(found && here), unread: (unread && !marks.target) || undefined })
  })

  const plan: Intercept = Effect.fnUntraced(function* (subject, bytes) {
    const { type } = subject
    const { request, marks, sent, mark } = yield* Marks.unmark(Plan, bytes)
    const { call, target, here } = yield* locate(subject, marks)
    const needs = yield* subject.needs(request.config)
    const admission = { needs, ...fromCapabilities(request.client) }
    const outcome = yield* subject.admit({ ...admission, patience: Admission.planning(false) })
    yield* subject.conceal(request.prior, request.config)
    // The child may send requests as it plans, so it is not asked while it cannot be configured or its type is gated.
    const waits = call.waitsFor.length > 0
    const held = waits || !Gating.isOpen(subject.gated, call.runtime)
    let reply = yield* held && !subject.replacement
      ? Postponed.plan(link, Plan, subject, sent, outcome === "defer" ? undefined : marks)
      : subject.ask(Plan.path, sent)
    if (outcome === "defer") reply = Plan.inReply(reply, { deferred: toDeferred({ deferred: true }) })
    if (!Link.isNull(request.prior)) {
      if (outcome === "wait" && Plan.reply.decode(reply).replace?.length) {
        const { diagnostics } = Admission.admit(call, { ...admission, patience: Admission.planning(true) })
        yield* subject.report(diagnostics.filter(Diagnostic.isError))
      }
      return mark(reply, Marks.ofObject(marks))
    }

    // The delete of a replacement gets the bytes of its create's plan, so they keep the old object's target. A tainted
    // object's own bytes do not get this far: only its refresh in this launch can vouch for it.
    const place = marks.target ? Marks.ofObject(marks) : vouched.get(type) ? here : { unread: waits || undefined }
    const { names } = call.runtime.waivers
    const hasTarget = target.planned() !== null
    const config =
      (hasTarget || names.length > 0) && !subject.replacement && !Link.isNull(request.config)
        ? yield* subject.decode(request.config)
        : undefined
    const digest =
      config && Value.isKnown(config.value) ? yield* Postponed.digestOf(subject, request.config) : undefined
    const create = hasTarget ? { type, config: digest, target: textsOf(target.planned()) ?? {} } : undefined
    const waivers = config ? Validators.inUse(type, config.block, config.value, names) : []
    const { pending = [] } = Successor.record(call, needs, [])
    return mark(reply, { ...place, create, gates: nonEmpty(pending), waivers: nonEmpty(waivers) })
  })

  const apply: Intercept = Effect.fnUntraced(function* (subject, bytes) {
    const { type } = subject
    const { request, marks, sent, mark } = yield* Marks.unmark(Apply, bytes)
    const applied = yield* Postponed.digestOf(subject, request.config)
    const action = Link.isNull(request.prior) ? "create" : Link.isNull(request.planned) ? "delete" : "update"
    const id = action === "delete" ? yield* idOf(subject, request.prior) : null
    const { call, target, here, differs } = yield* locate(subject, marks, id)
    const hasTarget = target.current() !== null
    if (action === "create") {
      if (hasTarget) yield* subject.report(SavedPlan.check(yield* savedCreates, { type, config: applied }, differs))
    } else {
      yield* subject.report(target.unconfirmed())
      const needsRecord = action === "delete" && hasTarget
      if (!marks.target && (marks.unread || (needsRecord && Marks.haveRoom(request.private))))
        yield* subject.report(target.unrecorded())
    }
    const needs = yield* subject.needs(request.config)
    const waivers = marks.waivers?.map((name) => [name, name.slice(type.length + 1)])
    yield* action === "delete" && !subject.replacement
      ? subject.report(Successor.beforeDelete(call, needs, { pending: marks.gates, waivers }))
      : subject.admit({ patience: Admission.cannotWait(action), needs })
    yield* subject.conceal(request.prior, request.config)
    const reply = yield* subject.ask(Apply.path, sent)
    const { value, diagnostics = [] } = Apply.reply.decode(reply)
    yield* subject.concealInReply(value)
    // A write that failed has not found the object, so the spelling of its target is left for a read to renew.
    const place = action !== "create" && marks.target ? { target: marks.target, spelling: marks.spelling } : here
    return mark(reply, { ...place, applied: diagnostics.some(Link.isError) ? undefined : applied })
  })

  return [
    ["ReadResource", read],
    ["PlanResourceChange", plan],
    ["ApplyResourceChange", apply]
  ]
}
