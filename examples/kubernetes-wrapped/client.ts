/** The client of the ported type. The released provider makes its own from the same settings. */
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { type Client, failure } from "plansafe"
import * as Kubeconfig from "plansafe/config-schemas/kubernetes/kubeconfig"
import { config } from "plansafe/config-schemas/wrappers/kubernetes"
import type { Api } from "../kubernetes/api.ts"
import type { Ignores } from "../kubernetes/configMapV1.ts"
import { connect } from "../kubernetes/connect.ts"
import { signIn } from "./user.ts"

const unsupported = (what: string) =>
  failure(
    `kubernetes_config_map_v1 does not support ${what}`,
    "Nothing was sent. Give it a provider configuration without that, or use kubernetes_config_map, which the released provider serves."
  )

const patterns = (setting: string, texts: ReadonlyArray<string> | null): ReadonlyArray<RegExp> =>
  (texts ?? []).map((text) => {
    // JavaScript would read these parts of Go's syntax as something else.
    if (/\(\?[^:]|\[:\w+:\]|\\[AzQpP]/.test(text)) throw unsupported(`the pattern ${text} in ${setting}`)
    return new RegExp(text)
  })

const connection = ["host", "cluster_ca_certificate", "insecure", "tls_server_name", "proxy_url"] as const

export const api: Client<Api & { readonly ignores: Ignores }> = config.client(
  [...connection, "auth", "ignore_labels", "ignore_annotations"],
  ({ host, cluster_ca_certificate, auth, ignore_labels, ignore_annotations, ...rest }) =>
    Effect.gen(function* () {
      if (!host) throw unsupported("a pod's own service account")
      const file = auth._tag === "kubeconfig" || auth._tag === "kubeconfigs" ? Kubeconfig.read(auth) : undefined
      if (auth._tag.startsWith("kubeconfig") && !file)
        throw failure("No kubeconfig", "The file in config_path or config_paths does not exist. Correct the path.")
      const others = Object.entries(rest).flatMap(([name, value]) => (value ? name : []))
      others.push(...(file?.others ?? []).map((key) => `the kubeconfig's ${key}`))
      if (others.length > 0) throw unsupported(others.join(" or "))
      const ignored = {
        labels: patterns("ignore_labels", ignore_labels),
        annotations: patterns("ignore_annotations", ignore_annotations)
      }
      const user: Kubeconfig.User = {
        ...file?.user(),
        ...(auth._tag === "token" && { token: Redacted.value(auth.token) }),
        ...(auth._tag === "basic" && { username: auth.username, password: Redacted.value(auth.password) }),
        ...(auth._tag === "exec_plugin" && {
          exec: { ...auth.exec, env: auth.exec.env && Redacted.value(auth.exec.env) }
        }),
        ...(auth.client_certificate &&
          auth.client_key && { certificate: auth.client_certificate, key: Redacted.value(auth.client_key) })
      }
      const signedIn = yield* Effect.promise((signal) => signIn(user, signal))
      const send = yield* connect({ host, ca: cluster_ca_certificate ?? file?.ca() ?? null, ...signedIn })
      const ignores: Ignores = (map, key) => ignored[map].some((pattern) => pattern.test(key))
      return Object.assign(send, { ignores })
    })
)
