/** A Kubernetes API server as the judge of a generated provider. */
import type { Kubernetes } from "../support/Kubernetes.ts"
import type { Judge } from "./Lifecycle.ts"

export const settingsOf = ({ settings: { host, ...rest } }: Kubernetes) => ({ endpoint: host, ...rest })

/** `path` is that of one object, with `{namespace}` and `{name}`. */
export const judgeOf = (server: Kubernetes, path: string): Judge => ({
  read: async (state) => {
    const { kind, code, metadata, status, ...rest } = await server.send(
      path.replace(/\{(\w+)\}/g, (_, name) => String(state[name]))
    )
    return kind === "Status" && code === 404 ? null : rest
  },
  importId: ({ namespace, name }) => [namespace ?? [], name].flat().join("/")
})
