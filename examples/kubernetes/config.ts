/** The provider block, and the client that is built from it. */
import * as Redacted from "effect/Redacted"
import { Attribute, type Client, ProviderConfig } from "plansafe"
import { fields, host, options } from "plansafe/config-schemas/kubernetes"
import { type Api, clusterId } from "./api.ts"
import { basic, connect } from "./connect.ts"

export const config = ProviderConfig.make(
  // With no kubeconfig to name a server, `host` is required.
  { ...fields, host: Attribute.required(host.schema, host.options) },
  {
    ...options,
    description: "Manages config maps in a Kubernetes cluster.",
    unsupported: [
      "exec_plugin",
      "kubeconfig",
      "kubeconfigs",
      "config_context",
      "config_context_auth_info",
      "config_context_cluster",
      "insecure",
      "tls_server_name",
      "proxy_url",
      "ignore_annotations",
      "ignore_labels",
      "experiments"
    ]
  }
)

export const api: Client<Api> = config.client(
  ["host", "cluster_ca_certificate", "auth"],
  ({ host, cluster_ca_certificate: ca, auth }) => {
    const { client_certificate: certificate, client_key: key } = auth
    const identity =
      certificate === null || key === null
        ? undefined
        : { certificate, key, settings: "client_certificate and client_key" }
    const authorization = (): string | undefined => {
      if (auth._tag === "token") return `Bearer ${Redacted.value(auth.token)}`
      return auth._tag === "basic" ? basic(auth.username, Redacted.value(auth.password)) : undefined
    }
    return connect({ host, ca, identity, authorization })
  },
  { identify: (api, { signal }) => clusterId(api, signal) }
)
