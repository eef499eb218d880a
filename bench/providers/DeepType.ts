/**
 * The provider of `Pet.ts` with a type that no plan uses, as deep as `aws_wafv2_web_acl`: about 10,000 attributes in
 * 10,000 blocks, made of a few dozen declarations that hold one another.
 */
import * as Schema from "effect/Schema"
import { Attribute, Block, Provider, Resource } from "plansafe"
import { pet } from "./Pet.ts"

export const each = <A>(prefix: string, count: number, make: () => A): Record<string, A> =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${prefix}${index}`, make()]))

export const text = () => Attribute.optional(Schema.String)
const flag = () => Block.one({})
export const id = () => Attribute.computed(Schema.String, { description: "Given by the service." })
export const handlers = {
  create: () => ({ id: "one" }),
  read: <State>(state: State) => state,
  update: () => {},
  delete: () => {}
}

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
export const deep: Resource.Resource = Resource.make(
  "acl",
  {
    id: id(),
    rule: Block.set({ name: text(), statement: Block.one({ ...statement(3), managed: scoped, rated: scoped }) })
  },
  handlers
)

export default Provider.make("random", { resources: [pet, deep] })
