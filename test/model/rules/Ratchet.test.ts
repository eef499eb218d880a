import * as Schema from "effect/Schema"
import { Attribute, Block, Rule, unknown } from "plansafe"
import { later } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import { found, open, said } from "./Bench.ts"

const text = Attribute.optional(Schema.String)
const small = Rule.pattern(/^[a-z]+$/)
const name = Attribute.optional(Schema.String, { rules: [small] })
const item = { name, note: text, id: Attribute.computed(Schema.String) }
const fields = {
  name,
  fixed: Attribute.optional(Schema.String, { rules: [Rule.invariant(small)] }),
  list: Attribute.optional(Attribute.list(Schema.String), { rules: [Rule.each(small), Rule.size({ max: 2 })] }),
  set: Attribute.optional(Attribute.set(Schema.String), { rules: [Rule.size({ max: 1 })] }),
  map: Attribute.optional(Attribute.map(Schema.String), { rules: [Rule.each(small)] }),
  deep: Block.map({ items: Block.set({ ...item, inner: Block.list(item) }) }),
  pairs: Block.set({ a: text, b: text, ...item }, { rules: [Rule.each(Rule.conflicts(["a", "b"]))] })
}
const deep = (...items: Array<object>) => ({ deep: { k: { items } } })
const both = { a: "x", b: "y" }

type Body = Record<string, unknown>
test.each<[string, Body, Body, Array<string>]>([
  ["an unchanged value passes", { name: "A" }, { name: "A" }, []],
  ["a changed value is checked", { name: "A" }, { name: "B" }, ["fail name"]],
  ["empty text is not the null before it", {}, { name: "" }, ["fail name"]],
  ["an invariant is never ratcheted", { fixed: "A" }, { fixed: "A" }, ["fail fixed"]],
  ["another attribute's value does not count", { name: "A" }, { list: ["A"] }, ["fail list[0]"]],
  ["an element may move", { list: ["A"] }, { list: ["b", "A"] }, []],
  ["a new element is checked", { list: ["A"] }, { list: ["B", "A"] }, ["fail list[0]"]],
  ["a copy is blamed, not the original", { list: ["a", "A"] }, { list: ["A", "A"] }, ["fail list[0]"]],
  ["a copy in a map is blamed", { map: { b: "A" } }, { map: { a: "A", b: "A" } }, ['fail map["a"]']],
  [
    "an unknown in a set may repeat an old element",
    { set: ["a", "b"] },
    { set: ["a", "b", unknown] },
    ["undecided set"]
  ],
  ["an unknown is no excuse if the old value passed", { set: ["a"] }, { set: ["a", "b", unknown] }, ["fail set"]],
  ["an overlong list may stay", { list: ["a", "b", "c"] }, { list: ["a", "b", "c"] }, []],
  ["an overlong list may not change", { list: ["a", "b", "c"] }, { list: ["a", "b", "d"] }, ["fail list"]],
  [
    "an unknown may be no change",
    { list: ["a", "b", "c"] },
    { list: ["a", "b", unknown] },
    ["undecided list", "undecided list[2]"]
  ],
  [
    "a sibling in a set may change",
    deep({ name: "A", id: "1" }),
    deep({ name: "b" }, { name: "A", note: unknown }),
    []
  ],
  [
    "only the new value fails in a list in a set in a map",
    deep({ inner: [{ name: "A" }] }),
    deep({ note: "n", inner: [{ name: "B" }, { name: "A" }] }),
    ['fail deep["k"].items[0].inner[0].name']
  ],
  [
    "a cross-field rule ignores other attributes",
    { pairs: [{ ...both, id: "1" }] },
    { pairs: [{ ...both, note: unknown }] },
    []
  ],
  [
    "a cross-field rule notices its own",
    { pairs: [both] },
    { pairs: [{ ...both, b: "z" }] },
    ["fail pairs[0].a and pairs[0].b"]
  ]
])("%s", (_, prior, config, expected) => {
  expect(found(fields, config, { prior })).toEqual(expected)
})

describe("a replacement", () => {
  const zoned = { name, zone: Attribute.optional(Schema.String, { replace: true }) }

  test("is never ratcheted", async () => {
    await using thing = await open(zoned)
    await thing.apply({ name: "A", ignore_validation: ["name"] })
    expect(said(await thing.plan({ name: "A" }))).toEqual([])
    expect(said(await thing.apply({ name: "A", zone: "z" }))).toEqual(["error: Invalid name"])
    expect(thing.calls).toEqual(["create thing-1"])
  })

  test("warns about create_before_destroy while a rule is undecided and not waived", async () => {
    await using thing = await open(zoned)
    await thing.apply({ name: "a" })
    const warning = [{ severity: "warning", detail: expect.stringMatching(/name:pattern.*create_before_destroy/) }]
    expect((await thing.plan({ name: later("b"), zone: "z" })).diagnostics).toMatchObject(warning)
    expect((await thing.plan({ name: "B", zone: "z", ignore_validation: later([]) })).diagnostics).toMatchObject(
      warning
    )
    expect(said(await thing.plan({ name: later("b"), zone: "z", ignore_validation: ["name"] }))).toEqual([])
    expect(said(await thing.plan({ name: later("b") }))).toEqual([])
  })
})

describe("20,000 elements", () => {
  const many = Array.from({ length: 20_000 }, (_, index) => `A${index}`)

  test("are ratcheted in any order", () => {
    const pairs = many.map((a) => ({ a, b: "y", name: "SAME" }))
    expect(found(fields, { pairs: pairs.toReversed() }, { prior: { pairs } })).toEqual([])
  })

  test("give five diagnostics that count the rest, for a rule, a waiver and an invariant", async () => {
    await using thing = await open({
      a: Attribute.optional(Attribute.list(Schema.String), { rules: [Rule.each(small)] })
    })
    const last = async (body: Body) => said(await thing.plan(body)).slice(4)
    expect(await last({ a: many })).toEqual(["error: Invalid a[4] (and 19995 more like it)"])
    expect(await last({ a: many.map(() => null) })).toEqual(["error: Invalid a[4] (and 19995 more like it)"])
    expect(await last({ a: many, ignore_validation: many.slice(1).map((_, index) => `a[${index}]`) })).toEqual([
      "warning: The rule a:pattern is waived (and 19994 more like it)",
      "error: Invalid a[19999]"
    ])
  })
})
