/** Errors and warnings for the operator, and `Failure`, which is how every call of the library fails. */
import * as Data from "effect/Data"
import type { Path } from "../value/Path.ts"

/** A message for the operator. The CLI prints the line that `path` points at, so a secret's diagnostic has none. */
export interface Diagnostic {
  readonly severity: "error" | "warning"
  readonly summary: string
  readonly detail: string
  readonly path?: Path
}

const make =
  (severity: Diagnostic["severity"]) =>
  (summary: string, detail: string, path?: Path): Diagnostic =>
    path === undefined || path.length === 0 ? { severity, summary, detail } : { severity, summary, detail, path }

export const error: (summary: string, detail: string, path?: Path) => Diagnostic = make("error")
export const warning: (summary: string, detail: string, path?: Path) => Diagnostic = make("warning")

export const isError = (diagnostic: Diagnostic): boolean => diagnostic.severity === "error"

/** The diagnostics of work that failed. If none is an error, one is added: the CLI would take the work as done. */
export const withError = (summary: string, diagnostics: ReadonlyArray<Diagnostic>): ReadonlyArray<Diagnostic> => {
  if (diagnostics.some(isError)) return diagnostics
  const why = diagnostics.length === 0 ? "gave no reason" : `gave only a warning: ${diagnostics[0]?.summary}`
  return [...diagnostics, error(summary, `The provider's code failed, and ${why}`.replace(/[.!?]?$/, "."))]
}

export const format = ({ severity, summary, detail }: Diagnostic): string =>
  `${severity === "error" ? "Error" : "Warning"}: ${summary}\n\n${detail}`

/** A failure that is already worded for the operator. A handler may fail with one, to choose its own summary and path. */
export class Failure extends Data.TaggedError("Failure")<{
  readonly message: string
  readonly diagnostics: ReadonlyArray<Diagnostic>
}> {
  constructor(diagnostics: ReadonlyArray<Diagnostic>) {
    super({ message: diagnostics.map(format).join("\n\n"), diagnostics })
  }
}

/** A `Failure` with one error, for a handler to throw or `yield*`. */
export const failure = (summary: string, detail: string, path?: Path): Failure =>
  new Failure([error(summary, detail, path)])
