import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as fc from "fast-check"
import { Attribute, Block, ProviderConfig, Rule, unknown } from "plansafe"
import { later } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import { Unknown } from "../../../src/model/value/Value.ts"
import { find, found, open, said } from "./Bench.ts"

const text = Attribute.optional(Schema.String)
const list = Attribute.list(Schema.NullOr(Schema.String))
const set = Attribute.set(Schema.String)
const map = Attribute.map(Schema.String)
const pairs = Attribute.object({ k: text, v: text })
const small = Rule.pattern(/^[a-z]+$/g)
const notNull = new Unknown({ isNull: false })
const verdictOf = (findings: ReturnType<typeof find>) => findings[0]?.verdict ?? "pass"

type Verdicts = { readonly [V in "pass" | "fail" | "undecided"]?: ReadonlyArray<unknown> }
const rows = (verdicts: Verdicts) =>
  Object.entries(verdicts).flatMap(([verdict, values]) => values.map((value) => [verdict, value] as const))

describe.each<[string, unknown, Rule.Rule<never>, Verdicts]>([
  ["pattern", Schema.String, small, { pass: ["a", "a"], fail: ["A", "", "a\n"] }],
  ["length", Schema.String, Rule.length({ min: 1, max: 2 }), { pass: ["a", "😀😀"], fail: ["", "abc"] }],
  ["range", Schema.Number, Rule.range({ min: 0, max: 0.1 }), { pass: [0, 0.1], fail: [-1, 0.11] }],
  ["range of big numbers", Schema.BigInt, Rule.range({ max: 2 ** 53 }), { pass: [2n ** 53n], fail: [2n ** 53n + 1n] }],
  ["one-of", Schema.String, Rule.oneOf(["a", "b"]), { pass: ["b"], fail: ["A", ""] }],
  ["one-of numbers", Schema.Number, Rule.oneOf([0, 0.1]), { pass: [0, 0.1], fail: [1] }],
  [
    "size of a list",
    list,
    Rule.size({ min: 1, max: 2 }),
    {
      pass: [["a"], [unknown, null], new Unknown({ minLength: 1, maxLength: 2 })],
      fail: [[], ["a", unknown, unknown], new Unknown({ minLength: 3, isNull: false })],
      undecided: [new Unknown({ minLength: 3 })]
    }
  ],
  [
    "size of a set",
    set,
    Rule.size({ min: 2, max: 2 }),
    {
      pass: [["a", "b"]],
      fail: [[unknown], ["a", "b", "c", unknown]],
      undecided: [
        ["a", unknown],
        ["a", "b", unknown]
      ]
    }
  ],
  ["size of a map", map, Rule.size({ max: 1 }), { pass: [{}, { a: unknown }], fail: [{ a: "", b: unknown }] }],
  [
    "unique",
    list,
    Rule.unique(),
    { pass: [[], ["a", "A"], [null, null]], fail: [["a", unknown, "a"]], undecided: [["a", unknown]] }
  ],
  [
    "unique by an attribute in a list",
    Attribute.list(pairs),
    Rule.unique({ by: "k" }),
    {
      pass: [[{ k: "a", v: unknown }, { k: "b" }, {}, {}]],
      fail: [[{ k: "a", v: unknown }, { k: "a" }]],
      undecided: [[{ k: "a" }, unknown]]
    }
  ],
  [
    "unique by an attribute in a set",
    Attribute.set(pairs),
    Rule.unique({ by: "k" }),
    { fail: [[{ k: "a", v: "x" }, { k: "a" }]], undecided: [[{ k: "a", v: unknown }, { k: "a" }]] }
  ],
  [
    "each of a list",
    list,
    Rule.each(small),
    { pass: [[], ["a", null]], fail: [[unknown, "A"]], undecided: [["a", unknown]] }
  ],
  ["each of a map", map, Rule.each(small), { pass: [{ A: "a" }], fail: [{ a: "A" }], undecided: [{ a: unknown }] }],
  [
    "each of each",
    Attribute.list(list),
    Rule.each(Rule.each(small)),
    { pass: [[["a"]]], fail: [[["A"]]], undecided: [[unknown]] }
  ],
  [
    "an author's rule",
    list,
    Rule.make<ReadonlyArray<string>>({ id: "x", message: "must start with a", test: ([first]) => first === "a" }),
    { pass: [["a"]], fail: [["b"]], undecided: [["b", unknown]] }
  ]
])("%s", (_, holds, rule, verdicts) => {
  const fields = { a: Attribute.optional(holds as Schema.String, { rules: [rule as Rule.Rule<string>] }) }
  test.each([...rows(verdicts), ...rows({ pass: [null], undecided: [unknown] })])("gives %s for %o", (verdict, a) => {
    expect(verdictOf(find(fields, { a }))).toBe(verdict)
  })
})

const equal = Rule.across<{ a: string; b: string }, "a" | "b">(["a", "b"], {
  id: "equal",
  message: "must be equal",
  test: ({ a, b }) => a === b
})

describe("a cross-field rule", () => {
  const values = [null, "x", unknown, notNull]
  // A group for each value of a, and in it a letter for each value of b: pass, fail or undecided.
  test.each<[string, Rule.Rule<never>, string]>([
    ["conflicts", Rule.conflicts(["a", "b"]), "pppp pfuf puuu pfuf"],
    ["exactlyOne", Rule.exactlyOne(["a", "b"]), "fpup pfuf uuuu pfuf"],
    ["atLeastOne", Rule.atLeastOne(["a", "b"]), "fpup pppp upup pppp"],
    ["requiredWith", Rule.requiredWith("a", ["b"]), "pppp fpup upup fpup"],
    ["across", equal, "pppp ppuu puuu puuu"]
  ])("%s judges null, known, unknown and unknown but not null", (_, rule, table) => {
    const letter = (a: unknown, b: unknown) => verdictOf(find({ a: text, b: text }, { a, b }, { rules: [rule] }))[0]
    expect(values.map((a) => values.map((b) => letter(a, b)).join("")).join(" ")).toBe(table)
  })

  test("counts false and empty text as set, and neither a default nor a computed value", () => {
    const rules = [Rule.conflicts(["a", "b"])]
    expect(found({ a: Attribute.optional(Schema.Boolean), b: text }, { a: false, b: "" }, { rules })).toEqual([
      "fail a and b"
    ])
    for (const a of [Attribute.optional(Schema.String, { default: "d" }), Attribute.optionalComputed(Schema.String)])
      expect(found({ a, b: text }, { b: "x" }, { rules })).toEqual([])
  })

  test("decides only if every way of filling its unknowns agrees", () => {
    const fields = {
      a: text,
      b: text,
      c: Attribute.optional(Schema.String, { default: "x" }),
      d: Block.list({ v: text }),
      e: Block.group({ v: text })
    }
    type Option = readonly [unknown, ReadonlyArray<unknown>]
    const known = (value: unknown): Option => [value, [value]]
    const scalar = fc.constantFrom<Option>(
      known(null),
      known("x"),
      known("y"),
      [unknown, [null, "x", "y"]],
      [notNull, ["x", "y"]]
    )
    const blocks = fc.constantFrom<Option>(
      known([]),
      known([{}]),
      [unknown, [[], [{}]]],
      [[{ v: unknown }], [[{}], [{ v: "x" }]]]
    )
    const groups = [{}, { v: "x" }]
    const group = fc.constantFrom<Option>(...groups.map(known), [{ v: unknown }, groups], [notNull, groups])
    const rule = fc
      .shuffledSubarray(Object.keys(fields), { minLength: 2 })
      .chain((names) =>
        fc.constantFrom<Rule.Rule<never>>(
          Rule.conflicts(names),
          Rule.exactlyOne(names),
          Rule.atLeastOne(names),
          Rule.requiredWith(names[0] as string, names.slice(1)),
          equal
        )
      )
    const seen = new Set<string>()
    const property = fc.property(
      fc.record({ a: scalar, b: scalar, c: scalar, d: blocks, e: group }),
      rule,
      (options, rule) => {
        const judge = (config: Record<string, unknown>) => verdictOf(find(fields, config, { rules: [rule] }))
        const entries = Object.entries(options)
        const fillings = entries.reduce<Array<Record<string, unknown>>>(
          (all, [name, [, ends]]) => all.flatMap((config) => ends.map((end) => ({ ...config, [name]: end }))),
          [{}]
        )
        const verdict = judge(Object.fromEntries(entries.map(([name, [now]]) => [name, now])))
        const ends = [...new Set(fillings.map(judge))]
        seen.add(verdict)
        expect(ends).not.toContain("undecided")
        if (verdict !== "undecided") expect(ends).toEqual([verdict])
      }
    )
    fc.assert(property, { seed: 5, numRuns: 600 })
    expect(seen.size).toBe(3)
  })
})

test("an author's rule reads a setting, and waits for an unknown one even if it catches errors", () => {
  const region = ProviderConfig.make({ region: text }).setting("region")
  const local = Rule.make<string>({
    id: "local",
    message: "must be in the provider's region",
    test: (zone, setting) => {
      try {
        return zone.startsWith(setting(region) ?? "")
      } catch {
        return false
      }
    }
  })
  const fields = { zone: Attribute.optional(Schema.String, { rules: [local] }) }
  const verdicts = ["eu", "us", null, unknown].map((region) =>
    verdictOf(find(fields, { zone: "eu-1" }, { settings: { region } }))
  )
  expect(verdicts).toEqual(["pass", "fail", "pass", "undecided"])
})

describe("a validator that meets unknown or null", () => {
  test("leaves a conflict with an unknown undecided, and fails at apply only if it ends non-null", async () => {
    await using thing = await open({ a: text, b: text }, { rules: [Rule.conflicts(["a", "b"])] })
    const plan = await thing.plan({ a: later("y"), b: "x" })
    expect(said(plan)).toEqual([])
    expect([said(await plan.apply()), thing.calls]).toEqual([["error: Invalid a and b"], []])
    expect([said(await thing.apply({ a: later(null), b: "x" })), thing.calls]).toEqual([[], ["create thing-1"]])
  })

  test.each(["list", "set", "map", "one", "single", "group"] as const)("takes no %s block as absent", async (kind) => {
    await using thing = await open(
      { a: text, b: (Block[kind] as typeof Block.single)({ v: text }) },
      { rules: [Rule.exactlyOne(["a", "b"])] }
    )
    expect(said(await thing.plan({ a: "x" }))).toEqual([])
    expect(said(await thing.plan({}))).toEqual(["error: Invalid a and b"])
  })

  test("waits for a dynamic block over an unknown", async () => {
    const b = Block.list(
      { v: Attribute.required(Schema.String, { rules: [small] }) },
      { minItems: 1, rules: [Rule.size({ max: 1 })] }
    )
    await using thing = await open({ b })
    const plan = await thing.plan({ b: later([{ v: "A" }, { v: "b" }]) })
    expect(said(plan)).toEqual([])
    expect(said(await plan.apply())).toEqual(["error: Invalid b", "error: Invalid b[0].v"])
  })

  test("checks the known element of a set beside an unknown one", async () => {
    await using thing = await open({ a: Attribute.optional(set, { rules: [Rule.each(small)] }) })
    expect(said(await thing.plan({ a: ["a", later("b")] }))).toEqual([])
    expect(said(await thing.plan({ a: ["A", later("b")] }))).toEqual(["error: Invalid a[0]"])
  })

  test("reports a null in a list at its index", async () => {
    await using thing = await open({
      a: Attribute.optional(Attribute.list(Schema.String), { rules: [Rule.each(small)] })
    })
    expect((await thing.plan({ a: ["a", null] })).diagnostics).toMatchObject([{ detail: "a[1] must not be null." }])
  })
})

test("unique takes strings to be the same where the attribute's compare does, at any depth", () => {
  const compare = "ignore-case"
  const by = { rules: [Rule.unique({ by: "k" })] }
  const fields = {
    exact: Attribute.optional(list, { rules: [Rule.unique()] }),
    own: Attribute.optional(list, { compare, rules: [Rule.unique()] }),
    member: Block.list({ k: Attribute.optional(Schema.String, { compare }) }, by),
    around: Attribute.optional(Attribute.list(pairs), { compare, ...by }),
    outer: Attribute.optional(Attribute.object({ inner: Attribute.optional(list, { rules: [Rule.unique()] }) }), {
      compare
    })
  }
  const [texts, objects] = [
    ["a", "A"],
    [{ k: "a" }, { k: "A" }]
  ]
  expect(
    found(fields, { exact: texts, own: texts, member: objects, around: objects, outer: { inner: texts } })
  ).toEqual(["own", "member", "around", "outer.inner"].map((name) => `fail ${name}`))
})

test("a rule on a setting reports five failures, and counts the rest", async () => {
  const config = ProviderConfig.make({ names: Attribute.optional(list, { rules: [Rule.each(small)] }) })
  const failure = await Effect.runPromise(Effect.flip(config.prepare({ names: [..."ABCDEFGH"] })))
  expect(said(failure)).toEqual(
    [0, 1, 2, 3].map((at) => `error: Invalid names[${at}]`).concat("error: Invalid names[4] (and 3 more like it)")
  )
})
