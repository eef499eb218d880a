/** The provider block of kubernetes 3.1.0. */
import { delimiter } from "node:path"
import * as Schema from "effect/Schema"
import { Attribute, Block, Network, ProviderConfig, Rule, Source } from "plansafe"

const text = (env: string, description: string) => Attribute.optional(Schema.String, { env, description })

const secret = (env: string, description: string) =>
  Attribute.optional(Schema.String, { env, description, sensitive: true })

const texts = (description: string) => Attribute.optional(Schema.Array(Schema.String), { description })

const withScheme = (host: string, scheme = "https"): string => (host.includes("://") ? host : `${scheme}://${host}`)

const isEndpoint = Schema.is(Network.endpoint)

/**
 * The base URL for a `host` that may have no scheme. That means https, except on loopback with neither a CA nor a client
 * certificate, as for `kubectl proxy`. kubernetes takes any such host to be http, which would send a token in the clear.
 */
export const serverUrl = (host: string, hasCertificate: boolean): string =>
  !hasCertificate && isEndpoint(withScheme(host, "http")) ? withScheme(host, "http") : withScheme(host)

/** The schema and options of `host`, for a provider that makes it required. */
export const host = {
  schema: Schema.String.check(
    Schema.makeFilter((text) =>
      isEndpoint(withScheme(text))
        ? undefined
        : "Expected HOST, HOST:PORT or an https:// URL, with no user name, query or fragment. http:// is accepted only for loopback"
    )
  ),
  options: {
    env: "KUBE_HOST",
    // A URL is recorded as `target: true` records it, and leaving out `https://` is no change of target.
    target: (text: string): string => {
      if (!URL.canParse(withScheme(text))) return text
      const url = new URL(withScheme(text))
      return `${url.protocol}//${url.host}${url.pathname.replace(/(?<!\/)\/+$/, "")}`
    },
    description: "The API server, as a URL or as `HOST:PORT`."
  }
}

/** The settings of a program that prints a credential. */
export const exec = {
  api_version: Attribute.required(Schema.String, { description: "The version of the credential that it prints." }),
  command: Attribute.required(Schema.String, { description: "The program to run." }),
  args: texts("Its arguments."),
  env: Attribute.optional(Attribute.map(Schema.String), { sensitive: true, description: "Its variables." })
}

export const fields = {
  host: Attribute.optional(host.schema, host.options),
  cluster_ca_certificate: text("KUBE_CLUSTER_CA_CERT_DATA", "The certificates to trust for the API server, as PEM."),
  tls_server_name: text("KUBE_TLS_SERVER_NAME", "The name to expect in the API server's certificate."),
  insecure: Attribute.optional(Schema.Boolean, { env: "KUBE_INSECURE", description: "Accepts any certificate." }),
  // Its URL may hold a password.
  proxy_url: secret("KUBE_PROXY_URL", "The proxy for all requests."),

  token: secret("KUBE_TOKEN", "Signs in with this bearer token."),

  username: text("KUBE_USER", "Signs in as this user, with HTTP basic authentication."),
  password: secret("KUBE_PASSWORD", "The password of `username`."),

  client_certificate: text("KUBE_CLIENT_CERT_DATA", "Signs in with this certificate, as PEM."),
  client_key: secret("KUBE_CLIENT_KEY_DATA", "The key of `client_certificate`, as PEM."),

  exec: Block.one(exec, { description: "Signs in with the credential that a program prints." }),

  config_path: text("KUBE_CONFIG_PATH", "Signs in as this kubeconfig file says."),
  config_paths: Attribute.optional(Schema.Array(Schema.String), {
    env: "KUBE_CONFIG_PATHS",
    separator: delimiter,
    description: "Signs in as these kubeconfig files say."
  }),
  config_context: text("KUBE_CTX", "The kubeconfig's context to use."),
  config_context_auth_info: text("KUBE_CTX_AUTH_INFO", "The kubeconfig's user to use."),
  config_context_cluster: text("KUBE_CTX_CLUSTER", "The kubeconfig's cluster to use."),

  ignore_annotations: texts("Regular expressions for annotations that something else manages."),
  ignore_labels: texts("Regular expressions for labels that something else manages."),
  experiments: Block.one(
    { manifest_resource: Attribute.optional(Schema.Boolean, { deprecated: "It has no effect. Remove it." }) },
    { description: "Turns experimental features on." }
  )
}

const context = ["config_context", "config_context_auth_info", "config_context_cluster"] as const

const pair = ["client_certificate", "client_key"] as const

/** A client certificate belongs to the connection, so it goes beside any other way to sign in. */
export const options = {
  envPrefix: "KUBE",
  sources: [Source.dotenv(), Source.files("kubernetes")],
  rules: [
    Rule.invariant(Rule.requiredWith("client_certificate", ["client_key"])),
    Rule.invariant(Rule.requiredWith("client_key", ["client_certificate"]))
  ],
  alternatives: {
    auth: {
      token: { needs: ["token"], takes: pair },
      basic: { needs: ["username", "password"], takes: pair },
      certificate: { selectedBy: pair, takes: pair, yields: true },
      exec_plugin: { needs: ["exec"], takes: pair },
      kubeconfig: { needs: ["config_path"], takes: [...context, ...pair] },
      kubeconfigs: { needs: ["config_paths"], takes: [...context, ...pair] }
    }
  }
} as const

export default ProviderConfig.make(fields, options)
