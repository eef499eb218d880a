import * as Schema from "effect/Schema"
import { Attribute, Resource } from "plansafe"
import { describe, expect, test } from "vitest"
import { cases } from "./SavedPlanCases.ts"

describe("a saved plan", () => cases(undefined))

test("an appearsWithin that is no duration is refused", () => {
  const handlers = { create: () => ({ id: "1" }), read: () => null, delete: () => {} }
  const fields = { id: Attribute.computed(Schema.String) }
  expect(() => Resource.make("thing", fields, { ...handlers, appearsWithin: "soon" })).toThrow('appearsWithin "soon"')
})
