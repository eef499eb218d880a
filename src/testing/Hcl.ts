/** Writes a configuration as HCL. */

import * as Redacted from "effect/Redacted"
import { quote } from "../model/diagnostic/Prose.ts"
import * as Field from "../model/schema/Field.ts"
import * as Plain from "../model/schema/Plain.ts"
import * as Walk from "../model/schema/Walk.ts"
import * as JsonText from "../model/value/json/JsonText.ts"
import * as ValueJson from "../model/value/json/ValueJson.ts"
import type * as Value from "../model/value/Value.ts"
import * as Kinds from "../provider/Kinds.ts"
import type { Provider } from "../provider/Provider.ts"
import * as Config from "./Config.ts"
import * as ConfigGraph from "./ConfigGraph.ts"

/**
 * A carrier is a resource whose output is every `later` value of one block, and is unknown whenever its input has
 * changed. Were there one for all blocks, a delete that fails would hold up every object that has such a value.
 */
export const isCarrier = (address: string): boolean => address.startsWith("terraform_data.")

export interface Rendered {
  readonly text: string
  /** By the name of its carrier, the JSON of each `later` value, in the order in which `text` reads them. */
  readonly later: ReadonlyMap<string, ReadonlyArray<string>>
}

const entriesOf = (plain: unknown): ReadonlyArray<readonly [string, unknown]> =>
  Object.entries(plain as Config.Body).filter(([, member]) => member !== undefined)

/** Blocks made from an expression that holds all of their attributes. `values` are those that it will have. */
const dynamicBlock = (
  name: string,
  { shape }: Field.Field,
  source: string,
  values: ReadonlyArray<unknown>,
  depth = 0
): string => {
  const iterator = `each${depth}`
  const entries = values.flatMap((plain) => (Field.isSingle(shape) ? [["", plain] as const] : entriesOf(plain ?? {})))
  const content = [...(Field.nested(shape)?.fields ?? [])].flatMap(([member, field]) => {
    const value = `${iterator}.value.${member}`
    if (!Field.isBlock(field)) return field.mode === "computed" ? [] : [`${member} = ${value}`]
    const inner = entries.map(([, body]) => (body as Config.Body | null | undefined)?.[member])
    return [dynamicBlock(member, field, value, inner, depth + 1)]
  })
  const block = (...head: ReadonlyArray<string>): string =>
    [`dynamic "${name}" {`, ...head, `iterator = ${iterator}`, "content {", ...content, "}\n}"].join("\n")
  if (shape.kind === "object") return block(`for_each = [for one in [${source}] : one if one != null]`)
  if (shape.kind !== "map") return block(`for_each = ${source}`)
  // The CLI refuses a label that is unknown, so each label has a block of its own. An empty map needs one too.
  const labels = new Set(entries.length === 0 ? ["none"] : entries.map(([key]) => key))
  return Array.from(labels, quote)
    .map((label) => block(`for_each = [for key, one in ${source} : one if key == ${label}]`, `labels = [${label}]`))
    .join("\n")
}

interface Writer {
  expression(shape: Field.Shape, plain: unknown): string
  /** `first` are lines to put before those of `body`. */
  block(header: string, shape: Field.Shape, body: unknown, ...first: ReadonlyArray<string>): string
}

/** Adds each `later` value that it writes to those of `carrier`. */
export const writer = (carrier = "", later: Map<string, Array<string>> = new Map()): Writer => {
  const carried = (shape: Field.Shape, plain: unknown, absent: Value.Value = null): string => {
    const value = Config.toValue(shape, Config.reveal(plain), "a later value") ?? absent
    const values = later.get(carrier) ?? []
    later.set(carrier, values)
    return `jsondecode(terraform_data.${carrier}.output[${values.push(ValueJson.encodePlain(shape.type, value)) - 1}])`
  }

  const expression = (shape: Field.Shape, given: unknown): string => {
    const plain = Redacted.isRedacted(given) ? Redacted.value(given) : given
    if (plain instanceof Config.Ref) return plain.expression
    if (plain instanceof Config.Later) return carried(shape, plain)
    if (typeof plain === "string") return quote(plain)
    if (Array.isArray(plain))
      return `[${plain.map((member, index) => expression(Walk.member(shape, index), member)).join(", ")}]`
    if (!Config.isRecord(plain)) return JsonText.format(Plain.infer(plain) ?? null)
    // The CLI demands every member of an object type, where the harness takes one that is left out as null.
    const nulls =
      shape.kind === "object" && shape.plain ? Array.from(shape.fields.keys(), (name) => [name, null] as const) : []
    const members = [...new Map([...nulls, ...entriesOf(plain)])]
    return `{ ${members.map(([key, member]) => `${quote(key)} = ${expression(Walk.member(shape, key), member)}`).join(", ")} }`
  }

  const blocks = (name: string, field: Field.Field, plain: unknown): ReadonlyArray<string> => {
    const { shape } = field
    if (plain instanceof Config.Later)
      return [dynamicBlock(name, field, carried(shape, plain, Field.absent(field)), [Config.reveal(plain)])]
    if (plain === null) return []
    const elements = Field.isSingle(shape) ? [["", plain] as const] : entriesOf(plain)
    if (elements.some(([, element]) => element instanceof Config.Later)) return blocks(name, field, Config.later(plain))
    return elements.map(([key, element]) =>
      block(`${name}${shape.kind === "map" ? ` ${quote(key)}` : ""}`, shape, element)
    )
  }

  const block = (header: string, shape: Field.Shape, body: unknown, ...first: ReadonlyArray<string>): string => {
    const lines = entriesOf(body).flatMap(([name, plain]) => {
      const field = Field.nested(shape)?.fields.get(name)
      if (field === undefined) throw new Error(`In ${header}, ${name} is not declared.`)
      return Field.isBlock(field) ? blocks(name, field, plain) : [`${name} = ${expression(field.shape, plain)}`]
    })
    return [`${header} {`, ...first, ...lines, "}"].join("\n")
  }

  return { expression, block }
}

/** `resource "acme_site" "docs"` */
export const header = (address: string): string =>
  `${Kinds.table[Config.kindOf(address)].keyword} "${Config.typeOf(address)}" "${address.split(".").at(-1)}"`

export const render = (provider: Provider, config: Config.Config): Rendered => {
  const { name, declaration, meta } = provider
  const later = new Map<string, Array<string>>()
  const first = ConfigGraph.openedFirst(config)
  const settings = (body: Config.Body, ...lines: ReadonlyArray<string>): string =>
    writer("provider", later).block(`provider "${name}"`, declaration.root.shape, body, ...lines)
  const object = (address: string, body: Config.Body): string => {
    const opening = first.includes(address)
    // The CLI takes the start of a type's name for its provider.
    const implied = !opening && Config.typeOf(address).split("_")[0] === name
    const lines = implied ? [] : [`provider = ${name}${opening ? ".first" : ""}`]
    const { shape } = Config.rootOf(provider, address)
    return writer(address.replaceAll(".", "--"), later).block(header(address), shape, body, ...lines)
  }
  const source = (address: string, id: string | Config.Body): string =>
    typeof id === "string"
      ? `id = ${quote(id)}`
      : `identity = ${writer().expression(Config.identityShape(provider, address), id)}`

  const parts = [
    settings(config.provider ?? {}),
    ...(first.length > 0 ? [settings(ConfigGraph.firstBlock(config), 'alias = "first"')] : []),
    ...Object.entries(config.resources ?? {}).map(([address, body]) => object(address, body)),
    ...Object.entries(config.import ?? {}).map(
      ([address, id]) => `import {\nto = ${address}\n${source(address, id)}\n}`
    ),
    ...Object.entries(config.moved ?? {}).map(([from, to]) => `moved {\nfrom = ${from}\nto = ${to}\n}`),
    ...(meta && config.providerMeta
      ? [`terraform {\n${writer().block(`provider_meta "${name}"`, meta.root.shape, config.providerMeta)}\n}`]
      : [])
  ]
  return { text: `${parts.join("\n\n")}\n`, later }
}
