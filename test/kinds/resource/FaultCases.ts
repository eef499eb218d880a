/** Handlers that return what they should not or never return, and what a plan must refuse. */
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import { Attribute, Block, Provider, ProviderConfig, Resource } from "plansafe"
import { Harness } from "plansafe/testing"
import { beforeAll, describe, expect, test } from "vitest"
import type { Body } from "../../../src/testing/Config.ts"

const token = `token-${"0123456789".repeat(4)}`
const password = "correct horse battery"

const fields = {
  id: Attribute.computed(Schema.String, { refine: { isNull: false } }),
  name: Attribute.optional(Schema.String),
  size: Attribute.optional(Schema.Number),
  zones: Attribute.optional(Attribute.set(Schema.String)),
  tags: Attribute.optional(Attribute.map(Schema.String)),
  password: Attribute.optional(Schema.String, { sensitive: true }),
  url: Attribute.computed(Schema.String, { refine: { prefix: "https://" } }),
  user: Block.set({
    name: Attribute.optional(Schema.String),
    pin: Attribute.optional(Schema.String, { sensitive: true })
  }),
  rule: Block.list({ port: Attribute.required(Schema.Number) })
}
const body = { name: "a", size: 1, zones: ["x"], tags: {}, password, rule: [{ port: 80 }] }
const good = { id: "1", url: "https://a" }

interface Case {
  readonly options: object
  readonly body?: Body
  /** Each is in the message, whose runs of spaces count as one. */
  readonly says: ReadonlyArray<string>
  readonly state?: Body
}

/** Applies every case at once, and makes a test of each. */
const batch = (cli: string | undefined, cases: Readonly<Record<string, Case>>, always: ReadonlyArray<string>) => {
  const all = Object.entries(cases)
  let result: Harness.Result
  let state: ReturnType<Harness.Harness["state"]>
  beforeAll(async () => {
    const read = () => expect.fail("Nothing should be read.")
    const handlers = { create: () => good, read, update: () => {}, delete: () => {} }
    const resources = all.map(([, { options }], at) => Resource.make(`c${at}`, fields, { ...handlers, ...options }))
    const config = ProviderConfig.make({ token: Attribute.optional(Schema.String, { sensitive: true }) })
    await using harness = await Harness.open(Provider.make("lab", { config, resources }), { cli })
    const bodies = all.map(([, one], at) => [`lab_c${at}.it`, { ...body, ...one.body }])
    result = await harness.apply({ provider: { token }, resources: Object.fromEntries(bodies) })
    state = harness.state()
  })
  for (const [at, [title, one]] of all.entries()) {
    test(title, () => {
      const address = `lab_c${at}.it`
      const said = result.diagnostics.filter((diagnostic) => [address, undefined].includes(diagnostic.address))
      const text = said.map(({ summary, detail }) => `${summary} ${detail}`.replace(/\s+/g, " ")).join("\n")
      for (const part of [...one.says, ...always]) expect(text).toContain(part)
      expect(text).not.toMatch(/Provider produced|Provider returned|should be read|token-0|horse/)
      if (one.state) expect(state[address]).toMatchObject({ tainted: true, attributes: one.state })
      else expect(state[address]).toBeUndefined()
    })
  }
}

const returns = (result: object, state: Body, ...says: ReadonlyArray<string>): Case => ({
  options: { create: () => ({ ...good, ...result }) },
  state: { id: "1", ...state },
  says
})

const results: Readonly<Record<string, Case>> = {
  "another value": returns({ name: "b" }, { name: "b" }, "another name", 'planned: "a" came back: "b"'),
  "another value in a block": returns(
    { rule: [{ port: 81 }] },
    { rule: [{ port: 81 }] },
    "rule[0].port",
    "planned: 80 came back: 81"
  ),
  "null for a value": returns({ size: null }, { size: null }, "did not keep size", "planned: 1 came back: null"),
  "an extra element": returns(
    { zones: ["x", "y"] },
    { zones: ["x", "y"] },
    "zones",
    'planned: ["x"] came back: ["x", "y"]'
  ),
  "an extra block": returns(
    { rule: [{ port: 80 }, { port: 1 }] },
    {},
    "rule",
    "came back: [{ port = 80 }, { port = 1 }]"
  ),
  "a block that is null": returns({ rule: [null] }, {}, "rule", "null"),
  "a value outside its refinement": returns({ url: "ftp://a" }, { url: "ftp://a" }, "url", 'came back: "ftp://a"'),
  "a wrong type": returns({ size: "1" }, { size: 1 }, "size must be a number", 'planned: 1 came back: "1"'),
  "a wrong type in a block": returns(
    { rule: [{ port: [] }] },
    { rule: [{ port: 80 }] },
    "rule[0].port",
    "planned: 80 came back: []"
  ),
  "an infinity, which no state file can hold": returns({ size: Infinity }, { size: 1 }, "size", "came back: Infinity"),
  "an id as a number, which is kept as text": returns({ id: 7 }, { id: "7" }, "id must be a string", "came back: 7"),
  "nothing at all": {
    options: { create: () => {} },
    state: { id: null, name: "a" },
    says: ["id is computed, but the handler returned nothing", "planned: (known after apply) came back: null"]
  },
  "another secret, which is not shown": returns(
    { password: Redacted.make("a horse") },
    {},
    "password",
    "planned: (sensitive) came back: (sensitive)"
  ),
  "the object's secret in another attribute": returns({ name: `a:${password}` }, {}, 'came back: "a:(sensitive)"'),
  "the provider's secret where the value is cut short": returns({ name: "-".repeat(180) + token }, {}, "-(sensitive)"),
  "a wrong type beside a secret in a set": returns(
    { user: [{ name: 1, pin: ["horse"] }] },
    {},
    "name must be a string"
  ),
  "a secret as a key": returns({ tags: { [token]: "x" } }, {}, "tags", "(sensitive)"),
  "a secret in a wrong type": returns({ size: { token } }, {}, 'came back: { token = "(sensitive)" }')
}

const hangs = (_: unknown, { checkpoint }: { checkpoint(result: object): void }) => {
  checkpoint({ id: "1" })
  return new Promise(() => {})
}

const timeouts: Readonly<Record<string, Case>> = {
  "a create that times out after its checkpoint is in state, by the author's default": {
    options: { create: hangs, timeouts: { create: "20ms" } },
    state: { id: "1", name: "a", url: null },
    says: ["after 20ms", "untaint"]
  },
  "the operator's value beats the default": {
    options: { create: hangs, timeouts: { create: "1h" } },
    body: { timeouts: { create: "0.03s", delete: "1ms" } },
    state: { id: "1", timeouts: { create: "0.03s" } },
    says: ["after 0.03s"]
  },
  "a create that times out before any checkpoint may have left an object": {
    options: { create: () => Effect.never, timeouts: { create: "20ms" } },
    says: ["may have created the object"]
  }
}

const hook = (plan: () => unknown, ...says: ReadonlyArray<string>): Case => ({ options: { plan }, says })

const hooks: Readonly<Record<string, Case>> = {
  "change a configured value": hook(() => ({ name: "b" }), "name is not a computed attribute"),
  "fill an optional attribute": { ...hook(() => ({ name: "b" }), "name is not a computed"), body: { name: null } },
  "change a value in a block": hook(() => ({ rule: [{ port: 1 }] }), "rule[0].port is not a computed"),
  "remove a block": hook(() => ({ rule: [] }), "rule is not a computed"),
  "fill a slot with a wrong type": hook(() => ({ url: 1 }), "url must be a string"),
  "leak a secret by throwing": hook(() => {
    throw new Error(`${password} and ${token}`)
  }, "(sensitive) and (sensitive)")
}

const invalid = (body: Body, ...says: ReadonlyArray<string>): Case => ({ options: {}, body, says })

const refused: Readonly<Record<string, Case>> = {
  "2^63 for a Schema.Number": invalid({ size: 2n ** 63n }, "size has more digits than this attribute can hold exactly"),
  "9007199254740993 for a Schema.Number in a block": invalid(
    { rule: [{ port: 9007199254740993n }] },
    "rule[0].port has more digits"
  ),
  "a duration in words": invalid({ timeouts: { create: "10 minutes" } }, "timeouts.create", '"1h30m"'),
  "a duration without a unit": invalid({ timeouts: { read: "10" } }, "timeouts.read"),
  "a duration of nothing": invalid({ timeouts: { delete: "0s" } }, "timeouts.delete")
}

export const cases = (cli: string | undefined): void => {
  const blame = "fault in the provider, not in your configuration"
  describe("our own check speaks first, and the object reaches state, when a create returns", () =>
    batch(cli, results, ["the provider's authors"]))
  describe("time-outs", () => batch(cli, timeouts, ["set create in its timeouts block"]))
  describe("the plan hook cannot", () => batch(cli, hooks, [blame]))
  describe("a configuration is refused for", () => batch(cli, refused, []))
}
