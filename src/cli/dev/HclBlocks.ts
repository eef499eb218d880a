/** Just enough of HCL, and of its JSON form, to find blocks and plain strings. The CLI reports what is malformed. */

export interface Item {
  /** The first word: a block's type, or an argument's name. */
  readonly name: string
  /** An argument's value, if that is a string. */
  readonly text: string | undefined
  /** What is between its braces. */
  readonly items: ReadonlyArray<Item>
  /** The offsets just after its opening and its closing brace. */
  readonly start: number
  readonly end: number
}

/** What is not closed still matches, so that nothing is scanned over and over. A brace takes the line breaks before it. */
const token =
  /#.*|\/\/.*|\/\*[\s\S]*?(?:\*\/|(?![\s\S]))|<<-?([\w-]+)\r?\n[\s\S]*?(?:^[ \t]*\1[ \t]*$|(?![\s\S]))|"(?:\$\$\{|\$\{[^}\n]{0,1000}\}|\$(?!\{)|\\.|[^"$\\\n])*"?|[\w-]+|[{}=:,\]]|\n\s*\{?/gm

/** An opening brace below this level is passed over. */
const deepest = 100

export const parse = (source: string): ReadonlyArray<Item> => {
  const tokens = source.matchAll(token)
  const body = (depth: number): { readonly items: ReadonlyArray<Item>; readonly end: number } => {
    const items: Array<Item> = []
    let name: string | undefined
    let assigned = false
    for (let next = tokens.next(); !next.done; next = tokens.next()) {
      const { 0: found, index } = next.value
      const word = found.startsWith("\n") ? (found.endsWith("{") ? "{" : "\n") : found
      if (/^(#|\/|<<)/.test(word)) continue
      if (word === "}") return { items, end: index + 1 }
      const text = word.replace(/^"|"$/g, "")
      if (word === "=" || word === ":") assigned = true
      else if (word === "\n" && assigned) continue
      else if (assigned || /^[{,\]\n]/.test(word)) {
        if (word === "{" && depth < deepest)
          items.push({ name: name ?? "", text: undefined, start: index + found.length, ...body(depth + 1) })
        else if (name !== undefined && word.startsWith('"')) items.push({ name, text, items: [], start: 0, end: 0 })
        name = undefined
        assigned = false
      } else name ??= text
    }
    return { items, end: source.length }
  }
  return body(0).items
}

/** The items at every depth. */
export const all = (items: ReadonlyArray<Item>): ReadonlyArray<Item> =>
  items.flatMap((item) => [item, ...all(item.items)])
