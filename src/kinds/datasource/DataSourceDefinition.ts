/** Data sources as a kind, and the handlers that each of them needs. */

import type { Fields } from "../../model/schema/HandlerTypes.ts"
import * as Definition from "../runtime/Definition.ts"

export const kind: Definition.Kind = {
  noun: "data source",
  keyword: "data",
  prefix: "data.",
  folder: "data-sources",
  operations: ["read"],
  managed: false,
  gives: "state"
}

/** Throws a `DeclarationError`. */
export const make = (name: string, fields: Fields, given: object): Definition.Definition => {
  const definition = Definition.make(kind, name, fields, given)
  for (const gate of [undefined, ...definition.own.gates]) Definition.demand(definition, ["read"], gate)
  return definition
}
