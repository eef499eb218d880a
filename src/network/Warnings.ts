/** Shows the operator a reply's `Warning` header, which may be a service's only word that it dropped a value. */
import * as Diagnostic from "../model/diagnostic/Diagnostic.ts"
import * as Placeholder from "../model/diagnostic/Placeholder.ts"

/** `299 - "text"`, any number of times (RFC 7234). A code below 200 is a cache's remark on freshness. */
const texts = (header: string): ReadonlyArray<string> => {
  const given = [...header.matchAll(/(\d{3}) +\S+ +"((?:[^"\\]|\\.)*)"/g)]
  if (given.length === 0) return [header]
  return given.flatMap(([, code, text = ""]) => (Number(code) < 200 ? [] : text.replace(/\\(.)/g, "$1")))
}

export const show = (header: string | null | undefined, call: Placeholder.Watch | undefined): void => {
  for (const text of header ? texts(header) : []) call?.warn(Diagnostic.warning("The service gave a warning", text))
}

/** A `fetch` that shows the warnings of its replies in the call that asked. */
export const shown =
  (send: typeof fetch): typeof fetch =>
  (input, init) => {
    const call = Placeholder.current()
    return send(input, init).then((response) => {
      show(response.headers.get("warning"), call)
      return response
    })
  }
