import { Harness, later } from "plansafe/testing"
import { expect, test } from "vitest"
import provider from "../../../examples/azuread/provider.ts"
import * as Emulator from "../../support/graph/Emulator.ts"
import { oneCli } from "../../support/Programs.ts"
import { cases } from "./TargetCases.ts"

oneCli("the target guard", (cli) => {
  cases(cli)

  test("an import block under an unknown tenant fails with the way out, and sends nothing", async () => {
    await using graph = await Emulator.start()
    await using harness = await Harness.open(provider, { cli, env: graph.env })
    const { diagnostics } = await harness.plan({
      provider: { tenant_id: later(Emulator.tenantId) },
      resources: { "azuread_group.team": { display_name: "Team", security_enabled: true } },
      import: { "azuread_group.team": graph.seed("groups", { displayName: "Team" }).id }
    })
    expect(diagnostics).toMatchObject([
      { summary: "Cannot import azuread_group until tenant_id is known", detail: expect.stringContaining("-target") }
    ])
    expect(graph.connections()).toBe(0)
  })
})
