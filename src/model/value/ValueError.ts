/**
 * The error that the codecs throw for bytes or JSON that are not a value of the expected type. It has a path and never
 * quotes the input, which may be a secret. Callers turn it into a diagnostic.
 */
import * as Data from "effect/Data"
import * as Limits from "./Limits.ts"
import type { Path } from "./Path.ts"
import type { Type } from "./Type.ts"

/** Input that is not a value of its type. The message says why without quoting it, and `path` says where. */
export class ValueError extends Data.TaggedError("ValueError")<{ readonly message: string; readonly path: Path }> {
  constructor(message: string, path: Path = []) {
    super({ message, path })
  }
}

export const tooDeep = (): ValueError => new ValueError(`it is nested more than ${Limits.depth} levels deep`)

export const mismatch = (type: Type): ValueError => {
  if (type.kind === "dynamic") return new ValueError("a type with a value is required")
  if (type.kind === "tuple") return new ValueError(`a tuple of ${type.elements.length} elements is required`)
  return new ValueError(`${type.kind === "object" ? "an" : "a"} ${type.kind} is required`)
}

export const undeclared = (name: string): ValueError => new ValueError("the schema has no such attribute", [name])

/**
 * Runs a walk that keeps its position in `trail`, and gives that position to a `ValueError` from inside it.
 * The walk then builds no path until something is wrong.
 */
export const located = <A>(trail: Path, walk: () => A): A => {
  try {
    return walk()
  } catch (error) {
    if (!(error instanceof ValueError)) throw error
    // Of a value that is too deep, only the first steps tell the reader anything.
    throw new ValueError(error.message, trail.length > Limits.depth ? trail.slice(0, 8) : [...trail, ...error.path])
  }
}
