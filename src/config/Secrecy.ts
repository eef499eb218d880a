/** Tells a secret among the settings, whether or not its author marked it. */
import type * as Field from "../model/schema/Field.ts"
import type { Path } from "../model/value/Path.ts"

interface Named {
  readonly path: Path
  readonly field: Field.Field
}

const nameOf = ({ path }: Named): string => path.findLast((step) => typeof step === "string") ?? ""

const isFree = ({ shape }: Field.Field): boolean =>
  shape.kind !== "bool" && !(shape.kind === "string" && shape.literals)

const secretName =
  /(^|_)(\w*(token|secret|password|passwd|passphrase|apikey)|pass|pwd|pat|jwt|bearer|credentials?|(api|access|account|admin|app|application|auth|client|encryption|licen[cs]e|master|private|secret|service|shared|signing|subscription)_key)(_(data|pem|json|base64|value))?$/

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
