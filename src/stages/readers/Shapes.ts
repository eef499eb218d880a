/** Reads the JSON Schemas of one document as shapes. A `$ref` is followed only when what it names is needed, and never out of the document. */
import { unescape as percentDecode } from "node:querystring"
import { type Facts, type Forms, limits, type Property, plain, refuse, type Shape } from "../Description.ts"
import { entries, isNode, isPreview, list, type Node, node, nodes, number, text } from "./Node.ts"

/** One parsed file, and how it is to be read. */
export interface Source {
  readonly file: string
  readonly root: Node
  /** Whether what is marked as a preview is kept. */
  readonly previews: boolean
  readonly warnings: Set<string>
}

export interface Shapes {
  of(schema: Node): Shape
  /** What a parameter, a response or the like refers to, or else itself. */
  follow(reference: unknown): Node
  /** Whether a schema is marked as a preview, and previews are left out. */
  hides(schema: Node): boolean
}

const once = <A>(make: () => A): (() => A) => {
  let made: { readonly value: A } | undefined
  return () => {
    made ??= { value: make() }
    return made.value
  }
}

const first = (parts: ReadonlyArray<Node>, keyword: string): unknown =>
  parts.find((part) => part[keyword] !== undefined)?.[keyword]

const typesOf = ({ type }: Node): ReadonlyArray<unknown> => [type ?? []].flat().filter((one) => one !== "null")

const isNull = (schema: Node): boolean => schema.type !== undefined && typesOf(schema).length === 0

/** A variant that only says which properties are required is a rule, and no form of its own. */
const variantsOf = (schema: Node): ReadonlyArray<Node> =>
  [...nodes(schema.oneOf), ...nodes(schema.anyOf)].filter(
    (one) => !isNull(one) && ["$ref", "type", "properties", "allOf", "oneOf", "const", "enum"].some((key) => key in one)
  )

const ownKind = (parts: ReadonlyArray<Node>): ReadonlyArray<Shape["kind"]> => {
  if (parts.some(({ properties }) => Object.keys(node(properties)).length > 0)) return ["object"]
  if (isNode(first(parts, "additionalProperties"))) return ["map"]
  if (first(parts, "items") !== undefined) return ["array"]
  const declared = parts.map(typesOf).find((types) => types.length > 0)
  const values = [...list(first(parts, "enum")), first(parts, "const") ?? null].filter((value) => value !== null)
  return (declared ?? values.map((value) => typeof value)).flatMap((type) => {
    if (type === "object") return []
    return [(["string", "integer", "number", "boolean", "array"] as const).find((kind) => kind === type) ?? "any"]
  })
}

/** The one kind that can hold values of all these. A string can hold a number. */
const common = (kinds: ReadonlyArray<Shape["kind"]>): Shape["kind"] => {
  const [one = "any", ...others] = new Set(kinds)
  if (others.length === 0) return one
  if (!kinds.every((kind) => kind === "string" || kind === "integer" || kind === "number")) return "any"
  return kinds.includes("string") ? "string" : "number"
}

const boundKeywords: Partial<Record<Shape["kind"], readonly [string, string]>> = {
  string: ["minLength", "maxLength"],
  integer: ["minimum", "maximum"],
  number: ["minimum", "maximum"],
  array: ["minItems", "maxItems"],
  map: ["minProperties", "maxProperties"]
}

const factsOf = (parts: ReadonlyArray<Node>, kind: Shape["kind"]): Facts => {
  const is = (keyword: string): boolean => first(parts, keyword) === true
  const [min, max] = (boundKeywords[kind] ?? []).map((keyword) => number(first(parts, keyword)))
  return {
    description: text(first(parts, "description")),
    default: first(parts, "default") ?? undefined,
    format: is("x-kubernetes-int-or-string") ? "int-or-string" : text(first(parts, "format")),
    pattern: text(first(parts, "pattern")),
    bounds: { min, max },
    readOnly: is("readOnly"),
    writeOnly: is("writeOnly"),
    deprecated: is("deprecated"),
    immutable: nodes(first(parts, "x-kubernetes-validations")).some(({ rule }) =>
      /^\s*(self\s*==\s*oldSelf|oldSelf\s*==\s*self)\s*$/.test(text(rule) ?? "")
    ),
    zeroed: first(parts, "x-go-name") !== undefined
  }
}

const valuesOf = (parts: ReadonlyArray<Node>): Shape["members"] =>
  [...list(first(parts, "enum")), first(parts, "const")].filter(
    (value) => typeof value === "string" || typeof value === "number"
  )

/** Stands for what a broken or outside `$ref` names. It has no keywords, so it takes any value. */
const unresolved: Node = {}

/** `declared` has the document's named schemas. A `$ref` is a JSON pointer, or as in Discovery, one of those names. */
export const make = (
  { file, root, previews, warnings }: Source,
  declared: ReadonlyArray<readonly [string, Node]>
): Shapes => {
  const [byName, names] = [new Map(declared), new Map(declared.map(([name, schema]) => [schema, name]))]

  const target = (reference: string): Node => {
    const isLocal = reference.startsWith("#/")
    const steps = percentDecode(reference).split("/").slice(1)
    const found = isLocal
      ? steps.reduce<unknown>((outer, step) => {
          const key = step.replaceAll("~1", "/").replaceAll("~0", "~")
          return Object.hasOwn(Object(outer), key) ? (outer as Node)[key] : undefined
        }, root)
      : byName.get(reference)
    if (isNode(found)) return found
    const why = isLocal ? "names nothing in this file" : "is outside this file, and is not fetched"
    warnings.add(`${file}: the $ref ${reference.slice(0, 200)} ${why}. What it stands for is not compared.`)
    return unresolved
  }

  /** A schema, then all that it also is: what it refers to, its `allOf`, and its only variant. */
  const partsOf = (schema: Node): ReadonlyArray<Node> => {
    const parts = new Set<Node>()
    const add = (part: Node, depth: number): void => {
      if (parts.has(part)) return
      if (depth > limits.nesting)
        refuse(file, `a schema inherits more than ${limits.nesting} deep, which is the limit.`)
      parts.add(part)
      const variants = variantsOf(part)
      const referred = typeof part.$ref === "string" ? [target(part.$ref)] : []
      for (const inner of [...referred, ...nodes(part.allOf), ...(variants.length === 1 ? variants : [])])
        add(inner, depth + 1)
    }
    add(schema, 0)
    return [...parts]
  }

  /** The parts of each variant, with variants of variants laid flat. */
  const formsOf = (parts: ReadonlyArray<Node>): ReadonlyArray<ReadonlyArray<Node>> => {
    const several = (among: ReadonlyArray<Node>) => among.map(variantsOf).flatMap((all) => (all.length > 1 ? all : []))
    const variants = new Set(several(parts))
    const forms: Array<ReadonlyArray<Node>> = []
    for (const variant of variants) {
      const form = partsOf(variant)
      forms.push(form)
      for (const inner of several(form)) variants.add(inner)
    }
    return forms
  }

  const ids = new Map<Node, number>()
  const joined = new Map<string, Node>()
  /** One schema for several. It is the same one each time, or the cycle of a recursive union would never be noticed. */
  const join = (keyword: "allOf" | "anyOf", schemas: ReadonlyArray<Node>): Node => {
    const distinct = [...new Map(schemas.map((one) => [text(one.$ref) ?? one, one])).values()]
    if (distinct.length < 2) return distinct[0] ?? node(undefined)
    for (const one of distinct) ids.set(one, ids.get(one) ?? ids.size)
    const key = `${keyword} ${distinct.map((one) => ids.get(one))}`
    const schema = joined.get(key) ?? { [keyword]: distinct }
    joined.set(key, schema)
    return schema
  }

  const hides = (schema: Node): boolean => !previews && partsOf(schema).some(isPreview)

  const propertiesOf = (parts: ReadonlyArray<Node>, forms: ReadonlyArray<Node>): ReadonlyMap<string, Property> => {
    const gather = (among: ReadonlyArray<Node>, keyword: "allOf" | "anyOf") => {
      const found = new Map<string, Array<Node>>()
      for (const [name, schema] of among.flatMap(({ properties }) => entries(properties)))
        found.set(name, [...(found.get(name) ?? []), schema])
      return Array.from(found, ([name, schemas]) => [name, join(keyword, schemas)] as const)
    }
    const required = new Set(parts.flatMap((part) => list(part.required)))
    const own = new Map(gather(parts, "allOf"))
    return new Map(
      [...new Map([...gather(forms, "anyOf"), ...own])]
        .filter(([, schema]) => !hides(schema))
        .map(([name, schema]) => [
          name,
          { name, shape: of(schema), required: required.has(name), inForm: !own.has(name), navigation: false }
        ])
    )
  }

  const basesOf = (parts: ReadonlyArray<Node>): ReadonlyArray<Shape> => parts.filter((part) => names.has(part)).map(of)

  /** A form's value is its key in `mapping`, or else the constant that it declares, or else its name. */
  const discriminated = (parts: ReadonlyArray<Node>): Forms | undefined => {
    const { propertyName, mapping } = node(first(parts, "discriminator"))
    const discriminator = text(propertyName)
    const variants = parts.flatMap(variantsOf)
    if (discriminator === undefined || variants.length === 0) return undefined
    const mapped = Object.entries(node(mapping)).map(([value, to]) => [value, target(text(to) ?? "")] as const)
    const shapes = new Map<string, Shape>()
    for (const variant of variants.filter((one) => !hides(one))) {
      const own = partsOf(variant).filter((part) => !parts.includes(part))
      const named = own.slice(0, variant.$ref === undefined ? 1 : 2).find((part) => names.has(part))
      const name = named && names.get(named)
      const constants = nodes(own.map(({ properties }) => node(properties)[discriminator])).map(
        (one) => of(one).members
      )
      const values = [
        mapped.flatMap(([value, to]) => (to === named ? value : [])),
        constants.find((members) => members.length === 1) ?? [],
        name === undefined ? [] : [name]
      ].find((some) => some.length > 0)
      if (!values || own.some((part) => variantsOf(part).length > 1)) return undefined
      const properties = new Map(propertiesOf([...parts, ...own], []))
      properties.delete(discriminator)
      const facts = { description: text(first(own, "description")) }
      for (const value of values) {
        if (typeof value !== "string" || shapes.has(value)) return undefined
        shapes.set(value, {
          ...plain("object", name, facts),
          name,
          properties,
          bases: () => basesOf([...own, ...parts])
        })
      }
    }
    return { discriminator, shapes }
  }

  const resolve = (schema: Node): Shape => {
    const parts = partsOf(schema)
    const forms = formsOf(parts)
    const own = ownKind(parts)
    const kind = common(own.length > 0 ? own : forms.flatMap(ownKind))
    const closed = valuesOf(parts).length === 0 && forms.every((form) => valuesOf(form).length > 0)
    const facts = factsOf(parts, kind)
    // A schema that adds properties to the one that it refers to is another shape.
    const name = names.get(parts.find((part) => names.has(part) || part.properties !== undefined) ?? schema)
    const inherits = names.has(schema) || parts.filter((part) => part.properties !== undefined).length < 2
    const isWhole = inherits || parts.slice(0, 2).some((part) => names.has(part) && nodes(schema.allOf).length < 2)
    const keyword = kind === "array" ? "items" : "additionalProperties"
    const properties = once(() => (kind === "object" ? propertiesOf(parts, forms.flat()) : new Map()))
    const element = once(() => {
      const schemas = own.length > 0 ? [first(parts, keyword)] : forms.map((form) => first(form, keyword))
      return kind === "array" || kind === "map" ? of(join("anyOf", nodes(schemas))) : undefined
    })
    const shape: Shape = {
      kind: facts.format === "int-or-string" ? "string" : kind,
      name: isWhole ? name : undefined,
      get label() {
        return labelOf(shape, 0)
      },
      get properties() {
        return properties()
      },
      get element() {
        return element()
      },
      members: [...new Set(closed ? forms.flatMap(valuesOf) : valuesOf(parts))],
      facts,
      bases: () => basesOf(parts),
      forms: () => discriminated(parts)
    }
    return shape
  }

  const shapes = new Map<Node, Shape>()
  const of = (schema: Node): Shape => {
    const shape = shapes.get(schema) ?? resolve(schema)
    shapes.set(schema, shape)
    return shape
  }

  return { of, hides, follow: (reference) => partsOf(node(reference)).at(-1) ?? unresolved }
}

const labelOf = ({ name, kind, element }: Shape, depth: number): string => {
  if (name !== undefined || element === undefined || depth > 4) return name ?? kind
  return `${labelOf(element, depth + 1)}${kind === "map" ? "{}" : "[]"}`
}
