/** Reads a Google API Discovery document. */
import { asBase, type Description, type Operation } from "../Description.ts"
import { typesOf } from "./Declared.ts"
import { entries, isNode, type Node, text } from "./Node.ts"
import * as Shapes from "./Shapes.ts"

export const read = (source: Shapes.Source): Description => {
  const { root, warnings } = source
  const schemas = entries(root.schemas)
  const shapes = Shapes.make(source, schemas)
  const shapeOf = (schema: unknown) => (isNode(schema) ? shapes.of(schema) : undefined)
  const resources = new Set<Node>([root])
  for (const { resources: inside } of resources) for (const [, resource] of entries(inside)) resources.add(resource)
  const operations = [...resources]
    .flatMap(({ methods }) => entries(methods))
    .map(
      ([, method]): Operation => ({
        method: text(method.httpMethod) ?? "GET",
        base: asBase(text(root.servicePath) ?? ""),
        path: `/${text(method.flatPath) ?? text(method.path) ?? ""}`,
        parameters: entries(method.parameters).map(([name, one]) => ({
          name,
          place: text(one.location) ?? "",
          required: one.required === true,
          description: text(one.description)
        })),
        request: shapeOf(method.request),
        mediaTypes: [],
        response: shapeOf(method.response)
      })
    )
  return {
    format: "Discovery",
    types: typesOf(schemas, shapes),
    operations,
    origin: text(root.rootUrl)?.replace(/\/$/, ""),
    signIn: { scheme: "bearer" },
    warnings
  }
}
