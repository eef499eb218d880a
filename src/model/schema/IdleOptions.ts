/** Refuses an option that does nothing where it stands, such as `compare` on a boolean. Throws a `DeclarationError`. */
import * as Compare from "./Compare.ts"
import * as Declare from "./Declare.ts"
import * as Field from "./Field.ts"

type Idle = readonly [option: string, reason: string]

const idleRefinement = ({ shape, options: { refine } }: Field.Field): Idle | undefined => {
  if (refine === undefined) return undefined
  if (refine.prefix !== undefined && shape.kind !== "string") return ["refine.prefix", "it is for a string"]
  for (const name of ["min", "max"] as const)
    if (refine[name] !== undefined && shape.kind !== "number") return [`refine.${name}`, "it is for a number"]
  for (const name of ["minLength", "maxLength"] as const)
    if (refine[name] !== undefined && !("element" in shape)) return [`refine.${name}`, "it is for a list, set or map"]
  return undefined
}

const idleAnywhere = (field: Field.Field): Idle | undefined => {
  const { shape, options } = field
  const { compare } = options
  if (typeof compare === "string" && !Compare.holdsText(shape))
    return ["compare", `"${compare}" is for strings, and a number takes a function`]
  if (typeof compare === "function" && Field.primitives(shape).every((kind) => kind === "bool"))
    return ["compare", "it is for strings and numbers"]
  if (compare && options.writeOnly) return ["compare", "a write-only value is never compared"]
  if (options.volatile === false && !Field.isComputed(field)) return ["volatile", "it is for a computed attribute"]
  if (options.gatedValues && !Compare.holdsText(shape)) return ["gatedValues", "it is for strings"]
  if (options.separator !== undefined && !(options.env && ("element" in shape || shape.kind === "tuple")))
    return ["separator", "it is for a collection that has env"]
  return idleRefinement(field)
}

const idleWithoutPlan = ({ options }: Field.Field): Idle | undefined => {
  const option = (["replace", "volatile", "refine"] as const).find((name) => options[name])
  return option && [option, "only a resource has a plan"]
}

/** `subject` is as in a sentence, such as "the resource disk". `planned` is whether its objects have plans. */
export const refuse = (subject: string, shape: Field.Shape, planned: boolean): void => {
  const fail = (name: string, [option, reason]: Idle): never =>
    Declare.refuse(`The option ${option} of ${name} in ${subject} does nothing: ${reason}. Remove it.`)
  for (const [name, field] of Field.declarations(shape)) {
    for (const [inner, { options }] of planned && field.mode === "computed" ? Field.declarations(field.shape) : [])
      if (options.replace) fail(`${name}.${inner}`, ["replace", "nothing inside a computed attribute is configured"])
    const idle = idleAnywhere(field) ?? (planned ? undefined : idleWithoutPlan(field))
    if (idle) fail(name, idle)
  }
}
