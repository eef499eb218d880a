import * as Schema from "effect/Schema"
import { Attribute, ProviderConfig, Source, unknown } from "plansafe"
import { expect, test } from "vitest"
import { decide } from "../../src/config/Decision.ts"
import * as Phases from "../../src/config/Phases.ts"
import type { Value } from "../../src/model/value/Value.ts"
import { type Machine, on, refusal, summaries } from "../config/Fixture.ts"

const make = () =>
  ProviderConfig.make(
    {
      use: Attribute.optional(Schema.Boolean, { env: "USE" }),
      kill: Attribute.optional(Schema.Boolean, { env: "KILL" }),
      profile: Attribute.optional(Schema.String)
    },
    { sources: [Source.dotenv(), Source.files("acme", { profile: "profile" })] }
  )
const both = { enable: "use", disable: "kill" } as const
const decided = async (
  options: ProviderConfig.GateOptions<"use" | "kill">,
  block: Record<string, Value>,
  machine?: Machine
) => {
  const config = make()
  const gate = config.gate("beta", options)
  return decide(gate, (await on(machine)(Phases.resolve(config.declaration, new Map(Object.entries(block))))).setting)
}
const file = (content: string) => ({ files: { ".acmerc.yaml": content } })

test.each<[Record<string, Value>, Machine, string, string]>([
  [{}, {}, "closed", "open"],
  [{ use: true }, {}, "open", "open"],
  [{ use: false }, { env: { USE: "1" } }, "closed", "closed"],
  [{}, { env: { USE: "1" }, ...file("use: false") }, "open", "open"],
  [{ kill: false }, {}, "closed", "open"],
  [{ use: true, kill: false }, { env: { KILL: "1" } }, "closed", "closed"],
  [{ use: true }, { env: { KILL: "0" }, files: { ".env": "KILL=1" } }, "closed", "closed"],
  [{ use: true, kill: false }, file("kill: true"), "closed", "closed"],
  [{ use: unknown }, { env: { USE: "1" } }, "undecided", "undecided"],
  [{ use: unknown }, { env: { KILL: "1" } }, "closed", "closed"],
  [{ kill: unknown }, {}, "closed", "undecided"],
  [{ kill: unknown, use: false }, {}, "closed", "closed"],
  [{ kill: unknown, use: true }, {}, "undecided", "undecided"],
  [{ kill: unknown, use: true }, file("kill: true"), "closed", "closed"],
  [{ use: true, kill: false, profile: unknown }, file("profiles: { a: { kill: true } }"), "undecided", "undecided"]
])("%j with %j is %s if opt-in, and %s if opt-out", async (block, machine, optIn, optOut) => {
  expect((await decided({ ...both, default: "closed" }, block, machine)).state).toBe(optIn)
  expect((await decided({ ...both, default: "open" }, block, machine)).state).toBe(optOut)
})

test("a decision says why, and what would open the gate", async () => {
  expect(await decided({ ...both, default: "closed" }, {}, { env: { KILL: "1" } })).toMatchObject({
    reason: "the environment variable KILL is true",
    wayIn: "unset the environment variable KILL and set use = true in the provider block (or USE=true)"
  })
  expect((await decided({ disable: "kill", default: "open" }, { kill: false })).reason).toBe(
    "kill is false in the provider block"
  )
})

test("both flags in one block, or a malformed kill switch in any source, are errors", async () => {
  const config = make()
  config.gate("beta", { ...both, default: "closed" })
  expect(summaries(await refusal(config.prepare({ use: true, kill: true })))).toEqual(["use conflicts with kill"])
  expect(summaries(await refusal(config.prepare({ kill: false }), file("kill: maybe")))).toEqual(["Invalid kill"])
})

test.each([
  [{ disable: "kill", default: "closed" }, "Nothing could open"],
  [{ default: "open" }, "Nothing could close"],
  [{ enable: "profile", default: "open" }, "not a boolean"]
])("the gate %j is refused", (options, message) => {
  expect(() => make().gate("beta", options as never)).toThrow(message)
})

test.each(["plan", "import", "timeouts", "identity", "appearsWithin", "read"])("a gate named %s is refused", (name) => {
  const config = ProviderConfig.make({ open: Attribute.optional(Schema.Boolean) })
  expect(() => config.gate(name, { enable: "open", default: "open" })).toThrow("the gate needs another name")
})
