/** hashicorp/random's `random_pet`, with its schema and its behaviour, so that both providers do the same work. */
import { randomInt } from "node:crypto"
import * as Schema from "effect/Schema"
import { Attribute, Provider, Resource } from "plansafe"

const adverbs = ["barely", "deeply", "gladly", "mostly", "nicely", "openly", "rarely", "wholly"]
const adjectives = ["brave", "calm", "eager", "fair", "keen", "merry", "proud", "witty"]
const animals = ["badger", "crane", "ferret", "gecko", "heron", "otter", "quail", "walrus"]

const wordsAt = (fromEnd: number): ReadonlyArray<string> => [animals, adjectives][fromEnd] ?? adverbs
const pick = (words: ReadonlyArray<string>): string | undefined => words[randomInt(words.length)]

export const pet: Resource.Resource = Resource.make(
  "pet",
  {
    id: Attribute.computed(Schema.String, { description: "The name that was drawn." }),
    keepers: Attribute.optional(Schema.Record(Schema.String, Schema.String), {
      replace: true,
      description: "Any values. A new name is drawn when one of them changes."
    }),
    length: Attribute.optional(Schema.Int, { default: 2, replace: true, description: "How many words the name has." }),
    prefix: Attribute.optional(Schema.String, { replace: true, description: "What stands before the first word." }),
    separator: Attribute.optional(Schema.String, {
      default: "-",
      replace: true,
      description: "What stands between the words."
    })
  },
  {
    description: "A name such as `brave-otter`, drawn once and then kept.",
    create: ({ length, prefix, separator }) => {
      const words = Array.from({ length }, (_, index) => pick(wordsAt(length - 1 - index)))
      return { id: (prefix ? [prefix, ...words] : words).join(separator) }
    },
    read: (state) => state,
    delete: () => {}
  }
)

export default Provider.make("random", { resources: [pet] })
