/** Where Graph lags, throttles or refuses in ways of its own, and what the example does about each. */
import { readFileSync } from "node:fs"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { ref } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import * as VirtualClock from "../../support/graph/VirtualClock.ts"
import * as Fixture from "./graph/Fixture.ts"
import { appId, connectors, optIn, policies, policy, policyBody, start } from "./Tenant.ts"

describe("a service principal", () => {
  const principal = "azuread_service_principal.it"
  const services = () => Context.make(Clock.Clock, VirtualClock.make())

  test.each([400, 403] as const)("waits out the %d that a new application gets", async (status) => {
    const emulator = { newApplicationRefusals: [status, status] }
    await using tenant = await start(undefined, { emulator, services: services() })
    const resources = {
      "azuread_application.it": { display_name: "App" },
      [principal]: { client_id: ref("azuread_application.it.client_id") }
    }
    expect((await tenant.harness.apply({ resources })).diagnostics).toEqual([])
    const posts = tenant.graph.take().filter(({ path }) => path === "/servicePrincipals")
    expect(posts.map((post) => post.status)).toEqual([status, status, 201])
    expect(tenant.graph.objects("servicePrincipals")).toMatchObject([{ displayName: "App" }])
  })

  test.each([400, 403])("is not sent again after any other %d", async (status) => {
    await using tenant = await start(undefined, { services: services() })
    tenant.graph.fault = ({ version }) => (version === "login" ? undefined : status)
    const { ok } = await tenant.harness.apply({ resources: { [principal]: { client_id: appId } } })
    expect([ok, tenant.graph.lines()]).toEqual([false, ["POST v1.0 /servicePrincipals"]])
  })
})

test("80 policies are read 10 at a time, at one a second over both versions, and none is throttled", async () => {
  const clock = VirtualClock.make()
  const now = clock.currentTimeMillisUnsafe
  const { emulator, stable, beta } = await Fixture.start({ throttleBy: now }, { retryDelay: 200 })
  const ids = Array.from({ length: 80 }, () => emulator.seed(policies, policyBody()).id)
  const began = now()
  const read = await Effect.forEach(
    ids,
    (id, n) => (n % 2 ? stable : beta).get([...policies.split("/"), id], Fixture.Named),
    { concurrency: 10 }
  ).pipe(Effect.provideService(Clock.Clock, clock), Fixture.run)
  expect(read.map((one) => one?.id)).toEqual(ids)
  const requests = emulator.take().filter(({ version }) => version !== "login")
  expect(requests.map(({ status }) => status)).toEqual(Array(80).fill(200))
  expect(now() - began).toBe(79_000)
})

test("a connector group that was deleted outside Terraform is made again", async () => {
  await using tenant = await start()
  const address = "azuread_connector_group.it"
  const config = { provider: optIn, resources: { [address]: { name: "Edge" } } }
  await tenant.apply(config)
  tenant.graph.remove(connectors, `${tenant.attributes(address)?.id}`)
  expect((await tenant.apply(config)).changes).toEqual({ [address]: "create" })
})

describe.each([
  ["v1.0", {}],
  ["beta", { device_states: { included_states: ["All"] } }]
])("session controls that do nothing, on %s,", (version, conditions) => {
  const address = "azuread_conditional_access_policy.it"
  const config = (session_controls: object) => ({
    provider: optIn,
    resources: { [address]: policy(conditions, { session_controls }) }
  })
  const idle = [{}, { application_enforced_restrictions_enabled: false, disable_resilience_defaults: false }]

  test.each(idle)("are sent as null, and the next plan is empty: %j", async (controls) => {
    await using tenant = await start()
    expect((await tenant.apply(config(controls))).sent).toEqual([
      [`POST ${version} /${policies}`, expect.objectContaining({ sessionControls: null })]
    ])
    expect((await tenant.apply(config(controls))).changes).toEqual({})
  })

  test("clear the controls that were there", async () => {
    await using tenant = await start()
    await tenant.apply(config({ disable_resilience_defaults: true }))
    expect((await tenant.apply(config({}))).sent).toEqual([
      [`PATCH ${version} /${policies}/{id}`, { sessionControls: null }]
    ])
    expect(tenant.graph.objects(policies)).toMatchObject([{ sessionControls: null }])
    expect((await tenant.apply(config({}))).changes).toEqual({})
  })

  test("are not mistaken for real ones that were cleared outside Terraform", async () => {
    await using tenant = await start()
    const real = config({ disable_resilience_defaults: true })
    await tenant.apply(real)
    tenant.graph.seed(policies, { ...tenant.graph.objects(policies)[0], sessionControls: null })
    expect((await tenant.apply(real)).changes).toEqual({ [address]: "update" })
  })
})

describe("a group", () => {
  const address = "azuread_group.it"
  const config = (body: object) => ({ provider: optIn, resources: { [address]: { display_name: "Team", ...body } } })
  const dynamic = { security_enabled: true, types: ["DynamicMembership"] }

  test.each([
    [
      "with neither flag",
      {},
      "mail-or-security",
      /security_enabled = true/,
      /must be mail-enabled or security-enabled/
    ],
    [
      "with both flags false",
      { mail_enabled: false, security_enabled: false },
      "mail-or-security",
      /security_enabled = true/,
      /must be mail-enabled or security-enabled/
    ],
    [
      "with DynamicMembership and no rule",
      dynamic,
      "dynamic-rule",
      /dynamic_membership.*DynamicMembership/,
      /needs a membershipRule/
    ]
  ])("%s fails the plan, and Graph refuses it if the rule is waived", async (_, body, rule, ours, graphs) => {
    await using tenant = await start()
    const { diagnostics } = await tenant.harness.plan(config(body))
    expect(diagnostics).toMatchObject([{ severity: "error", detail: expect.stringMatching(ours) }])
    expect(tenant.graph.connections()).toBe(0)
    const waived = await tenant.harness.apply(config({ ...body, ignore_validation: [rule] }))
    expect(waived.diagnostics.at(-1)).toMatchObject({ severity: "error", detail: expect.stringMatching(graphs) })
    expect(tenant.graph.objects("groups")).toEqual([])
  })

  test.each([{ mail_enabled: true }, { security_enabled: true, types: ["Unified"] }])(
    "with only %j fails the plan",
    async (body) => {
      await using tenant = await start()
      const { diagnostics } = await tenant.harness.plan(config(body))
      expect(diagnostics).toMatchObject([{ severity: "error", detail: expect.stringMatching(/mail_enabled.*Unified/) }])
    }
  )

  test("with a rule is created, paused, imported and corrected, also beside a beta property", async () => {
    await using tenant = await start()
    const rule = 'user.city -eq "Oslo"'
    const ruled = (enabled: boolean) =>
      config({ ...dynamic, writeback_enabled: true, dynamic_membership: { enabled, rule } })
    await tenant.apply(ruled(true))
    expect(tenant.graph.objects("groups")).toMatchObject([
      { membershipRule: rule, membershipRuleProcessingState: "On" }
    ])
    expect((await tenant.apply(ruled(true))).changes).toEqual({})

    const pause = [["PATCH v1.0 /groups/{id}", { membershipRule: rule, membershipRuleProcessingState: "Paused" }]]
    expect((await tenant.apply(ruled(false))).sent).toEqual(pause)
    const [group = {}] = tenant.graph.objects("groups")

    await using other = await start()
    other.graph.seed("groups", group)
    expect((await other.apply({ ...ruled(false), import: { [address]: `${group.id}` } })).sent).toEqual([])

    for (const membershipRule of ["another", null]) {
      tenant.graph.seed("groups", { ...group, membershipRule })
      expect((await tenant.apply(ruled(false))).sent).toEqual(pause)
    }
  })

  test("loses a rule that was added outside Terraform", async () => {
    await using tenant = await start()
    const plain = config({ security_enabled: true })
    await tenant.apply(plain)
    tenant.graph.seed("groups", {
      ...tenant.graph.objects("groups")[0],
      membershipRule: "a",
      membershipRuleProcessingState: "On"
    })
    expect((await tenant.apply(plain)).sent).toEqual([["PATCH v1.0 /groups/{id}", { membershipRule: null }]])
    expect((await tenant.apply(plain)).changes).toEqual({})
  })

  test("as its page of the docs shows it is applied", async () => {
    const page = readFileSync(new URL("../../../examples/azuread/docs/resources/group.md", import.meta.url), "utf8")
    const shown = [...page.matchAll(/^ {2}(\w+) += (.+)$/gm)].map(([, name, value = ""]) => [name, JSON.parse(value)])
    await using tenant = await start()
    await tenant.apply({ resources: { [address]: Object.fromEntries(shown) } })
    expect(tenant.graph.objects("groups")).toMatchObject([{ displayName: "example" }])
  })
})
