import * as Schema from "effect/Schema"
import { Attribute, unknown } from "plansafe"
import { expect, test } from "vitest"
import * as Declare from "../../../src/model/schema/Declare.ts"
import * as Matching from "../../../src/model/schema/Matching.ts"
import type { Value } from "../../../src/model/value/Value.ts"

const texts = Attribute.list(Schema.String)

test.each<[string, unknown, (name: string, open: Value) => Value]>([
  ["list", texts, (name, open) => ["same", name, open]],
  ["set", Attribute.set(Schema.String), (name, open) => (open === unknown ? [name, open] : [open, name])],
  [
    "map",
    Attribute.map(Schema.String),
    (name, open) =>
      new Map([
        ["name", name],
        [name.toLowerCase(), open]
      ])
  ],
  [
    "field's list",
    Attribute.object({ all: Attribute.required(texts) }),
    (name, open) => new Map([["all", [name, open]]])
  ]
])("elements with an unknown in a %s are paired without comparing each with each", (_, holds, make) => {
  const names = Array.from({ length: 400 }, (_, at) => `n${at}`)
  const patterns = [...names, "stray"].map((name) => make(name, unknown))
  const values = names.toReversed().map((name) => make(name.toUpperCase(), "x"))
  let looks = 0
  const paired = Matching.pair(Declare.shapeOf(holds), patterns, values, (text) => {
    looks++
    return text.toLowerCase()
  })
  expect(paired).toEqual(new Map(names.map((_, at) => [names.length - 1 - at, at])))
  expect(looks).toBeLessThan(names.length * 30)
})
