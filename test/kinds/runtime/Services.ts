/** A provider whose handlers `yield*` a service, which its layer builds from settings. */
import * as Config from "effect/Config"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { Attribute, DataSource, Provider, ProviderConfig, Resource } from "plansafe"

export class Shelf extends Context.Service<Shelf, Map<string, string>>()("Shelf") {}
export class Clerk extends Context.Service<Clerk, { readonly name: string }>()("Clerk") {}

export const make = (failures = 0) => {
  const hosts = { north: new Map<string, string>(), south: new Map<string, string>() }
  const events: Array<string> = []
  const config = ProviderConfig.make({
    host: Attribute.required(Schema.Literals(["north", "south"]), { target: true })
  })
  const shelf = config.layer(["host"], ({ host }) =>
    Layer.effect(
      Shelf,
      Effect.gen(function* () {
        events.push(`open ${host}`)
        yield* Effect.addFinalizer(() => Effect.sync(() => events.push(`close ${host}`)))
        return failures-- > 0 ? yield* Effect.fail(new Error("the shelf is locked")) : hosts[host]
      })
    )
  )
  const book = Resource.make(
    "book",
    { title: Attribute.required(Schema.String, { replace: true }), clerk: Attribute.computed(Schema.String) },
    {
      create: Effect.fn(function* ({ title }) {
        const [books, { name }] = [yield* Shelf, yield* Clerk]
        yield* Effect.logWarning("shelving")
        books.set(title, name)
        return { clerk: name }
      }),
      read: ({ title }) => Shelf.useSync((books) => (books.has(title) ? { clerk: books.get(title) } : null)),
      delete: ({ title }) => Shelf.useSync((books) => books.delete(title))
    }
  )
  const motto = DataSource.make(
    "motto",
    { text: Attribute.computed(Schema.String) },
    { read: () => Effect.map(Config.String("LIBRARY_MOTTO"), (text) => ({ text })) }
  )
  const layer = Layer.merge(shelf, Layer.succeed(Clerk, { name: "live" }))
  return {
    hosts,
    events,
    provider: Provider.make("library", { config, resources: [book], dataSources: [motto], layer })
  }
}

export default make().provider
