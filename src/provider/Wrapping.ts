/** Declares a provider that stands in front of a released one, its child. `server/wrap/` is what runs it. */
import * as Addresses from "../config/Addresses.ts"
import type * as ProviderConfig from "../config/ProviderConfig.ts"
import { fieldOf } from "../config/Resolver.ts"
import * as Declare from "../model/schema/Declare.ts"
import type { Gate } from "../model/schema/References.ts"

/**
 * What of the child is behind a gate. A name is a type as an address starts with it (`acme_site`, `data.acme_site`,
 * `ephemeral.acme_token`, `list.acme_site`, `action.acme_restart`). In the `only` of a feature, a dotted path without indexes may follow.
 */
export type Gating =
  | { readonly gate: Gate; readonly only: ReadonlyArray<string> }
  | {
      readonly gate: Gate
      /** Every type but these, so that one which a later release of the child adds is gated too. */
      readonly allExcept: ReadonlyArray<string>
    }

/** A data source of the child that takes no argument, and its attribute with the id of the account or cluster. */
export interface Identify {
  readonly dataSource: string
  readonly attribute: string
}

/** Some of the child's settings. `allExcept` covers those that a later release adds, and may name one that this release lacks. */
export type Connection = ReadonlyArray<string> | { readonly allExcept: ReadonlyArray<string> }

export interface Wrapping {
  readonly gated: ReadonlyArray<Gating>
  readonly connection?: Connection | undefined
  readonly credentials?: ReadonlyArray<string> | undefined
  readonly identify?: Identify | undefined
}

/** Throws a `DeclarationError`. The names are checked against the child's schema when the provider is built. */
export const make = (
  config: ProviderConfig.Any,
  {
    gated = [],
    connection,
    credentials,
    identify,
    requireTarget
  }: Partial<Wrapping> & { readonly requireTarget?: boolean }
): Wrapping => {
  if (
    requireTarget &&
    !identify &&
    !Addresses.single(config.declaration.root.shape).some(([, one]) => one.options.target)
  )
    Declare.refuse(
      "The wrapper names no target. Put `target: true` on each setting that says where objects live, and give it the wrapped provider's variables as `env`. If its objects live on no server, remove `requireTarget`."
    )
  for (const name of credentials ?? []) fieldOf(config.declaration, name, "credentials")
  for (const one of gated) {
    const { gate } = one
    if (!config.declaration.gates.includes(gate))
      Declare.refuse(`The gate ${gate.name} is of another provider's config.`)
    const path =
      gate.api && "only" in one && one.only.find((name) => /^(?!(data|ephemeral|list|action)\.\w+$).*\./.test(name))
    if (path)
      Declare.refuse(
        `The gate ${gate.name} names the path ${path}, but the wrapped provider may call the ${gate.name} API for that type whatever is set. Gate the whole type, or use config.feature if there is no second API.`
      )
  }
  return { gated, connection, credentials, identify }
}
