/** Keeps a thousand errors of one kind from burying the others. */
import type { Diagnostic } from "./Diagnostic.ts"

const most = 5

/** A diagnostic for the first few items of each kind. The last of them counts the rest, which are never worded. */
export const abridge = <A>(
  items: ReadonlyArray<A>,
  kindOf: (item: A) => unknown,
  word: (item: A) => Diagnostic
): ReadonlyArray<Diagnostic> => {
  const kinds = new Map<unknown, Array<A>>()
  for (const item of items) {
    const kind = kindOf(item)
    const alike = kinds.get(kind) ?? []
    kinds.set(kind, alike)
    alike.push(item)
  }
  return [...kinds.values()].flatMap((alike) =>
    alike.slice(0, most).map((item, index) => {
      const diagnostic = word(item)
      if (index < most - 1 || alike.length === most) return diagnostic
      return { ...diagnostic, summary: `${diagnostic.summary} (and ${alike.length - most} more like it)` }
    })
  )
}
