/** Declares one data source type. */

import type { Gates, Obj, TypeFields } from "../../model/schema/HandlerTypes.ts"
import type * as Definition from "../runtime/Definition.ts"
import type {
  Answer,
  Common,
  Context,
  GateRead,
  Inferring,
  Requirements,
  Result,
  Run,
  WholeType
} from "../runtime/Handlers.ts"
import * as DataSourceDefinition from "./DataSourceDefinition.ts"

/** A data source, to be listed in `Provider.make`. `R` is the Effect services that its handlers require. */
export interface DataSource<out R = never> {
  readonly _tag: "DataSource"
  /** Without the provider's name. */
  readonly name: string
  readonly "~services"?: R
  /** @internal */
  readonly definition: Definition.Definition
}

/** A data source's handler and options. */
export interface Options<F, C> extends Common<F, C>, WholeType {
  /** Null or undefined means that nothing matches, which is an error for the operator. */
  readonly read: NoInfer<
    (input: Obj<F, "stable-input">, context: Context<C> & Run) => Answer<Result<F> | null | undefined>
  >
  /** Adds a `timeouts` block with this default. */
  readonly timeouts?: { readonly read?: string }
}

/** Each gate's `read` stands under the gate's name, and runs after the stable one. */
export const make = <F extends TypeFields, C = undefined, Stable = unknown, Gated = unknown>(
  name: string,
  fields: F,
  options: Options<F, C> & NoInfer<{ readonly [G in Gates<F>]: GateRead<F, C> }> & Inferring<Stable, Gated>
): DataSource<Requirements<Stable, Gated>> => ({
  _tag: "DataSource",
  name,
  definition: DataSourceDefinition.make(name, fields, options)
})
