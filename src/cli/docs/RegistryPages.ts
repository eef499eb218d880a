/** A provider's pages, in the layout that the Terraform and OpenTofu registries read. */

import * as FunctionDefinition from "../../kinds/function/FunctionDefinition.ts"
import type { Definition, Kind, Options } from "../../kinds/runtime/Definition.ts"
import * as Timeouts from "../../kinds/runtime/Timeouts.ts"
import type { Gate } from "../../model/schema/References.ts"
import * as Kinds from "../../provider/Kinds.ts"
import type { Provider } from "../../provider/Provider.ts"
import { wholeGates } from "../../server/command/Gates.ts"
import * as Adopting from "./Adopting.ts"
import * as Example from "./Example.ts"
import type { Extra, Extras } from "./Extras.ts"
import { marker } from "./Folder.ts"
import * as HclText from "./HclText.ts"
import { bullets, code, fence, join, literal, prose, scalar, sentences } from "./Markdown.ts"
import * as ProviderSections from "./ProviderSections.ts"
import * as Reference from "./Reference.ts"

const page = (title: string, description: string | undefined, extra: Extra | undefined, body: string): string => {
  const [summary] = description?.trim().split(/\n\s*\n/) ?? []
  const front = [
    `page_title: ${scalar(title)}`,
    ...(extra?.subcategory ? [`subcategory: ${scalar(extra.subcategory)}`] : []),
    ...(summary ? [`description: ${scalar(summary)}`] : [])
  ]
  return `${marker}\n${front.join("\n")}\n---\n\n${body}\n`
}

const usage = (extra: Extra | undefined, generated: () => string): string =>
  join(
    "## Example Usage",
    ...(extra?.examples.length ? extra.examples : [generated()]).map((text) => fence("terraform", text))
  )

const index = (provider: Provider, extra: Extra | undefined): string => {
  const { name, declaration, meta } = provider
  const { root } = declaration
  const unsupported = ProviderSections.unsupported(declaration)
  const body = join(
    `# ${name} Provider`,
    prose(root.options.description ?? ""),
    usage(extra, () => Example.render(`provider "${name}"`, root, ProviderSections.least(declaration))),
    extra?.notes,
    root.shape.fields.size > 0 && ProviderSections.order(declaration),
    ProviderSections.alternatives(declaration),
    ...declaration.gates.map(
      (gate) => `## ${Reference.gateTitle(gate)} Features\n\n${ProviderSections.consent(declaration, gate)}`
    ),
    ProviderSections.targets(declaration),
    Reference.schema(root, { hidden: new Set(unsupported), derived: new Set(declaration.defaults.keys()) }),
    Reference.rules(root, "provider", undefined, unsupported),
    meta &&
      join(
        "## Module Metadata",
        "A module's author can tell the provider these constants, which apply to that module's resources and data sources.",
        fence("terraform", Example.ofMeta(name, meta.root)),
        Reference.sections(meta.root, "provider_meta.")
      ),
    unsupported.length > 0 &&
      join(
        "## Not Supported",
        "The provider block knows these names, but this provider does not implement them:",
        bullets(unsupported.map(code))
      )
  )
  return page(`${name} Provider`, root.options.description, extra, body)
}

const behind = ({ name, api }: Gate): string =>
  api ? `exists only in the ${literal(name)} API` : `is one of the ${literal(name)} features`

const gates = ({ declaration }: Provider, { own, kind, movesTo }: Definition): ReadonlyArray<string> =>
  [...own.gates, ...own.features].map((gate) =>
    join(
      `## ${Reference.gateTitle(gate)} Features`,
      sentences([
        `What is marked **${Reference.gateTitle(gate)}** ${behind(gate)}.`,
        ProviderSections.consent(declaration, gate),
        gate === movesTo &&
          (kind.gives === "state"
            ? "Using any of it moves the whole object to that API, where it stays."
            : "Using any of it sends the whole request to that API.")
      ])
    )
  )

const timeouts = ({ own, root, kind, options }: Definition): string => {
  if (own.shape.fields.has(Timeouts.attribute) || !root.shape.fields.has(Timeouts.attribute)) return ""
  const limits = kind.operations.map(
    (operation) => `${code(Timeouts.of(null, operation, options.timeouts).text)} to ${operation}`
  )
  const usual =
    options.timeouts?.default === undefined ? "" : " Its `default` is for each operation that it does not name."
  return `## Timeouts\n\nThe limits are ${limits.join(", ")}. The \`timeouts\` block takes other durations, such as \`"90s"\` or \`"1h30m"\`.${usual}`
}

/** For each kind that not every CLI has, which do, and how it is used. */
const guidance: { readonly [K in Kind["keyword"]]?: (type: string) => string } = {
  ephemeral: () =>
    "It needs Terraform 1.10 or OpenTofu 1.11. It is opened at plan and again at apply, and is kept in no plan or state.",
  list: (type) =>
    `It needs Terraform 1.14. Put the block in a \`.tfquery.hcl\` file, and \`terraform query\` lists the ${code(type)} objects that it finds.`,
  action: (type) =>
    `It needs Terraform 1.14. Run it with ${code(`terraform apply -invoke=action.${type}.example`)}, or from a resource's \`action_trigger\`.`
}

const opening = (heading: string, description: string | undefined, { deprecated }: Options): string =>
  join(`# ${heading}`, prose(description ?? ""), deprecated !== undefined && `~> **Deprecated.** ${prose(deprecated)}`)

const typePage = (provider: Provider, type: string, definition: Definition, extra: Extra | undefined): string => {
  const { root, options, kind } = definition
  const { noun, keyword } = kind
  const title = noun.replace(/\b\w/g, (letter) => letter.toUpperCase())
  const inConfig = kind.gives === "nothing"
  const body = join(
    opening(`${type} (${title})`, options.description, options),
    ...wholeGates(provider, type, definition).map(
      (gate) =>
        `~> **${Reference.gateTitle(gate)}.** This ${noun} ${behind(gate)}. ${ProviderSections.consent(provider.declaration, gate)}`
    ),
    guidance[keyword]?.(type),
    usage(extra, () => Example.ofType(provider.name, type, definition)),
    extra?.notes,
    Reference.schema(root, { inConfig }),
    Reference.rules(root, inConfig ? "config" : keyword, type),
    ...gates(provider, definition),
    timeouts(definition),
    kind.managed && join(Adopting.importing(type, definition, extra), Adopting.moving(type, definition))
  )
  return page(`${type} ${title} - ${provider.name}`, options.description, extra, body)
}

const functionPage = (provider: Provider, definition: FunctionDefinition.FunctionDefinition, extra?: Extra): string => {
  const { name, own, options } = definition
  const { parameters, variadic, returns } = FunctionDefinition.signature(definition)
  const typed = (one: FunctionDefinition.Parameter): string => `${one.name} ${HclText.type(one.shape.type)}`
  const list = [...parameters.map(typed), ...(variadic ? [`${typed(variadic)}...`] : [])]
  const body = join(
    opening(`${name} (Function)`, join(options.summary, options.description), options),
    "It needs Terraform 1.8 or OpenTofu 1.7, and the provider in the module's `required_providers`.",
    usage(extra, () => Example.ofCall(`provider::${provider.name}::${name}`, own, options.variadic)),
    extra?.notes,
    "## Signature",
    fence("text", `${name}(${list.join(", ")}) ${HclText.type(returns.type)}`),
    Reference.parameters(own, options.variadic),
    Reference.rules(own, "function")
  )
  return page(`${name} Function - ${provider.name}`, options.summary ?? options.description, extra, body)
}

/** A registry puts the provider's name before a page's. A type keeps that name if the rest is another type's whole name. */
const pageName = (provider: string, type: string, siblings: ReadonlyMap<string, unknown>): string => {
  const rest = type.slice(provider.length + 1)
  return type.startsWith(`${provider}_`) && !siblings.has(rest) ? rest : type
}

/** Each page's text, by its path in the docs folder. It reads no file and no variable. */
export const make = (provider: Provider, extras: Extras): ReadonlyMap<string, string> => {
  const pages = new Map([["index.md", index(provider, extras.get("provider"))]])
  for (const key of Kinds.keys) {
    const { folder } = Kinds.table[key]
    const extra = (name: string) => extras.get(`${folder}/${name}`)
    if (key === "functions")
      for (const [name, one] of provider.types[key])
        pages.set(`${folder}/${name}.md`, functionPage(provider, one, extra(name)))
    else
      for (const [type, one] of provider.types[key])
        pages.set(
          `${folder}/${pageName(provider.name, type, provider.types[key])}.md`,
          typePage(provider, type, one, extra(type))
        )
  }
  return pages
}
