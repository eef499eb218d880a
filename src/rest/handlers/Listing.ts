/** A list resource from a resource's own declaration. It takes a page only when the CLI wants more objects. */
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import * as ListResource from "../../kinds/list/ListResource.ts"
import type { Resource } from "../../kinds/resource/Resource.ts"
import * as Declare from "../../model/schema/Declare.ts"
import type * as Field from "../../model/schema/Field.ts"
import type { Json } from "../Api.ts"
import { at } from "../Json.ts"
import { RestError } from "../RestError.ts"
import * as Endpoint from "./Endpoint.ts"
import * as Expansion from "./Expansion.ts"
import * as Lookup from "./Lookup.ts"
import * as Reading from "./Reading.ts"
import * as Template from "./Template.ts"

/** An attribute that says where the collection is, as an argument. It is required unless something fills it. */
const argument = ({ shape, options }: Field.Field): Field.Field => {
  const { description, default: fallback, inherit, sensitive } = options
  const kept = Object.entries({ description, default: fallback, inherit, sensitive }).filter(
    ([, one]) => one !== undefined
  )
  return Declare.field(shape, fallback === undefined && !inherit ? "required" : "optional", Object.fromEntries(kept))
}

/** Many services list only a summary of each object. */
const isSummary = ({ members, forms, placing }: Endpoint.Endpoint, object: Json): boolean =>
  !forms.listed &&
  members.some(({ name, keys, field: { options } }) => {
    const isRead = !(options.gate || options.unread || options.writeOnly || placing.includes(name))
    return isRead && keys.length > 0 && at(object, keys) === undefined
  })

export const make = (
  { name, definition }: Resource<unknown>,
  collection: string | undefined
): ListResource.ListResource => {
  const endpoint =
    Expansion.endpointOf(definition) ?? Declare.refuse(`Rest.list needs ${name} to be made by Rest.resource.`)
  const { owner, root, forms } = endpoint
  const usual = forms.listed ? forms.read.path : endpoint.collection
  const template = collection === undefined ? usual : Template.make(owner, root.shape, collection)
  const argumentOf = (hole: string): string => hole.slice(hole.lastIndexOf(".") + 1)
  const fields = template.names.map((hole) => [
    argumentOf(hole),
    argument(Template.fieldAt(root.shape, hole) as Field.Field)
  ])

  const list = (input: Json, context: Endpoint.Context & ListResource.Listing) => {
    const api = Endpoint.api(context, Endpoint.versionOf(definition.gate))
    const known = template.names.reduce((all, hole) => Template.withValue(all, hole, input[argumentOf(hole)]), {})
    const first = Effect.flatMap(Lookup.address(endpoint, template, known), ({ path, query }) =>
      api.page(path, Schema.Unknown, query)
    )
    const pages = Stream.paginate(first, (page) =>
      Effect.map(page, ({ items, next }) => [items, Option.fromUndefinedOr(next)] as const)
    )
    return Stream.flatMap(pages, (item) => {
      const object = endpoint.objectIn(item)
      if (object === undefined) return Stream.fail(new RestError(`An item of ${template.text} holds no object.`))
      if (object === null) return Stream.empty
      const result = Endpoint.resultOf(endpoint, object, known)
      if (!(context.whole && isSummary(endpoint, object))) return Stream.succeed(result)
      return Stream.filter(Stream.fromEffect(Reading.get(endpoint, api, result)), (whole) => whole !== null)
    })
  }
  const { client } = definition.options
  const options = {
    of: Object.fromEntries(root.shape.fields),
    client,
    ...(definition.gate && { gate: definition.gate }),
    list
  }
  return ListResource.make(name, Object.fromEntries(fields), options as never)
}
