/** The provider of `DeepType.ts`, with 300 more types that no plan uses. */
import * as Schema from "effect/Schema"
import { Attribute, Provider, Resource } from "plansafe"
import { deep, each, handlers, id, text } from "./DeepType.ts"
import { pet } from "./Pet.ts"

/** A dozen attributes, as the median type of hashicorp/aws has. */
const ordinary = (index: number): Resource.Resource =>
  Resource.make(
    `type${index}`,
    {
      id: id(),
      name: Attribute.required(Schema.NonEmptyString, { replace: true, description: "What it is called." }),
      enabled: Attribute.optional(Schema.Boolean, { default: true, description: "Whether it is in force." }),
      size: Attribute.optional(Schema.Int, { description: "How much it holds." }),
      tags: Attribute.optional(Schema.Record(Schema.String, Schema.String), { description: "Labels of your own." }),
      ...each("text", 7, text)
    },
    handlers
  )

export default Provider.make("random", {
  resources: [pet, deep, ...Array.from({ length: 300 }, (_, index) => ordinary(index))]
})
