/** What the code of one call gets. An `offline` call needs no settings; a `configured` one first checks them and the target. */
import * as Effect from "effect/Effect"
import { memoize } from "effect/Function"
import { targetName } from "../../config/Declaration.ts"
import * as Needs from "../../config/Needs.ts"
import * as Routing from "../../gates/Routing.ts"
import type { Guarded } from "../../guard/Admission.ts"
import type { Id } from "../../guard/Moves.ts"
import * as Target from "../../guard/Target.ts"
import * as TargetGuard from "../../guard/TargetGuard.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as ToWire from "../../model/schema/ToWire.ts"
import type * as Wire from "../../model/schema/Wire.ts"
import * as Value from "../../model/value/Value.ts"
import * as Answer from "./Answer.ts"
import type { Definition } from "./Definition.ts"
import type { Described, Reply } from "./Reply.ts"
import type { Runtime } from "./Runtime.ts"

export interface Call<D extends Definition = Definition> extends Answer.Reporter, Guarded {
  readonly definition: D
  /** Its schema, as the CLI has it. */
  readonly block: Wire.Block
  readonly runtime: Runtime
  /** The guard of the object that the call is about. */
  readonly target: TargetGuard.TargetGuard
  /** The same, once the service has said who it is. */
  targetAs(id: string | null): TargetGuard.TargetGuard
  /** Like `scrub`, with the secrets of every object that the launch has met. */
  scrubAll(text: string): string
  route(object: Routing.Question): Routing.Routing
  /** The module's `provider_meta` block. Null if it has none, or if the CLI does not send it with this call. */
  readonly meta: Value.Value
  /** What the author keeps in the object's private state. The calls that have one fill this, and store it again. */
  readonly privateData: Map<string, string>
}

export interface Launched extends Answer.Shared {
  /** The configured provider, or why there is none: a sentence for the operator. */
  runtime(): Runtime | string
  /** What must be undone before the clients close, if the CLI has not asked for it by then. */
  readonly leases: Set<Effect.Effect<unknown>>
}

interface Request<A> extends Pick<Answer.Request<A>, "rpc" | "objects" | "fallback" | "pure"> {
  /** Completes "Cannot ...", before the type's name. */
  readonly action: string
  /** The object in state that the call is about, which must live where the provider now points. */
  readonly prior?: Value.Value
  readonly meta?: Value.Value | undefined
}

/** One type in one launch of a provider. */
export interface Served<D extends Definition> {
  readonly type: string
  readonly definition: D
  readonly launched: Launched
  /** For a call that may reach a process that is never configured. */
  offline<A>(request: Request<NoInfer<A>>, work: (reporter: Answer.Reporter) => Answer.Work<A>): Reply<A>
  /** For a call that needs the settings. It fails before `work` if one that is required is absent. */
  configured<A>(request: Request<NoInfer<A>>, work: (call: Call<D>) => Answer.Work<A>): Reply<A>
  /** Adds the type's schema to its calls. */
  described<A extends object>(version: number, calls: A): A & Described
}

/** Adds a schema that is worked out on first use, because most launches touch few of a provider's types. */
export const described = <A extends object>(
  calls: A,
  version: number,
  type: () => Described["type"],
  block: () => Wire.Block
): A & Described =>
  Object.defineProperties(calls, { version: { value: version }, type: { get: type }, block: { get: block } }) as A &
    Described

export const serve = <D extends Definition>(launched: Launched, type: string, definition: D): Served<D> => {
  let lowered: Wire.Block | undefined
  const root = () => definition.root
  const block = (): Wire.Block => {
    lowered ??= ToWire.block(root(), definition.kind.gives === "nothing" ? () => false : undefined)
    return lowered
  }
  const isGuarded = definition.kind.managed && definition.targets.length > 0
  const needs = isGuarded ? [...definition.needs, targetName] : definition.needs
  const waitsFor = memoize((resolved: Runtime["resolved"]) => Needs.waiting(resolved, needs))
  const labels = { [`tf_${definition.kind.noun.replaceAll(" ", "_")}_type`]: type }
  const offline: Served<D>["offline"] = ({ rpc, action, objects, fallback, pure = false }, work) =>
    Answer.answer(launched, { rpc, objects, fallback, pure, labels, root, summary: `Cannot ${action} ${type}` }, work)
  return {
    type,
    definition,
    launched,
    offline,
    configured: (request, work) =>
      offline(request, (reporter) => {
        const runtime = launched.runtime()
        if (typeof runtime === "string")
          return Effect.fail(Diagnostic.failure(`Cannot ${request.action} ${type}`, runtime))
        const { resolved } = runtime
        const { prior = null } = request
        const id = definition.own.shape.fields.get("id")?.holdsSecret ? null : Value.get(prior, "id")
        const subject = { type, id, recorded: Value.get(prior, Target.attribute) }
        const targetAs = (answer: Id) => TargetGuard.make(resolved, definition.targets, subject, answer)
        const target = targetAs(definition.identified ? Value.unknown : undefined)
        const { missing } = resolved.review
        const { warn, report, conceal, scrub } = reporter
        const call: Call<D> = {
          warn,
          report,
          conceal,
          scrub,
          type,
          definition,
          block: block(),
          runtime,
          waitsFor: waitsFor(resolved),
          target,
          targetAs,
          scrubAll: (text) => launched.scrub(text, launched.secrets),
          route: (object) => Routing.make(type, definition, runtime.decide, object),
          meta: request.meta ?? null,
          privateData: new Map()
        }
        return Effect.flatMap(reporter.report(missing.length > 0 ? missing : target.refusals), () => work(call))
      }),
    described: (version, calls) => described(calls, version, () => root().shape.type, block)
  }
}
