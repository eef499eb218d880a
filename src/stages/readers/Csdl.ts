/** Reads a service's OData 4 schema (CSDL, the XML at `$metadata`): its types, entity sets and singletons. */
import { SaxesParser, type SaxesTagNS } from "saxes"
import { limits, refuse } from "../Description.ts"

export interface Property {
  readonly name: string
  /** With its alias expanded: `Edm.String`, `Collection(shop.item)`. */
  readonly type: string
  /** The type without `Collection()`. */
  readonly element: string
  readonly collection: boolean
  readonly navigation: boolean
}

export interface Type {
  readonly kind: "entity" | "complex" | "enum"
  /** Qualified by its namespace. */
  readonly name: string
  /** May name a type that the document does not declare. */
  readonly base: string | undefined
  /** Without the inherited ones, which `properties` adds. */
  readonly declared: ReadonlyMap<string, Property>
  /** Empty unless it is an enum. */
  readonly members: ReadonlySet<string>
}

export interface Model {
  /** By qualified name. Of two declarations with one name, the later counts. */
  readonly types: ReadonlyMap<string, Type>
  /** The qualified name of each one's type. */
  readonly entitySets: ReadonlyMap<string, string>
  readonly singletons: ReadonlyMap<string, string>
  /** The namespace that each alias stands for. */
  readonly aliases: ReadonlyMap<string, string>
  /** Oddities that were read anyway, each with its file and line. */
  readonly warnings: ReadonlyArray<string>
}

/** A name with its alias, if it has one, replaced by the namespace. */
export const qualify = (aliases: Model["aliases"], name: string): string => {
  const dot = name.lastIndexOf(".")
  const namespace = dot < 0 ? undefined : aliases.get(name.slice(0, dot))
  return namespace === undefined ? name : namespace + name.slice(dot)
}

/** The type and then its bases. It ends at a base that is missing or was seen before. */
const lineage = (types: Model["types"], name: string): ReadonlyArray<Type> => {
  const found = new Set<Type>()
  for (let type = types.get(name); type && !found.has(type); type = types.get(type.base ?? "")) found.add(type)
  return [...found]
}

/** Structural and navigation properties, the inherited ones first. A redeclared one has the derived type's form. */
export const properties = (model: Model, name: string): ReadonlyMap<string, Property> =>
  new Map(
    lineage(model.types, name)
      .toReversed()
      .flatMap((type) => [...type.declared])
  )

interface Element {
  readonly name: string
  readonly line: number
  readonly attributes: SaxesTagNS["attributes"]
  readonly children: Array<Element>
}

/** The children that are kept, by parent. All else, such as annotations and actions, is only checked to be XML. */
const grammar: Readonly<Record<string, ReadonlyArray<string>>> = {
  Document: ["Edmx"],
  Edmx: ["Reference", "DataServices"],
  Reference: ["Include"],
  DataServices: ["Schema"],
  Schema: ["EntityType", "ComplexType", "EnumType", "EntityContainer"],
  EntityType: ["Property", "NavigationProperty"],
  ComplexType: ["Property", "NavigationProperty"],
  EnumType: ["Member"],
  EntityContainer: ["EntitySet", "Singleton"]
}
const kinds: Readonly<Record<string, Type["kind"]>> = { EntityType: "entity", ComplexType: "complex", EnumType: "enum" }
const odataNamespace = /^$|^http:\/\/(docs\.oasis-open\.org\/odata\/ns|schemas\.microsoft\.com\/ado\/\d+\/\d+)\/edmx?$/
const wayOut = "Give the XML that the service returns for $metadata."

const toElements = (text: string, file: string): Element => {
  const parser = new SaxesParser({ xmlns: true })
  const document: Element = { name: "Document", line: 1, attributes: {}, children: [] }
  const open: Array<Element | undefined> = [document]
  let ended = false
  // XML allows nothing before its declaration, but a pasted file often starts with a blank line.
  const body = text.trimStart()
  const skipped = text.slice(0, text.length - body.length).split("\n").length - 1
  const fail = (problem: string): never => refuse(`${file}:${parser.line + skipped}`, problem)
  parser.on("error", ({ message }) => {
    const reason = message.replace(/^\d+:\d+: |\.$/g, "")
    if (ended) fail(`the XML ends too early (${reason}). Download the file again.`)
    fail(`this is not well-formed XML (${reason}). ${wayOut}`)
  })
  parser.on("doctype", () => fail(`CSDL has no DOCTYPE, and entity declarations are not expanded. ${wayOut}`))
  parser.on("opentag", ({ name, local, uri, attributes }) => {
    if (open.length > limits.nesting) fail(`elements are nested more than ${limits.nesting} deep, which is the limit.`)
    const parent = open.at(-1)
    const kept = parent !== undefined && grammar[parent.name]?.includes(local) && odataNamespace.test(uri)
    if (!kept && parent === document)
      fail(`this is XML but not CSDL: its root <${name}> is not OData's Edmx. ${wayOut}`)
    const element = kept ? { name: local, line: parser.line + skipped, attributes, children: [] } : undefined
    if (element) parent?.children.push(element)
    open.push(element)
  })
  parser.on("closetag", () => open.pop())
  parser.write(body)
  ended = true
  parser.close()
  return document
}

/** Throws an error that names `file` and the line. */
export const parse = (text: string, file: string): Model => {
  const at = ({ line }: Element): string => `${file}:${line}`
  const optional = (element: Element, name: string): string | undefined =>
    element.attributes[name]?.value.trim() || undefined
  const required = (element: Element, name: string): string =>
    optional(element, name) ?? refuse(at(element), `<${element.name}> has no ${name}, which OData 4 CSDL requires.`)

  const parts = toElements(text, file)
    .children.flatMap(({ children }) => children)
    .flatMap(({ children }) => children)
  const schemas = parts.filter(({ name }) => name === "Schema")
  if (schemas.length === 0) refuse(file, `this is XML but not CSDL: it has no <Schema> in <DataServices>. ${wayOut}`)

  // An alias holds in the whole document, even before its declaration.
  const aliases = new Map<string, string>()
  for (const part of parts) {
    const [alias, namespace] = [optional(part, "Alias"), required(part, "Namespace")]
    if (alias === undefined) continue
    if ((aliases.get(alias) ?? namespace) !== namespace)
      refuse(at(part), `the alias ${alias} stands for both ${aliases.get(alias)} and ${namespace}. Rename one.`)
    aliases.set(alias, namespace)
  }

  const warnings: Array<string> = []
  const types = new Map<string, Type>()
  const places = new Map<string, string>()
  const entitySets = new Map<string, string>()
  const singletons = new Map<string, string>()
  const toProperty = (element: Element): Property => {
    const written = required(element, "Type")
    const inner = /^Collection\((.*)\)$/.exec(written)?.[1]?.trim()
    const type = qualify(aliases, inner ?? written)
    return {
      name: required(element, "Name"),
      type: inner === undefined ? type : `Collection(${type})`,
      element: type,
      collection: inner !== undefined,
      navigation: element.name === "NavigationProperty"
    }
  }
  for (const schema of schemas) {
    for (const element of schema.children) {
      const kind = kinds[element.name]
      if (kind === undefined) {
        for (const child of element.children) {
          const [into, attribute] = child.name === "EntitySet" ? [entitySets, "EntityType"] : [singletons, "Type"]
          into.set(required(child, "Name"), qualify(aliases, required(child, attribute)))
        }
        continue
      }
      const name = `${required(schema, "Namespace")}.${required(element, "Name")}`
      const base = optional(element, "BaseType")
      if (types.has(name)) warnings.push(`${at(element)}: ${name} is declared again, and this declaration counts.`)
      const declared = new Map<string, Property>()
      const members = new Set<string>()
      for (const child of element.children) {
        const own = required(child, "Name")
        if (declared.has(own) || members.has(own))
          warnings.push(`${at(child)}: ${name} declares ${own} again, and this declaration counts.`)
        if (kind === "enum") members.add(own)
        else declared.set(own, toProperty(child))
      }
      types.set(name, { kind, name, base: base && qualify(aliases, base), declared, members })
      places.set(name, at(element))
    }
  }

  for (const [name, place] of places) {
    const chain = lineage(types, name)
    if (chain.length > limits.nesting)
      refuse(place, `${name} inherits more than ${limits.nesting} deep, which is the limit.`)
    const beyond = chain.at(-1)?.base
    if (beyond === name) warnings.push(`${place}: ${name} inherits from itself.`)
    else if (beyond !== undefined && chain.length === 1)
      warnings.push(`${place}: the base type ${beyond} of ${name} is not in this file, so nothing is inherited.`)
  }
  return { types, entitySets, singletons, aliases, warnings }
}
