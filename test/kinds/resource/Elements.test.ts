import * as Schema from "effect/Schema"
import { Attribute, Block } from "plansafe"
import { expect, test } from "vitest"
import * as Merge from "../../../src/kinds/state/Merge.ts"
import * as Declare from "../../../src/model/schema/Declare.ts"
import * as Plain from "../../../src/model/schema/Plain.ts"
import { cases } from "./ElementCases.ts"

cases(undefined)

const text = Attribute.optional(Schema.String)

test.each<[() => unknown, string]>([
  [() => Block.list({ text }, { key: "txet" as never }), "key names txet"],
  [() => Block.list({ text }, { key: [] }), "key needs"],
  [() => Block.map({ text }, { key: "text" } as never), "key needs a list or a set of objects"],
  [
    () => Attribute.optional(Attribute.list(Schema.String), { key: "text" as never }),
    "key needs a list or a set of objects"
  ],
  [
    () => Block.list({ once: Attribute.optional(Schema.String, { writeOnly: true }) }, { key: "once" }),
    "cannot identify"
  ]
])("a key that could identify nothing is refused: %#", (declare, message) => {
  expect(declare).toThrow(message)
})

test.each([false, true])(
  "a refreshed set whose elements omit their null members is not compared pairwise (drift: %s)",
  (drift) => {
    const looks = (count: number): number => {
      let calls = 0
      const counted = Attribute.optional(Schema.String, { compare: (value) => (++calls > 0 ? value : "") })
      const shape = Declare.object({ rule: Block.set({ a: counted, b: counted, c: counted }) }, "block")
      const rule = Array.from({ length: count }, (_, at) => ({ ["abc"[at % 3] as string]: `v${at}` }))
      const shown = drift
        ? rule.map((one) => Object.fromEntries(Object.entries(one).map(([name, at]) => [name, `${at}!`])))
        : rule
      const base = Plain.fromPlain(shape, { rule }, { problems: [] })
      const merged = Merge.merge(
        shape,
        base,
        Plain.fromPartial(shape, { rule: shown.toReversed() }, { problems: [] }),
        { reading: true }
      )
      const expected = drift ? shown.toReversed() : shown
      expect(merged).toEqual(Plain.fromPlain(shape, { rule: expected }, { problems: [] }))
      return calls
    }
    expect(looks(1500) / looks(150)).toBeLessThan(12)
  }
)
