import * as Schema from "effect/Schema"
import { Attribute, Provider, Resource } from "plansafe"
import { Scenario } from "plansafe/testing"
import { test } from "vitest"

const thing = Resource.make(
  "thing",
  { id: Attribute.computed(Schema.NumberFromString), port: Attribute.optional(Schema.NumberFromString) },
  {
    import: "id",
    create: ({ port }) => ({ id: port ?? Number.NaN }),
    read: (state) => state,
    update: () => {},
    delete: () => {}
  }
)
const provider = Provider.make("demo", { resources: [thing] })
const it = "demo_thing.it"

test.each([
  ["an import id", { import: { [it]: "abc" }, resources: { [it]: {} } }, /form ID: id is not valid: Expected a number/],
  ["a configured value", { resources: { [it]: { port: "abc" } } }, /port is not valid: Expected a number/],
  ["a handler's result", { resources: { [it]: {} } }, /Expected a number/]
])("NumberFromString does not let %s through as NaN", (_, step, error) =>
  Scenario.run(provider, [{ ...step, expect: { errors: [error] } }])
)
