/** Pairs the arguments that a test gives a function with its parameters. */
import * as FunctionDefinition from "../kinds/function/FunctionDefinition.ts"
import type { Value } from "../model/value/Value.ts"
import type { Provider } from "../provider/Provider.ts"
import * as Config from "./Config.ts"

export const signature = (provider: Provider, name: string): FunctionDefinition.Signature => {
  const definition = provider.types.functions.get(name)
  if (definition) return FunctionDefinition.signature(definition)
  throw new Error(`This provider has no function ${name}. ${Config.advice(provider, "functions", name)}`)
}

/** Throws if there are too few or too many, or if one has the wrong type. */
export const bind = (
  provider: Provider,
  name: string,
  given: ReadonlyArray<unknown>
): ReadonlyArray<FunctionDefinition.Parameter & { readonly value: Value }> => {
  const { parameters, variadic } = signature(provider, name)
  if (given.length < parameters.length || (given.length > parameters.length && variadic === undefined)) {
    const names = [...parameters.map((one) => one.name), ...(variadic ? [`...${variadic.name}`] : [])]
    throw new Error(
      `${name} takes (${names.join(", ")}), and was given ${given.length}. Give null for an optional one.`
    )
  }
  return given.map((plain, at) => {
    const parameter = (parameters[at] ?? variadic) as FunctionDefinition.Parameter
    return { ...parameter, value: Config.toValue(parameter.shape, plain, `the argument ${parameter.name} of ${name}`) }
  })
}
