/** The types that a JSON document declares by name. */
import type { Shape, Type } from "../Description.ts"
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
