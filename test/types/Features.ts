import * as Schema from "effect/Schema"
import { Attribute, ProviderConfig, Resource } from "plansafe"

const config = ProviderConfig.make({ preview: Attribute.optional(Schema.Boolean) })
const gate = config.feature("preview", { enable: "preview", default: "closed" })

export const store = Resource.make(
  "store",
  {
    open: Attribute.optional(Schema.Boolean, { default: true }),
    chat: Attribute.optional(Schema.Boolean, { gate, default: true }),
    glow: Attribute.optional(Schema.Boolean, { gate })
  },
  {
    create: (input) => {
      input.open satisfies boolean
      input.glow satisfies boolean | null
      // @ts-expect-error 'boolean | undefined'
      input.chat satisfies boolean
      return {}
    },
    read: (state) => ({ chat: state.chat satisfies boolean }),
    delete: () => {}
  }
)
