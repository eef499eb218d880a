/** A list resource from a resource's own declaration. It takes a page only when the CLI wants more objects. */
import type { Context as Services } from "effect/Context"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as ListDefinition from "../../kinds/list/ListDefinition.ts"
import type * as ListResource from "../../kinds/list/ListResource.ts"
import type { Resource } from "../../kinds/resource/Resource.ts"
import * as Definition from "../../kinds/runtime/Definition.ts"
import * as HandlerInput from "../../kinds/runtime/HandlerInput.ts"
import * as Declare from "../../model/schema/Declare.ts"
import type * as Field from "../../model/schema/Field.ts"
import * as Plain from "../../model/schema/Plain.ts"
import * as Task from "../../model/task/Task.ts"
import type { Json, Page } from "../Api.ts"
import { at } from "../Json.ts"
import { RestError } from "../RestError.ts"
import * as Endpoint from "./Endpoint.ts"
import * as Expansion from "./Expansion.ts"
import type { Handler } from "./Lifecycle.ts"
import * as Lookup from "./Lookup.ts"
import * as Template from "./Template.ts"

interface Context extends Endpoint.Context, ListResource.Listing {
  readonly signal: AbortSignal
}

/** How many objects are read at a time: the CLI's own default for a refresh. */
const atOnce = 10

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

  const handlers = definition.options as unknown as Readonly<Record<"read", Handler>>
  const isReplaced = "read" in endpoint.type
  /** The resource's own `read`, with what the list has shown for its state. */
  const read = (listed: Json, { whole: _, ...context }: Context) => {
    const state = HandlerInput.state(root, Plain.fromPlain(root.shape, listed, { problems: [] }))
    return Effect.map(
      Task.run(() => handlers.read(state, { ...context, privateData: new Map() })),
      (result) => (result ? { ...Template.withValues({}, endpoint.placing, listed), ...result } : null)
    )
  }

  // Not a Stream, which every provider that uses the kit would then carry in its bundle.
  async function* objects(input: Json, context: Context, services: Services<never>): AsyncGenerator<Json> {
    const run = <A>(work: Effect.Effect<A, unknown>) =>
      Effect.runPromiseWith(services)(work, { signal: context.signal })
    const api = Endpoint.api(context, Endpoint.versionOf(definition.gate))
    const known = template.names.reduce((all, hole) => Template.withValue(all, hole, input[argumentOf(hole)]), {})
    const { path, query } = await run(Lookup.address(endpoint, template, known))
    const resultOf = (item: unknown): Effect.Effect<Json | null, unknown> => {
      const object = endpoint.objectIn(item)
      if (object === undefined) return Effect.fail(new RestError(`An item of ${template.text} holds no object.`))
      if (object === null) return Effect.succeed(null)
      const listed = Endpoint.resultOf(endpoint, object, known)
      return isReplaced || (context.whole && isSummary(endpoint, object))
        ? read(listed, context)
        : Effect.succeed(listed)
    }
    let given = 0
    for (let next: Page<unknown>["next"] = api.page(path, Schema.Unknown, query); next; ) {
      const page: Page<unknown> = await run(next)
      for (let start = 0; start < page.items.length; ) {
        // No object is read that the CLI does not want.
        const some = page.items.slice(start, start + Math.min(atOnce, Math.max(context.limit - given, 1)))
        start += some.length
        for (const result of await run(Effect.forEach(some, resultOf, { concurrency: atOnce }))) {
          if (result === null) continue
          given++
          yield result
        }
      }
      next = page.next
    }
  }
  const list = (input: Json, context: Context) =>
    Effect.map(Effect.context<never>(), (services) => objects(input, context, services))
  const { client } = definition.options
  const options = {
    of: Object.fromEntries(root.shape.fields),
    client,
    ...(definition.gate && { gate: definition.gate }),
    list
  }
  const made = Definition.withHandler<ListDefinition.Options>(
    ListDefinition.kind,
    "list",
    name,
    Object.fromEntries(fields),
    options
  )
  return { _tag: "ListResource", name, definition: made }
}
