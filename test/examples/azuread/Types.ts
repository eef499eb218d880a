/** The life of each type of the azuread example, with the exact requests of each step. */
import type * as Emulator from "../../support/graph/Emulator.ts"
import { appId, connectors, policies, policy, policyBody, type Sent } from "./Tenant.ts"

export interface Life {
  readonly address: string
  readonly collection: Emulator.Collection
  readonly first: Record<string, unknown>
  readonly create: ReadonlyArray<Sent>
  readonly refresh: ReadonlyArray<string>
  readonly second: Record<string, unknown>
  readonly update: ReadonlyArray<Sent>
  readonly destroy: string
}

const url = "https://example.com/"
const principalOnBeta = "GET beta /servicePrincipals/{id} $select=id,samlMetadataUrl,publisherName"
const states = { device_states: { included_states: ["All"], excluded_states: ["Compliant"] } }
const evaluation = (mode: string) => ({ session_controls: { continuous_access_evaluation: { mode } } })
const sessionBody = (mode: string) => ({
  sessionControls: {
    applicationEnforcedRestrictions: { isEnabled: false },
    disableResilienceDefaults: false,
    continuousAccessEvaluation: { mode }
  }
})

export const lives: ReadonlyArray<Life> = [
  {
    address: "azuread_application.it",
    collection: "applications",
    first: { display_name: "App", web: { homepage_url: url, oauth2_allow_implicit_flow: true } },
    create: [
      ["POST v1.0 /applications", { displayName: "App", web: { homePageUrl: url, redirectUris: [] } }],
      ["PATCH beta /applications/{id}", { web: { oauth2AllowImplicitFlow: true } }]
    ],
    refresh: ["GET v1.0 /applications/{id}", "GET beta /applications/{id} $select=id,web"],
    second: {
      display_name: "App",
      web: {
        logout_url: url,
        redirect_uris: [url],
        implicit_grant: { id_token_issuance_enabled: true },
        oauth2_allow_implicit_flow: false
      }
    },
    update: [
      [
        "PATCH v1.0 /applications/{id}",
        {
          web: {
            homePageUrl: null,
            logoutUrl: url,
            redirectUris: [url],
            implicitGrantSettings: { enableAccessTokenIssuance: false, enableIdTokenIssuance: true }
          }
        }
      ],
      ["PATCH beta /applications/{id}", { web: { oauth2AllowImplicitFlow: false } }]
    ],
    destroy: "DELETE v1.0 /applications/{id}"
  },
  {
    address: "azuread_group.it",
    collection: "groups",
    first: {
      display_name: "Team",
      mail_enabled: true,
      mail_nickname: "team",
      types: ["Unified"],
      writeback_enabled: true
    },
    create: [
      [
        "POST v1.0 /groups",
        {
          displayName: "Team",
          mailEnabled: true,
          mailNickname: "team",
          securityEnabled: false,
          groupTypes: ["Unified"]
        }
      ],
      ["PATCH beta /groups/{id}", { writebackConfiguration: { isEnabled: true } }]
    ],
    refresh: ["GET v1.0 /groups/{id}", "GET beta /groups/{id} $select=id,writebackConfiguration"],
    second: {
      display_name: "Crew",
      mail_enabled: true,
      types: ["Unified"],
      writeback_enabled: true,
      onpremises_group_type: "UniversalSecurityGroup"
    },
    update: [
      ["PATCH v1.0 /groups/{id}", { displayName: "Crew" }],
      ["PATCH beta /groups/{id}", { writebackConfiguration: { onPremisesGroupType: "UniversalSecurityGroup" } }]
    ],
    destroy: "DELETE v1.0 /groups/{id}"
  },
  {
    address: "azuread_service_principal.it",
    collection: "servicePrincipals",
    first: { application_id: appId, saml_metadata_url: url },
    create: [
      ["POST v1.0 /servicePrincipals", { appId }],
      ["PATCH beta /servicePrincipals/{id}", { samlMetadataUrl: url }]
    ],
    refresh: ["GET v1.0 /servicePrincipals/{id}", principalOnBeta],
    second: { client_id: appId, notes: "Ours", saml_metadata_url: url },
    update: [["PATCH v1.0 /servicePrincipals/{id}", { notes: "Ours" }]],
    destroy: "DELETE v1.0 /servicePrincipals/{id}"
  },
  {
    address: "azuread_conditional_access_policy.stable",
    collection: policies,
    first: policy(),
    create: [[`POST v1.0 /${policies}`, policyBody()]],
    refresh: [`GET v1.0 /${policies}/{id}`],
    second: policy({}, { state: "enabled" }),
    update: [[`PATCH v1.0 /${policies}/{id}`, { state: "enabled" }]],
    destroy: `DELETE v1.0 /${policies}/{id}`
  },
  {
    address: "azuread_conditional_access_policy.beta",
    collection: policies,
    first: policy(states, evaluation("disabled")),
    create: [
      [
        `POST beta /${policies}`,
        policyBody({ deviceStates: { includeStates: ["All"], excludeStates: ["Compliant"] } }, sessionBody("disabled"))
      ]
    ],
    refresh: [`GET beta /${policies}/{id}`],
    second: policy(states, evaluation("strictLocation")),
    update: [[`PATCH beta /${policies}/{id}`, sessionBody("strictLocation")]],
    destroy: `DELETE beta /${policies}/{id}`
  },
  {
    address: "azuread_connector_group.it",
    collection: connectors,
    first: { name: "Edge" },
    create: [[`POST beta /${connectors}`, { name: "Edge" }]],
    refresh: [`GET beta /${connectors}/{id}`],
    second: { name: "Edge", region: "eur" },
    update: [[`PATCH beta /${connectors}/{id}`, { region: "eur" }]],
    destroy: `DELETE beta /${connectors}/{id}`
  }
]
