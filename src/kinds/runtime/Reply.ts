/** The types that all calls share: a reply with its diagnostics, the flags of deferral, and a type's schema. */
import type * as Effect from "effect/Effect"
import type { Diagnostic } from "../../model/diagnostic/Diagnostic.ts"
import type * as Wire from "../../model/schema/Wire.ts"
import type { Type } from "../../model/value/Type.ts"
import type { Value } from "../../model/value/Value.ts"

/** Every call answers, whatever happened: failures, defects, time-outs and Stop all come back as diagnostics. */
export type Reply<A = unknown> = Effect.Effect<A & { readonly diagnostics: ReadonlyArray<Diagnostic> }>

export interface Deferrable {
  /** Whether the CLI can put the object off to a later plan. */
  readonly deferralAllowed: boolean
}

export interface InModule {
  /** The `provider_meta` block of the object's module. */
  readonly meta?: Value | undefined
}

/** The body of a deferred reply is valid on its own, because some CLIs allow deferral and then ignore the flag. */
export interface Deferred {
  readonly deferred?: boolean
}

/** The schema of a type or of the provider block. `block` and `type` are worked out on first use. */
export interface Described {
  readonly version: number
  readonly block: Wire.Block
  readonly type: Type
}
