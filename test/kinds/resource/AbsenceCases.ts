/** A key that a read leaves out, and attributes that a release adds. */
import * as Schema from "effect/Schema"
import { Attribute, Block, DataSource, type Fields, Provider, ProviderConfig, Resource } from "plansafe"
import { type Body, Harness, Scenario } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import { text } from "./Records.ts"
import { it, leavesOutEmpty, type Manner, service, shapes } from "./Shapes.ts"

const flag = Attribute.optional(Schema.Boolean)
const fields = {
  note: text,
  enabled: Attribute.required(Schema.Boolean),
  public: Attribute.optional(Schema.Boolean, { default: true }),
  size: Attribute.optional(Schema.Int),
  tags: Attribute.optional(Schema.Array(Schema.String)),
  limits: Attribute.optional(Schema.Struct({ hard: Schema.Boolean, most: Schema.Number }))
}
const full = { note: "n", enabled: true, public: true, size: 1, tags: ["t"], limits: { hard: true, most: 1 } }
const empty = { note: "", enabled: false, public: false, size: 0, tags: [], limits: { hard: false, most: 0 } }

export const cases = (cli: string | undefined): void => {
  describe.each(cli ? shapes.filter(([name]) => /resource|set of blocks/.test(name)) : shapes)("in %s", (_, shape) => {
    const { declare, wrap } = shape

    test("each value that is cleared in the console is restored", async () => {
      const api = service(leavesOutEmpty)
      const resources = { [it]: wrap(full) }
      const cleared = Object.entries(empty).map(([name, value]) => ({
        name,
        resources,
        before: () => {
          api.held = wrap({ ...full, [name]: value })
        },
        expect: { changes: { [it]: "update" as const } },
        after: () => expect(api.held).toEqual(wrap(full))
      }))
      const steps = [{ resources }, ...cleared.slice(0, cli ? 3 : undefined)]
      await Scenario.run(api.provider(declare(fields)), steps, { cli })
    })

    test("a configured false, 0 or empty text equals an absent one", () =>
      Scenario.run(
        service(leavesOutEmpty).provider(declare(fields)),
        [{ resources: { [it]: wrap(empty) }, expect: { state: { [it]: wrap(empty) } } }],
        { cli }
      ))

    test.each<[string, Fields, Body]>([
      ["required", { fixed: Attribute.required(Schema.String, { replace: true }) }, { fixed: "a" }],
      ["optional", { fixed: Attribute.optional(Schema.Int, { replace: true, default: 1 }) }, { fixed: 2 }],
      ["by a function", { fixed: Attribute.optional(Schema.Int, { replace: (was) => !was }) }, { fixed: 2 }],
      [
        "inside an object",
        { fixed: Attribute.optional(Attribute.object({ text }), { replace: true }) },
        { fixed: { text: "t" } }
      ],
      [
        "around an attribute",
        {
          fixed: Attribute.optional(
            Attribute.list(Attribute.object({ zone: Attribute.optional(Schema.String, { replace: true }) }))
          )
        },
        { fixed: [{ zone: "z" }] }
      ]
    ])("absence plans no replacement (%s), and hides no other drift", async (_, fixed, values) => {
      let hidden: ReadonlyArray<string> = []
      const api = service((name, value) => (hidden.includes(name) ? undefined : value))
      await using harness = await Harness.open(api.provider(declare({ ...fixed, note: text })))
      const config = { resources: { [it]: wrap({ ...values, note: "n" }) } }
      await harness.apply(config)
      hidden = ["fixed"]
      expect(await harness.plan(config)).toMatchObject({ ok: true, changes: {} })
      hidden = ["fixed", "note"]
      expect((await harness.plan(config)).changes).toEqual({ [it]: "update" })
    })

    test("an import takes a false that the service shows", () => {
      const step = { import: { [it]: "1" }, resources: { [it]: wrap({ flag: false }) } }
      const provider = service(undefined, wrap({ flag: false })).provider(declare({ flag }))
      return Scenario.run(provider, [{ ...step, expect: { changes: { [it]: "import" } } }], { cli })
    })

    test("an import does not replace for a configured false that the service leaves out", async () => {
      const api = service(leavesOutEmpty, wrap({ fixed: false }))
      const fixed = Attribute.optional(Schema.Boolean, { replace: true })
      const after = () => expect(api.calls).not.toContain("delete")
      const steps = [{ import: { [it]: "1" }, resources: { [it]: wrap({ fixed: false }) }, after }]
      await Scenario.run(api.provider(declare({ fixed })), steps, { cli })
    })

    test("a replace attribute that a release adds plans no change", async () => {
      const api = service()
      const added = {
        tier: Attribute.optional(Schema.String, { default: "basic", replace: true }),
        sealed: Attribute.optional(Schema.Boolean, { default: true, replace: true, unread: true }),
        boot: Attribute.optional(
          Attribute.object({ size: Attribute.optional(Schema.Int, { default: 1, replace: true }) }),
          {
            default: { size: 1 }
          }
        )
      }
      const release = api.provider(declare({ text, ...added }))
      const resources = { [it]: wrap({}) }
      await Scenario.run(
        api.provider(declare({ text })),
        [
          { resources },
          { release, resources, refresh: false, planOnly: true, expect: { changes: {} } },
          { release, resources, expect: { changes: {} } },
          { release, resources: { [it]: wrap({ tier: "gold" }) }, expect: { changes: { [it]: "replace" } } }
        ],
        { cli }
      )
    })
  })

  if (cli) return
  describe.each(shapes.slice(1))("%s that is removed in the console", (_, { declare, wrap }) => {
    test("is drift", async () => {
      const api = service(leavesOutEmpty)
      const resources = { [it]: wrap({ note: "n" }) }
      const before = () => {
        api.held = {}
      }
      const provider = api.provider(declare({ note: text }))
      await Scenario.run(provider, [{ resources }, { resources, before, expect: { changes: { [it]: "update" } } }])
    })
  })

  test.each<[string, Manner]>([
    ["leaves out empty values", leavesOutEmpty],
    ["leaves out a null", (_, value) => value ?? undefined]
  ])("the elements of a set with no label are recognised when the service %s", (_, manner) => {
    const rule = Block.set({ port: Attribute.required(Schema.Int), tls: flag, public: fields.public })
    const rules = [
      { port: 1, tls: false },
      { port: 2, tls: true, public: false },
      { port: 0, public: false },
      { port: 2, tls: false },
      { port: 2, tls: false, public: false }
    ]
    return Scenario.run(service(manner).provider({ rule }), [{ resources: { [it]: { rule: rules } } }])
  })

  test("a null that a read shows in place of a false is drift", async () => {
    let cleared = false
    const api = service((name, value) => (name === "tls" && cleared ? null : value))
    await using harness = await Harness.open(api.provider({ tls: flag }))
    const config = { resources: { [it]: { tls: false } } }
    await harness.apply(config)
    expect((await harness.plan(config)).changes).toEqual({})
    cleared = true
    expect((await harness.plan(config)).changes).toEqual({ [it]: "update" })
  })

  test("a release may add a group, or a default inside a block that replaces", () => {
    const api = service()
    const size = Attribute.optional(Schema.Int, { default: 1 })
    const release = api.provider({
      boot: Block.group({ size }, { replace: true }),
      part: Block.list({ text, size }, { replace: true })
    })
    const resources = { [it]: { part: [{ text: "t" }] } }
    return Scenario.run(api.provider({ part: Block.list({ text }, { replace: true }) }), [
      { resources },
      { release, resources, expect: { changes: {} } }
    ])
  })

  test("a block that held only a default of true is drift when the service leaves it out", () => {
    const api = service(leavesOutEmpty)
    const resources = { [it]: { web: {} } }
    const before = () => {
      api.held = { web: { public: false } }
    }
    return Scenario.run(api.provider({ web: Block.single({ public: fields.public }) }), [
      { resources },
      { resources, before, expect: { changes: { [it]: "update" } } }
    ])
  })

  test("a computed attribute is not emptied", () => {
    const replies = [{ arn: "a", note: "n" }]
    const options = { create: () => ({ id: "1" }), read: () => replies.pop() ?? { note: "n" } }
    const resources = { [it]: { note: "n" } }
    const step = { resources, expect: { state: { [it]: { id: "1", arn: "a", note: "n" } } } }
    return Scenario.run(service().provider({ note: text, arn: Attribute.computed(Schema.String) }, options), [
      step,
      step
    ])
  })

  test.each([[["zone", "id"]], [(id: string) => ({ zone: id.split("/")[0], id: id.split("/")[1] })]])(
    "a part of the import id is kept although no read returns it (%#)",
    (how) => {
      const zone = Attribute.required(Schema.String, { replace: true })
      return Scenario.run(service(undefined, {}).provider({ zone }, { import: how }), [
        { import: { [it]: "z/1" }, resources: { [it]: { zone: "z" } }, expect: { changes: { [it]: "import" } } }
      ])
    }
  )

  test("a data source keeps its arguments", () => {
    const found = DataSource.make(
      "disk",
      { name: Attribute.required(Schema.String), filter: Block.list({ text }), id: Attribute.computed(Schema.String) },
      { read: () => ({ id: "1" }) }
    )
    const body = { name: "n", filter: [{ text: "t" }] }
    return Scenario.run(Provider.make("lab", { dataSources: [found] }), [
      { resources: { "data.lab_disk.it": body }, expect: { state: { "data.lab_disk.it": body } } }
    ])
  })

  test("only its gate's read speaks for a gated attribute, and not if that is unread", async () => {
    const config = ProviderConfig.make({ use_beta: flag })
    const gate = config.gate("beta", { enable: "use_beta" })
    let held: Body = {}
    const disk = Resource.make(
      "disk",
      {
        note: text,
        mfa: Attribute.optional(Schema.Boolean, { gate }),
        web: Block.single({ logout: Attribute.optional(Schema.String, { gate }) }),
        pin: Attribute.optional(Schema.String, { gate, unread: true })
      },
      {
        create: () => ({}),
        read: () => ({ note: "n" }),
        update: () => {},
        delete: () => {},
        beta: {
          read: () => ({ ...held, pin: "****" }),
          write: (changes) => {
            held = { ...held, ...changes }
            return { pin: "****" }
          }
        }
      }
    )
    const gated = { mfa: true, web: { logout: "l" }, pin: "1" }
    const step = { provider: { use_beta: true }, resources: { [it]: { note: "n", ...gated } } }
    const before = () => {
      held = { pin: held.pin }
    }
    await Scenario.run(Provider.make("lab", { config, resources: [disk] }), [
      step,
      { ...step, before, expect: { changes: { [it]: "update" } }, after: () => expect(held).toEqual(gated) }
    ])
  })
}
