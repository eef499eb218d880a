/** The provider block of azuread 3.8.0, with settings for beta features and for other endpoints. */
import * as Schema from "effect/Schema"
import { Attribute, Network, ProviderConfig, Source } from "plansafe"

const clouds = {
  global: { login: "https://login.microsoftonline.com", graph: "https://graph.microsoft.com" },
  usgovernmentl4: { login: "https://login.microsoftonline.us", graph: "https://graph.microsoft.us" },
  usgovernmentl5: { login: "https://login.microsoftonline.us", graph: "https://dod-graph.microsoft.us" },
  china: { login: "https://login.chinacloudapi.cn", graph: "https://microsoftgraph.chinacloudapi.cn" }
}

const environments = {
  ...clouds,
  public: clouds.global,
  usgovernment: clouds.usgovernmentl4,
  dod: clouds.usgovernmentl5,
  canary: { ...clouds.global, graph: "https://canary.graph.microsoft.com" }
}

type Environment = keyof typeof environments

const text = (env: string | ReadonlyArray<string>, description: string) =>
  Attribute.optional(Schema.String, { env, description })

const secret = (env: string | ReadonlyArray<string>, description: string, more: { readonly file?: string } = {}) =>
  Attribute.optional(Schema.String, { env, description, sensitive: true, ...more })

const flag = (env: string, description: string) => Attribute.optional(Schema.Boolean, { env, description })

const id = Schema.String.check(
  Schema.makeFilter((value) => (/^\S+$/.test(value) ? undefined : "Expected an id, with no spaces"))
)

export const fields = {
  tenant_id: Attribute.required(id, {
    env: "ARM_TENANT_ID",
    target: true,
    description: "The tenant's id or domain name."
  }),
  client_id: Attribute.optional(id, {
    env: "ARM_CLIENT_ID",
    file: "client_id_file_path",
    description: "The application to sign in as."
  }),
  client_id_file_path: text("ARM_CLIENT_ID_FILE_PATH", "A file that holds the client id."),

  client_secret: secret("ARM_CLIENT_SECRET", "Signs in with this secret.", { file: "client_secret_file_path" }),
  client_secret_file_path: text("ARM_CLIENT_SECRET_FILE_PATH", "A file that holds the client secret."),

  use_oidc: flag("ARM_USE_OIDC", "Signs in with an OpenID Connect token."),
  oidc_token: secret("ARM_OIDC_TOKEN", "The token to sign in with.", { file: "oidc_token_file_path" }),
  oidc_token_file_path: text("ARM_OIDC_TOKEN_FILE_PATH", "A file that holds the OpenID Connect token."),
  oidc_request_url: text(
    ["ARM_OIDC_REQUEST_URL", "ACTIONS_ID_TOKEN_REQUEST_URL", "SYSTEM_OIDCREQUESTURI"],
    "Where a CI system hands out OpenID Connect tokens."
  ),
  oidc_request_token: secret(
    ["ARM_OIDC_REQUEST_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN", "SYSTEM_ACCESSTOKEN"],
    "The bearer token for `oidc_request_url`."
  ),
  ado_pipeline_service_connection_id: text(
    ["ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID", "ARM_OIDC_AZURE_SERVICE_CONNECTION_ID"],
    "With `use_oidc`, signs in through this Azure DevOps service connection."
  ),

  client_certificate: secret("ARM_CLIENT_CERTIFICATE", "Signs in with this PKCS#12 bundle, in base64."),
  client_certificate_path: text("ARM_CLIENT_CERTIFICATE_PATH", "Signs in with the PKCS#12 bundle in this file."),
  client_certificate_password: secret("ARM_CLIENT_CERTIFICATE_PASSWORD", "The password of the bundle."),

  use_msi: flag("ARM_USE_MSI", "Signs in as a managed identity."),
  msi_endpoint: text("ARM_MSI_ENDPOINT", "Where the managed identity gets its tokens."),
  use_aks_workload_identity: flag("ARM_USE_AKS_WORKLOAD_IDENTITY", "Signs in as an AKS workload identity."),
  use_cli: flag("ARM_USE_CLI", "Signs in through the Azure CLI."),

  environment: Attribute.optional(Schema.Literals(Object.keys(environments) as ReadonlyArray<Environment>), {
    env: "ARM_ENVIRONMENT",
    default: "global",
    description: "The cloud to use."
  }),
  metadata_host: text("ARM_METADATA_HOSTNAME", "A host that lists the endpoints of a custom cloud."),
  graph_endpoint: Attribute.optional(Network.endpoint, {
    env: "AAD_GRAPH_ENDPOINT",
    target: true,
    description: "The base URL of Microsoft Graph, without a version. By default, that of `environment`."
  }),
  login_endpoint: Attribute.optional(Network.endpoint, {
    env: "AAD_LOGIN_ENDPOINT",
    description: "The base URL to sign in at. By default, that of `environment`."
  }),

  partner_id: text("ARM_PARTNER_ID", "A Microsoft partner id, for usage attribution."),
  disable_terraform_partner_id: flag("ARM_DISABLE_TERRAFORM_PARTNER_ID", "Sends no partner id unless one is given."),

  use_beta_features: flag("AAD_USE_BETA_FEATURES", "Allows what exists only in Graph's beta API."),
  disable_beta_features: flag("AAD_DISABLE_BETA_FEATURES", "Refuses the beta API. True from any source wins.")
}

export const options = {
  envPrefix: "AAD",
  sources: [Source.dotenv(), Source.files("azuread")],
  defaults: {
    graph_endpoint: ({ environment }: { readonly environment: Environment }): string => environments[environment].graph,
    login_endpoint: ({ environment }: { readonly environment: Environment }): string => environments[environment].login
  },
  alternatives: {
    auth: {
      secret: { selectedBy: ["client_secret"], needs: ["client_id", "client_secret"] },
      // A CI system sets the request variables for every job, so only `use_oidc` says that they are meant for Azure.
      oidc: { selectedBy: ["use_oidc", "oidc_token"], needs: ["client_id", "oidc_token"] },
      azure_devops: {
        selectedBy: ["use_oidc"],
        needs: ["client_id", "ado_pipeline_service_connection_id", "oidc_request_url", "oidc_request_token"]
      },
      github_actions: { selectedBy: ["use_oidc"], needs: ["client_id", "oidc_request_url", "oidc_request_token"] },
      certificate: {
        selectedBy: ["client_certificate", "client_certificate_path"],
        needs: ["client_id"],
        takes: ["client_certificate", "client_certificate_path", "client_certificate_password"]
      },
      aks_workload_identity: { selectedBy: ["use_aks_workload_identity"], takes: ["client_id"] },
      managed_identity: { selectedBy: ["use_msi"], takes: ["client_id", "msi_endpoint"], yields: true },
      // `use_cli` only allows the Azure CLI, and pipelines leave it on beside a secret.
      azure_cli: { selectedBy: ["use_cli"], yields: true }
    }
  }
} as const

export default ProviderConfig.make(fields, options)
