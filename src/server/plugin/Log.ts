/**
 * Makes `Effect.log` and its kin write to the CLI's log, at the level of `TF_LOG_PROVIDER` or `TF_LOG`. A record's
 * annotations become its fields.
 */
import * as Context from "effect/Context"
import * as Formatter from "effect/Formatter"
import * as Logger from "effect/Logger"
import type { LogLevel } from "effect/LogLevel"
import * as References from "effect/References"
import type { Level, Output } from "./Output.ts"

const thresholds = new Map<string, LogLevel>([
  ["OFF", "None"],
  ["ERROR", "Error"],
  ["WARN", "Warn"],
  ["INFO", "Info"],
  ["DEBUG", "Debug"]
])

/** As in the CLI, any other word, such as `JSON` or `1`, asks for everything. */
const threshold = (env: NodeJS.ProcessEnv): LogLevel =>
  thresholds.get((env.TF_LOG_PROVIDER || env.TF_LOG || "OFF").toUpperCase()) ?? "Trace"

const logger = (output: Output): Logger.Logger<unknown, void> =>
  Logger.map(Logger.formatStructured, ({ level, message, cause, annotations }) => {
    const parts: ReadonlyArray<unknown> = Array.isArray(message) ? message : [message]
    const text = parts.filter((part) => typeof part === "string")
    const values = parts.filter((part) => typeof part !== "string")
    // Effect's formatter hides Redacted values and copes with cycles and bigints.
    const fields = JSON.parse(Formatter.formatJson({ ...annotations, ...(values.length > 0 && { values }), cause }))
    output.log(level === "FATAL" ? "error" : (level.toLowerCase() as Level), text.join(" "), fields)
  })

/** Sends Effect's log to the CLI's, at the level that the operator asked for. */
export const context = (output: Output, env: NodeJS.ProcessEnv): Context.Context<never> =>
  Context.empty().pipe(
    Context.add(References.CurrentLoggers, new Set([logger(output)])),
    Context.add(References.MinimumLogLevel, threshold(env))
  )
