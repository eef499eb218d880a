/**
 * Strings as the CLI treats them: how it normalises, sorts and quotes them. JavaScript differs in each, and a string
 * that the provider composed differently would count as a change.
 */

const mayCompose = /[\u0300-\uffff]/

/** The CLI keeps every string and key in NFC. Nothing below U+0300 is changed by it. */
export const normalize = (text: string): string => (mayCompose.test(text) ? text.normalize("NFC") : text)

/** UTF-16 puts surrogates below U+E000, and UTF-8 puts what they stand for above U+FFFF. */
const rank = (unit: number): number => (unit >= 0xd800 && unit < 0xe000 ? unit + 0x10000 : unit)

/** The order of the UTF-8 bytes, in which the CLI writes keys. */
export const compare = (a: string, b: string): number => {
  const shared = Math.min(a.length, b.length)
  for (let index = 0; index < shared; index++) {
    const difference = rank(a.charCodeAt(index)) - rank(b.charCodeAt(index))
    if (difference !== 0) return difference
  }
  return a.length - b.length
}

export const sortedEntries = <A>(entries: ReadonlyMap<string, A>): Array<[string, A]> =>
  [...entries].sort((a, b) => compare(a[0], b[0]))

/** A JSON string with the escapes that the CLI writes. */
export const quote = (text: string): string =>
  JSON.stringify(text).replace(/[<>&\u2028\u2029]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`)
