/** The least configuration that a declaration accepts, laid out as `terraform fmt` would. */
import type { Identity } from "../../kinds/resource/Identity.ts"
import type { Definition } from "../../kinds/runtime/Definition.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Value from "../../model/value/Value.ts"
import * as ExampleValue from "./ExampleValue.ts"
import * as HclText from "./HclText.ts"

/** Whether the operator has to write this attribute or block. */
export const isRequired = (field: Field.Field): boolean =>
  field.mode === "group"
    ? [...(Field.nested(field.shape)?.fields.values() ?? [])].some(isRequired)
    : field.mode === "required" || (field.options.minItems ?? 0) > 0

/** `given` and what the object's rules demand beside them, in the order of the declaration. */
const chosen = (parent: Field.Field, given?: ReadonlyArray<string>): ReadonlyArray<readonly [string, Field.Field]> => {
  const fields = Field.nested(parent.shape)?.fields ?? new Map<string, Field.Field>()
  const names = new Set(given ?? [...fields].filter(([, field]) => isRequired(field)).map(([name]) => name))
  const choice = Field.nested(parent.shape)?.exclusive ? [{ kind: "exactly-one", members: [...fields.keys()] }] : []
  const rules = [...choice, ...(parent.options.rules ?? [])]
  const isPlain = (name: string) =>
    !fields.get(name)?.options.gate && !fields.get(name)?.options.feature && !fields.get(name)?.options.deprecated
  for (const { kind, members } of rules) {
    const needsOne = (kind === "exactly-one" || kind === "at-least-one") && !members.some((name) => names.has(name))
    if (needsOne) names.add(members.find(isPlain) ?? (members[0] as string))
  }
  // A set's iterator also visits what is added on the way, so chains of these rules are followed.
  for (const name of names)
    for (const { kind, members } of rules)
      if (kind === "required-with" && members[0] === name) for (const member of members) names.add(member)
  return [...fields].filter(([name]) => names.has(name))
}

const wrap = (open: string, inside: string, close: string): string =>
  inside === "" ? open + close : `${open}\n${inside.replace(/^(?=.)/gm, "  ")}\n${close}`

/** Single lines come first, with their equals signs lined up. */
const layout = (attributes: ReadonlyArray<readonly [string, string]>, blocks: ReadonlyArray<string> = []): string => {
  const short = attributes.filter(([, text]) => !text.includes("\n"))
  const width = Math.max(...short.map(([name]) => name.length))
  return [
    short.map(([name, text]) => `${name.padEnd(width)} = ${text}`).join("\n"),
    ...attributes.filter(([, text]) => text.includes("\n")).map(([name, text]) => `${name} = ${text}`),
    ...blocks
  ]
    .filter((part) => part !== "")
    .join("\n\n")
}

/** Terraform keeps these for a module block's own arguments. */
const notVariables = [
  "source",
  "version",
  "providers",
  "count",
  "for_each",
  "lifecycle",
  "depends_on",
  "locals",
  "provider"
]

interface Writer {
  expression(field: Field.Field, name: string): string
  /** What goes between a block's braces: `given`, or else what is required. */
  body(root: Field.Field, given?: ReadonlyArray<string>): string
}

/** The block that `write` gives. A secret, and a value that cannot be guessed, comes from a variable declared above it. */
const withVariables = (write: (writer: Writer) => string): string => {
  const variables = new Map<string, string>()

  const variable = (path: ReadonlyArray<string>, { shape, holdsSecret }: Field.Field): string => {
    let name = path.join("_")
    while (notVariables.includes(name) || variables.has(name)) name += "_value"
    const type = Field.nested(shape) ? "any" : HclText.type(shape.type)
    const settings = layout([["type", type], ...(holdsSecret ? [["sensitive", "true"] as const] : [])])
    variables.set(name, wrap(`variable "${name}" {`, settings, "}"))
    return `var.${name}`
  }

  const bodies = (field: Field.Field, path: ReadonlyArray<string>, variant: number): ReadonlyArray<string> =>
    Array.from({ length: Field.isSingle(field.shape) ? 1 : ExampleValue.count(field) }, (_, index) =>
      body(field, path, variant + index)
    )

  const expression = (field: Field.Field, path: ReadonlyArray<string>, variant: number): string => {
    if (field.options.sensitive || field.options.writeOnly) return variable(path, field)
    if (!Field.nested(field.shape)) {
      const value = ExampleValue.find(field, variant)
      return value === undefined ? variable(path, field) : HclText.value(value)
    }
    const objects = bodies(field, path, variant).map((text) => wrap("{", text, "}"))
    if (field.shape.kind === "object") return objects.join("")
    if (field.shape.kind !== "map") return wrap("[", objects.map((text) => `${text},`).join("\n"), "]")
    return wrap("{", layout(objects.map((text, index) => [`key${index || ""}`, text])), "}")
  }

  const body = (
    parent: Field.Field,
    path: ReadonlyArray<string>,
    variant: number,
    given?: ReadonlyArray<string>
  ): string => {
    const attributes: Array<readonly [string, string]> = []
    const blocks: Array<string> = []
    for (const [name, field] of chosen(parent, given)) {
      if (!Field.isBlock(field)) attributes.push([name, expression(field, [...path, name], variant)])
      else
        for (const [index, text] of bodies(field, [...path, name], variant).entries())
          blocks.push(wrap(`${name} ${field.shape.kind === "map" ? `"key${index || ""}" ` : ""}{`, text, "}"))
    }
    return layout(attributes, blocks)
  }

  const block = write({
    expression: (field, name) => expression(field, [name], 0),
    body: (root, given) => body(root, [], 0, given)
  })
  return [...variables.values(), block].join("\n\n")
}

/** A block with `header`, which sets `given` or else what is required. */
export const render = (header: string, root: Field.Field, given?: ReadonlyArray<string>): string =>
  withVariables(({ body }) => wrap(`${header} {`, body(root, given), "}"))

/** The block of a type. The CLI takes the start of a type's name for its provider's, except in a list. */
export const ofType = (provider: string, type: string, { kind, root }: Definition): string =>
  withVariables(({ body }) => {
    const named = kind.keyword === "list" || type.split("_")[0] !== provider
    const inConfig = kind.gives === "nothing" && root.shape.fields.size > 0
    const inside = inConfig ? wrap("config {", body(root), "}") : body(root)
    return wrap(`${kind.keyword} "${type}" "example" {`, layout(named ? [["provider", provider]] : [], [inside]), "}")
  })

/** An output that calls a function, with null for each parameter that takes it. */
export const ofCall = (callee: string, parameters: Field.Root, variadic: string | undefined): string =>
  withVariables(({ expression }) => {
    const given = Array.from(parameters.shape.fields, ([name, field]) => {
      if (name !== variadic) return field.mode === "required" ? expression(field, name) : "null"
      const list = field.holdsSecret ? undefined : ExampleValue.find(field, 0)
      return list !== undefined && Value.isArray(list)
        ? list.map(HclText.value).join(", ")
        : `${expression(field, name)}...`
    })
    const secret = parameters.holdsSecret ? [["sensitive", "true"] as const] : []
    return wrap('output "example" {', layout([["value", `${callee}(${given.join(", ")})`], ...secret]), "}")
  })

/** An import block with the attributes that the identity requires. */
export const ofImport = (type: string, { attributes }: Identity): string =>
  withVariables(({ expression }) => {
    const members = attributes
      .filter(({ optional }) => !optional)
      .map(({ name, steps, constant }) => {
        const [, field] = steps.at(-1) ?? []
        return [name, field ? expression(field, name) : HclText.value(constant ?? null)] as const
      })
    return wrap(
      "import {",
      layout([
        ["to", `${type}.example`],
        ["identity", wrap("{", layout(members), "}")]
      ]),
      "}"
    )
  })

/** A module's `provider_meta` block, with every argument. It takes no variables, so what has no guess is left out. */
export const ofMeta = (provider: string, root: Field.Root): string => {
  const given = [...root.shape.fields].flatMap(([name, field]) => {
    const value = ExampleValue.find(field, 0)
    return value === undefined || Field.isBlock(field) ? [] : [[name, HclText.value(value)] as const]
  })
  return wrap("terraform {", wrap(`provider_meta "${provider}" {`, layout(given), "}"), "}")
}
