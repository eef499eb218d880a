/**
 * The type that a value really has, where its declared type is dynamic in whole or in part. The CLI demands that a
 * result has the type that was planned, so `ResultCheck.ts` works out both and compares them.
 */
import * as Type from "../value/Type.ts"
import * as Value from "../value/Value.ts"

/** The declared type, with each dynamic part replaced by the type that the value brings, if it brings one. */
export const of = (declared: Type.Type, value: Value.Value): Type.Type => {
  const type = value instanceof Value.Dynamic ? value.type : declared
  if (Value.size(value) === 0 || !Type.hasDynamic(type)) return type
  if ("element" in type) {
    let element = type.element
    for (const [, member] of Value.members(value)) if (Type.hasDynamic(element)) element = of(element, member)
    return { kind: type.kind, element }
  }
  if (type.kind === "tuple") return Type.tuple(type.elements.map((member, at) => of(member, Value.get(value, at))))
  if (type.kind !== "object") return type
  return Type.object([...type.attributes].map(([name, member]) => [name, of(member, Value.get(value, name))]))
}

/** Whether `given` is `wanted`, where a dynamic part of `wanted` stands for any type. */
export const conforms = (given: Type.Type, wanted: Type.Type): boolean => {
  if (given === wanted || wanted.kind === "dynamic") return true
  if (given.kind !== wanted.kind) return false
  if ("element" in wanted) return conforms(Type.member(given, 0), wanted.element)
  if (given.kind === "tuple" && wanted.kind === "tuple") {
    const { elements } = wanted
    return given.elements.length === elements.length && elements.every((of, at) => conforms(Type.member(given, at), of))
  }
  if (given.kind !== "object" || wanted.kind !== "object") return true
  return (
    given.attributes.size === wanted.attributes.size &&
    [...wanted.attributes].every(([name, of]) => given.attributes.has(name) && conforms(Type.member(given, name), of))
  )
}
