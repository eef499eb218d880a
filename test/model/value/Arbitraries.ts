import * as fc from "fast-check"
import * as Equality from "../../../src/model/value/Equality.ts"
import * as Num from "../../../src/model/value/Num.ts"
import * as Type from "../../../src/model/value/Type.ts"
import * as Value from "../../../src/model/value/Value.ts"

export const seeded = { seed: 2, numRuns: 300 }

export const num = (text: string): Num.Num => {
  const parsed = Num.parse(text)
  if (parsed === undefined) throw new Error(`${text} is not a number`)
  return parsed
}

export const entries = (record: Record<string, Value.Value>): Value.Entries => new Map(Object.entries(record))

export const finite: fc.Arbitrary<Num.Num> = fc.oneof(
  fc.integer({ min: -300, max: 70_000 }),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map((double) => num(String(double))),
  fc.bigInt(-(2n ** 65n), 2n ** 65n).map(Num.fromBigInt),
  fc.tuple(fc.bigInt(), fc.integer({ min: -90, max: 20 })).map(([digits, exponent]) => num(`${digits}e${exponent}`))
)

const text = fc.oneof(
  fc.constantFrom(
    "",
    "a",
    "__proto__",
    "constructor",
    "isLosslessNumber",
    "~effect/BigDecimal",
    "\ufeffa",
    "1",
    '"\\',
    "x".repeat(300)
  ),
  fc.string({ unit: "binary", maxLength: 5 }).map((raw) => raw.normalize("NFC"))
)

const few = <A>(member: fc.Arbitrary<A>) => fc.array(member, { maxLength: 3 })

const typeOf = (depth: number, leaves: ReadonlyArray<Type.Type>): fc.Arbitrary<Type.Type> => {
  if (depth === 0) return fc.constantFrom(...leaves)
  const inner = typeOf(depth - 1, leaves)
  const collections = [Type.list, Type.set, Type.map].map((make) => inner.map(make))
  return fc.oneof(inner, ...collections, few(inner).map(Type.tuple), few(fc.tuple(text, inner)).map(Type.object))
}

const primitives = [Type.string, Type.number, Type.bool]

const unknownOf = (type: Type.Type): fc.Arbitrary<Value.Value> => {
  if (type.kind === "dynamic") return fc.constant(Value.unknown)
  const short = fc.integer({ min: -5, max: 5 })
  const bound = fc.record({ value: short, inclusive: fc.boolean() }, { noNullPrototype: true })
  const refinements = {
    isNull: fc.constant(false),
    ...(type.kind === "string" && { prefix: fc.constantFrom("id-", "é") }),
    ...(type.kind === "number" && { min: bound, max: bound }),
    ...("element" in type && { minLength: fc.integer({ min: 1, max: 300 }), maxLength: fc.nat() })
  }
  return fc.record(refinements, { requiredKeys: [] }).map((found) => new Value.Unknown(found as Value.Refinements))
}

const present = (type: Type.Type, open: boolean): fc.Arbitrary<Value.Value> => {
  if (type.kind === "tuple") return fc.tuple(...type.elements.map((element) => valueFor(element, open)))
  if (type.kind === "object") {
    const members = [...type.attributes].map(([name, own]) => fc.tuple(fc.constant(name), valueFor(own, open)))
    return fc.tuple(...members).map((pairs) => new Map(pairs))
  }
  if (type.kind === "map") return few(fc.tuple(text, valueFor(type.element, open))).map((pairs) => new Map(pairs))
  if ("element" in type) {
    const elements = few(valueFor(type.element, open))
    return type.kind === "set" ? elements.map((all) => Equality.distinct(type.element, all)) : elements
  }
  if (type.kind !== "dynamic") return { string: text, number: finite, bool: fc.boolean() }[type.kind]
  return typeOf(1, primitives).chain((own) => valueFor(own, open).map((value) => new Value.Dynamic(own, value)))
}

/** With `open`, any part may be unknown. */
export const valueFor = (type: Type.Type, open: boolean): fc.Arbitrary<Value.Value> =>
  fc.oneof({ arbitrary: present(type, open), weight: 6 }, fc.constant(null), ...(open ? [unknownOf(type)] : []))

export const types: fc.Arbitrary<Type.Type> = typeOf(3, [...primitives, Type.dynamic])

export const typed = (open: boolean): fc.Arbitrary<readonly [Type.Type, Value.Value]> =>
  types.chain((type) => fc.tuple(fc.constant(type), valueFor(type, open)))
