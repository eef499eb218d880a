/** Every example plans with each of its inputs unknown. */
import { existsSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { type Config, replanWithUnknowns } from "plansafe/testing"
import { expect, test } from "vitest"
import { appId, optIn, policy } from "../examples/azuread/Tenant.ts"
import { root } from "../support/Build.ts"
import * as Loopback from "../support/graph/Loopback.ts"

const configs: Record<string, (url: string) => Config> = {
  azuread: (url) => ({
    provider: {
      ...optIn,
      tenant_id: "t",
      client_id: "c",
      client_secret: "s",
      graph_endpoint: url,
      login_endpoint: url
    },
    resources: {
      "azuread_application.a": { display_name: "a", web: { redirect_uris: [url], implicit_grant: {} } },
      "azuread_conditional_access_policy.a": policy(),
      "azuread_connector_group.a": { name: "a" },
      "azuread_group.a": { display_name: "a", security_enabled: true, writeback_enabled: true },
      "azuread_service_principal.a": { client_id: appId, saml_metadata_url: url }
    }
  }),
  firewall: () => ({
    provider: { directory: "objects" },
    resources: {
      "firewall_server_rules.a": {
        server_id: "a",
        firewall_rules: [{ protocol: "tcp", destination_addresses: ["10.0.0.1"] }]
      }
    }
  }),
  gitea: (url) => {
    const inside = { owner: "a", repository: "a" }
    return {
      provider: { url, token: "t" },
      resources: {
        "gitea_access_token.a": { username: "a", name: "a", scopes: ["read:user"] },
        "gitea_action_secret.a": { ...inside, name: "A", value_wo: "v" },
        "gitea_action_variable.a": { ...inside, name: "A", value: "v" },
        "gitea_branch_protection.a": { ...inside, rule_name: "main" },
        "gitea_deploy_key.a": { ...inside, title: "a", key: "k" },
        "gitea_label.a": { ...inside, name: "a", color: "#0ab" },
        "gitea_org.a": { name: "a" },
        "gitea_repository.a": { owner: "a", name: "a" },
        "gitea_team.a": { org: "a", name: "a", units: { "repo.code": "read" } },
        "gitea_team_member.a": { team_id: "1", username: "a" },
        "gitea_user.a": { username: "a", email: "a@a.test" },
        "gitea_webhook.a": { ...inside, url }
      }
    }
  },
  kubernetes: (url) => ({
    provider: { host: url, token: "t" },
    resources: {
      "kubernetes_config_map.a": { metadata: { name: "a" }, data: { k: "v" } },
      "kubernetes_config_map_v1.a": { metadata: { name: "b" }, data: { k: "v" } }
    }
  }),
  mysql: (url) => ({
    provider: { endpoint: new URL(url).host, username: "u" },
    resources: { "mysql_database.a": { name: "a" } }
  }),
  storage: () => ({
    provider: { directory: "objects" },
    resources: {
      "storage_bucket.a": { name: "a", labels: { k: "v" } },
      "storage_function.a": { name: "a", runtime: "java21" },
      "storage_volume.a": { name: "a", type: "io1", multi_attach_enabled: true }
    }
  })
}

// A wrapper's types are its child's, which only a real CLI can run.
const examples = readdirSync(join(root, "examples")).filter(
  (name) => !name.endsWith("-wrapped") && existsSync(join(root, "examples", name, "provider.ts"))
)

test.each(examples)("%s plans all its resources offline, whichever input is unknown", async (name) => {
  let requests = 0
  await using server = await Loopback.serve(({ url }, reply) =>
    // A plan asks a cluster for its id, and does without one.
    url?.endsWith("/kube-system") ? reply.writeHead(403).end() : reply.end(String(++requests))
  )
  const { default: provider } = await import(`../../examples/${name}/provider.ts`)
  const config = configs[name]?.(server.url) ?? {}
  const tried = await replanWithUnknowns(provider, config)
  expect(new Set(tried.map((input) => input.split(".")[0]))).toEqual(
    new Set(["provider", ...provider.types.resources.keys()])
  )
  expect(requests).toBe(0)
})
