import * as Schema from "effect/Schema"
import { Attribute, Block, failure, Provider, ProviderConfig, unknown } from "plansafe"
import { later, ref, Scenario } from "plansafe/testing"
import { expect, test } from "vitest"
import * as Memory from "../support/Memory.ts"

export const a = "demo_thing.a"
export const b = "demo_thing.b"
const text = Attribute.optional(Schema.String)

export const make = (options: object = {}) => {
  const thing = Memory.resource(
    "thing",
    {
      name: Attribute.required(Schema.String, { replace: true }),
      note: text,
      old: Attribute.optional(Schema.String, { deprecated: "Use note." }),
      size: Attribute.optional(Schema.BigDecimal),
      tags: Attribute.optional(Attribute.set(Schema.String)),
      labels: Attribute.optional(Attribute.map(Schema.String)),
      keys: Attribute.optional(Attribute.map(Schema.String), { sensitive: true }),
      web: Block.one({ url: text, token: Attribute.optional(Schema.String, { sensitive: true }) }),
      rule: Block.list({ host: text })
    },
    options
  )
  return { ...thing, provider: Provider.make("demo", { resources: [thing.resource] }) }
}

export const messageOf = (run: Promise<unknown>) =>
  run.then(
    () => "passed",
    (error: Error) => error.message
  )

/** What must come out the same in process and through a CLI. */
export const cases = (cli: string | undefined) => {
  test.concurrent("passes steps that do what they expect, and destroys what is left", async () => {
    const { provider, objects, calls } = make()
    const first = { name: "a", note: later("n"), tags: ["x", "y"], web: { url: "u" } }
    const resources = { [a]: first, [b]: { name: ref(`${a}.id`), old: "o" } }
    await Scenario.run(
      provider,
      [
        {
          resources,
          expect: {
            changes: { [a]: "create", [b]: "create" },
            planned: { [a]: { ...first, id: unknown } },
            state: { [a]: { ...first, id: /^thing-/, tags: [/./, "x"] }, [b]: { name: ref(`${a}.id`) } },
            warnings: ["Use note."]
          }
        },
        {
          before: () => objects.set("thing-1", { name: "a", note: "edited" }),
          resources: { [a]: { name: "a" } },
          expect: { changes: { [a]: "update", [b]: "delete" }, state: { [a]: { note: null }, [b]: null } },
          after: ({ prior }) => expect(prior[a]).toMatchObject({ note: "edited" })
        }
      ],
      { cli }
    )
    expect([objects.size, calls.length, calls.at(-1)]).toEqual([0, 5, "delete thing-1"])
  })

  test.concurrent("words every expectation that fails, shows no secret, and still destroys", async () => {
    const { provider, calls } = make()
    const body = { name: "a", old: "o", tags: ["x", "y"], labels: { k: "v" }, keys: { hunter: "2" } }
    const step: Scenario.Step = {
      name: "first",
      resources: { [a]: { ...body, web: { url: "u", token: "hunter2" }, rule: [{ host: "h" }] } },
      expect: {
        warnings: [/other/],
        changes: { [a]: "update" },
        planned: { [a]: { id: "thing-1", name: unknown } },
        state: {
          [a]: { name: /^b/, tags: ["x", /x/], labels: {}, keys: { hunter: "3" }, web: null, rule: [{ host: "g" }] },
          [b]: {}
        }
      }
    }
    expect((await messageOf(Scenario.run(provider, [step], { cli }))).split("\n")).toEqual([
      "Step 1 (first):",
      "- no warning matches /other/",
      expect.stringMatching(/^- unexpected warning in demo_thing.a: .*Use note/),
      "- the plan's changes are { 'demo_thing.a': 'create' }, not { 'demo_thing.a': 'update' }",
      "- in the plan, demo_thing.a.id is unknown, not 'thing-1'",
      "- in the plan, demo_thing.a.name is 'a', not unknown",
      "- in the state, demo_thing.a.name is 'a', not /^b/",
      "- in the state, demo_thing.a.tags is [ 'x', 'y' ], not [ 'x', /x/ ]",
      "- in the state, demo_thing.a.labels is { k: 'v' }, not {}",
      "- in the state, demo_thing.a.keys is (sensitive), not (sensitive)",
      "- in the state, demo_thing.a.web is { url: 'u', token: (sensitive) }, not null",
      "- in the state, demo_thing.a.rule[0].host is 'h', not 'g'",
      "- in the state, demo_thing.b is null, not {}"
    ])
    expect(calls).toEqual(["create thing-1", "delete thing-1"])
  })

  test.concurrent("applies a saved plan under other variables, and replaces on request", async () => {
    const config = ProviderConfig.make({ user: Attribute.optional(Schema.String, { env: "DEMO_USER" }) })
    const users: Array<string> = []
    const { resource } = Memory.resource(
      "thing",
      { name: text },
      {
        client: config.client(["user"], ({ user }) => user),
        create: (_: object, { client }: { client: string }) => ({ id: `by-${users.push(client)}` }),
        read: (state: object) => state
      }
    )
    const step = { resources: { [a]: { name: "a" } }, env: { DEMO_USER: "planner" } }
    await Scenario.run(
      Provider.make("demo", { config, resources: [resource] }),
      [
        { ...step, applyEnv: { DEMO_USER: "applier" } },
        { ...step, replace: [a], expect: { changes: { [a]: "replace" }, state: { [a]: { id: "by-2" } } } }
      ],
      { cli }
    )
    expect(users).toEqual(["applier", "planner"])
  })

  test.concurrent("an import that lacks what state has fails, unless the attribute is ignored", async () => {
    const { provider, calls } = make({
      read: (state: { name: string | null }) => (state.name ? state : { name: "a", tags: ["y", "x"], rule: [{}] })
    })
    const body = { name: "a", note: later("n"), tags: ["x", "y"], labels: {}, rule: [{ host: "h" }] }
    const step = {
      resources: { [a]: { ...body, keys: { hunter: "2" }, timeouts: { create: "1m" } } },
      verifyImport: { [a]: ref(`${a}.id`) }
    }
    const steps = [
      { ...step, verifyImportIgnore: ["note", "keys", "rule.host"] },
      { ...step, verifyImportIgnore: ["note"] }
    ]
    expect((await messageOf(Scenario.run(provider, steps, { cli }))).split("\n")).toEqual([
      "Step 2: the import after it:",
      "- demo_thing.a.keys is imported as null, but state has (sensitive)",
      "- demo_thing.a.rule[0].host is imported as null, but state has 'h'"
    ])
    expect(calls).toEqual(["create thing-1", "delete thing-1"])
  })

  test.concurrent("a delete that fails holds up no other object's later values", async () => {
    let locked = true
    const { provider } = make({ delete: () => (locked ? Promise.reject(failure("Locked", "Unlock it.")) : null) })
    const second: Scenario.Step = {
      resources: { [b]: { name: later("b") } },
      expect: { errors: ["Locked"], state: { [a]: { name: "a" }, [b]: { name: "b" } } },
      after: () => {
        locked = false
      }
    }
    await Scenario.run(provider, [{ resources: { [a]: { name: later("a") } } }, second], { cli })
  })

  test.concurrent("names the attribute behind a change that the step does not expect", async () => {
    const steps = [
      { resources: { [a]: { name: "a" } } },
      { resources: { [a]: { name: "a", note: "n" } }, expect: { changes: {} } }
    ]
    expect(await messageOf(Scenario.run(make().provider, steps, { cli }))).toContain(
      "- update demo_thing.a: note is read as null, but planned as 'n'"
    )
  })

  test.concurrent("names the attribute that drifts, and what a failed destroy leaves behind", async () => {
    let reads = 0
    const { provider } = make({
      read: (state: object) => (reads++ === 0 ? state : { ...state, name: "A" }),
      delete: () => Promise.reject(failure("Locked", "Unlock it."))
    })
    const run = Scenario.run(provider, [{ resources: { [a]: { name: "a" } } }], { cli })
    expect((await messageOf(run)).split("\n")).toEqual([
      "Step 1: the plan after it is not empty:",
      "- replace demo_thing.a: name is read as 'A', but planned as 'a'",
      "The destroy after that:",
      "- demo_thing.a (id thing-1) is left behind",
      expect.stringMatching(/^- error.*: Locked: Unlock it\.$/)
    ])
  })
}
