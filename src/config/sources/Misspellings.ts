/**
 * Tells which variable a name was meant to be. Other tools share prefixes such as ARM_, so "nearly" is a typing
 * mistake, or the right name after the wrong one of the provider's prefixes, and not merely a similar name.
 */
import leven from "leven"
import * as Field from "../../model/schema/Field.ts"

/** The variables that a provider reads. */
export interface Vocabulary {
  readonly names: ReadonlySet<string>
  /** Each with its underscore: the provider's own, and any that starts the first variable of two settings. */
  readonly prefixes: ReadonlyArray<string>
  readonly killSwitches: ReadonlySet<string>
  /** The name of `PREFIX_IGNORE_LOCAL_FILES`. */
  readonly ignoreLocal: string | undefined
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
    killSwitches: new Set([...killSwitches].flatMap(Field.variables)),
    ignoreLocal
  }
}

const letters = (name: string): string => [...name].sort().join("")

export const folded = (name: string): string => name.toUpperCase().replace(/[^A-Z\d]/g, "")

/** Whether a typing mistake explains the difference. Two edits in a short name make another word: USE_MSI, USE_CLI. */
export const isTypo = (typed: string, right: string): boolean => {
  const [one, other] = [folded(typed), folded(right)]
  if (one === other) return true
  // CLIENT_ID_2 is somebody's second client.
  if (Math.abs(one.length - other.length) > 2 || one.replace(/\d+$/, "") === other.replace(/\d+$/, "")) return false
  const edits = leven(one, other)
  return (
    edits <= (other.length >= 4 ? 1 : 0) || (edits === 2 && (other.length >= 12 || letters(one) === letters(other)))
  )
}

/** A kill switch is also taken with a word more or less at its end, with its words in another order, or with NO for DISABLE. */
export const isNearSwitch = (typed: string, right: string): boolean => {
  const plain = (name: string): string =>
    folded(name.replace(/(^|[_.-])(no|deny|block|forbid|disallow|disabled)(?=[_.-]|$)/i, "$1disable"))
  const [one, other] = [plain(typed), plain(right)]
  const hasWords = /[a-z][_. -][a-z]/i.test(typed) || /[a-z][A-Z]/.test(typed)
  if (one.startsWith(other) || folded(typed).startsWith(folded(right)) || (hasWords && other.startsWith(one)))
    return true
  const scrambled = (name: string): string => letters(name.replace("DISABLED", "DISABLE"))
  return isTypo(typed, right) || (Math.abs(one.length - other.length) < 2 && scrambled(one) === scrambled(other))
}

/** The provider's variables that `typed` was meant to be: every kill switch that it is near, or else the nearest name. */
export const meant = (typed: string, { names, prefixes, killSwitches }: Vocabulary): ReadonlyArray<string> => {
  if (names.has(typed)) return []
  const rest = (name: string): string | undefined => {
    const prefix = prefixes.find((one) => name.startsWith(one))
    return prefix && name.slice(prefix.length)
  }
  const given = typed.toUpperCase().replace(/[-.]/g, "_")
  const ending = rest(given)
  const near = [...names].filter((name) => {
    const right = rest(name.toUpperCase())
    const isSwitch = killSwitches.has(name)
    if (ending !== undefined && right !== undefined) return (isSwitch ? isNearSwitch : isTypo)(ending, right)
    if (isSwitch) return given === right || isTypo(given, name)
    // With one letter changed, a prefix is another product's: MSSQL_PASSWORD is not MYSQL_PASSWORD.
    const gap = Math.abs(given.length - name.length)
    if (name.length < 8 || gap > 1 || !isTypo(given, name)) return false
    return gap === 0 ? letters(given) === letters(name.toUpperCase()) : leven(given, name.toUpperCase()) === 1
  })
  const [nearest] = near.toSorted((a, b) => leven(given, a.toUpperCase()) - leven(given, b.toUpperCase()))
  if (nearest === undefined) return []
  return killSwitches.has(nearest) ? near.filter((name) => killSwitches.has(name)) : [nearest]
}
