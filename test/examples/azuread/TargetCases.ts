/** The target guard on the azuread example. The cases are long so that a real CLI runs few times. */
import { Harness, later } from "plansafe/testing"
import { expect, test } from "vitest"
import provider from "../../../examples/azuread/provider.ts"
import * as Emulator from "../../support/graph/Emulator.ts"

const [a, b, c] = ["a", "b", "c"].map((x) => `${x.repeat(8)}-1111-4111-8111-111111111111`) as [string, string, string]
const group = (more = {}) => ({ display_name: "Team", security_enabled: true, ...more })
const resources = { "azuread_group.team": group() }

const start = async (cli: string | undefined) => {
  const graph = await Emulator.start({ secrets: [Emulator.clientSecret, "rotated-client-secret"] })
  const harness = await Harness.open(provider, { cli, env: { ...graph.env, ARM_TENANT_ID: a } })
  /** The run fails for each object, naming both tenants, with no request at all and the same state. */
  const refused = async (run: () => Promise<Harness.Result>, then = a, now = b) => {
    const stored = () => Object.entries(harness.state()).map(([address, one]) => [address, one.attributes, one.tainted])
    const before = stored()
    graph.take()
    const errors = (await run()).diagnostics.filter(({ severity }) => severity === "error")
    expect(errors).toMatchObject(
      before.map(() => ({
        summary: "tenant_id changed",
        detail: expect.stringContaining(`tenant_id was "${then}" and is now "${now}"`)
      }))
    )
    expect(graph.take()).toEqual([])
    expect(stored()).toEqual(before)
  }
  const quiet = async (run: Promise<Harness.Result>) => {
    const { diagnostics, changes } = await run
    expect({ diagnostics, changes }).toEqual({ diagnostics: [], changes: {} })
  }
  const close = () => harness.close().then(() => graph.close())
  return { graph, harness, refused, quiet, [Symbol.asyncDispose]: close }
}

export const cases = (cli: string | undefined): void => {
  test("another tenant fails plan and destroy, and a new secret or spelling does not", async () => {
    await using azure = await start(cli)
    const { graph, harness, refused, quiet } = azure
    expect((await harness.apply({ resources })).diagnostics).toEqual([])
    const inB = { provider: { tenant_id: b }, resources }
    await refused(() => harness.apply(inB))
    await refused(() => harness.apply(inB, { refresh: false }))
    await refused(() => harness.apply(inB, { destroy: true }))
    await refused(() => harness.apply(inB, { destroy: true, refresh: false }))
    await refused(() => harness.apply({ env: { ARM_TENANT_ID: b } }))

    const same = { tenant_id: a.toUpperCase(), graph_endpoint: `${graph.url}/`, client_secret: "rotated-client-secret" }
    await quiet(harness.plan({ provider: same, resources }))
    expect(graph.requests[0]?.body?.client_secret).toBe("rotated-client-secret")
  })

  test("a tenant that is unknown at plan and ends as another gets no update, replacement or delete", async () => {
    await using azure = await start(cli)
    const { harness, refused } = azure
    const three = { "azuread_group.updated": group(), "azuread_group.replaced": group(), "azuread_group.gone": group() }
    expect((await harness.apply({ resources: three })).diagnostics).toEqual([])
    await refused(async () => {
      const plan = await harness.plan({
        provider: { tenant_id: later(b) },
        resources: {
          "azuread_group.updated": group({ description: "New" }),
          "azuread_group.replaced": group({ mail_nickname: "new" })
        }
      })
      expect([plan.ok, Object.values(plan.changes).sort()]).toEqual([true, ["delete", "replace", "update"]])
      return plan.apply()
    })
  })

  test("a tainted object is protected too", async () => {
    await using azure = await start(cli)
    const { graph, harness, refused } = azure
    const address = "azuread_service_principal.app"
    const config = {
      env: { AAD_USE_BETA_FEATURES: "true" },
      resources: { [address]: { application_id: c, saml_metadata_url: "https://example.com/saml" } }
    }
    graph.fault = ({ method }) => (method === "PATCH" ? 403 : undefined)
    await harness.apply(config)
    expect(harness.state()[address]?.tainted).toBe(true)
    await refused(() => harness.apply({ ...config, provider: { tenant_id: b } }))
    await refused(() => harness.apply({ ...config, provider: { tenant_id: b } }, { refresh: false }))
    await refused(() => harness.apply({ ...config, provider: { tenant_id: later(b) } }))
    expect(graph.objects("servicePrincipals", a)).toHaveLength(1)
  })

  test("accept_target_change allows one real move, and does not cover a third tenant", async () => {
    await using azure = await start(cli)
    const { graph, harness, refused, quiet } = azure
    expect((await harness.apply({ resources })).diagnostics).toEqual([])
    for (const tenant of [b, c]) graph.seed("groups", graph.objects("groups", a)[0] ?? {}, tenant)
    const recorded = () => harness.state()["azuread_group.team"]?.attributes.provider_target

    await quiet(harness.apply({ provider: { tenant_id: b, accept_target_change: b.toUpperCase() }, resources }))
    expect(recorded()).toMatchObject({ tenant_id: b })
    await quiet(harness.plan({ provider: { tenant_id: b }, resources }))
    await refused(() => harness.apply({ provider: { tenant_id: c, accept_target_change: b }, resources }), b, c)
    await refused(() => harness.apply({ env: { ARM_TENANT_ID: c, AAD_ACCEPT_TARGET_CHANGE: "any" }, resources }), b, c)
    await quiet(harness.apply({ env: { ARM_TENANT_ID: c, AAD_ACCEPT_TARGET_CHANGE: c }, resources }))
    expect(recorded()).toMatchObject({ tenant_id: c })
  })
}
