/** Reads a reply that is no success: what to tell the operator, whether to try again, and whether the service acted. */
import type { Path, Reply } from "../Api.ts"
import { lookForIt } from "../RestError.ts"
import type { Service, Verdict } from "../Service.ts"
import * as Gateways from "./Gateways.ts"
import * as Refusal from "./Refusal.ts"

/** What went wrong with one attempt at a request. */
export interface Fault {
  /** Whole sentences for the operator. */
  readonly detail: string
  /** Whether the service may have carried the request out all the same. */
  readonly mayHaveActed: boolean
  /** Why another attempt may go better. Each kind has its own number of retries. */
  readonly kind: "throttled" | "transient" | "lag" | "gone" | "unauthorized" | "final"
  readonly status?: number
  readonly code?: string | undefined
  readonly requestId?: string | undefined
  /** Of `gone`: whether `classify` said so, or the body is the service's own. Without either it may be a gateway's. */
  readonly evidence?: "classified" | "format" | undefined
  /** The path at which a redirect ended. It is empty if that is outside the version. */
  readonly moved?: Path
  /** A 404 that could not be taken for `gone`. */
  readonly absence?: "unproven"
  /** The reply is a web page. */
  readonly foreign?: boolean
  /** The error of a gate that kept the request from being sent. */
  readonly cause?: unknown
  /** In milliseconds. */
  readonly retryAfter?: number | undefined
}

/** Who was asked. */
export interface Speaker extends Pick<Service<never>, "name" | "setting" | "classify"> {
  scrub(text: string): string
}

export const final = (detail: string): Fault => ({ detail, mayHaveActed: false, kind: "final" })

export const wayOut = ({ setting = "its address" }: Speaker): string => `Check ${setting} and any proxy`

/** A success whose body is not what it should be. */
export const unexpected = (speaker: Speaker, { status }: Pick<Reply, "status">, why: string): Fault => ({
  detail: `HTTP ${status}, but not the reply expected of ${speaker.name ?? "the service"}: ${quote(speaker, why)}.`,
  mayHaveActed: true,
  kind: "final",
  status
})

/** Another program's words on one short line. They are scrubbed first, since a secret that is cut is not found. */
export const quote = ({ scrub }: Pick<Speaker, "scrub">, text: string): string =>
  scrub(text.slice(0, 100_000))
    .slice(0, 1000)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()

/** `Retry-After` is seconds, which may have a fraction, or a date. A date is measured against the service's own clock. */
export const retryAfter = ({ headers }: Reply): number | undefined => {
  const given = headers["retry-after"]?.trim() ?? ""
  if (/^\d*\.?\d+$/.test(given)) return Number(given) * 1000
  const wait = Date.parse(/[a-z]/i.test(given) ? given : "") - (Date.parse(headers.date ?? "") || Date.now())
  return wait > 0 ? wait : undefined
}

const kindOf = (status: number, wait: number | undefined): Fault["kind"] => {
  if (status === 401) return "unauthorized"
  if (status === 429 || status === 503 || (status === 403 && wait !== undefined)) return "throttled"
  return [408, 500, 502, 504].includes(status) ? "transient" : "final"
}

/** `sensitive` names the properties whose values the message must not show, and `said` is the verdict of `classify`. */
export const of = (speaker: Speaker, reply: Reply, sensitive: ReadonlyArray<string> = [], said?: Verdict): Fault => {
  const { status } = reply
  const refusal = Refusal.read(reply)
  const foreign = Refusal.isPage(reply)
  const isNotFound = (status === 404 || status === 410) && !foreign
  const verdict = said === "success" ? undefined : (said ?? (isNotFound ? "gone" : undefined))
  const wait = retryAfter(reply)
  const usual = kindOf(status, wait)
  // A 503 that names no wait may come from a gateway that had passed the request on, and a 303 points at its result.
  const turnedAway = (status >= 300 && status < 500 && status !== 303) || (status === 503 && wait !== undefined)
  const facts = {
    status,
    foreign,
    retryAfter: wait,
    evidence:
      said === "gone"
        ? "classified"
        : isNotFound && Gateways.isOwnWord(reply.json, refusal.message)
          ? "format"
          : undefined,
    mayHaveActed: !turnedAway && verdict !== "retry" && verdict !== "lag",
    kind: verdict === "retry" ? (usual === "throttled" ? usual : "transient") : (verdict ?? usual)
  } as const
  if (foreign || (status >= 300 && status < 400)) {
    const isRedirect = status >= 300 && status < 400
    const what = isRedirect ? "a redirect that was not followed" : `not a reply of ${speaker.name ?? "the service"}`
    return { ...facts, detail: `HTTP ${status}, ${what}. ${wayOut(speaker)}.` }
  }
  // Known secrets go first, since one that is cut is not found.
  const words = Refusal.shown({ ...refusal, message: speaker.scrub(refusal.message.slice(0, 100_000)) }, sensitive)
  const [code, message, requestId] = [refusal.code, words, refusal.requestId].map((one) => one && quote(speaker, one))
  const head = `HTTP ${status}${status < 300 ? " with the error" : ""}${code ? ` ${code}` : ""}`
  const detail = `${head}${message ? `: ${message}` : "."}${requestId ? ` (request id ${requestId})` : ""}`
  return { ...facts, code, requestId, detail }
}

/** What is asked for, as far as it bears on how its reply is read. */
export interface Asked {
  readonly method: string
  readonly body?: object | undefined
  readonly sensitive?: ReadonlyArray<string> | undefined
  /** The reply is a report on an operation, whose error is for the caller to read. */
  readonly reports?: boolean
}

/** Undefined if the reply is a success, by its status and by its body. */
export const judge = (
  speaker: Speaker,
  reply: Reply,
  { method, body, sensitive, reports }: Asked
): Fault | undefined => {
  const said = speaker.classify?.(Refusal.read(reply))
  const isError = (): boolean =>
    reply.status >= 300 ||
    (!reports && Refusal.isError(reply.json)) ||
    (method !== "GET" && (reply.text.startsWith("<") || Refusal.isComplaint(method, reply, body)))
  return (said ? said !== "success" : isError()) ? of(speaker, reply, sensitive, said) : undefined
}

/** For a 401. The client has only the credential's value, so it cannot name the setting. */
export const withSignInAdvice = (fault: Fault): Fault => ({
  ...fault,
  detail: `${fault.detail}\n\nCheck the provider's credential. A run with TF_LOG_PROVIDER=DEBUG shows where each setting came from.`
})

/** Adds what the operator must know of a write that may have been carried out. `isObject` if it would be in the state. */
export const unrecorded = (fault: Fault, isObject: boolean, id?: string): Fault => {
  if (!fault.mayHaveActed) return fault
  const what = fault.status === undefined ? "The reply to this request was lost" : "The reply leaves the outcome open"
  const advice = !isObject
    ? `${what}, so the service may have carried it out.`
    : id === undefined
      ? `${what}, so the object may exist although it is not in the state. ${lookForIt}`
      : `The object was created but is not in the state. Import it with \`terraform import ADDRESS ${id}\`.`
  return { ...fault, detail: `${fault.detail}\n\n${advice}` }
}
