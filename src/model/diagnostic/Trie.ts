/**
 * A set of texts that is searched one UTF-16 unit at a time, so that a step costs the same among thousands as among a
 * few. A branch is sorted only when a search enters it: most secrets are never quoted, and one may have a million lines.
 */

/** The texts that share their first units. A search keeps the number of those, as `depth`. */
export interface Trie {
  /** Those that have yet to be handed down to a branch. The same text must not be added twice. */
  readonly unsorted: Array<string>
  branches: Map<number, Trie> | undefined
  /** Whether one of the sorted texts ends here. */
  ends: boolean
}

export const make = (): Trie => ({ unsorted: [], branches: undefined, ends: false })

/** A text that is alone in its branch is compared where it lies, and gets no node for each further unit. */
const sole = (trie: Trie): string | undefined =>
  trie.branches === undefined && trie.unsorted.length === 1 ? trie.unsorted[0] : undefined

const sorted = (trie: Trie, depth: number): Trie => {
  for (let text = trie.unsorted.pop(); text !== undefined; text = trie.unsorted.pop()) {
    trie.branches ??= new Map()
    if (text.length === depth) trie.ends = true
    else {
      const unit = text.charCodeAt(depth)
      const branch = trie.branches.get(unit) ?? make()
      trie.branches.set(unit, branch)
      branch.unsorted.push(text)
    }
  }
  return trie
}

/** The texts that go on with `unit`, if there are any. */
export const step = (trie: Trie, depth: number, unit: number): Trie | undefined => {
  const text = sole(trie)
  if (text === undefined) return sorted(trie, depth).branches?.get(unit)
  return text.charCodeAt(depth) === unit ? trie : undefined
}

/** Whether the units so far are a whole text. */
export const endsAt = (trie: Trie, depth: number): boolean => {
  const text = sole(trie)
  return text === undefined ? sorted(trie, depth).ends : text.length === depth
}
