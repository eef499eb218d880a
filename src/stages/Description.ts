/** One version of an API as its description has it, whatever the format. The differences, the check and the generator read this. */
import { printable } from "../model/diagnostic/Prose.ts"

/** What a value is. Its properties and its element are resolved when they are first asked for, so shapes may form cycles. */
export interface Shape {
  readonly kind: "object" | "array" | "map" | "string" | "integer" | "number" | "boolean" | "any"
  /** The name under which the description declares it, if it does. */
  readonly name: string | undefined
  /** For a report: `string`, `Backup[]`, `Collection(Edm.String)`. */
  readonly label: string
  /** The inherited ones too. Of an object that has one of several forms, those of every form. */
  readonly properties: ReadonlyMap<string, Property>
  readonly element: Shape | undefined
  /** The only values that it can have. Empty if it is no enum. */
  readonly members: ReadonlyArray<string | number>
  readonly facts: Facts
  /** The declared schemas that it inherits from, the nearest first. */
  bases?(): ReadonlyArray<Shape>
  /** Its forms, if a discriminator tells them apart. */
  forms?(): Forms | undefined
}

export interface Forms {
  readonly discriminator: string
  /** By the discriminator's value. Each has the properties that all share too, but not the discriminator. */
  readonly shapes: ReadonlyMap<string, Shape>
}

export interface Property {
  readonly name: string
  readonly shape: Shape
  readonly required: boolean
  /** Whether it belongs to one of the object's several forms. */
  readonly inForm?: boolean
  /** OData's link to another entity. */
  readonly navigation: boolean
}

export interface Bounds {
  readonly min?: number | undefined
  readonly max?: number | undefined
}

/** What a description says of a value in its own keywords. Nothing here is taken from prose. */
export interface Facts {
  readonly description?: string | undefined
  readonly default?: unknown
  readonly format?: string | undefined
  readonly pattern?: string | undefined
  /** Of a number, of a string's length, or of a collection's size. */
  readonly bounds?: Bounds
  readonly readOnly?: boolean
  readonly writeOnly?: boolean
  readonly immutable?: boolean
  readonly deprecated?: boolean
  /** It is a field of a Go struct, so the service has `""`, `false` or `0` where others have null. */
  readonly zeroed?: boolean
}

/** A type that the description declares by name. */
export interface Type {
  readonly kind: "entity" | "complex" | "enum" | "object"
  readonly name: string
  readonly shape: Shape
  /** Without the inherited ones. */
  readonly declared: ReadonlyMap<string, Property>
}

export interface Parameter {
  readonly name: string
  readonly place: string
  readonly required: boolean
  readonly description: string | undefined
}

export interface GroupVersionKind {
  readonly group: string
  readonly version: string
  readonly kind: string
}

export interface Operation {
  /** In capitals. */
  readonly method: string
  /** What comes between the origin and `path`, up to the version: `/api/v1`. */
  readonly base: string
  readonly path: string
  readonly parameters: ReadonlyArray<Parameter>
  readonly request: Shape | undefined
  /** Those that the request may have. */
  readonly mediaTypes: ReadonlyArray<string>
  readonly response: Shape | undefined
  readonly kubernetes?: GroupVersionKind | undefined
}

export type SignIn = { readonly scheme: "bearer" | "basic" } | { readonly scheme: "header"; readonly header: string }

export interface Description {
  readonly format: "CSDL" | "OpenAPI" | "Kubernetes" | "Discovery"
  readonly types: ReadonlyMap<string, Type>
  readonly operations: ReadonlyArray<Operation>
  /** Where a format has no operations, an object whose properties lead along every path. */
  readonly root?: Shape
  /** The qualified name that a name with an alias stands for. */
  qualify?(name: string): string
  readonly origin?: string | undefined
  readonly signIn?: SignIn | undefined
  /** Oddities that were read anyway, each with its file. More come as shapes are resolved. */
  readonly warnings: ReadonlySet<string>
}

export interface Pair {
  readonly v1: Description
  readonly beta: Description
}

export const limits = { mebibytes: 64, yamlMebibytes: 16, nesting: 100, paths: 200_000 } as const

/** A fault in what the author gave. Its message starts with the place. */
export class Unusable extends Error {
  constructor(message: string) {
    super(message.split("\n").map(printable).join("\n"))
  }
}

export const refuse = (place: string, problem: string): never => {
  throw new Unusable(`${place}: ${problem}`)
}

export const plain = (kind: Shape["kind"], label: string = kind, facts: Facts = {}): Shape => ({
  kind,
  name: undefined,
  label,
  properties: new Map(),
  element: undefined,
  members: [],
  facts
})

/** What lies inside any arrays and maps, and the way there: `[]` for each array and `{}` for each map. */
export const innermost = (outer: Shape): { readonly shape: Shape; readonly steps: string } => {
  let [shape, steps] = [outer, ""]
  // An array may be its own element.
  for (; shape.element && steps.length < limits.nesting; shape = shape.element)
    steps += shape.kind === "map" ? "{}" : "[]"
  return { shape, steps }
}

/** Equal for two uses of one declared shape, which is how a walk notices a cycle. */
export const identityOf = (shape: Shape): unknown => shape.name ?? shape

export const segmentsOf = (path: string): ReadonlyArray<string> => path.split("/").filter(Boolean)

/** The base of an operation: `/a/b` however its slashes were written, or empty. */
export const asBase = (path: string): string =>
  segmentsOf(path)
    .map((segment) => `/${segment}`)
    .join("")

/** `/widgets/{}` for `/widgets/{id}`, since two versions may name a hole differently. */
export const withBlankHoles = (path: string): string => `/${segmentsOf(path.replace(/\{[^{}]*\}/g, "{}")).join("/")}`

/** The same for an operation and its counterpart in another version. */
export const keyOf = ({ method, path, kubernetes }: Operation): string =>
  `${method} ${kubernetes?.group ?? ""}${withBlankHoles(path)}`
