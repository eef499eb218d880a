/** Creates, updates or deletes an object. Once the object exists, the reply holds its state, even after a failure. */

import * as Effect from "effect/Effect"
import * as GateRecord from "../../../gates/GateRecord.ts"
import * as Admission from "../../../guard/Admission.ts"
import * as TargetGuard from "../../../guard/TargetGuard.ts"
import { checkResult } from "../../../model/contract/ResultCheck.ts"
import * as Diagnostic from "../../../model/diagnostic/Diagnostic.ts"
import * as Equality from "../../../model/value/Equality.ts"
import * as Value from "../../../model/value/Value.ts"
import { Incomplete, type Work } from "../../runtime/Answer.ts"
import type { Call } from "../../runtime/Call.ts"
import * as Operation from "../../runtime/Operation.ts"
import * as Merge from "../../state/Merge.ts"
import * as Private from "../../state/Private.ts"
import * as Appearance from "../Appearance.ts"
import * as PrivateData from "../PrivateData.ts"
import * as Adoption from "../plan/Adoption.ts"
import * as Removal from "../Removal.ts"
import type { ApplyRequest, Stored } from "../ResourceRequests.ts"
import { write } from "./CreateOrUpdate.ts"
import { remove } from "./Delete.ts"
import * as Disagreement from "./Disagreement.ts"
import { type Progress, Writing } from "./Writing.ts"

const tainted =
  "The object exists and is saved in state, marked as tainted, so the next apply replaces it. To keep it instead, run `terraform untaint` or `tofu untaint` with its address."

const unfound =
  "The service accepted the create, so the object may exist, perhaps under another id. It is saved in state, marked as tainted. Check for it before you apply again, and if it has another id, remove it from state and import it."

const mayExist =
  "The service may have created the object all the same. Check for it, and if it is there, import it before you apply again."

/** What the operator must know after a failed create. `inDoubt` if nothing has shown whether the object was made. */
const adviceOn = (state: Value.Value, inDoubt: boolean): string | undefined => {
  if (state === null) return inDoubt ? mayExist : undefined
  return inDoubt ? unfound : tainted
}

const append = (
  diagnostics: ReadonlyArray<Diagnostic.Diagnostic>,
  text: string
): ReadonlyArray<Diagnostic.Diagnostic> => {
  const last = diagnostics.findLast(Diagnostic.isError)
  return diagnostics.map((one) => (one === last ? { ...one, detail: `${one.detail}\n\n${text}` } : one))
}

export const apply = (call: Call, request: ApplyRequest): Work<Stored> =>
  Effect.gen(function* () {
    const { own, root } = call.definition
    const { planned, config } = request
    const known = yield* Private.decode(request.private)
    const prior = planned === null ? request.prior : Adoption.into(Adoption.doubts(call, known), planned, request.prior)
    // The create of a replacement is sent the old object's private data, which a new object must not see.
    if (prior !== null) PrivateData.load(call, known)
    if (planned === null)
      return prior === null ? { state: null, private: request.private } : yield* remove(call, prior, known)

    const routing = Removal.route(call, config, prior, known)
    const spelling = prior === null ? call.target.spelling : known.spelling
    const before: Progress = { state: prior, home: routing.home, faults: [] }
    const stored = ({ state, home }: Progress, created = known.created): Stored => {
      const recorded = prior === null ? TargetGuard.record(state, call.target.current()) : state
      return {
        state: Value.isKnown(recorded) ? recorded : Merge.distinct(root.shape, Value.openAsNull(recorded)),
        private: Private.encode({
          home: home?.name,
          moving: state !== null && !home && (known.moving || routing.destination !== undefined),
          origin: prior === null ? Adoption.created(call) : known.origin,
          spelling,
          created,
          data: PrivateData.store(call),
          ...Removal.record(call, state)
        })
      }
    }
    const mustRead = Adoption.isCheckable(own.shape, request.prior, prior)
    // A change of waivers or time-outs alone is nothing that the service hears of.
    if (prior !== null && !mustRead && !routing.clearsUnread && Equality.equals(own.shape.type, prior, planned))
      return stored({ ...before, state: planned })

    const action = prior === null ? "create" : "update"
    const needs = [...routing.objectNeeds, ...routing.valueNeeds]
    yield* call.report([
      ...Admission.admit(call, { patience: Admission.cannotWait(action), needs }).diagnostics,
      ...call.target.unconfirmed(),
      ...(prior !== null && known.unplaced ? call.target.unrecorded() : [])
    ])
    const stamp = (failed: boolean) => (prior === null ? Appearance.stamp(call, failed) : Effect.undefined)

    const failure = (diagnostics: ReadonlyArray<Diagnostic.Diagnostic>, body: Stored, inDoubt: boolean) => {
      const advice = prior === null && adviceOn(body.state, inDoubt)
      return new Incomplete(advice ? append(diagnostics, advice) : diagnostics, body)
    }
    const written = yield* Operation.run<Progress, Progress>(call, action, config, (operation) =>
      write(new Writing(call, operation, { ...request, prior }, routing, known.origin !== "created"), mustRead)
    ).pipe(
      Effect.catch(({ diagnostics, progress = before, abandoned }) => {
        // What a failed update never learnt stays as it was.
        const learnt =
          prior === null ? progress.state : Merge.merge(own.shape, progress.state, prior, { filling: true })
        const state = GateRecord.update(
          call.definition,
          progress.home,
          Value.openAsNull(learnt),
          routing.lingering("failure")
        )
        return Effect.flatMap(stamp(true), (created) =>
          Effect.fail(
            failure(
              [...progress.faults, ...diagnostics],
              stored({ ...progress, state }, created),
              progress.unfound === true || (state === null && abandoned)
            )
          )
        )
      })
    )
    const body = stored(written, yield* stamp(false))
    const broken = Disagreement.errors(call, checkResult(call.block, planned, body.state), {
      prior,
      config,
      planned,
      result: body.state
    })
    return broken.length > 0 ? yield* Effect.fail(failure(broken, body, false)) : body
  })
