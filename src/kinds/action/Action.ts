/** Declares one action: something that the operator has done to the service, and that leaves no state. */

import type { Obj, TypeFields } from "../../model/schema/HandlerTypes.ts"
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
import { kind } from "./ActionCalls.ts"

/** An action, to be listed in `Provider.make`. `R` is the Effect services that its handlers require. */
export interface Action<out R = never> {
  readonly _tag: "Action"
  /** Without the provider's name. */
  readonly name: string
  readonly "~services"?: R
  /** @internal */
  readonly definition: Definition.Definition
}

/** What the context of `invoke` has besides. */
export interface Progressing {
  /** Shows the operator a line at once. Secrets are left out. */
  progress(message: string): void
}

type Invoke<C, Input> = (input: Input, context: Context<C> & Run & Progressing) => Answer<unknown>

/** `fields` are those of its `config` block. The plan checks gates and rules, and `invoke` runs in the apply. */
export const make = <F extends TypeFields, C = undefined, Stable = unknown, Gated = unknown>(
  name: string,
  fields: F,
  options: Common<F, C> &
    WholeType & {
      /** Adds a `timeouts` block with this default. */
      readonly timeouts?: { readonly invoke?: string }
    } & NoInfer<OneHandler<F, "invoke", Invoke<C, Obj<F, "stable-input">>, Invoke<C, Obj<F, "input">>>> &
    Inferring<Stable, Gated>
): Action<RequirementsOf<"invoke", Stable, Gated>> => ({
  _tag: "Action",
  name,
  definition: Definition.withHandler(kind, "invoke", name, fields, options)
})
