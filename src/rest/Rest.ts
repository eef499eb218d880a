/** What authors get as `Rest`: a client for a JSON API, and resources and data sources whose handlers are made for them. */
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { DataSource } from "../kinds/datasource/DataSource.ts"
import * as DataSourceDefinition from "../kinds/datasource/DataSourceDefinition.ts"
import type { ListResource } from "../kinds/list/ListResource.ts"
import type { Resource } from "../kinds/resource/Resource.ts"
import * as ResourceDefinition from "../kinds/resource/ResourceDefinition.ts"
import type { Common, Inferring, Lifecycle, Requirements, WholeType } from "../kinds/runtime/Handlers.ts"
import type { Fields, Gates, TypeFields } from "../model/schema/HandlerTypes.ts"
import type { Client } from "./Api.ts"
import * as Expansion from "./handlers/Expansion.ts"
import * as Listing from "./handlers/Listing.ts"
import type * as Options from "./Options.ts"
import type { Service } from "./Service.ts"

export type { Page, Paging, Query, Reply, Request } from "./Api.ts"
export { json } from "./Names.ts"
export type { Kit } from "./Options.ts"
export type { Refusal, Service, Verdict } from "./Service.ts"

/** For `config.client`. It sends nothing until its first request, and its code is loaded only now. */
export const client = <Version extends string>(
  service: Service<Version>
): Effect.Effect<Client<Version | "stable">, Error, Scope.Scope> =>
  Effect.flatMap(
    Effect.promise(() => import("./client/Versions.ts")),
    (Versions) => Versions.make(service)
  )

const declare = (name: string, fields: Fields, options: object, unmixed: boolean): Resource => ({
  _tag: "Resource",
  name,
  definition: ResourceDefinition.make(
    name,
    fields,
    Expansion.resource(name, fields, options as Expansion.Given, unmixed),
    unmixed
  )
})

/** The texts of `path`, `collection` and `lock`, and `requests`, are inferred so that their holes can be checked. */
type Declared<F, P, T, L, R> = Options.Location<F, Options.Checked<P, F>, Options.Checked<T, F>> &
  Options.Writes<Options.CheckedRequests<R, F, Options.Requests>, Options.Checked<L, F>>

/** Under `gates`, the handlers that replace those of each gate. */
interface Gated<Overrides, Needs> {
  readonly gates?: NoInfer<Overrides> & Inferring<unknown, Needs>
}

/**
 * A resource with create, read, update, delete and import. Gated properties go to the version with their gate's name,
 * and the rest to `stable`. It takes the options of `Resource.make`, and any handler that is given replaces the usual one.
 */
export const resource = <
  F extends TypeFields,
  C extends Client<"stable" | Gates<F>>,
  Stable = unknown,
  Gate = unknown,
  P extends string = string,
  T extends string = string,
  L extends string = string,
  const R extends Options.Requests<F> = Options.Requests<F>
>(
  name: string,
  fields: F,
  options: Lifecycle<F, C> &
    WholeType &
    Options.Served<C> &
    Declared<NoInfer<F>, P, T, L, R> &
    NoInfer<Options.Overrides<F, C> & Options.Misplaced<F>> &
    Gated<Options.GateOverrides<F, C>, Gate> &
    Inferring<Stable, unknown>
): Resource<Requirements<Stable, Gate>> => declare(name, fields, options, false)

/** The same for a service that cannot mix versions in one object, as with `Resource.unmixed`. */
export const unmixed = <
  F extends TypeFields,
  C extends Client<"stable" | Gates<F>>,
  Stable = unknown,
  Gate = unknown,
  P extends string = string,
  T extends string = string,
  L extends string = string,
  const R extends Options.Requests<F> = Options.Requests<F>
>(
  name: string,
  fields: F,
  options: Lifecycle<F, C> &
    Options.Served<C> &
    Declared<NoInfer<F>, P, T, L, R> &
    NoInfer<Options.Overrides<F, C> & Options.Misplaced<F>> &
    Gated<Options.UnmixedOverrides<F, C>, Gate> &
    Inferring<Stable, unknown>
): Resource<Requirements<Stable, Gate>> => declare(name, fields, options, true)

/** Reads the object at `path`. If the attribute that ends the path is not set, the other arguments are searched for. */
export const dataSource = <
  F extends TypeFields,
  C extends Client<"stable" | Gates<F>>,
  Stable = unknown,
  Gate = unknown,
  P extends string = string,
  T extends string = string,
  const R extends Pick<Options.Requests<F>, "read"> = Pick<Options.Requests<F>, "read">
>(
  name: string,
  fields: F,
  options: Common<F, C> &
    WholeType &
    Options.Served<C> &
    Options.Lookup<
      NoInfer<F>,
      NoInfer<C>,
      Options.Checked<P, NoInfer<F>>,
      Options.Checked<T, NoInfer<F>>,
      Options.CheckedRequests<R, NoInfer<F>, Pick<Options.Requests, "read">>
    > &
    NoInfer<Options.Misplaced<F>> &
    Gated<Options.LookupOverrides<F, C>, Gate> &
    Inferring<Stable, unknown>
): DataSource<Requirements<Stable, Gate>> => ({
  _tag: "DataSource",
  name,
  definition: DataSourceDefinition.make(
    name,
    fields,
    Expansion.dataSource(name, fields, options as object as Expansion.Given)
  )
})

/**
 * What `terraform query` finds of a resource of the kit that has an identity: the items of its collection, or of the one
 * that is given. The attributes in that path are the list's arguments.
 */
export const list = (of: Resource<unknown>, options: { readonly collection?: string } = {}): ListResource =>
  Listing.make(of, options.collection)
