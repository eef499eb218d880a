/** The sections that list a declaration's attributes and its rules. */

import type { Kind } from "../../kinds/runtime/Definition.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import * as Findings from "../../model/rules/Findings.ts"
import * as Waivers from "../../model/rules/Waivers.ts"
import * as Field from "../../model/schema/Field.ts"
import type { Gate } from "../../model/schema/References.ts"
import { isRequired } from "./Example.ts"
import * as HclText from "./HclText.ts"
import { bullets, code, join, literal, numbered, prose, sentences, table } from "./Markdown.ts"

export const codes = (names: ReadonlyArray<string>, joint?: "and" | "or"): string => Prose.list(names.map(code), joint)

export const gateTitle = ({ name }: Gate): string => literal(name.charAt(0).toUpperCase() + name.slice(1))

const typeOf = (field: Field.Field): string => {
  const { shape, options } = field
  if (!Field.nested(shape)) return code(HclText.type(shape.type))
  if (!Field.isBlock(field)) return shape.kind === "object" ? "object" : `${shape.kind} of objects`
  if (Field.isSingle(shape)) return shape.kind === "one" ? "block, read as a list of one" : "block"
  if (shape.kind === "map") return "map of blocks, each with a label"
  const { minItems, maxItems } = options
  const bounds = [minItems && `at least ${minItems}`, maxItems && `at most ${maxItems}`]
  return [`${shape.kind} of blocks`, ...bounds].filter(Boolean).join(", ")
}

const inheritance = ({ mode, options: { inherit, merge } }: Field.Field): string | undefined => {
  if (inherit === undefined) return undefined
  const from = `the provider's ${code(inherit.name)}`
  if (merge !== undefined) return `It holds ${from}, with the entries of ${code(merge)} laid over them.`
  return mode === "computed" ? `It holds ${from}.` : `If it is not set, it inherits ${from}.`
}

const sources = (field: Field.Field): ReadonlyArray<string | false | undefined> => {
  const { separator, file, formerly } = field.options
  const variables = Field.variables(field)
  return [
    variables.length === 1 && `Variable: ${codes(variables)}.`,
    variables.length > 1 && `Variables, of which the first that is set wins: ${variables.map(code).join(", ")}.`,
    variables.length > 0 && separator !== undefined && `There, ${code(Prose.quote(separator))} separates the elements.`,
    file && `It can also come from the file that ${code(file)} names.`,
    formerly && `Its old name is ${code(formerly)}.`
  ]
}

const anchor = (path: string): string => `nested-${path.replaceAll(".", "-")}`

/** What a page knows that its fields do not. */
export interface Page {
  /** Settings by their dotted names: those that are not listed, and those whose default is worked out. */
  readonly hidden?: ReadonlySet<string>
  readonly derived?: ReadonlySet<string>
  /** Whether the fields are those of a `config` block, of which there is no state. */
  readonly inConfig?: boolean
}

const item = (name: string, path: string, field: Field.Field, secret: boolean, page: Page): string => {
  const { description, deprecated, gatedValues, replace, compare, writeOnly, sensitive, target } = field.options
  const gate = Field.gateOf(field)
  const marks = [typeOf(field), sensitive && "sensitive", writeOnly && "write-only", target && "target"]
  const literals = (Field.literals(field.shape) ?? []).map(Prose.quote)
  const shown = secret || field.holdsSecret ? "It has a default." : `Default: ${code(HclText.value(field.fallback))}.`
  const text = description?.trim() ? prose(description) : undefined
  return sentences([
    `${code(name)} (${marks.filter(Boolean).join(", ")})`,
    gate && !gatedValues && `**${gateTitle(gate)}.**`,
    text && (text.includes("\n") ? text : Prose.sentence(text)),
    deprecated !== undefined && `**Deprecated.** ${prose(deprecated)}`,
    literals.length > 0 && `${"element" in field.shape ? "Each is" : "It is"} ${codes(literals, "or")}.`,
    gate &&
      gatedValues &&
      `**${gateTitle(gate)}** ${gatedValues.length > 1 ? "values" : "value"}: ${codes(gatedValues.map(Prose.quote))}.`,
    gate && field.mode === "computed" && `It is not fetched while ${literal(gate.name)} features are off.`,
    // An operator looks for the allowed words here, and for the other rules only when one fails.
    ...(field.options.rules ?? [])
      .filter(({ kind }) => kind === "one-of")
      .map(({ depth, message }) => `${depth > 0 ? "Each" : "It"} ${literal(Prose.sentence(message))}`),
    inheritance(field),
    page.derived?.has(path) ? "Its default depends on other settings." : field.fallback !== null && shown,
    field.options.implied !== undefined && "If it is not set, the service uses its own default.",
    field.mode === "optionalComputed" && "If it is not set, the provider fills it in.",
    ...sources(field),
    compare === "ignore-case" && "Letter case is ignored.",
    compare === "json" && "It is compared as JSON.",
    replace && `Changing it ${replace === true ? "forces" : "may force"} replacement.`,
    field.options.unread &&
      (field.mode === "computed"
        ? "The service shows it only once, so it is null after an import."
        : "The service does not show it, so a change made elsewhere goes unseen, and an import leaves it unset."),
    field.options.ignoreExtraKeys &&
      `${field.options.ignoreExtraKeys === true ? "Keys" : "Certain keys"} that the service adds are ignored.`,
    writeOnly &&
      (page.inConfig
        ? "It is kept in no plan, and takes an ephemeral value."
        : "It is kept in no plan or state, so changing it alone plans nothing. It needs version 1.11 of the CLI."),
    Field.nested(field.shape) && `See [its schema](#${anchor(path)}).`
  ])
}

const groups = ["Required", "Optional", "Read-Only"] as const

const nestedSchema = (path: string, field: Field.Field, page: Page, secret: boolean, readOnly: boolean): string =>
  join(
    `<a id="${anchor(path)}"></a>`,
    `### Nested Schema for ${code(path)}`,
    sections(field, `${path}.`, page, secret || field.options.sensitive === true, readOnly)
  )

/** The members of `parent` by group, and then the schemas that are nested in them. `prefix` starts their paths. */
export const sections = (
  parent: Field.Field,
  prefix: string,
  page: Page = {},
  secret = false,
  readOnly = false
): string => {
  const members = Array.from(Field.nested(parent.shape)?.fields ?? [], ([name, field]) => {
    const path = prefix + name
    const written = isRequired(field) && !page.derived?.has(path) ? "Required" : "Optional"
    return { name, path, field, group: readOnly || field.mode === "computed" ? "Read-Only" : written }
  }).filter(({ path }) => !page.hidden?.has(path))
  const lists = groups.map((title) => {
    const items = members
      .filter(({ group }) => group === title)
      .map(({ name, path, field }) => item(name, path, field, secret, page))
    return items.length > 0 && join(prefix === "" ? `### ${title}` : `${title}:`, bullets(items))
  })
  const inner = members
    .filter(({ field }) => Field.nested(field.shape))
    .map(({ path, field, group }) => nestedSchema(path, field, page, secret, group === "Read-Only"))
  return join(...lists, ...inner)
}

export const schema = (root: Field.Field, page: Page = {}): string => {
  const listed = sections(root, "", page)
  return join(
    "## Schema",
    listed && page.inConfig && "These go in its `config` block.",
    listed || "It takes no arguments."
  )
}

/** A function's parameters, in order. */
export const parameters = ({ shape }: Field.Root, variadic: string | undefined): string => {
  const all = [...shape.fields]
  const items = all.map(([name, field]) =>
    sentences([
      item(name, name, field, false, {}),
      name === variadic
        ? "Write each element as an argument of its own."
        : field.mode !== "required" && "It may be `null`."
    ])
  )
  const inner = all.map(([name, field]) => Field.nested(field.shape) && nestedSchema(name, field, {}, false, false))
  return join("## Arguments", numbered(items) || "It takes no arguments.", ...inner)
}

/** The usual messages of these rules describe the failure, which reads wrongly where nothing has failed. */
const wording: Readonly<Record<string, string>> = {
  "exactly-one": "Set exactly one of",
  "at-least-one": "Set at least one of"
}

/**
 * `holder` is the block that a waiver goes in. `type` is the full name of a type.
 * The rules on and beneath the `hidden` attributes are left out.
 */
export const rules = (
  root: Field.Field,
  holder: "provider" | "config" | Kind["keyword"],
  type?: string,
  hidden: ReadonlyArray<string> = []
): string => {
  const shown = Field.descendants(root.shape).filter(([path]) => !hidden.includes(path.replace(/\..*/, "")))
  const all = [["", root] as const, ...shown].flatMap(([path, field]) =>
    (field.options.rules ?? []).map((rule) => {
      const members = rule.members.map((member) => (path === "" ? member : `${path}.${member}`))
      const own = path === "" ? "The configuration" : `${rule.depth > 0 ? "Each element of " : ""}${code(path)}`
      const says = `${members.length > 0 ? codes(members) : own} ${literal(Prose.sentence(rule.message))}`
      const presence = wording[rule.kind]
      return {
        id: Findings.idOf(rule, path),
        invariant: rule.invariant,
        says: presence && !rule.ownMessage ? `${presence} ${codes(members)}.` : says
      }
    })
  )
  const checks = (root.options.checks ?? []).map((id) => ({
    id,
    says: "A check that may ask the service, in each plan that creates or changes the object."
  }))
  const waivable = [...all.filter(({ invariant }) => !invariant), ...checks]
  const fixed = all.filter(({ invariant }) => invariant).map(({ says }) => says)
  const [first] = waivable
  if (all.length + checks.length === 0) return ""
  return join(
    "## Rules",
    fixed.length > 0 && join("These always hold, and cannot be waived:", bullets(fixed)),
    first &&
      join(
        sentences([
          "These say what the service is believed to accept.",
          holder === "resource" &&
            waivable.length > checks.length &&
            "They are checked at plan, and a value that is not changing passes."
        ]),
        table(
          ["Id", "Rule"],
          waivable.map(({ id, says }) => [code(id), says])
        ),
        sentences([
          `If the service accepts what one refuses, waive it by its id in the ${code(holder)} block:`,
          `${code(`${Waivers.attribute} = [${Prose.quote(first.id)}]`)}.`,
          type && `In the provider block, ${code(Prose.quote(`${type}.${first.id}`))} waives it for all of this type.`
        ])
      )
  )
}
