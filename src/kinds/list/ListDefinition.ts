/** Lists as a kind, and what ties one to its resource. */
import type * as Effect from "effect/Effect"
import type * as Stream from "effect/Stream"
import type { Fields } from "../../model/schema/HandlerTypes.ts"
import * as Identity from "../resource/Identity.ts"
import type { ResourceDefinition } from "../resource/ResourceDefinition.ts"
import * as Definition from "../runtime/Definition.ts"

export const kind: Definition.Kind = {
  noun: "list resource",
  keyword: "list",
  prefix: "list.",
  folder: "list-resources",
  operations: ["list"],
  managed: false,
  gives: "nothing"
}

/** The option that holds `Stream.runForEachWhile`. */
export const drain: unique symbol = Symbol("drain")

export interface Options extends Definition.Options {
  readonly of: Fields
  readonly displayName?: (object: never) => string
  readonly [drain]: (
    stream: Stream.Stream<unknown, unknown>,
    take: (object: unknown) => Effect.Effect<boolean, unknown>
  ) => Effect.Effect<void, unknown>
}

export type ListDefinition = Definition.Definition<Options>

/** The full name of the list's resource, which is the list's too. Throws a `DeclarationError`. */
export const typeAmong = (list: Definition.Definition, resources: ReadonlyMap<string, ResourceDefinition>): string => {
  const [type, resource] =
    [...resources].find(([, { name }]) => name === list.name) ??
    Definition.refuse(list, "needs a resource of that name.")
  if (Identity.of(resource) === undefined) Definition.refuse(list, "needs its resource to have an identity.")
  const stray = Object.keys((list as ListDefinition).options.of).find((name) => !resource.own.shape.fields.has(name))
  if (stray) Definition.refuse(list, `has ${stray} in "of", which its resource lacks. Give the resource's fields.`)
  return type
}
