/**
 * Turns an author's Effect Schema into a `Shape`: the Terraform type that it implies, with the schema's checks and
 * transformations kept as codecs. A schema that Terraform has no type for is refused.
 */
import { memoize } from "effect/Function"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import * as AST from "effect/SchemaAST"
import * as Prose from "../diagnostic/Prose.ts"
import * as Type from "../value/Type.ts"
import * as Field from "./Field.ts"

const literal = /"(?:[^"\\]|\\.)*"|[\w.-]+/g
const union = new RegExp(`(?<=^Expected )(?:${literal.source})(?: \\| (?:${literal.source}))+`)

/** Effect Schema's messages word a choice as a TypeScript union, so they are reworded for operators. */
const inWords = (message: string): string =>
  message.replace(union, (choices) =>
    Prose.list(
      (choices.match(literal) ?? []).filter((choice) => choice !== "undefined"),
      "or"
    )
  )

/** `NumberFromString` turns any text into a number and back, but NaN is no value of Terraform's. */
const outcome = (input: unknown, result: ReturnType<ReturnType<typeof Schema.decodeUnknownResult>>) => {
  if (result._tag !== "Success") return { problem: inWords(result.failure.message) }
  return [input, result.success].some(Number.isNaN) ? { problem: "Expected a number" } : { value: result.success }
}

const idOf = (ast: AST.AST): string | undefined =>
  (ast.annotations?.representation as { readonly id?: string } | undefined)?.id

const isRedacted = (ast: AST.AST): boolean => idOf(ast) === "effect/schema/Redacted"

const holdsRedacted = (ast: AST.AST): boolean => {
  if (ast._tag === "Union") return ast.types.some(holdsRedacted)
  if (ast._tag === "Arrays") return [...ast.elements, ...ast.rest].some(holdsRedacted)
  const members = ast._tag === "Objects" ? [...ast.propertySignatures, ...ast.indexSignatures] : []
  return isRedacted(ast) || members.some(({ type }) => holdsRedacted(type))
}

/** `Network.endpoint` is known by its check, which survives further checks and transformations. */
const isEndpoint = (ast: AST.AST): boolean =>
  (ast.encoding?.at(-1)?.to ?? ast).checks?.some(({ annotations }) => annotations?.endpoint === true) ?? false

const codec = (ast: AST.AST, transforms: boolean): Field.Codec => {
  let made: Schema.Codec<unknown, unknown> | undefined
  // Most launches use few of a provider's attributes.
  const schema = (): Schema.Codec<unknown, unknown> => {
    made ??= Schema.make<Schema.Codec<unknown, unknown>>(ast)
    return made
  }
  // A secret arrives here unwrapped, because handlers may return it either way.
  const wrap = (decoded: unknown) =>
    isRedacted(ast) && !Redacted.isRedacted(decoded) ? Redacted.make(decoded) : decoded
  return {
    transforms,
    decode: (encoded) => outcome(encoded, Schema.decodeUnknownResult(schema())(encoded)),
    encode: (decoded) => outcome(decoded, Schema.encodeUnknownResult(schema())(wrap(decoded)))
  }
}

const refuse = (what: string): never => {
  throw new Field.DeclarationError(
    `${what} has no Terraform type. Use a schema that encodes to strings, numbers, booleans, arrays, records or structs, or Schema.Unknown.`
  )
}

const number = (as: "double" | "bigint" | "decimal"): Field.Shape => ({ kind: "number", as, type: Type.number })

const ofLiterals = (literals: ReadonlyArray<unknown>): Field.Shape => {
  if (literals.every((literal) => typeof literal === "string")) return { kind: "string", type: Type.string, literals }
  if (literals.every((literal) => typeof literal === "number")) return number("double")
  if (literals.every((literal) => typeof literal === "bigint")) return number("bigint")
  if (literals.every((literal) => typeof literal === "boolean")) return { kind: "bool", type: Type.bool }
  return refuse("A union of different types")
}

const isNothing = (ast: AST.AST): boolean => ast._tag === "Null" || ast._tag === "Undefined"

const ofUnion = (ast: AST.Union): Field.Shape => {
  const members = ast.types.filter((member) => !isNothing(member))
  const shapes = members.map(fromAst)
  const [first] = shapes
  if (first === undefined) return refuse("A schema of null alone")
  const nullable = members.length < ast.types.length || shapes.some((shape) => shape.nullable)
  if (shapes.length === 1) return { ...first, nullable }
  const alike = (shape: Field.Shape) => shape.type === first.type && !shape.codec?.transforms
  if (!shapes.every(alike)) return refuse("A union of different types")
  const literals = shapes.map((shape) => (shape.kind === "string" ? shape.literals : undefined))
  const merged = literals.every((some) => some !== undefined) ? ofLiterals(literals.flat()) : undefined
  const open: Field.Shape = first.kind === "string" ? { kind: "string", type: Type.string } : first
  return { ...(merged ?? open), nullable, codec: codec(ast, false) }
}

const ofObjects = (ast: AST.Objects): Field.Shape => {
  const [index, ...more] = ast.indexSignatures
  if (index !== undefined) {
    if (more.length > 0 || ast.propertySignatures.length > 0) return refuse("A struct with further keys")
    const map = Field.collection("map", fromAst(index.type))
    return index.parameter.checks ? { ...map, codec: codec(ast, false) } : map
  }
  const members = ast.propertySignatures.map(
    ({ name, type }) =>
      [String(name), Field.make(fromAst(type), AST.isOptional(type) ? "omittable" : "required")] as const
  )
  return Field.object(new Map(members), true)
}

const structure = (ast: AST.AST): Field.Shape => {
  switch (ast._tag) {
    case "String":
    case "TemplateLiteral":
      return { kind: "string", type: Type.string }
    case "Number":
      return number("double")
    case "BigInt":
      return number("bigint")
    case "Boolean":
      return { kind: "bool", type: Type.bool }
    case "Literal":
      return ofLiterals([ast.literal])
    case "Enum":
      return ofLiterals(ast.enums.map(([, value]) => value))
    case "Unknown":
    case "Any":
      return { kind: "dynamic", type: Type.dynamic, nullable: true }
    case "Union":
      return ofUnion(ast)
    case "Objects":
      return ofObjects(ast)
    case "Arrays": {
      const [rest] = ast.rest
      if (rest === undefined) return Field.tuple(ast.elements.map(fromAst))
      if (ast.rest.length > 1 || ast.elements.some((element) => element !== rest)) return refuse("A tuple with a rest")
      const list = Field.collection("list", fromAst(rest))
      return ast.elements.length > 0 ? { ...list, codec: codec(ast, false) } : list
    }
    case "Declaration": {
      const id = idOf(ast)
      if (isRedacted(ast))
        throw new Field.DeclarationError(
          "Schema.Redacted has no Terraform type. Declare the value inside it, with sensitive: true."
        )
      if (id === "effect/schema/BigDecimal") return number("decimal")
      if (id === "effect/schema/Json") return { kind: "dynamic", type: Type.dynamic, nullable: true }
      return refuse(`The schema ${id?.split("/").at(-1) ?? "of a class"}`)
    }
    default:
      return refuse(ast._tag === "Suspend" ? "A recursive schema" : `The schema ${ast._tag}`)
  }
}

/** The Terraform type comes from the encoded side. Only nodes that check or transform something keep a codec. */
export const fromAst: (ast: AST.AST) => Field.Shape = memoize((ast: AST.AST) => {
  let shape: Field.Shape
  if (ast.encoding) shape = { ...structure(AST.toEncoded(ast)), codec: codec(ast, true) }
  else {
    shape = structure(ast)
    const checked = ast.checks !== undefined || ["Literal", "Enum", "TemplateLiteral"].includes(ast._tag)
    if (checked) shape = { ...shape, codec: codec(ast, shape.codec?.transforms ?? false) }
  }
  if (shape.kind === "string" && isEndpoint(ast)) shape = { ...shape, endpoint: true }
  return holdsRedacted(ast) ? { ...shape, redacts: true } : shape
})
