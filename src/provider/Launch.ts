/** Starts a session of a provider: its two configuration calls, the calls of each type, and the state that they share. */

import * as Context from "effect/Context"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as LogLevel from "effect/LogLevel"
import * as Scope from "effect/Scope"
import * as Declaration from "../config/Declaration.ts"
import * as Phases from "../config/Phases.ts"
import * as Release from "../config/Release.ts"
import * as Resolver from "../config/Resolver.ts"
import * as Answer from "../kinds/runtime/Answer.ts"
import * as Call from "../kinds/runtime/Call.ts"
import * as Runtime from "../kinds/runtime/Runtime.ts"
import * as Diagnostic from "../model/diagnostic/Diagnostic.ts"
import * as Placeholder from "../model/diagnostic/Placeholder.ts"
import * as Scrubber from "../model/diagnostic/Scrubber.ts"
import * as ToWire from "../model/schema/ToWire.ts"
import type * as Wire from "../model/schema/Wire.ts"
import type { Value } from "../model/value/Value.ts"
import * as ClosedGates from "../network/ClosedGates.ts"
import * as Explanation from "./Explanation.ts"
import * as Kinds from "./Kinds.ts"
import type { Provider } from "./Provider.ts"
import * as ProviderSettings from "./ProviderSettings.ts"
import type { Session } from "./Session.ts"

/** After Stop, how long a request in flight gets to bring back the id of what it created. */
const stopGrace = "3 seconds"

/** Later calls run with the services of the caller: its environment, working directory, clock, logger and tracer. */
export const launch = (provider: Provider, version?: string): Effect.Effect<Session> =>
  Effect.map(Effect.context<never>(), (services) => {
    const { name, declaration, meta } = provider
    const scope = Scope.makeUnsafe()
    const stopping = Deferred.makeUnsafe<void>()
    const stopped = Effect.andThen(Deferred.await(stopping), Effect.sleep(stopGrace))
    let runtime: Runtime.Runtime | undefined
    let scrub = Scrubber.scrubber([])
    /** The warnings that the CLI has shown for ValidateProviderConfig, which ConfigureProvider does not repeat. */
    let shown: ReadonlySet<string> = new Set()
    const release = { name, version, cliVersion: undefined as string | undefined }
    const launched: Call.Launched = {
      services: Context.add(services, Release.Current, release),
      secrets: Scrubber.store(),
      leases: new Set(),
      placeholders: { ...Placeholder.launch(), closedGates: ClosedGates.among(declaration.gates) },
      scrub: (text, ...also) => scrub(text, launched.placeholders.fetched, ...also),
      runtime: () => {
        if (Deferred.isDoneUnsafe(stopping)) return "The provider was interrupted before it began."
        return runtime ?? "The provider is not configured. Correct the errors in its settings."
      }
    }

    const phase = <A>(
      rpc: string,
      config: Value,
      fallback: NoInfer<A>,
      work: (resolved: Phases.Resolved, reporter: Answer.Reporter) => Answer.Work<A>
    ) => {
      const summary = `Cannot resolve the settings of ${name}`
      const request = { rpc, labels: {}, summary, root: () => declaration.root, objects: [config], fallback }
      return Answer.answer<A>(launched, request, (reporter) =>
        Effect.flatMap(ProviderSettings.resolve(provider, config), (resolved) => {
          scrub = resolved.scrub
          launched.placeholders.settings = () =>
            Array.from(declaration.root.shape.fields.keys(), (setting) => Resolver.value(resolved.setting(setting)))
          return work(resolved, reporter)
        })
      )
    }

    const calls = Kinds.record(
      (key) =>
        new Map(
          Array.from(provider.types[key], ([type, definition]) => [
            type,
            Kinds.table[key].calls(Call.serve(launched, type, definition as never), provider.types.resources)
          ])
        )
    ) as Kinds.Calls
    let block: Wire.Block | undefined
    const lower = (): Wire.Block => {
      block ??= Declaration.wire(declaration)
      return block
    }
    return {
      ...calls,
      name,
      provider: Call.described({}, 0, () => declaration.root.shape.type, lower),
      meta:
        meta &&
        Call.described(
          {},
          0,
          () => meta.root.shape.type,
          () => ToWire.block(meta.root, () => false)
        ),
      prepare: ({ config }) =>
        phase("ValidateProviderConfig", config, { prepared: config }, (resolved, { report }) => {
          shown = new Set(resolved.review.early.map(Diagnostic.format))
          return Effect.as(report(resolved.review.early), { prepared: Phases.prepared(resolved, config) })
        }),
      configure: ({ config, cliVersion }) =>
        phase<unknown>("ConfigureProvider", config, {}, (resolved, { report }) =>
          Effect.gen(function* () {
            if (yield* LogLevel.isEnabled("Debug")) {
              for (const line of Explanation.table(Explanation.present(Explanation.explain(resolved))))
                yield* Effect.logDebug(line)
            }
            const all = [...resolved.review.early, ...resolved.review.late]
            runtime = undefined
            release.cliVersion = cliVersion
            yield* report(all.filter((one) => Diagnostic.isError(one) || !shown.has(Diagnostic.format(one))))
            runtime = yield* Scope.provide(Runtime.make(resolved, provider, stopped), scope)
            launched.placeholders.closedGates = ClosedGates.among(declaration.gates, runtime.decide)
          })
        ),
      runtime: launched.runtime,
      checkRequest: (input, init) => ClosedGates.check(launched.placeholders.closedGates, input, init),
      conceal: launched.secrets.add,
      stop: Effect.asVoid(Deferred.succeed(stopping, undefined)),
      close: Effect.suspend(() => Effect.all([...launched.leases], { concurrency: "unbounded" })).pipe(
        Effect.andThen(Scope.close(scope, Exit.void)),
        Effect.ignoreCause
      ),
      scrub: (text) => launched.scrub(text, launched.secrets)
    }
  })
