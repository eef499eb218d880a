import * as Schema from "effect/Schema"
import { Attribute, ProviderConfig, Rule, unknown } from "plansafe"
import { later } from "plansafe/testing"
import { expect, test } from "vitest"
import * as Reference from "../../../src/cli/docs/Reference.ts"
import { on, refusal } from "../../config/Fixture.ts"
import { found, open, pasted, said } from "./Bench.ts"

const text = Attribute.optional(Schema.String)
const fields = { query: text, kind: text, note: text }
const rules = [
  Rule.requiredIf<{ query: string | null; kind: string | null }, "query", "kind">("query", ["kind"], {
    condition: 'kind is not "static"',
    test: ({ kind }) => kind !== "static"
  })
]

test.each([
  [{ kind: "static" }, undefined],
  [{ kind: "dynamic" }, "fail"],
  [{}, "fail"],
  [{ kind: "dynamic", query: "" }, undefined],
  [{ kind: unknown }, "undecided"],
  [{ kind: unknown, query: "q" }, undefined],
  [{ kind: "dynamic", query: unknown }, "undecided"],
  [{ kind: "static", query: unknown }, undefined]
])("%j gives %s", (config, verdict) => {
  expect(found(fields, config, { rules })).toEqual(verdict ? [`${verdict} query and kind`] : [])
})

test("it is waived, then ratcheted until an attribute that it names changes", async () => {
  await using thing = await open(fields, { rules })
  const refused = await thing.apply({ kind: "dynamic" })
  expect(refused.diagnostics[0]?.detail).toContain('query is required if kind is not "static".')
  expect(said(await thing.apply({ kind: "dynamic", ...pasted(refused) }))).toContain(
    "warning: The rule query+kind:required-if is waived"
  )
  expect(said(await thing.apply({ kind: "dynamic", note: "changed" }))).toEqual([])
  expect(said(await thing.plan({ kind: "other" }))).toEqual(["error: Invalid query and kind"])
})

test("what is undecided at plan is refused at apply", async () => {
  await using thing = await open(fields, { rules })
  expect(said(await thing.plan({ kind: later("dynamic") }))).toEqual([])
  expect(said(await thing.apply({ kind: later("dynamic") }))).toEqual(["error: Invalid query and kind"])
})

const config = ProviderConfig.make({ ...fields, query: Attribute.optional(Schema.String, { env: "QUERY" }) }, { rules })

test("a setting may come from any source, and only its first use asks for it", async () => {
  const { values } = await on()(config.configure((await on()(config.prepare())).block))
  expect((await refusal(values("kind")))[0]?.detail).toContain("query was looked for in")
  const given = await on({ env: { QUERY: "q" } })(config.configure())
  expect(await on()(given.values("query"))).toEqual({ query: "q" })
})

test("generated docs give its condition and its id", () => {
  expect(Reference.rules(config.declaration.root, "provider")).toMatch(
    /query\+kind:required-if.*query is required if kind is not/
  )
})
