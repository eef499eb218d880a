/** What every handler gets beside its client: ways to warn and to log, and what is known of the run. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Release from "../../config/Release.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import type { Call } from "./Call.ts"
import type { Log, Run } from "./Handlers.ts"
import * as Meta from "./Meta.ts"

/** Writes what `Effect.log` would in the handler, with the call's labels and without its secrets. */
const log = (services: Context.Context<never>, scrub: Call["scrub"]): Log => {
  const at =
    (write: (message: string) => Effect.Effect<void>): Log["info"] =>
    (message, fields = {}) =>
      void Effect.runForkWith(services)(Effect.annotateLogs(write(scrub(message)), fields))
  return {
    debug: at(Effect.logDebug),
    info: at(Effect.logInfo),
    warn: at(Effect.logWarning),
    error: at(Effect.logError)
  }
}

export const make = ({ warn, scrub, runtime, meta }: Call, services: Context.Context<never>): Run => {
  const release = Context.get(services, Release.Current)
  return {
    warn: (summary, detail = "", path) => warn(Diagnostic.warning(scrub(summary), scrub(detail), path)),
    log: log(services, scrub),
    versions: { provider: release?.version, cli: release?.cliVersion },
    meta: (fields) => Meta.read(runtime.meta, fields, meta) as never
  }
}
