/** Functions as a kind. A function's parameters are held as the attributes of a block, in order. */

import * as Declare from "../../model/schema/Declare.ts"
import * as Field from "../../model/schema/Field.ts"
import type { Fields } from "../../model/schema/HandlerTypes.ts"
import * as Definition from "../runtime/Definition.ts"

export const kind: Definition.Kind = {
  noun: "function",
  keyword: "function",
  prefix: "function.",
  folder: "functions",
  operations: [],
  managed: false,
  gives: "nothing"
}

export interface Options extends Definition.Options {
  readonly summary?: string
  readonly variadic?: string
  readonly returns: unknown
}

export type FunctionDefinition = Definition.Definition<Options>

export interface Parameter {
  readonly name: string
  /** Of one argument. */
  readonly shape: Field.Shape
  readonly nullable: boolean
  readonly description: string | undefined
}

export interface Signature extends Pick<Options, "summary" | "description" | "deprecated"> {
  readonly parameters: ReadonlyArray<Parameter>
  readonly variadic: Parameter | undefined
  readonly returns: Field.Shape
}

export const signature = ({ own, options }: FunctionDefinition): Signature => {
  const parameters = Array.from(own.shape.fields, ([name, field]): Parameter => {
    const { shape, mode } = field
    const { description } = field.options
    return name === options.variadic && shape.kind === "list"
      ? { name, shape: shape.element, nullable: shape.element.nullable === true, description }
      : { name, shape, nullable: mode !== "required", description }
  })
  const { summary, description, deprecated } = options
  const variadic = options.variadic === undefined ? undefined : parameters.pop()
  return {
    ...(summary && { summary }),
    ...(description && { description }),
    ...(deprecated && { deprecated }),
    parameters,
    variadic,
    returns: Declare.shapeOf(options.returns)
  }
}

/** Throws a `DeclarationError`. */
export const make = (name: string, fields: Fields, given: object): FunctionDefinition => {
  const definition = Definition.make<Options>(kind, name, fields, given)
  const refuse = (problem: string): never => Definition.refuse(definition, problem)
  const { own, options } = definition
  for (const [path, field] of Field.descendants(own.shape)) {
    if (Field.isBlock(field)) refuse(`cannot take the block ${path}. Declare it with Attribute.`)
    if (Field.gateOf(field) || field.options.inherit)
      refuse(`sees no settings, so ${path} cannot be gated or inherited.`)
    if (field.options.rules?.some(({ invariant }) => !invariant))
      refuse(`sees no waivers, so the rules of ${path} must be given with Rule.invariant.`)
  }
  const [lastName, last] = [...own.shape.fields].at(-1) ?? []
  if (options.variadic !== undefined && (options.variadic !== lastName || last?.shape.kind !== "list"))
    refuse(`has the variadic ${options.variadic}, which must be its last parameter, and a list.`)
  Definition.demand(definition, ["run"])
  Declare.shapeOf(options.returns)
  return definition
}
