/** Words what an author's code threw or failed with, for the operator. */
import * as Cause from "effect/Cause"
import * as Diagnostic from "./Diagnostic.ts"
import type { Scrub } from "./Scrubber.ts"

const repeatsFailure = (error: unknown): error is Error =>
  error instanceof Error && error.cause instanceof Diagnostic.Failure && error.message === error.cause.message

/** What was thrown, without the wrapper of `Effect.try` or `Effect.tryPromise`, or one that only repeats a `Failure`. */
export const unwrap = (error: unknown): unknown =>
  (Cause.isUnknownError(error) && error.cause !== undefined) || repeatsFailure(error) ? unwrap(error.cause) : error

const mostFields = 8
const longestField = 1000

/** A credential that a client obtained by itself is unknown to the scrubber, so its name has to give it away. */
const credential = /auth|cookie|credential|key|passw|secret|token/i

/** Texts are neither cut nor escaped, because the scrubber would no longer find a secret in them. */
const fieldsOf = (error: object, title: string): ReadonlyArray<string> =>
  Object.entries(error)
    .filter(([key]) => !["cause", "stack"].includes(key) && !key.startsWith("~") && !credential.test(key))
    .filter(([, value]) => ["string", "number", "bigint", "boolean"].includes(typeof value))
    .filter(([, value]) => value !== "" && value !== title)
    .slice(0, mostFields)
    .map(([key, value]) => `${key}: ${String(value).length > longestField ? "too long to show" : value}`)

const isText = (text: unknown): text is string => typeof text === "string" && text !== ""

const headline = (error: object): string => {
  const { message, code, _tag, name } = error as Readonly<Record<string, unknown>>
  if (isText(message)) return message
  const title = [_tag, code, name].find(isText) ?? "an error with no message"
  const fields = fieldsOf(error, title)
  return fields.length === 0 ? title : `${title} (${fields.join(", ")})`
}

const withCauses = (thrown: unknown, depth: number): string => {
  const error = unwrap(thrown)
  if (typeof error !== "object" || error === null) return String(error)
  const text = headline(error)
  const { cause } = error as { readonly cause?: unknown }
  const inner = cause === undefined || depth >= 4 ? "" : withCauses(cause, depth + 1)
  return text.includes(inner) ? text : `${text}: ${inner}`
}

let placesOf: (error: unknown) => ReadonlyArray<string> = () => []

/** From here on, every description in this process ends with where the error was thrown. For `plansafe dev`. */
export const showPlaces = (find: typeof placesOf): void => {
  placesOf = find
}

/** What an author's code failed with, and its causes, without a stack trace. */
export const describe = (thrown: unknown): string =>
  [withCauses(thrown, 0), ...placesOf(unwrap(thrown)).map((place) => `  at ${place}`)].join("\n")

/** The same as a `Failure` without secrets. One that the author worded keeps its words, and gets no `advice`. */
export const toFailure = (summary: string, error: unknown, scrub: Scrub, advice = ""): Diagnostic.Failure =>
  error instanceof Diagnostic.Failure
    ? new Diagnostic.Failure(
        Diagnostic.withError(summary, error.diagnostics).map((one) => ({
          ...one,
          summary: scrub(one.summary),
          detail: scrub(one.detail)
        }))
      )
    : Diagnostic.failure(summary, [scrub(describe(error)), advice].filter(Boolean).join("\n\n"))
