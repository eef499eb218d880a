import * as Data from "effect/Data"

/** A gRPC status other than OK. A provider's own failures are diagnostics, so these are about the call itself. */
export class Status extends Data.TaggedError("Status")<{ readonly code: number; readonly message: string }> {
  constructor(code: number, message: string) {
    super({ code, message })
  }
}

export const codes = { cancelled: 1, resourceExhausted: 8, unimplemented: 12, internal: 13, unavailable: 14 } as const
