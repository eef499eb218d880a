/** The rows of the gates table about parts of an object: properties, computed attributes and enum values. */
import { unknown } from "plansafe"
import { later } from "plansafe/testing"
import { expect, test } from "vitest"
import * as Bench from "./Bench.ts"
import { closed, endsClosed, endsOpen, open } from "./Bench.ts"

/** A widget for each place that a property can stand in. */
const everywhere = (part: object): Bench.Objects => ({
  "widget.a": { ...part },
  "widget.b": { single: part },
  "widget.c": { one: part },
  "widget.d": { nested: part },
  "widget.e": { list: [{ key: "k", ...part }] },
  "widget.f": { set: [{ key: "k", ...part }, { key: "l" }] },
  "widget.g": { map: { m: { key: "k", ...part } } },
  "widget.h": { items: [{ key: "k", ...part }] }
})

const patches = (version: string, name: string, value: unknown, unset: unknown = null) => [
  `PATCH ${version} widget/a {${name}:${value}}`,
  `PATCH ${version} widget/b {single:{${name}:${value}}}`,
  `PATCH ${version} widget/c {one:{${name}:${value}}}`,
  `PATCH ${version} widget/d {nested:{${name}:${value}}}`,
  `PATCH ${version} widget/e {list:[{${name}:${value}}]}`,
  name < "key"
    ? `PATCH ${version} widget/f {set:[{${name}:${value},key:k},{${name}:${unset},key:l}]}`
    : `PATCH ${version} widget/f {set:[{key:k,${name}:${value}},{key:l,${name}:${unset}}]}`,
  `PATCH ${version} widget/g {map:{m:{${name}:${value}}}}`,
  `PATCH ${version} widget/h {items:[{${name}:${value}}]}`
]

export const cases = (cli: string | undefined): void => {
  test("a property behind a closed gate is a plan error at any depth, and nothing is sent", async () => {
    await using bench = await Bench.make(cli)
    const result = await bench.apply(closed, {
      ...everywhere({ tint: "red" }),
      "widget.i": { glow: 1 },
      "widget.j": { extra: [{ key: "k" }] },
      "widget.k": { single: { tint: later(null) } }
    })
    const places = ["tint", "single.tint", "single.tint", "one[0].tint", "nested.tint", "list[0].tint", "set[0].tint"]
    const beta = [...places, 'map["m"].tint', "items[0].tint", "extra"].map((at) => `error: ${at} needs beta features`)
    expect(result.said.map((line) => line.replace("set[1]", "set[0]"))).toEqual(
      [...beta, "error: glow needs labs features"].sort()
    )
    expect(result.details).toContain(
      "The property tint exists only in the beta API, and beta features are off: use_beta is not set. Remove the property, or set use_beta = true in the provider block (or SHOP_USE_BETA=true)."
    )
    expect(result.sent).toEqual([])
  })

  test("a default and an empty list of blocks are no use, and opening the gates changes nothing", async () => {
    await using bench = await Bench.make(cli)
    const objects = { "widget.a": { extra: [], one: { note: "n" } } }
    expect(await bench.apply(closed, objects)).toMatchObject({
      said: [],
      sent: ["POST v1 widget/a {name:a,one:{note:n}}", "GET v1 widget/a"]
    })
    expect(bench.state("widget.a")?.attributes).toMatchObject({ glow: 1, score: null, rank: null })
    const opened = await bench.apply(open, objects)
    expect([opened.changes, opened.sent]).toEqual([{}, ["GET v1 widget/a", "GET beta widget/a"]])
    expect(bench.state("widget.a")?.attributes).toMatchObject({ score: 7, rank: null })
    expect((await bench.apply(closed, objects)).sent).toEqual(["GET v1 widget/a"])
    expect(bench.state("widget.a")?.attributes).toMatchObject({ score: 7 })
  })

  test("a property is written after the create, changed and cleared by one write to its own gate", async () => {
    await using bench = await Bench.make(cli)
    const posts = [
      "a {name:a}",
      "b {name:b}",
      "c {name:c}",
      "d {name:d}",
      "e {list:[{key:k}],name:e}",
      "f {name:f,set:[{key:k},{key:l}]}",
      "g {map:{m:{key:k}},name:g}",
      "h {items:[{key:k}],name:h}"
    ]
    const [beta, labs] = [patches("beta", "tint", "red"), patches("labs", "glow", 2, 1)]
    expect(await bench.apply(open, everywhere({ tint: "red", glow: 2 }))).toMatchObject({
      said: [],
      sent: posts.flatMap((post, at) => [`POST v1 widget/${post}`, `GET v1 widget/${post[0]}`, beta[at], labs[at]])
    })
    const step = async (part: object, writes: ReadonlyArray<string>) =>
      expect(await bench.apply(open, everywhere(part))).toMatchObject({ said: [], writes })
    await step({ tint: "blue", glow: 2 }, patches("beta", "tint", "blue"))
    await step({ glow: 2 }, patches("beta", "tint", null))
    await step({}, patches("labs", "glow", 1, 1))
  })

  test("a stable change is one stable write, and only a collection that it replaces is written again", async () => {
    await using bench = await Bench.make(cli)
    const list = [{ key: "k", tint: "red" }]
    const objects = (note: string) => ({
      "widget.a": { note, tint: "red", list },
      "widget.b": { one: { note, tint: "red" } },
      "widget.c": { single: { note, list } },
      "widget.d": { list: note === "old" ? list : [] }
    })
    await bench.apply(open, objects("old"))
    expect(await bench.apply(open, objects("new"), { refresh: false })).toMatchObject({
      said: [],
      sent: [
        "PATCH v1 widget/a {note:new}",
        "GET beta widget/a",
        "PATCH v1 widget/b {one:{note:new,size:null}}",
        "GET beta widget/b",
        "PATCH v1 widget/c {single:{list:[{key:k,note:null,size:null}],note:new,size:null}}",
        "PATCH beta widget/c {single:{list:[{tint:red}]}}",
        "PATCH v1 widget/d {list:[]}"
      ]
    })
  })

  test("an undecided gate warns at plan, and is decided before the first write", async () => {
    await using bench = await Bench.make(cli)
    const objects = { "widget.a": { tint: "red" }, "widget.b": {} }
    const warning = "warning: tint may need beta features"
    expect(await bench.apply(endsClosed, objects)).toMatchObject({
      said: ["error: tint needs beta features", warning],
      sent: ["POST v1 widget/b {name:b}", "GET v1 widget/b"]
    })
    expect(await bench.apply(endsOpen, objects)).toMatchObject({
      said: [warning],
      sent: ["POST v1 widget/a {name:a}", "GET v1 widget/a", "PATCH beta widget/a {tint:red}", "GET v1 widget/b"]
    })
    // An unchanged resource meets the answer at the next plan.
    const reads = ["GET v1 widget/a", "GET v1 widget/b"]
    expect(await bench.apply(endsClosed, objects)).toMatchObject({ said: [warning], sent: reads })
    expect(await bench.plan(closed, objects)).toMatchObject({
      said: ["error: tint needs beta features", "warning: The beta values of shop_widget were not checked"],
      sent: reads
    })
  })

  test("a replacement under an undecided gate deletes only if the gate ends open", async () => {
    await using bench = await Bench.make(cli)
    await bench.apply(closed, { "widget.a": {} })
    const objects = { "widget.a": { name: "z", tint: "red" } }
    const refused = await bench.apply(endsClosed, objects)
    expect(refused.sent).toEqual(["GET v1 widget/a"])
    expect(refused.details).toContain("The old object was not deleted.")
    expect((await bench.apply(endsOpen, objects)).writes).toEqual([
      "DELETE v1 widget/a",
      "POST v1 widget/z {name:z}",
      "PATCH beta widget/z {tint:red}"
    ])
  })

  test("a property that is removed behind a closed gate is forgotten, with a warning", async () => {
    await using bench = await Bench.make(cli)
    await bench.apply(open, { "widget.a": { tint: "red", glow: 2 } })
    expect(await bench.apply(closed, { "widget.a": { glow: null } })).toMatchObject({
      said: [
        "warning: The beta values of shop_widget were not checked",
        "warning: The labs values of shop_widget were not checked",
        "warning: glow is forgotten, not cleared",
        "warning: tint is forgotten, not cleared"
      ],
      sent: ["GET v1 widget/a"]
    })
    expect(bench.state("widget.a")?.attributes).toMatchObject({ tint: null, glow: 1 })
    expect(bench.service.objects.get("widget/a")).toMatchObject({ tint: "red", glow: 2 })
  })

  test("a property that is removed behind an undecided gate is cleared if it ends open", async () => {
    await using bench = await Bench.make(cli)
    await bench.apply(open, { "widget.a": { tint: "red" } })
    expect(await bench.apply(endsOpen, { "widget.a": {} })).toMatchObject({
      said: ["warning: tint may be forgotten, not cleared"],
      sent: ["GET v1 widget/a", "PATCH beta widget/a {tint:null}"]
    })
  })

  test("a computed attribute is planned alike under any gate, and read if asked for or in use anyway", async () => {
    await using bench = await Bench.make(cli)
    const created = await bench.apply(endsOpen, { "widget.a": {} })
    expect(created).toMatchObject({
      said: [],
      sent: ["POST v1 widget/a {name:a}", "GET v1 widget/a", "GET beta widget/a"]
    })
    expect(created.planned["shop_widget.a"]).toMatchObject({ score: unknown, rank: unknown })
    // The reply to this write holds a rank, which the plan has promised to be null.
    const objects = { "widget.a": { glow: 2 }, "widget.b": {} }
    const updated = await bench.apply({}, objects)
    expect(updated).toMatchObject({
      said: [],
      sent: ["GET v1 widget/a", "PATCH labs widget/a {glow:2}", "POST v1 widget/b {name:b}", "GET v1 widget/b"]
    })
    expect(updated.planned).toMatchObject({
      "shop_widget.a": { score: 7, rank: null },
      "shop_widget.b": { score: unknown, rank: unknown }
    })
    expect((await bench.apply({}, objects)).sent).toEqual(["GET v1 widget/a", "GET labs widget/a", "GET v1 widget/b"])
    expect(bench.state("widget.a")?.attributes).toMatchObject({ score: 7, rank: 3 })
  })

  test("computed attributes inside blocks are filled, and one that can be set is written only when it is", async () => {
    await using bench = await Bench.make(cli)
    const plain = { set: [{ key: "k" }] }
    expect(await bench.apply(open, { "widget.a": plain })).toMatchObject({
      said: [],
      sent: ["POST v1 widget/a {name:a,set:[{key:k}]}", "GET v1 widget/a", "GET beta widget/a"]
    })
    expect(bench.state("widget.a")?.attributes).toMatchObject({ shade: "grey", set: [{ score: 7 }] })
    const more = { ...plain, shade: "pink", extra: [{ key: "x" }] }
    expect(await bench.apply(open, { "widget.a": more })).toMatchObject({
      said: [],
      writes: ["PATCH beta widget/a {extra:[{key:x}],shade:pink}"]
    })
    expect(bench.state("widget.a")?.attributes).toMatchObject({ extra: [{ score: 7 }] })
    expect(await bench.apply(open, { "widget.a": plain })).toMatchObject({
      said: [],
      writes: ["PATCH beta widget/a {extra:[]}"]
    })
  })

  test("a value that the service chose is no use of its gate", async () => {
    await using bench = await Bench.make(cli)
    await bench.apply(open, { "widget.a": {} })
    bench.service.control.down = "beta"
    expect(await bench.plan(open, { "widget.a": {} })).toMatchObject({
      said: ["warning: The beta attributes of shop_widget were not read"],
      sent: ["GET v1 widget/a", "GET beta widget/a"]
    })
  })

  test("the kill switch in a variable closes a gate that the block leaves open", async () => {
    await using bench = await Bench.make(cli)
    const env = { SHOP_NO_LABS: "1" }
    expect(await bench.apply({ no_labs: false }, { "widget.a": { glow: 2 } }, { env })).toMatchObject({
      said: ["error: glow needs labs features"],
      details: expect.stringContaining("Remove the property, or unset the environment variable SHOP_NO_LABS."),
      sent: []
    })
  })

  test("a data source's gated argument needs its gate", async () => {
    await using bench = await Bench.make(cli)
    bench.service.objects.set("widget/a", { name: "a" })
    const objects = { "data.widget.a": { tint: "red" } }
    expect(await bench.plan(closed, objects)).toMatchObject({ said: ["error: tint needs beta features"], sent: [] })
    expect(await bench.plan(open, objects)).toMatchObject({ said: [], sent: ["GET v1 widget/a", "GET beta widget/a"] })
  })

  test("a failed read is a warning if only a computed attribute needs it, and is never tried elsewhere", async () => {
    await using bench = await Bench.make(cli)
    const objects = { "widget.a": {}, "widget.b": { tint: "red" } }
    await bench.apply(open, objects)
    bench.service.control.down = "beta"
    expect(await bench.plan(open, objects)).toMatchObject({
      said: ["error: Cannot read shop_widget from beta", "warning: The beta attributes of shop_widget were not read"],
      sent: ["GET v1 widget/a", "GET beta widget/a", "GET v1 widget/b", "GET beta widget/b"]
    })
  })

  test("a data source's computed attribute is null, read, or an error while undecided", async () => {
    await using bench = await Bench.make(cli)
    bench.service.objects.set("widget/a", { name: "a" })
    const objects = { "data.widget.a": {} }
    expect(await bench.apply({}, objects)).toMatchObject({ said: [], sent: ["GET v1 widget/a"] })
    expect(bench.state("data.widget.a")?.attributes).toMatchObject({ score: null, rank: null })
    expect((await bench.apply(open, objects)).sent).toEqual(["GET v1 widget/a", "GET beta widget/a"])
    expect(bench.state("data.widget.a")?.attributes).toMatchObject({ score: 7, rank: null })
    expect(await bench.plan(endsOpen, objects)).toMatchObject({
      said: ["error: Cannot tell yet whether beta features are on"],
      details: expect.stringContaining("depends_on"),
      sent: []
    })
    bench.service.control.down = "beta"
    expect((await bench.plan(open, objects)).said).toEqual(["error: Cannot read shop_widget from beta"])
  })

  test("only the gated value of an enum is refused, and one that is unknown is undecided", async () => {
    await using bench = await Bench.make(cli)
    expect(await bench.apply(closed, { "widget.a": { size: "turbo" }, "widget.b": { size: "small" } })).toMatchObject({
      said: ["error: size needs beta features"],
      details: expect.stringContaining('The value "turbo" of size exists only in the beta API'),
      sent: []
    })
    const warning = "warning: size may need beta features"
    const objects = { "widget.a": { size: later("turbo") }, "widget.b": { size: later("small") } }
    expect(await bench.apply(closed, objects)).toMatchObject({
      said: ["error: size needs beta features", warning, warning],
      sent: ["POST v1 widget/b {name:b,size:small}", "GET v1 widget/b"]
    })
  })

  test("an enum goes to beta only while it has the gated value, and only in that place", async () => {
    await using bench = await Bench.make(cli)
    const sized = (size: string) => ({ "widget.a": { size, one: { size: "large" } } })
    expect(await bench.apply(endsOpen, sized("turbo"))).toMatchObject({
      said: ["warning: size may need beta features"],
      sent: ["POST v1 widget/a {name:a,one:{size:large}}", "GET v1 widget/a", "PATCH beta widget/a {size:turbo}"]
    })
    expect((await bench.apply(closed, sized("small"))).sent).toEqual([
      "GET v1 widget/a",
      "PATCH v1 widget/a {size:small}"
    ])
    expect((await bench.apply(open, sized("turbo"))).writes).toEqual(["PATCH beta widget/a {size:turbo}"])
  })
}
