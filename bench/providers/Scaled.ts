/** A provider with no service behind it, so that all its time is the library's. `TYPES` is its number of resource types. */
import * as Schema from "effect/Schema"
import { Attribute, Block, Provider, ProviderConfig, Resource, Rule } from "plansafe"

const withIds = <A extends { readonly host: string }>({ name, rule }: { name: string; rule: ReadonlyArray<A> }) => ({
  id: name,
  rule: rule.map((one) => ({ ...one, id: `id-${one.host}` }))
})

const type = (index: number): Resource.Resource =>
  Resource.make(
    `type${index}`,
    {
      id: Attribute.computed(Schema.String, { description: "The same as the name." }),
      name: Attribute.required(Schema.NonEmptyString, { replace: true, description: "What it is called." }),
      enabled: Attribute.optional(Schema.Boolean, { default: true, description: "Whether it is in force." }),
      rule: Block.set({
        id: Attribute.computed(Schema.String, { description: "Given by the service." }),
        host: Attribute.required(Schema.String, { description: "Where traffic goes." }),
        port: Attribute.required(Schema.Int, { description: "Its port." }),
        protocol: Attribute.optional(Schema.String, { default: "tcp", rules: [Rule.oneOf(["tcp", "udp"])] })
      })
    },
    {
      create: async (input) => withIds(input),
      // A service keeps no order.
      read: async (state) => ({ ...state, rule: state.rule.toReversed() }),
      update: async (input) => withIds(input),
      delete: async () => {}
    }
  )

export default Provider.make("scaled", {
  config: ProviderConfig.make({}),
  resources: Array.from({ length: Number(process.env.TYPES ?? 1) }, (_, index) => type(index))
})
