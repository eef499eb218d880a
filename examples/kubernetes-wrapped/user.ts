/** Turns a user's credentials into a header and a client certificate, running an exec plugin if there is one. */
import { execFile } from "node:child_process"
import { promisify } from "node:util"
import * as Option from "effect/Option"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import { failure } from "plansafe"
import type { Exec, User } from "plansafe/config-schemas/kubernetes/kubeconfig"
import { basic, type Connection } from "../kubernetes/connect.ts"

const text = Schema.optional(Schema.String)
const Status = Schema.Struct({
  token: text,
  clientCertificateData: text,
  clientKeyData: text,
  expirationTimestamp: text
})
const decode = Schema.decodeUnknownOption(Schema.fromJsonString(Schema.Struct({ status: Status })))

/** No message quotes what the program printed, which may be a credential. */
const run = async ({ api_version, command, args, env }: Exec, signal: AbortSignal): Promise<typeof Status.Type> => {
  const failed = (why: string) => failure("The exec plugin failed", `${command} ${why}. Run it yourself to see why.`)
  const info = JSON.stringify({ apiVersion: api_version, kind: "ExecCredential", spec: { interactive: false } })
  const options = { signal, env: { ...process.env, ...env, KUBERNETES_EXEC_INFO: info } }
  const running = promisify(execFile)(command, args ?? [], options)
  running.child.stdin?.end()
  const { stdout } = await running.catch(({ code, signal }) => Promise.reject(failed(`ended with ${code ?? signal}`)))
  const status = Option.getOrUndefined(decode(stdout))?.status
  if (status?.token || status?.clientKeyData) return status
  throw failed("printed no ExecCredential with a token or a certificate")
}

export const signIn = async (
  user: User,
  signal: AbortSignal
): Promise<Pick<Connection, "identity" | "authorization" | "renew">> => {
  const { username, password = "" } = user
  // As in client-go, any other credential keeps the plugin from running.
  const exec = user.token || username || (user.certificate && user.key) ? undefined : user.exec
  let printed = exec && (await run(exec, signal))
  const renew =
    exec &&
    (async (signal: AbortSignal) => {
      printed = await run(exec, signal)
    })
  const certificate = user.certificate ?? printed?.clientCertificateData
  const key = user.key ?? printed?.clientKeyData
  return {
    identity:
      certificate && key
        ? { certificate, key: Redacted.make(key), settings: "client_certificate and client_key" }
        : undefined,
    renew,
    authorization: async (signal) => {
      if (Date.parse(printed?.expirationTimestamp ?? "") <= Date.now()) await renew?.(signal)
      const token = user.token ?? printed?.token
      return token ? `Bearer ${token}` : username && basic(username, password)
    }
  }
}
