/** Refuses an option that does nothing where it stands, such as `compare` on a boolean. Throws a `DeclarationError`. */
import * as Compare from "./Compare.ts"
import * as Declare from "./Declare.ts"
import * as Field from "./Field.ts"

type Idle = readonly [applies: unknown, option: string, reason: string]

const refinements = ({ shape, options: { refine = {} } }: Field.Field): ReadonlyArray<Idle> => [
  [refine.prefix !== undefined && shape.kind !== "string", "refine.prefix", "it is for a string"],
  ...(["min", "max"] as const).map(
    (name): Idle => [refine[name] !== undefined && shape.kind !== "number", `refine.${name}`, "it is for a number"]
  ),
  ...(["minLength", "maxLength"] as const).map(
    (name): Idle => [
      refine[name] !== undefined && !("element" in shape),
      `refine.${name}`,
      "it is for a list, set or map"
    ]
  )
]

const anywhere = (field: Field.Field): ReadonlyArray<Idle> => {
  const { shape, options } = field
  const { compare } = options
  return [
    [
      typeof compare === "string" && !Compare.holdsText(shape),
      "compare",
      `"${compare}" is for strings, and a number takes a function`
    ],
    [
      typeof compare === "function" && Field.primitives(shape).every((kind) => kind === "bool"),
      "compare",
      "it is for strings and numbers"
    ],
    [compare && options.writeOnly, "compare", "a write-only value is never compared"],
    [options.volatile === false && !Field.isComputed(field), "volatile", "it is for a computed attribute"],
    [options.gatedValues && !Compare.holdsText(shape), "gatedValues", "it is for strings"],
    [
      options.separator !== undefined && !(options.env && ("element" in shape || shape.kind === "tuple")),
      "separator",
      "it is for a collection that has env"
    ],
    ...refinements(field)
  ]
}

/** `subject` is as in a sentence, such as "the resource disk". `planned` is whether its objects have plans. */
export const refuse = (subject: string, shape: Field.Shape, planned: boolean): void => {
  const idle = (option: string, name: string, reason: string): never =>
    Declare.refuse(`The option ${option} of ${name} in ${subject} does nothing: ${reason}. Remove it.`)
  for (const [name, field] of Field.declarations(shape)) {
    for (const [inner, { options }] of planned && field.mode === "computed" ? Field.declarations(field.shape) : [])
      if (options.replace) idle("replace", `${name}.${inner}`, "nothing inside a computed attribute is configured")
    if (Object.keys(field.options).length === 0) continue
    const unplanned = (["replace", "volatile", "refine"] as const).map(
      (option): Idle => [!planned && field.options[option], option, "only a resource has a plan"]
    )
    for (const [applies, option, reason] of [...anywhere(field), ...unplanned]) {
      if (applies) idle(option, name, reason)
    }
  }
}
