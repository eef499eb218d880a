/** A `replace` attribute of an imported object that no read shows is neither claimed in silence nor a replacement. */
import * as Schema from "effect/Schema"
import { Attribute } from "plansafe"
import { type Body, Harness } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import { said, text } from "./Records.ts"
import { it, service, shapes } from "./Shapes.ts"

const hides = (name: string, value: unknown) => (name === "seed" ? undefined : value)

describe.each(shapes.filter(([name]) => /resource|single|list of blocks|nested attribute$/.test(name)))(
  "in %s",
  (_, { declare, wrap }) => {
    const open = async (seed: Parameters<typeof declare>[0][string], manner = hides) => {
      const api = service(manner, wrap({ note: "n", seed: null }))
      const harness = await Harness.open(api.provider(declare({ note: text, seed })))
      const apply = (members: Body, more: Body = {}) =>
        harness.apply({ import: { [it]: "1" }, resources: { [it]: { ...wrap({ note: "n", ...members }), ...more } } })
      return { api, harness, apply, [Symbol.asyncDispose]: harness.close }
    }

    test.each([
      ["unread", { unread: true }],
      ["left out", {}],
      ["left out, with a default", { default: "d" }]
    ])("a value that is added later for one that is %s needs the waiver that the error offers", async (_, options) => {
      await using disk = await open(Attribute.optional(Schema.String, { replace: true, ...options }))
      expect((await disk.apply({})).diagnostics).toEqual([])
      const refused = await disk.apply({ seed: "s" })
      expect([refused.ok, said(refused)]).toEqual([false, expect.stringMatching(/seed.*taint/)])
      const waivers = JSON.parse(said(refused).match(/ignore_validation = (\[.*\])/)?.[1] ?? "")
      expect(await disk.apply({ seed: "s" }, { ignore_validation: waivers })).toMatchObject({
        diagnostics: [],
        changes: { [it]: "update" }
      })
      expect(disk.harness.state()[it]?.attributes).toMatchObject(wrap({ seed: "s" }))
      expect(disk.api.calls).toEqual([])
      expect((await disk.apply({ seed: "t" })).changes).toEqual({ [it]: "replace" })
    })

    test("an empty text that is added later for an unread one needs the waiver too", async () => {
      await using disk = await open(Attribute.optional(Schema.String, { replace: true, unread: true }))
      await disk.apply({})
      expect(said(await disk.apply({ seed: "" }))).toContain("Cannot tell whether")
    })

    test("the import itself replaces nothing for an optional value that the read leaves out", async () => {
      await using disk = await open(Attribute.optional(Schema.String, { replace: true }))
      expect(said(await disk.apply({ seed: "s" }))).toContain("Cannot tell whether")
      expect(disk.api.calls).toEqual([])
    })

    test("a required text that the read leaves out is adopted", async () => {
      await using disk = await open(Attribute.required(Schema.String, { replace: true }))
      expect((await disk.apply({ seed: "s" })).diagnostics).toEqual([])
      expect([(await disk.apply({ seed: "s" })).changes, disk.api.calls]).toEqual([{}, []])
    })

    test("a null that the service shows is evidence, so a value replaces the object", async () => {
      await using disk = await open(Attribute.optional(Schema.String, { replace: true }), (_, value) => value)
      await disk.apply({})
      expect(await disk.apply({ seed: "s" })).toMatchObject({ ok: true, changes: { [it]: "replace" } })
    })
  }
)

describe.each([
  ["a map", Attribute.map(Schema.String)],
  ["a dynamic value", Schema.Unknown]
])("an import into %s that replaces", (_, holds) => {
  describe.each([true, (key: string) => key === "type"])("and ignores extra keys (%#)", (ignoreExtraKeys) => {
    const importing = async (args: Body) => {
      const api = service(undefined, { args: { type: "quorum", most: "5" } })
      await using harness = await Harness.open(
        api.provider({ args: Attribute.optional(holds, { replace: true, ignoreExtraKeys }) })
      )
      const config = { import: { [it]: "1" }, resources: { [it]: { args } } }
      const { ok } = await harness.apply(config)
      return {
        ok,
        calls: api.calls,
        args: harness.state()[it]?.attributes.args,
        next: (await harness.plan(config)).changes
      }
    }

    test.each([{ most: "5" }, { type: "quorum", most: "5" }])("keeps an object that has %j", async (args) =>
      expect(await importing(args)).toEqual({ ok: true, calls: [], args, next: {} })
    )

    test("fails for a key that the object has with another value, and state has the service's", async () =>
      expect(await importing({ type: "classic", most: "5" })).toMatchObject({
        ok: false,
        calls: [],
        args: { type: "quorum" }
      }))
  })
})
