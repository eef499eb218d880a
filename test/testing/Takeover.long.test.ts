/** A `random_integer` in TypeScript takes over from hashicorp/random, and hands back. */
import { readdirSync } from "node:fs"
import { join } from "node:path"
import * as Schema from "effect/Schema"
import { Attribute, Provider, Resource } from "plansafe"
import { Harness, Scenario } from "plansafe/testing"
import { expect, test } from "vitest"
import { built } from "../support/Build.ts"
import { needs, oneCli } from "../support/Programs.ts"
import vault from "../support/vault/provider.ts"
import { journal } from "../support/vault/Vault.ts"

const make = () => {
  const calls: Array<string> = []
  const bound = Attribute.required(Schema.Number, { replace: true })
  const integer = Resource.make(
    "integer",
    {
      id: Attribute.computed(Schema.String),
      min: bound,
      max: bound,
      keepers: Attribute.optional(Attribute.map(Schema.String), { replace: true }),
      seed: Attribute.optional(Schema.String, { replace: true }),
      result: Attribute.computed(Schema.Number)
    },
    {
      create: ({ min }) => {
        calls.push(`create ${min}`)
        return { id: String(min), result: min }
      },
      read: (state) => state,
      delete: ({ result }) => void calls.push(`delete ${result}`)
    }
  )
  return { calls, provider: Provider.make("random", { resources: [integer] }) }
}

needs(["provider-random"], "a takeover", (mirror) => {
  oneCli("of hashicorp/random", (cli) => {
    test("plans empty on the released provider's state, and the released one on ours", async () => {
      const files = readdirSync(mirror, { recursive: true, encoding: "utf8" })
      const executable = join(mirror, files.find((path) => /terraform-provider-random[^/]*$/.test(path)) ?? "")
      const { provider, calls } = make()
      const a = { "random_integer.a": { min: 7, max: 7, keepers: { k: "v" } } }
      const both = { ...a, "random_integer.b": { min: 1, max: 9 } }
      await Scenario.run(
        provider,
        [
          { executable, resources: a, expect: { state: { "random_integer.a": { result: 7 } } } },
          { resources: both, expect: { changes: { "random_integer.b": "create" } } },
          { executable, resources: both, planOnly: true, expect: { changes: {} } }
        ],
        { cli }
      )
      expect(calls.sort()).toEqual(["create 1", "delete 1", "delete 7"])
    })
  })
})

needs(["terraform-1.15"], "an executable", (cli) => {
  test("gets the variables of the plan and of the apply, and must exist", async () => {
    const [planning, applying] = [journal(), journal()]
    const env = { VAULT_JOURNAL: planning.path, TF_CLI_ARGS: "-no-such-flag" }
    await using harness = await Harness.open(vault, { cli, env })
    const executable = await built("test/support/vault/provider.ts")
    const plan = await harness.plan({ executable, resources: { "vault_box.a": { name: "a", size: 100 } } })
    expect([plan.diagnostics, planning.sent()]).toEqual([[], ["ask release"]])
    await plan.apply({ env: { VAULT_JOURNAL: applying.path } })
    expect([planning.sent(), applying.sent().at(-1)]).toEqual([[], expect.stringMatching(/^create a/)])
    await expect(harness.plan({ executable: harness.directory })).rejects.toThrow("which is not a file")
  })
})
