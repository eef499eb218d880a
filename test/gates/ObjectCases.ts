/** The rows of the gates table about whole objects, and import, destroy and graduation. */
import { expect, test } from "vitest"
import * as Bench from "./Bench.ts"
import { closed, endsClosed, endsOpen, open } from "./Bench.ts"
import * as Workshop from "./Workshop.ts"

export const cases = (cli: string | undefined): void => {
  test("a gated resource is refused, undecided, or all on beta", async () => {
    await using bench = await Bench.make(cli)
    const objects = { "gadget.a": {} }
    const [error, warning] = ["error: shop_gadget needs beta features", "warning: shop_gadget may need beta features"]
    expect(await bench.apply(closed, objects)).toMatchObject({ said: [error], sent: [] })
    expect(await bench.apply(endsClosed, objects)).toMatchObject({ said: [error, warning], sent: [] })
    expect(await bench.apply(endsOpen, objects)).toMatchObject({
      said: [warning],
      sent: ["POST beta gadget/a {name:a}", "GET beta gadget/a"]
    })
    expect((await bench.apply(open, { "gadget.a": { note: "n" } })).sent).toEqual([
      "GET beta gadget/a",
      "PATCH beta gadget/a {note:n}"
    ])
    expect(await bench.apply(closed, {})).toMatchObject({
      said: [error, "warning: shop_gadget was not refreshed"],
      sent: []
    })
    expect((await bench.apply(open, {})).sent).toEqual(["GET beta gadget/a", "DELETE beta gadget/a"])
  })

  test("a gated data source is read only while its gate is open", async () => {
    await using bench = await Bench.make(cli)
    bench.service.objects.set("gadget/a", { name: "a" })
    const objects = { "data.gadget.a": {} }
    const refused = { said: ["error: shop_gadget needs beta features"], sent: [] }
    expect(await bench.plan(closed, objects)).toMatchObject(refused)
    expect(await bench.plan(endsOpen, objects)).toMatchObject({
      said: ["error: Cannot tell yet whether beta features are on"],
      sent: [],
      details: expect.stringContaining("depends_on")
    })
    expect(await bench.plan(open, objects)).toMatchObject({ said: [], sent: ["GET beta gadget/a"] })
  })

  test("an unmixed object moves to beta whole, stays there, and is kept while the gate is closed", async () => {
    await using bench = await Bench.make(cli)
    const tinted = { "policy.a": { note: "n", tint: "red" } }
    const [error, warning] = ["error: tint needs beta features", "warning: tint may need beta features"]
    expect((await bench.apply(open, { "policy.a": {} })).sent).toEqual(["POST v1 policy/a {name:a}", "GET v1 policy/a"])
    expect(await bench.apply(closed, tinted)).toMatchObject({ said: [error], sent: ["GET v1 policy/a"] })
    expect(await bench.apply(endsClosed, tinted)).toMatchObject({
      said: [error, "warning: This shop_policy moves to the beta API for good", warning],
      sent: ["GET v1 policy/a"]
    })
    expect((await bench.apply(endsOpen, tinted)).sent).toEqual([
      "GET v1 policy/a",
      "PATCH beta policy/a {note:n,tint:red}"
    ])
    const plain = { "policy.a": { note: "n" } }
    expect((await bench.apply(open, plain)).sent).toEqual(["GET beta policy/a", "PATCH beta policy/a {tint:null}"])

    const kept = "warning: This shop_policy was not refreshed"
    expect(await bench.apply(closed, plain)).toMatchObject({ said: [kept], sent: [] })
    const refused = { said: ["error: This shop_policy needs beta features", kept], sent: [] }
    expect(await bench.apply(closed, { "policy.a": {} })).toMatchObject(refused)
    expect(await bench.apply(closed, {})).toMatchObject(refused)
    expect((await bench.apply(open, { "policy.a": { name: "z" } })).sent).toEqual([
      "GET beta policy/a",
      "DELETE beta policy/a",
      "POST v1 policy/z {name:z}",
      "GET v1 policy/z"
    ])
  })

  test("a value that the service chose does not move an unmixed object", async () => {
    await using bench = await Bench.make(cli)
    await bench.apply(open, { "policy.a": {} })
    expect(await bench.apply(open, { "policy.a": { note: "n" } })).toMatchObject({
      said: [],
      sent: ["GET v1 policy/a", "PATCH v1 policy/a {note:n}"]
    })
    expect(await bench.apply(open, { "policy.a": { note: "n", tint: "red" } })).toMatchObject({
      said: ["warning: This shop_policy moves to the beta API for good"],
      writes: ["PATCH beta policy/a {tint:red}"]
    })
  })

  const seeded = async () => {
    const bench = await Bench.make(cli)
    bench.service.objects
      .set("widget/a", { name: "a", size: "turbo", glow: 2, set: [{ key: "k", tint: "red" }] })
      .set("policy/old", { name: "old" })
      .set("policy/new", { name: "new", tint: "red" })
      .set("gadget/a", { name: "a" })
    bench.service.moved.add("policy/new").add("gadget/a")
    return bench
  }
  const importing = (objects: Bench.Objects) => ({
    import: Object.fromEntries(Object.keys(objects).map((at) => [`shop_${at}`, at.split(".")[1] as string]))
  })
  const all = {
    "gadget.a": {},
    "policy.new": { tint: "red" },
    "policy.old": {},
    "widget.a": { size: "turbo", glow: 2, set: [{ key: "k", tint: "red" }] }
  }

  test("an import reads every open gate, and finds where an unmixed object lives", async () => {
    await using bench = await seeded()
    const result = await bench.apply(open, all, importing(all))
    expect(Object.values(result.changes)).toEqual(["import", "import", "import", "import"])
    expect(result).toMatchObject({
      said: [],
      sent: [
        "GET beta gadget/a",
        "GET beta policy/new",
        "GET beta policy/old",
        "GET v1 policy/old",
        "GET v1 widget/a",
        "GET beta widget/a",
        "GET labs widget/a"
      ]
    })
    expect(bench.state("policy.new")?.private).toContain('"home":"beta"')
    expect(bench.state("policy.old")?.private).not.toContain("home")
  })

  test("an import takes the stable part while a gate is closed, and waits while it is undecided", async () => {
    await using bench = await seeded()
    const undecided = await bench.apply(endsOpen, all, importing(all))
    const waits = (gate: string) => `error: Cannot tell yet whether ${gate} features are on`
    expect(undecided.said).toEqual(["beta", "beta", "beta", "beta", "labs"].map(waits))
    expect(undecided).toMatchObject({ details: expect.stringContaining("-target"), sent: [] })
    const hidden = { "gadget.a": {}, "policy.new": {} }
    expect(await bench.apply(closed, hidden, importing(hidden))).toMatchObject({
      said: ["error: This shop_policy needs beta features", "error: shop_gadget needs beta features"],
      sent: ["GET v1 policy/new"]
    })
    const shown = { "policy.old": {}, "widget.a": { set: [{ key: "k" }] } }
    expect(await bench.apply(closed, shown, importing(shown))).toMatchObject({
      said: [],
      sent: ["GET v1 policy/old", "GET v1 widget/a"]
    })
  })

  test("a closed gate blocks destroy, and -refresh=false gets past it for an object on stable", async () => {
    await using bench = await Bench.make(cli)
    const objects = { "widget.a": { tint: "red" } }
    await bench.apply(open, objects)
    expect(await bench.apply(closed, objects, { destroy: true })).toMatchObject({
      said: ["error: tint needs beta features", "warning: The beta values of shop_widget were not checked"],
      sent: ["GET v1 widget/a"]
    })
    expect(await bench.apply(closed, objects, { destroy: true, refresh: false })).toMatchObject({
      said: [],
      sent: ["DELETE v1 widget/a"]
    })
  })

  test("an object on beta is destroyed only through an open gate", async () => {
    await using bench = await Bench.make(cli)
    const objects = { "gadget.a": {}, "policy.a": { tint: "red" } }
    await bench.apply(open, objects)
    expect(await bench.apply(closed, objects, { destroy: true, refresh: false })).toMatchObject({
      said: ["error: This shop_policy needs beta features", "error: shop_gadget needs beta features"],
      sent: []
    })
    expect((await bench.apply(open, objects, { destroy: true })).writes).toEqual([
      "DELETE beta gadget/a",
      "DELETE beta policy/a"
    ])
  })

  test("graduation causes no diff, and everything then goes to stable", async () => {
    await using bench = await Bench.make(cli)
    await bench.apply(open, all)
    bench.service.control.graduated = true
    const release = Workshop.make(bench.service.send, true)
    const graduated = await bench.apply(closed, all, { release })
    expect([graduated.changes, graduated.said]).toEqual([{}, []])
    expect(graduated.sent).toEqual(["GET v1 gadget/a", "GET v1 policy/new", "GET v1 policy/old", "GET v1 widget/a"])
    expect((await bench.apply(closed, { ...all, "policy.new": { tint: "blue" } }, { release })).writes).toEqual([
      "PATCH v1 policy/new {tint:blue}"
    ])
  })
}
