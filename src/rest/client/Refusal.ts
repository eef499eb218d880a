/** Reads a service's own words out of a reply, and tells a 2xx that holds an error from one that holds an object. */
import { hidden } from "../../model/diagnostic/Scrubber.ts"
import type { Reply, Json as Tree } from "../Api.ts"
import * as Json from "../Json.ts"
import type { Refusal } from "../Service.ts"

const first = (places: ReadonlyArray<unknown>, names: ReadonlyArray<string>): string | undefined =>
  places.flatMap((place) => names.map((name) => Json.at(place, name))).find((one) => typeof one === "string" && one) as
    | string
    | undefined

const idNames = ["request-id", "request_id", "requestId", "RequestId", "trace_id"]
const idHeaders = /^(x-([a-z]+-)?request-?id|request-id|x-correlation-id|audit-id)$/

/**
 * The error formats in common use: RFC 9457, OAuth, JSON:API, OData, Kubernetes, CouchDB, and `{ message }` or `{ error }`.
 * The message is empty for JSON of any other form.
 */
export const read = (reply: Reply): Refusal => {
  const { json, headers, text } = reply
  const errors = Json.at(json, "errors")
  const inner = Array.isArray(errors) ? errors[0] : Json.at(json, "error")
  const places = [inner, json]
  const worded = first(places, ["message", "error_description", "detail", "title", "msg", "errorMessage", "error_msg"])
  const bare = places.find((one) => typeof one === "string") as string | undefined
  // Beside a bare `error` and no message, `reason` has the words. Elsewhere it is a code.
  const reason = bare && !worded ? first([json], ["reason"]) : undefined
  return {
    ...reply,
    code: reason ? bare : (first(places, ["code", "reason", "error_code"]) ?? (worded && bare)),
    message: worded ?? reason ?? bare ?? text,
    requestId:
      first([Json.at(inner, "innerError"), Json.at(inner, "innererror"), ...places], idNames) ??
      Object.entries(headers).find(([name]) => idHeaders.test(name))?.[1]
  }
}

/** HTML or XHTML, which is a proxy's or a web server's way to answer, and no API's. */
export const isPage = ({ text }: Reply): boolean =>
  text.startsWith("<") && (!text.startsWith("<?xml") || /<html\b/i.test(text.slice(0, 1000)))

/** Whether the body says that something failed. An object may well say so of itself. */
export const mentionsError = (json: unknown): json is Tree => {
  if (!Json.isObject(json)) return false
  const { error, errors, errorMessage, error_message, ok, success, status, code, statusCode, result } = json
  return (
    [error, errors, errorMessage, error_message].some((one) => one && one !== "0" && !Json.isBlank(one)) ||
    [ok, success].includes(false) ||
    [status, result].some((one) => typeof one === "string" && /^(error|fail|failed|failure)$/i.test(one)) ||
    [status, code, statusCode].some((one) => typeof one === "number" && one >= 400 && one < 600)
  )
}

const ofAnError =
  /^(@.*|err.*|ok|success|status.*|code|reason|messages?|msg|details?|title|type|kind|instance|result|apiversion|(request|trace|correlation).?id|timestamp|path|warnings?|meta|retry.*|hint|help|description|cause|fields?|documentation.?url)$/i

/** Whether the body is an error and nothing else. */
export const isError = (json: unknown): boolean =>
  mentionsError(json) &&
  (([json.ok, json.success].includes(false) && (json.id ?? json.name) === undefined) ||
    Object.entries(json).every(([key, value]) => ofAnError.test(key) || Json.isBlank(value)))

const assent =
  /\b(ok|true|success\w*|created|accepted|updated|saved|delet(ed|ing)|removed|destroyed|done|no content|scheduled|queued|started|initiated|process(ed|ing)|progress|pending)\b/i
const dissent = /\b(not|nothing|cannot|unable|error|fail\w*|denied|forbidden|invalid|refused|rejected)\b|n't\b/i

/** What lies inside an envelope or a list of one, with its names in small letters. */
const innermost = (json: unknown): unknown => {
  if (Array.isArray(json)) return json.length === 1 ? innermost(json[0]) : undefined
  if (!Json.isObject(json)) return json
  const entries = Object.entries(json).map(
    ([key, one]) => [key.replace(/^[A-Z]/, (one) => one.toLowerCase()), one] as const
  )
  const [[key = "", inner] = []] = entries
  const isEnvelope = entries.length === 1 && /^(response|result|data|body)$/.test(key) && Json.isObject(inner)
  return isEnvelope ? innermost(inner) : Object.fromEntries(entries)
}

/** A body that has only words on the outcome, and is no object. That of a delete may also name what it is about. */
const isReceipt = (method: string, json: Tree): boolean =>
  Object.keys(json).every(
    (key) =>
      /^(message|msg|detail|reason|status|result|code|ok|success|err.*)$/.test(key) ||
      (method === "DELETE" && /^(id|name|object|deleted|removed)$/.test(key))
  )

/** Whether a 200 to a write has an error, or words other than "OK" or the like. To a POST, text may also be the result. */
export const isComplaint = (method: string, reply: Reply, sent: object | undefined): boolean => {
  if (reply.status !== 200) return false
  const json = innermost(reply.json)
  if (isError(json)) return true
  if (!Json.isObject(json)) {
    const said = typeof json === "string" ? json : method === "DELETE" && json === false ? "false" : reply.text
    return said !== "" && (dissent.test(said) || (method !== "POST" && !assent.test(said)))
  }
  if (method === "POST" || !isReceipt(method, json)) return false
  const said = first([json], ["message", "msg", "detail", "reason"])
  // An object may have no other property than a message, which then comes back as it was sent.
  if (method !== "DELETE")
    return (
      said !== undefined &&
      dissent.test(said) &&
      !Json.stringify(sent ?? {}).includes(Json.stringify([said]).slice(1, -1))
    )
  if (mentionsError(json as unknown) || [json.deleted, json.removed].includes(false)) return true
  const isAgreed = Object.values(json).some((one) => assent.test(String(one)))
  return said !== undefined && (dissent.test(said) || !isAgreed)
}

const secretName = "[\\w-]*(?:[\\w-]key|secret|token|passw|credential)[\\w-]*"
const quoted = (text: string): string => text.replace(/[^\w]/g, "\\$&")

/**
 * The message, or else the body, for the operator. Either may echo the object with a secret that the service has just
 * made, and that no scrubber knows. So it hides the value of a property that is named in `sensitive` or like a secret,
 * and in a body every text that is neither prose nor a short word.
 */
export const shown = ({ message, json }: Refusal, sensitive: ReadonlyArray<string>): string => {
  const name = `(?:${[secretName, ...sensitive.map(quoted)].join("|")})`
  const isSecret = new RegExp(`^${name}$`, "i")
  const found: Array<string> = []
  const masked = (value: unknown, secret: boolean, listed = false): unknown => {
    if (Array.isArray(value)) return value.map((one) => masked(one, secret, true))
    if (Json.isObject(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, one]) => [key, masked(one, secret || isSecret.test(key))])
      )
    const text = Json.text(value) ?? ""
    // As in `{ "password": ["is too short"] }`.
    if (text === "" || (listed && /^[^\n]* [^\n]*$/.test(text))) return value
    if (secret && text.length >= 4) found.push(text)
    return secret || (typeof value === "string" && !/\s|^[a-z_]{1,20}$/i.test(value)) ? hidden : value
  }
  const body = masked(json, false)
  if (message === "") return body === undefined || body === null ? "" : Json.stringify(body as object)
  const assignment = new RegExp(
    `((?<![\\w-])${name}(?:["']\\s*:|\\s*=>?|:(?= ?\\S*\\d| ?["']|\\S))\\s*)("[^"]*"|'[^']*'|\\[[^\\]]*\\]|[^\\s,;&)}]+)`,
    "gi"
  )
  return found
    .slice(0, 100)
    .reduce((text, secret) => text.replaceAll(secret, hidden), message.slice(0, 10_000))
    .replace(assignment, `$1${hidden}`)
}
