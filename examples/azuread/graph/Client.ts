/** Microsoft Graph as a `Rest.client`: its two versions, and the habits that are its own. */
import type * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import { type DeclaredCredential, Rest, type RestClient } from "plansafe/http"

export interface Options extends Pick<Rest.Service<never>, "timeout" | "retryDelay"> {
  /** A base URL without a version. */
  readonly endpoint: string
  readonly credential: DeclaredCredential
}

/** Without the preference, Graph reports an enum's newer members as `unknownFutureValue`. */
const headers = { accept: "application/json", prefer: "include-unknown-enum-members" }

/** Each of Graph's services has its own spelling. That of connector groups is known only from users' scripts. */
const notFound = /^(Request_ResourceNotFound|ResourceNotFound|itemNotFound|ConnectorGroup_NotFound)$/i

/** What a service principal is refused with until its new application has reached every replica. */
const newApplication = /does not reference a valid application object|backing application of the service principal/i

const classify = ({ status, code, message, requestId }: Rest.Refusal): Rest.Verdict | undefined => {
  // Other Azure services and gateways use the same format, but only Graph adds a request id.
  if (status === 404 || status === 410) return requestId && notFound.test(code ?? "") ? "gone" : "final"
  if ((status === 400 || status === 403) && newApplication.test(message)) return "lag"
  return (status === 503 && code) || code === "Directory_ConcurrencyViolation" ? "retry" : undefined
}

const query = ({ select = [], where = {} }: Rest.Query): Record<string, string> => {
  const filter = Object.entries(where).map(([property, text]) => `${property} eq '${text.replaceAll("'", "''")}'`)
  return {
    ...(select.length > 0 && { $select: select.join() }),
    ...(filter.length > 0 && { $filter: filter.join(" and ") })
  }
}

const parts = Schema.decodeUnknownOption(
  Schema.Struct({
    responses: Schema.Array(
      Schema.Struct({
        id: Schema.String,
        status: Schema.Int,
        headers: Schema.optional(Schema.NullOr(Schema.Record(Schema.String, Schema.String))),
        body: Schema.optional(Schema.Unknown)
      })
    )
  })
)

export const make = ({
  endpoint,
  ...options
}: Options): Effect.Effect<RestClient<"stable" | "beta">, Error, Scope.Scope> =>
  Rest.client({
    ...options,
    name: "Microsoft Graph",
    setting: "graph_endpoint",
    versions: { stable: `${endpoint}/v1.0`, beta: `${endpoint}/beta` },
    headers,
    classify,
    query,
    paging: { items: "value", link: "@odata.nextLink" },
    batch: {
      path: "$batch",
      limit: 20,
      request: (urls) => ({ requests: urls.map((url, at) => ({ id: String(at), method: "GET", url, headers })) }),
      parts: (reply) =>
        Option.getOrUndefined(parts(reply))?.responses.map((part) => ({ ...part, index: Number(part.id) }))
    },
    // Graph allows a tenant one request a second there, and names no wait when it refuses one.
    rateLimit: { "/identity/conditionalAccess": 1 },
    lag: "2 minutes"
  })
