/** The calls by which an object comes to one of the child's resources: an import, an upgrade of its state, and a move. */

import * as Effect from "effect/Effect"
import * as Admission from "../../guard/Admission.ts"
import * as Target from "../../guard/Target.ts"
import * as JsonText from "../../model/value/json/JsonText.ts"
import * as ValueJson from "../../model/value/json/ValueJson.ts"
import * as Value from "../../model/value/Value.ts"
import * as Calls from "../protocol/Calls.ts"
import { fromCapabilities, toDeferred, toValue } from "../protocol/Convert.ts"
import * as Protobuf from "../protocol/Protobuf.ts"
import { bodyOf } from "./ChildSchema.ts"
import * as Gating from "./Gating.ts"
import * as Link from "./Link.ts"
import * as Marks from "./Marks.ts"
import * as Places from "./Places.ts"
import type { Intercept, Wrapper } from "./Subject.ts"
import { locate } from "./Whereabouts.ts"

/** The target of an object of a type that only we have, which keeps it in an attribute. */
const targetIn = (json = ""): Marks.Marks => {
  const recorded = json.includes(Target.attribute) ? Value.get(ValueJson.parse(json), Target.attribute) : null
  if (!Value.isEntries(recorded) || [...recorded.values()].some((one) => typeof one !== "string")) return {}
  return { target: Object.fromEntries(recorded) as Record<string, string> }
}

/** A move to a type that only we have, with the object's target taken from our marks to that attribute. */
export const toOwnType = ({ provider, protocol }: Wrapper, bytes: Uint8Array): Link.Asking<Uint8Array> => {
  const Move = Link.codec(Calls.MoveResourceState, protocol)
  return Effect.map(Marks.unmark(Move, bytes), ({ request, marks, sent }) => {
    const { typeName = "", stored } = request
    const isGuarded = provider.types.resources.get(typeName)?.root.shape.fields.has(Target.attribute)
    const state = isGuarded && marks.target && stored?.json ? ValueJson.parse(stored.json) : null
    if (!Value.isEntries(state)) return sent
    const json = JsonText.format(new Map(state).set(Target.attribute, new Map(Object.entries(marks.target ?? {}))))
    return Move.inRequest(sent, { stored: { json } })
  })
}

export const make = ({ protocol, link, configuration }: Wrapper): ReadonlyArray<readonly [string, Intercept]> => {
  const Import = Link.codec(Calls.ImportResourceState, protocol)
  const Upgrade = Link.codec(Calls.UpgradeResourceState, protocol)
  const Move = Link.codec(Calls.MoveResourceState, protocol)

  const importState: Intercept = Effect.fnUntraced(function* (subject, bytes) {
    const { id = "", client } = Import.request.decode(bytes)
    const { here = {} } = yield* locate(subject, {})
    const outcome = yield* subject.admit({
      patience: Admission.importing(id),
      needs: subject.gated.whole,
      ...fromCapabilities(client)
    })
    if (outcome === "defer") {
      const { block, type } = yield* subject.described
      const imported = [{ typeName: subject.type, value: toValue(type, Places.blank(block)) }]
      return Import.reply.encode({ imported, deferred: toDeferred({ deferred: true }) })
    }
    // Field 1 is each imported object, and its field 3 the private bytes. Of two fields with one number, the last counts.
    return Protobuf.rewrite(yield* subject.ask(Import.path, bytes), 1, (object) => {
      return Buffer.concat([object, Protobuf.single(3, Protobuf.bytes, Marks.put(here, bodyOf(object, 3)))])
    })
  })

  /** An upgrade has no private bytes, so its target cannot be checked. Only one from an older version may need settings. */
  const upgrade: Intercept = Effect.fnUntraced(function* (subject, bytes) {
    if (subject.replacement) return yield* subject.replacement(Upgrade.path, bytes)
    const isOld = (Upgrade.request.decode(bytes).version ?? 0) < (yield* subject.described).version
    const isOpen = Gating.isOpen(subject.gated, configuration.current()?.runtime)
    if (!isOld && isOpen) return yield* link.call(Upgrade.path, bytes, subject.cancelled)
    // A child that was never configured can send nothing, so it is tried first.
    const unconfigured = yield* link.spare(Upgrade.path, bytes)
    if (unconfigured && !Upgrade.reply.decode(unconfigured).diagnostics?.some(Link.isError)) return unconfigured
    yield* subject.admit({ patience: Admission.cannotWait("upgrade the state of"), needs: subject.gated.whole })
    return yield* subject.ask(Upgrade.path, bytes)
  })

  /** Terraform asks before Configure, so the target is only carried over. The read that follows checks it. */
  const move: Intercept = Effect.fnUntraced(function* (subject, bytes) {
    const { request, marks, sent, mark } = yield* Marks.unmark(Move, bytes)
    const reply = yield* (subject.replacement ?? link.call)(Move.path, sent)
    return mark(
      reply,
      marks.target ? { target: marks.target, spelling: marks.spelling } : targetIn(request.stored?.json)
    )
  })

  return [
    ["ImportResourceState", importState],
    ["UpgradeResourceState", upgrade],
    ["MoveResourceState", move]
  ]
}
