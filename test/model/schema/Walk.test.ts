import * as Schema from "effect/Schema"
import { Attribute } from "plansafe"
import { expect, expectTypeOf, test } from "vitest"
import * as Declare from "../../../src/model/schema/Declare.ts"
import * as Defaults from "../../../src/model/schema/Defaults.ts"
import * as Plain from "../../../src/model/schema/Plain.ts"
import * as Walk from "../../../src/model/schema/Walk.ts"
import * as Draft from "../../../src/model/value/Draft.ts"
import * as Path from "../../../src/model/value/Path.ts"
import * as Value from "../../../src/model/value/Value.ts"

const shape = Declare.object(
  {
    id: Attribute.computed(Schema.String),
    tags: Attribute.optional(Attribute.map(Schema.String)),
    names: Attribute.optional(Attribute.set(Schema.String))
  },
  "block"
)
const of = (plain: object) => Plain.fromPlain(shape, plain, { problems: [] })

test("walk sees parents first, with their paths, and skips what it is told to", () => {
  const seen: Array<string> = []
  Walk.walk(shape, of({ tags: { a: "x" }, names: ["y"] }), (_, place) => {
    seen.push(Path.format(Walk.pathOf(place)))
    return place.shape.kind !== "set"
  })
  expect(seen).toEqual(["", "id", "tags", 'tags["a"]', "names"])
})

test("transform leaves its input, and members that are not declared, as they are", () => {
  const given = new Map(of({ id: "a", names: ["b"] }) as Value.Entries).set("extra", "c")
  const upper = Walk.transform(shape, given, (value) => (typeof value === "string" ? value.toUpperCase() : value))
  expect(Plain.untyped(upper)).toEqual({ id: "A", tags: null, names: ["B"], extra: "c" })
  expect(Plain.untyped(given)).toEqual({ id: "a", tags: null, names: ["b"], extra: "c" })
})

test("beside meets counterparts by name and key, and elements as the rule pairs them", () => {
  const value = of({ id: "1", tags: { a: "2", b: "3" }, names: ["4", "5"] })
  const other = of({ id: "i", tags: { b: "b" }, names: ["x", "y"] })
  const joined = Walk.beside({ shape, value, other, context: "+" }, (pair) =>
    typeof pair.value === "string"
      ? `${pair.value}${pair.context}${pair.other}`
      : pair.descend(pair.shape.kind === "set" ? { context: "&", counterparts: new Map([[0, 1]]) } : {})
  )
  expect(Plain.untyped(joined)).toEqual({ id: "1+i", tags: { a: "2+null", b: "3+b" }, names: ["4&y", "5&null"] })
})

test("a slot is not an unknown that the operator wrote, and a draft is no value until it is converted", () => {
  const draft = Defaults.fill(shape, of({}), () => null)
  expect([Value.isKnown(draft), Draft.hasUnknown(draft)]).toEqual([false, false])
  expect(Value.get(Draft.slotsAsUnknown(draft), "id")).toBe(Value.unknown)
  const written = Defaults.fill(shape, of({ names: [Value.unknown] }), () => null)
  expect(Draft.hasUnknown(written)).toBe(true)
  expect(Plain.untyped(Draft.slotsAsNull(written))).toEqual({ id: null, tags: null, names: [Value.unknown] })
  expectTypeOf(draft).not.toExtend<Value.Value>()
})

test("a partial result tells what was left out from null, and is neither a value nor a draft", () => {
  const reply = Plain.fromPartial(shape, { tags: null }, { problems: [] })
  expect([Value.get(reply, "id"), Value.get(reply, "tags")]).toEqual([Value.missing, null])
  expectTypeOf(reply).not.toExtend<Value.Value>()
  expectTypeOf(reply).not.toExtend<Draft.Draft>()
})
