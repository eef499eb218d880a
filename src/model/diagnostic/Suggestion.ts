/** Finds the name for a "Did you mean" in a message about a name that does not exist. */
import leven from "leven"

/** What was typed may be a whole file on one line, and the work grows with its length. */
const longest = 200

/**
 * The one of `names` that `given` most likely misspells or cuts short, whatever the letter case. Undefined if each would
 * take edits to more than half of `given`, because a far-fetched guess misleads: the caller then says something else.
 */
export const nearest = (given: string, names: Iterable<string>): string | undefined => {
  const typed = given.slice(0, longest).toLowerCase()
  let best: { readonly name: string; readonly edits: number } | undefined
  for (const name of names) {
    const edits = leven(typed, name.toLowerCase())
    const near = edits <= typed.length / 2 || name.toLowerCase().startsWith(typed)
    if (near && (best === undefined || edits < best.edits)) best = { name, edits }
  }
  return best?.name
}
