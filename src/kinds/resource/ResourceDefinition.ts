/** What only a resource's declaration has, and the checks that it has every handler that it needs. */
import * as Uses from "../../gates/Uses.ts"
import * as Field from "../../model/schema/Field.ts"
import type { Fields } from "../../model/schema/HandlerTypes.ts"
import type { Gate } from "../../model/schema/References.ts"
import type * as Call from "../runtime/Call.ts"
import * as Definition from "../runtime/Definition.ts"
import type { Move, StoredState } from "../runtime/Handlers.ts"
import * as Timeouts from "../runtime/Timeouts.ts"
import * as Appearance from "./Appearance.ts"
import * as Identity from "./Identity.ts"
import * as ImportId from "./ImportId.ts"

export interface Options extends Definition.Options {
  readonly import?: string | ReadonlyArray<string> | Definition.Handler
  readonly plan?: (planned: never, context: never) => unknown
  readonly appearsWithin?: string
  readonly upgrades?: ReadonlyArray<(state: StoredState) => StoredState>
  readonly identity?: Identity.Option
  readonly moved?: ReadonlyArray<string | Move>
}

export type ResourceDefinition = Definition.Definition<Options>

export type ResourceCall = Call.Call<ResourceDefinition>

export const kind: Definition.Kind = {
  noun: "resource",
  keyword: "resource",
  prefix: "",
  folder: "resources",
  operations: Timeouts.operations,
  managed: true,
  gives: "state"
}

/** The first attribute whose change is an update of the stable object. */
const updatable = (shape: Field.Shape, gatedToo: boolean): string | undefined =>
  [...(Field.nested(shape)?.fields ?? [])].find(([name, { mode, options, shape: inner }]) => {
    const settable = (mode !== "computed" || options.inherit) && !options.writeOnly && name !== Timeouts.attribute
    if (!settable || options.replace === true || (options.gate && !options.gatedValues && !gatedToo)) return false
    return !Field.isSingle(inner) || updatable(inner, gatedToo) !== undefined
  })?.[0]

const checkImport = (definition: ResourceDefinition): void => {
  const names = ImportId.names(definition.options.import)
  if (names?.length === 0) Definition.refuse(definition, "imports into no attribute. Name at least one.")
  for (const [at, name] of names?.entries() ?? []) {
    const held = definition.own.shape.fields.get(name)?.shape.kind
    if (held !== "string" && held !== "number")
      Definition.refuse(definition, `imports into ${name}, which is not one of its string or number attributes.`)
    if (names?.indexOf(name) !== at) Definition.refuse(definition, `imports into ${name} twice.`)
  }
}

/** The handlers that take a whole object: the stable ones, or those of the gate that it moves to. */
const demandAll = (definition: ResourceDefinition, gate?: Gate): void => {
  Definition.demand(definition, ["create", "read", "delete"], gate)
  const changing =
    !Definition.handlersOf(definition, gate).update && updatable(definition.own.shape, gate !== undefined)
  if (changing)
    Definition.refuse(
      definition,
      `needs the handler ${gate ? `${gate.name}.` : ""}update, or replace: true on ${changing}.`
    )
}

/** Throws a `DeclarationError`. */
export const make = (name: string, fields: Fields, given: object, unmixed: boolean): ResourceDefinition => {
  const definition = Definition.make<Options>(kind, name, fields, given, unmixed)
  checkImport(definition)
  Identity.of(definition)
  const { appearsWithin } = definition.options
  if (appearsWithin !== undefined && Appearance.millis(appearsWithin) === undefined)
    Definition.refuse(definition, `has appearsWithin "${appearsWithin}". Write it like "10s", or "0s" for no wait.`)
  demandAll(definition)
  for (const gate of definition.own.gates) {
    if (unmixed) demandAll(definition, gate)
    else
      Definition.demand(definition, Uses.writable(definition.own).includes(gate) ? ["read", "write"] : ["read"], gate)
  }
  return definition
}
