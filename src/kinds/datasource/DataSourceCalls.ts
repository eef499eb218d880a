/** The calls that a data source answers. */

import type { Value } from "../../model/value/Value.ts"
import type { Served } from "../runtime/Call.ts"
import type { Definition } from "../runtime/Definition.ts"
import type { Deferrable, Deferred, Described, InModule, Reply } from "../runtime/Reply.ts"
import * as Validate from "../runtime/Validate.ts"
import { read } from "./ReadDataSource.ts"

export interface DataSourceCalls extends Described {
  validate(request: { readonly config: Value }): Reply
  read(request: { readonly config: Value } & Deferrable & InModule): Reply<{ readonly state: Value } & Deferred>
}

export const make = ({ type, definition, offline, configured, described }: Served<Definition>): DataSourceCalls =>
  described<Omit<DataSourceCalls, keyof Described>>(0, {
    validate: ({ config }) =>
      offline<unknown>(
        { rpc: "ValidateDataResourceConfig", action: "validate", objects: [config], fallback: {} },
        ({ report }) => report(Validate.invariants(type, definition, config, false))
      ),
    read: (request) =>
      configured(
        {
          rpc: "ReadDataSource",
          action: "read",
          objects: [request.config],
          meta: request.meta,
          fallback: { state: null }
        },
        (call) => read(call, request)
      )
  })
