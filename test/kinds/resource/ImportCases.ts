/** The forms of an import id, and the plans after an import. */
import * as Schema from "effect/Schema"
import { Attribute, Block } from "plansafe"
import { Harness, later, Scenario } from "plansafe/testing"
import { expect, test } from "vitest"
import type { Body } from "../../../src/testing/Config.ts"
import { it, make, said, text } from "./Records.ts"

export const cases = (cli: string | undefined): void => {
  const fields = {
    id: Attribute.computed(Schema.BigInt),
    zone_id: Attribute.required(Schema.String, { replace: true }),
    secret: Attribute.computed(Schema.String, { sensitive: true, volatile: false }),
    note: text,
    rr: Block.set({
      id: Attribute.computed(Schema.String),
      host: Attribute.required(Schema.String, { compare: "ignore-case" }),
      port: Attribute.optional(Schema.Int)
    }),
    mx: Attribute.optional(Attribute.set(Attribute.object({ host: text })), { compare: "ignore-case" })
  }
  const id = 9007199254740993n
  const rr = [{ host: "A.test" }, { host: "B.test", port: 1 }]
  const body = { zone_id: "z", rr, mx: [{ host: "M.test" }] }
  const stored = [
    { id: "1", host: "a.test", port: null },
    { id: "2", host: "b.test", port: 1 }
  ]
  const serving = (how: unknown) => {
    let held: object = { zone_id: "z", rr: stored, mx: [{ host: "m.test" }] }
    const update = (input: { readonly rr: ReadonlyArray<{ readonly host: string }> }) => {
      const rr = input.rr.map((one) => ({ ...one, id: one.host.toLowerCase() === "a.test" ? "1" : "2" }))
      held = { ...input, rr }
      return held
    }
    return make(fields, { import: how, update, read: (state: Body) => (state.id === id ? held : null) }).provider
  }

  test("a compound id keeps every digit, and then neither a spelling in a set nor a null secret is a change", async () => {
    await Scenario.run(
      serving(["zone_id", "id"]),
      [
        { import: { [it]: `z/${id}` }, resources: { [it]: body }, expect: { changes: { [it]: "import" } } },
        {
          resources: { [it]: { ...body, note: "n" } },
          expect: { planned: { [it]: { id, secret: null, rr: stored } } }
        },
        {
          name: "a spelling holds beside an unknown",
          resources: { [it]: { ...body, rr: [{ host: later("A.TEST") }, { host: "B.test", port: later(2) }] } },
          expect: { state: { [it]: { rr: [stored[0], { host: "b.test", port: 2 }] } } }
        }
      ],
      { cli }
    )
  })

  // A CLI has no say in the rest.
  if (cli) return
  test("a number alone is an id", () =>
    Scenario.run(serving("id"), [{ import: { [it]: `${id}` }, resources: { [it]: body } }]))

  test.each<[unknown, string, string]>([
    ["id", "x", 'The id "x" does not have the form ID: id must be a number.'],
    ["id", "1.5", "does not have the form ID: id "],
    [["zone_id", "id"], "7", "the form ZONE_ID/ID: it needs 2 parts"],
    [["zone_id", "id"], "/7", "zone_id is empty. Write a / inside a part as %2F."],
    [["zone_id", "id"], "a/b/7", "it needs 2 parts, with / between them. Write a / inside a part as %2F."],
    [["id", "zone_id"], "/7/a", "id is empty. Write a / inside a part as %2F."],
    [(id: string) => ({ id: Number(id), zone_id: 1 }), "x", 'The id "x" may have the wrong form']
  ])("with %s, the id %s is one error that does not blame the provider", async (how, id, detail) => {
    await using harness = await Harness.open(serving(how))
    const result = await harness.plan({ import: { [it]: id }, resources: { [it]: body } })
    expect(result.diagnostics).toMatchObject([
      { summary: "Cannot import dns_record", detail: expect.stringContaining(detail) }
    ])
    expect(said(result)).not.toContain("fault in the provider")
  })

  test.each([
    [[], "imports into no attribute"],
    [["id", "id"], "imports into id twice"],
    [["id", "rr"], "rr, which is not one of its string or number attributes"]
  ])("import: %j is refused", (how, message) => expect(() => serving(how)).toThrow(message))
}
