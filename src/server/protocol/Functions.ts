/** How the protocol declares a provider's functions, in the schema and in GetFunctions. */
import type * as FunctionDefinition from "../../kinds/function/FunctionDefinition.ts"
import * as TypeJson from "../../model/value/json/TypeJson.ts"
import type { Session } from "../../provider/Session.ts"
import { bool, type Field, message, type Optional, repeated, string } from "./Protobuf.ts"

type Parameter = Optional<{ name: string; type: string; nullable: boolean; description: string }>
type Returns = Optional<{ type: string }>
type Signature = Optional<{
  parameters: ReadonlyArray<Parameter>
  variadic: Parameter
  returns: Returns
  summary: string
  description: string
  deprecated: string
}>

export type Declarations = ReadonlyArray<Optional<{ name: string; signature: Signature }>>

// Field 4 would ask for unknown arguments. Without it the CLI waits until all are known.
const parameter = message<Parameter>({
  name: [1, string],
  type: [2, string],
  nullable: [3, bool],
  description: [5, string]
})

const signature = message<Signature>({
  parameters: [1, repeated(parameter)],
  variadic: [2, parameter],
  returns: [3, message<Returns>({ type: [1, string] })],
  summary: [4, string],
  description: [5, string],
  deprecated: [7, string]
})

export const declarations: Field<Declarations> = repeated(
  message<Declarations[number]>({ name: [1, string], signature: [2, signature] })
)

const toParameter = ({ shape, ...rest }: FunctionDefinition.Parameter): Parameter => ({
  ...rest,
  type: TypeJson.encode(shape.type)
})

export const toDeclarations = ({ functions }: Session): Declarations =>
  Array.from(functions, ([name, calls]) => {
    const { parameters, variadic, returns, ...texts } = calls.signature()
    const typed = {
      parameters: parameters.map(toParameter),
      variadic: variadic && toParameter(variadic),
      returns: { type: TypeJson.encode(returns.type) }
    }
    return { name, signature: { ...texts, ...typed } }
  })
