/** The released provider's settings. plansafe resolves them, and hands over those of one way to sign in. */
import { existsSync } from "node:fs"
import { Attribute, ProviderConfig } from "plansafe"
import { fields, host, options } from "plansafe/config-schemas/kubernetes"
import * as Kubeconfig from "./kubeconfig.ts"

/** In a pod the released provider finds the cluster itself. Anywhere else, without a host it would dial localhost. */
const inPod =
  Boolean(process.env.KUBERNETES_SERVICE_HOST && process.env.KUBERNETES_SERVICE_PORT) &&
  existsSync("/var/run/secrets/kubernetes.io/serviceaccount/token")

const { token, basic, exec_plugin, kubeconfig, kubeconfigs, certificate } = options.alternatives.auth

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
      cluster_ca_certificate: (settings) => (settings.insecure ? undefined : Kubeconfig.caOf(settings)) as string
    }
  }
)
