/**
 * Turns the work of one call into its reply. The work has one way to go wrong, which is to fail with a `Failure`, and
 * gives its warnings to the `Reporter`. Anything that is thrown is a fault of the provider, and is worded as one.
 */

import { randomUUID } from "node:crypto"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { memoize } from "effect/Function"
import * as Tracer from "effect/Tracer"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Placeholder from "../../model/diagnostic/Placeholder.ts"
import * as Scrubber from "../../model/diagnostic/Scrubber.ts"
import * as Thrown from "../../model/diagnostic/Thrown.ts"
import type * as Field from "../../model/schema/Field.ts"
import * as Secrets from "../../model/schema/Secrets.ts"
import type { Marker, Value } from "../../model/value/Value.ts"
import * as RequestLog from "../../network/RequestLog.ts"
import * as ProviderFault from "./ProviderFault.ts"
import type { Reply } from "./Reply.ts"

/** A failure that still has something to tell the CLI, such as the object that a failed create left behind. */
export class Incomplete<A> extends Diagnostic.Failure {
  readonly body: A
  constructor(diagnostics: ReadonlyArray<Diagnostic.Diagnostic>, body: A) {
    super(diagnostics)
    this.body = body
  }
}

export type Work<A> = Effect.Effect<A, Diagnostic.Failure | Incomplete<A>>

/** What the calls of one launch share. */
export interface Shared {
  /** The environment, working directory, clock, logger and tracer. */
  readonly services: Context.Context<never>
  /** The secrets of every object that the launch has met, which are kept out of its log. */
  readonly secrets: Scrubber.Store
  /** Takes out the secrets among the settings. */
  readonly scrub: Scrubber.Scrub
  readonly placeholders: Placeholder.Launch
}

export interface Reporter {
  warn(warning: Diagnostic.Diagnostic): void
  /** Fails if any of these is an error. Otherwise they are the call's warnings. */
  report(diagnostics: ReadonlyArray<Diagnostic.Diagnostic>): Effect.Effect<void, Diagnostic.Failure>
  /** Adds the secrets of an object to those that `scrub` and the log leave out. `root` declares it, if the type does not. */
  conceal(object: Value<Marker>, root?: Field.Field): void
  /** The text without the secrets of the settings and of this call's objects. */
  scrub(text: string): string
}

export interface Request<A> {
  /** The call's name in protocol 6, which names its span. */
  readonly rpc: string
  /** The type, as attributes of the span and of each log record. */
  readonly labels: Readonly<Record<string, string>>
  /** The summary of an error that has none of its own. */
  readonly summary: string
  /** The declaration of `objects`. */
  root(): Field.Field
  /** The values in the request, whose secrets must stay out of messages. */
  readonly objects: ReadonlyArray<Value>
  /** The body of the reply if the work fails. */
  readonly fallback: A
  /** The call runs no Effect of the author's and logs nothing, so only a tracer could tell that it has a span and labels. */
  readonly pure?: boolean
}

/** Effect's own tracer, whose spans go nowhere. */
const unheard = Context.get(Context.empty(), Tracer.Tracer)

/** A server starts every call with one context, so the launch's services are laid over it once. */
const over = memoize((services: Context.Context<never>) =>
  memoize((ambient: Context.Context<never>) => Context.merge(ambient, services))
)

/** Gives the work its span, and its log records their labels. */
const observed = <A>(work: Work<A>, shared: Shared, rpc: string, labels: Request<A>["labels"]): Work<A> => {
  const attributes = { ...labels, tf_rpc: rpc, tf_req_id: randomUUID() }
  return work.pipe(
    Effect.withSpan(rpc, { attributes }, { captureStackTrace: false }),
    // For what is sent by no handler, such as by a source of settings.
    RequestLog.from({ type: "provider", operation: rpc, gate: "none" }, (text) => shared.scrub(text, shared.secrets)),
    Effect.annotateLogs(attributes)
  )
}

export const answer = <A>(
  shared: Shared,
  { rpc, labels, summary, root, objects, fallback, pure }: Request<NoInfer<A>>,
  work: (reporter: Reporter) => Work<A>
): Reply<A> =>
  Effect.suspend(() => {
    // Several results of one call may give the same warning.
    const warnings = new Map<string, Diagnostic.Diagnostic>()
    const secrets = Scrubber.store()
    const reporter: Reporter = {
      warn: (warning) => void warnings.set(JSON.stringify(warning), warning),
      report: (diagnostics) => {
        if (diagnostics.length === 0) return Effect.void
        return diagnostics.some(Diagnostic.isError)
          ? Effect.fail(new Diagnostic.Failure(diagnostics))
          : Effect.sync(() => diagnostics.forEach(reporter.warn))
      },
      conceal: (object, declared = root()) => {
        const found = Secrets.of(declared, object)
        secrets.add(found)
        shared.secrets.add(found)
      },
      scrub: (text) => shared.scrub(text, secrets)
    }
    // The CLI prints the line that a diagnostic points at, and an author's failure may point anywhere.
    const withoutLine = ({ path, ...rest }: Diagnostic.Diagnostic): Diagnostic.Diagnostic =>
      path === undefined || Secrets.isOnLine(root(), path) ? rest : { ...rest, path }
    const reply = (body: A, errors: ReadonlyArray<Diagnostic.Diagnostic> = []) => ({
      ...body,
      diagnostics: [...warnings.values(), ...errors].map(withoutLine)
    })
    const done = Effect.catchDefect(
      Effect.suspend(() => {
        for (const object of objects) reporter.conceal(object)
        return work(reporter)
      }),
      (defect) => Effect.fail(Thrown.toFailure(summary, defect, reporter.scrub, ProviderFault.advice))
    )
    const isObserved = !pure || Context.get(shared.services, Tracer.Tracer) !== unheard
    const replied = Effect.match(isObserved ? observed(done, shared, rpc, labels) : done, {
      onSuccess: (body) => reply(body),
      onFailure: (failure) =>
        reply(
          failure instanceof Incomplete ? failure.body : fallback,
          Diagnostic.withError(summary, failure.diagnostics)
        )
    })
    const watch = Placeholder.watch(shared.placeholders, rpc, objects, (one) =>
      reporter.warn({ ...one, detail: reporter.scrub(one.detail) })
    )
    return Effect.updateContext(replied, (ambient: Context.Context<never>) =>
      Context.add(over(shared.services)(ambient), Placeholder.Current, watch)
    )
  })
