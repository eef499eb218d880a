/**
 * Takes secrets out of text that others wrote, such as a service's error or a log line. The secrets lie in a `Trie`, and
 * the text is followed through it under every reading that `Escapes` gives, so any mix of escapes is found.
 */
import * as Escapes from "./Escapes.ts"
import * as Trie from "./Trie.ts"

export const hidden = "(sensitive)"

/** Takes the secrets of `also` out in the same pass: after one pass, a secret that shares a piece is no longer whole. */
export type Scrub = (text: string, ...also: ReadonlyArray<Store>) => string

/** What a secret becomes in base64: alone, and at each of the three offsets at which it may lie in `user:password`. */
const inBase64 = (secret: string): ReadonlyArray<string> =>
  [...new Set([secret, secret.normalize("NFC"), secret.normalize("NFD"), JSON.stringify(secret).slice(1, -1)])]
    .flatMap((spelling) => {
      const bytes = Buffer.from(spelling)
      // Without the characters at either end that depend on its neighbours.
      const inner = [0, 1, 2].map((offset) =>
        Buffer.concat([Buffer.alloc(offset), bytes])
          .toString("base64")
          .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3))
      )
      const whole = bytes.toString("base64")
      return [whole, whole.replaceAll("=", ""), ...inner.filter((form) => form.length >= 6)]
    })
    .flatMap((form) => [form, form.replaceAll("+", "-").replaceAll("/", "_")])

/** What a message might carry of a secret: the whole, trimmed, or one line. */
const pieces = (secret: string): ReadonlyArray<string> => [
  secret,
  secret.trim(),
  ...secret.split(/[\r\n]+/).filter((line) => line.length >= 8)
]

const link = 128

/** A long text is sought as a chain of links, which bounds the work that is lost on a near miss. No character is cut. */
const links = (text: string): ReadonlyArray<string> => {
  const whole = text.normalize("NFC")
  const found: Array<string> = []
  for (let from = 0, to = 0; from < whole.length; from = to) {
    to = whole.length - from < 2 * link ? whole.length : from + link
    while (/[\p{M}\udc00-\udfff]/u.test(whole.charAt(to))) to++
    found.push(whole.slice(from, to).normalize("NFD"))
  }
  return found
}

const isWord = (char: string | undefined): boolean => char !== undefined && /\w/.test(char)

/** Where searches have been, by place and depth. A run of backslashes reaches the same state in very many ways. */
type Seen = Map<number, Set<Trie.Trie>>

const isNew = (seen: Seen, trie: Trie.Trie, depth: number, at: number): boolean => {
  // Up to here a match may yet be refused as part of a word, and there are few ways.
  if (depth < 4) return true
  const key = at * 2 ** 20 + depth
  const here = seen.get(key) ?? new Set()
  if (here.has(trie)) return false
  seen.set(key, here.add(trie))
  return true
}

/** Whether the first few characters already rule out every secret, as they do at most places. It allocates nothing. */
const isHopeless = (root: Trie.Trie, text: string, start: number): boolean => {
  let trie: Trie.Trie | undefined = root
  for (let depth = 0; trie; depth++) {
    const unit = text.charCodeAt(start + depth)
    if (depth === 4 || !Escapes.isLiteral(unit) || (depth > 0 && Trie.endsAt(trie, depth))) return false
    trie = Trie.step(trie, depth, unit)
  }
  return true
}

/** For each place in `text`, the end of the longest secret that starts there, or the place itself. */
const finder = (root: Trie.Trie, text: string): ((start: number, seen: Seen) => number) => {
  const read = Escapes.reader(text)
  return (start, seen) => {
    if (isHopeless(root, text, start)) return start
    let longest = start
    const open: Array<[Trie.Trie | undefined, number, number]> = [[root, 0, start]]
    for (let state = open.pop(); state; state = open.pop()) {
      let [trie, depth, at] = state
      while (trie) {
        if (at > longest && Trie.endsAt(trie, depth)) {
          if (at - start >= 4 || !(isWord(text[start - 1]) || isWord(text[at]))) longest = at
        }
        const unit = text.charCodeAt(at)
        if (!Escapes.isLiteral(unit)) break
        trie = Trie.step(trie, depth++, unit)
        at++
      }
      if (!trie || !isNew(seen, trie, depth, at)) continue
      for (const { char, end } of read(at)) {
        let next: Trie.Trie | undefined = trie
        for (let index = 0; next && index < char.length; index++)
          next = Trie.step(next, depth + index, char.charCodeAt(index))
        if (next) open.push([next, depth + char.length, end])
      }
    }
    return longest
  }
}

const mark = (root: Trie.Trie, text: string, marked: Uint8Array): void => {
  const find = finder(root, text)
  // What an earlier start has reached, it has marked.
  const seen: Seen = new Map()
  let chained = 0
  for (let start = 0; start < text.length; start++) {
    if (seen.size > 200_000) seen.clear()
    let end = find(start, seen)
    if (end === start) continue
    marked.fill(1, start, end)
    if (start < chained) continue
    // Inside a chain of links all is marked already. Only near its end can another secret begin and reach beyond it.
    for (let last = start; end - last >= link; ) {
      const next = find(end, new Map())
      marked.fill(1, end, next)
      if (next - end >= link) start = Math.max(start, last - 2 * link)
      last = end
      end = next
      chained = end
    }
  }
}

/** A growing set of secrets. */
export interface Store {
  add(secrets: ReadonlyArray<string>): void
  /** Sets `marked` to 1 wherever `text` has one of them. */
  mark(text: string, marked: Uint8Array): void
}

const filled = (initial: ReadonlyArray<string>): Store => {
  const root = Trie.make()
  const secrets = new Set(initial)
  const fresh = [...secrets]
  const sought = new Set<string>()
  const seek = (form: string): void => {
    for (const one of form.trim() === "" ? [] : links(form)) {
      if (!sought.has(one)) root.unsorted.push(one)
      sought.add(one)
    }
  }
  // A secret may have 50 MiB, so its forms are worked out only for a text that could hold them. By the bits of their length.
  const waiting = Array.from({ length: 33 }, () => ({ plain: [] as Array<string>, encoded: [] as Array<string> }))
  const bits = ({ length }: string): number => 32 - Math.clz32(length)
  return {
    add: (more) => {
      for (const secret of more) {
        if (!secrets.has(secret)) fresh.push(secret)
        secrets.add(secret)
      }
    },
    mark: (text, marked) => {
      for (const secret of fresh.splice(0)) {
        waiting[bits(secret)]?.encoded.push(secret)
        for (const piece of new Set(pieces(secret))) waiting[bits(piece)]?.plain.push(piece)
      }
      // Composing its accents can leave a third of a secret's length.
      for (const { plain, encoded } of waiting.slice(0, bits(text) + 3)) {
        for (const piece of plain.splice(0)) seek(piece)
        for (const secret of encoded.splice(0)) if (secret.trim() !== "") new Set(inBase64(secret)).forEach(seek)
      }
      if (sought.size > 0) mark(root, text, marked)
    }
  }
}

/** Each call has a store of its own, which for most stays empty and then costs nothing. */
export const store = (initial: ReadonlyArray<string> = []): Store => {
  let held = initial.length > 0 ? filled(initial) : undefined
  return {
    add: (more) => {
      if (held) held.add(more)
      else if (more.length > 0) held = filled(more)
    },
    mark: (text, marked) => held?.mark(text, marked)
  }
}

/** Takes the secrets out of text that others wrote. One of a few letters is taken only where it is a whole word. */
export const scrubber = (secrets: ReadonlyArray<string>): Scrub => {
  const own = store(secrets)
  return (text, ...also) => {
    // Marks first and replaces afterwards, so that secrets which overlap leave no piece of each other behind.
    const marked = new Uint8Array(text.length)
    for (const store of [own, ...also]) store.mark(text, marked)
    const kept: Array<string> = []
    for (let from = 0; ; ) {
      const start = marked.indexOf(1, from)
      kept.push(text.slice(from, start < 0 ? undefined : start))
      if (start < 0) return kept.join(hidden)
      const next = marked.indexOf(0, start)
      from = next < 0 ? text.length : next
    }
  }
}
