/** Tells a secret among the settings, whether or not its author marked it. */
import { unescape as decoded } from "node:querystring"
import type * as Field from "../model/schema/Field.ts"
import type { Path } from "../model/value/Path.ts"
import * as Value from "../model/value/Value.ts"

interface Named {
  readonly path: Path
  readonly field: Field.Field
}

const nameOf = ({ path }: Named): string => path.findLast((step) => typeof step === "string") ?? ""

const isFree = ({ shape }: Field.Field): boolean =>
  shape.kind !== "bool" && !(shape.kind === "string" && shape.literals)

const secretName =
  /(^|_)(\w*(token|secret|password|passwd|passphrase|apikey)|pass|pwd|pat|jwt|bearer|authorization_header|credentials?|(api|access|account|admin|app|application|auth|client|encryption|licen[cs]e|master|private|secret|service|shared|signing|ssh|tls|subscription)_key)(_(data|pem|json|base64|b64|value|wo|\d+))?$/

export const isSecretName = (name: string): boolean => name.length <= 64 && secretName.test(name)

/** Whether it is marked as one, or is text with a name that leaves no doubt. */
export const isSecret = (setting: Named): boolean =>
  setting.field.options.sensitive === true ||
  (setting.field.shape.kind === "string" && isFree(setting.field) && isSecretName(nameOf(setting)))

const word =
  "auth(?!or(?!iz))|bearer|cookie|credential|dsn|header|jwt|key|pass|private|pwd|salt|seed|secret|session|sig(?:nature|\\b)|token|webhook"
const suspectName = new RegExp(`${word}|conn(ection)?_?str|(^|_)(pat|pin|otp|totp|psk|sas|pw|args|env)(_|$)`)
/** A name that says where a secret is, or what it is like. */
const aboutOne = /_(path|paths|file|id|name|type|method|mode|ttl|timeout|lifetime|seconds|sec|url|endpoint|plugin)$/

/** In JSON text: a login or a query in an address, an entry or an option named like a secret, or a well-known form of one. */
const suspectText = new RegExp(
  [
    '://[^"]*[@?#]',
    ':[^"@]*@',
    '\\?[^"]*=',
    `(${word})[\\w-]{0,40}\\\\?"?\\s*[:=]`,
    `--[\\w-]{0,40}(${word})`,
    "\\b(bearer|basic) \\S",
    "PRIVATE KEY",
    "\\beyJ[\\w-]{8}",
    "\\b(gh[pousr]_|github_pat_|glpat-|xox[a-z]-|[sr]k[-_](live|test|proj|ant)[-_]|hv[sb]\\.|npm_|dop_v1_)[\\w-]{12}",
    "://hooks\\.|/webhooks?/"
  ].join("|"),
  "i"
)

/** Longer text is not searched, and is taken to hold one. */
const longest = 4096

/** Whether a value, as JSON text, might be a secret or hold one, and so is not to be shown. */
export const mayBeSecret = (setting: Named, json: string): boolean => {
  if (isSecret(setting)) return true
  const name = nameOf(setting)
  if (!isFree(setting.field)) return false
  const byName = suspectName.test(name) && (!aboutOne.test(name) || /webhook|(secret|session)_id$/.test(name))
  return byName || json.length > longest || suspectText.test(json)
}

/** `apiKey` and `X-Api-Key` as `api_key` and `x_api_key`. */
const isSecretKey = (key: string): boolean => {
  const name = key
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replaceAll("-", "_")
    .toLowerCase()
  return isSecretName(name) || /(^|_)(authorization|cookie|sig|signature)$/.test(name)
}

/** The password of a login, in a URL or in `user:password@tcp(host)`, or else a login that is one long token. */
const login = /^(?:[a-z][\w+.:-]*:\/\/)?(?!\w+:\/\/)[^:/@\s]*:([^/\s]+)@|:\/\/([^:/@\s]{16,})@/i
const pair = /(?:^|[?&;\s])([\w-]+)=([^&;\s]+)/g

const inText = (text: string): ReadonlyArray<string> => {
  if (text.length > longest) return []
  const pairs = [...text.matchAll(pair)].flatMap(([, key = "", value = ""]) => (isSecretKey(key) ? [value] : []))
  return [...(login.exec(text)?.slice(1).filter(Boolean) ?? []), ...pairs].flatMap((one) => [one, decoded(one)])
}

/** The secrets inside a value, which an error may quote alone: in an address, a connection string or a map of headers. */
export const within = (given: Value.Value): ReadonlyArray<string> => {
  const value = Value.bare(given)
  if (typeof value === "string") return inText(value)
  return [...Value.members(value)].flatMap(([key, member]) =>
    typeof member === "string" && typeof key === "string" && isSecretKey(key)
      ? [member, member.replace(/^(bearer|basic|token) +/i, "")]
      : within(member)
  )
}
