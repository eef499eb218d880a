/** The provider block of hashicorp/helm 3.1.2. It lays the settings in `kubernetes` over those of a kubeconfig. */
import { delimiter } from "node:path"
import * as Schema from "effect/Schema"
import { Attribute, ProviderConfig, Source } from "plansafe"
import * as Kubeconfig from "./kubernetes/kubeconfig.ts"
import * as Kubernetes from "./kubernetes.ts"

const text = (env: string, description: string) => Attribute.optional(Schema.String, { env, description })

const { host: _, exec: __, ignore_annotations, ignore_labels, experiments, ...connection } = Kubernetes.fields

export const fields = {
  kubernetes: Attribute.optional(
    Attribute.object({
      ...connection,
      host: text("KUBE_HOST", "The API server, as a URL or as `HOST:PORT`."),
      exec: Attribute.optional(Attribute.object(Kubernetes.exec), {
        description: "Signs in with the credential that a program prints."
      })
    }),
    { description: "The cluster, and how to sign in to it." }
  ),
  // No argument has this name. It lets the guard see a server that only a kubeconfig names.
  kubernetes_server: Attribute.optional(Schema.String, {
    target: Kubernetes.host.options.target,
    description: "The API server that `kubernetes` leads to. Leave it unset."
  }),
  registries: Attribute.optional(
    Attribute.list(
      Attribute.object({
        url: Attribute.required(Schema.String, { description: "The registry." }),
        username: Attribute.required(Schema.String, { description: "The user to sign in as." }),
        password: Attribute.required(Schema.String, { sensitive: true, description: "Its password." })
      })
    ),
    { description: "OCI registries to sign in to." }
  ),
  helm_driver: text("HELM_DRIVER", "Where releases are stored, such as `secret` or `configmap`."),
  plugins_path: text("HELM_PLUGINS_PATH", "The folder of Helm's plugins."),
  registry_config_path: text("HELM_REGISTRY_CONFIG_PATH", "The file of registry logins."),
  repository_config_path: text("HELM_REPOSITORY_CONFIG_PATH", "The file that lists repositories."),
  repository_cache: text("HELM_REPOSITORY_CACHE", "The folder of their cached indexes."),
  burst_limit: Attribute.optional(Schema.Int, { env: "HELM_BURST_LIMIT", description: "The most requests at once." }),
  qps: Attribute.optional(Schema.Number, { env: "HELM_QPS", description: "The most requests in a second." })
}

type Cluster = Kubeconfig.Choice & { readonly host: string | null }

const serverOf = (cluster: Cluster): string | undefined => {
  const { host, config_path, config_paths } = cluster
  if (host) return host
  // The released provider reads `config_path` and then `config_paths`, but if KUBE_CONFIG_PATHS is set, only those files.
  const isVariable = config_paths?.length && config_paths.join(delimiter) === process.env.KUBE_CONFIG_PATHS
  const paths = [...(config_path && !isVariable ? [config_path] : []), ...(config_paths ?? [])]
  return Kubeconfig.readIfSound({ ...cluster, config_path: null, config_paths: paths })?.server
}

export const options = {
  sources: [Source.dotenv(), Source.files("helm")],
  defaults: {
    kubernetes_server: ({ kubernetes }: { readonly kubernetes: Cluster | null }): string =>
      (kubernetes ? serverOf(kubernetes) : undefined) as string
  }
}

export default ProviderConfig.make(fields, options)
