/** The azuread example in the harness, on an emulator of its own. */
import { type Config, Harness } from "plansafe/testing"
import { expect } from "vitest"
import provider from "../../../examples/azuread/provider.ts"
import * as Emulator from "../../support/graph/Emulator.ts"

export const optIn = { use_beta_features: true }
export const policies = "identity/conditionalAccess/policies"
export const connectors = "onPremisesPublishingProfiles/applicationProxy/connectorGroups"
export const appId = "aaaaaaaa-aaaa-4aaa-8aaa-000000000001"

export const policy = (conditions = {}, more = {}) => ({
  display_name: "MFA",
  state: "disabled",
  conditions: {
    client_app_types: ["all"],
    applications: { included_applications: ["All"] },
    users: { included_users: ["All"] },
    ...conditions
  },
  grant_controls: { operator: "OR", built_in_controls: ["mfa"] },
  ...more
})

export const policyBody = (conditions = {}, more = {}) => ({
  displayName: "MFA",
  state: "disabled",
  conditions: {
    clientAppTypes: ["all"],
    applications: { includeApplications: ["All"], excludeApplications: [] },
    users: { includeUsers: ["All"], excludeUsers: [], includeGroups: [], excludeGroups: [] },
    ...conditions
  },
  grantControls: { operator: "OR", builtInControls: ["mfa"] },
  ...more
})

/** `GET beta /groups/{id} $select=id`, with its body if it has one. */
export type Sent = string | readonly [string, object]

const brief = ({ method, version, path, query, body }: Emulator.Request): Sent => {
  const parameters = Object.entries(query).map(([name, value]) => `${name}=${value}`)
  const line = [method, version, path.replace(/[\da-f-]{36}$/, "{id}"), ...parameters].join(" ")
  return body ? [line, body] : line
}

interface Options extends Pick<Harness.Options, "services"> {
  readonly emulator?: Emulator.Options
}

export const start = async (cli?: string, { emulator, ...options }: Options = {}) => {
  const graph = await Emulator.start(emulator)
  const harness = await Harness.open(provider, { cli, env: graph.env, ...options })
  const sent = () =>
    graph
      .take()
      .flatMap<Emulator.Request>((request) => request.parts ?? [request])
      .filter(({ version }) => version !== "login")
      .map(brief)
  /** Applies with no diagnostic but these `warnings`. `refresh` is what the plan sent, and `sent` what the apply wrote. */
  const apply = async (config: Config.Config, options?: Harness.PlanOptions, warnings: ReadonlyArray<string> = []) => {
    graph.take()
    const plan = await harness.plan(config, options)
    const refresh = sent()
    const { diagnostics, changes } = await plan.apply()
    expect(diagnostics).toMatchObject(warnings.map((summary) => ({ severity: "warning", summary })))
    return { changes, refresh, sent: sent().filter((one) => !`${one}`.startsWith("GET")) }
  }
  const attributes = (address: string) => harness.state()[address]?.attributes
  const close = () => harness.close().then(() => graph.close())
  return { graph, harness, sent, apply, attributes, [Symbol.asyncDispose]: close }
}
