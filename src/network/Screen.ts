/** Wraps a `fetch`, whatever its transport, so that it sends no request for a gate that is not open, or with a secret's placeholder. */
import * as Placeholder from "../model/diagnostic/Placeholder.ts"
import * as ClosedGates from "./ClosedGates.ts"
import { NetworkError } from "./NetworkError.ts"

const refusal = (message: string): NetworkError => new NetworkError(message, { sent: false, transient: false })

/** Reading the arguments may itself turn a secret into text. The platform's errors quote the URL or header at fault. */
const read = async (...[input, init]: Parameters<typeof fetch>) => {
  try {
    const request = new Request(input, { ...init, signal: null })
    return { request, body: request.body ? Buffer.from(await request.arrayBuffer()) : null }
  } catch (error) {
    throw refusal(
      error instanceof Placeholder.ConversionError ? error.message : "The request has a malformed URL, header or body."
    )
  }
}

/** `opener` is the call that built the client. It stands in when a request comes from no call, as from a queue. */
export const screened =
  (send: typeof fetch, opener: Placeholder.Watch | undefined): typeof fetch =>
  async (input, init) => {
    const watch = Placeholder.current() ?? opener
    if (watch === undefined) return send(input, init)
    const { request, body } = await read(input, init)
    const { url, method } = request
    ClosedGates.check(watch.launch.closedGates, request)
    const headers = [...request.headers]
    const objection = Placeholder.objection(watch, () => [url, ...headers.flat(), body ?? ""].join("\n"))
    if (objection !== undefined) throw refusal(objection)
    const signal = init?.signal ?? (input instanceof Request ? input.signal : null)
    return send(url, { ...init, method, headers, body, signal })
  }
