/** The smallest case of each fault that generated cases have found. */
import * as Schema from "effect/Schema"
import { Attribute, Block, type Fields, Provider } from "plansafe"
import { type Body, Harness, later } from "plansafe/testing"
import { expect, test } from "vitest"
import * as Declare from "../../src/model/schema/Declare.ts"
import { applied } from "../../src/testing/Config.ts"
import * as Memory from "../support/Memory.ts"
import * as Service from "./Service.ts"

const text = Attribute.optional(Schema.String)
const serial = Attribute.computed(Schema.String, { refine: { isNull: false } })
const zone = Attribute.optionalComputed(Schema.String, { replace: true, refine: { isNull: false } })
const disk = Block.single({ size: text, serial }, { replace: true })
const login = Attribute.object({ user: text, password: Attribute.optional(Schema.String, { writeOnly: true }) })

type Row = readonly [name: string, field: Fields[string], first: unknown, second: unknown, action: string]

const rows: ReadonlyArray<Row> = [
  [
    "a computed attribute in a replacing block does not replace when something beside the block changes",
    Block.list({ note: text, disk }),
    [{ note: "a", disk: { size: "1" } }],
    [{ note: "b", disk: { size: "1" } }],
    "update"
  ],
  [
    "a change in that block still replaces",
    Block.list({ note: text, disk }),
    [{ note: "a", disk: { size: "1" } }],
    [{ note: "b", disk: { size: "2" } }],
    "replace"
  ],
  [
    "a replacing attribute does not replace while the service decides the object around it",
    Block.set({
      note: text,
      place: Attribute.optionalComputed(Attribute.object({ zone }), { refine: { isNull: false } })
    }),
    [{ note: "a" }],
    [{ note: "b" }],
    "update"
  ],
  [
    "a replacing attribute in one element of a set replaces although another element leaves it to the service",
    Block.set({ note: text, zone }),
    [{ note: "a" }, { note: "b", zone: "north" }],
    [{ note: "c" }, { note: "b", zone: "south" }],
    "replace"
  ],
  [
    "an unknown element of a list may hold a write-only attribute",
    Attribute.optional(Attribute.list(login)),
    [later({ user: "a", password: "x" })],
    [later({ user: "b", password: "y" })],
    "update"
  ],
  [
    "an unknown element of a map may hold a write-only attribute",
    Attribute.optional(Attribute.map(login)),
    {},
    { k: later({ user: "b", password: "y" }) },
    "update"
  ],
  [
    "labelled blocks may be unknown, inside one another too",
    Block.map({ inner: Block.map({ note: text }) }),
    later({}),
    later({ k: { inner: { x: { note: "a" } } }, l: { inner: { y: {} } } }),
    "update"
  ]
]

test.for(rows)("%s", async ([, field, first, second, action]) => {
  const handlers = Service.handlers(1, Declare.object({ field }, "block"))
  const { resource } = Memory.resource("thing", { field }, handlers)
  await using harness = await Harness.open(Provider.make("demo", { resources: [resource] }))
  const config = (body: Body) => ({ resources: { "demo_thing.a": body } })
  expect((await harness.apply(config({ field: first }))).diagnostics).toEqual([])
  const result = await harness.apply(config({ field: second }))
  expect(result.diagnostics).toEqual([])
  expect(result.changes).toEqual({ "demo_thing.a": action })
  expect((await harness.plan(applied(config({ field: second })))).changes).toEqual({})
})
