/**
 * Says what a place in a text may stand for. `%2F` is a slash to a URL and three characters to anything else, and nothing
 * tells the scrubber who wrote the text, so it gets every reading: of URLs, of quoted strings and of HTML.
 */

/** The text up to `end` may stand for `char`. */
export interface Reading {
  readonly char: string
  readonly end: number
}

/** How many escapes may lie on each other, as with a URL in JSON in JSON. */
const layers = 3

const controls = new Map(Array.from("abefnrtv0", (letter, index) => [letter, "\x07\b\x1b\f\n\r\t\v\0"[index]]))

const pairs = (table: string): ReadonlyMap<string, string> =>
  new Map(table.split(" ").map((entry) => [entry.slice(1), entry.charAt(0)]))

/** The names that escapers write. The whole list of HTML would slow every launch. */
const entities = pairs(
  "&amp <lt >gt \"quot 'apos \u00a0nbsp !excl #num $dollar %percnt (lpar )rpar *ast +plus ,comma .period /sol :colon " +
    ";semi =equals ?quest @commat [lsqb [lbrack \\bsol ]rsqb ]rbrack ^Hat _lowbar `grave {lcub {lbrace |vert |verbar " +
    "}rcub }rbrace \tTab \nNewLine ßszlig æaelig ÆAElig œoelig ŒOElig øoslash ØOslash ðeth ÐETH þthorn ÞTHORN €euro " +
    "£pound ¥yen ¢cent §sect °deg µmicro ¡iexcl ¿iquest ©copy ®reg ´acute"
)
const accents = pairs("\u0300grave \u0301acute \u0302circ \u0303tilde \u0308uml \u030aring \u030ccaron \u0327cedil")

const named = (name: string): string | undefined =>
  entities.get(name) ?? (accents.has(name.slice(1)) ? name.charAt(0) + accents.get(name.slice(1)) : undefined)

const numbered = (code: number): string | undefined => (code <= 0x10ffff ? String.fromCodePoint(code) : undefined)

const reading = (char: string | undefined, end: number): ReadonlyArray<Reading> =>
  char ? [{ char: char < "\x80" && char.length === 1 ? char : char.normalize("NFD"), end }] : []

/** Whether the UTF-16 unit `code` stands for itself alone: it is ASCII, and none of `%`, `&`, `+` and `\`. */
export const isLiteral = (code: number): boolean =>
  code < 0x80 && code !== 0x25 && code !== 0x26 && code !== 0x2b && code !== 0x5c

/** The readings of each place in `text`, with accents apart from their letters (NFD). */
export const reader = (text: string): ((at: number) => ReadonlyArray<Reading>) => {
  const match = (pattern: RegExp, at: number): string => pattern.exec(text.slice(at, at + 12))?.[0] ?? ""

  /** Two hex digits at `at`: a character of Latin-1, or a first byte of UTF-8 whose others each follow `sign` too. */
  const bytes = (sign: string, at: number): ReadonlyArray<Reading> => {
    let digits = match(/^[\da-f]{2}/i, at)
    if (digits === "") return []
    const first = Number.parseInt(digits, 16)
    const alone = reading(numbered(first), at + 2)
    let end = at + 2
    for (let more = Math.clz32(~first << 24) - 1; more > 0; more--) {
      const next = text.startsWith(sign, end) ? match(/^[89ab][\da-f]/i, end + sign.length) : ""
      if (next === "") return alone
      digits += next
      end += sign.length + 2
    }
    return [...alone, ...reading(Buffer.from(digits, "hex").toString(), end)]
  }

  const afterBackslash = (start: number, at: number, depth: number): ReadonlyArray<Reading> => {
    if (text[at] === "x") return bytes(text.slice(start, at + 1), at + 1)
    const code = match(/^(u[\da-fA-F]{4}|U[\da-fA-F]{8}|u\{[\da-fA-F]+\})/, at)
    if (code) return reading(numbered(Number.parseInt(code.replace(/[uU{}]/g, ""), 16)), at + code.length)
    return [...reading(controls.get(text.charAt(at)), at + 1), ...read(at, depth).filter(({ char }) => /\W/.test(char))]
  }

  const afterAmpersand = (at: number, depth: number): ReadonlyArray<Reading> => {
    const after = (sign: string, from: number) => read(from, depth).filter(({ char }) => char === sign)
    const closed = (char: string | undefined, from: number) => after(";", from).flatMap(({ end }) => reading(char, end))
    const name = match(/^[a-z]+/i, at)
    if (name) return closed(named(name), at + name.length)
    return after("#", at).flatMap(({ end }) => {
      const code = match(/^(x[\da-f]+|\d+)/i, end)
      return code ? closed(numbered(Number(`0${code}`)), end + code.length) : []
    })
  }

  const known = new Map<number, ReadonlyArray<Reading>>()

  /** An escape's own punctuation may be escaped by the next layer, as in `%252F`. Its letters and digits never are. */
  const read = (at: number, depth: number): ReadonlyArray<Reading> => {
    const code = text.codePointAt(at)
    if (code === undefined) return []
    if (depth === 0 || code >= 0x80 || isLiteral(code)) return reading(numbered(code), at + (code > 0xffff ? 2 : 1))
    if (code === 0x2b) return ["+", " "].map((char) => ({ char, end: at + 1 }))
    const key = at * layers + depth
    const kept = known.get(key)
    if (kept) return kept
    const all = read(at, depth - 1).flatMap((outer) => {
      const { char, end } = outer
      if (char === "+") return [outer, { char: " ", end }]
      if (char === "%") return [outer, ...bytes(text.slice(at, end), end)]
      if (char === "\\") return [outer, ...afterBackslash(at, end, depth - 1)]
      return char === "&" ? [outer, ...afterAmpersand(end, depth - 1)] : [outer]
    })
    const distinct = [...new Map(all.map((one) => [`${one.end} ${one.char}`, one])).values()]
    // The search moves forward, so a large text needs no large memory.
    if (known.size > 50_000) known.clear()
    known.set(key, distinct)
    return distinct
  }

  return (at) => read(at, layers)
}
