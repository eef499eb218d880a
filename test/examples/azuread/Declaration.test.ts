import * as Effect from "effect/Effect"
import { Host } from "plansafe"
import { expect, test } from "vitest"
import { config } from "../../../examples/azuread/config.ts"
import provider from "../../../examples/azuread/provider.ts"
import * as ToWire from "../../../src/model/schema/ToWire.ts"
import type * as Wire from "../../../src/model/schema/Wire.ts"
import { scratch } from "../../support/Build.ts"

const descriptions = (at: string, block: Wire.Block): ReadonlyArray<readonly [string, string]> => [
  [at, block.description ?? ""],
  ...Array.from(block.attributes, ([name, { description = "" }]) => [`${at}.${name}`, description] as const),
  ...[...block.blocks].flatMap(([name, nested]) => descriptions(`${at}.${name}`, nested.block))
]

test("the descriptions mark everything beta and nothing else, and name the flag", () => {
  const all = [
    ...[...provider.types.resources].flatMap(([name, { root }]) => descriptions(name, ToWire.block(root))),
    ...[...provider.types.dataSources].flatMap(([name, { root }]) => descriptions(`data.${name}`, ToWire.block(root)))
  ]
  expect(all.filter(([, text]) => /beta: it needs `use_beta_features`/.test(text)).map(([name]) => name)).toEqual([
    "azuread_application.web.oauth2_allow_implicit_flow",
    "azuread_conditional_access_policy.conditions.device_states",
    "azuread_conditional_access_policy.session_controls.continuous_access_evaluation",
    "azuread_connector_group",
    "azuread_group.writeback_enabled",
    "azuread_group.onpremises_group_type",
    "azuread_service_principal.saml_metadata_url",
    "azuread_service_principal.publisher_name",
    "data.azuread_group.created_by_app_id",
    "data.azuread_service_principal.publisher_name"
  ])
})

test.each([
  [undefined, "login.microsoftonline.com", "graph.microsoft.com"],
  ["global", "login.microsoftonline.com", "graph.microsoft.com"],
  ["public", "login.microsoftonline.com", "graph.microsoft.com"],
  ["usgovernment", "login.microsoftonline.us", "graph.microsoft.us"],
  ["USGovernmentL4", "login.microsoftonline.us", "graph.microsoft.us"],
  ["usgovernmentl5", "login.microsoftonline.us", "dod-graph.microsoft.us"],
  ["dod", "login.microsoftonline.us", "dod-graph.microsoft.us"],
  ["China", "login.chinacloudapi.cn", "microsoftgraph.chinacloudapi.cn"]
])("ARM_ENVIRONMENT=%s selects %s and %s", async (environment, login, graph) => {
  // Only the settings are resolved. No client is built, so nothing is sent.
  const endpoints = await config.configure({ tenant_id: "tenant", client_id: "client" }).pipe(
    Effect.flatMap((configured) => configured.values("login_endpoint", "graph_endpoint")),
    Effect.provideService(Host.Environment, { ARM_ENVIRONMENT: environment, ARM_CLIENT_SECRET: "unused" }),
    Effect.provideService(Host.WorkingDirectory, scratch()),
    Effect.runPromise
  )
  expect(endpoints).toEqual({ login_endpoint: `https://${login}`, graph_endpoint: `https://${graph}` })
})
