import * as Schema from "effect/Schema"
import { Attribute, Provider, Resource, Rule } from "plansafe"
import { expect, test } from "vitest"
import * as ExampleValue from "../../src/cli/docs/ExampleValue.ts"

const exampleOf = (value: Parameters<typeof Resource.make>[1][string]) => {
  const thing = Resource.make(
    "thing",
    { value },
    { create: () => ({}), read: () => null, update: () => ({}), delete: () => {} }
  )
  const root = Provider.make("demo", { resources: [thing] }).types.resources.get("demo_thing")?.root
  const field = root?.shape.fields.get("value")
  return field && ExampleValue.find(field, 0)
}

const message = "is not what the service takes"

test.each([
  ["a bound", Attribute.required(Schema.Int, { rules: [Rule.range({ min: 1024, message })] }), 1024],
  ["an upper bound", Attribute.required(Schema.Number, { rules: [Rule.range({ max: -1e21 })] }), -1e21],
  ["an allowed word", Attribute.required(Schema.String, { rules: [Rule.oneOf(["tcp"], { message })] }), "tcp"],
  ["an allowed word with a quote", Attribute.required(Schema.String, { rules: [Rule.oneOf(['5"'])] }), '5"'],
  ["a least size", Attribute.required(Attribute.list(Schema.Int), { rules: [Rule.size({ min: 2, message })] }), [1, 2]],
  [
    "a word in the author's own message",
    Attribute.required(Schema.String, { rules: [Rule.pattern(/^v\d$/, { message: 'must be like "v1"' })] }),
    "v1"
  ]
])("an example takes %s from a rule", (_, attribute, expected) => {
  expect(exampleOf(attribute)).toEqual(expected)
})
