/** Declares one ephemeral resource type: a value, such as a token, that lasts for a part of one run and is stored nowhere. */
import type * as Scope from "effect/Scope"
import type { Created, Obj, TypeFields } from "../../model/schema/HandlerTypes.ts"
import * as Definition from "../runtime/Definition.ts"
import type {
  Answer,
  Common,
  Context,
  Inferring,
  OneHandler,
  RequirementsOf,
  Run,
  WholeType
} from "../runtime/Handlers.ts"
import { kind } from "./EphemeralResourceCalls.ts"
import type { Leasing } from "./Lease.ts"

export type { Leasing }

/** An ephemeral resource, to be listed in `Provider.make`. `R` is the Effect services that its handlers require. */
export interface EphemeralResource<out R = never> {
  readonly _tag: "EphemeralResource"
  /** Without the provider's name. */
  readonly name: string
  readonly "~services"?: R
  /** @internal */
  readonly definition: Definition.Definition
}

type Open<F, C, Input> = (input: Input, context: Context<C> & Run & Leasing) => Answer<Created<F>>

/**
 * `open` gives the computed attributes. What it acquires is released when the CLI is done with the value, or however else
 * the run ends: through `context.onClose`, or in an Effect through its `Scope`.
 */
export const make = <F extends TypeFields, C = undefined, Stable = unknown, Gated = unknown>(
  name: string,
  fields: F,
  options: Common<F, C> &
    WholeType & {
      /** Adds a `timeouts` block with these defaults. */
      readonly timeouts?: { readonly [Operation in "open" | "renew" | "close"]?: string }
    } & NoInfer<OneHandler<F, "open", Open<F, C, Obj<F, "stable-input">>, Open<F, C, Obj<F, "input">>>> &
    Inferring<Stable, Gated>
): EphemeralResource<Exclude<RequirementsOf<"open", Stable, Gated>, Scope.Scope>> => ({
  _tag: "EphemeralResource",
  name,
  definition: Definition.withHandler(kind, "open", name, fields, options)
})
