import { readdirSync } from "node:fs"
import { unknown } from "plansafe"
import { Harness, later, Scenario } from "plansafe/testing"
import { expect, test } from "vitest"
import provider from "../../../examples/firewall/provider.ts"
import { said } from "../../model/rules/Bench.ts"

const address = "firewall_server_rules.web"
const config = (...firewall_rules: Array<object>) => ({
  provider: { directory: "objects" },
  resources: { [address]: { server_id: "web", firewall_rules } }
})
const tcp = (destination_addresses: unknown) => ({ protocol: "tcp", destination_addresses })

test("unknown addresses stay unknown in the plan, and apply in one run", async () => {
  const longer = config(tcp(["10.0.0.2"]), tcp(["10.0.0.1"]))
  const planned = { [address]: { firewall_rules: [{ destination_addresses: unknown, action: "allow" }] } }
  await Scenario.run(provider, [
    { ...config(tcp(later(["10.0.0.1"]))), expect: { planned, warnings: [] } },
    {
      ...longer,
      expect: { state: { [address]: { firewall_rules: [{ position: 1 }, { position: 2 }] } }, warnings: [] },
      after: (_, { directory }) => {
        const elsewhere = { ...longer, provider: { directory: `${directory}/objects` }, import: { [address]: "web" } }
        return Scenario.run(provider, [{ ...elsewhere, planOnly: true, expect: { changes: { [address]: "import" } } }])
      }
    }
  ])
})

test("addresses that end empty fail before anything is written", async () => {
  await using harness = await Harness.open(provider)
  const plan = await harness.plan(config(tcp(later([]))))
  expect([said(plan), said(await plan.apply())]).toEqual([
    [],
    ["error: Invalid firewall_rules[0].destination_addresses"]
  ])
  expect(readdirSync(harness.directory)).toEqual([])
})
