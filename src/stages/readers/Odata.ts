/** A CSDL document as a description. */
import { type Description, type Property, plain, type Shape } from "../Description.ts"
import * as Csdl from "./Csdl.ts"

export const describe = (model: Csdl.Model): Description => {
  const shapes = new Map<string, Shape>()
  const shapeOf = (name: string): Shape => {
    const known = shapes.get(name)
    if (known) return known
    const type = model.types.get(name)
    let properties: ReadonlyMap<string, Property> | undefined
    const shape: Shape = type
      ? {
          ...plain(type.kind === "enum" ? "string" : "object", name),
          name,
          members: [...type.members],
          get properties() {
            properties ??= propertiesOf(Csdl.properties(model, name).values())
            return properties
          }
        }
      : plain("any", name)
    shapes.set(name, shape)
    return shape
  }
  const propertiesOf = (all: Iterable<Csdl.Property>): ReadonlyMap<string, Property> =>
    new Map(
      Array.from(all, ({ name, type, element, collection, navigation }) => {
        const shape = collection ? { ...plain("array", type), element: shapeOf(element) } : shapeOf(element)
        return [name, { name, shape, navigation, required: false }]
      })
    )
  const links = (named: ReadonlyMap<string, string>, collection: boolean): ReadonlyArray<Csdl.Property> =>
    Array.from(named, ([name, type]) => ({ name, type, element: type, collection, navigation: true }))
  return {
    format: "CSDL",
    types: new Map(
      Array.from(model.types, ([name, { kind, declared }]) => [
        name,
        { kind, name, shape: shapeOf(name), declared: propertiesOf(declared.values()) }
      ])
    ),
    operations: [],
    root: {
      ...plain("object"),
      properties: propertiesOf([...links(model.entitySets, true), ...links(model.singletons, false)])
    },
    qualify: (name) => Csdl.qualify(model.aliases, name),
    warnings: new Set(model.warnings)
  }
}
