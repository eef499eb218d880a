/** What the parsers of config files share: their limits, and the error for a file that is not well formed. */
import * as Data from "effect/Data"

export const maxDepth = 64

/** A config file that cannot be parsed. The message follows the file's name, and never quotes the file. */
export class Malformed extends Data.TaggedError("Malformed")<{ readonly message: string; readonly line: number }> {}

export const malformed = (message: string, line: number): Malformed => new Malformed({ message, line })

export const tooDeep = (line: number): Malformed => malformed(`is nested more than ${maxDepth} levels deep`, line)

export const repeatedKey = (line: number): Malformed => malformed("has the same key twice: keep one", line)

/** Advice for a line that does not parse, if it has what a copy from a web page or a document brings along. */
export const pasted = (text: string, line: number): string | undefined => {
  const typed = text.split(/\r\n?|\n/, line)[line - 1] ?? ""
  if (typed.startsWith("```")) return "remove the Markdown fence"
  if (/[\u00a0\u202f\u200b]/.test(typed)) return "replace its non-breaking or zero-width spaces with plain ones"
  return /[\u201c\u201d]/.test(typed) ? "replace its curly quotes with straight ones" : undefined
}

const reference = /\$\{\w+[:}-]|\$\{\{|^\$(\(|[A-Z_][A-Z\d_]+\b|[a-z]+_[a-z_]+$)|[/:@]\$[A-Z_]{2,}\b|^%[A-Z_][A-Z\d_]+%/

/** Why a value that is not in single quotes is probably meant to be expanded. */
export const unexpanded = (value: string): string | undefined =>
  reference.test(value)
    ? "refers to a variable or a command, which is not expanded: write the value out, or put it in single quotes"
    : undefined

/** The same for what sops, dotenvx or Ansible Vault writes in the place of a value, or 1Password's reference to one. */
export const encrypted = (value: string): string | undefined =>
  /^(ENC\[\w+,|encrypted:[\w+/]{40}|\$ANSIBLE_VAULT;|op:\/\/[^/]+\/[^/]+\/)/.test(value)
    ? "is encrypted, or kept in a vault: run the command through the tool that unlocks it"
    : undefined

export const cutShort: string = "is cut short by a #, which starts a comment: put the value in single quotes"
