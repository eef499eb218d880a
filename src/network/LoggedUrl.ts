/**
 * A request's URL as the log shows it. A service hands out credentials that no declaration marks, such as the `sig` of
 * a signed URL, under any name. So a parameter's value is hidden unless its name is one that only shapes the reply.
 */
import { hidden } from "../model/diagnostic/Scrubber.ts"

export const malformed = "(malformed)"

const harmless =
  /^(?:(?:\$|%24)(?:select|expand|filter|orderby|top|skip|count)|(?:api[-_]?)?version|fields|limit|offset|page|per_page)$/i

/** One that is not `name=value` may be a bare token, with base64's padding or without. */
const parameter = (text: string): string => {
  const name = /^([^=]+)=[^=]/.exec(text)?.[1]
  return name === undefined ? hidden : harmless.test(name) ? text : `${name}=${hidden}`
}

/** One word, with no user name, password or fragment. `input` is the first argument of `fetch`. */
export const of = (input: unknown, scrub: (text: string) => string): string => {
  const written = input instanceof Request ? input.url : input instanceof URL ? input.href : input
  if (typeof written !== "string" || !/^\s*https?:\/\//i.test(written) || !URL.canParse(written)) return malformed
  // Before it is parsed, which would cut a secret at a `#` or change its case, and so leave it unrecognised.
  const scrubbed = scrub(written)
  return (scrubbed === written ? new URL(written).href : scrubbed.trim())
    .replace(/#.*/s, "")
    .replace(/^([^/]*\/+)?[^/?]*@/, "$1")
    .replace(/([?&;])([^?&;]+)/g, (_, separator: string, text: string) => separator + parameter(text))
    .replace(/[\s\p{Cc}]/gu, encodeURIComponent)
}
