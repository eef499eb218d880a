/** One of the child's types in one call, and what the calls about it share. */
import * as Effect from "effect/Effect"
import type { Need } from "../../gates/Consent.ts"
import * as Admission from "../../guard/Admission.ts"
import type { Described } from "../../kinds/runtime/Reply.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import type { Value } from "../../model/value/Value.ts"
import type * as Kinds from "../../provider/Kinds.ts"
import { fromValue, toDiagnostics } from "../protocol/Convert.ts"
import type * as Messages from "../protocol/Messages.ts"
import type { Configuration, Configured, Parts } from "./Configuration.ts"
import * as Gating from "./Gating.ts"
import type { Asking } from "./Link.ts"
import * as Places from "./Places.ts"

export interface Wrapper extends Parts {
  readonly configuration: Configuration
  /** Whether the child's log is kept, so that the secrets in each object must be known. Finding them decodes it. */
  readonly logging: boolean
}

/** Answers one call about one type in the child's place. It may ask the child, and fails to refuse the call. */
export type Intercept = (subject: Subject, request: Uint8Array) => Asking<Uint8Array>

type Sent = Messages.DynamicValue | undefined

export interface Subject {
  readonly type: string
  readonly cancelled: AbortSignal
  readonly gated: Gating.Gated
  /** Set for a resource of ours that replaces the child's. It answers in the child's place, and only the target is guarded. */
  readonly replacement: ((path: string, request: Uint8Array) => Asking<Uint8Array>) | undefined
  /** What goes before the diagnostics of the reply. */
  readonly warnings: ReadonlyArray<Messages.Diagnostic>
  /** Fails if any of these is an error. Otherwise they are the call's warnings. */
  report(diagnostics: ReadonlyArray<Diagnostic.Diagnostic>): Asking<void>
  /** The call as the guard sees it. Fails unless the provider is configured, with every setting that it requires. */
  readonly guarded: Asking<Configured & Admission.Guarded>
  /** Whether the settings and the gates let the call go on. A replacement admits its calls itself. */
  admit(request: Admission.Request): Asking<Admission.Verdict["outcome"]>
  readonly described: Asking<Described>
  /** An object of this type, with its schema. */
  decode(sent: Sent): Asking<Described & { readonly value: Value }>
  /** The gates that the type and this configuration need. */
  needs(config: Sent): Asking<ReadonlyArray<Need>>
  /** Keeps the secrets of these objects out of the child's log. */
  conceal(...objects: ReadonlyArray<Sent>): Asking<void>
  /** The same for a reply. One that cannot be read is still passed on, or the object or lease in it would be lost. */
  concealInReply(object: Sent): Asking<void>
  /** Configures the child if that is still to do, and sends it the request. */
  ask(path: string, request: Uint8Array): Asking<Uint8Array>
}

export const make = (
  wrapper: Wrapper,
  kind: Kinds.Key,
  type: string,
  cancelled: AbortSignal,
  replacement: Subject["replacement"]
): Subject => {
  const { provider, link, configuration } = wrapper
  const gated = Gating.of(replacement ? [] : (provider.wrapping?.gated ?? []), kind, type)
  const warnings: Array<Messages.Diagnostic> = []
  const report: Subject["report"] = (diagnostics) =>
    diagnostics.some(Diagnostic.isError)
      ? Effect.fail(new Diagnostic.Failure(diagnostics))
      : Effect.sync(() => void warnings.push(...toDiagnostics(diagnostics)))
  const unusable = (detail: string) => Effect.fail(Diagnostic.failure(`Cannot use ${type}`, detail))
  const guarded: Subject["guarded"] = Effect.suspend(() => {
    const configured = configuration.current()
    if (configured === undefined) return unusable("The provider is not configured. Correct the errors in its settings.")
    return Effect.as(report(configured.runtime.resolved.review.missing), { ...configured, type })
  })
  const described: Subject["described"] = Effect.flatMap(link.schema, (schema) => {
    const found = schema.of(kind, type)
    return found ? Effect.succeed(found) : unusable(`The wrapped provider has no ${type}.`)
  })
  const decode: Subject["decode"] = (sent) =>
    Effect.flatMap(described, (found) =>
      Effect.map(fromValue(found.type, sent, "object"), (value) => ({ ...found, value }))
    )
  const hide = Effect.fnUntraced(function* (sent: Sent) {
    const { block, value } = yield* decode(sent)
    ;(yield* Effect.promise(wrapper.session)).conceal(Places.secrets(block, value))
  })
  const conceal: Subject["conceal"] = (...objects) =>
    wrapper.logging && !replacement ? Effect.forEach(objects, hide, { discard: true }) : Effect.void
  return {
    type,
    cancelled,
    gated,
    replacement,
    warnings,
    report,
    guarded,
    admit: (request) =>
      replacement
        ? Effect.succeed("proceed")
        : Effect.flatMap(guarded, (call) => {
            const { outcome, diagnostics } = Admission.admit(call, request)
            return Effect.as(report(diagnostics), outcome)
          }),
    described,
    decode,
    needs: (config) =>
      gated.paths.length === 0
        ? Effect.succeed(gated.whole)
        : Effect.map(decode(config), ({ block, value }) => [...gated.whole, ...Gating.valueNeeds(gated, block, value)]),
    conceal,
    concealInReply: (object) => Effect.ignore(conceal(object)),
    ask:
      replacement ??
      ((path, request) =>
        Effect.flatMap(
          Effect.flatMap(guarded, ({ ready }) => ready),
          (said) => {
            warnings.push(...said)
            return link.call(path, request, cancelled)
          }
        ))
  }
}
