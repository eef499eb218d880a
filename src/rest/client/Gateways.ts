/** Tells the JSON in which a gateway or a router says that it has no such route from a service's word on an object. */
import type { Json as Tree } from "../Api.ts"
import * as Json from "../Json.ts"

/** As Kong, AWS, Gravitee, WSO2, Google's ESP, IBM, Spring, Kubernetes, Fastify, Nest and Vercel word it. */
const noRoute = new RegExp(
  [
    "\\bno (matching |such )?(route|api|endpoint|handler|method|context-path|static resource)\\b",
    "\\bno (matching resource|resources match)\\b",
    "^(404:? )?(route|api|application|method) (not found|does not exist)",
    "^(route [a-z]+:|cannot (get|put|post|patch|delete) /)",
    "not defined by this api|server could not find the requested resource|page could not be found"
  ].join("|"),
  "i"
)

/** What differs with each request, and says nothing of the object. */
const incidental = /^(timestamp|path|instance|trace|(request|trace|correlation|activity)id)$/
const stockName =
  /^(error|errormsg|errormessage|message|title|type|description|code|(http)?(status(code)?|code|message))$/
const stockText =
  /^(\d+|error|about:blank|status report|no message available|(404:? )?((the )?(requested )?(resource|page|url|path|endpoint) )?(was |is )?not[ _](found|available)( "?not found"?)?)\.?$/i

/** Whether a flat body only repeats its status, as those of AWS, Azure API Management, Tyk and Spring do. */
const isStock = (body: Tree): boolean =>
  Object.entries(body).every(([key, value]) => {
    const name = key.toLowerCase().replace(/[^a-z]/g, "")
    return (
      incidental.test(name) || Json.isBlank(value) || (stockName.test(name) && stockText.test(Json.text(value) ?? ""))
    )
  })

/** Whether the body of a 404 is the service's own word. `message` is its message, and `fault` is Apigee's envelope. */
export const isOwnWord = (json: unknown, message: string): boolean =>
  Json.isObject(json) &&
  !Json.isObject(json.fault) &&
  !isStock(json) &&
  ![message, ...Object.values(json)].some((one) => typeof one === "string" && noRoute.test(one))
