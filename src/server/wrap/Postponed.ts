/**
 * Plans one of the child's objects while the child cannot be configured. Most types plan without settings, so a spare
 * child is asked. If it fails, nothing is guessed: SDKv2's defaults and replacements are not in its schema.
 */
import * as Effect from "effect/Effect"
import * as Needs from "../../config/Needs.ts"
import * as Target from "../../guard/Target.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import * as Walk from "../../model/schema/Walk.ts"
import type * as Wire from "../../model/schema/Wire.ts"
import * as Zero from "../../model/schema/Zero.ts"
import * as Equality from "../../model/value/Equality.ts"
import * as Value from "../../model/value/Value.ts"
import { toValue } from "../protocol/Convert.ts"
import type { Reply, Request } from "../protocol/calls/PlanResourceChange.ts"
import type * as Messages from "../protocol/Messages.ts"
import * as Link from "./Link.ts"
import type { Marks } from "./Marks.ts"
import * as Places from "./Places.ts"
import type { Subject } from "./Subject.ts"

/** The configuration, with an unknown for each attribute that the child may yet fill in. */
export const withGaps = (
  block: Wire.Block,
  config: Value.Value,
  fills: (attribute: Wire.Attribute) => boolean | undefined
): Value.Value =>
  Places.map(block, config, (value, { attribute }) => {
    if (attribute?.writeOnly) return null
    return value === null && attribute && fills(attribute) ? Value.unknown : value
  })

const hasWriteOnly = (block: Wire.Block): boolean =>
  Places.names(block).some((name) => {
    const { attribute, inner } = Places.member(block, name) as Places.Member
    return attribute?.writeOnly || (inner && hasWriteOnly(inner))
  })

/** A digest by which a later call recognises a configuration. It leaves out write-only values, which could be guessed from it. */
export const digestOf: (
  subject: Subject,
  config: Messages.DynamicValue | undefined
) => Link.Asking<string | undefined> = Effect.fnUntraced(function* (subject, config) {
  // A replacement of ours need not have the child's attributes.
  if (subject.replacement || Link.isNull(config)) return undefined
  const { block, type } = yield* subject.described
  const { msgpack } = hasWriteOnly(block)
    ? toValue(
        type,
        withGaps(block, (yield* subject.decode(config)).value, () => false)
      )
    : (config ?? {})
  return msgpack && Target.digest(msgpack)
})

/** Whether state has every argument, and nothing else but what the child computes or stores for an unset one. */
const agrees = (block: Wire.Block, config: Value.Value, prior: Value.Value): boolean => {
  let same = true
  Places.map(block, config, (value, { attribute, inner, path }) => {
    const stored = Walk.at(prior, path)
    if (attribute?.writeOnly) return null
    if (value === null) same &&= attribute?.computed === true || Zero.is(stored)
    else if (!Value.isKnown(value)) same = false
    else if (attribute && !inner) same &&= Equality.equals(attribute.type, value, stored)
    else same &&= Value.size(value) === Value.size(stored)
    return value
  })
  return same
}

/** `marks` are undefined if the CLI puts the object off to a later plan, so that this one hides nothing. */
export const plan = (
  link: Link.Link,
  Plan: Link.Codec<Request, Reply>,
  subject: Subject,
  bytes: Uint8Array,
  marks: Marks | undefined
): Link.Asking<Uint8Array> =>
  Effect.gen(function* () {
    const { type } = subject
    const request = Plan.request.decode(bytes)
    if (Link.isNull(request.config)) return Plan.reply.encode({ value: request.config, private: request.private })
    const { waitsFor } = yield* subject.guarded
    // Behind a gate that is undecided, even a plan may be a request.
    const answered = waitsFor.length > 0 ? yield* link.spare(Plan.path, bytes) : undefined
    if (answered && !Plan.reply.decode(answered).diagnostics?.some(Link.isError)) return answered

    const [until, why] =
      waitsFor.length > 0
        ? [
            `${Prose.are(waitsFor)} known`,
            `${Needs.notKnown(waitsFor)}, and the wrapped provider cannot plan this type unconfigured.`
          ]
        : ["its gate is decided", "The wrapped provider was not asked."]
    const { block, type: shape, value: config } = yield* subject.decode(request.config)
    const kept = { private: request.private, legacy: true }
    if (Link.isNull(request.prior)) {
      const detail = `${why} All that its configuration does not set shows as known after apply, and the provider checks it then.`
      yield* subject.report([Diagnostic.warning(`The plan of this ${type} is incomplete until ${until}`, detail)])
      return Plan.reply.encode({
        ...kept,
        value: toValue(
          shape,
          withGaps(block, config, () => true)
        )
      })
    }
    const isAsApplied = marks?.applied !== undefined && marks.applied === (yield* digestOf(subject, request.config))
    if (marks && !isAsApplied && !agrees(block, config, (yield* subject.decode(request.prior)).value)) {
      const detail = `${why} Its configuration may differ from what was last applied, and a plan without that change would hide it. Apply what the provider's settings depend on first, with -target.`
      return yield* Effect.fail(Diagnostic.failure(`Cannot plan this ${type} until ${until}`, detail))
    }
    return Plan.reply.encode({ ...kept, value: request.prior, identity: request.identity })
  })
