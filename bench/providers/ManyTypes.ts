/**
 * The provider of `Pet.ts` with 300 more types that no plan uses, and one as deep as `aws_wafv2_web_acl`: about 10,000
 * attributes in 10,000 blocks, made of a few dozen declarations that hold one another.
 */
import * as Schema from "effect/Schema"
import { Attribute, Block, Provider, Resource } from "plansafe"
import { pet } from "./Pet.ts"

const each = <A>(prefix: string, count: number, make: () => A): Record<string, A> =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${prefix}${index}`, make()]))

const text = () => Attribute.optional(Schema.String)
const flag = () => Block.one({})
const id = () => Attribute.computed(Schema.String, { description: "Given by the service." })
const handlers = {
  create: () => ({ id: "one" }),
  read: <State>(state: State) => state,
  update: () => {},
  delete: () => {}
}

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

const pattern = Block.one({ ...each("text", 2, text), all: flag() })
const fieldToMatch = Block.one({
  ...each("whole", 4, flag),
  ...each("named", 9, () => Block.one({ name: text() })),
  ...each("matched", 2, () => Block.one({ ...each("text", 3, text), pattern }))
})
const leaves = {
  ...each("match", 6, () =>
    Block.one({ text: text(), field: fieldToMatch, transformation: Block.set(each("text", 2, text)) })
  ),
  ...each("reference", 4, () => Block.one({ text: text(), forwarded: Block.one(each("text", 2, text)) }))
}

const statement = (depth: number): Parameters<typeof Block.one>[0] => {
  if (depth === 0) return leaves
  const inner = Block.one({ statement: Block.list(statement(depth - 1)) })
  return { ...leaves, and: inner, or: inner, not: inner }
}

const scoped = Block.one({ name: text(), scope: Block.one(statement(2)) })
const deep = Resource.make(
  "acl",
  {
    id: id(),
    rule: Block.set({ name: text(), statement: Block.one({ ...statement(3), managed: scoped, rated: scoped }) })
  },
  handlers
)

export default Provider.make("random", {
  resources: [pet, deep, ...Array.from({ length: 300 }, (_, index) => ordinary(index))]
})
