/** Attributes that the service masks, never shows, or shows once. */
import * as Schema from "effect/Schema"
import { Attribute, Block } from "plansafe"
import { type Body, later, Scenario } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import { text } from "./Records.ts"
import { it, type Manner, service, shapes } from "./Shapes.ts"

const hidden = ["password", "seed", "tier", "token"]
const masks: Manner = (name, value) => (hidden.includes(name) ? "****" : value)
const omits: Manner = (name, value) => (hidden.includes(name) ? undefined : value)

const password = Attribute.optional(Schema.String, { unread: true })
const seed = Attribute.optional(Schema.String, { unread: true, replace: true })
const tier = Attribute.optional(Schema.String, { unread: true, replace: true, default: "basic" })
const token = Attribute.computed(Schema.String, { unread: true })
const etag = Attribute.computed(Schema.String, { volatile: true })

export const cases = (cli: string | undefined): void => {
  describe.each(cli ? shapes.filter(([name]) => /resource|set of blocks/.test(name)) : shapes)("in %s", (_, shape) => {
    const { declare, wrap, unwrap } = shape
    const step = (members: Body, action?: "update" | "replace", rest: Body = {}) => ({
      resources: { [it]: { ...wrap(members), ...rest } },
      ...(action && { expect: { changes: { [it]: action } } })
    })

    test.each([
      ["masks it", masks],
      ["leaves it out", omits],
      ["says only that it is set", ((name, value) => (name === "password" ? true : value)) as Manner]
    ])("a value is written and kept when the service %s", async (_, manner) => {
      const api = service(manner)
      const holds = (value: string) => () => expect(unwrap(api.held ?? {}).password).toBe(value)
      await Scenario.run(
        api.provider(declare({ password })),
        [
          { ...step({ password: "a" }), after: holds("a") },
          { ...step({ password: "b" }, "update"), after: holds("b") }
        ],
        { cli }
      )
    })

    test("after an import the first value of a create-only one is adopted on the operator's word, and the second replaces", async () => {
      const api = service(masks, wrap({ seed: "s", tier: "gold" }))
      const untouched = () => expect(api.calls).toEqual([])
      const vouched = {
        ignore_validation: ["seed", "tier"].map((name) => (name in wrap({ [name]: 1 }) ? name : `part.${name}`))
      }
      await Scenario.run(
        api.provider({ ...declare({ seed, tier }), etag }),
        [
          {
            ...step({}),
            import: { [it]: "1" },
            expect: { changes: { [it]: "import" }, state: { [it]: wrap({ seed: null, tier: null }) } }
          },
          { ...step({ seed: "s" }, "update", vouched), after: untouched },
          { ...step({ seed: "s", tier: later("gold") }, "update", vouched), after: untouched },
          { ...step({ seed: "t", tier: "gold" }, "replace") }
        ],
        { cli }
      )
    })

    test("a create-only one that the create left unset is replaced when it is set, even after an update", async () => {
      const api = service(omits)
      await Scenario.run(
        api.provider({ ...declare({ seed }), note: text }),
        [
          step({}),
          step({}, "update", { note: "n" }),
          { ...step({ seed: "s" }, "replace"), after: () => expect(unwrap(api.held ?? {}).seed).toBe("s") }
        ],
        { cli }
      )
    })

    test("a computed one is taken from the create, and outlives masks in updates and reads", async () => {
      const api = service(masks)
      const create = () => {
        api.held = wrap({ token: "once" })
        return { id: "1", ...api.held }
      }
      const update = ({ note }: Body) => {
        api.held = { ...api.held, note }
        return api.reply()
      }
      const kept = { [it]: wrap({ token: "once" }) }
      await Scenario.run(
        api.provider({ ...declare({ token }), note: text }, { create, update }),
        [step({}), { ...step({}, undefined, { note: "n" }), expect: { planned: kept, state: kept } }],
        { cli }
      )
    })

    test("a computed one stays null after an import, and no update plans it as unknown", () =>
      Scenario.run(
        service(masks, wrap({ token: "once" })).provider({ ...declare({ token }), note: text }),
        [
          {
            ...step({}, undefined, { note: "n" }),
            import: { [it]: "1" },
            expect: { planned: { [it]: wrap({ token: null }) } }
          }
        ],
        { cli }
      ))
  })

  const imported = (body: Body, id = "1") => ({ import: { [it]: id }, resources: { [it]: body } })

  test("adoption needs no update handler, even in a block that the service does not show", async () => {
    const api = service(omits, {})
    const fields = {
      seed,
      boot: Block.single({ seed, tier }),
      key: Block.list({ text }, { unread: true, replace: true })
    }
    const body = { seed: "s", boot: { seed: "b" }, key: [{ text: "k" }] }
    await Scenario.run(
      api.provider(fields, { update: undefined }),
      [{ ...imported(body), expect: { state: { [it]: body } }, after: () => expect(api.calls).toEqual([]) }],
      { cli }
    )
  })

  if (cli) return
  test("an update beside an adoption is told only of what it can change", async () => {
    const api = service(omits, {})
    const size = Attribute.optional(Schema.Int, { unread: true, replace: (was, now) => (now ?? 0) !== was })
    await Scenario.run(api.provider({ seed, tier, password, size }), [
      {
        ...imported({ seed: "s", password: "p", size: 1 }),
        after: () =>
          expect([api.calls, api.held]).toEqual([
            ["update password,size"],
            { seed: "s", tier: "basic", password: "p", size: 1 }
          ])
      }
    ])
  })

  test("a new element with a create-only value is not adopted", () =>
    Scenario.run(service(omits, { part: [{ text: "a" }] }).provider({ part: Block.list({ text, seed }) }), [
      imported({ part: [{ text: "a", seed: "1" }] }),
      {
        resources: {
          [it]: {
            part: [
              { text: "a", seed: "1" },
              { text: "b", seed: "2" }
            ]
          }
        },
        expect: { changes: { [it]: "replace" } }
      }
    ]))

  test("an import function gives it only if it is a part of the id", () => {
    const how = (id: string) => ({ id: "1", seed: id.split("/")[0], password: "****" })
    return Scenario.run(service(masks, {}).provider({ seed, password }, { import: how }), [
      { ...imported({ seed: "zone" }, "zone/1"), expect: { changes: { [it]: "import" } } }
    ])
  })

  test("the read after a create does not fill a computed one with its mask", () => {
    const api = service(masks, { token: "once" })
    return Scenario.run(api.provider({ token }, { create: () => ({ id: "1" }) }), [
      { resources: { [it]: {} }, expect: { state: { [it]: { token: null } } } }
    ])
  })

  test("a volatile one that an update rotates and checkpoints survives that update's failure", () => {
    const update = (_: Body, { checkpoint }: { readonly checkpoint: (result: Body) => void }) => {
      checkpoint({ rotated: "new", token: "****" })
      throw new Error("refused")
    }
    const fields = { text, token, rotated: Attribute.computed(Schema.String, { unread: true, volatile: true }) }
    const create = () => ({ id: "1", token: "once", rotated: "old" })
    return Scenario.run(service(masks, {}).provider(fields, { create, update }), [
      { resources: { [it]: {} } },
      {
        resources: { [it]: { text: "t" } },
        expect: { errors: ["refused"], state: { [it]: { token: "once", rotated: "new" } } }
      }
    ])
  })
}
