/** Declares one function, which a configuration calls as `provider::NAME::FUNCTION(...)`. */

import type { Fields, Holds, Obj, Of } from "../../model/schema/HandlerTypes.ts"
import type { Task } from "../../model/task/Task.ts"
import type * as Definition from "../runtime/Definition.ts"
import * as FunctionDefinition from "./FunctionDefinition.ts"

/** A function, to be listed in `Provider.make`. */
export interface ProviderFunction {
  readonly _tag: "ProviderFunction"
  readonly name: string
  /** @internal */
  readonly definition: Definition.Definition<FunctionDefinition.Options>
}

/** A function's result and its code. */
export interface Options<F, H> {
  /** One line. */
  readonly summary?: string
  readonly description?: string
  /** What to do instead. */
  readonly deprecated?: string
  /** The name of the last parameter, a list, if its elements are written as further arguments. */
  readonly variadic?: NoInfer<keyof F & string>
  readonly returns: H
  /**
   * Must give the same for the same arguments. It has no client, setting or service, because the CLI may call it in a
   * process that it never configures. A `failure` whose path starts with a parameter's name blames that argument.
   */
  readonly run: NoInfer<(input: Obj<F, "input">) => Task<Of<H, "plain"> | null>>
}

/** `parameters` are in the order of the arguments. One that is optional takes null, and may have a default for that. */
export const make = <F extends Fields, H extends Holds>(
  name: string,
  parameters: F,
  options: Options<F, H>
): ProviderFunction => ({
  _tag: "ProviderFunction",
  name,
  definition: FunctionDefinition.make(name, parameters, options)
})
