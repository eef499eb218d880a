import { ProviderConfig } from "plansafe"
import { fields, options } from "plansafe/config-schemas/azuread"
import * as Graph from "./graph/Client.ts"
import * as SignIn from "./graph/SignIn.ts"

export const config = ProviderConfig.make(fields, {
  ...options,
  description: "Manages applications, groups and policies in Microsoft Entra ID, through Microsoft Graph.",
  unsupported: ["azure_devops", "certificate", "managed_identity", "aks_workload_identity", "metadata_host"]
})

export const beta = config.gate("beta", {
  enable: "use_beta_features",
  disable: "disable_beta_features",
  default: "closed"
})

// An unknown `use_beta_features` does not hold this client up, because it is not listed.
export const graph = config.client(["tenant_id", "auth", "graph_endpoint", "login_endpoint"], (settings) =>
  Graph.make({ endpoint: settings.graph_endpoint, credential: SignIn.credential(settings) })
)
