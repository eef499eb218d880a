/**
 * The provider block of hashicorp/vault 5.9.0, less its nested blocks, which change from release to release. It signs in
 * by an `auth_login` block, or else by `token`, or else by Vault's token helper.
 */
import * as Schema from "effect/Schema"
import { Attribute, ProviderConfig, Source } from "plansafe"

type Variable = string | ReadonlyArray<string>

const text = (env: Variable, description: string) => Attribute.optional(Schema.String, { env, description })
const flag = (env: Variable, description: string) => Attribute.optional(Schema.Boolean, { env, description })
const count = (env: Variable, description: string) => Attribute.optional(Schema.Int, { env, description })

export const fields = {
  address: Attribute.required(Schema.NonEmptyString, {
    env: "VAULT_ADDR",
    target: true,
    description: "The server's URL."
  }),
  // No argument has this name, but Vault's client sends every request there, whatever `address` is.
  agent_address: Attribute.optional(Schema.String, {
    env: "VAULT_AGENT_ADDR",
    target: true,
    description: "The URL of a Vault agent. It takes effect only as a variable."
  }),
  namespace: Attribute.optional(Schema.String, {
    env: "VAULT_NAMESPACE",
    target: (name) => name.replace(/^\/+|(?<!\/)\/+$/g, ""),
    description: "The namespace that objects are in."
  }),
  set_namespace_from_token: flag("VAULT_SET_NAMESPACE_FROM_TOKEN", "Takes the token's namespace if none is given."),

  token: Attribute.optional(Schema.String, { env: "VAULT_TOKEN", sensitive: true, description: "Signs in with this." }),
  add_address_to_env: text([], "If `true`, the token helper gets `address` as VAULT_ADDR."),
  skip_child_token: flag("TERRAFORM_VAULT_SKIP_CHILD_TOKEN", "Uses the token itself, and makes no short-lived one."),
  token_name: text("VAULT_TOKEN_NAME", "The name of the short-lived token."),
  max_lease_ttl_seconds: count("TERRAFORM_VAULT_MAX_TTL", "How long the short-lived token lasts."),

  ca_cert_file: text("VAULT_CACERT", "A file of certificates to trust."),
  ca_cert_dir: text("VAULT_CAPATH", "A folder of certificates to trust."),
  tls_server_name: text("VAULT_TLS_SERVER_NAME", "The name to expect in the server's certificate."),
  skip_tls_verify: flag("VAULT_SKIP_VERIFY", "Accepts any certificate."),

  max_retries: count("VAULT_MAX_RETRIES", "How often a request that fails is sent again."),
  max_retries_ccc: count("VAULT_MAX_RETRIES_CCC", "How often a replica that lags is asked again."),
  skip_get_vault_version: flag([], "Does not ask the server for its version."),
  vault_version_override: text([], "The version to take the server for.")
}

export const options = { sources: [Source.dotenv(), Source.files("vault")] }

export default ProviderConfig.make(fields, options)
