import * as Data from "effect/Data"

/** What is known of the service's reply to a request that failed. */
interface Facts {
  /** The HTTP status, if there was a reply. */
  readonly status: number | undefined
  /** The service's own error code, if it gave one. */
  readonly code: string | undefined
  /** What the service's support would ask for. */
  readonly requestId: string | undefined
  /** For a 404 to a read, change or delete: whether the service has shown that the object is gone. */
  readonly absence: "proven" | "unproven" | undefined
  /** Whether the service may have carried the request out all the same. */
  readonly mayHaveActed: boolean
  /** @internal Why another attempt may go better. See `Fault`. */
  readonly kind?: string | undefined
  /** @internal The error of a gate that kept the request from being sent. */
  readonly cause?: unknown
}

/** A request failed, retries included. The message is for the operator, and holds no token. */
export class RestError extends Data.TaggedError("RestError")<Facts & { readonly message: string }> {
  constructor(message: string, facts: Partial<Facts> = {}) {
    const { status, code, requestId, absence, mayHaveActed = false, kind, cause } = facts
    super({ message, status, code, requestId, absence, mayHaveActed, kind, cause })
  }
}

/** The way out when a create may have made an object that nothing records. */
export const lookForIt: string =
  "Look for the object on the service before the next apply. If it is there, import it " +
  "(`terraform import ADDRESS ID`, or an import block) or delete it."
