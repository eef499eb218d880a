/** Keeps a request from being sent if it is for a gate that is not open, or has a secret's placeholder. */
import * as Placeholder from "../model/diagnostic/Placeholder.ts"
import * as ClosedGates from "./ClosedGates.ts"
import type { Prepared } from "./Exchange.ts"
import { NetworkError } from "./NetworkError.ts"

/** Throws if the request must not be sent on behalf of this call. */
export const check = (watch: Placeholder.Watch, { url, method, headers, body }: Prepared): void => {
  ClosedGates.check(watch.launch.closedGates, url, { method, headers })
  const objection = Placeholder.objection(watch, () => [url, ...Object.entries(headers).flat(), body ?? ""].join("\n"))
  if (objection !== undefined) throw new NetworkError(objection, { sent: false, transient: false })
}
