import * as Data from "effect/Data"

interface Facts {
  /** False if the server surely saw nothing of the request, so that even a create can be sent again. */
  readonly sent: boolean
  /** False if trying again cannot help, as with a certificate that is not trusted. */
  readonly transient: boolean
  /** @internal The error of a gate that kept it from being sent. */
  readonly cause?: unknown
}

/** A request got no whole reply. The message quotes no header, path, query or credential. */
export class NetworkError extends Data.TaggedError("NetworkError")<Facts & { readonly message: string }> {
  constructor(message: string, facts: Facts) {
    super({ message, ...facts })
  }
}
