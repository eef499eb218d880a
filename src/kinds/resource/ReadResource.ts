/** Refreshes an object. Nothing leaves state unless the server that it lives on says that it is gone. */

import * as Effect from "effect/Effect"
import * as GateRecord from "../../gates/GateRecord.ts"
import type { Routing } from "../../gates/Routing.ts"
import * as Admission from "../../guard/Admission.ts"
import * as TargetGuard from "../../guard/TargetGuard.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import type { Gate } from "../../model/schema/References.ts"
import * as Zero from "../../model/schema/Zero.ts"
import * as Value from "../../model/value/Value.ts"
import type { Work } from "../runtime/Answer.ts"
import type { Call } from "../runtime/Call.ts"
import { handlersOf } from "../runtime/Definition.ts"
import * as HandlerInput from "../runtime/HandlerInput.ts"
import * as Operation from "../runtime/Operation.ts"
import * as ProviderFault from "../runtime/ProviderFault.ts"
import type { Deferrable, Deferred } from "../runtime/Reply.ts"
import * as Private from "../state/Private.ts"
import * as Appearance from "./Appearance.ts"
import * as GatedRead from "./GatedRead.ts"
import * as PrivateData from "./PrivateData.ts"
import * as Adoption from "./plan/Adoption.ts"
import * as Recognition from "./Recognition.ts"
import * as Refresh from "./Refresh.ts"
import * as Removal from "./Removal.ts"
import type { Stored } from "./ResourceRequests.ts"
import * as Silence from "./Silence.ts"

interface Found {
  /** Null if the object is gone. */
  readonly state: Value.Value
  /** The gate whose API it lives in. */
  readonly home: Gate | undefined
  /** See `Private.OfObject`. */
  readonly unshown?: ReadonlyArray<string>
}

type Reading = Effect.Effect<Found, Diagnostic.Failure>

/** Reads the object where `routing` says that it lives. On the stable API, the gates' reads follow. */
const find = (
  call: Call,
  operation: Operation.Operation,
  routing: Routing,
  prior: Value.Value,
  { imported, origin, unshown: unshownSoFar = [] }: Private.Private
): Reading =>
  Effect.gen(function* () {
    const { type, definition } = call
    const { home, withheld: except } = routing
    const [action, handler] = home ? [`read ${type} from ${home.name}`, `${home.name}.read`] : [`read ${type}`, "read"]
    const input = HandlerInput.state(definition.own, prior, except)
    const result = yield* operation.invoke(
      action,
      { name: "read", gate: home, handler: handlersOf(definition, home).read },
      input
    )
    if (result === null) return { state: null, home }
    if (result === undefined) {
      const problem = { path: [], reason: "must be the object, or null if it is gone" }
      yield* call.report([ProviderFault.problem(type, `${handler} handler`, problem)])
    }
    const doubt = Recognition.ofRead(call, prior, result, imported === true)
    if (doubt) yield* call.report([doubt])
    const state = yield* Refresh.merge(call, operation, home, prior, result, {
      except,
      discovering: imported === true,
      // A zero that SDKv2 stored, and that is now null, must not come back as drift.
      ...(origin === "sdkv2" && { zeroIsNull: "always" })
    })
    const unshown = Silence.leftOut(definition, result, imported ? undefined : unshownSoFar)
    if (home || (imported && definition.movesTo)) return { state, home, unshown }
    return {
      state: yield* GatedRead.read(call, operation, routing, state, imported ? "import" : "refresh"),
      home,
      unshown
    }
  })

/** Finds out where an imported object of an unmixed resource lives. The stable API may hide one that has moved. */
const locate = (call: Call, operation: Operation.Operation, routing: Routing, stub: Value.Value, gate: Gate): Reading =>
  Effect.gen(function* () {
    const patience = Admission.cannotWait("import", "Apply what that depends on first, with -target.")
    const { outcome, diagnostics } = Admission.admit(call, { patience, needs: routing.hiddenNeeds() })
    const behindGate = call.route({ prior: stub, home: gate.name })
    const moved = outcome === "proceed" ? yield* find(call, operation, behindGate, stub, { imported: true }) : undefined
    if (moved && (moved.state === null || call.route({ prior: moved.state }).chosen)) return moved
    const stable = yield* Effect.result(find(call, operation, routing, stub, { imported: true }))
    if (stable._tag === "Success" && stable.success.state !== null) return stable.success
    if (moved) return moved
    const said = stable._tag === "Failure" ? stable.failure.diagnostics : []
    return yield* Effect.fail(new Diagnostic.Failure([...diagnostics, ...said]))
  })

/** A refresh. If the stable API does not show an object that a failed update may have moved, the gate's is asked. */
const refresh = (
  call: Call,
  operation: Operation.Operation,
  routing: Routing,
  prior: Value.Value,
  known: Private.Private
): Reading =>
  Effect.gen(function* () {
    const found = yield* find(call, operation, routing, prior, known)
    if (found.state !== null || !known.moving || routing.home) return found
    const moved = call.route({ prior, home: call.definition.movesTo?.name })
    const patience = Admission.cannotWait("read", "Apply what that depends on first, with -target.")
    yield* call.report(Admission.admit(call, { patience, needs: moved.objectNeeds }).diagnostics)
    return yield* find(call, operation, moved, prior, known)
  })

export const read = (call: Call, request: Stored & Deferrable): Work<Stored & Deferred> =>
  Effect.gen(function* () {
    const { deferralAllowed } = request
    const prior = Private.isFromSdkV2(request.private)
      ? Zero.asUnset(call.definition.own.shape, request.state)
      : request.state
    const untouched = { state: prior, private: request.private }
    const known = yield* Private.decode(request.private)
    const { home, imported = false, origin } = known
    if (prior === null) return untouched

    const routing = call.route({ prior, home })
    const { outcome, diagnostics } = Admission.admit(call, {
      patience: Admission.keepsState,
      needs: routing.objectNeeds,
      wants: routing.valueNeeds,
      deferralAllowed
    })
    yield* call.report(diagnostics)
    if (outcome !== "proceed") {
      const next = { ...Private.ofObject(known), ...Removal.record(call, prior), unplaced: call.target.isUnplaced }
      const state = GateRecord.update(call.definition, routing.home, prior, routing.lingering("failure"))
      return { state, private: Private.revise(request.private, known, next), deferred: outcome === "defer" }
    }

    const { movesTo } = call.definition
    PrivateData.load(call, known)
    const found = yield* Operation.run(call, "read", prior, (operation) =>
      imported && movesTo && !routing.home
        ? locate(call, operation, routing, prior, movesTo)
        : Appearance.atRefresh(
            call,
            known.created,
            refresh(call, operation, routing, prior, known),
            ({ state }) => state !== null
          )
    )
    if (found.state === null && !imported) yield* call.report(call.target.doubts(known.spelling))
    if (found.state !== null) yield* call.report(routing.unchecked())
    const state = GateRecord.update(
      call.definition,
      found.home,
      TargetGuard.record(Value.openAsNull(found.state), call.target.current()),
      routing.lingering("refresh")
    )
    return {
      state,
      private: Private.encode({
        home: found.home?.name,
        fresh: imported && Adoption.doubts(call, known).unread,
        unshown: found.unshown,
        origin,
        spelling: call.target.spelling,
        data: PrivateData.store(call),
        ...Removal.record(call, state)
      })
    }
  })
