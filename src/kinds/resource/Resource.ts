/** Declares one resource type, such as `acme_site`. */

import type { Gates, TypeFields } from "../../model/schema/HandlerTypes.ts"
import type { ForGates, Inferring, Lifecycle, Operations, Requirements, WholeType } from "../runtime/Handlers.ts"
import * as ResourceDefinition from "./ResourceDefinition.ts"

export type { Context, OnObject, Result, Run, WriteContext } from "../runtime/Handlers.ts"

/** A resource, to be listed in `Provider.make`. `R` is the Effect services that its handlers require. */
export interface Resource<out R = never> {
  readonly _tag: "Resource"
  /** Without the provider's name. */
  readonly name: string
  readonly "~services"?: R
  /** @internal */
  readonly definition: ResourceDefinition.ResourceDefinition
}

/** The stable handlers never see a gated property. Each gate's `read` and `write` stand under the gate's name. */
export const make = <F extends TypeFields, C = undefined, Stable = unknown, Gated = unknown>(
  name: string,
  fields: F,
  options: Lifecycle<F, C> & WholeType & NoInfer<Operations<F, C> & ForGates<F, C>> & Inferring<Stable, Gated>
): Resource<Requirements<Stable, Gated>> => ({
  _tag: "Resource",
  name,
  definition: ResourceDefinition.make(name, fields, options, false)
})

/**
 * For a service that cannot mix versions in one object. Once a gated property is used, the whole object moves to the
 * four handlers under the gate's name, and stays there.
 */
export const unmixed = <F extends TypeFields, C = undefined, Stable = unknown, Gated = unknown>(
  name: string,
  fields: F,
  options: Lifecycle<F, C> &
    NoInfer<Operations<F, C> & { readonly [G in Gates<F>]: Operations<F, C, true> }> &
    Inferring<Stable, Gated>
): Resource<Requirements<Stable, Gated>> => ({
  _tag: "Resource",
  name,
  definition: ResourceDefinition.make(name, fields, options, true)
})
