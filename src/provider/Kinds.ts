/**
 * The one table of the kinds of type that a provider can have. Its keys are the options of `Provider.make` that list
 * them. Everything that treats all kinds alike goes through this table.
 */
import * as ActionCalls from "../kinds/action/ActionCalls.ts"
import * as DataSourceCalls from "../kinds/datasource/DataSourceCalls.ts"
import * as DataSourceDefinition from "../kinds/datasource/DataSourceDefinition.ts"
import * as EphemeralResourceCalls from "../kinds/ephemeral/EphemeralResourceCalls.ts"
import * as FunctionCalls from "../kinds/function/FunctionCalls.ts"
import * as FunctionDefinition from "../kinds/function/FunctionDefinition.ts"
import * as ListCalls from "../kinds/list/ListCalls.ts"
import * as ListDefinition from "../kinds/list/ListDefinition.ts"
import * as ResourceCalls from "../kinds/resource/ResourceCalls.ts"
import * as ResourceDefinition from "../kinds/resource/ResourceDefinition.ts"
import type { Served } from "../kinds/runtime/Call.ts"
import type { Definition, Kind } from "../kinds/runtime/Definition.ts"

interface Row<D extends Definition, Calls> extends Kind {
  /** The calls of one type in one launch. */
  calls(served: Served<D>, resources: ReadonlyMap<string, ResourceDefinition.ResourceDefinition>): Calls
}

export const table: {
  readonly resources: Row<ResourceDefinition.ResourceDefinition, ResourceCalls.ResourceCalls>
  readonly dataSources: Row<Definition, DataSourceCalls.DataSourceCalls>
  readonly ephemeralResources: Row<Definition, EphemeralResourceCalls.EphemeralResourceCalls>
  readonly listResources: Row<ListDefinition.ListDefinition, ListCalls.ListCalls>
  readonly actions: Row<Definition, ActionCalls.ActionCalls>
  readonly functions: Row<FunctionDefinition.FunctionDefinition, FunctionCalls.FunctionCalls>
} = {
  resources: { ...ResourceDefinition.kind, calls: ResourceCalls.make },
  dataSources: { ...DataSourceDefinition.kind, calls: DataSourceCalls.make },
  ephemeralResources: { ...EphemeralResourceCalls.kind, calls: EphemeralResourceCalls.make },
  listResources: { ...ListDefinition.kind, calls: ListCalls.make },
  actions: { ...ActionCalls.kind, calls: ActionCalls.make },
  functions: { ...FunctionDefinition.kind, calls: FunctionCalls.make }
}

export type Key = keyof typeof table

export const keys: ReadonlyArray<Key> = Object.keys(table) as Array<Key>

/** For each kind, a provider's definitions by their full names. */
export type Definitions = {
  readonly [K in Key]: ReadonlyMap<string, Parameters<(typeof table)[K]["calls"]>[0]["definition"]>
}

/** For each kind, the calls of each type by its full name. */
export type Calls = { readonly [K in Key]: ReadonlyMap<string, ReturnType<(typeof table)[K]["calls"]>> }

/** A record with one entry for each kind. */
export const record = <A>(entry: (key: Key) => A): Readonly<Record<Key, A>> =>
  Object.fromEntries(keys.map((key) => [key, entry(key)])) as Record<Key, A>

/** Every type of every kind, with its full name. */
export const all = (definitions: Definitions): ReadonlyArray<readonly [string, Definition]> =>
  keys.flatMap((key): ReadonlyArray<readonly [string, Definition]> => [...definitions[key]])
