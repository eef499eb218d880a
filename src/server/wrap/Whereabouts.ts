/** Checks the target of one of the child's objects. Its target is in our marks, and the service's id comes from a data source. */
import * as Effect from "effect/Effect"
import { targetId } from "../../guard/Moves.ts"
import * as TargetGuard from "../../guard/TargetGuard.ts"
import * as Value from "../../model/value/Value.ts"
import type * as Messages from "../protocol/Messages.ts"
import * as Gating from "./Gating.ts"
import * as Link from "./Link.ts"
import type { Marks } from "./Marks.ts"
import type { Subject } from "./Subject.ts"

type Texts = NonNullable<Marks["target"]>

export interface Located {
  readonly call: Effect.Success<Subject["guarded"]>
  readonly target: TargetGuard.TargetGuard
  /** The marks of an object that is made or found now. Undefined while part of the target is unknown. */
  readonly here: Marks | undefined
  /** Whether the provider is known to point elsewhere than this target, whatever the operator has accepted. */
  differs(other: Texts): boolean
}

/** The parts of a target that are known. */
export const textsOf = (target: Value.Value): Texts | undefined =>
  Value.isEntries(target)
    ? (Object.fromEntries([...target].filter(([, one]) => typeof one === "string")) as Texts)
    : undefined

/** An object's `id`, unless that is a secret. It names the object in the error of a delete, which has no address. */
export const idOf = (subject: Subject, object: Messages.DynamicValue | undefined): Link.Asking<Value.Value> =>
  Effect.orElseSucceed(
    Effect.map(subject.decode(object), ({ block, value }) =>
      block.attributes.get("id")?.sensitive ? null : Value.get(value, "id")
    ),
    () => null
  )

/** Fails if the object with these marks lives on another target. The service is asked only once the address has passed. */
export const locate: (subject: Subject, marks: Marks, shown?: Value.Value) => Link.Asking<Located> = Effect.fnUntraced(
  function* (subject, marks, shown = null) {
    const call = yield* subject.guarded
    const { type, runtime, targets, identify, waitsFor } = call
    let id = identify && (Value.unknown as Value.Unknown | string | null)
    const guardOf = (texts: Texts | undefined) =>
      TargetGuard.make(
        runtime.resolved,
        targets,
        { type, id: shown, recorded: texts ? new Map(Object.entries(texts)) : null },
        id
      )
    let target = guardOf(marks.target)
    yield* subject.report(target.refusals)
    if (identify && waitsFor.length === 0 && Gating.isOpen(subject.gated, runtime)) {
      // Credentials that may not ask can still work on an object that was never tied to an id.
      id = yield* marks.target?.[targetId]
        ? identify
        : Effect.catchIf(
            identify,
            (error) => error instanceof Link.Refusal,
            () => Effect.succeed(null)
          )
      target = guardOf(marks.target)
      yield* subject.report(target.refusals)
    }
    const now = target.current()
    return {
      call,
      target,
      here:
        Value.isKnown(now) && Value.isKnown(id ?? null)
          ? { target: textsOf(now), spelling: target.spelling }
          : undefined,
      differs: (other) => guardOf(other).unconfirmed().length > 0
    }
  }
)
