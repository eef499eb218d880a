/**
 * Warns about a variable that is nearly a setting's. Other tools share prefixes such as ARM_, so "nearly" is a slip of the
 * keyboard, or the right name after the wrong one of the provider's prefixes, and not merely a similar name.
 */
import leven from "leven"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Field from "../../model/schema/Field.ts"

/** The variables that a provider reads. */
export interface Vocabulary {
  readonly names: ReadonlySet<string>
  /** Each with its underscore: the provider's own, and any that starts the first variable of two settings. */
  readonly prefixes: ReadonlyArray<string>
  readonly killSwitches: ReadonlySet<string>
}

export const vocabulary = (
  root: Field.Root,
  killSwitches: Iterable<Field.Field>,
  prefix: string | undefined,
  ignoreLocal: string | undefined
): Vocabulary => {
  const variables = Field.descendants(root.shape).map(([, field]) => Field.variables(field))
  const starts = variables.flatMap(([first = ""]) => /^[^_]+_/.exec(first.toUpperCase()) ?? [])
  const shared = starts.filter((start, index) => starts.indexOf(start) !== index)
  return {
    names: new Set([...variables.flat(), ...(ignoreLocal ? [ignoreLocal] : [])]),
    prefixes: [...new Set([...(prefix ? [`${prefix.toUpperCase()}_`] : []), ...shared])],
    killSwitches: new Set([...killSwitches].flatMap(Field.variables))
  }
}

const letters = (name: string): string => [...name].sort().join("")

/** The edits between two names, if a slip explains them. Two in a short name make another word: USE_MSI, USE_CLI. */
const slip = (typed: string, right: string): number | undefined => {
  const [one, other] = [typed.replaceAll("_", ""), right.replaceAll("_", "")]
  if (one === other) return 0
  // CLIENT_ID_2 is somebody's second client.
  if (Math.abs(one.length - other.length) > 2 || one.replace(/\d+$/, "") === other.replace(/\d+$/, "")) return undefined
  const edits = leven(one, other)
  const most = other.length >= 12 || letters(one) === letters(other) ? 2 : other.length >= 4 ? 1 : 0
  return edits <= most ? edits : undefined
}

const meant = (typed: string, { names, prefixes, killSwitches }: Vocabulary): string | undefined => {
  const rest = (name: string): string | undefined => {
    const prefix = prefixes.find((one) => name.startsWith(one))
    return prefix && name.slice(prefix.length)
  }
  const given = typed.toUpperCase().replace(/[-.]/g, "_")
  const ending = rest(given)
  if (ending === undefined) return undefined
  const near = [...names].flatMap((name) => {
    const right = rest(name.toUpperCase())
    if (right === undefined) return []
    const cutShort = killSwitches.has(name) && ending.includes("_") && right.startsWith(ending)
    return cutShort || slip(ending, right) !== undefined ? [{ name, edits: leven(given, name.toUpperCase()) }] : []
  })
  return near.sort((a, b) => a.edits - b.edits)[0]?.name
}

/** `typed` is set, at `where`. Nothing is said if the right variable is set too, unless that is a kill switch. */
export const check = (
  typed: string,
  where: string,
  isSet: (name: string) => boolean,
  known: Vocabulary
): ReadonlyArray<Diagnostic.Diagnostic> => {
  const right = known.names.has(typed) ? undefined : meant(typed, known)
  if (right === undefined) return []
  // On Windows, a variable in another letter case is the same variable.
  if (isSet(right) && (!known.killSwitches.has(right) || typed.toUpperCase() === right)) return []
  const detail = `${where} is not a variable of this provider, and is ignored. Did you mean ${right}?`
  return [Diagnostic.warning(`Unknown variable ${typed}`, detail)]
}
