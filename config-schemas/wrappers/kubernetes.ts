/** hashicorp/kubernetes behind plansafe, which hands it the settings of one way to sign in. */
import { existsSync } from "node:fs"
import { Attribute, Provider, ProviderConfig } from "plansafe"
import * as Kubeconfig from "../kubernetes/kubeconfig.ts"
import { fields, host, options } from "../kubernetes.ts"

/** In a pod the released provider finds the cluster itself. Anywhere else, without a host it would dial localhost. */
const inPod =
  Boolean(process.env.KUBERNETES_SERVICE_HOST && process.env.KUBERNETES_SERVICE_PORT) &&
  existsSync("/var/run/secrets/kubernetes.io/serviceaccount/token")

const { token, basic, exec_plugin, kubeconfig, kubeconfigs, certificate } = options.alternatives.auth

/** What the kubeconfig says of `host`. A file that is about another server has no say. */
const clusterOf = (settings: Kubeconfig.Choice & { readonly host: string | null }): Kubeconfig.Chosen | undefined => {
  const chosen = Kubeconfig.readIfSound(settings)
  return chosen?.server === settings.host ? chosen : undefined
}

export const config = ProviderConfig.make(
  {
    ...fields,
    host: inPod ? Attribute.optional(host.schema, host.options) : Attribute.required(host.schema, host.options)
  },
  {
    ...options,
    description: "Manages objects in a Kubernetes cluster, through the released provider.",
    alternatives: {
      auth: {
        token,
        basic,
        exec_plugin,
        // Beside one of those, a kubeconfig only says where the cluster is.
        kubeconfig: { ...kubeconfig, yields: true },
        kubeconfigs: { ...kubeconfigs, yields: true },
        certificate,
        // As for `kubectl proxy`, or in a pod.
        none: { takes: certificate.takes }
      }
    },
    // The kubeconfig's server becomes `host`, so the guard sees it. Without one, the setting stays unset.
    defaults: {
      host: (settings) => {
        const server = Kubeconfig.read(settings)?.server
        if (inPod && !server && (settings.config_path || settings.config_paths?.length))
          throw new Error("The file in config_path or config_paths does not exist.")
        return server as string
      },
      cluster_ca_certificate: (settings) => (settings.insecure ? undefined : clusterOf(settings)?.ca()) as string,
      // Given a `host`, the released provider forgets the kubeconfig's name for it.
      tls_server_name: (settings) => clusterOf(settings)?.tlsServerName as string
    }
  }
)

export const wrapping = { config, connection: { allExcept: ["ignore_annotations", "ignore_labels", "experiments"] } }

export default Provider.wrap("kubernetes", wrapping)
