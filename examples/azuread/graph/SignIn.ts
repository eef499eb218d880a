/** The ways to sign in to Entra ID, as credentials of the REST kit. */
import type * as Redacted from "effect/Redacted"
import { Credential, type DeclaredCredential } from "plansafe/http"

type Secret = Redacted.Redacted<string>

type Application =
  | { readonly _tag: "secret"; readonly client_secret: Secret }
  | { readonly _tag: "oidc"; readonly oidc_token: Secret }
  | { readonly _tag: "github_actions"; readonly oidc_request_url: string; readonly oidc_request_token: Secret }

export interface Settings {
  readonly tenant_id: string
  readonly graph_endpoint: string
  readonly login_endpoint: string
  readonly auth: (Application & { readonly client_id: string }) | { readonly _tag: "azure_cli" }
}

const base = (endpoint: string): string => new URL(endpoint).href.replace(/\/+$/, "")

export const credential = ({ tenant_id, auth, ...endpoints }: Settings): DeclaredCredential => {
  // It becomes a segment of a path, or an argument of az, which reads a file for one that starts with @.
  if (!/^[\p{L}\d][\p{L}\d.-]*$/u.test(tenant_id)) {
    throw new Error("tenant_id cannot be used. Expected a tenant's id or domain name.")
  }
  const scope = `${base(endpoints.graph_endpoint)}/.default`
  if (auth._tag === "azure_cli") {
    const args = (...tenant: ReadonlyArray<string>) => [
      "account",
      "get-access-token",
      ...tenant,
      "--scope",
      scope,
      "--output",
      "json"
    ]
    return Credential.command(["az", ...args("--tenant", tenant_id)], {
      advice: "Install the Azure CLI, and run `az login` for this tenant.",
      // In Cloud Shell and for a managed identity there is only one tenant, and az refuses to be told it.
      otherwise: { when: /Tenant shouldn't be specified/, args: args(), expecting: { tenant: tenant_id } }
    })
  }
  const grant = (proof: string) => ({
    url: `${base(endpoints.login_endpoint)}/${tenant_id}/oauth2/v2.0/token`,
    clientId: auth.client_id,
    scope,
    advice: `Check tenant_id, client_id and ${proof}.`
  })
  if (auth._tag === "secret") {
    return Credential.clientCredentials({ ...grant("the client secret"), clientSecret: auth.client_secret })
  }
  if (auth._tag === "oidc")
    return Credential.clientCredentials({ ...grant("the OIDC token"), assertion: auth.oidc_token })
  const job = { url: auth.oidc_request_url, token: auth.oidc_request_token, audience: "api://AzureADTokenExchange" }
  return Credential.clientCredentials({
    ...grant("the application's federated credential"),
    assertion: Credential.githubActions(job)
  })
}
