/** Tells the JSON in which a gateway or a router says that it has no such route from a service's word on an object. */
import type { Json as Tree } from "../Api.ts"
import * as Json from "../Json.ts"

/** As Kong, AWS, Gravitee, WSO2, Google's ESP, IBM, Spring, Kubernetes, Fastify, Nest, Vercel and Envoy word it. */
const noRoute = new RegExp(
  [
    "\\bno (matching |such )?(route|api|endpoint|handler|method|context-path|static resource)\\b",
    "\\bno (matching resource|resources match)\\b",
    "^(404:? )?(route|api|application|method) (not found|does not exist)",
    "^(route [a-z]+:|cannot (get|put|post|patch|delete) /)",
    "\\b(upstream|backend|gateway|proxy|routing|virtual host)\\b",
    "not defined by this api|server could not find the requested resource|page could not be found"
  ].join("|"),
  "i"
)

/** Only the status in words, which anything on the way could have written. */
const stock =
  /^(404:? )?((the )?(requested )?(resource|page|url|path|endpoint) )?(was |is )?not[ _](found|available)( "?not found"?)?\.?$/i

const missing =
  /not.?found|no.?such|(not|n't|non).?exist|(not|n't|unable to) (be )?(find|found|locate)|there is no |\bno .{1,100} (found|with|match)|unknown|missing|deleted|\bgone\b/i

/** Every text in the body, but for the paths and links that it may echo. */
const texts = (json: unknown, depth = 4): ReadonlyArray<string> => {
  if (typeof json === "string") return /^(\/|https?:)/.test(json) ? [] : [json.slice(0, 1000)]
  return typeof json === "object" && json && depth > 0
    ? Object.values(json).flatMap((one) => texts(one, depth - 1))
    : []
}

/** The formats in which services say no more than "Not Found": OData and Google, JSON:API, GitHub, and Django's. */
const isServiceFormat = ({ error, errors, documentation_url, detail }: Tree): boolean =>
  Json.isObject(error) || Array.isArray(errors) || documentation_url !== undefined || detail === "Not found."

/**
 * Whether the body of a 404 is the service's own word that something is missing. JSON that says anything else, or is in
 * no known format, is not. `message` is the body's message, and `fault` is Apigee's envelope.
 */
export const isOwnWord = (json: unknown, message: string): boolean =>
  Json.isObject(json) &&
  !Json.isObject(json.fault) &&
  ![message, ...texts(json, 1)].some((text) => noRoute.test(text)) &&
  texts(json).some((text) => missing.test(text) && (isServiceFormat(json) || !stock.test(text)))
