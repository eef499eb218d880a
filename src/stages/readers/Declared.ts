/** What the readers of JSON formats share: the named types of a document, and the base of its operations. */
import { type Operation, type Shape, segmentsOf, type Type } from "../Description.ts"
import type { Node } from "./Node.ts"
import type { Shapes } from "./Shapes.ts"

export const typeOf = (name: string, shape: Shape): Type => ({
  kind: shape.members.length > 0 ? "enum" : "object",
  name,
  shape,
  get declared() {
    return shape.properties
  }
})

/** The objects and enums among the named schemas. */
export const typesOf = (schemas: ReadonlyArray<readonly [string, Node]>, shapes: Shapes): ReadonlyMap<string, Type> =>
  new Map(
    schemas.flatMap(([name, schema]) => {
      const shape = shapes.of(schema)
      const isType = (shape.kind === "object" || shape.members.length > 0) && !shapes.hides(schema)
      return isType ? [[name, typeOf(name, shape)]] : []
    })
  )

export const isVersion = (segment: string): boolean => /^(v\d[\w.-]*|alpha|beta|preview|stable)$/i.test(segment)

/** Where every path starts with the same version, such as `/api/v1`, that is part of the base. */
export const rebased = (operations: ReadonlyArray<Operation>): ReadonlyArray<Operation> => {
  const prefixOf = (path: string): string => {
    const segments = segmentsOf(path.replace(/\{.*/s, "{"))
    return segments
      .slice(0, segments.findIndex(isVersion) + 1)
      .map((segment) => `/${segment}`)
      .join("")
  }
  // A path with no version, such as /health, does not count against the others.
  const [prefix, ...others] = new Set(operations.map(({ path }) => prefixOf(path)).filter(Boolean))
  if (prefix === undefined || others.length > 0) return operations
  return operations.map((operation) => {
    const { base, path } = operation
    return path.startsWith(`${prefix}/`)
      ? { ...operation, base: base + prefix, path: path.slice(prefix.length) }
      : operation
  })
}
