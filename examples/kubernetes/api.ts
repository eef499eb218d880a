/** What every type knows about the API server: the client's shape, its errors, and the paths of objects. */
import * as Schema from "effect/Schema"
import { failure } from "plansafe"

/** Sends one request. `path` follows `/api/v1/`. The body of a PATCH is a JSON patch if it is an array, and else merges. */
export type Api = (method: string, path: string, signal: AbortSignal, body?: unknown) => Promise<unknown>

/** How the API server itself refuses a request. */
const Status = Schema.Struct({
  kind: Schema.Literal("Status"),
  message: Schema.String,
  reason: Schema.optional(Schema.String),
  details: Schema.optional(
    Schema.Struct({ kind: Schema.optional(Schema.String), name: Schema.optional(Schema.String) })
  )
})

export class ApiError extends Error {
  readonly status: typeof Status.Type | undefined
  readonly code: number
  constructor(code: number, body: unknown) {
    const status = Schema.is(Status)(body) ? body : undefined
    super(status?.message ?? `The reply (HTTP ${code}) is not that of a Kubernetes API server. Check host.`)
    this.status = status
    this.code = code
  }
}

const hasUid = Schema.is(Schema.Struct({ metadata: Schema.Struct({ uid: Schema.NonEmptyString }) }))

/** A cluster makes `kube-system` once and never lets it go. Null for a user who may not see it. */
export const clusterId = (api: Api, signal: AbortSignal): Promise<string | null> =>
  api("GET", "namespaces/kube-system", signal).then(
    (namespace) => (hasUid(namespace) ? namespace.metadata.uid : null),
    (error) => (error instanceof ApiError && [403, 404].includes(error.code) ? null : Promise.reject(error))
  )

/** Even when encoded, these would lead a URL to another object. The server judges all other names. */
export const Name = Schema.String.check(
  Schema.makeFilter((name) =>
    /^\.{0,2}$|\//.test(name) ? 'Expected a name with no "/", other than "." and ".."' : undefined
  )
)
export const Texts = Schema.Record(Schema.String, Schema.String)
export const Address = Schema.Struct({ name: Name, namespace: Name })
export type Address = typeof Address.Type

export const collection = (kind: string, namespace: string): string =>
  `namespaces/${encodeURIComponent(namespace)}/${kind}`

/** The name is checked again, because an identity or a stored state may hold any text. */
export const path = (kind: string, address: { readonly name: string | null; readonly namespace: string }): string => {
  if (Schema.is(Address)(address)) return `${collection(kind, address.namespace)}/${encodeURIComponent(address.name)}`
  throw failure("Invalid name", 'Give a name and a namespace with no "/", other than "." and "..".')
}

export const fromId = (id: string): { readonly metadata: Address } => {
  const [namespace, name, ...rest] = id.split("/")
  const metadata = { namespace, name }
  if (rest.length === 0 && Schema.is(Address)(metadata)) return { metadata }
  throw failure("Invalid import id", "Write the id as NAMESPACE/NAME, such as default/settings.")
}

/** A 404 may come from a proxy or a wrong path. Only the API server's word about this very object counts. */
export const ifGone =
  (kind: string, name: string | null) =>
  (error: unknown): null => {
    const { reason, details } = (error instanceof ApiError && error.status) || {}
    if (reason === "NotFound" && details?.kind === kind && details.name === name) return null
    throw error
  }
