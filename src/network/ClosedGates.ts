/** Holds gates on the wire: while one is closed or undecided, a request to its API fails unsent, whoever makes it. */

import type { Decision } from "../config/Decision.ts"
import * as Consent from "../gates/Consent.ts"
import * as Diagnostic from "../model/diagnostic/Diagnostic.ts"
import type { ClosedGate } from "../model/diagnostic/Placeholder.ts"
import type { Gate } from "../model/schema/References.ts"
import { NetworkError } from "./NetworkError.ts"

const unconfigured: Decision = {
  state: "undecided",
  reason: "the provider is not configured",
  wayIn: "",
  requested: false
}

/** The gates that are not open. Before the provider is configured, that is all of them. */
export const among = (
  gates: ReadonlyArray<Gate>,
  decide = (_: Gate): Decision => unconfigured
): ReadonlyArray<ClosedGate> =>
  gates.flatMap((gate) => {
    const decision = decide(gate)
    const need = {
      ...Consent.ofType(gate, "A request"),
      claim: `The provider did not send a request, because it is for the ${gate.name} ${gate.api ? "API" : "features"}`
    }
    const refusal = () =>
      new Diagnostic.Failure(Consent.demand(need, decision, "Give the setting a value that is known at plan time."))
    return decision.state === "open" ? [] : [{ name: gate.name, requests: gate.requests, refusal }]
  })

/** It leaves the body alone, since that can be read only once. */
const head = (...[input, init]: Parameters<typeof fetch>): Request => {
  const given = input instanceof Request ? input : undefined
  return new Request(given?.url ?? input, {
    method: init?.method ?? given?.method ?? "GET",
    headers: init?.headers ?? given?.headers ?? {}
  })
}

/** Throws if `fetch`'s arguments are for one of these gates, or if that cannot be told. */
export const check = (closed: ReadonlyArray<ClosedGate>, ...request: Parameters<typeof fetch>): void => {
  const unsent = { sent: false, transient: false }
  const claims = ({ name, requests }: ClosedGate): boolean => {
    try {
      return requests?.(head(...request)) ?? false
    } catch {
      // What was thrown may quote the URL or a header.
      throw new NetworkError(
        `The request was not sent: it is malformed, or the requests test of the gate ${name} threw.`,
        unsent
      )
    }
  }
  const cause = closed.find(claims)?.refusal()
  if (cause) throw new NetworkError(cause.message, { ...unsent, cause })
}
